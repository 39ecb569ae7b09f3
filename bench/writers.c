/* CPU time of each writer: at its usual size, and at ten times that.
 *
 *     bench_writers FOLDER
 *
 * Pictures are one of 1280x720, side by side; a film is 24 frames of it, panning. */
#include "scenes.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define WIDTH 1280
#define HEIGHT 720
#define FRAMES 24

typedef struct job {
    wk_image drawn, image;
    wk_volume *volume;
    wk_particle_cloud *particles;

} job;

/* With that of ffmpeg. */
static double all_cpu_s(void)
{
    struct rusage use;
    getrusage(RUSAGE_CHILDREN, &use);
    return cpu_s() + (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
           1e-6 * (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec);
}

/* Each row starts elsewhere in the drawn one, so that no coder finds it twice. */
static void tile(job *j, int across, int down, int shift)
{
    const size_t pixel = (size_t)j->drawn.channels * (j->drawn.is_float ? sizeof(float) : 1);
    const char *from = j->drawn.pixels;
    char *to = realloc((void *)j->image.pixels, pixel * WIDTH * HEIGHT * across * down);
    if (!to)
        exit(1);
    j->image = (wk_image){WIDTH * across, HEIGHT * down, j->drawn.channels, j->drawn.is_float, to};
    for (int y = 0; y < j->image.height; y++)
        for (int x = 0; x < j->image.width; x++, to += pixel)
            memcpy(to, from + pixel * ((y + x / WIDTH * 97) % HEIGHT * WIDTH + (x + shift) % WIDTH),
                   pixel);
}

static wk_status pan(void *user, int frame, wk_image *image, wk_error *err)
{
    (void)err;
    job *j = user;
    tile(j, 1, 1, 3 * frame);
    *image = j->image;
    return WK_OK;
}

static void write_one(const char *folder, const char *name, job *j)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    wk_error err;
    const wk_video_desc film = {WIDTH, HEIGHT, FRAMES, FRAMES, pan, j};
    const double start_s = all_cpu_s();
    const wk_status status = wk_path_is_video(name) ? wk_video_write(path, &film, &err)
                             : strstr(name, "ply")
                                 ? wk_particle_cloud_write(path, j->particles, &err)
                             : strstr(name, "volume") ? wk_volume_write(path, j->volume, &err)
                                                      : wk_image_write(path, &j->image, &err);
    struct stat file;
    if (status == WK_OK && stat(path, &file) == 0)
        printf("| %s | %.2f | %.2f |\n", name, (double)file.st_size / 1e6, all_cpu_s() - start_s);
    else
        printf("| %s | %s | |\n", name, status == WK_OK ? "missing" : err.message);
    remove(path);
}

static void write_all(const char *folder, wk_renderer *renderer, const wk_world *world, int times)
{
    static const char *const pictures[] = {"color.png", "color.jpg", "color.tif", "radiance.exr",
                                           "radiance.tif"};
    static const char *const others[] = {"film.mp4",  "film.webm",  "film.gif",
                                         "volume.nc", "volume.vdb", "particles.ply"};
    wk_error err;
    job j = {0};
    printf("\n| Output, times %d | MB | CPU s |\n|---|---|---|\n", times);
    must(wk_render(renderer, world, &err), &err);
    for (size_t i = 0; i < sizeof pictures / sizeof *pictures; i++) {
        j.drawn =
            wk_renderer_image(renderer, *pictures[i] == 'c' ? WK_PASS_COLOR : WK_PASS_RADIANCE);
        tile(&j, times > 1 ? 2 : 1, times > 1 ? times / 2 : 1, 0);
        write_one(folder, pictures[i], &j);
    }
    j.drawn = wk_renderer_image(renderer, WK_PASS_COLOR);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        /* Sampling ends the life of the renderer's images. */
        if (!wk_path_is_video(others[i]) && !j.volume) {
            const wk_grid_desc grid = {40e3 * sqrt(times), 80.0, 40.0};
            must(wk_renderer_sample_clouds(renderer, world, &grid, &j.volume, &err), &err);
            must(wk_renderer_sample_particles(renderer, world,
                                              &(wk_grid_desc){.extent_m = 0.5 * grid.extent_m},
                                              &j.particles, &err),
                 &err);
        }
        /* A film's cost goes with its frames. */
        if (times == 1 || !wk_path_is_video(others[i]))
            write_one(folder, others[i], &j);
    }
    wk_particle_cloud_destroy(j.particles);
    wk_volume_destroy(j.volume);
    free((void *)j.image.pixels);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: bench_writers FOLDER\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    wk_error err;
    wk_scene *scene;
    wk_renderer *renderer;
    must(wk_scene_create(&scene, &err), &err);
    set_options(scene, "cloud=cumulus|quality=draft|pass=color|pass=radiance");
    must(wk_renderer_create(&(wk_renderer_desc){.device = WK_DEVICE_CPU}, &renderer, &err), &err);
    const wk_world *world = load_world(scene);
    write_all(argv[1], renderer, world, 1);
    write_all(argv[1], renderer, world, 10);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return 0;
}
