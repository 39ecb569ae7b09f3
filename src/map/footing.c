#include "map/footing.h"

#include "base/error.h"

#include <math.h>

#define PROBES 4 /* for each building */

/* However steep the slope, this much of a building stands out of it. */
#define LEAST_WALL_M 3.0f

void wk_probe_ground(wk_device *device, const wk_params *params, float (*points_m)[3], size_t count)
{
    wk_device_reserve(device, WK_BUFFER_scratch, 3 * count);
    wk_device_write(device, WK_BUFFER_scratch, 0, 3 * count, points_m);
    wk_device_run(device, WK_KERNEL_probe_ground, params, (int)count, 1);
    wk_device_read(device, WK_BUFFER_scratch, 0, 3 * count, points_m);
}

/* The corners that lie farthest west, south, east and north. */
static void choose_probes(const wk_word *shape, const wk_nest *nest, float (*points_m)[3])
{
    for (int side = 0; side < PROBES; side++)
        points_m[side][0] = points_m[side][1] = side < BOX_EAST ? INFINITY : -INFINITY;
    for (const wk_word *at = shape + SHAPE_WORDS; at < shape + shape[BOX_LENGTH].whole;) {
        const int count = at[BOX_COUNT].whole;
        at += RUN_WORDS;
        for (int i = 0; i < count; i++, at += 2) {
            const float corner_m[2] = {at[0].number - nest->eye_x_m, at[1].number - nest->eye_y_m};
            for (int side = 0; side < PROBES; side++) {
                if ((corner_m[side % 2] < points_m[side][side % 2]) == (side < BOX_EAST)) {
                    points_m[side][0] = corner_m[0];
                    points_m[side][1] = corner_m[1];
                }
            }
        }
    }
}

/* Takes the probes of the box's buildings, and gives those that follow. */
static const float *raise_tops(wk_word *box, const float *probes_m)
{
    if (box[BOX_COUNT].whole == 0) {
        wk_word *first = box + GROUP_WORDS, *second = first + first[BOX_LENGTH].whole;
        probes_m = raise_tops(second, raise_tops(first, probes_m));
        box[BOX_TOP].number = fmaxf(first[BOX_TOP].number, second[BOX_TOP].number);
        return probes_m;
    }
    float low_m = INFINITY, high_m = -INFINITY;
    for (int i = 0; i < PROBES; i++, probes_m += 3) {
        low_m = fminf(low_m, probes_m[2]);
        high_m = fmaxf(high_m, probes_m[2]);
    }
    const float height_m = box[SHAPE_SIZE].number;
    box[BOX_TOP].number = fmaxf(low_m + height_m, high_m + fminf(height_m, LEAST_WALL_M));
    return probes_m;
}

wk_status wk_seat_buildings(wk_shapes *buildings, wk_device *device, const wk_params *params,
                            wk_error *err)
{
    float(*points_m)[3] = calloc(PROBES * buildings->shape_count, sizeof *points_m);
    if (!points_m)
        return WK_FAIL_MEMORY(err);
    wk_word *box = buildings->words.items;
    for (size_t i = 0; i < buildings->shape_count; i++, box += box[BOX_LENGTH].whole) {
        while (box[BOX_COUNT].whole == 0)
            box += GROUP_WORDS;
        choose_probes(box, &params->terrain.nest, points_m + PROBES * i);
    }
    wk_probe_ground(device, params, points_m, PROBES * buildings->shape_count);
    raise_tops(buildings->words.items, (const float *)points_m);
    free(points_m);
    return WK_OK;
}
