/* The files of a picture's passes. */
#ifndef WK_IO_OUTPUTS_H
#define WK_IO_OUTPUTS_H

#include "io/output_names.h"

#include <welkin/caption.h>

/* A list that ends with NULL, by pass. */
typedef struct wk_pass_files {
    char names[WK_PASS_COUNT][PATH_MAX];
    const char *list[WK_PASS_COUNT + 1];
} wk_pass_files;

/* Names them after the option "output". */
wk_status wk_name_passes(const wk_scene *scene, unsigned passes, int frame, wk_pass_files *files,
                         wk_error *err);

/* Whether every output can be written, and none would replace an input or another output. */
wk_status wk_check_outputs(const wk_scene *scene, const char *scene_path, unsigned passes,
                           int frame, wk_error *err);

wk_status wk_write_passes(const wk_renderer *renderer, wk_caption *caption, unsigned passes,
                          const wk_pass_files *files, wk_error *err);

#endif
