/* Impostors: pictures of particle clouds, which are drawn in their place for as long as they stay
 * true (Schaufler 1995; Harris and Lastra 2001). A renderer keeps them from frame to frame, for
 * layers with draw=particles. It uses them itself at WK_QUALITY_LIVE, and hands them to a host that
 * draws textured quads. */
#ifndef WELKIN_IMPOSTORS_H
#define WELKIN_IMPOSTORS_H

#include <stddef.h>
#include <welkin/render.h>

/* A 0 takes the default. */
typedef struct wk_impostor_desc {
    /* An impostor is painted again once the eye, as seen from any side of its cloud, has moved by
     * this angle; or the sun by half of it. Up to 30; default 1. */
    double angle_deg;
    double light_share;  /* or its light or haze has changed by this share. Up to 1; default 0.05 */
    size_t budget_bytes; /* for all images, at 4 bytes a texel. 64 KiB to 128 MiB; default 32 MiB */
} wk_impostor_desc;

/* Drops every impostor, and sets the bounds for those to come. */
WK_API wk_status wk_renderer_reset_impostors(wk_renderer *renderer, const wk_impostor_desc *desc,
                                             wk_error *err);

/* Positions are metres east, north and up from the camera, as they appear: rays are straight, and
 * far things have sunk with the Earth's curve. */

/* A sphere around something that the host draws. A cloud that holds it is split into a layer behind
 * it and a layer in front. */
typedef struct wk_impostor_object {
    double centre_m[3], radius_m;
} wk_impostor_object;

typedef struct wk_impostor_quad {
    uint64_t id; /* of its image, which keeps it when it is painted again */
    int width, height;
    /* NULL if the host was given this image before, and it has not changed. Else rows from the top
     * of red, green, blue and opacity. Colours are premultiplied, in the units of WK_PASS_RADIANCE,
     * and have the haze in them. */
    const float *pixels;
    float corners_m[4][3]; /* of the image: top left, top right, bottom right, bottom left */
} wk_impostor_quad;

typedef struct wk_impostor_list {
    const wk_impostor_quad *quads; /* from far to near */
    int count;
    const uint64_t *dropped; /* images that the host was given, and may now free */
    int dropped_count;
    float gain[3]; /* times these, colours are exposed as welkin's are: white is about 1 */
} wk_impostor_list;

/* Brings the impostors up to date for a world's camera, which must be a perspective one, and draws
 * no pass. The list lasts until the renderer is next used. objects may be NULL if there are none.
 */
WK_API wk_status wk_renderer_list_impostors(wk_renderer *renderer, const wk_world *world,
                                            const wk_impostor_object *objects, int object_count,
                                            wk_impostor_list *list, wk_error *err);

/* The last frame's work on particle clouds. A large cloud counts as several. */
typedef struct wk_impostor_stats {
    int clouds_in_view;
    int particles_splatted;
    int painted, evicted; /* impostors */
    size_t bytes;         /* of all images that are kept */
    double coarseness;    /* 1, or more if the budget cannot hold those in view at full size */
    double ms;            /* to light, cull, paint and blend; a GPU's work is not waited for */
} wk_impostor_stats;

WK_API wk_impostor_stats wk_renderer_impostor_stats(const wk_renderer *renderer);

#endif
