/* The model "ellipsoids": the user's own, or a field of them. */
#include "base/error.h"
#include "base/numbers.h"
#include "models/ellipsoids/bake.h"
#include "volumes/volume.h"

#include <stdlib.h>
#include <string.h>

#define MOST_PLACED 256
#define EXTINCTION_PER_M 0.12 /* 0.8 g/m3 of 10 um droplets */

#define FIELD_SIDE 768.0
#define MOST_CELLS 32e6
#define MOST_CLOUDY_CELLS 6e6
#define CELLS_PER_RADIUS 24.0 /* of the smallest that is placed, if the limits allow */
#define LEAST_RADIUS_CELLS 2.5

typedef struct placed {
    double centre_m[3], radius_m[3], angles_deg[3], cloud;
} placed;

typedef struct params {
    placed items[MOST_PLACED];
    int count;
    double width_m, flat;
    double texture, wavelength_m, terms, offset, threshold, rim, softness;
} params;

static const wk_key parts[] = {
    WK_NUMBER_KEY("east", placed, centre_m[0], WK_LENGTH, -300e3, 300e3),
    WK_NUMBER_KEY("north", placed, centre_m[1], WK_LENGTH, -300e3, 300e3),
    WK_NUMBER_KEY("altitude", placed, centre_m[2], WK_LENGTH, -500, 25000),
    WK_NUMBER_KEY("radius", placed, radius_m[0], WK_LENGTH, 5, 20e3),
    WK_NUMBER_KEY("radius-y", placed, radius_m[1], WK_LENGTH, 5, 20e3),
    WK_NUMBER_KEY("radius-z", placed, radius_m[2], WK_LENGTH, 5, 20e3),
    WK_NUMBER_KEY("heading", placed, angles_deg[0], WK_ANGLE, -360, 360),
    WK_NUMBER_KEY("pitch", placed, angles_deg[1], WK_ANGLE, -360, 360),
    WK_NUMBER_KEY("roll", placed, angles_deg[2], WK_ANGLE, -360, 360),
    WK_NUMBER_KEY("cloud", placed, cloud, WK_INTEGER, 0, 1e6),
};

static const wk_key keys[] = {
    WK_LIST_KEY("ellipsoid", params, items, count, parts, 4),
    WK_NUMBER_KEY("flat", params, flat, WK_FRACTION, 0, 0.9),
    WK_NUMBER_KEY("width", params, width_m, WK_LENGTH, 100, 30e3),
    WK_WORD_KEY("texture", params, texture, wk_texture_names),
    WK_NUMBER_KEY("wavelength", params, wavelength_m, WK_LENGTH, 5, 100e3),
    WK_NUMBER_KEY("terms", params, terms, WK_INTEGER, 1, WK_TEXTURE_MAX_TERMS),
    WK_NUMBER_KEY("offset", params, offset, WK_NUMBER, 0, 100),
    WK_NUMBER_KEY("threshold", params, threshold, WK_NUMBER, -10, 0.5),
    WK_NUMBER_KEY("rim", params, rim, WK_NUMBER, 0, 10),
    WK_NUMBER_KEY("softness", params, softness, WK_NUMBER, 0.01, 10),
};

typedef struct state {
    const wk_model_setting *setting;
    wk_ellipsoid_look look;
    wk_model_box box; /* before base and top move what is placed */
    wk_ellipsoid_canvas canvas;

    wk_scatter *scatter; /* NULL if they are placed */
    wk_shape shapes[MOST_PLACED];
    double floors_m[MOST_PLACED];
    int count;
} state;

/* Edges are soft, since that is where the fine detail is carved. */
static wk_ellipsoid_look look_of(const params *p, uint64_t seed)
{
    return (wk_ellipsoid_look){.kind = (wk_texture_kind)wk_given_or(p->texture, WK_TEXTURE_PERLIN),
                               .wavelength_m = p->wavelength_m,
                               .terms = p->terms,
                               .offset = wk_given_or(p->offset, 1.2),
                               .threshold = wk_given_or(p->threshold, -0.45),
                               .rim = wk_given_or(p->rim, 0.6),
                               .softness = wk_given_or(p->softness, 0.95),
                               .extinction_per_m = EXTINCTION_PER_M,
                               .seed = seed};
}

