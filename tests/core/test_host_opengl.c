/* Textures in a host's own context, which is left as it was. With the argument "gpu", frames are
 * also drawn by compute shaders in it; llvmpipe takes a minute to compile those. */
#include "device/gl/context.h"
#include "support/host.h"

#define MOST_SETTINGS 128
#define UNITS 6

static wk_gl_context context;
static wk_device_kind drawing_device = WK_DEVICE_CPU;

static int open_context(void **state)
{
    (void)state;
    if (wk_gl_context_create(true, &context, NULL) != WK_OK)
        context.context = EGL_NO_CONTEXT;
    return 0;
}

static int close_context(void **state)
{
    (void)state;
    if (context.context != EGL_NO_CONTEXT)
        wk_gl_context_destroy(&context);
    return 0;
}

static void need_context(void)
{
    need_gpu();
    if (context.context != EGL_NO_CONTEXT)
        return;
    print_message("skipped: there is no OpenGL 4.3 through EGL\n");
    skip();
    abort();
}

static GLuint make_texture(GLenum format, int width, int height)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    return name;
}

/* Binds something of the host's wherever welkin binds, and leaves it an error to read. */
static void clutter(void)
{
    static const char *const source = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    GLuint buffers[2], sampler;
    glGenBuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindBuffer(i ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, buffers[i]);
        glBufferData(i ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, 4096, NULL, GL_STATIC_DRAW);
    }
    for (GLuint slot = 0; slot < 16; slot += 3)
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, slot, buffers[0], 256, 16 + 16 * slot);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 7, buffers[1]);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffers[0], 512, 64);
    glBindBuffer(GL_UNIFORM_BUFFER, buffers[1]);
    glBindImageTexture(0, make_texture(GL_RGBA8, 4, 4), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    glGenSamplers(1, &sampler);
    GLuint volume;
    glGenTextures(1, &volume);
    for (GLuint unit = 0; unit < UNITS; unit += 2) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_3D, volume);
        glBindSampler(unit, sampler);
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
    glPixelStorei(GL_PACK_SKIP_ROWS, 2);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glActiveTexture(GL_TEXTURE3);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glEnable(GL_RED);
}

/* Takes the error, and undoes what would spoil the test's own transfers. */
static void tidy(void)
{
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glActiveTexture(GL_TEXTURE0);
}

typedef struct settings {
    GLint64 values[MOST_SETTINGS];
} settings;

static settings read_settings(void)
{
    static const GLenum plain[] = {GL_ACTIVE_TEXTURE,
                                   GL_CURRENT_PROGRAM,
                                   GL_PIXEL_PACK_BUFFER_BINDING,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_UNIFORM_BUFFER_BINDING,
                                   GL_SHADER_STORAGE_BUFFER_BINDING,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_PACK_SKIP_ROWS,
                                   GL_PACK_ALIGNMENT,
                                   GL_TEXTURE_BINDING_2D};
    static const GLenum indexed[] = {GL_SHADER_STORAGE_BUFFER_BINDING,
                                     GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE,
                                     GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START};
    settings found = {0};
    GLint64 *next = found.values;
    for (int i = 0; i < WK_COUNT(plain); i++)
        glGetInteger64v(plain[i], next++);
    for (int i = 0; i < 16 * WK_COUNT(indexed); i++)
        glGetInteger64i_v(indexed[i / 16], (GLuint)i % 16, next++);
    glGetInteger64i_v(GL_IMAGE_BINDING_NAME, 0, next++);
    glGetInteger64i_v(GL_IMAGE_BINDING_FORMAT, 0, next++);
    for (GLenum unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetInteger64v(GL_TEXTURE_BINDING_2D, next++);
        glGetInteger64v(GL_TEXTURE_BINDING_3D, next++);
        glGetInteger64v(GL_SAMPLER_BINDING, next++);
    }
    glActiveTexture((GLenum)found.values[0]);
    return found;
}

static void check_settings(const settings *before)
{
    assert_ptr_equal(eglGetCurrentContext(), context.context);
    const settings now = read_settings();
    assert_memory_equal(&now, before, sizeof now);
}

static void read_texture(GLuint name, GLenum channels, void *to)
{
    glBindTexture(GL_TEXTURE_2D, name);
    glGetTexImage(GL_TEXTURE_2D, 0, channels, GL_FLOAT, to);
}

