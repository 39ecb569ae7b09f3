/* Mountains that need no file. */
#ifndef WK_TERRAIN_BUILTIN_H
#define WK_TERRAIN_BUILTIN_H

#include <welkin/world.h>

/* *view gets the place, altitude, ground, heading and pitch of a good view. */
wk_status wk_builtin_terrain(wk_terrain_source *out, wk_camera *view, wk_error *err);

#endif
