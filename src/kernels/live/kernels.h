/* The files that hold WK_KERNELS_live. */
#include "kernels/live/choose.h"
#include "kernels/live/compose.h"
#include "kernels/live/move.h"
