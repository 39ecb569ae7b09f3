/* The error of a fast lighting against the path tracer.
 *
 *     bench_lighting FOLDER [SKY [NAME=VALUE ...]]
 *
 * The path tracer's pictures are slow to make, so they are kept in FOLDER and used again: empty it
 * after changing clouds, air or options. Only skies whose names begin with SKY are measured. */
#include "scenes.h"

#include <math.h>

/* The fast lighting was fitted on other seeds, and on these files turned otherwise. */
#define WIDTH 96
#define HEIGHT 54
#define PIXELS (WIDTH * HEIGHT)
#define COMMON "terrain=flat|ground-albedo=0.1|size=96x54|samples=256|visibility=100km|seed=23"

#define DECK(depth, top) "cloud=stratus:base=1000,top=" #top ",optical-depth=" #depth "|"
#define STCU "cloud=@/les/i3rc_les_stcu.lwc:periodic=1,turn=160|"
#define CUMULUS "cloud=cumulus:base=1200,cover=0.35|"
#define BELOW "at=47,8|look=0,20"
#define ABOVE "at=47,8,3500|look=0,-15"

/* Few paths get through a deck to the sun, so pictures are compared in square blocks that are large
 * enough to bring the reference's own noise to about 4%. */
static const struct {
    const char *name;
    int block;
    const char *options;
} skies[] = {
    {"rico", 1,
     "cloud=@/les/rico122x106x39.txt:north=3000,turn=40|at=47,8,300|look=0,14|fov=50|samples=768"},
    {"stcu-below", 3, STCU BELOW},
    {"stcu-above", 2, STCU "at=47,8,1500|look=0,-15"},
    {"deck3-below", 3, DECK(3, 1300) BELOW},
    {"deck3-above", 2, DECK(3, 1300) ABOVE},
    {"deck30-below", 6, DECK(30, 1600) BELOW},
    {"deck30-above", 2, DECK(30, 1600) ABOVE},
    {"deck100-below", 6, DECK(100, 2200) BELOW "|samples=384"},
    {"deck100-above", 2, DECK(100, 2200) ABOVE},
    {"two-layers", 3,
     "cloud=cumulus:base=1000,top=1800,cover=0.3|cloud=altocumulus:base=3500,cover=0.6|" BELOW},
    {"cumulus-below", 2, CUMULUS BELOW},
    {"cumulus-above", 2, CUMULUS ABOVE},
    {"cirrus", 2, "cloud=cirrus|" BELOW},
};

/* Every camera looks north. */
static const struct {
    const char *name, *options;
} suns[] = {{"high", "sun=100,70"},
            {"low", "sun=270,12"},
            {"behind", "sun=170,30"},
            {"ahead", "sun=12,20"}};

typedef struct picture {
    float luminance[PIXELS];
} picture;

static const float *draw(wk_renderer *renderer, wk_world world, wk_pass pass)
{
    wk_error err;
    world.passes = 1u << pass;
    must(wk_render(renderer, &world, &err), &err);
    return wk_renderer_image(renderer, pass).pixels;
}

static picture draw_luminance(wk_renderer *renderer, wk_world world)
{
    const float *rgb = draw(renderer, world, WK_PASS_RADIANCE);
    picture drawn;
    for (int i = 0; i < PIXELS; i++)
        drawn.luminance[i] =
            0.2126f * rgb[3 * i] + 0.7152f * rgb[3 * i + 1] + 0.0722f * rgb[3 * i + 2];
    return drawn;
}

static void keep(const picture *drawn, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(drawn, sizeof *drawn, 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        exit(1);
    }
}

static picture reference(wk_renderer *renderer, wk_world world, const char *path)
{
    picture traced;
    FILE *file = fopen(path, "rb");
    const bool is_kept = file && fread(&traced, sizeof traced, 1, file) == 1;
    if (file)
        fclose(file);
    if (!is_kept) {
        world.lighting = WK_LIGHTING_PATH;
        traced = draw_luminance(renderer, world);
        keep(&traced, path);
    }
    return traced;
}

