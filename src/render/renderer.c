/* The stages of a frame, in order. */
#include "render/renderer.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "clouds/export.h"
#include "clouds/medium.h"
#include "light/diffuse.h"
#include "light/field.h"
#include "light/models.h"
#include "lightning/lightning.h"
#include "map/map.h"
#include "precipitation/medium.h"
#include "render/camera.h"
#include "render/frame.h"
#include "render/path.h"
#include "sky/atmosphere.h"
#include "sky/stars.h"
#include "terrain/terrain.h"

#include <stdlib.h>
#include <string.h>

#define PICTURE_PASSES (1u << WK_PASS_COLOR | 1u << WK_PASS_RADIANCE)
#define PATH_LIGHTING (1u << WK_LIGHTING_PATH)

struct wk_renderer {
    wk_device *device;
    double device_ms; /* of its start, until a frame has counted it */
    const wk_world *world;
    const wk_hosting *hosting; /* NULL but in a host's frame */
    wk_camera camera;          /* of the last frame */
    wk_footprint footprint;
    wk_params params;
    wk_responses responses;
    wk_frame frame;
    wk_splatted splatted;
    wk_map map;
    wk_stats stats;
    wk_progress progress;
    double ev; /* the exposure, once it is known; else NaN */

    int light_frames; /* over which the light is renewed */
    wk_light_turn turn;
    wk_light_params solved; /* the layout of the light on the device; zeros if there is none */
};

static const struct {
    float most_samples, coarseness;
} qualities[] = {
    [WK_QUALITY_DRAFT] = {3.0f, 1.6f},
    [WK_QUALITY_NORMAL] = {4.0f, 1.0f},
    [WK_QUALITY_HIGH] = {16.0f, 0.5f},
    [WK_QUALITY_LIVE] = {3.0f, 1.6f},
};

static wk_status build_terrain(wk_renderer *r, wk_error *err)
{
    return wk_terrain_build(r->device, r->world, &r->footprint, &r->params, err);
}

static wk_status build_map(wk_renderer *r, wk_error *err)
{
    return wk_map_build(&r->map, r->device, r->world, &r->footprint, &r->params, err);
}

static wk_status build_air(wk_renderer *r, wk_error *err)
{
    wk_atmosphere_build(r->device, r->world, r->params.terrain.lowest_m, &r->params);
    return wk_device_finish(r->device, err);
}

static wk_status build_stars(wk_renderer *r, wk_error *err)
{
    return wk_stars_build(r->device, r->world, r->footprint.turn_deg, &r->params, err);
}

static wk_status build_medium(wk_renderer *r, wk_error *err)
{
    WK_TRY(wk_medium_build(r->device, r->world, &r->footprint, &r->responses, &r->params, err));
    wk_fall_lay_out(r->world, &r->footprint, &r->params);
    return WK_OK;
}

static wk_status build_phases(wk_renderer *r, wk_error *err)
{
    return wk_lighting_build_phases(r->device, r->world, &r->params, err);
}

static wk_status build_beam(wk_renderer *r, wk_error *err)
{
    WK_TRY(wk_light_lay_out(r->device, r->world, &r->footprint, &r->params, err));
    r->turn = wk_light_has_same_points(&r->solved, &r->params.light)
                  ? (wk_light_turn){(r->turn.frame + 1) % r->light_frames, r->light_frames}
                  : (wk_light_turn){0, 1};
    r->solved = (wk_light_params){0};
    wk_light_bake_beam(r->device, &r->params, r->turn);
    return wk_device_finish(r->device, err);
}

static wk_status build_diffuse(wk_renderer *r, wk_error *err)
{
    wk_diffuse_solve(r->device, &r->params, r->turn);
    WK_TRY(wk_device_finish(r->device, err));
    r->solved = r->params.light;
    return WK_OK;
}

static wk_status prepare_picture(wk_renderer *r, wk_error *err)
{
    return wk_frame_prepare(r->device, &r->params, r->world, &r->ev, err);
}

/* An automatic exposure closes to suit a flash's first stroke, and holds, so that the rest flicker.
 */
static wk_status add_lightning(wk_renderer *r, wk_error *err)
{
    const wk_world *world = r->world;
    wk_flash flash;
    if (!wk_flash_at(&world->lightning, world->video_s, &flash))
        return WK_OK;
    WK_TRY(wk_lightning_build(r->device, world, &r->footprint, &flash, &r->params, &r->frame.splats,
                              err));
    if (r->params.flash.lamp_count == 0)
        return WK_OK;
    const wk_shine shine = wk_flash_shine(&flash, world->video_s);
    double flash_ev = world->exposure_ev;
    WK_TRY(wk_frame_prepare(r->device, &r->params, world, &flash_ev, err));
    r->ev += shine.dazzle * fmin(flash_ev - r->ev, 0.0);
    wk_lightning_dim(&r->params, shine.channel);
    return prepare_picture(r, err);
}

