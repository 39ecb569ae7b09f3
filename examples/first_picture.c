/* From a report to first_picture.png, through the C API. */
#include <stdio.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

int main(void)
{
    wk_error err;
    wk_scene *scene = NULL;
    wk_renderer *renderer = NULL;
    const wk_world *world = NULL;

    /* Every call returns WK_OK, which is 0, or leaves one line in err. */
    int failed =
        wk_scene_create(&scene, &err) ||
        wk_scene_set(scene, "weather", "LSZH 211420Z 24012KT 9999 SCT040 21/11 Q1017", &err) ||
        wk_scene_set(scene, "size", "320x180", &err) || wk_scene_resolve(scene, &world, &err) ||
        wk_renderer_create(&(wk_renderer_desc){0}, &renderer, &err) ||
        wk_render(renderer, world, &err);
    if (!failed) {
        const wk_image image = wk_renderer_image(renderer, WK_PASS_COLOR);
        failed = wk_image_write("first_picture.png", &image, &err);
    }
    if (failed)
        fprintf(stderr, "%s\n", err.message);

    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return failed != 0;
}
