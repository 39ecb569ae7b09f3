#include "models/scatter.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_DEPTH_M 1100.0
#define USUAL_WIDTH_M 2400.0
#define WIDTHS_PER_EXTENT 7.5
#define MOST_WIDTHS_PER_EXTENT 40.0
#define NARROWEST 0.08 /* over the widest */

#define MAP_SIDE 512
#define BATCH_SHAPES 8192
#define CLOUD_SHAPES 96
#define MOST_BATCHES 100
#define MOST_MAPS 3
#define COVER_TOLERANCE 0.004

struct wk_scatter {
    const wk_model_setting *setting;
    double width_m, least_m;

    uint64_t random;
    int cloud_count, shape_count;
    wk_shape shapes[BATCH_SHAPES];
    /* What the shapes cover, which is more than their cloud will. */
    bool is_taken[MAP_SIDE * MAP_SIDE];
    int taken_count;
};

void wk_shape_axes(const wk_shape *shape, double axes[3][3])
{
    double s[3], c[3];
    for (int a = 0; a < 3; a++) {
        s[a] = sin(shape->angles_deg[a] * WK_RAD_PER_DEG);
        c[a] = cos(shape->angles_deg[a] * WK_RAD_PER_DEG);
    }
    const double right[3] = {c[0], -s[0], 0.0}, ahead[3] = {s[0] * c[1], c[0] * c[1], s[1]};
    const double up[3] = {-s[0] * s[1], -c[0] * s[1], c[1]};
    for (int a = 0; a < 3; a++) {
        axes[0][a] = right[a] * c[2] - up[a] * s[2];
        axes[1][a] = ahead[a];
        axes[2][a] = up[a] * c[2] + right[a] * s[2];
    }
}

wk_model_typical wk_scatter_typical(double width_m)
{
    const double scale = wk_given_or(width_m, USUAL_WIDTH_M) / USUAL_WIDTH_M;
    return (wk_model_typical){WK_CUMULUS, 1200.0, USUAL_DEPTH_M * fmin(scale, sqrt(scale)), 0.3,
                              WIDTHS_PER_EXTENT * USUAL_WIDTH_M * scale};
}

wk_status wk_scatter_create(const wk_model_setting *setting, double width_m, double least_m,
                            wk_scatter **out, wk_error *err)
{
    const double extent_m = setting->extent_m, depth_m = setting->top_m - setting->base_m;
    const double least_width_m = extent_m / MOST_WIDTHS_PER_EXTENT;
    if (width_m < least_width_m || width_m > 0.5 * extent_m)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud width is %g m; expected %g to %g m, for an extent of %g m", width_m,
                       least_width_m, 0.5 * extent_m, extent_m);
    *out = calloc(1, sizeof **out);
    if (!*out)
        return WK_FAIL_MEMORY(err);
    const double natural_m = USUAL_WIDTH_M * sqrt(depth_m / USUAL_DEPTH_M);
    (*out)->setting = setting;
    (*out)->width_m = wk_given_or(width_m, wk_clamp(natural_m, least_width_m, 0.3 * extent_m));
    (*out)->least_m = least_m;
    return WK_OK;
}

void wk_scatter_destroy(wk_scatter *scatter)
{
    free(scatter);
}

static double between(wk_scatter *s, double low, double high)
{
    return low + (high - low) * wk_random(&s->random);
}

static int map_index(int i, int j)
{
    return (j & (MAP_SIDE - 1)) * MAP_SIDE + (i & (MAP_SIDE - 1));
}

static void mark(wk_scatter *s, const wk_shape *shape)
{
    const double per_m = MAP_SIDE / s->setting->extent_m;
    const double radius = 0.85 * sqrt(shape->half_m[0] * shape->half_m[1]) * per_m;
    const double x = shape->centre_m[0] * per_m, y = shape->centre_m[1] * per_m;
    for (int j = (int)ceil(y - radius); j <= y + radius; j++) {
        const double half = sqrt(fmax(radius * radius - (j - y) * (j - y), 0.0));
        for (int i = (int)ceil(x - half); i <= x + half; i++) {
            s->taken_count += !s->is_taken[map_index(i, j)];
            s->is_taken[map_index(i, j)] = true;
        }
    }
}

/* One cloud as it is built. */
typedef struct heap {
    double x_m, y_m, width_m, top_m;
    double along[2]; /* its long axis, whose length tells how long */
    int first;
} heap;

