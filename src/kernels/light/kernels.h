/* The files that hold WK_KERNELS_light. */
#include "kernels/light/beam.h"
#include "kernels/light/blend.h"
#include "kernels/light/keep.h"
#include "kernels/light/solve.h"
#include "kernels/light/sources.h"
