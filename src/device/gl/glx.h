/* A thread cannot have an EGL context while it has one of GLX, as most windows on X11 do. */
#ifndef WK_DEVICE_GL_GLX_H
#define WK_DEVICE_GL_GLX_H

#include <stdbool.h>

/* All zeros is none. */
typedef struct wk_glx_binding {
    void *display, *context;
    unsigned long draw, read;
    int (*make_current)(void *display, unsigned long draw, unsigned long read, void *context);
} wk_glx_binding;

/* Unbinds the thread's GLX context, if it has one. Loads no library. */
wk_glx_binding wk_glx_step_aside(void);
void wk_glx_step_back(const wk_glx_binding *binding);

/* Whether the process has loaded any library that makes OpenGL contexts. */
bool wk_gl_is_loaded(void);

#endif
