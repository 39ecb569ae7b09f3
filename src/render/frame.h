/* Draws the passes of a prepared scene, band by band. */
#ifndef WK_RENDER_FRAME_H
#define WK_RENDER_FRAME_H

#include "particles/draw.h"
#include "render/splatted.h"

/* The pixels of each pass, or NULL. */
typedef struct wk_frame {
    int width, height;
    void *pixels[WK_PASS_COUNT];
    wk_splats splats; /* to be laid over the picture; each frame begins with none */
    wk_veils veils;
    void *room; /* for a plane of one band */
} wk_frame;

/* Keeps what memory the last frame had. */
wk_status wk_frame_allocate(wk_frame *frame, const wk_camera *camera, unsigned passes,
                            wk_error *err);
void wk_frame_release(wk_frame *frame);
wk_image wk_frame_image(const wk_frame *frame, wk_pass pass);

/* Adds a sample to each pixel of the band of params->view. Number 0 begins the sums. */
void wk_frame_add_sample(wk_device *device, wk_params *params, int number);

/* Draws the sky that water reflects, and sets the exposure to *ev, which it meters if NaN. */
wk_status wk_frame_prepare(wk_device *device, wk_params *params, const wk_world *world, double *ev,
                           wk_error *err);
/* Colour and radiance. */
wk_status wk_frame_draw_picture(wk_device *device, wk_params *params, wk_splatted *splatted,
                                wk_frame *frame, wk_error *err);
/* The same two from the history of a live view, which params->live describes; and its exposure. */
wk_status wk_frame_compose(wk_device *device, wk_params *params, wk_buffer history, wk_frame *frame,
                           wk_error *err);
double wk_frame_meter_history(wk_device *device, wk_params *params, wk_buffer history);
/* The same two, and their exposure, from a whole picture under a sun of irradiance 1 that has its
 * channels interleaved. */
wk_status wk_frame_develop(wk_device *device, const wk_world *world, wk_params *params,
                           const float *radiance, wk_frame *frame, wk_error *err);
/* All other passes. */
wk_status wk_frame_draw_passes(wk_device *device, wk_params *params, wk_frame *frame,
                               wk_error *err);

/* One sample for each pixel of the view's band, as planes of red, green and blue. */
void wk_frame_sample_band(wk_device *device, wk_params *params, float *planes);

#endif
