/* Splats: soft shapes on the screen, blended in order of distance and hidden by the ground.
 *
 * Fill a list in any order; sorting, tiling and the device's limits are taken care of. What a stage
 * adds to wk_frame.splats is laid over that frame's picture, marched or path-traced, before it is
 * developed:
 *
 *     wk_splat *splat = wk_splats_extend(&frame->splats, 1);
 *     if (!splat)
 *         return WK_FAIL_MEMORY(err);
 *     *splat = (wk_splat){.shape = WK_SPLAT_STREAK, .centre = {x, y}, ...};
 */
#ifndef WK_SPLATS_SPLATS_H
#define WK_SPLATS_SPLATS_H

#include "device/device.h"

/* What filtering adds to a Gaussian: the least at which its samples sum to within 1% of its
 * integral. */
#define WK_PIXEL_VARIANCE 0.31f

typedef enum wk_splat_shape {
    /* `axis` is its standard deviation one way, and `width` that across it. With an axis of zeros
     * it is round. It covers opacity * 2 pi * |axis| * width pixels. */
    WK_SPLAT_GAUSSIAN,
    /* An even rectangle from centre - axis to centre + axis, `width` wide; with an axis of zeros, a
     * square. It covers opacity * 2 |axis| * width pixels. */
    WK_SPLAT_STREAK,
    /* A Gaussian of optical depth. `opacity` is the depth through its middle, and `radiance` is not
     * premultiplied: it is what an opaque one would show. */
    WK_SPLAT_PUFF,
} wk_splat_shape;

/* Lengths are in pixels, and may be far less than one: each shape is filtered so that it covers
 * what it should wherever it falls. A splat with a value that is not finite is not drawn. */
typedef struct wk_splat {
    wk_splat_shape shape;
    float centre[2]; /* from the picture's top left corner; the first pixel's is 0.5, 0.5 */
    float axis[2];
    float width;
    float blur; /* a standard deviation, as of a lens out of focus; it too keeps the coverage */
    /* Both at the centre, before any blur. Radiance is premultiplied by opacity, and is in the
     * picture's units: under a sun of irradiance 1. Opacity is at most 1 once blurred. */
    float radiance[3], opacity;
    float distance_m;  /* along the ray */
    float thickness_m; /* it sinks into the ground over this distance; 0 for at once */
} wk_splat;

/* All zeros is an empty list. */
typedef struct wk_splats {
    wk_splat *items;
    size_t count, capacity;
    struct wk_splat_room *room; /* kept between draws */
} wk_splats;

/* Adds splats for the caller to fill, who may then lower `count`. NULL if memory runs out. */
wk_splat *wk_splats_extend(wk_splats *splats, size_t count);
void wk_splats_release(wk_splats *splats);

/* Runs a kernel that blends the splats, such as WK_KERNEL_composite_splats, on the band of
 * params->view. Too many for one run go in several, from far to near. Splats at one distance keep
 * their order, the first in front. Overwrites the buffer `scratch`; failures stick to the device.
 */
void wk_splats_draw(wk_device *device, wk_kernel kernel, wk_params *params, wk_splats *splats);

#endif
