/* A frame for a host. */
#include "host/host.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/gl/context.h"
#include "device/gl/gl.h"
#include "host/geometry.h"
#include "host/images.h"
#include "scene/start.h"

#include <welkin/motion.h>

_Static_assert(WK_HOST_VIEWS == WK_HOSTED_VIEWS, "the renderer has a history for each");
_Static_assert(WK_HOST_MOST_PIXELS == WK_BUFFER_MAX_WORDS / HOSTED_PLANES, "the planes fit");
_Static_assert(WK_STRIP_PIXELS >= WK_MAX_SIDE, "a strip holds a row");

/* An eye on the very ground would see none of it. */
#define LEAST_HEIGHT_M 0.05

/* In the host's context, if that is asked for and can be had. */
static wk_status create_device(wk_host *host, const wk_renderer_desc *desc, wk_error *err)
{
    if (!host->shares_opengl)
        return wk_device_create(desc, &host->device, err);
    const bool insists = desc->device == WK_DEVICE_GPU;
    wk_status status = WK_OK;
    if (desc->device != WK_DEVICE_CPU)
        status = wk_gl_context_check_computing(insists, insists ? err : NULL);
    if (desc->device != WK_DEVICE_CPU && status == WK_OK) {
        wk_gl_state_save(true, &host->state);
        status = wk_gl_ferry_create(&host->ferry, insists ? err : NULL);
        if (status == WK_OK)
            status = wk_gl_guest_create(&host->device, insists ? err : NULL);
        if (status != WK_OK)
            wk_gl_ferry_destroy(&host->ferry);
        wk_gl_state_restore(&host->state);
        host->is_guest = status == WK_OK;
    }
    return host->is_guest || insists ? status
                                     : wk_cpu_device_create(desc->threads, &host->device, err);
}

wk_status wk_host_create(const wk_host_desc *desc, wk_host **out, wk_error *err)
{
    *out = NULL;
    if (desc->shares_opengl)
        WK_TRY(wk_gl_context_check_host(err));
    wk_host *host = calloc(1, sizeof *host);
    if (!host)
        return WK_FAIL_MEMORY(err);
    host->shares_opengl = desc->shares_opengl;
    wk_status status = create_device(host, &desc->renderer, err);
    if (status == WK_OK)
        status = wk_renderer_create_on(host->device, &host->renderer, err);
    if (status == WK_OK)
        *out = host;
    else
        wk_host_destroy(host);
    return status;
}

void wk_host_destroy(wk_host *host)
{
    if (!host)
        return;
    if (host->is_guest && wk_gl_context_check_host(NULL) == WK_OK)
        wk_gl_ferry_destroy(&host->ferry);
    wk_renderer_destroy(host->renderer);
    free(host->depths.items);
    free(host);
}

void wk_host_set_live_effort(wk_host *host, double effort)
{
    wk_renderer_set_live_effort(host->renderer, effort);
}

wk_status wk_host_enter(wk_host *host, wk_error *err)
{
    if (!host->shares_opengl)
        return WK_OK;
    if (!glGetString(GL_VERSION))
        return WK_FAIL(err, WK_ERR_DEVICE, "the host's OpenGL context is not current");
    wk_gl_state_save(host->is_guest, &host->state);
    return WK_OK;
}

wk_status wk_host_leave(wk_host *host, wk_status status, wk_error *err)
{
    const wk_status finished = wk_device_finish(host->device, status == WK_OK ? err : NULL);
    if (host->shares_opengl)
        wk_gl_state_restore(&host->state);
    return status == WK_OK ? finished : status;
}

/* Terrain that the user gave still shades the air and holds the fog, and so must match the host's.
 * The built-in mountains match nothing. */
