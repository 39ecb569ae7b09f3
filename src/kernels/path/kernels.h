/* The files that hold WK_KERNELS_path. */
#include "kernels/path/trace.h"
