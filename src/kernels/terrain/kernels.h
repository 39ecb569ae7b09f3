/* The files that hold WK_KERNELS_terrain. */
#include "kernels/terrain/bounds.h"
#include "kernels/terrain/build.h"
