/* An OpenGL 4.3 context with no window, through EGL; and what a host's must offer instead. */
#ifndef WK_DEVICE_GL_CONTEXT_H
#define WK_DEVICE_GL_CONTEXT_H

#include "device/gl/glx.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>
#include <welkin/status.h>

typedef struct wk_gl_context {
    EGLDisplay display;
    EGLContext context;
    bool is_entered;
    /* What the thread had before that. */
    struct {
        EGLenum api;
        EGLDisplay display;
        EGLSurface draw, read;
        EGLContext context;
        wk_glx_binding glx;
    } before;
} wk_gl_context;

/* Prefers hardware. On success the context is current. */
wk_status wk_gl_context_create(bool allow_software, wk_gl_context *out, wk_error *err);
void wk_gl_context_destroy(wk_gl_context *gl);

/* A context belongs to one thread at a time: the one that entered it and has not left. Leaving
 * gives the thread back the context that it had. */
bool wk_gl_context_enter(wk_gl_context *gl);
void wk_gl_context_leave(wk_gl_context *gl);

/* Whether the thread has a context of a host's that can take textures, */
wk_status wk_gl_context_check_host(wk_error *err);
/* and whether that can also run the kernels. */
wk_status wk_gl_context_check_computing(bool allow_software, wk_error *err);

#endif
