/* The files that hold WK_KERNELS_clouds. */
#include "kernels/clouds/export.h"
#include "kernels/clouds/maps.h"
