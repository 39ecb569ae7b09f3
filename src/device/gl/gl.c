/* A GPU as a device: each kernel is a compute shader, compiled when it is first run. */
#include "device/gl/gl.h"

#include "base/error.h"
#include "device/gl/context.h"
#include "device/gl/filters.h"
#include "device/gl/late.h"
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
    bool is_guest; /* in a host's context, and then gl is unused */
    bool is_bound; /* its buffers are in their slots */
    GLuint params;
    wk_gl_layout layout;
    GLuint buffers[WK_STORE_COUNT];
    uint64_t stamps[WK_STORE_COUNT], last_stamp; /* as in filters.h */
    wk_gl_filters filters;
    wk_gl_late news[WK_MOST_VIEWS][WK_NEWS_COUNT];
    GLuint programs[WK_KERNEL_COUNT];
    int features[WK_KERNEL_COUNT]; /* that each was compiled for */
    bool tells_of_resets, is_lost;
} gl_device;

/* A host's errors are its own to read. */
static wk_status check(wk_device *device)
{
    gl_device *gpu = (gl_device *)device;
    if (gpu->is_guest)
        return WK_OK;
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

/* NULL if the context cannot be had, which then sticks as the device's failure. */
static gl_device *enter(wk_device *device)
{
    gl_device *gpu = (gl_device *)device;
    if (!gpu->is_guest && !wk_gl_context_enter(&gpu->gl)) {
        device->status = check(device);
        return NULL;
    }
    for (GLuint slot = 0; !gpu->is_bound && slot < WK_BUFFER_COUNT; slot++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot, gpu->buffers[slot]);
    gpu->is_bound = true;
    return gpu;
}

bool wk_gl_device_bind(wk_device *device, wk_buffer buffer)
{
    const gl_device *gpu = enter(device);
    if (gpu)
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, gpu->buffers[buffer]);
    return gpu != NULL;
}

static void outdate(wk_device *device, wk_buffer buffer)
{
    gl_device *gpu = (gl_device *)device;
    gpu->stamps[buffer] = ++gpu->last_stamp;
}

static wk_status allocate(wk_device *device, wk_buffer buffer, size_t words)
{
    if (!wk_gl_device_bind(device, buffer))
        return device->status;
    outdate(device, buffer);
    GLint64 bytes = 0;
    glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)words * 4, NULL, GL_DYNAMIC_COPY);
    glGetBufferParameteri64v(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &bytes);
    WK_TRY(check(device));
    return bytes == (GLint64)words * 4
               ? WK_OK
               : WK_FAIL(&device->error, WK_ERR_MEMORY, "%s is out of memory", device->name);
}

static void write_words(wk_device *device, wk_buffer buffer, size_t offset, size_t words,
                        const void *from)
{
    outdate(device, buffer);
    if (wk_gl_device_bind(device, buffer))
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset * 4, (GLsizeiptr)words * 4,
                        from);
}

static void read_words(wk_device *device, wk_buffer buffer, size_t offset, size_t words, void *to)
{
    if (wk_gl_device_bind(device, buffer)) {
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset * 4, (GLsizeiptr)words * 4,
                           to);
        device->status = check(device);
    }
    if (device->status != WK_OK)
        memset(to, 0, words * 4);
}

static void read_news(wk_device *device, wk_news news, wk_buffer buffer, size_t offset,
                      size_t words, void *to)
{
    wk_gl_device_bind(device, buffer);
    wk_gl_read_late(&((gl_device *)device)->news[device->live_view][news], device->live_frame,
                    offset, words, to);
}

static void swap(wk_device *device, wk_buffer a, wk_buffer b)
{
    gl_device *gpu = (gl_device *)device;
    const GLuint first = gpu->buffers[a];
    gpu->buffers[a] = gpu->buffers[b];
    gpu->buffers[b] = first;
    const uint64_t stamp = gpu->stamps[a];
    gpu->stamps[a] = gpu->stamps[b];
    gpu->stamps[b] = stamp;
    gpu->is_bound = false;
}

