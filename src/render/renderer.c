/* The stages of a frame, in order. */
#include "render/renderer.h"

#include "base/error.h"
#include "base/numbers.h"
#include "clouds/export.h"
#include "lightning/lightning.h"
#include "live/live.h"
#include "render/frame.h"
#include "render/path.h"
#include "render/setup.h"
#include "render/stats.h"

#include <stdlib.h>
#include <string.h>

/* The ways in which a picture is drawn. */
#define MARCHED 1u
#define TRACED 2u /* by paths */
#define LIVE 4u
#define ANY_WAY ~0u

struct wk_renderer {
    wk_device *device;
    double device_ms;          /* of its start, until a frame has counted it */
    const wk_hosting *hosting; /* NULL but in a host's frame */
    wk_camera camera;          /* of the last frame */
    unsigned way;
    wk_setup setup; /* in a live frame, with the params of one that `live` has built */
    wk_live *live;  /* NULL until it is needed */
    double live_effort;
    wk_frame frame;
    wk_splatted splatted;
    wk_stats stats;
    wk_progress progress;
    double ev; /* the exposure, once it is known; else NaN */
};

static wk_status prepare_picture(wk_renderer *r, wk_error *err)
{
    return wk_frame_prepare(r->device, &r->setup.params, r->setup.world, &r->ev, err);
}

/* An automatic exposure closes to suit a flash's first stroke, and holds, so that the rest flicker.
 */
static wk_status add_lightning(wk_renderer *r, wk_error *err)
{
    const wk_world *world = r->setup.world;
    wk_flash flash;
    if (!wk_flash_at(&world->lightning, world->video_s, &flash))
        return WK_OK;
    WK_TRY(wk_lightning_build(r->device, world, &r->setup.footprint, &flash, &r->setup.params,
                              &r->frame.splats, err));
    if (r->setup.params.flash.lamp_count == 0)
        return WK_OK;
    const wk_shine shine = wk_flash_shine(&flash, world->video_s);
    if (r->way == LIVE && r->live_effort > 0.0) {
        /* Its light would cost every frame a whole picture. */
        wk_lightning_dim(&r->setup.params, 0.0);
        return WK_OK;
    }
    double flash_ev = world->exposure_ev;
    WK_TRY(wk_frame_prepare(r->device, &r->setup.params, world, &flash_ev, err));
    r->ev += shine.dazzle * fmin(flash_ev - r->ev, 0.0);
    wk_lightning_dim(&r->setup.params, shine.channel);
    return prepare_picture(r, err);
}

static wk_status draw_particles(wk_renderer *r, wk_error *err)
{
    if (!wk_world_has_particles(r->setup.world))
        return WK_OK;
    /* No paths are traced to them. */
    if (r->way == TRACED)
        WK_TRY(wk_setup_build_light(&r->setup, err));
    return wk_particles_draw(r->device, r->setup.world, &r->setup.footprint, &r->setup.params,
                             &r->frame.splats, &r->frame.veils, err);
}

static wk_status prepare_splatted(wk_renderer *r, wk_error *err)
{
    return wk_splatted_prepare(&r->splatted, r->device, r->setup.world, &r->setup.params, err);
}

static wk_status draw_picture(wk_renderer *r, wk_error *err)
{
    return wk_frame_draw_picture(r->device, &r->setup.params, &r->splatted, &r->frame, err);
}

static wk_status draw_live(wk_renderer *r, wk_error *err)
{
    return wk_live_draw(r->live, &r->setup, &r->frame, &r->ev, &r->stats, err);
}

static wk_status trace_paths(wk_renderer *r, wk_error *err)
{
    wk_world exposed = *r->setup.world;
    exposed.exposure_ev = r->ev;
    return wk_path_draw_picture(r->device, &exposed, &r->setup.params, r->progress, &r->frame,
                                &r->stats.noise, err);
}

static wk_status draw_labels(wk_renderer *r, wk_error *err)
{
    const wk_map *map = r->way == LIVE ? wk_live_map(r->live) : &r->setup.map;
    return wk_labels_draw(&map->labels, r->device, r->setup.world, &r->setup.params,
                          r->frame.pixels[WK_PASS_COLOR], err);
}

static wk_status draw_passes(wk_renderer *r, wk_error *err)
{
    return wk_frame_draw_passes(r->device, &r->setup.params, &r->frame, err);
}

static const struct {
    const char *name; /* NULL if it counts its own parts */
    wk_status (*run)(wk_renderer *, wk_error *);
    unsigned passes, ways; /* that need it */
} stages[] = {
    {"exposure", prepare_picture, WK_PICTURE_PASSES, MARCHED},
    {"lightning", add_lightning, WK_PICTURE_PASSES, ~TRACED},
    {"particles", draw_particles, WK_PICTURE_PASSES, ANY_WAY},
    {"particle_clouds", prepare_splatted, WK_PICTURE_PASSES, MARCHED},
    {"picture", draw_picture, WK_PICTURE_PASSES, MARCHED},
    {NULL, draw_live, WK_PICTURE_PASSES, LIVE},
    {"paths", trace_paths, WK_PICTURE_PASSES, TRACED},
    {"labels", draw_labels, 1u << WK_PASS_COLOR, ANY_WAY},
    {"passes", draw_passes, ~WK_PICTURE_PASSES, ANY_WAY},
};

