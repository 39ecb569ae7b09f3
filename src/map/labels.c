/* A label's strength is a smooth function of the view, and its rank does not depend on the view at
 * all. So a film's labels keep their order and fade in and out, though no frame knows of another.
 */
#include "map/labels.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/screen.h"
#include "device/sight.h"
#include "map/footing.h"

#include <string.h>

#define MOST_IN_VIEW 4000
#define SIGHTS 8 /* lines of sight to each label, one above the other */

/* Elevation data blunts a summit and shifts it, so its own slopes must not hide it. */
#define OWN_GROUND_M 150.0

typedef struct {
    wk_feature_look look;
    double x_m, y_m;
    char *texts;
} name;

typedef struct {
    wk_label label;
    size_t number;
    float offset_m[3]; /* from the eye */
    double pixel_m;
    double strength; /* it shows above a half; up to there it only clears its room */
    double size_px[2];
} candidate;

static double unit_px_of(const wk_camera *camera)
{
    return fmax(sqrt((double)camera->width * camera->height) / 68.0, 10.0);
}

double wk_label_pixel_m(const wk_feature_look *look, const wk_camera *camera)
{
    return 110.0 * exp2(look->rank / 12.0) / unit_px_of(camera);
}

wk_status wk_labels_add(wk_labels *labels, const wk_feature *feature, wk_error *err)
{
    name added = {feature->look, feature->points_m[0], feature->points_m[1], NULL};
    if (!added.look.name)
        return WK_OK;
    const char *detail = added.look.detail ? added.look.detail : "";
    const size_t size = strlen(added.look.name) + 1, detail_size = strlen(detail) + 1;
    name *names = wk_room_for(&labels->names, labels->count + 1, sizeof *names);
    if (!names || !(added.texts = malloc(size + detail_size)))
        return WK_FAIL_MEMORY(err);
    added.look.name = memcpy(added.texts, added.look.name, size);
    added.look.detail = *detail ? memcpy(added.texts + size, detail, detail_size) : NULL;
    names[labels->count++] = added;
    return WK_OK;
}

void wk_labels_release(wk_labels *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        free(((name *)labels->names.items)[i].texts);
    free(labels->names.items);
    *labels = (wk_labels){0};
}

/* How far a point lies inside the picture. */
static double inset_px(const wk_view_params *view, double x_px, double y_px)
{
    if (view->projection == VIEW_FISHEYE)
        return 0.25 / view->scale - hypot(x_px - 0.5 * view->width, y_px - 0.5 * view->height);
    return fmin(fmin(x_px, view->width - x_px), fmin(y_px, view->height - y_px));
}

static bool place(candidate *c, const wk_camera *camera, const wk_view_params *view)
{
    wk_spot spot;
    if (!wk_screen_spot(view, c->offset_m, &spot) || !(inset_px(view, spot.x, spot.y) > 0.0))
        return false;
    c->label.x_px = spot.x;
    c->label.y_px = spot.y;
    c->label.unit_px = unit_px_of(camera);
    c->pixel_m = view->pixel_m + view->pixel_rad * spot.distance_m;
    c->strength = wk_smooth_step(1.0, 0.9, c->pixel_m / wk_label_pixel_m(&c->label.look, camera));
    return c->strength > 0.0;
}

static int compare_ranks(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    const double ranks[2] = {a->label.look.rank, b->label.look.rank};
    return ranks[0] != ranks[1] ? (ranks[0] < ranks[1]) - (ranks[0] > ranks[1])
                                : (a->number > b->number) - (a->number < b->number);
}

/* Those in the picture, the most important first. Gives their number. */
static int nominate(const wk_labels *labels, wk_device *device, const wk_world *world,
                    const wk_params *params, float (*points_m)[3], candidate *candidates)
{
    const name *names = labels->names.items;
    for (size_t i = 0; i < labels->count; i++) {
        points_m[i][0] = (float)(names[i].x_m - params->terrain.nest.eye_x_m);
        points_m[i][1] = (float)(names[i].y_m - params->terrain.nest.eye_y_m);
    }
    wk_probe_ground(device, params, points_m, labels->count);
    size_t count = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const float *p = points_m[i];
        candidates[count] =
            (candidate){.label.look = names[i].look,
                        .number = i,
                        .offset_m = {p[0], p[1], p[2] - params->view.eye_altitude_m}};
        count += place(&candidates[count], &world->camera, &params->view);
    }
    qsort(candidates, count, sizeof *candidates, compare_ranks);
    return count < MOST_IN_VIEW ? (int)count : MOST_IN_VIEW;
}

