/* The files that hold WK_KERNELS_splats. */
#include "kernels/splats/composite.h"
#include "kernels/splats/points.h"
#include "kernels/splats/veil.h"
