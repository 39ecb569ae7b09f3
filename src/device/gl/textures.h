/* Between a host's textures and the buffer `hosted`. Each call binds a texture to unit 0, which
 * must be the active one. */
#ifndef WK_DEVICE_GL_TEXTURES_H
#define WK_DEVICE_GL_TEXTURES_H

#include "device/device.h"

/* A texture that has been checked. */
typedef struct wk_gl_texture {
    unsigned name, format;
    int width, height;
    bool is_depth;
    float most; /* that it holds */
} wk_gl_texture;

/* `what` names it in messages. With 1 or 3 channels it is to be written, and is given storage if it
 * has none; with 0 it is to be read. */
wk_status wk_gl_texture_check(unsigned name, const char *what, int width, int height, int channels,
                              wk_gl_texture *out, wk_error *err);

/* Through memory, for the CPU. Rows are counted from the bottom, and written as RGBA. */
void wk_gl_texture_read(const wk_gl_texture *texture, float *values);
void wk_gl_texture_write(const wk_gl_texture *texture, int first_row, int rows, const float *rgba);

/* The shaders that do it within a GPU, whose device is in the host's context. */
typedef struct wk_gl_ferry {
    unsigned fetch, deliver, sampler;
} wk_gl_ferry;

wk_status wk_gl_ferry_create(wk_gl_ferry *ferry, wk_error *err);
void wk_gl_ferry_destroy(const wk_gl_ferry *ferry);

void wk_gl_ferry_fetch_depth(const wk_gl_ferry *ferry, wk_device *device,
                             const wk_gl_texture *texture);
void wk_gl_ferry_deliver(const wk_gl_ferry *ferry, wk_device *device, bool is_transmittance,
                         const wk_gl_texture *texture);

#endif