static void aim_sights(const candidate *c, const wk_view_params *view, wk_sight_point *sights)
{
    const float *to_m = c->offset_m;
    const double distance_m = hypot((double)to_m[0], (double)to_m[1]);
    const double own_m = fmin(OWN_GROUND_M + 0.005 * distance_m, 0.2 * distance_m);
    const bool is_map = view->projection == VIEW_MAP;
    const double share = is_map ? 1.0 : 1.0 - own_m / (distance_m + 1.0);
    for (int i = 0; i < SIGHTS; i++) {
        const double lift_m = 0.1 * own_m + 0.5 * i * c->pixel_m;
        const double sag_m =
            share * (1.0 - share) * view->half_curvature_per_m * distance_m * distance_m;
        const double up_m = is_map ? to_m[2] + 1.0 : share * (to_m[2] + lift_m) - sag_m;
        sights[i] =
            (wk_sight_point){.position_m = {(float)(share * to_m[0]), (float)(share * to_m[1]),
                                            (float)(view->eye_altitude_m + up_m)}};
    }
}

/* Weakens those behind the ground, or behind cloud or haze that passes less than about 4%. */
static wk_status sight(wk_device *device, wk_params params, candidate *candidates, int count,
                       wk_error *err)
{
    wk_sight_point(*sights)[SIGHTS] = calloc((size_t)count + 1, sizeof *sights);
    if (!sights)
        return WK_FAIL_MEMORY(err);
    for (int i = 0; i < count; i++)
        aim_sights(&candidates[i], &params.view, sights[i]);
    /* From above, the roof on a place is that place. */
    if (params.view.forward[2] < -0.15f)
        params.map.buildings_end = params.map.buildings_first;
    wk_ask_about_points(device, WK_KERNEL_sight_points, &params, sights[0], count * SIGHTS);
    for (int i = 0; i < count; i++) {
        double seen = 0.0;
        for (int k = 0; k < SIGHTS; k++)
            seen += sights[i][k].is_clear *
                    wk_smooth_step(-4.5, -2.5, log(sights[i][k].sharp[1] + 1e-9)) / SIGHTS;
        candidates[i].strength *= seen;
    }
    free(sights);
    return wk_device_finish(device, err);
}

/* Between their boxes; negative if they overlap. */
static double gap_px(const candidate *a, const candidate *b)
{
    const wk_label *p = &a->label, *q = &b->label;
    return fmax(fabs(p->x_px - q->x_px) - 0.5 * (a->size_px[0] + b->size_px[0]),
                fmax(p->y_px - a->size_px[1] - q->y_px, q->y_px - b->size_px[1] - p->y_px));
}

static void give_way(candidate *c, const candidate *betters, const wk_view_params *view)
{
    const double unit_px = c->label.unit_px, top_px = c->label.y_px - c->size_px[1];
    const double room_px = fmin(fmin(inset_px(view, c->label.x_px - 0.5 * c->size_px[0], top_px),
                                     inset_px(view, c->label.x_px + 0.5 * c->size_px[0], top_px)),
                                inset_px(view, c->label.x_px, c->label.y_px));
    c->strength *= wk_smooth_step(-unit_px, unit_px, room_px);
    for (const candidate *better = betters; better < c && c->strength > 0.0; better++)
        if (better->strength > 0.0)
            c->strength *= 1.0 - fmin(2.0 * better->strength, 1.0) *
                                     wk_smooth_step(unit_px, -0.5 * unit_px, gap_px(c, better));
}

static wk_status letter(candidate *candidates, int count, const wk_world *world,
                        const wk_view_params *view, uint8_t *pixels, wk_error *err)
{
    const wk_feature_source *source = world->features;
    for (candidate *c = candidates; c < candidates + count; c++) {
        if (c->strength <= 0.0)
            continue;
        WK_TRY(source->measure_label(source->user, &c->label, c->size_px, err));
        give_way(c, candidates, view);
        if (world->labels == WK_LABELS_WHOLE)
            c->strength = c->strength > 0.5;
        c->label.opacity = 2.0 * c->strength - 1.0;
        if (c->label.opacity > 0.0)
            WK_TRY(source->draw_label(source->user, &c->label, pixels, view->width, view->height,
                                      err));
    }
    return WK_OK;
}

wk_status wk_labels_draw(const wk_labels *labels, wk_device *device, const wk_world *world,
                         const wk_params *params, uint8_t *pixels, wk_error *err)
{
    if (labels->count == 0)
        return WK_OK;
    candidate *candidates = calloc(labels->count, sizeof *candidates + 3 * sizeof(float));
    if (!candidates)
        return WK_FAIL_MEMORY(err);
    const int count =
        nominate(labels, device, world, params, (void *)(candidates + labels->count), candidates);
    wk_status status = sight(device, *params, candidates, count, err);
    if (status == WK_OK)
        status = letter(candidates, count, world, &params->view, pixels, err);
    free(candidates);
    return status;
}
