/* Reads that do not wait for a host's GPU: each takes what was copied aside a frame before. */
#ifndef WK_DEVICE_GL_LATE_H
#define WK_DEVICE_GL_LATE_H

#include "device/device.h"

#include <epoxy/gl.h>

/* All zeros is empty. */
typedef struct wk_gl_late {
    GLuint buffer;
    int frame; /* in which it was filled */
} wk_gl_late;

/* From the buffer that is bound as shader storage. It changes the bound uniform buffer. */
void wk_gl_read_late(wk_gl_late *late, int frame, size_t offset, size_t words, void *to);

#endif
