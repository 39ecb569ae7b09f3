/* Two renderers at once share nothing, and draw the same bytes. scripts/check_threads runs
 * this under ThreadSanitizer, with WELKIN_TEST_ALL=1 for the scenes that take long. */
#include "base/hash.h"
#include "base/numbers.h"
#include "support/scene.h"

#include <pthread.h>

#define FRAMES 2

typedef struct film {
    const char *const *options;
    wk_status status;
    wk_error err;
    uint64_t pixels;
} film;

static wk_status draw_frames(film *f, wk_scene *scene, wk_renderer *renderer)
{
    wk_sequence *sequence;
    wk_status status = wk_sequence_create(scene, renderer, &sequence, &f->err);
    for (int frame = 0; frame < FRAMES && status == WK_OK; frame++) {
        status = wk_sequence_draw(sequence, frame / 24.0, &f->err);
        const wk_image image = wk_renderer_image(renderer, WK_PASS_COLOR);
        if (status == WK_OK)
            f->pixels = wk_hash(f->pixels, image.pixels, (size_t)3 * image.width * image.height);
    }
    wk_sequence_destroy(sequence);
    return status;
}

static void *shoot(void *user)
{
    film *f = user;
    wk_scene *scene;
    wk_renderer *renderer = NULL;
    f->status = wk_scene_create(&scene, &f->err);
    if (f->status == WK_OK)
        f->status = try_options(
            scene,
            OPTIONS("size=70x18", "quality=draft", "threads=2", "at=47,8", "exposure=0", "speed=0"),
            &f->err);
    if (f->status == WK_OK)
        f->status = try_options(scene, f->options, &f->err);
    if (f->status == WK_OK)
        f->status = wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 2}, &renderer, &f->err);
    if (f->status == WK_OK)
        f->status = draw_frames(f, scene, renderer);
    wk_renderer_destroy(renderer);
    wk_scene_destroy(scene);
    return NULL;
}

/* The same scene twice, so that both reach whatever is made on first use. */
static void check_twins(const char *const *options)
{
    film twins[2] = {{.options = options}, {.options = options}};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, shoot, &twins[0]), 0);
    shoot(&twins[1]);
    pthread_join(thread, NULL);
    for (int i = 0; i < WK_COUNT(twins); i++)
        CHECK_OK(twins[i].status, &twins[i].err);
    assert_true(twins[0].pixels != 0 && twins[0].pixels == twins[1].pixels);
}

static void test_a_report(void **state)
{
    (void)state;
    check_twins(OPTIONS("weather=LSZH 211420Z 24012KT 9999 SCT030 21/15", "lighting=single"));
}

static void test_every_kind_of_scene(void **state)
{
    (void)state;
    need_long_tests();
    check_twins(OPTIONS("quality=live", "weather=fair", "speed=60"));
    check_twins(OPTIONS("weather=rain", "lightning=now", "sun=200,-20"));
    check_twins(OPTIONS("cloud=automaton:extent=2km", "lighting=path", "samples=1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_report),
        cmocka_unit_test(test_every_kind_of_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
