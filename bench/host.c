/* What a host pays for a live frame in memory, beside welkin's own, and for each query. In CPU
 * time on one thread, as medians.
 *
 *   bench_host [FRAMES] */
#include "base/numbers.h"
#include "base/select.h"
#include "scenes.h"

#define WIDTH 1280
#define HEIGHT 720
#define MOST_FRAMES 1000

enum {
    OWN,
    HOSTED,
    LIGHT,
    WEATHER,
    VISIBILITY,
    SHADOWS,
    ENVIRONMENT,
    CALLS
};
static const char *const names[CALLS] = {"welkin's own frame",      "the host's frame",
                                         "light at a point",        "weather at a point",
                                         "visibility along 50 km",  "shadow map of 128x128",
                                         "environment map of 64x32"};

static float depths[WIDTH * HEIGHT], radiance[3 * WIDTH * HEIGHT],
    transmittance[3 * WIDTH * HEIGHT];
static float times_ms[CALLS][MOST_FRAMES];

static wk_status call(int which, wk_renderer *renderer, wk_host *host, wk_scene *scene,
                      const wk_host_view *view, wk_error *err)
{
    const wk_host_point *eye = &view->camera.eye;
    const wk_host_point below = {.lat_deg = eye->lat_deg, .lon_deg = eye->lon_deg};
    const wk_world *world;
    switch (which) {
    case OWN:
        return wk_scene_resolve(scene, &world, err) ? WK_ERR_INPUT
                                                    : wk_render(renderer, world, err);
    case HOSTED:
        return wk_host_draw(host, scene, view, err);
    case LIGHT:
        return wk_host_light_at(host, eye, &(wk_host_light){0}, err);
    case WEATHER:
        return wk_host_weather_at(host, eye, &(wk_host_weather){0}, err);
    case VISIBILITY:
        return wk_host_visibility_along(host, eye, view->camera.forward, 50e3,
                                        &(wk_host_visibility){0}, err);
    case SHADOWS:
        return wk_host_shadow_map(host, &below, 20e3, 128, view->radiance, err);
    default:
        return wk_host_environment_map(host, 64, view->radiance, err);
    }
}

/* North at 60 m/s. The host has a wall 30 m ahead in the lowest eighth of the picture. */
int main(int argc, char **argv)
{
    const int frames = argc > 1 ? (int)wk_clamp(strtod(argv[1], NULL), 1, MOST_FRAMES) : 40;
    const wk_host_desc desc = {.renderer = {WK_DEVICE_CPU, 1}};
    wk_error err;
    wk_scene *scene;
    wk_renderer *renderer;
    wk_host *host;
    const wk_world *world;
    must(wk_scene_create(&scene, &err), &err);
    must(wk_renderer_create(&desc.renderer, &renderer, &err), &err);
    must(wk_host_create(&desc, &host, &err), &err);
    set_options(scene, "weather=ZZZZ 211200Z 24012KT 9999 SCT040 SCT110 20/10|at=47,8,800|look=0,4|"
                       "size=1280x720|quality=live");
    must(wk_scene_resolve(scene, &world, &err), &err);
    wk_camera camera = world->camera;
    for (int i = WIDTH * HEIGHT / 8 * 7; i < WIDTH * HEIGHT; i++)
        depths[i] = 30.0f;
    for (int frame = 0; frame < frames; frame++) {
        camera.lat_deg += 2.0 / 111e3;
        wk_scene_seek(scene, frame / 30.0);
        must(wk_scene_move_camera(scene, &camera, &err), &err);
        const wk_host_view view = {.camera = wk_host_camera_like(&camera),
                                   .depth = {.form = WK_DEPTH_LINEAR, .values = depths},
                                   .radiance.pixels = radiance,
                                   .transmittance.pixels = transmittance};
        for (int which = 0; which < CALLS; which++) {
            const double start_s = cpu_s();
            must(call(which, renderer, host, scene, &view, &err), &err);
            times_ms[which][frame] = (float)(1e3 * (cpu_s() - start_s));
        }
    }
    for (int which = 0; which < CALLS; which++)
        printf("%-26s %7.2f ms\n", names[which], wk_select(times_ms[which], frames, frames / 2));
    wk_host_destroy(host);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return 0;
}
