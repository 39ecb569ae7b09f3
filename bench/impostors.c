/* A flight through 2,000 particle clouds: impostors beside splatting every particle in view, and
 * beside the same flight with ten times as many clouds, the new ones out of view.
 *
 *     bench_impostors [FRAMES [NAME=VALUE ...]]
 *
 * Times are of one thread's CPU. Splatting keeps no history, so it draws every tenth frame only. */
#include "render/renderer.h"
#include "scenes.h"
#include "support/heaps.h"

#include <time.h>

#define CLOUDS 2000
#define PARTICLES 500        /* in each */
#define HIDDEN_PARTICLES 100 /* a particle cloud holds at most 8 million */
#define HALF_WIDTH_M 25e3
#define START_M (-10e3)
#define STEP_M 5.0 /* 150 m/s at 30 frames a second */
#define M_PER_DEG 110574.0
#define COMPARE_EVERY 10

#define SCENE                                                                                      \
    "weather=clear|terrain=flat|at=0,0,1650msl|look=0,-4|sun=110,35|size=1280x720|exposure=0|"     \
    "lighting=forward|quality=live"

/* The build sends the library's clock here. */
int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    return __real_clock_gettime(CLOCK_THREAD_CPUTIME_ID, now);
}

typedef struct flight {
    const char *name;
    wk_scene *scene;
    wk_world world;
    wk_renderer *renderer;
    int frames;
    double cloud_ms, worst_ms, frame_ms, setup_ms, particles, clouds;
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

/* The first frame lights the particles and paints every impostor, and is reported apart. */
static wk_image draw(flight *f, int frame)
{
    wk_error err;
    f->world.camera.lat_deg = (START_M + STEP_M * frame) / M_PER_DEG;
    f->world.camera.heading_deg = 12.0 * sin(frame / 60.0);
    must(wk_render(f->renderer, &f->world, &err), &err);
    const wk_impostor_stats stats = wk_renderer_impostor_stats(f->renderer);
    if (frame == 0) {
        printf("%s, first frame: %.0f ms for the clouds\n", f->name, stats.ms);
    } else {
        f->frames++;
        f->cloud_ms += stats.ms;
        f->worst_ms = fmax(f->worst_ms, stats.ms);
        f->frame_ms += wk_renderer_stats(f->renderer)->frame_ms;
        f->setup_ms += wk_renderer_stats(f->renderer)->setup_ms;
        f->particles += stats.particles_splatted;
        f->clouds += stats.clouds_in_view;
    }
    return wk_renderer_image(f->renderer, WK_PASS_COLOR);
}

/* Gives the clouds' mean time. */
static double end(flight *f)
{
    const double n = f->frames;
    printf(
        "%s: clouds %.1f ms (worst %.1f), rest of the view %.0f ms, set-up %.0f ms; %.0f clouds in "
        "view, %.0f particles splatted, %.1f MiB of impostors\n",
        f->name, f->cloud_ms / n, f->worst_ms, (f->frame_ms - f->cloud_ms) / n, f->setup_ms / n,
        f->clouds / n, f->particles / n,
        (double)wk_renderer_impostor_stats(f->renderer).bytes / (1 << 20));
    wk_renderer_destroy(f->renderer);
    wk_scene_destroy(f->scene);
    return f->cloud_ms / n;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    const int frames = argc > 1 ? (int)fmax(strtod(argv[1], NULL), COMPARE_EVERY) : 200;
    flight live = begin("impostors", 0, argc, argv);
    flight crowded = begin("with 20,000 clouds", 9 * CLOUDS, argc, argv);
    flight splats = {.name = "splats", .world = live.world};
    splats.world.quality = WK_QUALITY_DRAFT;
    add_renderer(&splats);

    double sum = 0.0, worst = 0.0;
    for (int frame = 0; frame <= frames; frame++) {
        const wk_image picture = draw(&live, frame);
        draw(&crowded, frame);
        if (frame % COMPARE_EVERY != 0)
            continue;
        const double error = mean_square_error(picture, draw(&splats, frame));
        sum += frame > 0 ? error : 0.0;
        worst = fmax(worst, error);
    }
    const double splats_ms = end(&splats), live_ms = end(&live), crowded_ms = end(&crowded);
    printf("impostors are %.1f times as fast, and within %.1f dB (worst frame %.1f dB)\n"
           "ten times as many clouds cost %.1f%% more\n",
           splats_ms / live_ms, decibels_of(sum / splats.frames), decibels_of(worst),
           100.0 * (crowded_ms / live_ms - 1.0));
    return 0;
}
