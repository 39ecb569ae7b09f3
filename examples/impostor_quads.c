/* A host with only textured quads flies toward welkin's clouds, and saves impostor_quads.png. */
#include "quad_host.h"

#include <stdio.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

#define WIDTH 320
#define HEIGHT 180
#define FRAMES 3

static float radiance[WIDTH * HEIGHT * 3];
static unsigned char colours[WIDTH * HEIGHT * 3];
static host screen = {.width = WIDTH, .height = HEIGHT, .pixels = radiance};

static bool draw_frame(wk_renderer *renderer, const wk_world *world, wk_error *err)
{
    wk_impostor_list list;
    if (wk_renderer_list_impostors(renderer, world, NULL, 0, &list, err) ||
        !host_take_changes(&screen, &list))
        return false;
    printf("%d quads, %d painted anew\n", list.count, wk_renderer_impostor_stats(renderer).painted);

    const float sky[3] = {0.1f, 0.22f, 0.5f};
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        radiance[i] = sky[i % 3] / list.gain[i % 3];
    host_aim(&screen, &world->camera);
    for (int i = 0; i < list.count; i++)
        host_draw_quad(&screen, &list.quads[i]);
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        colours[i] = (unsigned char)(255.0 * pow(tanhf(radiance[i] * list.gain[i % 3]), 1.0 / 2.2));
    return true;
}

int main(void)
{
    static const char *const options[][2] = {
        {"weather", "clear"},
        {"terrain", "flat"},
        {"at", "47,8,900msl"},
        {"look", "0,8"},
        {"size", "320x180"},
        {"quality", "live"},
        {"cloud", "boxes:draw=particles,box=0/4km/1500/1400/900/500,box=200/4km/1900/600/600/600"},
    };
    wk_error err = {"the host has no room for a texture"};
    wk_scene *scene = NULL;
    wk_renderer *renderer = NULL;
    const wk_world *start = NULL;

    bool is_ok = !wk_scene_create(&scene, &err);
    for (size_t i = 0; is_ok && i < sizeof options / sizeof *options; i++)
        is_ok = !wk_scene_set(scene, options[i][0], options[i][1], &err);
    is_ok = is_ok && !wk_scene_resolve(scene, &start, &err) &&
            !wk_renderer_create(&(wk_renderer_desc){0}, &renderer, &err);
    for (int frame = 0; is_ok && frame < FRAMES; frame++) {
        wk_world world = *start; /* with the host's own camera */
        world.camera.lat_deg += 1e-4 * frame;
        is_ok = draw_frame(renderer, &world, &err);
    }
    is_ok = is_ok && !wk_image_write("impostor_quads.png",
                                     &(wk_image){WIDTH, HEIGHT, 3, false, colours}, &err);
    if (!is_ok)
        fprintf(stderr, "%s\n", err.message);

    host_release(&screen);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return !is_ok;
}
