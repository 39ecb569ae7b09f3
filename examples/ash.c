/* A kind of particle that the library does not know: volcanic ash, drawn to ash.png.
 *
 *     ash [WIDTHxHEIGHT]
 */
#include <stdio.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

/* Grey, ragged clumps that sift down everywhere. Their speed follows from density and drag. */
static const wk_emitter ashfall = {
    .shape = WK_EMITTER_AIR,
    .per_m3 = 1500.0,
    .kind = {.sizes = {.least_m = 0.3e-3, .most_m = 12e-3, .scale_m = 1.3e-3},
             .forces = {.density_kg_m3 = 60.0,
                        .drag = 1.0,
                        .flutter_m = 0.03,
                        .flutter_hz = 1.5,
                        .tumble_hz = 2.0},
             .look = {.albedo = {0.2, 0.18, 0.16}, .clearness = 0.3, .flatness = 0.6, .lobes = 5}}};

/* Puffs that are thrown up and spread. At 1.1 kg/m3 they are a little lighter than the air. */
static const wk_emitter plume = {
    .shape = WK_EMITTER_BOX,
    .size_m = {30.0, 30.0, 10.0},
    .per_s = 150.0,
    .launch_m_s = {0.0, 0.0, 60.0},
    .spread_m_s = 25.0,
    .kind = {
        .sizes = {.least_m = 10.0, .most_m = 25.0},
        .forces = {.density_kg_m3 = 1.1, .flutter_m = 25.0, .flutter_hz = 0.008},
        .look =
            {.albedo = {0.14, 0.12, 0.11}, .clearness = 0.3, .g = 0.3, .sparkle = 0.5, .lobes = 4},
        .lifetime_s = 120.0,
        .growth_m_s = 0.5}};

/* Glowing rocks, which fly in arcs. */
static const wk_emitter bombs = {.shape = WK_EMITTER_POINT,
                                 .per_s = 150.0,
                                 .launch_m_s = {0.0, 0.0, 50.0},
                                 .spread_m_s = 14.0,
                                 .kind = {.sizes = {.least_m = 0.3, .most_m = 2.0, .scale_m = 0.4},
                                          .forces = {.density_kg_m3 = 2000.0},
                                          .look = {.glow_cd_m2 = {60e3, 9e3, 500.0}},
                                          .lifetime_s = 10.0}};

static wk_status add_at_vent(wk_scene *scene, wk_emitter emitter, wk_error *err)
{
    emitter.lat_deg = 63.612;
    emitter.lon_deg = -19.6;
    emitter.altitude_m = 0.0;
    return wk_scene_add_emitter(scene, &emitter, err);
}

int main(int argc, char **argv)
{
    wk_error err;
    wk_scene *scene = NULL;
    wk_renderer *renderer = NULL;
    const wk_world *world = NULL;

    /* The visibility stands for the ash that is too far away to be seen flake by flake. */
    int failed =
        wk_scene_create(&scene, &err) ||
        wk_scene_set(scene, "weather", "ZZZZ 171200Z 27008KT 8000 VA SCT060 05/M01 Q1010", &err) ||
        wk_scene_set(scene, "at", "63.6,-19.6", &err) ||
        wk_scene_set(scene, "look", "12,12", &err) ||
        wk_scene_set(scene, "time", "2025-08-17T12:00Z", &err) ||
        wk_scene_set(scene, "shutter", "1/1000", &err) ||
        wk_scene_set(scene, "size", argc > 1 ? argv[1] : "1280x720", &err) ||
        wk_scene_add_emitter(scene, &ashfall, &err) || add_at_vent(scene, plume, &err) ||
        add_at_vent(scene, bombs, &err) || wk_scene_resolve(scene, &world, &err) ||
        wk_renderer_create(&(wk_renderer_desc){0}, &renderer, &err) ||
        wk_render(renderer, world, &err);
    if (!failed) {
        const wk_image image = wk_renderer_image(renderer, WK_PASS_COLOR);
        failed = wk_image_write("ash.png", &image, &err);
    }
    if (failed)
        fprintf(stderr, "%s\n", err.message);

    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return failed != 0;
}
