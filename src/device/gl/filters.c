#include "device/gl/filters.h"

#include "base/error.h"
#include "base/hash.h"
#include "device/gl/gl.h"

#include <stdio.h>
#include <sys/param.h>

#define TEXT_OF(x) #x
#define TEXT(x) TEXT_OF(x)

/* A stack of square slices in a buffer, and where it goes in the texture. */
typedef struct stack {
    int first, side, slices;
    int column, slice;
} stack;

/* The stacks of one texture; those that it does not use have no slices. */
typedef struct layout {
    stack stacks[CLOUD_LAYERS];
} layout;

static void lay_out_cubes(const wk_params *params, layout *out)
{
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        if (layer->form != FORM_VOLUME || layer->volume.lobe_m > 0.0f)
            out->stacks[0] = (stack){.side = LOBE_SIDE, .slices = LOBE_SIDE};
    }
}

static void lay_out_maps(const wk_params *params, layout *out)
{
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        if (layer->form != FORM_VOLUME)
            out->stacks[i] = (stack){layer->map_first, layer->nest.size, layer->nest.levels,
                                     .slice = layer->first_slice};
    }
}

static stack field_of(const wk_params *params, const wk_nest *nest)
{
    return (stack){.side = nest->size, .slices = nest->levels * params->light.node_count};
}

static void lay_out_beam(const wk_params *params, layout *out)
{
    if (params->medium.layer_count > 0)
        out->stacks[0] = field_of(params, &params->light.beam_nest);
}

static void lay_out_means(const wk_params *params, layout *out)
{
    out->stacks[0] = field_of(params, &params->light.diffuse_nest);
}

/* The planes stand side by side. */
static void lay_out_moments(const wk_params *params, layout *out)
{
    const stack field = field_of(params, &params->light.diffuse_nest);
    for (int i = 0; i < DIFFUSE_WORDS - 1; i++)
        out->stacks[i] = (stack){(i + 1) * field.side * field.side * field.slices, field.side,
                                 field.slices, .column = i * field.side};
}

#define TWO_FLOATS "uintBitsToFloat(uvec4(words[i] & 0xffff0000u, words[i] << 16, 0, 0))"

/* `value` is GLSL for the texel `at`, whose word would be words[i] in a plain stack. Each undoes a
 * packing: that of pack_lobes, pack_pattern, pack_two or to_byte. */
static const struct copy {
    wk_buffer buffer;
    GLenum format, wrap;
    void (*lay_out)(const wk_params *, layout *);
    const char *value;
} copies[WK_GL_FILTERS] = {
    {WK_BUFFER_cloud_noise, GL_RG16F, GL_REPEAT, lay_out_cubes,
     "vec4(lobe(at, 0), lobe(at, " TEXT(CUBE_OF_WISPS) "), 0, 0)"},
    {WK_BUFFER_cloud_maps, GL_RGBA16F, GL_CLAMP_TO_EDGE, lay_out_maps,
     "vec4(clamp(uintBitsToFloat(words[i] & 0xffff0000u), -6.0e4, 6.0e4), vec2(words[i] >> 6 & "
     "1023u, words[i] & 63u) / vec2(1023, 63), 0)"},
    {WK_BUFFER_sun_depths, GL_RG16F, GL_CLAMP_TO_EDGE, lay_out_beam, TWO_FLOATS},
    {WK_BUFFER_light_field, GL_RG32F, GL_CLAMP_TO_EDGE, lay_out_means, TWO_FLOATS},
    {WK_BUFFER_light_field, GL_RGBA8, GL_CLAMP_TO_EDGE, lay_out_moments,
     "unpackUnorm4x8(words[i])"},
};

static wk_status compile_copier(const struct copy *copy, GLuint *program, wk_error *err)
{
    char source[1400];
    snprintf(source, sizeof source,
             "#version 430\n"
             "layout(local_size_x = 8, local_size_y = 8) in;\n"
             "layout(std430, binding = %d) buffer source { uint words[]; };\n"
             "layout(binding = 0) writeonly uniform image3D image;\n"
             "layout(location = 0) uniform ivec4 stack; /* first, side, column, slice */\n"
             "float lobe(ivec3 at, int cube) {\n"
             "    ivec2 post = at.xy / %d, within = at.xy - post * %d;\n"
             "    int word = cube + (post.x * %d + post.y) * %d + at.z * 4 + within.y;\n"
             "    return unpackUnorm4x8(words[word])[within.x];\n"
             "}\n"
             "void main() {\n"
             "    ivec3 at = ivec3(gl_GlobalInvocationID);\n"
             "    if (max(at.x, at.y) >= stack.y) return;\n"
             "    int i = stack.x + (at.z * stack.y + at.y) * stack.y + at.x;\n"
             "    imageStore(image, at + ivec3(stack.z, 0, stack.w), %s);\n"
             "}\n",
             copy->buffer, LOBE_POST, LOBE_POST, LOBE_POSTS, POST_WORDS, copy->value);
    return wk_gl_compile((const char *const[]){source}, 1, program, err);
}

