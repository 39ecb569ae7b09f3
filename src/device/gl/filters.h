/* Copies of the clouds and the light as 3D textures, which a GPU's samplers interpolate. Kernels
 * that make those data work in the buffers; the rays of a picture read the copies. */
#ifndef WK_DEVICE_GL_FILTERS_H
#define WK_DEVICE_GL_FILTERS_H

#include "device/device.h"

#include <epoxy/gl.h>

/* Each is bound to the texture unit of its index, as lanes.glsl expects. */
#define WK_GL_FILTERS 5

typedef struct wk_gl_filter {
    GLuint texture, copier;
    int size[3];
    uint64_t key; /* of the contents that it has, and their layout */
} wk_gl_filter;

/* All zeros is empty. */
typedef struct wk_gl_filters {
    wk_gl_filter each[WK_GL_FILTERS];
} wk_gl_filters;

bool wk_gl_kernel_filters(wk_kernel kernel);

/* A bit for each buffer with a copy, or that may take the place of one, that a kernel may change.
 */
unsigned wk_gl_kernel_outdates(wk_kernel kernel);

/* Brings the copies up to date and binds them, once the buffers are in their slots. A buffer's
 * stamp is another whenever its contents are. It changes the program in use, and image unit 0. */
wk_status wk_gl_filters_bind(wk_gl_filters *filters, const wk_params *params,
                             const uint64_t stamps[WK_BUFFER_COUNT], wk_error *err);

void wk_gl_filters_destroy(const wk_gl_filters *filters);

#endif
