/* A GPU device that is a guest in a host's context. Whoever calls it saves and restores the host's
 * state (state.h), and finishes the device before the host draws again. */
#ifndef WK_DEVICE_GL_GL_H
#define WK_DEVICE_GL_GL_H

#include "device/device.h"

#include <epoxy/gl.h>

/* In the current context, which wk_gl_context_check_computing has passed. */
wk_status wk_gl_guest_create(wk_device **out, wk_error *err);

/* Binds all to their slots, and this one to the target too. False if the device has lost its
 * context. */
bool wk_gl_device_bind(wk_device *device, wk_buffer buffer);

/* A compute shader. On failure *program is unchanged. */
wk_status wk_gl_compile(const char *const *sources, int count, GLuint *program, wk_error *err);

#endif
