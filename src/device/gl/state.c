#include "device/gl/state.h"

#include "base/numbers.h"

static const struct {
    GLenum name;
    GLint ours;
} pixel_settings[WK_GL_PIXEL_SETTINGS] = {
    {GL_PACK_SWAP_BYTES, 0},   {GL_UNPACK_SWAP_BYTES, 0},  {GL_PACK_ROW_LENGTH, 0},
    {GL_UNPACK_ROW_LENGTH, 0}, {GL_PACK_SKIP_ROWS, 0},     {GL_UNPACK_SKIP_ROWS, 0},
    {GL_PACK_SKIP_PIXELS, 0},  {GL_UNPACK_SKIP_PIXELS, 0}, {GL_PACK_ALIGNMENT, 4},
    {GL_UNPACK_ALIGNMENT, 4},
};

static wk_gl_range range_at(GLenum binding, GLenum start, GLenum size, GLuint index)
{
    wk_gl_range range = {0};
    glGetIntegeri_v(binding, index, &range.name);
    glGetInteger64i_v(start, index, &range.start);
    glGetInteger64i_v(size, index, &range.size);
    return range;
}

static void bind_range(GLenum target, GLuint index, wk_gl_range range)
{
    if (range.name && range.size > 0)
        glBindBufferRange(target, index, (GLuint)range.name, range.start, range.size);
    else
        glBindBufferBase(target, index, (GLuint)range.name);
}

static void save_computing(wk_gl_state *state)
{
    /* In the order of glBindImageTexture's arguments. */
    static const GLenum image[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                   GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                   GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
    glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    for (int unit = WK_GL_FILTERS - 1; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glGetIntegerv(GL_TEXTURE_BINDING_3D, &state->volumes[unit]);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
    }
    glGetIntegerv(GL_UNIFORM_BUFFER_BINDING, &state->uniform_buffer);
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &state->storage_buffer);
    state->uniforms =
        range_at(GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE, 0);
    for (GLuint i = 0; i < WK_BUFFER_COUNT; i++)
        state->storage[i] =
            range_at(GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                     GL_SHADER_STORAGE_BUFFER_SIZE, i);
    for (int i = 0; i < WK_COUNT(image); i++)
        glGetIntegeri_v(image[i], 0, &state->image[i]);
}

/* Binding to an index binds to the target too, so that comes last. */
static void restore_computing(const wk_gl_state *state)
{
    glUseProgram((GLuint)state->program);
    for (int unit = WK_GL_FILTERS - 1; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(GL_TEXTURE_3D, (GLuint)state->volumes[unit]);
        glBindSampler((GLuint)unit, (GLuint)state->samplers[unit]);
    }
    bind_range(GL_UNIFORM_BUFFER, 0, state->uniforms);
    for (GLuint i = 0; i < WK_BUFFER_COUNT; i++)
        bind_range(GL_SHADER_STORAGE_BUFFER, i, state->storage[i]);
    glBindBuffer(GL_UNIFORM_BUFFER, (GLuint)state->uniform_buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)state->storage_buffer);
    const GLint *image = state->image;
    glBindImageTexture(0, (GLuint)image[0], image[1], (GLboolean)image[2], image[3],
                       (GLenum)image[4], (GLenum)image[5]);
}

void wk_gl_state_save(bool computes, wk_gl_state *state)
{
    *state = (wk_gl_state){.computes = computes};
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    glActiveTexture(GL_TEXTURE0);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &state->texture);
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &state->pack_buffer);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < WK_GL_PIXEL_SETTINGS; i++) {
        glGetIntegerv(pixel_settings[i].name, &state->pixel_store[i]);
        glPixelStorei(pixel_settings[i].name, pixel_settings[i].ours);
    }
    if (computes)
        save_computing(state);
}

void wk_gl_state_restore(const wk_gl_state *state)
{
    if (state->computes)
        restore_computing(state);
    for (int i = 0; i < WK_GL_PIXEL_SETTINGS; i++)
        glPixelStorei(pixel_settings[i].name, state->pixel_store[i]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)state->pack_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)state->unpack_buffer);
    glBindTexture(GL_TEXTURE_2D, (GLuint)state->texture);
    glActiveTexture((GLenum)state->active_texture);
}
