/* The files that hold WK_KERNELS_view. */
#include "kernels/view/develop.h"
#include "kernels/view/passes.h"
#include "kernels/view/picture.h"
#include "kernels/view/scout.h"