static wk_status draw_particles(wk_renderer *r, wk_error *err)
{
    if (!wk_world_has_particles(r->world))
        return WK_OK;
    /* No paths are traced to them. */
    if (r->world->lighting == WK_LIGHTING_PATH) {
        WK_TRY(build_beam(r, err));
        WK_TRY(build_diffuse(r, err));
    }
    return wk_particles_draw(r->device, r->world, &r->footprint, &r->params, &r->frame.splats,
                             &r->frame.veils, err);
}

static wk_status prepare_splatted(wk_renderer *r, wk_error *err)
{
    return wk_splatted_prepare(&r->splatted, r->device, r->world, &r->params, err);
}

static wk_status draw_picture(wk_renderer *r, wk_error *err)
{
    return wk_frame_draw_picture(r->device, &r->params, &r->splatted, &r->frame, err);
}

static wk_status trace_paths(wk_renderer *r, wk_error *err)
{
    wk_world exposed = *r->world;
    exposed.exposure_ev = r->ev;
    return wk_path_draw_picture(r->device, &exposed, &r->params, r->progress, &r->frame,
                                &r->stats.noise, err);
}

static wk_status draw_labels(wk_renderer *r, wk_error *err)
{
    return wk_labels_draw(&r->map.labels, r->device, r->world, &r->params,
                          r->frame.pixels[WK_PASS_COLOR], err);
}

static wk_status draw_passes(wk_renderer *r, wk_error *err)
{
    return wk_frame_draw_passes(r->device, &r->params, &r->frame, err);
}

static const struct {
    const char *name;
    wk_status (*run)(wk_renderer *, wk_error *);
    unsigned passes, lightings; /* that need it */
    bool is_setup;
} stages[] = {
    {"terrain", build_terrain, ~0u, ~0u, true},
    {"map", build_map, ~0u, ~0u, true},
    {"air", build_air, ~0u, ~0u, true},
    {"stars", build_stars, PICTURE_PASSES, ~0u, true},
    {"medium", build_medium, ~0u, ~0u, true},
    {"phase", build_phases, PICTURE_PASSES, ~0u, true},
    {"sun_depth", build_beam, PICTURE_PASSES, ~PATH_LIGHTING, true},
    {"diffuse_light", build_diffuse, PICTURE_PASSES, ~PATH_LIGHTING, true},
    {"exposure", prepare_picture, PICTURE_PASSES, ~PATH_LIGHTING, false},
    {"lightning", add_lightning, PICTURE_PASSES, ~PATH_LIGHTING, false},
    {"particles", draw_particles, PICTURE_PASSES, ~0u, false},
    {"particle_clouds", prepare_splatted, PICTURE_PASSES, ~PATH_LIGHTING, false},
    {"picture", draw_picture, PICTURE_PASSES, ~PATH_LIGHTING, false},
    {"paths", trace_paths, PICTURE_PASSES, PATH_LIGHTING, false},
    {"labels", draw_labels, 1u << WK_PASS_COLOR, ~0u, false},
    {"passes", draw_passes, ~PICTURE_PASSES, ~0u, false},
};

_Static_assert(WK_COUNT(stages) < WK_MAX_STAGES, "the device's start counts as a stage too");

/* Stages that are left out while the weather, its time and the view stay the same. Those that
 * outlast more than that see to it themselves. */
static const struct {
    wk_status (*run)(wk_renderer *, wk_error *);
    wk_buffer buffer; /* that it fills */
} lasting[] = {
    {build_stars, WK_BUFFER_stars},
    {build_medium, WK_BUFFER_cloud_maps},
    {build_beam, WK_BUFFER_sun_depths},
    {build_diffuse, WK_BUFFER_light_field},
};

static wk_status run_or_recall(wk_renderer *r, wk_status (*run)(wk_renderer *, wk_error *),
                               wk_error *err)
{
    int i = 0;
    while (i < WK_COUNT(lasting) && lasting[i].run != run)
        i++;
    if (i == WK_COUNT(lasting) || !r->device->keeps_work)
        return run(r, err);
    wk_world world;
    memcpy(&world, r->world, sizeof world);
    world.video_s = 0.0;
    const uint64_t key = WK_HASH(WK_HASH(WK_HASH_START, world), r->params);
    if (wk_device_recall(r->device, lasting[i].buffer, key, &r->params, sizeof r->params))
        return WK_OK;
    WK_TRY(run(r, err));
    wk_device_remember(r->device, lasting[i].buffer, key, &r->params, sizeof r->params);
    return WK_OK;
}