static void add_shape(wk_scatter *s, const heap *h, const double at_m[3], double radius_m,
                      double rise_m)
{
    if (s->shape_count - h->first == CLOUD_SHAPES)
        return;
    const double base_m = s->setting->base_m, oblong = between(s, 1.0, 1.25);
    radius_m = fmax(radius_m, s->least_m);
    rise_m = fmin(fmax(rise_m, s->least_m), 0.8 * (h->top_m - base_m));
    wk_shape *shape = &s->shapes[s->shape_count++];
    *shape = (wk_shape){
        .centre_m = {at_m[0], at_m[1], wk_clamp(at_m[2], base_m + 0.2 * rise_m, h->top_m - rise_m)},
        .half_m = {radius_m * oblong, radius_m / oblong, rise_m},
        .angles_deg = {between(s, 0.0, 180.0)},
        .cloud = s->cloud_count};
    mark(s, shape);
}

/* A point that share of the way from the cloud's middle to its outline. */
static void point_in(wk_scatter *s, const heap *h, double share, double at_m[3])
{
    const double angle = between(s, 0.0, 2.0 * WK_PI), reach_m = 0.5 * share * h->width_m;
    const double squares = h->along[0] * h->along[0] + h->along[1] * h->along[1];
    const double u = reach_m * cos(angle), v = reach_m * sin(angle) / squares;
    at_m[0] = h->x_m + u * h->along[0] - v * h->along[1];
    at_m[1] = h->y_m + u * h->along[1] + v * h->along[0];
    at_m[2] = s->setting->base_m;
}

/* Low shapes, which the base cuts flat. They shrink outward, and the last are loose scraps. */
static void add_body(wk_scatter *s, const heap *h)
{
    const double height_m = h->top_m - s->setting->base_m;
    const int count = (int)wk_clamp(h->width_m / (2.0 * s->least_m), 3.0, 20.0);
    for (int i = 0; i < count; i++) {
        const double out = sqrt((double)i / count);
        const double radius_m = h->width_m * (0.3 - 0.23 * out) * between(s, 0.75, 1.2);
        const double rise_m = fmin(0.8 * radius_m, 0.45 * height_m) * between(s, 0.8, 1.1);
        double at_m[3];
        point_in(s, h, out * between(s, 0.75, 1.1), at_m);
        at_m[2] += rise_m * between(s, 0.2, 0.45);
        add_shape(s, h, at_m, radius_m, rise_m);
    }
}

/* A stack that narrows and wanders as it rises. */
static void add_tower(wk_scatter *s, const heap *h, double out, double height_m)
{
    double at_m[3], radius_m = fmin(0.24 * h->width_m, 0.45 * height_m);
    point_in(s, h, out, at_m);
    const double top_m = at_m[2] + height_m;
    const double rise_m = fmax(radius_m, height_m / 8.0);
    for (at_m[2] += 0.8 * rise_m; at_m[2] < top_m; at_m[2] += 0.8 * rise_m) {
        const double taper = 1.0 - 0.4 * (at_m[2] - s->setting->base_m) / height_m;
        const double here_m[3] = {at_m[0], at_m[1], fmin(at_m[2], top_m - taper * rise_m)};
        add_shape(s, h, here_m, taper * radius_m * between(s, 0.95, 1.2), taper * rise_m);
        at_m[0] += radius_m * between(s, -0.35, 0.35);
        at_m[1] += radius_m * between(s, -0.35, 0.35);
    }
}

/* Smaller shapes on the upper side of others, and smaller ones on those. */
static void add_buds(wk_scatter *s, const heap *h)
{
    for (int tries = 0; tries < CLOUD_SHAPES; tries++) {
        const double pick = wk_random(&s->random);
        const wk_shape *parent = &s->shapes[h->first + (int)(pick * (s->shape_count - h->first))];
        const double across_m = sqrt(parent->half_m[0] * parent->half_m[1]);
        const double radius_m = sqrt(across_m * parent->half_m[2]) * between(s, 0.35, 0.6);
        const double up = between(s, -0.1, 1.0), angle = between(s, 0.0, 2.0 * WK_PI);
        const double out_m = 0.72 * across_m * sqrt(1.0 - up * up);
        const double at_m[3] = {parent->centre_m[0] + out_m * cos(angle),
                                parent->centre_m[1] + out_m * sin(angle),
                                parent->centre_m[2] + 0.72 * up * parent->half_m[2]};
        if (radius_m >= s->least_m)
            add_shape(s, h, at_m, radius_m, 0.9 * radius_m);
    }
}

/* Somewhere clear, if a few tries find it. */
static void find_room(wk_scatter *s, heap *h)
{
    int i = 0, j = 0;
    for (int tries = 0; tries < 200 && (tries == 0 || s->is_taken[map_index(i, j)]); tries++) {
        i = (int)between(s, 0.0, MAP_SIDE) - MAP_SIDE / 2;
        j = (int)between(s, 0.0, MAP_SIDE) - MAP_SIDE / 2;
    }
    h->x_m = i * s->setting->extent_m / MAP_SIDE;
    h->y_m = j * s->setting->extent_m / MAP_SIDE;
}

