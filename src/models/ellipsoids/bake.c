#include "models/ellipsoids/bake.h"

#include "base/numbers.h"
#include "base/random.h"

#define WAVELENGTH_RADII 0.95
#define PERLIN_FALLOFF 0.68

/* The floor is this ragged, as a share of the ellipsoid's height, where T runs from 0 to 1. */
#define FLOOR_RELIEF 0.2

typedef struct job {
    const wk_shape *shapes;
    const double *floors_m;
    int count;
    const wk_ellipsoid_look *look;
    const wk_ellipsoid_canvas *canvas;
    int tiles_across;
} job;

/* The part of one ellipsoid that lies in one patch of cells. */
typedef struct piece {
    int from[3], count[3];
    double first_m[3];   /* from the centre to the first cell's */
    double squash[3][3]; /* takes the ellipsoid to the unit ball */
    double over_floor_m; /* of the first cell's centre */
    double relief_m;
    wk_texture_patch patch;
} piece;

double wk_ellipsoid_reach_m(const wk_shape *shape, int axis)
{
    double axes[3][3], sum_m2 = 0.0;
    wk_shape_axes(shape, axes);
    for (int own = 0; own < 3; own++)
        sum_m2 += pow(shape->half_m[own] * axes[own][axis], 2.0);
    return sqrt(sum_m2);
}

/* Seeded by its centre, so that no other changes it. */
wk_texture wk_ellipsoid_texture(const wk_shape *shape, const wk_ellipsoid_look *look, double cell_m)
{
    const double *half_m = shape->half_m;
    const double wavelength_m =
        wk_given_or(look->wavelength_m, WAVELENGTH_RADII * cbrt(half_m[0] * half_m[1] * half_m[2]));
    uint64_t random = look->seed;
    for (int a = 0; a < 3; a++)
        random = wk_random_bits(&random) + (uint64_t)llround(16.0 * shape->centre_m[a]);
    wk_texture texture = {.kind = look->kind,
                          .terms =
                              (int)wk_given_or(look->terms, wk_texture_terms(wavelength_m, cell_m)),
                          .wavelength_m = {wavelength_m, wavelength_m},
                          .offset = look->offset,
                          .seed = (uint32_t)wk_random_bits(&random),
                          .falloff = PERLIN_FALLOFF,
                          .is_folded = true};
    for (int a = 0; a < 3; a++)
        texture.origin_m[a] = 2.0 * wavelength_m * wk_random(&random);
    return texture;
}

/* Along a row, 1 - g is least + curve * (i - middle)^2. */
typedef struct chord {
    float least, curve, middle;
    int from, to;
} chord;

static chord chord_of(const piece *p, const double cell_m[3], int j, int k)
{
    const double at_m[3] = {p->first_m[0], p->first_m[1] + j * cell_m[1],
                            p->first_m[2] + k * cell_m[2]};
    double curve = 0.0, slope = 0.0, start = 0.0;
    for (int own = 0; own < 3; own++) {
        const double *row = p->squash[own], step = row[0] * cell_m[0];
        const double at = row[0] * at_m[0] + row[1] * at_m[1] + row[2] * at_m[2];
        curve += step * step;
        slope += step * at;
        start += at * at;
    }
    const double middle = -slope / curve, least = start + slope * middle;
    if (least >= 1.0)
        return (chord){0};
    const double half = sqrt((1.0 - least) / curve), from = middle - half + 1.0;
    const double to = middle + half + 1.0;
    return (chord){(float)least, (float)curve, (float)middle, from > 0.0 ? (int)from : 0,
                   to < p->count[0] ? (int)to : p->count[0]};
}

static float clamped(float x)
{
    x = x > 0.0f ? x : 0.0f;
    return x < 1.0f ? x : 1.0f;
}

static void bake_row(const job *b, const piece *p, int j, int k)
{
    const wk_model_box *box = b->canvas->box;
    const wk_ellipsoid_look *look = b->look;
    const size_t column = (size_t)(p->from[1] + j) * box->size[0] + p->from[0];
    float *restrict cells = b->canvas->extinction_per_m +
                            (size_t)(p->from[2] + k) * box->size[1] * box->size[0] + column;
    const float full_per_m = (float)look->extinction_per_m;
    chord c = chord_of(p, box->cell_m, j, k);
    while (c.from < c.to && cells[c.from] >= full_per_m)
        c.from++;
    while (c.from < c.to && cells[c.to - 1] >= full_per_m)
        c.to--;

    float texture[WK_PATCH_SIDE];
    float *restrict depths = b->canvas->column_depths + column;
    wk_texture_row(&p->patch, j, k, c.from, c.to, texture);
    const float threshold = (float)look->threshold, rise = (float)(look->rim - look->threshold);
    const float sharpness = (float)(1.0 / look->softness), level_m = (float)box->cell_m[2];
    const float relief = (float)p->relief_m / level_m;
    const float over_floor = (float)p->over_floor_m / level_m + (float)k + 0.5f - 0.6f * relief;
    for (int i = c.from; i < c.to; i++) {
        const float off = (float)i - c.middle, outward = c.least + c.curve * off * off;
        const float opacity = clamped((texture[i] - threshold - rise * outward) * sharpness);
        const float per_m = full_per_m * opacity * clamped(over_floor + relief * texture[i]);
        const float most_per_m = per_m > cells[i] ? per_m : cells[i];
        depths[i] += (most_per_m - cells[i]) * level_m;
        cells[i] = most_per_m;
    }
}

