#include "particles/reach.h"

#include "base/numbers.h"
#include "device/screen.h"
#include "particles/emitter.h"
#include "particles/motion.h"

/* Of a pixel. Against ground a tenth as bright as the particle, it is a contrast of 5%. */
#define FAINTEST_COVER 0.006

#define FARTHEST_M 5000.0

/* The work that is allowed, in short splats. The search, and a streak's pixels, count too. */
#define WORK_PER_PIXEL 0.12
#define LEAST_WORK 10e3
#define MOST_WORK 1.5e6
#define LIVE_COARSENESS 2.0
#define WORK_PER_CELL 0.2
#define WORK_PER_MISS 0.03
#define WORK_PER_STREAK_PIXEL 0.04

static double shadow_m2(const wk_air_plan *plan, int index)
{
    const double diameter_m = wk_class_diameter_m(&plan->sizes.classes[index], 0.5);
    return plan->gain[index] * (1.0 - plan->emitter->kind.look.clearness) * WK_PI / 4.0 *
           diameter_m * diameter_m;
}

static double work_of(const wk_air_plan *plan, int index, const wk_view_params *view, double sr)
{
    const double reach_m = plan->reach_m[index];
    if (reach_m <= WK_HOOD_M)
        return 0.0;
    const wk_size_class *sizes = &plan->sizes.classes[index];
    const double per_m3 = plan->emitter->per_m3 * sizes->share, cell_m = wk_air_cell_m(sizes);
    const double streak_m = 1.5 * plan->travel_m[index] / view->pixel_rad * WORK_PER_STREAK_PIXEL;
    /* The search reaches past the view, which counts for most where that is narrow. */
    const double past_m = cell_m + plan->sway_m[index];
    const double searched_m3 =
        pow(sqrt(sr / 3.0) * reach_m + 2.0 * past_m, 2.0) * (reach_m + 2.0 * past_m);
    return per_m3 * sr / 3.0 * reach_m * reach_m * (reach_m + streak_m) +
           (WORK_PER_CELL / (cell_m * cell_m * cell_m) + WORK_PER_MISS * per_m3) * searched_m3;
}

/* A particle's shadow is spread over its travel, the aperture and a pixel. */
static double plan_for_cover(const wk_world *world, const wk_view_params *view, double sr,
                             double cover, wk_air_plan *plan)
{
    double work = 0.0;
    for (int i = 0; i < plan->sizes.count; i++) {
        const wk_size_class *sizes = &plan->sizes.classes[i];
        const double half_m = 0.5 * plan->travel_m[i], cell_m = wk_air_cell_m(sizes);
        const double width_m = sqrt(half_m * half_m + shadow_m2(plan, i) / cover) - half_m;
        const double pixel_m =
            sqrt(fmax(width_m * width_m - world->aperture_m * world->aperture_m, 0.0));
        plan->reach_m[i] = fmin(pixel_m / view->pixel_rad, fmin(2000.0 * cell_m, FARTHEST_M));
        work += work_of(plan, i, view, sr);
    }
    return work;
}

static void measure_travel(const wk_world *world, wk_air_plan *plan)
{
    wk_size_classes_of(&plan->emitter->kind, &plan->sizes);
    for (int i = 0; i < plan->sizes.count; i++) {
        const wk_drift drift =
            wk_drift_of(&world->weather, world->camera.altitude_m, plan->sizes.classes[i].fall_m_s);
        double speed_m_s = 0.0;
        for (int k = 0; k < 3; k++)
            speed_m_s = hypot(speed_m_s, drift.velocity_m_s[k] - world->camera.velocity_m_s[k]);
        plan->travel_m[i] = speed_m_s * world->shutter_s;
        plan->sway_m[i] = wk_sway_reach_m(&plan->emitter->kind.forces, &drift);
        const double spread = fmax(plan->travel_m[i] / plan->sizes.classes[i].most_m, 1.0);
        plan->gain[i] = fmin(plan->contrast, spread / (1.0 - plan->emitter->kind.look.clearness));
    }
}

void wk_plan_reaches(const wk_world *world, const wk_view_params *view, wk_air_plan *plans,
                     int count)
{
    const double pixels = (double)view->width * view->height, sr = wk_screen_sr(view);
    const double coarseness =
        world->quality == WK_QUALITY_LIVE ? LIVE_COARSENESS : view->coarseness;
    const double allowed =
        wk_clamp(WORK_PER_PIXEL * pixels / (coarseness * coarseness), LEAST_WORK, MOST_WORK);
    for (int i = 0; i < count; i++)
        measure_travel(world, &plans[i]);
    double low = FAINTEST_COVER * coarseness, high = 1e3;
    for (int round = 0; round <= 20; round++) {
        const double cover = round < 20 ? sqrt(low * high) : high;
        double work = 0.0;
        for (int i = 0; i < count; i++)
            work += plan_for_cover(world, view, sr, cover, &plans[i]);
        *(work > allowed ? &low : &high) = cover;
    }
}

/* The integral of the share that is drawn, from the eye to a distance. */
static double drawn_m(double reach_m, double distance_m)
{
    const double fade_m = (1.0 - WK_REACH_FADE) * reach_m;
    const double faded = wk_clamp((distance_m - reach_m) / fade_m + 1.0, 0.0, 1.0);
    return fmin(distance_m, reach_m) - 0.5 * fade_m * faded * faded;
}

wk_veil_params wk_veil_of(const wk_air_plan *plan)
{
    double unit_m = 0.0;
    for (int i = 0; i < plan->sizes.count; i++)
        unit_m = fmax(unit_m, plan->reach_m[i] / (VEIL_STEPS * VEIL_STEPS));
    /* Mortal particles spend a tenth of their lives fading in, and three tenths fading out. */
    const double per_m3 =
        plan->emitter->per_m3 * (plan->emitter->kind.lifetime_s > 0.0 ? 0.8 : 1.0);
    wk_veil_params veil = {.unit_m = (float)unit_m};
    for (int k = 0; k < VEIL_STEPS; k++) {
        const double from_m = unit_m * k * k, to_m = unit_m * (k + 1) * (k + 1);
        double depth = 0.0;
        for (int i = 0; i < plan->sizes.count; i++)
            if (plan->reach_m[i] > WK_HOOD_M)
                depth += per_m3 * plan->sizes.classes[i].share * shadow_m2(plan, i) *
                         (drawn_m(plan->reach_m[i], fmax(to_m, WK_HOOD_M)) -
                          drawn_m(plan->reach_m[i], fmax(from_m, WK_HOOD_M)));
        veil.cover_per_m[k] = depth > 0.0 ? (float)(depth / (to_m - from_m)) : 0.0f;
    }
    return veil;
}
