/* The kernel dialect on the GPU: each invocation is one lane. src/device/cpu/lanes.h is its twin.
 * The device puts the version, FEATURES and FILTERS before this. */

#define vf float
#define vi int
#define vu uint
#define vm bool

#define FN
#define UNROLLED
#define uses(feature) ((FEATURES & (feature)) != 0)
#define STRUCT(name) struct name

#define splat(x) (x)
#define splat_i(x) (x)
#define splat_u(x) (x)

#define to_float(i) float(i)
#define to_int(f) int(f)
#define as_float(i) intBitsToFloat(i)
#define as_int(f) floatBitsToInt(f)
#define to_unsigned(i) uint(i)
#define to_signed(u) int(u)
#define scalar_float(i) float(i)
#define first_lane(i) (i)
#define least_lane(x) (x)

#define ALL_LANES true
#define NO_LANES false
#define both(a, b) ((a) && (b))
#define either(a, b) ((a) || (b))
#define unless(a, b) ((a) && !(b))
#define some(mask) (mask)
#define pick(mask, a, b) ((mask) ? (a) : (b))
#define pick_i(mask, a, b) ((mask) ? (a) : (b))

#define vmin min
#define vmax max
#define vmin_i min
#define vmax_i max
#define vsqrt sqrt
#define rough_inverse(x) (1.0 / (x))
#define rough_inverse_root inversesqrt
#define vabs abs
#define vfloor floor
#define vfract fract
#define vexp2 exp2
#define vlog2 log2

#include "kernels/params.h"
#include "kernels/catalog.h"

layout(local_size_x = 8, local_size_y = 8) in;
layout(std140, binding = 0) uniform params_block { wk_params P; };
layout(location = 0) uniform ivec3 domain; /* width, first row, end row */

#define DECLARE_BUFFER(slot, name) \
    layout(std430, binding = slot) buffer name##_block { int name##_words[]; };
WK_BUFFERS(DECLARE_BUFFER)

struct pair { int first; int second; };
struct two_pairs { pair near; pair far; };
struct four_words { int each[4]; };
struct window { int index; };
struct huddle { int index; };
struct row_span { int index; };

#define element_of(array, index) array[index]
#define huddle_at(index) huddle(index)
#define span_at(index) row_span(index)
#define window_at(column, row, stride) window((row) * (stride) + (column))
#define load_i(name, index) name##_words[index]
#define load_one(name, index) load_i(name, index)
#define load_pair(name, index) pair(name##_words[index], name##_words[(index) + 1])
#define store_i(name, index, value) name##_words[index] = (value)
#define load_run(name, index) load_i(name, index)
#define load_square(name, index) load_i(name, index)
#define load_patch(name, first, columns, rows, column, row) \
    two_pairs(load_pair(name, (first) + (row) * (columns) + (column)), \
              load_pair(name, (first) + ((row) + 1) * (columns) + (column)))
#define load_span(name, first, at) load_i(name, (first) + (at).index)
#define store_span(name, first, at, value) store_i(name, (first) + (at).index, value)
#define load_enlarged(name, first, at) load_pair(name, (first) + (at).index)
#define load_window(name, first, at) load_i(name, (first) + (at).index)
#define load_huddle(name, offset, at) load_pair(name, (offset) + (at).index)
#define load_four(name, index) \
    four_words(int[4](load_i(name, index), load_i(name, (index) + 1), load_i(name, (index) + 2), \
                load_i(name, (index) + 3)))
#define store_square(name, index, value) store_i(name, index, value)
#define store_run(name, index, value) store_i(name, index, value)

#if FILTERS
/* The copies of filters.c. Points are whole numbers at the centres of texels. */
layout(binding = 0) uniform sampler3D filtered_cubes;
layout(binding = 1) uniform sampler3D filtered_maps;
layout(binding = 2) uniform sampler3D filtered_beam;
layout(binding = 3) uniform sampler3D filtered_means;
layout(binding = 4) uniform sampler3D filtered_moments;
#define filtered(name, point) \
    textureLod(filtered_##name, \
               (vec3((point).x, (point).y, (point).z) + 0.5) / vec3(textureSize(filtered_##name, 0)), 0.0)
#endif

#include "kernels/all.h"

/* The device appends a main() that calls this with one kernel. */
#define RUN(kernel) \
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, domain.y); \
    if (at.x < domain.x && at.y < domain.z) kernel(at.x, at.y);
