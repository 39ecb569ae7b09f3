/* The kernels as compiled for each instruction set. */
#ifndef WK_DEVICE_CPU_KERNEL_SET_H
#define WK_DEVICE_CPU_KERNEL_SET_H

#include "device/device.h"

/* The unit of work of a thread. Both are multiples of every packet's sides. */
#define WK_TILE_WIDTH 64
#define WK_TILE_HEIGHT 8

typedef struct wk_launch {
    wk_params params;
    int32_t *buffers[WK_BUFFER_COUNT];
    int width, height;
} wk_launch;

typedef void (*wk_tile_function)(const wk_launch *launch, int left, int top);

extern const wk_tile_function wk_kernels_baseline[WK_KERNEL_COUNT];
extern const wk_tile_function wk_kernels_avx2[WK_KERNEL_COUNT];
extern const wk_tile_function wk_kernels_avx512[WK_KERNEL_COUNT];

#endif
