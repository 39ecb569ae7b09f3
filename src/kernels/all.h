/* The files that hold the kernels of catalog.h. */
#include "kernels/clouds/kernels.h"
#include "kernels/light/kernels.h"
#include "kernels/particles/kernels.h"
#include "kernels/path/kernels.h"
#include "kernels/sky/kernels.h"
#include "kernels/splats/kernels.h"
#include "kernels/terrain/kernels.h"
#include "kernels/view/kernels.h"
