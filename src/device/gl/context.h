/* An OpenGL 4.3 context with no window, through EGL. */
#ifndef WK_DEVICE_GL_CONTEXT_H
#define WK_DEVICE_GL_CONTEXT_H

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>
#include <welkin/status.h>

typedef struct wk_gl_context {
    EGLDisplay display;
    EGLContext context;
} wk_gl_context;

/* Prefers hardware. On success the context is current. */
wk_status wk_gl_context_create(bool allow_software, wk_gl_context *out, wk_error *err);
void wk_gl_context_destroy(wk_gl_context *gl);

/* A context belongs to one thread at a time: the one that entered it and has not left. */
void wk_gl_context_enter(const wk_gl_context *gl);
void wk_gl_context_leave(const wk_gl_context *gl);

#endif
