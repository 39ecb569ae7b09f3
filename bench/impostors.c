/* A flight through 2,000 particle clouds: impostors beside splatting everything, beside
 * splatting only what the octree finds in view, and beside the same flight with ten times as many
 * clouds, the new ones out of view.
 *
 *     bench_impostors [FRAMES [NAME=VALUE ...]]
 *
 * Times are of one thread's CPU. Impostors are brought up to date in every frame. The rest of a
 * picture costs far more than its clouds, so only some frames are blended, splatted and compared.
 */
#include "render/renderer.h"
#include "scenes.h"
#include "splats/octree.h"
#include "support/heaps.h"

#include <time.h>

#define CLOUDS 2000
#define PARTICLES 500        /* in each */
#define HIDDEN_PARTICLES 100 /* a particle cloud holds at most 8 million */
#define HALF_WIDTH_M 25e3
#define START_M (-10e3)
#define STEP_M 5.0 /* 150 m/s at 30 frames a second */
#define M_PER_DEG 110574.0
#define COMPARE_EVERY 25
#define LIGHT_FRAMES 16

#define SCENE                                                                                      \
    "weather=clear|terrain=flat|at=0,0,1650msl|look=0,-4|sun=110,35|size=1280x720|exposure=0|"     \
    "lighting=forward|ground-albedo=0.1|quality=live"

/* The build sends the library's clock here. */
int real_clock(clockid_t clock, struct timespec *now) __asm__("__real_clock_gettime");
int thread_clock(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
int thread_clock(clockid_t clock, struct timespec *now)
{
    (void)clock;
    return real_clock(CLOCK_THREAD_CPUTIME_ID, now);
}

/* And its culling here, so that one flight can do without it. */
static bool sees_everything;
const wk_ranked *real_cull(wk_octree *, const wk_frustum *, int *) __asm__("__real_wk_octree_cull");
const wk_ranked *cull(wk_octree *, const wk_frustum *, int *) __asm__("__wrap_wk_octree_cull");
const wk_ranked *cull(wk_octree *tree, const wk_frustum *frustum, int *count)
{
    wk_frustum sides = *frustum;
    sides.plane_count *= !sees_everything;
    return real_cull(tree, &sides, count);
}

typedef struct flight {
    const char *name;
    bool sees_everything;
    wk_scene *scene;
    wk_world world;
    wk_renderer *renderer;
    int updates, pictures;
    double update_ms, worst_update_ms, particles, clouds; /* sums over the updates */
    double blend_ms, rest_ms;                             /* and over the pictures */
} flight;

/* The flight goes through the first. Hidden ones lie behind the start. */
static wk_particle_cloud *make_clouds(int hidden)
{
    const int count = CLOUDS * PARTICLES + hidden * HIDDEN_PARTICLES;
    wk_cloud_particle *particles = malloc(sizeof *particles * count), *next = particles;
    if (!particles)
        exit(1);
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < CLOUDS + hidden; i++) {
        const double east = erand48(seed), north = erand48(seed), size = erand48(seed);
        const double depth_m = i < CLOUDS ? 2.0 * HALF_WIDTH_M : HALF_WIDTH_M + START_M - 1e3;
        heap h = {HALF_WIDTH_M * (2.0 * east - 1.0),
                  depth_m * north - HALF_WIDTH_M,
                  1200.0,
                  250.0 + 500.0 * size * size,
                  i < CLOUDS ? PARTICLES : HIDDEN_PARTICLES,
                  i};
        if (i == 0)
            h = (heap){150.0, START_M + 650.0, 1400.0, 300.0, PARTICLES, 0};
        fill_heap(h, seed, next);
        next += h.count;
    }
    wk_error err;
    wk_particle_cloud *cloud;
    must(wk_particle_cloud_create(&(wk_particle_cloud_desc){count, particles, 0.0}, &cloud, &err),
         &err);
    free(particles);
    return cloud;
}

static void add_renderer(flight *f)
{
    wk_error err;
    must(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 1}, &f->renderer, &err), &err);
    wk_renderer_keep_work(f->renderer, true);
    wk_renderer_spread_light(f->renderer, LIGHT_FRAMES);
}

static flight begin(const char *name, int hidden, int argc, char **argv)
{
    wk_error err;
    flight f = {.name = name};
    must(wk_scene_create(&f.scene, &err), &err);
    set_options(f.scene, SCENE);
    for (int i = 2; i < argc; i++)
        set_options(f.scene, argv[i]);
    must(wk_scene_add_particles(f.scene, make_clouds(hidden), "draw=particles", &err), &err);
    f.world = *load_world(f.scene);
    add_renderer(&f);
    return f;
}