/* centre_m is that of the shape, or of one of its repeats. */
static void bake_in_tile(const job *b, int index, const double centre_m[3], const int tile[2])
{
    const wk_model_box *box = b->canvas->box;
    const wk_shape *shape = &b->shapes[index];
    const double floor_m = b->floors_m ? b->floors_m[index] : box->corner_m[2];
    piece p;
    int end[3];
    for (int a = 0; a < 3; a++) {
        const double reach_m = wk_ellipsoid_reach_m(shape, a),
                     at_m = centre_m[a] - box->corner_m[a];
        const double low_m = fmax(at_m - reach_m, a == 2 ? floor_m - box->corner_m[2] : 0.0);
        p.from[a] = (int)fmax(low_m / box->cell_m[a], a < 2 ? tile[a] : 0);
        end[a] = (int)fmin(fmin(ceil((at_m + reach_m) / box->cell_m[a]), box->size[a]),
                           a < 2 ? tile[a] + WK_PATCH_SIDE : box->size[a]);
        if (end[a] <= p.from[a])
            return;
        p.relief_m = FLOOR_RELIEF * reach_m;
    }
    wk_shape_axes(shape, p.squash);
    for (int n = 0; n < 9; n++)
        p.squash[n / 3][n % 3] /= shape->half_m[n / 3];
    const wk_texture texture = wk_ellipsoid_texture(shape, b->look, box->cell_m[0]);
    for (; p.from[2] < end[2]; p.from[2] += WK_PATCH_SIDE) {
        for (int a = 0; a < 3; a++) {
            p.count[a] = (int)fmin(end[a] - p.from[a], WK_PATCH_SIDE);
            p.first_m[a] = box->corner_m[a] + (p.from[a] + 0.5) * box->cell_m[a] - centre_m[a];
        }
        p.over_floor_m = fmin(centre_m[2] + p.first_m[2] - floor_m, 1e6);
        wk_texture_patch_fill(&p.patch, &texture, p.first_m, box->cell_m, p.count);
        for (int row = 0; row < p.count[1] * p.count[2]; row++)
            bake_row(b, &p, row % p.count[1], row / p.count[1]);
    }
}

static void bake_tile(void *context, int task)
{
    const job *b = context;
    const wk_model_box *box = b->canvas->box;
    const int tile[2] = {task % b->tiles_across * WK_PATCH_SIDE,
                         task / b->tiles_across * WK_PATCH_SIDE};
    for (int index = 0; index < b->count; index++) {
        const wk_shape *shape = &b->shapes[index];
        double centre_m[3], most_m = 0.0;
        for (int a = 0; a < 3; a++) {
            centre_m[a] = shape->centre_m[a];
            most_m = shape->half_m[a] > most_m ? shape->half_m[a] : most_m;
        }
        bool is_near = true;
        for (int a = 0; a < 2 && is_near; a++) {
            const double half_m = 0.5 * WK_PATCH_SIDE * box->cell_m[a];
            const double middle_m = box->corner_m[a] + tile[a] * box->cell_m[a] + half_m;
            const double period_m = box->size[a] * box->cell_m[a];
            if (box->is_periodic) /* the nearest repeat */
                centre_m[a] -= period_m * floor((centre_m[a] - middle_m) / period_m + 0.5);
            is_near = fabs(centre_m[a] - middle_m) < half_m + most_m;
        }
        if (is_near)
            bake_in_tile(b, index, centre_m, tile);
    }
}

void wk_ellipsoids_bake(const wk_shape *shapes, const double *floors_m, int count,
                        const wk_ellipsoid_look *look, const wk_ellipsoid_canvas *canvas)
{
    const int *size = canvas->box->size;
    job b = {shapes, floors_m, count, look, canvas, (size[0] - 1) / WK_PATCH_SIDE + 1};
    wk_pool_run(canvas->pool, bake_tile, &b, b.tiles_across * ((size[1] - 1) / WK_PATCH_SIDE + 1));
}