/* The number of clouds of a width falls as its square, as in real fields of cumulus. The first is
 * the widest and reaches the top. None is much larger than the cover that is still wanted. */
static void add_cloud(wk_scatter *s, double wanted_m2)
{
    const wk_model_setting *setting = s->setting;
    const bool is_first = s->cloud_count == 0;
    const double drawn = is_first ? 1.0 : 1.0 / between(s, 1.0, 1.0 / NARROWEST);
    const double size = wk_clamp(1.5 * sqrt(wanted_m2) / s->width_m, NARROWEST, drawn);
    const double growth = is_first ? 1.0 : pow(size, 0.9) * between(s, 0.6, 1.0);
    const double height_m = growth * (setting->top_m - setting->base_m);
    const double angle = between(s, 0.0, WK_PI), length = between(s, 1.0, 1.4);
    heap h = {.width_m = size * s->width_m,
              .top_m = fmin(setting->base_m + fmax(height_m, 1.5 * s->least_m), setting->top_m),
              .along = {length * cos(angle), length * sin(angle)},
              .first = s->shape_count};
    find_room(s, &h);
    add_body(s, &h);
    add_tower(s, &h, between(s, 0.0, 0.3), height_m);
    for (int i = 0; i < (int)(4.0 * sqrt(size)); i++) {
        const double out = between(s, 0.3, 0.65);
        add_tower(s, &h, out, height_m * between(s, 0.45, 0.85));
    }
    add_buds(s, &h);
    s->cloud_count++;
}

/* Each batch aims somewhat short of what is missing, since cloud cannot be taken back. Once the
 * shapes cover nearly all, the holes in their cloud are unknown, and the map starts again. */
void wk_scatter_run(wk_scatter *s, wk_shape_taker take, void *user)
{
    const double wanted = s->setting->cover, cells = MAP_SIDE * MAP_SIDE;
    const double area_m2 = s->setting->extent_m * s->setting->extent_m;
    s->random = s->setting->seed;
    s->cloud_count = 0;
    double cover = 0.0;
    for (int batch = 0, maps = 0; batch < MOST_BATCHES; batch++) {
        if (cover >= wanted - COVER_TOLERANCE * fmin(10.0 * wanted, 1.0))
            return;
        if (batch == 0 || s->taken_count > 0.999 * cells) {
            if (maps++ == MOST_MAPS)
                return;
            memset(s->is_taken, 0, sizeof s->is_taken);
            s->taken_count = 0;
        }
        const double aim = fmin(s->taken_count / cells + 0.6 * (wanted - cover), 0.9995);
        s->shape_count = 0;
        do
            add_cloud(s, fmax(aim - s->taken_count / cells, 0.0) * area_m2);
        while (s->taken_count < aim * cells && s->shape_count + CLOUD_SHAPES <= BATCH_SHAPES);
        cover = take(user, s->shapes, s->shape_count);
    }
}

wk_status wk_scatter_refuse_keys(const wk_model_setting *setting, double width_m, const char *given,
                                 wk_error *err)
{
    if (!setting->has.cover && !setting->has.extent && isnan(width_m))
        return WK_OK;
    return WK_FAIL(err, WK_ERR_ARGUMENT,
                   "cloud has %s and %s; expected one of the two, as the second is for scattered "
                   "clouds",
                   given,
                   setting->has.cover    ? "cover"
                   : setting->has.extent ? "extent"
                                         : "width");
}

wk_lift wk_lift_of(const wk_model_setting *setting, double own_base_m, double own_top_m)
{
    const double depth_m = own_top_m - own_base_m;
    if (setting->has.base && setting->has.top)
        return (wk_lift){setting->base_m, (setting->top_m - setting->base_m) / depth_m};
    if (setting->has.top)
        return (wk_lift){setting->top_m - depth_m, 1.0};
    return (wk_lift){setting->has.base ? setting->base_m : own_base_m, 1.0};
}

double wk_columns_cover(const wk_model_setting *setting, const float *depths, int count,
                        double covered_depth)
{
    const bool has_depth = !isnan(setting->optical_depth);
    float least = has_depth ? 0.0f : (float)(covered_depth / wk_given_or(setting->density, 1.0));
    int covered = 0;
    for (int round = 0; round < (has_depth ? 6 : 1); round++) {
        double sum = 0.0;
        covered = 0;
        for (int i = 0; i < count; i++) {
            covered += depths[i] > least;
            sum += depths[i] > least ? depths[i] : 0.0f;
        }
        least = (float)(covered_depth * sum / fmax(covered, 1.0) / setting->optical_depth);
    }
    return (double)covered / count;
}
