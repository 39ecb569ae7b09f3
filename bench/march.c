/* Welkin's first part in live_peers.py: marches every pixel of a raw volume whose light is solved,
 * and prints the median CPU seconds of a frame.
 *
 * bench_march VOLUME NX NY NZ X Y Z CELL OPTIONS PICTURE
 *
 * A frame is all that wk_render does but for the set-up: the exposure, the extra samples at edges
 * and the tone curve too. The picture is bytes of red, green and blue from the top row. */
#include "base/numbers.h"
#include "raw_volume.h"
#include "render/renderer.h"

#define FRAMES 9

int main(int argc, char **argv)
{
    if (argc != 11) {
        fputs("usage: bench_march VOLUME NX NY NZ X Y Z CELL OPTIONS PICTURE\n", stderr);
        return 2;
    }
    wk_error err;
    wk_scene *scene;
    must(wk_scene_create(&scene, &err), &err);
    add_raw_volume(scene, argv[1], argv + 2);
    set_options(scene, argv[9]);
    const wk_world *world = load_world(scene);

    wk_renderer *renderer;
    must(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    wk_renderer_keep_work(renderer, true);
    must(wk_render(renderer, world, &err), &err);
    float frames_s[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        const double start_s = cpu_s();
        must(wk_render(renderer, world, &err), &err);
        frames_s[i] = (float)(cpu_s() - start_s);
    }
    qsort(frames_s, FRAMES, sizeof frames_s[0], wk_compare_floats);
    printf("%g\n", frames_s[FRAMES / 2]);

    const wk_image image = wk_renderer_image(renderer, WK_PASS_COLOR);
    must(wk_file_write(argv[10], image.pixels, (size_t)3 * image.width * image.height, &err), &err);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return 0;
}
