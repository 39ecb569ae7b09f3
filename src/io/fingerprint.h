/* Telling scenes and files apart, to know what an earlier run has drawn. */
#ifndef WK_IO_FINGERPRINT_H
#define WK_IO_FINGERPRINT_H

#include <welkin/scene.h>

/* Of the version, the input files, and the options that shape a picture, as they were typed. */
uint64_t wk_scene_fingerprint(const wk_scene *scene);

/* What release 0.2.0 wrote for the same scene. */
uint64_t wk_scene_earlier_fingerprint(const wk_scene *scene);

/* paths end with NULL, or are NULL. 0 if none of them is there. */
uint64_t wk_files_fingerprint(const char *const *paths);

#endif