wk_status wk_gl_compile(const char *const *sources, int count, GLuint *program, wk_error *err)
{
    const GLuint made = glCreateShaderProgramv(GL_COMPUTE_SHADER, count, sources);
    GLint linked = 0;
    glGetProgramiv(made, GL_LINK_STATUS, &linked);
    if (linked) {
        *program = made;
        return WK_OK;
    }
    char log[320] = "";
    glGetProgramInfoLog(made, sizeof log, NULL, log);
    glDeleteProgram(made);
    return WK_FAIL(err, WK_ERR_DEVICE, "%s cannot compile a kernel: %s",
                   (const char *)glGetString(GL_RENDERER), log);
}

static wk_status compile(gl_device *gpu, wk_kernel kernel, int features)
{
#define MAIN_OF(name, shape) "void main() { RUN(" #name ") }\n",
    static const char *const mains[] = {WK_KERNELS(MAIN_OF)};
    char head[80];
    snprintf(head, sizeof head, "#version 430\n#define FEATURES %d\n#define FILTERS %d\n", features,
             wk_gl_kernel_filters(kernel));
    const char *const source[] = {head, wk_shader_source, mains[kernel]};
    const GLuint before = gpu->programs[kernel];
    WK_TRY(wk_gl_compile(source, 3, &gpu->programs[kernel], &gpu->base.error));
    glDeleteProgram(before);
    gpu->features[kernel] = features;
    return WK_OK;
}

static wk_status run(wk_device *device, wk_kernel kernel, const wk_params *params, int width,
                     int top, int end)
{
    gl_device *gpu = enter(device);
    if (!gpu)
        return device->status;
    if (!gpu->programs[kernel] || gpu->features[kernel] != params->features)
        WK_TRY(compile(gpu, kernel, params->features));
    if (wk_gl_kernel_filters(kernel))
        WK_TRY(wk_gl_filters_bind(&gpu->filters, params, gpu->stamps, &device->error));
    for (int buffer = 0; buffer < WK_BUFFER_COUNT; buffer++)
        if (wk_gl_kernel_outdates(kernel) >> buffer & 1)
            outdate(device, (wk_buffer)buffer);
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

/* A guest does not wait: the host's own commands follow ours in order. */
static wk_status finish(wk_device *device)
{
    gl_device *gpu = (gl_device *)device;
    gpu->is_bound = !gpu->is_guest && gpu->is_bound;
    if (!gpu->gl.is_entered)
        return WK_OK;
    glFinish();
    const wk_status status = device->status == WK_OK ? check(device) : WK_OK;
    wk_gl_context_leave(&gpu->gl);
    return status;
}

static void wait_as_guest(wk_device *device)
{
    (void)device;
    glFinish();
}

/* A context takes its buffers and programs with it. */
static void destroy(wk_device *device)
{
    gl_device *gpu = (gl_device *)device;
    if (!gpu->is_guest) {
        wk_gl_context_destroy(&gpu->gl);
    } else if (wk_gl_context_check_host(NULL) == WK_OK) {
        wk_gl_filters_destroy(&gpu->filters);
        for (int i = 0; i < WK_MOST_VIEWS * WK_NEWS_COUNT; i++)
            glDeleteBuffers(1, &gpu->news[i / WK_NEWS_COUNT][i % WK_NEWS_COUNT].buffer);
        glDeleteBuffers(1, &gpu->params);
        glDeleteBuffers(WK_STORE_COUNT, gpu->buffers);
        for (int kernel = 0; kernel < WK_KERNEL_COUNT; kernel++)
            glDeleteProgram(gpu->programs[kernel]);
    }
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

/* In a context that it takes over, or else in the host's. */
static wk_status create(wk_gl_context *own, wk_device **out, wk_error *err)
{
    gl_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        if (own)
            wk_gl_context_destroy(own);
        return WK_FAIL_MEMORY(err);
    }
    gpu->is_guest = !own;
    if (own)
        gpu->gl = *own;
    gpu->base = (wk_device){.allocate = allocate,
                            .write = write_words,
                            .read = read_words,
                            .read_news = own ? NULL : read_news,
                            .swap = swap,
                            .run = run,
                            .finish = finish,
                            .wait = own ? NULL : wait_as_guest,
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

wk_status wk_gl_device_create(bool allow_software, wk_device **out, wk_error *err)
{
    wk_gl_context gl;
    WK_TRY(wk_gl_context_create(allow_software, &gl, err));
    return create(&gl, out, err);
}

wk_status wk_gl_guest_create(wk_device **out, wk_error *err)
{
    return create(NULL, out, err);
}
