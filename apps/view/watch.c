#include "watch.h"

#define LOOK_GAP_S 0.2

watch watch_file(const char *path)
{
    watch w = {0};
    if (path && stat(path, &w.seen) == 0 && S_ISREG(w.seen.st_mode))
        w.path = path;
    return w;
}

bool watch_has_news(watch *w, double time_s)
{
    if (!w->path || time_s < w->next_look_s)
        return false;
    w->next_look_s = time_s + LOOK_GAP_S;
    struct stat now;
    if (stat(w->path, &now) != 0)
        now = (struct stat){0};
    const bool was_changing = w->is_changing;
    w->is_changing = now.st_ino != w->seen.st_ino || now.st_size != w->seen.st_size ||
                     now.st_mtim.tv_sec != w->seen.st_mtim.tv_sec ||
                     now.st_mtim.tv_nsec != w->seen.st_mtim.tv_nsec;
    w->seen = now;
    return was_changing && !w->is_changing;
}
