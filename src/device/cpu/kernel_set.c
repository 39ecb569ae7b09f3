/* Compiled once for each instruction set (WK_ISA) and group of kernels (WK_GROUP). */
#include "device/cpu/lanes.h"

#include WK_GROUP_HEADER

/* Structs of vectors pass through memory, so every call inside a kernel is inlined; except under
 * sanitizers, where that takes minutes to compile. */
#if defined(WK_SANITIZE)
#define INLINE_ALL
#else
#define INLINE_ALL __attribute__((flatten))
#endif

/* The width of a packet of each shape. */
#define SQUARE (LANES == 4 ? 2 : 4)
#define RAYS SQUARE
#define ROW LANES
#define LINE LANES

/* Lanes past the edge repeat the last point, so that no kernel needs a mask for them. */
static inline vi packet_column(int left, int width)
{
    vi x = {0};
    UNROLLED EACH_LANE x[lane] = lane % width;
    return pick_i(x + left < launch->width, x + left, launch->width - 1);
}

static inline vi packet_row(int top, int width)
{
    vi y = {0};
    UNROLLED EACH_LANE y[lane] = lane / width;
    return pick_i(y + top < launch->height, y + top, launch->height - 1);
}

#define DEFINE_TILE(name, shape)                                                                   \
    INLINE_ALL void WK_TILE(WK_ISA, name)(const wk_launch *given, int left, int top)               \
    {                                                                                              \
        launch = given;                                                                            \
        for (int y = top; y < top + WK_TILE_HEIGHT && y < given->height; y += LANES / (shape))     \
            for (int x = left; x < left + given->tile_width && x < given->width; x += (shape))     \
                name(packet_column(x, shape), packet_row(y, shape));                               \
    }
WK_GROUP(DEFINE_TILE)