static wk_status set_up(wk_renderer *r, wk_error *err)
{
    if (r->way != LIVE)
        return wk_setup_build(&r->setup, &r->stats, err);
    if (!r->live)
        WK_TRY(wk_live_create(r->device, &r->live, err));
    return wk_live_set_up(r->live, &r->setup, r->hosting, r->live_effort, &r->ev, &r->stats, err);
}

static wk_status run_stages(wk_renderer *r, bool only_meters, wk_error *err)
{
    const wk_world *world = r->setup.world;
    WK_TRY(wk_frame_allocate(&r->frame, &world->camera, r->hosting ? 0 : world->passes, err));
    WK_TRY(set_up(r, err));
    for (int i = 0; i < WK_COUNT(stages) && (!only_meters || isnan(r->ev)); i++) {
        if (!(stages[i].passes & world->passes) || !(stages[i].ways & r->way))
            continue;
        double since_ms = wk_clock_ms();
        WK_TRY(stages[i].run(r, err));
        if (stages[i].name)
            wk_stats_lap(&r->stats, stages[i].name, false, &since_ms);
    }
    return WK_OK;
}

void wk_renderer_end_live(wk_renderer *r)
{
    wk_live_destroy(r->live);
    r->live = NULL;
}

static void begin(wk_renderer *r, const wk_world *world, bool may_be_live)
{
    r->camera = world->camera;
    r->way = world->lighting == WK_LIGHTING_PATH      ? TRACED
             : may_be_live && wk_world_is_live(world) ? LIVE
                                                      : MARCHED;
    if (r->way == LIVE)
        r->setup.solved = (wk_light_params){0};
    else
        wk_renderer_end_live(r);
    wk_setup_begin(&r->setup, world, r->hosting);
}

static wk_stats blank_stats(const wk_device *device)
{
    return (wk_stats){.device = device->kind,
                      .device_name = device->name,
                      .isa = device->isa,
                      .threads = device->threads};
}

static wk_status render(wk_renderer *r, const wk_world *world, bool only_meters, wk_error *err)
{
    r->stats = blank_stats(r->device);
    r->stats.frames = 1;
    r->splatted.view.stats = (wk_impostor_stats){0};
    r->stats.setup_ms = r->device_ms;
    wk_stats_add_stage(&r->stats, "device", r->device_ms);
    r->device_ms = 0.0;

    begin(r, world, !only_meters);
    const wk_status status = run_stages(r, only_meters, err);
    r->setup.world = NULL;
    if (status != WK_OK) {
        wk_device_finish(r->device, NULL);
        wk_frame_release(&r->frame);
        wk_renderer_end_live(r);
    }
    return status;
}

wk_status wk_render_metered(wk_renderer *r, const wk_world *world, double ev, wk_error *err)
{
    r->ev = wk_given_or(world->exposure_ev, ev);
    return render(r, world, false, err);
}

wk_status wk_render(wk_renderer *r, const wk_world *world, wk_error *err)
{
    return wk_render_metered(r, world, NAN, err);
}

wk_status wk_render_hosted(wk_renderer *r, const wk_world *world, const wk_hosting *hosting,
                           wk_error *err)
{
    r->hosting = hosting;
    const wk_status status = wk_render(r, world, err);
    r->hosting = NULL;
    return status;
}

wk_staging wk_renderer_staging(const wk_renderer *r)
{
    const float *eye_m = r->setup.params.view.eye_m;
    return (wk_staging){
        &r->setup.params,
        {r->setup.footprint.eye_x_m - eye_m[0], r->setup.footprint.eye_y_m - eye_m[1]},
        r->ev};
}

wk_status wk_renderer_meter(wk_renderer *r, const wk_world *world, double *ev, wk_error *err)
{
    r->ev = NAN;
    const wk_status status = render(r, world, true, err);
    *ev = r->ev;
    return status;
}

bool wk_renderer_has_key(wk_renderer *r, const wk_light_keys *keys, int which)
{
    return wk_light_key_is_kept(r->device, keys, which);
}

wk_status wk_renderer_solve_key(wk_renderer *r, const wk_world *world, const wk_light_keys *keys,
                                int which, wk_error *err)
{
    double ev;
    r->setup.solved = (wk_light_params){0};
    WK_TRY(wk_renderer_meter(r, world, &ev, err));
    r->setup.solved = (wk_light_params){0};
    wk_light_key_keep(r->device, keys, which, &r->setup.params);
    return wk_device_finish(r->device, err);
}

wk_status wk_render_between(wk_renderer *r, const wk_world *world, double ev,
                            const wk_light_keys *keys, wk_cloud_key cloud_key, wk_error *err)
{
    r->setup.keys = *keys;
    r->setup.cloud_key = cloud_key;
    const wk_status status = wk_render_metered(r, world, ev, err);
    r->setup.keys = (wk_light_keys){0};
    r->setup.cloud_key = (wk_cloud_key){0};
    return status;
}

