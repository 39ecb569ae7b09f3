/* All that kernels know of a scene, as P. Members are 32-bit scalars, and arrays and structs of
 * them: no vectors, and at most 32 KiB when each element of an array takes 16 bytes. */
#ifndef WK_KERNELS_PARAMS_H
#define WK_KERNELS_PARAMS_H

#include "kernels/common/params.h"

#include "kernels/clouds/params.h"
#include "kernels/host/params.h"
#include "kernels/light/params.h"
#include "kernels/lightning/params.h"
#include "kernels/live/params.h"
#include "kernels/map/params.h"
#include "kernels/particles/params.h"
#include "kernels/path/params.h"
#include "kernels/precipitation/params.h"
#include "kernels/sky/beyond_params.h"
#include "kernels/sky/params.h"
#include "kernels/splats/params.h"
#include "kernels/terrain/params.h"
#include "kernels/view/params.h"

/* Much code that few scenes need. Kernels ask with uses(), which on the GPU is a constant: shaders
 * then take a fraction of the time to compile. */
#define FEATURE_VOLUMES 1
#define FEATURE_TWILIGHT 2
#define FEATURE_ICE 4
#define FEATURE_LENSES 8
#define FEATURE_VARIED 64
#define FEATURE_TINT 128
#define FEATURE_WET_GROUND 256
#define FEATURE_SPLATTED 2048
#define FEATURE_FALL 4096
#define FEATURE_LOW_LAYER 8192
#define FEATURE_LIGHTNING 65536
#define FEATURE_MAP 1048576
#define FEATURE_HOSTED 67108864

STRUCT(wk_params)
{
    int features;
    wk_job job;
    wk_view_params view;
    wk_sun_params sun;
    wk_sky_params sky;
    wk_air_params air;
    wk_terrain_params terrain;
    wk_map_params map;
    wk_medium_params medium;
    wk_fall_params fall;
    wk_light_params light;
    wk_flash_params flash;
    wk_path_params path;
    wk_splat_params splats;
    wk_veil_params veil;
    wk_host_params host;
    wk_live_params live;
};

#endif
