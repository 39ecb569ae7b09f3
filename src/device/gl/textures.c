#include "device/gl/textures.h"

#include "base/error.h"
#include "device/gl/gl.h"

#include <float.h>
#include <stdio.h>

#define MOST_HALF 65504.0f

static GLint level_has(GLenum property)
{
    GLint value = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, property, &value);
    return value;
}

static void give_storage(int width, int height, int channels)
{
    glTexImage2D(GL_TEXTURE_2D, 0, channels == 1 ? GL_R32F : GL_RGBA32F, width, height, 0, GL_RGBA,
                 GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

wk_status wk_gl_texture_check(unsigned name, const char *what, int width, int height, int channels,
                              wk_gl_texture *out, wk_error *err)
{
    GLint bound = 0;
    glBindTexture(GL_TEXTURE_2D, name);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    if ((GLuint)bound != name)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the %s texture is %u; expected a GL_TEXTURE_2D of the current context",
                       what, name);
    if (channels > 0 && level_has(GL_TEXTURE_WIDTH) == 0)
        give_storage(width, height, channels);
    if (level_has(GL_TEXTURE_WIDTH) != width || level_has(GL_TEXTURE_HEIGHT) != height)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the %s texture is %dx%d; expected %dx%d", what,
                       level_has(GL_TEXTURE_WIDTH), level_has(GL_TEXTURE_HEIGHT), width, height);

    const GLenum format = (GLenum)level_has(GL_TEXTURE_INTERNAL_FORMAT);
    const bool is_half = format == GL_RGBA16F || format == GL_R16F;
    *out = (wk_gl_texture){name,
                           format,
                           width,
                           height,
                           level_has(GL_TEXTURE_DEPTH_SIZE) > 0,
                           is_half ? MOST_HALF : FLT_MAX};
    const bool is_red = format == GL_R32F || format == GL_R16F;
    if (channels == 0 ? out->is_depth || level_has(GL_TEXTURE_RED_TYPE) == GL_FLOAT
                      : format == GL_RGBA32F || format == GL_RGBA16F || (is_red && channels == 1))
        return WK_OK;
    return WK_FAIL(err, WK_ERR_ARGUMENT, "the %s texture has the format 0x%x; expected %s", what,
                   format,
                   channels == 0 ? "one of depth or of floats" : "GL_RGBA32F or GL_RGBA16F");
}

void wk_gl_texture_read(const wk_gl_texture *texture, float *values)
{
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glGetTexImage(GL_TEXTURE_2D, 0, texture->is_depth ? GL_DEPTH_COMPONENT : GL_RED, GL_FLOAT,
                  values);
}

void wk_gl_texture_write(const wk_gl_texture *texture, int first_row, int rows, const float *rgba)
{
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first_row, texture->width, rows, GL_RGBA, GL_FLOAT, rgba);
}

static const char fetch_source[] =
    "layout(binding = 0) uniform sampler2D depth;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
    "    if (all(lessThan(at, size)))\n"
    "        words[(HOSTED_DEPTH * size.y + at.y) * size.x + at.x] =\n"
    "            floatBitsToUint(texelFetch(depth, at, 0).r);\n"
    "}\n";

/* The inverse of hosted_word in kernels/view/hosted.h. */
static const char deliver_source[] =
    "layout(binding = 0) writeonly uniform image2D image;\n"
    "layout(location = 1) uniform bool is_transmittance;\n"
    "layout(location = 2) uniform float most;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
    "    if (any(greaterThanEqual(at, size))) return;\n"
    "    int i = (size.y - 1 - at.y) * size.x + at.x, plane = size.x * size.y;\n"
    "    uvec3 three = uvec3(words[i], words[i + plane], words[i + 2 * plane]);\n"
    "    vec3 roots = vec3(three & ROOT_MOST) / float(ROOT_MOST);\n"
    "    vec3 radiance = min(uintBitsToFloat((three & ~ROOT_MOST) >> 1), most);\n"
    "    imageStore(image, at, vec4(is_transmittance ? roots * roots : radiance, 1.0));\n"
    "}\n";

static wk_status compile(const char *body, unsigned *program, wk_error *err)
{
    char head[320];
    snprintf(head, sizeof head,
             "#version 430\n#define HOSTED_DEPTH %d\n#define ROOT_MOST %du\n"
             "layout(local_size_x = 8, local_size_y = 8) in;\n"
             "layout(std430, binding = %d) buffer hosted { uint words[]; };\n"
             "layout(location = 0) uniform ivec2 size;\n",
             HOSTED_DEPTH, HOSTED_ROOT_MOST, WK_BUFFER_hosted);
    return wk_gl_compile((const char *const[]){head, body}, 2, program, err);
}

wk_status wk_gl_ferry_create(wk_gl_ferry *ferry, wk_error *err)
{
    /* A sampler of our own neither compares depths nor wants mipmaps. */
    glGenSamplers(1, &ferry->sampler);
    glSamplerParameteri(ferry->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(ferry->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    WK_TRY(compile(fetch_source, &ferry->fetch, err));
    return compile(deliver_source, &ferry->deliver, err);
}

void wk_gl_ferry_destroy(const wk_gl_ferry *ferry)
{
    glDeleteSamplers(1, &ferry->sampler);
    glDeleteProgram(ferry->fetch);
    glDeleteProgram(ferry->deliver);
}

/* Of the program in use. The host may read what it writes in any way. */
static void dispatch(wk_device *device, const wk_gl_texture *texture)
{
    if (device->status != WK_OK || !wk_gl_device_bind(device, WK_BUFFER_hosted))
        return;
    glUniform2i(0, texture->width, texture->height);
    glDispatchCompute((GLuint)(texture->width + 7) / 8, (GLuint)(texture->height + 7) / 8, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void wk_gl_ferry_fetch_depth(const wk_gl_ferry *ferry, wk_device *device,
                             const wk_gl_texture *texture)
{
    glUseProgram(ferry->fetch);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glBindSampler(0, ferry->sampler);
    dispatch(device, texture);
}

void wk_gl_ferry_deliver(const wk_gl_ferry *ferry, wk_device *device, bool is_transmittance,
                         const wk_gl_texture *texture)
{
    /* An image takes no write while its texture lacks the mipmaps that its filter wants. */
    GLint filter = 0;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    const bool wants_mipmaps = filter != GL_NEAREST && filter != GL_LINEAR;
    if (wants_mipmaps)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glUseProgram(ferry->deliver);
    glUniform1i(1, is_transmittance);
    glUniform1f(2, texture->most);
    glBindImageTexture(0, texture->name, 0, GL_FALSE, 0, GL_WRITE_ONLY, texture->format);
    dispatch(device, texture);
    if (wants_mipmaps)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
}
