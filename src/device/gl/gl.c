/* A GPU as a device: each kernel is a compute shader, compiled when it is first run. */
#include "base/error.h"
#include "device/device.h"
#include "device/gl/context.h"
#include "device/gl/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define GROUP_SIDE 8 /* local_size in lanes.glsl */

/* Desktop drivers reset a GPU that spends seconds on one dispatch. */
#define MAX_DISPATCH_POINTS (1 << 20)

extern const char wk_shader_source[];

typedef struct gl_device {
    wk_device base;
    wk_gl_context gl;
    GLuint params;
    wk_gl_layout layout;
    GLuint buffers[WK_STORE_COUNT];
    GLuint programs[WK_KERNEL_COUNT];
    int features[WK_KERNEL_COUNT]; /* that each was compiled for */
    bool tells_of_resets, is_lost;
} gl_device;

static gl_device *enter(wk_device *device)
{
    gl_device *gpu = (gl_device *)device;
    wk_gl_context_enter(&gpu->gl);
    return gpu;
}

static wk_status check(wk_device *device)
{
    gl_device *gpu = (gl_device *)device;
    /* A context that is lost may refuse to become current, and then every call does nothing. */
    const GLenum code = eglGetCurrentContext() == gpu->gl.context ? glGetError() : GL_CONTEXT_LOST;
    gpu->is_lost = gpu->is_lost || code == GL_CONTEXT_LOST ||
                   (gpu->tells_of_resets && glGetGraphicsResetStatusARB() != GL_NO_ERROR);
    if (gpu->is_lost)
        return WK_FAIL(&device->error, WK_ERR_DEVICE,
                       "%s was reset or removed; start again, or use --device cpu", device->name);
    if (code == GL_NO_ERROR)
        return WK_OK;
    if (code == GL_OUT_OF_MEMORY)
        return WK_FAIL(&device->error, WK_ERR_MEMORY, "%s is out of memory", device->name);
    return WK_FAIL(&device->error, WK_ERR_DEVICE, "%s failed with OpenGL error 0x%x", device->name,
                   code);
}

static void bind(wk_device *device, wk_buffer buffer)
{
    const GLuint name = enter(device)->buffers[buffer];
    if (buffer < WK_BUFFER_COUNT)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, buffer, name);
    else
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, name);
}

static wk_status allocate(wk_device *device, wk_buffer buffer, size_t words)
{
    bind(device, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)words * 4, NULL, GL_DYNAMIC_COPY);
    return check(device);
}

static void write_words(wk_device *device, wk_buffer buffer, size_t offset, size_t words,
                        const void *from)
{
    bind(device, buffer);
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset * 4, (GLsizeiptr)words * 4, from);
}

static void read_words(wk_device *device, wk_buffer buffer, size_t offset, size_t words, void *to)
{
    bind(device, buffer);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset * 4, (GLsizeiptr)words * 4, to);
    device->status = check(device);
    if (device->status != WK_OK)
        memset(to, 0, words * 4);
}

static void swap(wk_device *device, wk_buffer a, wk_buffer b)
{
    GLuint *buffers = ((gl_device *)device)->buffers;
    const GLuint first = buffers[a];
    buffers[a] = buffers[b];
    buffers[b] = first;
    bind(device, a);
    bind(device, b);
}

static wk_status compile(gl_device *gpu, wk_kernel kernel, int features)
{
#define MAIN_OF(name, shape) "void main() { RUN(" #name ") }\n",
    static const char *const mains[] = {WK_KERNELS(MAIN_OF)};
    char head[64];
    snprintf(head, sizeof head, "#version 430\n#define FEATURES %d\n", features);
    const char *const source[] = {head, wk_shader_source, mains[kernel]};
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 3, source);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) {
        glDeleteProgram(gpu->programs[kernel]);
        gpu->programs[kernel] = program;
        gpu->features[kernel] = features;
        return WK_OK;
    }
    char log[320] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    glDeleteProgram(program);
    return WK_FAIL(&gpu->base.error, WK_ERR_DEVICE, "%s cannot compile a kernel: %s",
                   gpu->base.name, log);
}

static wk_status run(wk_device *device, wk_kernel kernel, const wk_params *params, int width,
                     int top, int end)
{
    gl_device *gpu = enter(device);
    if (!gpu->programs[kernel] || gpu->features[kernel] != params->features)
        WK_TRY(compile(gpu, kernel, params->features));
    glUseProgram(gpu->programs[kernel]);
    int32_t block[WK_BLOCK_WORDS];
    wk_gl_layout_spread(&gpu->layout, params, block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, gpu->params);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, block, GL_STREAM_DRAW);

    const int band = (MAX_DISPATCH_POINTS / width / GROUP_SIDE + 1) * GROUP_SIDE;
    for (; top < end; top += band) {
        const int rows = end - top < band ? end - top : band;
        glUniform3i(0, width, top, top + rows);
        glDispatchCompute((GLuint)(width + GROUP_SIDE - 1) / GROUP_SIDE,
                          (GLuint)(rows + GROUP_SIDE - 1) / GROUP_SIDE, 1);
        glFlush();
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return check(device);
}

static wk_status finish(wk_device *device)
{
    gl_device *gpu = enter(device);
    glFinish();
    const wk_status status = device->status == WK_OK ? check(device) : WK_OK;
    wk_gl_context_leave(&gpu->gl);
    return status;
}

/* The context takes its buffers and programs with it. */
static void destroy(wk_device *device)
{
    wk_gl_context_destroy(&((gl_device *)device)->gl);
    free(device);
}

/* From a kernel that every picture needs. A driver that fails here is passed over by "auto". */
static wk_status learn_layout(gl_device *gpu)
{
    WK_TRY(compile(gpu, WK_KERNEL_tabulate_air, 0));
    if (wk_gl_layout_learn(gpu->programs[WK_KERNEL_tabulate_air], &gpu->layout))
        return WK_OK;
    return WK_FAIL(&gpu->base.error, WK_ERR_DEVICE, "%s lays out uniform blocks in an unknown way",
                   gpu->base.name);
}

wk_status wk_gl_device_create(bool allow_software, wk_device **out, wk_error *err)
{
    wk_gl_context gl;
    WK_TRY(wk_gl_context_create(allow_software, &gl, err));
    gl_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        wk_gl_context_destroy(&gl);
        return WK_FAIL_MEMORY(err);
    }
    gpu->gl = gl;
    gpu->base = (wk_device){.allocate = allocate,
                            .write = write_words,
                            .read = read_words,
                            .swap = swap,
                            .run = run,
                            .finish = finish,
                            .destroy = destroy,
                            .kind = "gpu"};
    snprintf(gpu->base.name, sizeof gpu->base.name, "%s", (const char *)glGetString(GL_RENDERER));
    gpu->tells_of_resets = epoxy_has_gl_extension("GL_ARB_robustness");
    glGenBuffers(1, &gpu->params);
    glGenBuffers(WK_STORE_COUNT, gpu->buffers);
    GLint64 most_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
    gpu->base.most_words = MAX((size_t)most_bytes / 4, WK_BUFFER_MAX_WORDS);
    gpu->base.status = learn_layout(gpu);
    /* A shader may name a buffer that its scene never reads; it must still be bound. */
    for (int buffer = 0; buffer < WK_STORE_COUNT; buffer++)
        wk_device_reserve(&gpu->base, (wk_buffer)buffer, 16);
    const wk_status status = wk_device_finish(&gpu->base, err);
    if (status == WK_OK)
        *out = &gpu->base;
    else
        destroy(&gpu->base);
    return status;
}