static void leave_ground_to_host(const wk_scene *scene, double altitude_m, wk_world *world)
{
    world->imagery = NULL;
    world->features = NULL;
    if (world->terrain == &scene->builtin) {
        world->terrain = NULL;
        world->camera.ground_m = world->weather.surface_m;
    }
    world->camera.altitude_m = altitude_m;
    /* In steps, so that the light is not laid out anew as the eye sinks. */
    if (world->camera.ground_m > altitude_m - LEAST_HEIGHT_M)
        world->camera.ground_m = 100.0 * floor((altitude_m - LEAST_HEIGHT_M) / 100.0);
}

static wk_status find_world(wk_host *host, wk_scene *scene, const wk_host_view *view,
                            wk_hosting *hosting, wk_error *err)
{
    wk_camera camera;
    WK_TRY(wk_host_camera_take(&view->camera, &camera, hosting, err));
    const double fov_deg = camera.fov_deg;
    camera.fov_deg = wk_clamp(fov_deg, 1.0, 120.0); /* an option's limits are not a frustum's */
    WK_TRY(wk_scene_move_camera(scene, &camera, err));
    const wk_world *resolved;
    WK_TRY(wk_scene_resolve(scene, &resolved, err));
    if (resolved->lighting == WK_LIGHTING_PATH)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "lighting is path; expected single, forward or multiple, for a host");

    wk_world *world = &host->world;
    *world = *resolved;
    world->passes = 1u << WK_PASS_RADIANCE;
    world->camera.fov_deg = fov_deg;
    if (view->hides_terrain)
        leave_ground_to_host(scene, camera.altitude_m, world);
    else
        world->camera.altitude_m =
            fmax(world->camera.altitude_m, world->camera.ground_m + LEAST_HEIGHT_M);

    /* Another scene, or a changed one, may have other data behind the same pointers. */
    if (host->scene_stamp != scene->start->found_ms)
        wk_renderer_keep_work(host->renderer, true);
    host->scene_stamp = scene->start->found_ms;
    return WK_OK;
}

static wk_status draw(wk_host *host, const wk_host_view *view, wk_hosting *hosting, wk_error *err)
{
    const int width = view->camera.width, height = view->camera.height;
    wk_outlet radiance, transmittance;
    WK_TRY(wk_outlet_open(host, view->radiance, "radiance", WK_CONTENT_RADIANCE, width, height,
                          &radiance, err));
    WK_TRY(wk_outlet_open(host, view->transmittance, "transmittance", WK_CONTENT_TRANSMITTANCE,
                          width, height, &transmittance, err));
    WK_TRY(wk_depth_take(host, view, &hosting->planes, err));
    WK_TRY(wk_render_hosted(host->renderer, &host->world, hosting, err));
    wk_outlet_fill(host, &radiance);
    wk_outlet_fill(host, &transmittance);
    return WK_OK;
}

wk_status wk_host_draw(wk_host *host, wk_scene *scene, const wk_host_view *view, wk_error *err)
{
    host->has_frame = false;
    if (view->number < 0 || view->number >= WK_HOST_VIEWS)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the view's number is %d; expected 0 to %d",
                       view->number, WK_HOST_VIEWS - 1);
    wk_hosting hosting = {.view = view->number,
                          .switches = (view->hides_terrain ? HOST_GROUND : 0) |
                                      (view->hides_sky ? HOST_SKY : 0) |
                                      (view->hides_refraction ? HOST_STRAIGHT : 0)};
    WK_TRY(find_world(host, scene, view, &hosting, err));
    host->is_bottom_up = view->is_bottom_up;
    WK_TRY(wk_host_enter(host, err));
    WK_TRY(wk_host_leave(host, draw(host, view, &hosting, err), err));
    host->has_frame = true;
    return WK_OK;
}

void wk_host_exposure(const wk_host *host, double gain[3])
{
    const wk_view_params *view =
        host->has_frame ? &wk_renderer_staging(host->renderer).params->view : NULL;
    for (int c = 0; c < 3; c++)
        gain[c] = view ? (double)view->gain[c] / view->unit[c] : 0.0;
}

const wk_stats *wk_host_stats(const wk_host *host)
{
    return wk_renderer_stats(host->renderer);
}