static double stage_ms(const wk_stats *stats, const char *name)
{
    int i = 0;
    while (strcmp(stats->stages[i].name, name) != 0)
        i++;
    return stats->stages[i].ms;
}

/* The first frame lights the particles and paints every impostor, and is reported apart. */
static void draw(flight *f, int frame, bool has_picture)
{
    wk_error err;
    f->world.camera.lat_deg = (START_M + STEP_M * frame) / M_PER_DEG;
    f->world.camera.heading_deg = 12.0 * sin(frame / 60.0);
    sees_everything = f->sees_everything;
    wk_impostor_list list;
    must(has_picture ? wk_render(f->renderer, &f->world, &err)
                     : wk_renderer_list_impostors(f->renderer, &f->world, NULL, 0, &list, &err),
         &err);
    const wk_stats *stages = wk_renderer_stats(f->renderer);
    const wk_impostor_stats stats = wk_renderer_impostor_stats(f->renderer);
    const double update_ms = has_picture ? stage_ms(stages, "particle_clouds") : stats.ms;
    if (frame == 0) {
        printf("%s, first frame: %.0f ms for the clouds\n", f->name, stats.ms);
        return;
    }
    f->updates++;
    f->update_ms += update_ms;
    f->worst_update_ms = fmax(f->worst_update_ms, update_ms);
    f->particles += stats.particles_splatted;
    f->clouds += stats.clouds_in_view;
    f->pictures += has_picture;
    f->blend_ms += stats.ms - update_ms;
    f->rest_ms += has_picture ? stages->frame_ms - stats.ms : 0.0;
}

/* Gives the clouds' mean time. */
static double end(flight *f)
{
    const double update_ms = f->update_ms / f->updates, blend_ms = f->blend_ms / f->pictures;
    printf(
        "%s: %.1f ms = %.1f to update (worst %.1f) + %.1f to blend; the rest of the view %.0f ms\n"
        "  %.0f clouds in view, %.0f particles splatted, %.1f MiB of impostors\n",
        f->name, update_ms + blend_ms, update_ms, f->worst_update_ms, blend_ms,
        f->rest_ms / f->pictures, f->clouds / f->updates, f->particles / f->updates,
        (double)wk_renderer_impostor_stats(f->renderer).bytes / (1 << 20));
    wk_renderer_destroy(f->renderer);
    wk_scene_destroy(f->scene);
    return update_ms + blend_ms;
}

static flight begin_splats(const char *name, const wk_world *world, bool is_culled)
{
    flight f = {.name = name, .sees_everything = !is_culled, .world = *world};
    f.world.quality = WK_QUALITY_DRAFT;
    add_renderer(&f);
    wk_renderer_spread_light(f.renderer, 1);
    return f;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    const int frames = argc > 1 ? (int)fmax(strtod(argv[1], NULL), COMPARE_EVERY) : 200;
    flight live = begin("impostors", 0, argc, argv);
    flight crowded = begin("with 20,000 clouds", 9 * CLOUDS, argc, argv);
    flight splats = begin_splats("splatting everything", &live.world, false);
    flight culled = begin_splats("splatting what is in view", &live.world, true);

    double sum = 0.0, worst = 0.0;
    for (int frame = 0; frame <= frames; frame++) {
        const bool is_compared = frame % COMPARE_EVERY == 0;
        draw(&live, frame, is_compared);
        draw(&crowded, frame, is_compared);
        if (!is_compared)
            continue;
        draw(&splats, frame, true);
        draw(&culled, frame, true);
        const double error = mean_square_error(wk_renderer_image(live.renderer, WK_PASS_COLOR),
                                               wk_renderer_image(splats.renderer, WK_PASS_COLOR));
        sum += frame > 0 ? error : 0.0;
        worst = fmax(worst, error);
    }
    const double splats_ms = end(&splats), culled_ms = end(&culled);
    const double live_ms = end(&live), crowded_ms = end(&crowded);
    printf("impostors are %.1f times as fast as splatting everything, and %.1f as what is in view\n"
           "they are within %.1f dB (worst frame %.1f dB)\n"
           "ten times as many clouds cost %.1f%% more\n",
           splats_ms / live_ms, culled_ms / live_ms, decibels_of(sum / splats.pictures),
           decibels_of(worst), 100.0 * (crowded_ms / live_ms - 1.0));
    return 0;
}
