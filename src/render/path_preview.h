/* A path-traced picture that has few samples yet, made fit to look at. */
#ifndef WK_RENDER_PATH_PREVIEW_H
#define WK_RENDER_PATH_PREVIEW_H

/* From this many on, a picture is shown as it is. */
#define WK_PREVIEW_SAMPLES 64

/* Lends each pixel its neighbours' samples, until it has about that many. All three arrays have
 * three floats a pixel. */
void wk_path_preview(const float *radiance, int width, int height, int samples, float *spare,
                     float *out);

#endif
