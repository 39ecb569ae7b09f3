/* Mountains that need no file. */
#ifndef WK_TERRAIN_BUILTIN_H
#define WK_TERRAIN_BUILTIN_H

#include <welkin/world.h>

/* Each view gets a place, altitude, ground, heading and pitch: the first of far peaks from a knoll,
 * and the second of near woods from the lake. */
wk_status wk_builtin_terrain(wk_terrain_source *out, wk_camera views[2], wk_error *err);

#endif
