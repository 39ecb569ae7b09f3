/* The error bounds. */
#include "impostors/impostor.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "splats/puffs.h"

float wk_impostor_pixel_slope(const wk_impostor *impostor, const wk_view_params *view)
{
    return view->scale * wk_most(wk_dot(impostor->axes[2], view->forward), 0.3f);
}

wk_cuts wk_impostor_cuts(const wk_impostor *impostor, const wk_impostor_scene *scene,
                         const float centre_m[3], float radius_m)
{
    wk_cuts cuts = {0};
    for (int i = 0; i < scene->object_count && cuts.count < WK_MOST_CUTS; i++) {
        const wk_impostor_object *object = &scene->objects[i];
        float from_m[3];
        for (int a = 0; a < 3; a++)
            from_m[a] = (float)(object->centre_m[a] - centre_m[a]);
        if (wk_length(from_m) > radius_m + object->radius_m)
            continue;
        const float behind_m = wk_dot(from_m, impostor->axes[2]);
        int at = cuts.count++;
        for (; at > 0 && cuts.behind_m[at - 1] > behind_m; at--) {
            cuts.behind_m[at] = cuts.behind_m[at - 1];
            cuts.radius_m[at] = cuts.radius_m[at - 1];
        }
        cuts.behind_m[at] = behind_m;
        cuts.radius_m[at] = (float)object->radius_m;
    }
    return cuts;
}

static bool cuts_hold(const wk_cuts *then, wk_cuts now, float slack_m)
{
    bool hold = then->count == now.count;
    for (int i = 0; hold && i < now.count; i++)
        hold = fabsf(now.behind_m[i] - then->behind_m[i]) + now.radius_m[i] - then->radius_m[i] <=
               slack_m;
    return hold;
}

/* The largest angle through which the eye has moved, as seen from the cloud: from its centre by
 * moving across, and from its rim by moving closer too. */
static float parallax_rad(const float then_m[3], const float now_m[3], float radius_m)
{
    const float before_m = wk_most(wk_length(then_m), 1e-3f),
                after_m = wk_most(wk_length(now_m), 1e-3f);
    float turn[3];
    for (int a = 0; a < 3; a++)
        turn[a] = now_m[a] / after_m - then_m[a] / before_m;
    return wk_length(turn) + fabsf(radius_m / after_m - radius_m / before_m);
}

static bool still_fills(const wk_impostor *impostor, const wk_view_params *view)
{
    for (int corner = 0; corner < 4; corner++) {
        const float x = view->scale * (float)view->width * (corner & 1 ? 0.5f : -0.5f);
        const float y = view->scale * (float)view->height * (corner & 2 ? 0.5f : -0.5f);
        float ray[3];
        for (int a = 0; a < 3; a++)
            ray[a] = view->forward[a] + x * view->right[a] + y * view->up[a];
        /* The rest of the margin is for the eye's own moves. */
        const float ahead = wk_dot(ray, impostor->axes[2]) / sqrtf(WK_VIEW_MARGIN);
        for (int a = 0; a < 2; a++)
            if (fabsf(wk_dot(ray, impostor->axes[a])) > impostor->half_slopes[a] * ahead)
                return false;
    }
    return true;
}

/* Texels must not grow larger than pixels, unless the particles are too soft to show it; nor so
 * much smaller that they shimmer. */
static bool texels_hold(const wk_impostor *impostor, const wk_impostor_scene *scene, float growth)
{
    const float pixel = wk_impostor_pixel_slope(impostor, &scene->params->view) / growth;
    return impostor->texel_slope <= scene->coarseness * wk_most(pixel, impostor->detail_slope) &&
           impostor->texel_slope >= 0.5f * pixel;
}

/* Haze changes with the air, and with the way through it. */
static float light_change(const wk_light_sample *then, const wk_light_sample *now, float before_m,
                          float after_m)
{
    const float haze = fabsf(expf(-now->air_per_m * after_m) - expf(-then->air_per_m * before_m));
    return wk_most(haze, wk_apart(then->radiance, now->radiance) /
                             wk_most(wk_length(then->radiance), 1e-18f));
}

bool wk_impostor_holds(const wk_impostor *impostor, const wk_impostor_scene *scene,
                       const wk_seen_cluster *seen, const wk_light_sample *light)
{
    const wk_view_params *view = &scene->params->view;
    const wk_splatted_layer *layer = seen->layer;
    float centre_m[3];
    wk_straighten(view, seen->offset_m, centre_m);
    const float before_m = wk_length(impostor->centre_m), after_m = wk_length(centre_m);
    const float sigma_m = wk_cluster_of(seen)->sigma_m;
    const bool is_cut_off = wk_most(before_m, after_m) + seen->radius_m > layer->reach_m;
    /* Each gives up at its own point of a slow change of light, or all would do so in one frame. */
    const float patience = 1.0f - 0.1f * (float)(impostor->id % 5);
    /* A cloud that fills the view is judged from its nearest particle, or a little farther off. */
    const float moved_rad = impostor->fills_view
                                ? wk_apart(impostor->centre_m, centre_m) /
                                      (wk_least(impostor->nearest_m, before_m) + 4.0f * sigma_m)
                                : parallax_rad(impostor->centre_m, centre_m, seen->radius_m);
    return impostor->density == layer->view_density && moved_rad <= scene->angle_rad &&
           texels_hold(impostor, scene, impostor->fills_view ? 1.0f : before_m / after_m) &&
           (!impostor->fills_view || still_fills(impostor, view)) &&
           wk_apart(impostor->sun, layer->light.toward) <= 0.5f * scene->angle_rad * patience &&
           light_change(&impostor->light, light, before_m, after_m) <=
               scene->light_share * patience &&
           (!is_cut_off || fabsf(after_m - before_m) <= 2.0f * sigma_m) &&
           cuts_hold(&impostor->cuts, wk_impostor_cuts(impostor, scene, centre_m, seen->radius_m),
                     0.5f * sigma_m);
}
