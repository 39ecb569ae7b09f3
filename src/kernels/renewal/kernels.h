/* The files that hold WK_KERNELS_renewal. */
#include "kernels/renewal/renew.h"
