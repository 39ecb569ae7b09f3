/* Live frames: their time, by stage, and how near they are to frames drawn from scratch. It needs
 * libwelkin alone.
 *
 *   bench_live [all|NAME] [textures] [frames=N] [check=N] [effort=X] [save=PREFIX] [KEY=VALUE]...
 *
 * check compares every Nth frame with --quality normal, and save writes those pairs as PPM. The
 * other options are the scene's, such as size=1920x1080, device=gpu or threads=1.
 *
 * With `textures`, frames are not brought to memory, but left in the textures of an OpenGL context,
 * as a host's are. That is the time to quote for a GPU. */
#include "device/gl/context.h"
#include "render/stats.h"
#include "support/course.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

/* The first frames are left out of the times, but for the very first, which is given apart. */
#define WARM_FRAMES 10

#define TWO_LAYERS "cloud=cumulus:base=2600,top=3600,cover=0.35", "cloud=cirrus:cover=0.4"
#define SCENE TWO_LAYERS, "visibility=40km", "wind=250,8"

static const struct trial {
    const char *name;
    course way;
    const char *options[6];
} trials[] = {
    {"scene", {1900, 2, 60, 1, 1}, {SCENE}},
    {"standing", {0, 8, 0, 0, 1}, {SCENE}},
    {"lapse", {0, 8, 0, 0, 30}, {SCENE}},
    {"pan", {1900, 2, 60, 60, 1}, {SCENE}},
    {"dash", {2700, 0, 600, 5, 1}, {SCENE}},
    {"low", {1000, -5, 30, 2, 1}, {SCENE}},
    {"inside", {2850, 0, 60, 1, 1}, {SCENE}},
    {"above", {5000, -15, 60, 1, 1}, {SCENE}},
    {"horizon", {1900, 1, 60, 0.3, 1}, {SCENE, "fov=20"}},
    {"clear", {1900, 2, 60, 1, 1}, {"weather=clear"}},
    {"fair", {1700, 2, 60, 1, 1}, {"weather=fair"}},
    {"overcast", {0, 8, 0, 1, 1}, {"weather=overcast"}},
    {"mackerel", {1900, 15, 60, 1, 1}, {"weather=mackerel"}},
    {"towering", {1700, 8, 60, 1, 1}, {"weather=towering"}},
    {"fog", {0, 2, 0, 1, 1}, {"weather=fog"}},
    {"rain", {0, 8, 0, 1, 1}, {"weather=rain"}},
    {"snow", {0, 8, 0, 1, 1}, {"weather=snow"}},
    {"storm", {0, 8, 0, 1, 1}, {"weather=storm"}},
    {"distant-storm", {1700, 8, 60, 1, 1}, {"weather=distant-storm"}},
};

static struct {
    int frames, check;
    double effort;
    bool has_textures;
    const char *save;
    char **options;
    int option_count;
} run = {.frames = 900};

static wk_error err;

static void must(wk_status status)
{
    if (status == WK_OK)
        return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

static double clock_ms(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void set(wk_scene *scene, const char *option)
{
    char name[64];
    const size_t length = strcspn(option, "=");
    snprintf(name, sizeof name, "%.*s", (int)length, option);
    must(wk_scene_set(scene, name, option + length + (option[length] == '='), &err));
}

static void save(const char *name, int frame, const char *which, wk_image image)
{
    char path[1024];
    snprintf(path, sizeof path, "%s%s-%04d-%s.ppm", run.save, name, frame, which);
    FILE *file = fopen(path, "wb");
    if (!file)
        return;
    fprintf(file, "P6 %d %d 255\n", image.width, image.height);
    fwrite(image.pixels, 3, (size_t)image.width * image.height, file);
    fclose(file);
}

static double check(const char *name, int frame, wk_world world, wk_renderer *live,
                    const wk_renderer_desc *desc)
{
    wk_renderer *plain;
    must(wk_renderer_create(desc, &plain, &err));
    world.quality = WK_QUALITY_NORMAL;
    must(wk_render(plain, &world, &err));
    const wk_image drawn = wk_renderer_image(live, WK_PASS_COLOR);
    const double db = psnr_db(drawn, wk_renderer_image(plain, WK_PASS_COLOR));
    if (run.save) {
        save(name, frame, "live", drawn);
        save(name, frame, "normal", wk_renderer_image(plain, WK_PASS_COLOR));
    }
    wk_renderer_destroy(plain);
    return db;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(double *walls_ms, int count, double cpu_ms, const wk_stats *sums)
{
    double wall_ms = 0.0;
    for (int i = 0; i < count; i++)
        wall_ms += walls_ms[i];
    qsort(walls_ms, (size_t)count, sizeof *walls_ms, compare);
    printf("cpu_ms_per_frame %.1f\n", cpu_ms / count);
    printf("wall_ms mean %.1f, median %.1f, 99th percentile %.1f, worst %.1f\n", wall_ms / count,
           walls_ms[count / 2], walls_ms[(count - 1) * 99 / 100], walls_ms[count - 1]);
    printf("stages_ms");
    for (int i = 0; i < sums->stage_count; i++)
        if (sums->stages[i].ms > 0.05 * count)
            printf(" %s %.1f", sums->stages[i].name, sums->stages[i].ms / count);
    printf("\n");
}

/* A renderer, or else a host and its two textures. */
typedef struct painter {
    wk_renderer *renderer;
    wk_host *host;
    GLuint textures[2];
} painter;

static painter create_painter(const wk_renderer_desc *desc, const wk_camera *camera)
{
    painter p = {0};
    if (!run.has_textures) {
        must(wk_renderer_create(desc, &p.renderer, &err));
        wk_renderer_set_live_effort(p.renderer, run.effort);
        return p;
    }
    must(wk_host_create(&(wk_host_desc){*desc, true}, &p.host, &err));
    wk_host_set_live_effort(p.host, run.effort);
    glGenTextures(2, p.textures);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_2D, p.textures[i]);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA16F, camera->width, camera->height);
    }
    return p;
}

