/* Welkin's part in path_peers.py: draws a raw volume, and prints the CPU seconds that took.
 *
 * bench_path VOLUME NX NY NZ X Y Z CELL OPTIONS PICTURE
 *
 * Both files are native floats: extinction per metre with x fastest, and red, green and blue from
 * the top row. X, Y and Z are the volume's corner, from the ground beneath the camera. */
#include "raw_volume.h"

int main(int argc, char **argv)
{
    if (argc != 11) {
        fputs("usage: bench_path VOLUME NX NY NZ X Y Z CELL OPTIONS PICTURE\n", stderr);
        return 2;
    }
    wk_error err;
    wk_scene *scene;
    must(wk_scene_create(&scene, &err), &err);
    add_raw_volume(scene, argv[1], argv + 2);
    set_options(scene, "lighting=path|pass=radiance");
    set_options(scene, argv[9]);
    const wk_world *world = load_world(scene);

    wk_renderer *renderer;
    must(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err), &err);
    const double start_s = cpu_s();
    must(wk_render(renderer, world, &err), &err);
    printf("%g\n", cpu_s() - start_s);

    const wk_image image = wk_renderer_image(renderer, WK_PASS_RADIANCE);
    const size_t size = sizeof(float) * 3 * image.width * image.height;
    must(wk_file_write(argv[10], image.pixels, size, &err), &err);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return 0;
}