static wk_status typical(const void *record, wk_model_typical *out, wk_error *err)
{
    const params *p = record;
    const wk_ellipsoid_look look = look_of(p, 0);
    if (look.rim < look.threshold)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud rim is %g; expected at least the threshold, %g",
                       look.rim, look.threshold);
    if (p->count == 0 && !isnan(p->flat))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud has flat but no ellipsoid; expected both, as scattered clouds always "
                       "have flat bases");
    *out = wk_scatter_typical(p->width_m);
    return WK_OK;
}

static void read_shapes(const params *p, state *s)
{
    for (s->count = 0; s->count < p->count; s->count++) {
        const placed *item = &p->items[s->count];
        wk_shape *shape = &s->shapes[s->count];
        for (int a = 0; a < 3; a++) {
            shape->centre_m[a] = item->centre_m[a];
            shape->half_m[a] = wk_given_or(item->radius_m[a], item->radius_m[0]);
            shape->angles_deg[a] = wk_given_or(item->angles_deg[a], 0.0);
        }
        shape->cloud = (int)wk_given_or(item->cloud, 0.0);
    }
}

/* Linked ellipsoids share one floor, which cuts off that share of their cloud's height. */
static void find_floors(state *s, double flat)
{
    for (int i = 0; i < s->count; i++) {
        double low_m = INFINITY, high_m = -INFINITY;
        for (const wk_shape *other = s->shapes; other < s->shapes + s->count; other++) {
            if (other->cloud != s->shapes[i].cloud)
                continue;
            const double reach_m = wk_ellipsoid_reach_m(other, 2);
            low_m = fmin(low_m, other->centre_m[2] - reach_m);
            high_m = fmax(high_m, other->centre_m[2] + reach_m);
        }
        s->floors_m[i] = flat > 0.0 ? low_m + flat * (high_m - low_m) : -INFINITY;
    }
}

static void lay_out(wk_model_box *box, const double low_m[3], const double high_m[3], double cell_m)
{
    const double sides_m[3] = {high_m[0] - low_m[0], high_m[1] - low_m[1], high_m[2] - low_m[2]};
    cell_m =
        fmax(fmax(cell_m, cbrt(sides_m[0] * sides_m[1] * sides_m[2] / MOST_CELLS)),
             fmax(sqrt(4.0 * sides_m[0] * sides_m[1] / MOST_CELLS), 2.0 * WK_VOLUME_MIN_CELL_M));
    for (int a = 0; a < 3; a++) {
        box->size[a] = (int)wk_clamp(round(sides_m[a] / cell_m), 4.0,
                                     a < 2 ? WK_VOLUME_MAX_SIDE : WK_VOLUME_MAX_LEVELS);
        box->corner_m[a] = low_m[a];
        box->cell_m[a] = sides_m[a] / box->size[a];
    }
}

