/* What each genus and species measures, seen from above, and what it costs to draw.
 *
 *     bench_genera [shapes|costs|cumulus [SEEDS [KIND ...]]] */
#include "scenes.h"
#include "support/morphology.h"

static const char *const usual_kinds[] = {
    "cumulus",      "cirrus",        "cirrocumulus", "cirrostratus", "altocumulus", "altostratus",
    "nimbostratus", "stratocumulus", "stratus",      "cumulonimbus", "humilis",     "mediocris",
    "congestus",    "fractus",       "fibratus",     "uncinus",      "undulatus",   "lenticularis"};

static wk_renderer *renderer;

/* Each seed has its own place and hour too. */
static wk_world world_of(wk_scene **scene, const char *kind, int seed, const char *more)
{
    wk_error err;
    char options[512];
    snprintf(options, sizeof options,
             "cloud=%s|terrain=flat|seed=%d|at=%.2f,%.2f|time=2025-06-21T%02d:00Z|%s", kind,
             100 + seed, 44.0 + 0.37 * (seed % 20), 0.23 * (seed % 40), 10 + seed % 5, more);
    must(wk_scene_create(scene, &err), &err);
    set_options(*scene, options);
    return *load_world(*scene);
}

static depth_map draw_map(const char *kind, int seed, double extent_m, int side, wk_layer *layer)
{
    char options[128];
    snprintf(options, sizeof options,
             "projection=map|extent=%.0f|size=%dx%d|pass=cloud-optical-depth", extent_m, side,
             side);
    wk_scene *scene;
    const wk_world world = world_of(&scene, kind, seed, options);
    wk_error err;
    must(wk_render(renderer, &world, &err), &err);
    *layer = world.weather.layers[0];
    wk_scene_destroy(scene);
    return (depth_map){wk_renderer_image(renderer, WK_PASS_CLOUD_OPTICAL_DEPTH).pixels, side};
}

static void measure_shape(const char *kind, int seeds)
{
    double low = INFINITY, high = -INFINITY, median = 0.0, least = INFINITY, most = 0.0;
    wk_layer layer = {0};
    for (int seed = 0; seed < seeds; seed++) {
        const depth_map map = draw_map(kind, seed, 40e3, 200, &layer);
        const double cover = cover_of(map);
        low = fmin(low, cover - layer.cover);
        high = fmax(high, cover - layer.cover);
        median += (double)depth_at_rank(map, 1.0 - 0.5 * cover) / seeds;
        least = fmin(least, depth_at_rank(map, 0.0));
        most = fmax(most, depth_at_rank(map, 1.0));
    }
    printf("%-24s cover %.2f %+.3f %+.3f  depth %5.1f: least %5.1f, median %5.1f, most %6.1f", kind,
           layer.cover, low, high, layer.optical_depth, least, median, most);
    if (layer.genus == WK_CIRROCUMULUS || layer.genus == WK_ALTOCUMULUS ||
        layer.genus == WK_STRATOCUMULUS) {
        const double pixel_m = layer.genus == WK_CIRROCUMULUS  ? 12.0
                               : layer.genus == WK_ALTOCUMULUS ? 20.0
                                                               : 50.0;
        const double width_m =
            pixel_m * element_width(draw_map(kind, 0, 512 * pixel_m, 512, &layer), 128);
        printf("  elements %.2f degrees",
               2.0 * atan(0.5 * width_m / layer.base_m) / WK_RAD_PER_DEG);
    }
    printf("\n");
}

static void measure_cumulus(const char *kind, int seeds)
{
    for (int seed = 0; seed < seeds; seed++) {
        wk_layer layer;
        int count;
        blob *blobs = blobs_of(draw_map(kind, seed, 30e3, 1500, &layer), COVERED_DEPTH, &count);
        const line_fit law = size_law(blobs, count);
        printf("%s: %d clouds, dimension %.3f, size exponent %.2f with R2 %.3f over %.0f steps, ",
               kind, count, outline_dimension(blobs, count), slope_of(law), r_squared_of(law),
               law.n);
        free(blobs);
        printf("strongest repeat in 200 km %.3f\n",
               strongest_repeat(draw_map(kind, seed, 200e3, 250, &layer), 12));
    }
}

/* The whole picture in CPU time, over three views from the ground. */
static double cost_s(const char *kind, int seeds)
{
    static const char *const views[] = {"look=120,15", "look=250,30", "look=0,5"};
    double sum_s = 0.0;
    for (int seed = 0; seed < seeds; seed++) {
        wk_scene *scene;
        const wk_world world = world_of(&scene, kind, seed, views[seed % 3]);
        wk_error err;
        const double start_s = cpu_s();
        must(wk_render(renderer, &world, &err), &err);
        sum_s += cpu_s() - start_s;
        wk_scene_destroy(scene);
    }
    return sum_s / seeds;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *what = argc > 1 ? argv[1] : "shapes";
    const int seeds = argc > 2 ? (int)fmax((double)strtol(argv[2], NULL, 10), 1.0) : 3;
    const char *const *kinds = argc > 3 ? (const char *const *)argv + 3 : usual_kinds;
    const int count = argc > 3                       ? argc - 3
                      : strcmp(what, "cumulus") == 0 ? 1
                                                     : WK_COUNT(usual_kinds);
    wk_error err;
    must(wk_renderer_create(&(wk_renderer_desc){0}, &renderer, &err), &err);
    double first_s = 0.0;
    for (int i = 0; i < count; i++) {
        if (strcmp(what, "costs") == 0) {
            const double own_s = cost_s(kinds[i], seeds);
            first_s = i == 0 ? own_s : first_s;
            printf("%-24s %.2f s of CPU, %.2f times %s\n", kinds[i], own_s, own_s / first_s,
                   kinds[0]);
        } else if (strcmp(what, "cumulus") == 0) {
            measure_cumulus(kinds[i], seeds);
        } else {
            measure_shape(kinds[i], seeds);
        }
    }
    wk_renderer_destroy(renderer);
    return 0;
}
