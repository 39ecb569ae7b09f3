/* Pictures on their way between the host and the buffer `hosted`. */
#ifndef WK_HOST_IMAGES_H
#define WK_HOST_IMAGES_H

#include "host/host.h"

typedef enum wk_content {
    WK_CONTENT_RADIANCE,
    WK_CONTENT_TRANSMITTANCE,
    WK_CONTENT_SHADOW, /* the red transmittance alone */
} wk_content;

/* An image that has been checked. */
typedef struct wk_outlet {
    wk_content content;
    int width, height;
    float *pixels;
    wk_gl_texture texture; /* its name is 0 for none */
} wk_outlet;

/* `what` names it in messages. */
wk_status wk_outlet_open(const wk_host *host, wk_host_image image, const char *what,
                         wk_content content, int width, int height, wk_outlet *outlet,
                         wk_error *err);

/* From planes of its size. Failures stick to the device. */
void wk_outlet_fill(wk_host *host, const wk_outlet *outlet);

/* Reserves the planes for a view, and describes and fills that of its depth. */
wk_status wk_depth_take(wk_host *host, const wk_host_view *view, wk_host_params *planes,
                        wk_error *err);

#endif