static wk_status place(const params *p, state *s, wk_model_box *box, wk_error *err)
{
    WK_TRY(wk_scatter_refuse_keys(s->setting, p->width_m, "ellipsoid", err));
    read_shapes(p, s);
    find_floors(s, wk_given_or(p->flat, 0.0));
    double low_m[3] = {INFINITY, INFINITY, INFINITY}, high_m[3] = {-INFINITY, -INFINITY, -INFINITY};
    double least_m = INFINITY, filled_m3 = 0.0;
    for (int i = 0; i < s->count; i++) {
        const wk_shape *shape = &s->shapes[i];
        for (int a = 0; a < 3; a++) {
            const double at_m = shape->centre_m[a], reach_m = wk_ellipsoid_reach_m(shape, a);
            low_m[a] = fmin(low_m[a], fmax(at_m - reach_m, a == 2 ? s->floors_m[i] : -INFINITY));
            high_m[a] = fmax(high_m[a], at_m + reach_m);
            least_m = fmin(least_m, shape->half_m[a]);
        }
        filled_m3 += 4.0 / 3.0 * WK_PI * shape->half_m[0] * shape->half_m[1] * shape->half_m[2];
    }
    s->box.is_placed = s->box.is_whole = true;
    lay_out(&s->box, low_m, high_m,
            fmax(least_m / CELLS_PER_RADIUS, cbrt(filled_m3 / MOST_CLOUDY_CELLS)));
    if (s->box.cell_m[0] > least_m)
        wk_note(&s->setting->notes->warnings,
                "the ellipsoids lie so far apart that cells are %.0f m wide, and small ones are "
                "lost; give each group its own --cloud",
                s->box.cell_m[0]);
    const wk_lift lift = wk_lift_of(s->setting, low_m[2], high_m[2]);
    *box = s->box;
    box->corner_m[2] = lift.base_m;
    box->cell_m[2] *= lift.stretch;
    return WK_OK;
}

static wk_status scatter(const params *p, state *s, wk_model_box *box, wk_error *err)
{
    const wk_model_setting *setting = s->setting;
    const double extent_m = setting->extent_m, depth_m = setting->top_m - setting->base_m;
    const double filled_m3 = 0.4 * setting->cover * extent_m * extent_m * depth_m;
    s->box = (wk_model_box){.is_periodic = true, .turn_deg = WK_SCATTER_TURN_DEG};
    lay_out(&s->box, (double[]){-0.5 * extent_m, -0.5 * extent_m, setting->base_m},
            (double[]){0.5 * extent_m, 0.5 * extent_m, setting->top_m},
            fmax(extent_m / FIELD_SIDE, cbrt(filled_m3 / MOST_CLOUDY_CELLS)));
    *box = s->box;
    return wk_scatter_create(setting, p->width_m, LEAST_RADIUS_CELLS * box->cell_m[0], &s->scatter,
                             err);
}

static wk_status create(const void *record, const wk_model_setting *setting, wk_model_box *box,
                        void **out, wk_error *err)
{
    const params *p = record;
    state *s = *out = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    s->setting = setting;
    s->look = look_of(p, setting->seed);
    s->canvas = (wk_ellipsoid_canvas){.box = &s->box, .pool = setting->pool};
    WK_TRY(p->count ? place(p, s, box, err) : scatter(p, s, box, err));
    s->canvas.column_depths = malloc(sizeof(float) * box->size[0] * box->size[1]);
    return s->canvas.column_depths ? WK_OK : WK_FAIL_MEMORY(err);
}

static void destroy(void *record)
{
    state *s = record;
    wk_scatter_destroy(s->scatter);
    free(s->canvas.column_depths);
    free(s);
}

static double take_shapes(void *record, const wk_shape *shapes, int count)
{
    const state *s = record;
    wk_ellipsoids_bake(shapes, NULL, count, &s->look, &s->canvas);
    return wk_columns_cover(s->setting, s->canvas.column_depths, s->box.size[0] * s->box.size[1],
                            WK_COVERED_DEPTH);
}

static void draw(void *record, float *extinction_per_m)
{
    state *s = record;
    s->canvas.extinction_per_m = extinction_per_m;
    memset(s->canvas.column_depths, 0, sizeof(float) * s->box.size[0] * s->box.size[1]);
    if (s->scatter)
        wk_scatter_run(s->scatter, take_shapes, s);
    else
        wk_ellipsoids_bake(s->shapes, s->floors_m, s->count, &s->look, &s->canvas);
}

const wk_model wk_ellipsoids_model = {
    .name = "ellipsoids",
    .keys = keys,
    .key_count = WK_COUNT(keys),
    .params_size = sizeof(params),
    .typical = typical,
    .create = create,
    .destroy = destroy,
    .draw = draw,
};
