/* Notices that a file has been saved. */
#ifndef WELKIN_VIEW_WATCH_H
#define WELKIN_VIEW_WATCH_H

#include "common.h"

#include <sys/stat.h>

typedef struct watch {
    const char *path; /* NULL: nothing is watched */
    struct stat seen;
    bool is_changing;
    double next_look_s;
} watch;

watch watch_file(const char *path);

/* True once for each change, when the file has been left alone for a moment: an editor may empty
 * or remove it first. It polls, which also works on a network's disks. */
bool watch_has_news(watch *w, double time_s);

#endif
