#include "particles/draw.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "device/screen.h"
#include "light/exposure.h"
#include "particles/emitter.h"
#include "particles/kinds.h"
#include "particles/paint.h"
#include "particles/reach.h"

#include <stdlib.h>

typedef struct drawing {
    wk_device *device;
    const wk_world *world;
    wk_painter painter;
    wk_particle_search search;
    float unit_cd_m2[3];
    wk_emitter falling[WK_PRECIPITATION_KINDS];
    wk_air_plan plans[WK_MOST_AIR_EMITTERS];
} drawing;

bool wk_world_has_particles(const wk_world *world)
{
    return world->emitter_count != 0 ||
           (world->weather.fall.manner != WK_FALL_NONE && world->drop_contrast != 0.0 &&
            world->camera.projection != WK_MAP);
}

static void set_up(drawing *d, const wk_footprint *view, const wk_params *params, wk_splats *splats)
{
    const double *velocity = d->world->camera.velocity_m_s;
    const double c = cos(view->turn_deg * WK_RAD_PER_DEG), s = sin(view->turn_deg * WK_RAD_PER_DEG);
    d->painter = (wk_painter){.params = params,
                              .splats = splats,
                              .eye_m = {view->eye_x_m, view->eye_y_m, params->view.eye_altitude_m},
                              .eye_m_s = {c * velocity[0] + s * velocity[1],
                                          c * velocity[1] - s * velocity[0], velocity[2]},
                              .shutter_s = (float)d->world->shutter_s,
                              .aperture_m = (float)d->world->aperture_m};
    d->search = (wk_particle_search){.visit = wk_paint_particle, .context = &d->painter};
    d->search.side_count = wk_screen_sides(&params->view, d->search.sides);
    wk_view_params exposed = params->view;
    wk_exposure_apply(&exposed, 0.0, d->world);
    for (int i = 0; i < 3; i++) {
        d->search.eye_m[i] = d->painter.eye_m[i];
        d->unit_cd_m2[i] = exposed.unit[i];
    }
}

static void take_up(drawing *d, const wk_particle_kind *kind)
{
    d->painter.kind = kind;
    for (int c = 0; c < 3; c++)
        d->painter.own_light[c] = (float)(kind->look.glow_cd_m2[c] / d->unit_cd_m2[c]);
}

static double grown_m(const wk_particle_kind *kind, double diameter_m)
{
    return diameter_m + kind->growth_m_s * kind->lifetime_s;
}

static bool draw_air(drawing *d, const wk_air_plan *plan, const wk_probe *at_eye,
                     wk_veil_params *veil)
{
    const wk_particle_kind *kind = &plan->emitter->kind;
    take_up(d, kind);
    *veil = wk_veil_of(plan);
    veil->glow = d->painter.glows[0] = wk_glow_of(&kind->look, at_eye);
    for (int i = 0; i < plan->sizes.count; i++) {
        const double reach_m = plan->reach_m[i];
        d->search.radius_m = d->painter.reach_m = reach_m;
        d->painter.gain = plan->gain[i];
        d->search.margin_m = 0.6 * plan->travel_m[i] +
                             grown_m(kind, plan->sizes.classes[i].most_m) + d->world->aperture_m +
                             reach_m * d->painter.params->view.pixel_rad;
        if (reach_m > WK_HOOD_M &&
            !wk_air_search(plan->emitter, d->world, &plan->sizes, i, &d->search))
            return false;
    }
    return true;
}

static bool draw_all_air(drawing *d, wk_veils *veils)
{
    const wk_params *params = d->painter.params;
    const wk_probe at_eye = wk_probe_at_eye(d->device, params);
    int count =
        wk_fall_emitters(&d->world->weather.fall, at_eye.rate_mm_h, at_eye.snow_share, d->falling);
    for (int i = 0; i < count; i++)
        d->plans[i] = (wk_air_plan){.emitter = &d->falling[i], .contrast = d->world->drop_contrast};
    for (int i = 0; i < d->world->emitter_count; i++)
        if (d->world->emitters[i].shape == WK_EMITTER_AIR)
            d->plans[count++] = (wk_air_plan){.emitter = &d->world->emitters[i], .contrast = 1.0};
    wk_plan_reaches(d->world, &params->view, d->plans, count);
    for (veils->count = 0; veils->count < count; veils->count++)
        if (!draw_air(d, &d->plans[veils->count], &at_eye, &veils->each[veils->count]))
            return false;
    return true;
}

static bool draw_source(drawing *d, const wk_emitter *emitter)
{
    const wk_params *params = d->painter.params;
    wk_size_classes sizes;
    wk_size_classes_of(&emitter->kind, &sizes);
    wk_probe probes[WK_LIT_AGES] = {0};
    for (int k = 0; k < WK_LIT_AGES; k++) {
        double at_m[3];
        wk_source_path_m(emitter, d->world, &sizes,
                         emitter->kind.lifetime_s * k / (WK_LIT_AGES - 1), at_m);
        probes[k].position_m[0] = (float)(at_m[0] - d->painter.eye_m[0]);
        probes[k].position_m[1] = (float)(at_m[1] - d->painter.eye_m[1]);
        probes[k].position_m[2] = (float)wk_clamp(at_m[2], params->terrain.lowest_m + 1.0, 100e3);
    }
    wk_read_probes(d->device, params, probes, WK_LIT_AGES);
    take_up(d, &emitter->kind);
    for (int k = 0; k < WK_LIT_AGES; k++) {
        d->painter.glows[k] = wk_glow_of(&emitter->kind.look, &probes[k]);
        d->painter.hazes[k] = wk_haze_before(d->device, *params, &probes[k]);
    }
    d->painter.reach_m = 0.0;
    d->painter.gain = 1.0;
    d->search.radius_m = d->search.margin_m = INFINITY;
    return wk_source_search(emitter, d->world, &sizes, &d->search);
}

wk_status wk_particles_draw(wk_device *device, const wk_world *world, const wk_footprint *view,
                            const wk_params *params, wk_splats *splats, wk_veils *veils,
                            wk_error *err)
{
    WK_TRY(wk_world_check_particles(world, err));
    drawing *d = wk_device_borrow(device, sizeof *d);
    if (!d)
        return WK_FAIL_MEMORY(err);
    d->device = device;
    d->world = world;
    set_up(d, view, params, splats);
    bool has_room = world->camera.projection == WK_MAP || draw_all_air(d, veils);
    for (int i = 0; i < world->emitter_count && has_room; i++)
        if (world->emitters[i].shape != WK_EMITTER_AIR)
            has_room = draw_source(d, &world->emitters[i]);
    wk_device_give_back(device, d);
    return has_room ? wk_device_finish(device, err) : WK_FAIL_MEMORY(err);
}

void wk_veils_lift(wk_device *device, wk_params *params, const wk_veils *veils)
{
    for (int i = 0; i < veils->count; i++) {
        params->veil = veils->each[i];
        wk_device_run(device, WK_KERNEL_lift_veil, params, params->view.width,
                      params->view.band_rows);
    }
}
