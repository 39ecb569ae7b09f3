#include "clouds/tint.h"

#include "base/error.h"
#include "volumes/particle_grid.h"
#include "volumes/volume.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CELLS_PER_TINT 3
#define BLEEDING 1e-3f
#define PLANES 4 /* the extinction, and that times each channel */

bool wk_volume_is_tinted(const wk_volume_use *use)
{
    const wk_particle_cloud *cloud = use->particles;
    if (!cloud || cloud->desc.count == 0)
        return false;
    const float *colour = cloud->particles[0].colour;
    return !cloud->has_one_colour || colour[0] != 1.0f || colour[1] != 1.0f || colour[2] != 1.0f;
}

static wk_particle_grid grid_of(const wk_volume_use *use)
{
    const wk_volume_desc *desc = &use->data->desc;
    const bool is_even = use->particles->has_one_colour;
    wk_particle_grid grid = {.is_periodic = use->is_periodic};
    for (int a = 0; a < 3; a++) {
        grid.size[a] = is_even ? 1 : (desc->size[a] - 1) / CELLS_PER_TINT + 1;
        grid.corner_m[a] = desc->corner_m[a];
        grid.cell_m[a] = desc->cell_m[a] * desc->size[a] / grid.size[a];
    }
    return grid;
}

size_t wk_tint_words(const wk_volume_use *use)
{
    const wk_particle_grid grid = grid_of(use);
    return TINT_HEADER + wk_volume_cell_count(grid.size);
}

static uint32_t word_of(const float *planes, size_t count)
{
    uint32_t word = 0;
    for (int c = 0; c < 3; c++) {
        const double colour = planes[0] > 0.0f ? planes[(c + 1) * count] / planes[0] : 1.0;
        word |= (uint32_t)(TINT_WHITE * fmin(colour, 1.0) + 0.5) << TINT_BITS * c;
    }
    return word;
}

/* The fringe of a cloud reads the clear cells around it too. They take its colour, by gaining a
 * little from each neighbour along an axis. */
static void bleed(float *plane, size_t count, size_t stride)
{
    for (size_t i = stride; i < count; i++)
        plane[i - stride] += BLEEDING * plane[i];
    for (size_t i = count - 1; i >= stride; i--)
        plane[i] += BLEEDING * plane[i - stride];
}

wk_status wk_tint_fill(const wk_volume_use *use, uint32_t *words, wk_error *err)
{
    const wk_particle_cloud *cloud = use->particles;
    const wk_particle_grid cells = grid_of(use);
    const size_t count = wk_volume_cell_count(cells.size);
    float *planes = calloc(PLANES * count, sizeof *planes);
    if (!planes)
        return WK_FAIL_MEMORY(err);
    float header[TINT_HEADER];
    for (int a = 0; a < 3; a++) {
        header[a] = (float)cells.size[a];
        header[3 + a] = header[a] / (float)use->data->desc.size[a];
    }
    memcpy(words, header, sizeof header);
    for (int n = 0; n < PLANES; n++) {
        float *plane = planes + n * count;
        wk_particles_deposit(cloud->particles, cloud->desc.count, n ? n - 1 : WK_UNCOLOURED, &cells,
                             NULL, plane);
        for (size_t a = 0, stride = 1; a < 3; stride *= (size_t)cells.size[a++])
            bleed(plane, count, stride);
    }
    for (size_t i = 0; i < count; i++)
        words[TINT_HEADER + i] = word_of(planes + i, count);
    free(planes);
    return WK_OK;
}