wk_status wk_renderer_list_impostors(wk_renderer *r, const wk_world *world,
                                     const wk_impostor_object *objects, int object_count,
                                     wk_impostor_list *list, wk_error *err)
{
    *list = (wk_impostor_list){0};
    wk_world lit = *world;
    WK_TRY(wk_splatted_world_to_list(&lit, err));
    double ev;
    WK_TRY(wk_renderer_meter(r, &lit, &ev, err));
    wk_frame_release(&r->frame);
    return wk_splatted_list(&r->splatted, r->device, &lit, &r->setup.params,
                            r->setup.footprint.turn_deg, objects, object_count, list, err);
}

wk_status wk_renderer_reset_impostors(wk_renderer *r, const wk_impostor_desc *desc, wk_error *err)
{
    return wk_impostors_reset(&r->splatted.impostors, desc, err);
}

wk_impostor_stats wk_renderer_impostor_stats(const wk_renderer *renderer)
{
    return renderer->splatted.view.stats;
}

/* The levels are laid out again once the lowest ground is known, for fog in the valleys. */
static wk_status sample_map(wk_renderer *r, const wk_grid_desc *grid, wk_volume **out,
                            wk_error *err)
{
    wk_volume_desc cells;
    WK_TRY(wk_setup_build_clouds(&r->setup, err));
    WK_TRY(wk_export_lay_out(r->setup.world, grid, r->setup.params.terrain.lowest_m, &cells, err));
    return wk_export_sample(r->device, &r->setup.footprint, &r->setup.params, &cells, out, err);
}

wk_status wk_renderer_sample_clouds(wk_renderer *r, const wk_world *world, const wk_grid_desc *grid,
                                    wk_volume **out, wk_error *err)
{
    *out = NULL;
    if (wk_export_is_copy(world, grid))
        return wk_export_copy(world, out, err);
    wk_volume_desc cells;
    WK_TRY(wk_export_lay_out(world, grid, world->camera.ground_m, &cells, err));

    /* The clouds are those of a fine map of the grid. */
    wk_world map = *world;
    map.quality = WK_QUALITY_HIGH;
    map.camera.projection = WK_MAP;
    map.camera.extent_m = cells.size[0] * cells.cell_m[0];
    map.camera.width = map.camera.height = 1024;
    begin(r, &map, false);
    const wk_status status = sample_map(r, grid, out, err);
    r->setup.world = NULL;
    wk_device_finish(r->device, NULL);
    return status;
}

wk_status wk_renderer_create(const wk_renderer_desc *desc, wk_renderer **out, wk_error *err)
{
    *out = NULL;
    const double start_ms = wk_clock_ms();
    wk_device *device = NULL;
    WK_TRY(wk_device_create(desc, &device, err));
    WK_TRY(wk_renderer_create_on(device, out, err));
    (*out)->device_ms = wk_clock_ms() - start_ms;
    return WK_OK;
}

wk_status wk_renderer_create_on(wk_device *device, wk_renderer **out, wk_error *err)
{
    wk_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        wk_device_destroy(device);
        return WK_FAIL_MEMORY(err);
    }
    renderer->device = device;
    renderer->setup.device = device;
    wk_renderer_reset_impostors(renderer, &(wk_impostor_desc){0}, NULL);
    renderer->stats = blank_stats(device);
    *out = renderer;
    return WK_OK;
}

void wk_renderer_destroy(wk_renderer *renderer)
{
    if (!renderer)
        return;
    wk_renderer_end_live(renderer);
    wk_frame_release(&renderer->frame);
    wk_splatted_release(&renderer->splatted);
    wk_setup_release(&renderer->setup);
    wk_device_destroy(renderer->device);
    free(renderer);
}

void wk_renderer_set_progress(wk_renderer *renderer, wk_progress_function report, void *context)
{
    renderer->progress.report = report;
    renderer->progress.context = context;
}

void wk_renderer_set_refinement(wk_renderer *renderer, wk_refine_function watch, void *context)
{
    renderer->progress.watch = watch;
    renderer->progress.watch_context = context;
}

void wk_renderer_spread_light(wk_renderer *renderer, int frames)
{
    renderer->setup.light_frames = frames;
}

void wk_renderer_set_live_effort(wk_renderer *renderer, double effort)
{
    renderer->live_effort = effort > 0.0 ? wk_clamp(effort, 0.1, 100.0) : 0.0;
}

void wk_renderer_keep_work(wk_renderer *renderer, bool keeps)
{
    wk_device_keep_work(renderer->device, keeps);
}

void wk_renderer_keep_tables(wk_renderer *renderer)
{
    wk_renderer_end_live(renderer);
    wk_device_keep_tables(renderer->device);
}

wk_image wk_renderer_image(const wk_renderer *renderer, wk_pass pass)
{
    return wk_frame_image(&renderer->frame, pass);
}

wk_camera wk_renderer_camera(const wk_renderer *renderer)
{
    return renderer->camera;
}

const wk_stats *wk_renderer_stats(const wk_renderer *renderer)
{
    return &renderer->stats;
}
