/* The cover and the water that are drawn over cells of a model's grid, against the model's own.
 *
 *     bench_cells FILE LAT LON STEP_DEG SIDE
 *
 * measures SIDE by SIDE cells, north and east from the one whose middle is at LAT, LON. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

#define M_PER_DEG 111.2e3
#define COLUMNS 128

typedef struct errors {
    int count, covers_within, waters_within;
    double cover, water, drawn, given;
} errors;

static void must(wk_status status, const wk_error *err)
{
    if (status == WK_OK)
        return;
    fprintf(stderr, "%s\n", err->message);
    exit(1);
}

static const wk_world *over_cell(wk_scene *scene, double lat_deg, double lon_deg, double step_deg)
{
    const double narrowing = cos(lat_deg * M_PI / 180.0);
    char at[64], extent[32], size[32];
    snprintf(at, sizeof at, "%.4f,%.4f", lat_deg, lon_deg);
    snprintf(extent, sizeof extent, "%.0f", step_deg * M_PER_DEG * narrowing);
    snprintf(size, sizeof size, "%dx%.0f", COLUMNS, COLUMNS / narrowing);
    wk_error err;
    must(wk_scene_set(scene, "at", at, &err), &err);
    must(wk_scene_set(scene, "extent", extent, &err), &err);
    must(wk_scene_set(scene, "size", size, &err), &err);
    const wk_world *world;
    must(wk_scene_resolve(scene, &world, &err), &err);
    return world;
}

/* Each layer keeps its droplets' radius, so its water path goes as its optical depth. Cloud that is
 * too thin to count as cover is left out of the model's. */
static void measure(wk_renderer *renderer, const wk_world *world, errors *sum)
{
    wk_error err;
    must(wk_render(renderer, world, &err), &err);
    const wk_image image = wk_renderer_image(renderer, WK_PASS_CLOUD_OPTICAL_DEPTH);
    const float *depths = image.pixels;
    const int count = image.width * image.height;
    double cover = 0.0, drawn = 0.0, open = 1.0, given = 0.0;
    for (int n = 0; n < count; n++) {
        cover += (depths[n] > 0.1f) / (double)count;
        drawn += depths[n] / (double)count;
    }
    for (int i = 0; i < world->weather.layer_count; i++) {
        const wk_layer *layer = &world->weather.layers[i];
        open *= layer->optical_depth > 0.1 ? 1.0 - layer->cover : 1.0;
        given += layer->cover * layer->optical_depth;
    }
    printf("%.2f,%.2f  cover %.2f for %.2f  optical depth %.2f for %.2f\n", world->camera.lat_deg,
           world->camera.lon_deg, cover, 1.0 - open, drawn, given);
    sum->count++;
    sum->covers_within += fabs(cover - (1.0 - open)) <= 0.1;
    sum->waters_within += fabs(drawn - given) <= 0.15 * given;
    sum->cover += fabs(cover - (1.0 - open));
    sum->water += fabs(drawn - given);
    sum->drawn += drawn;
    sum->given += given;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: bench_cells FILE LAT LON STEP_DEG SIDE\n", stderr);
        return 2;
    }
    wk_error err;
    wk_scene *scene;
    wk_renderer *renderer;
    must(wk_scene_create(&scene, &err), &err);
    must(wk_scene_set(scene, "weather", argv[1], &err), &err);
    must(wk_scene_set(scene, "projection", "map", &err), &err);
    must(wk_scene_set(scene, "pass", "cloud-optical-depth", &err), &err);
    must(wk_scene_load(scene, &err), &err);
    must(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    const double step_deg = strtod(argv[4], NULL);
    const long side = strtol(argv[5], NULL, 10);
    errors sum = {0};
    for (long row = 0; row < side; row++)
        for (long column = 0; column < side; column++)
            measure(renderer,
                    over_cell(scene, strtod(argv[2], NULL) + (double)row * step_deg,
                              strtod(argv[3], NULL) + (double)column * step_deg, step_deg),
                    &sum);
    printf("cover: %d of %d within 0.1, mean error %.3f\n", sum.covers_within, sum.count,
           sum.cover / sum.count);
    printf("water: %d of %d within 15%%, mean error %.0f%%, all together %+.0f%%\n",
           sum.waters_within, sum.count, 100.0 * sum.water / sum.given,
           100.0 * (sum.drawn / sum.given - 1.0));
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return 0;
}