/* Within two pixels of the sun's centre, where its disc would outweigh the whole picture. */
static bool is_glare(const wk_world *world, int pixel)
{
    const double rad = acos(-1.0) / 180.0, pitch = world->camera.pitch_deg * rad;
    const double azimuth = world->sun.azimuth_deg * rad, elevation = world->sun.elevation_deg * rad;
    const double north = cos(azimuth) * cos(elevation), up = sin(elevation);
    const double ahead = north * cos(pitch) + up * sin(pitch);
    const double focal = 0.5 * WIDTH / tan(0.5 * world->camera.fov_deg * rad) / ahead;
    const int column = pixel % WIDTH, row = pixel / WIDTH;
    return ahead > 0.0 &&
           hypot(column + 0.5 - 0.5 * WIDTH - focal * sin(azimuth) * cos(elevation),
                 row + 0.5 - 0.5 * HEIGHT + focal * (up * cos(pitch) - north * sin(pitch))) < 2.5;
}

static void compare_clouds(wk_renderer *renderer, const wk_world *world, int block,
                           const char *stem)
{
    char path[1100];
    snprintf(path, sizeof path, "%s.path", stem);
    const picture traced = reference(renderer, *world, path),
                  fast = draw_luminance(renderer, *world);
    snprintf(path, sizeof path, "%s.fast", stem);
    keep(&fast, path);
    const float *depths = draw(renderer, *world, WK_PASS_CLOUD_OPTICAL_DEPTH);
    double total = 0.0, differences[PIXELS] = {0};
    for (int i = 0; i < PIXELS; i++) {
        if (depths[i] > 0.1f && !is_glare(world, i)) {
            total += traced.luminance[i];
            differences[i / WIDTH / block * WIDTH + i % WIDTH / block] +=
                fast.luminance[i] - traced.luminance[i];
        }
    }
    double error = 0.0, bias = 0.0;
    for (int i = 0; i < PIXELS; i++) {
        error += fabs(differences[i]);
        bias += differences[i];
    }
    printf(" %4.1f %+5.1f", 100.0 * error / total, 100.0 * bias / total);
}

/* The mean over 1.2 km of ground ahead, seen from under the cloud. */
static void compare_ground(wk_renderer *renderer, wk_world world, const char *stem)
{
    char path[1100];
    snprintf(path, sizeof path, "%s.ground", stem);
    world.camera.lat_deg += 0.027;
    world.camera.altitude_m = 350.0;
    world.camera.pitch_deg = -90.0;
    world.camera.fov_deg = 120.0;
    world.samples = world.samples / 4 + 1;
    const picture traced = reference(renderer, world, path), fast = draw_luminance(renderer, world);
    double total = 0.0, bias = 0.0;
    for (int i = 0; i < PIXELS; i++) {
        total += traced.luminance[i];
        bias += fast.luminance[i] - traced.luminance[i];
    }
    printf(" %+5.1f", 100.0 * bias / total);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: bench_lighting FOLDER [SKY [NAME=VALUE ...]]\n");
        return 2;
    }
    wk_error err;
    wk_renderer *renderer;
    must(wk_renderer_create(&(wk_renderer_desc){0}, &renderer, &err), &err);
    printf("Percent: mean absolute error and bias over cloud pixels, then bias on the ground\n%14s",
           "sun:");
    for (size_t k = 0; k < sizeof suns / sizeof suns[0]; k++)
        printf(" | %-16s", suns[k].name);
    for (size_t i = 0; i < sizeof skies / sizeof skies[0]; i++) {
        if (argc > 2 && strncmp(skies[i].name, argv[2], strlen(argv[2])) != 0)
            continue;
        printf("\n%-14s", skies[i].name);
        for (size_t k = 0; k < sizeof suns / sizeof suns[0]; k++) {
            wk_scene *scene;
            must(wk_scene_create(&scene, &err), &err);
            printf(" |");
            if (set_options(scene, COMMON) && set_options(scene, skies[i].options)) {
                set_options(scene, suns[k].options);
                for (int a = 3; a < argc; a++)
                    set_options(scene, argv[a]);
                char stem[1024];
                snprintf(stem, sizeof stem, "%s/%s-%s", argv[1], skies[i].name, suns[k].name);
                const wk_world *world = load_world(scene);
                compare_clouds(renderer, world, skies[i].block, stem);
                if (world->camera.pitch_deg > 0.0)
                    compare_ground(renderer, *world, stem);
                else
                    printf("%6s", "");
            }
            fflush(stdout);
            wk_scene_destroy(scene);
        }
    }
    printf("\n");
    wk_renderer_destroy(renderer);
    return 0;
}
