/* Random volumes, and what they should hold at any point. */
#ifndef WK_TESTS_VOLUME_H
#define WK_TESTS_VOLUME_H

#include "support/scene.h"

#define FIELD_SIDE 40

typedef struct field {
    wk_volume_desc desc;
    bool is_periodic;
    double centres_m[3][FIELD_SIDE];
    float values[FIELD_SIDE * FIELD_SIDE * FIELD_SIDE];
} field;

static inline double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * test_random(seed);
}

static inline float *cell_of(field *f, int i, int j, int k)
{
    return &f->values[(k * f->desc.size[1] + j) * f->desc.size[0] + i];
}

static inline double side_m(const field *f, int axis)
{
    return f->desc.size[axis] * f->desc.cell_m[axis];
}

static inline void fill_boxes(field *f, uint64_t *seed)
{
    const int *size = f->desc.size;
    for (int box = 0; box < 4; box++) {
        int from[3];
        for (int a = 0; a < 3; a++)
            from[a] = (int)random_between(seed, 0, size[a]);
        for (int n = 0; n < 64; n++)
            *cell_of(f, (from[0] + n % 4) % size[0], (from[1] + n / 4 % 4) % size[1],
                     (from[2] + n / 16) % size[2]) = (float)random_between(seed, 0.0, 0.01);
    }
}

/* A few boxes of rough cloud in clear air, centred on the camera. Some touch the faces, some sides
 * are one cell long, and some levels are uneven. */
static inline void make_field(field *f, uint64_t *seed)
{
    *f = (field){.is_periodic = test_random(seed) < 0.5};
    wk_volume_desc *desc = &f->desc;
    desc->extinction_per_m = f->values;
    for (int a = 0; a < 3; a++) {
        desc->size[a] = test_random(seed) < 0.15 ? 1 : (int)random_between(seed, 2, FIELD_SIDE);
        desc->cell_m[a] = a == 1 ? desc->cell_m[0] : round(random_between(seed, 20, 80));
        desc->corner_m[a] = a < 2 ? -0.5 * side_m(f, a) : 600.0;
        for (int i = 0; i < desc->size[a]; i++)
            f->centres_m[a][i] = desc->corner_m[a] + (i + 0.5) * desc->cell_m[a];
    }
    if (test_random(seed) < 0.5) {
        for (int k = 0; k < desc->size[2]; k++)
            f->centres_m[2][k] += random_between(seed, -0.4, 0.4) * desc->cell_m[2];
        desc->levels_m = f->centres_m[2];
    }
    fill_boxes(f, seed);
}

/* The two cells about a place along an axis, and the second's weight. False outside. */
static inline bool straddle(const field *f, int axis, double at_m, int cells[2], double *weight)
{
    const int count = f->desc.size[axis];
    const double *centres_m = f->centres_m[axis];
    if (f->is_periodic && axis < 2) {
        const double place = (at_m - centres_m[0]) / f->desc.cell_m[axis];
        *weight = place - floor(place);
        cells[0] = ((int)floor(place) % count + count) % count;
        cells[1] = (cells[0] + 1) % count;
        return true;
    }
    int above = 0;
    while (above < count && centres_m[above] < at_m)
        above++;
    cells[0] = above > 0 ? above - 1 : 0;
    cells[1] = above < count ? above : count - 1;
    *weight = cells[0] == cells[1]
                  ? 0.0
                  : (at_m - centres_m[cells[0]]) / (centres_m[cells[1]] - centres_m[cells[0]]);
    return at_m >= f->desc.corner_m[axis] && at_m <= f->desc.corner_m[axis] + side_m(f, axis);
}

static inline double field_at(field *f, const double at_m[3])
{
    int cells[3][2];
    double weights[3], sum = 0.0;
    for (int a = 0; a < 3; a++)
        if (!straddle(f, a, at_m[a], cells[a], &weights[a]))
            return 0.0;
    for (int n = 0; n < 8; n++) {
        double weight = 1.0;
        for (int a = 0; a < 3; a++)
            weight *= n >> a & 1 ? weights[a] : 1.0 - weights[a];
        sum += weight * *cell_of(f, cells[0][n & 1], cells[1][n >> 1 & 1], cells[2][n >> 2]);
    }
    return sum;
}

/* Clears the scene and leaves it with this cloud alone, in vacuum. The camera is far from the
 * anchor's meridian, so that true north is not the plane's. */
static inline void stage_volume(wk_scene *scene, const wk_volume_desc *desc, const char *keys)
{
    wk_error err;
    wk_volume *volume;
    clear_scene(scene);
    CHECK_OK(try_options(scene, OPTIONS("at=60.3,8.49", "sky=none"), &err), &err);
    CHECK_OK(wk_volume_create(desc, &volume, &err), &err);
    CHECK_OK(wk_scene_add_volume(scene, volume, keys, &err), &err);
}

static inline void stage_field(wk_scene *scene, const field *f)
{
    stage_volume(scene, &f->desc, f->is_periodic ? "periodic=1" : NULL);
}

#endif
