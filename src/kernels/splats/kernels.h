/* The files that hold WK_KERNELS_splats. */
#include "kernels/splats/composite.h"