/* Of the active unit. A texture only grows, so that a steady view allocates none. */
static void make_room(wk_gl_filter *filter, const struct copy *copy, const layout *wanted)
{
    int size[3] = {MAX(filter->size[0], 1), MAX(filter->size[1], 1), MAX(filter->size[2], 1)};
    for (const stack *s = wanted->stacks; s < wanted->stacks + CLOUD_LAYERS; s++) {
        size[0] = MAX(size[0], s->column + s->side);
        size[1] = MAX(size[1], s->side);
        size[2] = MAX(size[2], s->slice + s->slices);
    }
    if (memcmp(size, filter->size, sizeof size) == 0)
        return;
    memcpy(filter->size, size, sizeof size);
    glDeleteTextures(1, &filter->texture);
    glGenTextures(1, &filter->texture);
    glBindTexture(GL_TEXTURE_3D, filter->texture);
    glTexStorage3D(GL_TEXTURE_3D, 1, copy->format, size[0], size[1], size[2]);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_S, (GLint)copy->wrap);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_T, (GLint)copy->wrap);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, (GLint)copy->wrap);
}

static void fill(const wk_gl_filter *filter, const struct copy *copy, const layout *wanted)
{
    glUseProgram(filter->copier);
    glBindImageTexture(0, filter->texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, copy->format);
    for (const stack *s = wanted->stacks; s < wanted->stacks + CLOUD_LAYERS; s++) {
        if (s->slices == 0)
            continue;
        glUniform4i(0, s->first, s->side, s->column, s->slice);
        glDispatchCompute((GLuint)howmany(s->side, 8), (GLuint)howmany(s->side, 8),
                          (GLuint)s->slices);
    }
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

wk_status wk_gl_filters_bind(wk_gl_filters *filters, const wk_params *params,
                             const uint64_t stamps[WK_BUFFER_COUNT], wk_error *err)
{
    /* Unit 0 is left the active one. */
    for (int i = WK_GL_FILTERS - 1; i >= 0; i--) {
        wk_gl_filter *filter = &filters->each[i];
        const struct copy *copy = &copies[i];
        glActiveTexture(GL_TEXTURE0 + (GLenum)i);
        layout wanted = {0};
        copy->lay_out(params, &wanted);
        const uint64_t key = WK_HASH(WK_HASH(WK_HASH_START, stamps[copy->buffer]), wanted);
        if (key != filter->key) {
            if (!filter->copier)
                WK_TRY(compile_copier(copy, &filter->copier, err));
            make_room(filter, copy, &wanted);
            fill(filter, copy, &wanted);
            filter->key = key;
        }
        glBindTexture(GL_TEXTURE_3D, filter->texture);
        glBindSampler((GLuint)i, 0);
    }
    return WK_OK;
}

bool wk_gl_kernel_filters(wk_kernel kernel)
{
    return kernel == WK_KERNEL_add_sky || kernel == WK_KERNEL_add_ground ||
           kernel == WK_KERNEL_renew_sky || kernel == WK_KERNEL_renew_ground;
}

unsigned wk_gl_kernel_outdates(wk_kernel kernel)
{
#define OF_CLOUDS(name, shape)                                                                     \
    [WK_KERNEL_##name] = 1u << WK_BUFFER_cloud_noise | 1u << WK_BUFFER_cloud_maps,
#define OF_LIGHT(name, shape)                                                                      \
    [WK_KERNEL_##name] =                                                                           \
        1u << WK_BUFFER_sun_depths | 1u << WK_BUFFER_light_field | 1u << WK_BUFFER_scratch,
    static const unsigned buffers[WK_KERNEL_COUNT] = {WK_KERNELS_clouds(OF_CLOUDS)
                                                          WK_KERNELS_light(OF_LIGHT)};
    return buffers[kernel];
}

void wk_gl_filters_destroy(const wk_gl_filters *filters)
{
    for (int i = 0; i < WK_GL_FILTERS; i++) {
        glDeleteTextures(1, &filters->each[i].texture);
        glDeleteProgram(filters->each[i].copier);
    }
}
