/* The files that hold the kernels of catalog.h. */
#include "kernels/sky/tabulate.h"

#include "kernels/terrain/bounds.h"
#include "kernels/terrain/build.h"

#include "kernels/clouds/export.h"
#include "kernels/clouds/maps.h"
#include "kernels/light/keep.h"
#include "kernels/light/solve.h"
#include "kernels/light/sources.h"
#include "kernels/path/trace.h"
#include "kernels/view/develop.h"
#include "kernels/view/passes.h"
#include "kernels/view/picture.h"
