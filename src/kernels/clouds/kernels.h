/* The files that hold WK_KERNELS_clouds. */
#include "kernels/clouds/cubes.h"
#include "kernels/clouds/export.h"
#include "kernels/clouds/growth.h"
#include "kernels/clouds/maps.h"
