/* The CPU as a device: tiles of a kernel are shared among threads. */
#include "base/error.h"
#include "device/cpu/denormals.h"
#include "device/cpu/isa.h"
#include "device/cpu/kernel_set.h"
#include "device/cpu/pages.h"
#include "device/cpu/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS 1024

/* Kernels index with 32 bits. */
#define MOST_WORDS (1 << 29)

typedef struct cpu_device {
    wk_device base;
    wk_tile_function *const *kernels;
    wk_pool *pool;
    wk_launch launch;
    wk_tile_function *running;
    int tile_columns, tile_rows, top;
    bool runs_down;
} cpu_device;

static wk_status allocate(wk_device *device, wk_buffer buffer, size_t words)
{
    int32_t **slot = &((cpu_device *)device)->launch.buffers[buffer];
    free(*slot);
    *slot = wk_allocate_pages(words * 4);
    return *slot ? WK_OK : WK_FAIL_MEMORY(&device->error);
}

static void write_words(wk_device *device, wk_buffer buffer, size_t offset, size_t words,
                        const void *from)
{
    memcpy(((cpu_device *)device)->launch.buffers[buffer] + offset, from, words * 4);
}

static void read_words(wk_device *device, wk_buffer buffer, size_t offset, size_t words, void *to)
{
    memcpy(to, ((cpu_device *)device)->launch.buffers[buffer] + offset, words * 4);
}

static void swap(wk_device *device, wk_buffer a, wk_buffer b)
{
    int32_t **buffers = ((cpu_device *)device)->launch.buffers, *const first = buffers[a];
    buffers[a] = buffers[b];
    buffers[b] = first;
}

static void run_tile(void *context, int tile)
{
    const cpu_device *cpu = context;
    const unsigned caller_mode = wk_flush_denormals();
    const int column = cpu->runs_down ? tile / cpu->tile_rows : tile % cpu->tile_columns;
    const int row = cpu->runs_down ? tile % cpu->tile_rows : tile / cpu->tile_columns;
    cpu->running(&cpu->launch, column * WK_TILE_WIDTH, cpu->top + row * WK_TILE_HEIGHT);
    wk_restore_denormals(caller_mode);
}

#define SHAPE_OF(name, shape) shape,
static const enum {
    ROW,
    LINE,
    SQUARE,
    RAYS
} shapes[] = {WK_KERNELS(SHAPE_OF)};

static wk_status run(wk_device *device, wk_kernel kernel, const wk_params *params, int width,
                     int top, int end)
{
    cpu_device *cpu = (cpu_device *)device;
    cpu->launch.params = *params;
    cpu->launch.width = width;
    cpu->launch.height = end;
    cpu->top = top;
    cpu->running = cpu->kernels[kernel];
    cpu->launch.tile_width = shapes[kernel] == LINE ? width : WK_TILE_WIDTH;
    cpu->tile_columns = (width - 1) / cpu->launch.tile_width + 1;
    cpu->tile_rows = (end - top + WK_TILE_HEIGHT - 1) / WK_TILE_HEIGHT;
    cpu->runs_down = shapes[kernel] == RAYS;
    wk_pool_run(cpu->pool, run_tile, cpu, cpu->tile_columns * cpu->tile_rows);
    return WK_OK;
}

static wk_status finish(wk_device *device)
{
    (void)device;
    return WK_OK;
}

static void destroy(wk_device *device)
{
    cpu_device *cpu = (cpu_device *)device;
    wk_pool_destroy(cpu->pool);
    for (int i = 0; i < WK_STORE_COUNT; i++)
        free(cpu->launch.buffers[i]);
    free(cpu);
}

#define BASELINE_TILE(name, shape) WK_TILE(baseline, name),
#define AVX2_TILE(name, shape) WK_TILE(avx2, name),
#define AVX512_TILE(name, shape) WK_TILE(avx512, name),

/* The widest that this build has, of the instruction sets that may be used. */
static wk_status choose_kernels(cpu_device *cpu, wk_error *err)
{
    wk_tile_function *const *built[WK_ISA_COUNT] = {NULL};
#if defined(WK_HAS_baseline)
    static wk_tile_function *const baseline[] = {WK_KERNELS(BASELINE_TILE)};
    built[WK_ISA_BASELINE] = baseline;
#endif
#if defined(WK_HAS_avx2)
    static wk_tile_function *const avx2[] = {WK_KERNELS(AVX2_TILE)};
    built[WK_ISA_AVX2] = avx2;
#endif
#if defined(WK_HAS_avx512)
    static wk_tile_function *const avx512[] = {WK_KERNELS(AVX512_TILE)};
    built[WK_ISA_AVX512] = avx512;
#endif
    wk_isa widest;
    WK_TRY(wk_isa_choose(&widest, err));
    for (wk_isa isa = 0; isa <= widest; isa++) {
        if (built[isa]) {
            cpu->kernels = built[isa];
            cpu->base.isa = wk_isa_name(isa);
        }
    }
    return cpu->kernels
               ? WK_OK
               : WK_FAIL(err, WK_ERR_DEVICE, "this build has no kernels for the processor");
}

wk_status wk_cpu_device_create(int threads, wk_device **out, wk_error *err)
{
    if (threads < 0 || threads > MAX_THREADS)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "threads is %d; expected 0 to %d", threads,
                       MAX_THREADS);
    cpu_device *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return WK_FAIL_MEMORY(err);
    cpu->base = (wk_device){.allocate = allocate,
                            .write = write_words,
                            .read = read_words,
                            .swap = swap,
                            .run = run,
                            .finish = finish,
                            .destroy = destroy,
                            .kind = "cpu",
                            .most_words = MOST_WORDS};
    cpu->pool = wk_pool_create(threads);
    const wk_status status = cpu->pool ? choose_kernels(cpu, err) : WK_FAIL_MEMORY(err);
    if (status != WK_OK) {
        destroy(&cpu->base);
        return status;
    }
    cpu->base.threads = wk_pool_threads(cpu->pool);
    snprintf(cpu->base.name, sizeof cpu->base.name, "%s", cpu->base.isa);
    *out = &cpu->base;
    return WK_OK;
}
