/* A C++ program that needs only libwelkin. It draws a clear sky, which must be blue. */
#include <cstdio>
#include <cstring>
#include <welkin/welkin.h>

int main()
{
    wk_error err = {"the sky is not blue, or the library is not that of the headers"};
    wk_scene *scene = nullptr;
    wk_renderer *renderer = nullptr;
    const wk_world *world = nullptr;
    const wk_renderer_desc desc = {};
    const char *const options[][2] = {
        {"weather", "clear"}, {"terrain", "flat"}, {"look", "0,50"}, {"size", "16x9"}};

    bool failed = std::strcmp(wk_version(), WK_VERSION) != 0 || wk_scene_create(&scene, &err);
    for (const auto &option : options)
        failed = failed || wk_scene_set(scene, option[0], option[1], &err);
    failed = failed || wk_scene_resolve(scene, &world, &err) ||
             wk_renderer_create(&desc, &renderer, &err) || wk_render(renderer, world, &err);
    if (!failed) {
        const wk_image image = wk_renderer_image(renderer, WK_PASS_COLOR);
        const auto *rgb = static_cast<const unsigned char *>(image.pixels);
        failed = rgb[2] < rgb[0] + 30;
    }
    if (failed)
        std::fprintf(stderr, "%s\n", err.message);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return failed;
}
