/* One source of kernels draws one picture, on any threads, instruction set or device. */
#include "base/numbers.h"
#include "support/scene.h"

#include <epoxy/gl.h>

#define WIDTH 150 /* no multiple of a packet or a tile */
#define HEIGHT 86
#define VALUES (WIDTH * HEIGHT * 3)

typedef struct picture {
    uint8_t colour[VALUES];
    float radiance[VALUES];
    float transmittance[WIDTH * HEIGHT];
    char isa[16];
} picture;

/* Mountains under heaps, a deck and a veil. */
static wk_world busy_world(wk_scene *scene)
{
    return world_with(scene,
                      OPTIONS("weather=ZZZZ 211200Z 24012KT 9999 SCT040 SCT110 SCT250 20/10 Q1015",
                              "terrain=builtin", "size=150x86", "quality=draft", "pass=color",
                              "pass=radiance", "pass=transmittance"));
}

static void copy_pass(const wk_renderer *renderer, wk_pass pass, void *to, size_t size)
{
    memcpy(to, wk_renderer_image(renderer, pass).pixels, size);
}

/* Draws it `frames` times with one renderer, and keeps the last. */
static void draw(const wk_world *world, wk_renderer_desc desc, int frames, picture *out)
{
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&desc, &renderer, &err), &err);
    for (int i = 0; i < frames; i++)
        CHECK_OK(wk_render(renderer, world, &err), &err);
    *out = (picture){0};
    copy_pass(renderer, WK_PASS_COLOR, out->colour, sizeof out->colour);
    copy_pass(renderer, WK_PASS_RADIANCE, out->radiance, sizeof out->radiance);
    copy_pass(renderer, WK_PASS_TRANSMITTANCE, out->transmittance, sizeof out->transmittance);
    const wk_stats *stats = wk_renderer_stats(renderer);
    snprintf(out->isa, sizeof out->isa, "%s", stats->isa ? stats->isa : stats->device);
    wk_renderer_destroy(renderer);
}

static void check_agreement(const picture *a, const picture *b, double least_db)
{
    double colour = 1e-9, transmittance = 1e-18;
    for (int i = 0; i < VALUES; i++)
        colour += pow((a->colour[i] - b->colour[i]) / 255.0, 2.0) / VALUES;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        transmittance += pow(a->transmittance[i] - b->transmittance[i], 2.0) / (WIDTH * HEIGHT);
    print_message("%s against %s: %.1f dB\n", b->isa, a->isa, -10.0 * log10(colour));
    CHECK_BETWEEN(-10.0 * log10(colour), least_db, INFINITY);
    CHECK_BETWEEN(-10.0 * log10(transmittance), least_db, INFINITY);
}

static picture first, second;

static void test_threads_and_earlier_frames_change_no_byte(void **state)
{
    const wk_world world = busy_world(*state);
    draw(&world, (wk_renderer_desc){WK_DEVICE_CPU, 1}, 1, &first);
    draw(&world, (wk_renderer_desc){WK_DEVICE_CPU, 7}, 2, &second);
    assert_memory_equal(&first, &second, sizeof first);
}

static void test_instruction_sets_agree(void **state)
{
    static const char *const caps[] = {"avx2", "baseline"};
    const wk_world world = busy_world(*state);
    draw(&world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, 1, &first);
    for (int i = 0; i < WK_COUNT(caps); i++) {
        setenv("WELKIN_ISA", caps[i], 1);
        draw(&world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, 1, &second);
        unsetenv("WELKIN_ISA");
        check_agreement(&first, &second, 45.0);
    }
    assert_string_equal(second.isa, "baseline");
}

static void test_the_gpu_agrees(void **state)
{
    need_gpu();
    const wk_world world = busy_world(*state);
    draw(&world, (wk_renderer_desc){WK_DEVICE_CPU, 0}, 1, &first);
    draw(&world, (wk_renderer_desc){WK_DEVICE_GPU, 0}, 1, &second);
    assert_string_equal(second.isa, "gpu");
    check_agreement(&first, &second, 38.0);
}

static GLenum GLAPIENTRY say_reset(void)
{
    return GL_UNKNOWN_CONTEXT_RESET;
}

/* A driver tells of a reset only for a while, but the buffers stay lost. */
static void test_a_lost_gpu_draws_no_picture(void **state)
{
    need_gpu();
    const wk_world world = busy_world(*state);
    wk_error err;
    wk_renderer *renderer;
    CHECK_OK(wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_GPU, 0}, &renderer, &err), &err);
    const PFNGLGETGRAPHICSRESETSTATUSARBPROC usual = epoxy_glGetGraphicsResetStatusARB;
    epoxy_glGetGraphicsResetStatusARB = say_reset;
    const wk_status status = wk_render(renderer, &world, &err);
    epoxy_glGetGraphicsResetStatusARB = usual;
    check_failure(status, &err, "was reset");
    assert_int_equal(wk_render(renderer, &world, &err), WK_ERR_DEVICE);
    wk_renderer_destroy(renderer);
}

static void test_an_unknown_instruction_set_is_refused(void **state)
{
    (void)state;
    wk_error err;
    wk_renderer *renderer;
    setenv("WELKIN_ISA", "sse9", 1);
    const wk_status status =
        wk_renderer_create(&(wk_renderer_desc){WK_DEVICE_CPU, 0}, &renderer, &err);
    unsetenv("WELKIN_ISA");
    check_failure(status, &err, "sse9");
    assert_null(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(test_threads_and_earlier_frames_change_no_byte),
        SCENE_TEST(test_instruction_sets_agree),
        SCENE_TEST(test_the_gpu_agrees),
        SCENE_TEST(test_a_lost_gpu_draws_no_picture),
        cmocka_unit_test(test_an_unknown_instruction_set_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
