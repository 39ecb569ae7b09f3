/* The files that hold WK_KERNELS_particles. */
#include "kernels/particles/probe.h"
#include "kernels/particles/veil.h"
