/* The files that hold WK_KERNELS_sky. */
#include "kernels/sky/tabulate.h"
