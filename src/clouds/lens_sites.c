#include "clouds/lens_sites.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/loans.h"

#include <stdlib.h>

#define SQUARES 80
#define SQUARE_M 9000.0
#define POINTS 6 /* of the terrain, along each side of a square */
#define SIDE (SQUARES * POINTS)

/* The first crest of a lee wave lies a little downwind of its ridge. */
#define LEE_POINTS 1.0

/* How far the ground rises to a point from 6 km upwind, and falls again behind it. */
static double prominence_m(const float *heights_m, int column, int row, const float wind[2])
{
    double along_m[3];
    for (int i = 0; i < 3; i++) {
        const double step = 4.0 * (i - 1) - LEE_POINTS;
        const int x = (int)wk_clamp(round(column + step * wind[0]), 0, SIDE - 1);
        const int y = (int)wk_clamp(round(row + step * wind[1]), 0, SIDE - 1);
        along_m[i] = heights_m[y * SIDE + x];
    }
    return wk_given_or(along_m[1] - 0.5 * (along_m[0] + along_m[2]), 0.0);
}

static double chance(uint32_t key)
{
    key = (key ^ key >> 16) * 0x7feb352du;
    key = (key ^ key >> 15) * 0x846ca68bu;
    return (key ^ key >> 16) / 0x1p32;
}

/* Its place in the square and its radius, a byte each. Over a plain they are left to chance. */
static uint32_t site_in(int square, const float *heights_m, const wk_cloud_layer *layer)
{
    double best_m = -INFINITY;
    uint32_t site = 0;
    for (int i = 0; i < POINTS * POINTS; i++) {
        const int column = square % SQUARES * POINTS + i % POINTS;
        const int row = square / SQUARES * POINTS + i / POINTS;
        const double lift_m = prominence_m(heights_m, column, row, layer->wind) +
                              40.0 * chance((uint32_t)(layer->seed + row * SIDE + column));
        if (lift_m > best_m) {
            best_m = lift_m;
            site = (uint32_t)(255 * (2 * (i % POINTS) + 1) / (2 * POINTS)) |
                   (uint32_t)(255 * (2 * (i / POINTS) + 1) / (2 * POINTS)) << 8;
        }
    }
    const double size =
        0.4 * chance((uint32_t)(~layer->seed - square)) + 0.6 * tanh(best_m / 900.0);
    return site | (uint32_t)(255.0 * wk_clamp(size + 0.2, 0.0, 1.0)) << 16;
}

wk_status wk_lens_sites_place(wk_device *device, const wk_world *world, const wk_cloud_layer *layer,
                              wk_plot *plot, wk_error *err)
{
    _Static_assert(SITES_FIRST + SQUARES * SQUARES <= PROBES_FIRST, "the sites have room");
    const double corner_m = -0.5 * SQUARES * SQUARE_M, cell_m = SQUARE_M / POINTS;
    const wk_grid grid = {world->anchor_lat_deg,
                          world->anchor_lon_deg,
                          corner_m + 0.5 * cell_m,
                          corner_m + 0.5 * cell_m,
                          cell_m,
                          SIDE,
                          SIDE};
    float *heights_m = wk_device_borrow_zeros(device, sizeof *heights_m * SIDE * SIDE);
    if (!heights_m)
        return WK_FAIL_MEMORY(err);
    const wk_terrain_source *terrain = world->terrain;
    const wk_status status = terrain ? terrain->read(terrain->user, &grid, heights_m, err) : WK_OK;
    uint32_t sites[SQUARES * SQUARES];
    for (int square = 0; square < WK_COUNT(sites); square++)
        sites[square] = site_in(square, heights_m, layer);
    wk_device_give_back(device, heights_m);
    wk_device_write(device, WK_BUFFER_scratch, SITES_FIRST, WK_COUNT(sites), sites);
    *plot = (wk_plot){.side = SQUARES, (float)SQUARE_M, (float)corner_m, (float)corner_m};
    return status;
}
