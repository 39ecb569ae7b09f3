/* The files that hold WK_KERNELS_host. */
#include "kernels/host/queries.h"