static void record(wk_stats *stats, const char *name, double ms, bool is_setup)
{
    stats->stages[stats->stage_count].name = name;
    stats->stages[stats->stage_count++].ms = ms;
    *(is_setup ? &stats->setup_ms : &stats->frame_ms) += ms;
}

static wk_status run_stages(wk_renderer *r, bool only_meters, wk_error *err)
{
    if (r->hosting)
        wk_frame_empty(&r->frame);
    else
        WK_TRY(wk_frame_allocate(&r->frame, r->world, err));
    for (int i = 0; i < WK_COUNT(stages) && (!only_meters || isnan(r->ev)); i++) {
        if (!(stages[i].passes & r->world->passes) ||
            !(stages[i].lightings & 1u << r->world->lighting))
            continue;
        const double start_ms = wk_clock_ms();
        WK_TRY(run_or_recall(r, stages[i].run, err));
        record(&r->stats, stages[i].name, wk_clock_ms() - start_ms, stages[i].is_setup);
    }
    return WK_OK;
}

static void begin(wk_renderer *r, const wk_world *world)
{
    r->world = world;
    r->camera = world->camera;
    r->params = (wk_params){0};
    r->footprint = wk_camera_place_hosted(world, r->hosting, &r->params);
    r->params.view.most_samples = qualities[world->quality].most_samples;
    /* A small picture has more in each pixel, and the time to spare. */
    const wk_camera *camera = &world->camera;
    const double spare = sqrt(640.0 * 360.0 / ((double)camera->width * camera->height));
    if (world->quality != WK_QUALITY_DRAFT && world->quality != WK_QUALITY_LIVE)
        r->params.view.most_samples =
            (float)fmax(r->params.view.most_samples, 1.0 + 3.0 * round(fmin(spare, 5.0)));
    r->params.view.coarseness = qualities[world->quality].coarseness;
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
    record(&r->stats, "device", r->device_ms, true);
    r->device_ms = 0.0;

    begin(r, world);
    const wk_status status = run_stages(r, only_meters, err);
    r->world = NULL;
    if (status != WK_OK) {
        wk_device_finish(r->device, NULL);
        wk_frame_release(&r->frame);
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
    return (wk_staging){&r->params, {r->footprint.eye_x_m, r->footprint.eye_y_m}, r->ev};
}

wk_status wk_renderer_meter(wk_renderer *r, const wk_world *world, double *ev, wk_error *err)
{
    r->ev = NAN;
    const wk_status status = render(r, world, true, err);
    *ev = r->ev;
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
    return wk_splatted_list(&r->splatted, r->device, &lit, &r->params, r->footprint.turn_deg,
                            objects, object_count, list, err);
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
    WK_TRY(build_terrain(r, err));
    WK_TRY(build_medium(r, err));
    WK_TRY(wk_export_lay_out(r->world, grid, r->params.terrain.lowest_m, &cells, err));
    return wk_export_sample(r->device, &r->footprint, &r->params, &cells, out, err);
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
    begin(r, &map);
    const wk_status status = sample_map(r, grid, out, err);
    r->world = NULL;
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
    renderer->light_frames = 1;
    wk_renderer_reset_impostors(renderer, &(wk_impostor_desc){0}, NULL);
    renderer->stats = blank_stats(device);
    *out = renderer;
    return WK_OK;
}

void wk_renderer_destroy(wk_renderer *renderer)
{
    if (!renderer)
        return;
    wk_frame_release(&renderer->frame);
    wk_splatted_release(&renderer->splatted);
    wk_map_release(&renderer->map);
    wk_device_destroy(renderer->device);
    free(renderer);
}

void wk_renderer_set_progress(wk_renderer *renderer, wk_progress_function report, void *context)
{
    renderer->progress = (wk_progress){report, context};
}

void wk_renderer_spread_light(wk_renderer *renderer, int frames)
{
    renderer->light_frames = frames > 1 ? frames : 1;
}

void wk_renderer_keep_work(wk_renderer *renderer, bool keeps)
{
    wk_device_keep_work(renderer->device, keeps);
}

void wk_renderer_keep_tables(wk_renderer *renderer)
{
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
