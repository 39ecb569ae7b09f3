/* The kernels as compiled for each instruction set. */
#ifndef WK_DEVICE_CPU_KERNEL_SET_H
#define WK_DEVICE_CPU_KERNEL_SET_H

#include "device/device.h"

/* The unit of work of a thread. Both are multiples of every packet's sides. */
#define WK_TILE_WIDTH 64
#define WK_TILE_HEIGHT WK_RUN_ROWS

typedef struct wk_launch {
    wk_params params;
    int32_t *buffers[WK_STORE_COUNT];
    int width, height, tile_width;
} wk_launch;

typedef void wk_tile_function(const wk_launch *launch, int left, int top);

#define WK_TILE(isa, name) WK_TILE_OF(isa, name)
#define WK_TILE_OF(isa, name) wk_##isa##_##name

#define WK_DECLARE_TILES(name, shape)                                                              \
    wk_tile_function WK_TILE(baseline, name), WK_TILE(avx2, name), WK_TILE(avx512, name);
WK_KERNELS(WK_DECLARE_TILES)

#endif
