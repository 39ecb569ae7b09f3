/* A stand-in for a host's renderer: it keeps textures, and draws textured quads. */
#ifndef QUAD_HOST_H
#define QUAD_HOST_H

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/impostors.h>

#define HOST_TEXTURES 4096

typedef struct host {
    int width, height;
    float *pixels;     /* red, green and blue */
    double axes[3][3]; /* right and up, each as long as a pixel's slope; forward */
    struct {
        uint64_t id;
        float *texels;
    } textures[HOST_TEXTURES];
} host;

/* For a camera with no roll. */
static inline void host_aim(host *h, const wk_camera *camera)
{
    const double rad = acos(-1.0) / 180.0,
                 pixel = 2.0 * tan(0.5 * camera->fov_deg * rad) / h->width;
    const double s = sin(camera->heading_deg * rad), c = cos(camera->heading_deg * rad);
    const double up = sin(camera->pitch_deg * rad), level = cos(camera->pitch_deg * rad);
    const double axes[3][3] = {{c * pixel, -s * pixel, 0.0},
                               {-s * up * pixel, -c * up * pixel, level * pixel},
                               {s * level, c * level, up}};
    memcpy(h->axes, axes, sizeof axes);
}

/* The slot of an image, or with an id of 0 a free one. HOST_TEXTURES if there is none. */
static inline int host_slot(const host *h, uint64_t id)
{
    int slot = 0;
    while (slot < HOST_TEXTURES && h->textures[slot].id != id)
        slot++;
    return slot;
}

static inline void host_free_texture(host *h, int slot)
{
    if (slot < HOST_TEXTURES) {
        free(h->textures[slot].texels);
        memset(&h->textures[slot], 0, sizeof h->textures[slot]);
    }
}

static inline void host_release(host *h)
{
    for (int slot = 0; slot < HOST_TEXTURES; slot++)
        host_free_texture(h, slot);
}

/* Frees the images that were dropped, and uploads those that changed. False if there is no room. */
static inline bool host_take_changes(host *h, const wk_impostor_list *list)
{
    for (int i = 0; i < list->dropped_count; i++)
        host_free_texture(h, host_slot(h, list->dropped[i]));
    for (const wk_impostor_quad *q = list->quads; q < list->quads + list->count; q++) {
        if (!q->pixels)
            continue;
        host_free_texture(h, host_slot(h, q->id));
        const int slot = host_slot(h, 0);
        const size_t bytes = sizeof(float) * 4 * q->width * q->height;
        float *texels = slot < HOST_TEXTURES ? malloc(bytes) : NULL;
        if (!texels)
            return false;
        h->textures[slot].id = q->id;
        h->textures[slot].texels = memcpy(texels, q->pixels, bytes);
    }
    return true;
}

static inline double triple(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Bilinear, clamped to the edge, and blended as ONE, ONE_MINUS_SRC_ALPHA. */
static inline void host_blend(const wk_impostor_quad *q, const float *texels, double u, double v,
                              float *pixel)
{
    const double x = fmin(fmax(u * q->width - 0.5, 0.0), q->width - 1.001);
    const double y = fmin(fmax(v * q->height - 0.5, 0.0), q->height - 1.001);
    double sum[4] = {0.0};
    for (int k = 0; k < 4; k++) {
        const int column = (int)x + k % 2, row = (int)y + k / 2;
        for (int c = 0; c < 4; c++)
            sum[c] += (1.0 - fabs(x - column)) * (1.0 - fabs(y - row)) *
                      texels[4 * (row * q->width + column) + c];
    }
    for (int c = 0; c < 3; c++)
        pixel[c] = (float)(sum[c] + (1.0 - sum[3]) * pixel[c]);
}

/* Meets each pixel's ray with the quad, as a rasteriser would. */
static inline void host_draw_quad(host *h, const wk_impostor_quad *q)
{
    double corner[3], across[3], down[3], ray[3];
    for (int a = 0; a < 3; a++) {
        corner[a] = q->corners_m[0][a];
        across[a] = q->corners_m[1][a] - corner[a];
        down[a] = q->corners_m[3][a] - corner[a];
    }
    const float *texels = h->textures[host_slot(h, q->id)].texels;
    for (int i = 0; i < h->width * h->height; i++) {
        const div_t at = div(i, h->width);
        for (int a = 0; a < 3; a++)
            ray[a] = h->axes[2][a] + (at.rem + 0.5 - 0.5 * h->width) * h->axes[0][a] -
                     (at.quot + 0.5 - 0.5 * h->height) * h->axes[1][a];
        const double w = triple(ray, across, down);
        const double u = triple(ray, down, corner) / w, v = triple(ray, corner, across) / w;
        if (w * triple(corner, across, down) > 0.0 && u > 0.0 && u < 1.0 && v > 0.0 && v < 1.0)
            host_blend(q, texels, u, v, h->pixels + (size_t)3 * i);
    }
}

#endif
