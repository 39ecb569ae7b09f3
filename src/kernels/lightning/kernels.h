/* The files that hold WK_KERNELS_lightning. */
#include "kernels/lightning/survey.h"