static void test_textures_hold_what_memory_does(void **state)
{
    need_context();
    const stage *plain = *state;
    static layer expected, found;
    static float depths[PIXELS], shadows[2][16 * 16], surroundings[2][64 * 32 * 3];
    wk_host_view view = view_with(plain, OPTIONS(PLACE, CUMULUS, "look=40,20", "sun=200,30"));
    view.is_bottom_up = true;
    for (int i = 0; i < PIXELS; i++)
        depths[PIXELS - 1 - i] = wall_m(i) > 0.0 ? (float)(1.0 / wall_m(i)) : 0.0f;
    view.depth = (wk_host_depth){WK_DEPTH_REVERSED, 1.0, INFINITY, depths, 0};
    draw_layer(plain, view, &expected);
    assert_true(expected.transmittance[PIXELS - 1][1] == 0.0f &&
                expected.transmittance[0][1] > 0.0f);
    wk_error err;
    const wk_host_point *eye = &view.camera.eye;
    CHECK_OK(wk_host_shadow_map(plain->host, eye, 5e3, 16, (wk_host_image){shadows[0], 0}, &err),
             &err);
    CHECK_OK(wk_host_environment_map(plain->host, 64, (wk_host_image){surroundings[0], 0}, &err),
             &err);

    /* As for a shadow test, and with the default filter, which wants mipmaps. */
    view.depth.values = NULL;
    view.depth.texture = make_texture(GL_DEPTH_COMPONENT32F, WIDTH, HEIGHT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    GLuint names[3];
    glGenTextures(3, names);
    glBindTexture(GL_TEXTURE_2D, view.radiance.texture = names[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, WIDTH, HEIGHT, 0, GL_RGBA, GL_FLOAT, NULL);
    view.transmittance.texture = make_texture(GL_RGBA16F, WIDTH, HEIGHT);
    view.is_bottom_up = false;

    clutter();
    const settings before = read_settings();
    wk_host *host;
    CHECK_OK(wk_host_create(&(wk_host_desc){{drawing_device, 0}, true}, &host, &err), &err);
    CHECK_OK(wk_host_draw(host, plain->scene, &view, &err), &err);
    check_settings(&before);
    CHECK_OK(wk_host_shadow_map(host, eye, 5e3, 16, (wk_host_image){NULL, names[1]}, &err), &err);
    CHECK_OK(wk_host_environment_map(host, 64, (wk_host_image){NULL, names[2]}, &err), &err);
    check_failure(wk_host_environment_map(host, 32, (wk_host_image){NULL, names[2]}, &err), &err,
                  "is 64x32; expected 32x16");
    wk_host_destroy(host);
    check_settings(&before);
    tidy();

    read_texture(view.radiance.texture, GL_RGB, found.radiance);
    read_texture(view.transmittance.texture, GL_RGB, found.transmittance);
    read_texture(names[1], GL_RED, shadows[1]);
    read_texture(names[2], GL_RGB, surroundings[1]);
    /* Half floats have 11 bits; a GPU also rounds in its own way. */
    const double share = drawing_device == WK_DEVICE_CPU ? 1e-3 : 1e-2;
    check_alike(&found, &expected, share);
    CHECK_BETWEEN(difference(shadows[1], shadows[0], WK_COUNT(shadows[0])), 0.0, share);
    /* Each of these is one ray, whose steps through cloud fall elsewhere once hardware
     * interpolates. That noise cancels in squares of them, but for the one ray that meets the sun.
     */
    const int side = drawing_device == WK_DEVICE_CPU ? 1 : 8;
    static float means[2][WK_COUNT(surroundings[0])];
    for (int i = 0; i < 2 * WK_COUNT(means[0]); i++) {
        const int k = i % 2, channel = i / 2 % 3, column = i / 6 % 64, row = i / 6 / 64;
        means[k][(row / side * 64 + column / side) * 3 + channel] +=
            fminf(surroundings[k][i / 2], side > 1 ? 1e5f : INFINITY);
    }
    CHECK_BETWEEN(difference(means[1], means[0], WK_COUNT(means[0])), 0.0, share);
}

static void test_a_gpu_leaves_the_context_as_it_was(void **state)
{
    (void)state;
    need_context();
    clutter();
    const settings before = read_settings();
    for (int shares = 0; shares < 2; shares++) {
        wk_error err;
        wk_host *host;
        CHECK_OK(wk_host_create(&(wk_host_desc){{WK_DEVICE_GPU, 0}, shares}, &host, &err), &err);
        assert_string_equal(wk_host_stats(host)->device, "gpu");
        check_settings(&before);
        wk_host_destroy(host);
        check_settings(&before);
    }
    tidy();
}

static PFNGLGETBUFFERSUBDATAPROC get_data;
static int waits;

static void GLAPIENTRY count_wait(GLenum target, GLintptr first, GLsizeiptr bytes, void *to)
{
    waits += target == GL_SHADER_STORAGE_BUFFER;
    get_data(target, first, bytes, to);
}

/* A low eye in rain needs the ground under it, and the light on its drops. */
static void test_a_steady_live_frame_waits_for_no_result(void **state)
{
    need_context();
    if (drawing_device != WK_DEVICE_GPU) {
        print_message("skipped: it needs the argument gpu\n");
        skip();
    }
    const stage *plain = *state;
    static layer expected, found;
    wk_host_view view = view_with(plain, OPTIONS("weather=rain", "quality=live"));
    view.is_bottom_up = true;
    wk_host_view shared = view;
    shared.radiance.texture = make_texture(GL_RGBA32F, WIDTH, HEIGHT);
    shared.transmittance.texture = make_texture(GL_RGBA32F, WIDTH, HEIGHT);
    wk_error err;
    wk_host *host;
    CHECK_OK(wk_host_create(&(wk_host_desc){{WK_DEVICE_GPU, 0}, true}, &host, &err), &err);
    for (int frame = 0; frame < 6; frame++) {
        if (frame == 2) {
            get_data = epoxy_glGetBufferSubData;
            epoxy_glGetBufferSubData = count_wait;
        }
        CHECK_OK(wk_host_draw(host, plain->scene, &shared, &err), &err);
        draw_layer(plain, view, &expected);
    }
    epoxy_glGetBufferSubData = get_data;
    wk_host_destroy(host);
    assert_int_equal(waits, 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    read_texture(shared.radiance.texture, GL_RGB, found.radiance);
    CHECK_BETWEEN(difference(found.radiance, expected.radiance, 3 * PIXELS), 0.0, 0.03);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "gpu") == 0)
        drawing_device = WK_DEVICE_GPU;
    const struct CMUnitTest tests[] = {
        STAGE_TEST(test_textures_hold_what_memory_does),
        STAGE_TEST(test_a_steady_live_frame_waits_for_no_result),
        cmocka_unit_test(test_a_gpu_leaves_the_context_as_it_was),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
