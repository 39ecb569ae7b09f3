/* All that welkin changes in a host's OpenGL context, so that it can be put back. */
#ifndef WK_DEVICE_GL_STATE_H
#define WK_DEVICE_GL_STATE_H

#include "device/gl/filters.h"

#define WK_GL_PIXEL_SETTINGS 10

typedef struct wk_gl_range {
    GLint name;
    GLint64 start, size;
} wk_gl_range;

typedef struct wk_gl_state {
    GLint active_texture, texture, pack_buffer, unpack_buffer;
    GLint pixel_store[WK_GL_PIXEL_SETTINGS];

    bool computes; /* else the rest is unset */
    GLint program, uniform_buffer, storage_buffer;
    GLint volumes[WK_GL_FILTERS], samplers[WK_GL_FILTERS]; /* by texture unit */
    wk_gl_range uniforms, storage[WK_BUFFER_COUNT];
    GLint image[6];
} wk_gl_state;

/* Also makes texture unit 0 the active one, and pixels move tightly packed, from plain memory. */
void wk_gl_state_save(bool computes, wk_gl_state *state);
void wk_gl_state_restore(const wk_gl_state *state);

#endif
