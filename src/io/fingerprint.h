/* Telling scenes and files apart, to know what an earlier run has drawn. */
#ifndef WK_IO_FINGERPRINT_H
#define WK_IO_FINGERPRINT_H

#include "scene/scene.h"

#include <limits.h>

/* Spares reading the same inputs for scene after scene. All zeros is empty. */
typedef struct wk_known_files {
    struct {
        uint64_t stamp, content;
    } files[1024];
} wk_known_files;

/* Of the version, the input files, and the options that shape a picture, as they were typed.
 * known may be NULL; only fingerprints that were made the same way can be compared. */
uint64_t wk_scene_fingerprint(const wk_scene *scene, wk_known_files *known);

bool wk_option_shapes_picture(const wk_scene *scene, const wk_option *option);

/* What follows the folder, if the value names a file. */
const char *wk_value_without_folder(const wk_option_row *row, const char *value);

/* The files that a value reads, from 0; false past the last. */
bool wk_entry_file(const wk_entry *entry, int index, char path[PATH_MAX]);

/* Changes when the file does, and does not read it. 0 if there is none. */
uint64_t wk_file_stamp(const char *path);

/* What release 0.2.0 wrote for the same scene. */
uint64_t wk_scene_earlier_fingerprint(const wk_scene *scene);

/* paths end with NULL, or are NULL. 0 if none of them is there. */
uint64_t wk_files_fingerprint(const char *const *paths);

#endif
