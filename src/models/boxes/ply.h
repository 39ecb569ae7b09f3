/* Particles as the bytes of a PLY file (Turk 1994). Messages leave out the file's name. */
#ifndef WK_MODELS_BOXES_PLY_H
#define WK_MODELS_BOXES_PLY_H

#include "base/notes.h"

#include <stddef.h>
#include <welkin/particle_cloud.h>

#define WK_PLY_FORMAT 1
#define WK_PLY_LIMIT_MB 1024

/* A zero must follow the bytes. `assumed` may be NULL. On failure *out is NULL. */
wk_status wk_ply_decode(const char *bytes, size_t size, wk_note_list *assumed,
                        wk_particle_cloud **out, wk_error *err);

/* Binary and little-endian. The caller frees *bytes. */
wk_status wk_ply_encode(const wk_particle_cloud *cloud, char **bytes, size_t *size, wk_error *err);

#endif