static const wk_stats *paint(const painter *p, wk_scene *scene, const wk_world *world)
{
    if (p->renderer) {
        must(wk_render(p->renderer, world, &err));
        return wk_renderer_stats(p->renderer);
    }
    const wk_host_view view = {.camera = wk_host_camera_like(&world->camera),
                               .radiance.texture = p->textures[0],
                               .transmittance.texture = p->textures[1]};
    must(wk_host_draw(p->host, scene, &view, &err));
    glFinish();
    return wk_host_stats(p->host);
}

static void destroy_painter(const painter *p)
{
    if (p->host)
        glDeleteTextures(2, p->textures);
    wk_host_destroy(p->host);
    wk_renderer_destroy(p->renderer);
}

static void run_trial(const struct trial *trial)
{
    wk_scene *scene;
    must(wk_scene_create(&scene, &err));
    set(scene, "quality=live");
    for (const char *const *option = trial->options; *option; option++)
        set(scene, *option);
    for (int i = 0; i < run.option_count; i++)
        set(scene, run.options[i]);
    const wk_world *world;
    must(wk_scene_resolve(scene, &world, &err));
    const wk_camera start = world->camera;
    const wk_renderer_desc desc = wk_scene_renderer_desc(scene);
    const painter p = create_painter(&desc, &start);

    double *walls_ms = calloc((size_t)run.frames, sizeof *walls_ms), cpu_ms = 0.0;
    wk_stats sums = {0};
    for (int frame = 0; frame < WARM_FRAMES + run.frames; frame++) {
        const double cpu_start_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
        const double start_ms = clock_ms(CLOCK_MONOTONIC);
        must(fly(scene, start, trial->way, frame, &world, &err));
        const wk_stats *stats = paint(&p, scene, world);
        const double wall_ms = clock_ms(CLOCK_MONOTONIC) - start_ms;
        if (frame == 0)
            printf("\n%s: %dx%d on %s, %d threads; the first frame takes %.0f ms\n", trial->name,
                   start.width, start.height, stats->device_name, stats->threads, wall_ms);
        if (frame >= WARM_FRAMES) {
            walls_ms[frame - WARM_FRAMES] = wall_ms;
            cpu_ms += clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ms;
            wk_stats_add_stages(&sums, stats);
        }
        if (p.renderer && run.check > 0 && frame % run.check == run.check - 1)
            printf("frame %d: %.1f dB\n", frame,
                   check(trial->name, frame, *world, p.renderer, &desc));
    }
    if (p.renderer && run.save)
        save(trial->name, WARM_FRAMES + run.frames - 1, "live",
             wk_renderer_image(p.renderer, WK_PASS_COLOR));
    report(walls_ms, run.frames, cpu_ms, &sums);
    free(walls_ms);
    destroy_painter(&p);
    wk_scene_destroy(scene);
}

static const char *value_of(const char *argument, const char *prefix)
{
    return strncmp(argument, prefix, strlen(prefix)) == 0 ? argument + strlen(prefix) : NULL;
}

int main(int argc, char **argv)
{
    const char *name = "scene", *value;
    run.options = argv;
    for (int i = 1; i < argc; i++) {
        if ((value = value_of(argv[i], "frames=")))
            run.frames = (int)fmax(strtod(value, NULL), 1.0);
        else if ((value = value_of(argv[i], "check=")))
            run.check = (int)strtol(value, NULL, 10);
        else if ((value = value_of(argv[i], "effort=")))
            run.effort = strtod(value, NULL);
        else if ((value = value_of(argv[i], "save=")))
            run.save = value;
        else if (strcmp(argv[i], "textures") == 0)
            run.has_textures = true;
        else if (strchr(argv[i], '='))
            run.options[run.option_count++] = argv[i];
        else
            name = argv[i];
    }
    wk_gl_context context;
    if (run.has_textures)
        must(wk_gl_context_create(true, &context, &err));
    int count = 0;
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        if (strcmp(name, "all") == 0 || strcmp(name, trials[i].name) == 0) {
            run_trial(&trials[i]);
            count++;
        }
    }
    if (count == 0)
        fprintf(stderr, "there is no trial named %s\n", name);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (count > 0 && run.check == 0)
        printf("peak_rss_mb %ld\n", usage.ru_maxrss / 1024);
    return count == 0;
}
