/* Drawing a scene. */
#ifndef WELKIN_RENDER_H
#define WELKIN_RENDER_H

#include <welkin/world.h>

typedef struct wk_renderer wk_renderer;

typedef enum wk_device_kind {
    WK_DEVICE_AUTO = 0, /* a hardware GPU if one works, else the CPU */
    WK_DEVICE_CPU,
    WK_DEVICE_GPU, /* any GPU, even one in software; fails rather than falling back */
} wk_device_kind;

/* All zeros is valid. */
typedef struct wk_renderer_desc {
    wk_device_kind device;
    int threads; /* 0: one for each core; never changes the picture */
} wk_renderer_desc;

/* One pass of a frame. Rows run from the top, without padding; channels are interleaved. */
typedef struct wk_image {
    int width, height, channels;
    bool is_float; /* else bytes */
    const void *pixels;
} wk_image;

/* The standard errors of a path-traced picture's luminance, as shares of its mean luminance. They
 * are NaN for a single sample. */
typedef struct wk_noise {
    int samples;        /* for each pixel; 0 if no path was traced */
    double pixel_error; /* the root mean square over pixels */
    double mean_error;  /* of the mean itself */
} wk_noise;

#define WK_MAX_STAGES 24

typedef struct wk_stats {
    const char *device;      /* "cpu" or "gpu" */
    const char *device_name; /* the GPU's name; for the CPU, the same as isa */
    const char *isa;         /* "baseline", "avx2" or "avx512"; NULL on a GPU */
    double setup_ms;         /* the device, terrain, medium and light */
    double frame_ms;         /* the view and its passes */
    wk_noise noise;
    int threads;
    int frames; /* 1, but for a sequence */
    int stage_count;
    struct {
        const char *name;
        double ms;
    } stages[WK_MAX_STAGES];
} wk_stats;

/* Keeps no pointer to desc. On failure *out is NULL. Use a renderer from one thread at a time.
 * The environment variable WELKIN_ISA (baseline, avx2 or avx512) caps the instruction set. */
WK_API wk_status wk_renderer_create(const wk_renderer_desc *desc, wk_renderer **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_renderer_destroy(wk_renderer *renderer);

/* Called from within wk_render, on its thread, as a path-traced picture grows: with a share that
 * rises to 1. */
typedef void (*wk_progress_function)(void *context, double share_done);

/* NULL for no reports. */
WK_API void wk_renderer_set_progress(wk_renderer *renderer, wk_progress_function report,
                                     void *context);

/* Draws the passes that a world from wk_scene_resolve asks for. Keeps no pointer to it. */
WK_API wk_status wk_render(wk_renderer *renderer, const wk_world *world, wk_error *err);

/* A square grid centred on the camera. A 0 leaves that value to be chosen. */
typedef struct wk_grid_desc {
    double extent_m;
    double cell_m, level_m; /* the width and the height of a cell */
} wk_grid_desc;

/* Samples all of a world's clouds into one volume, for the caller to destroy. With a grid of zeros,
 * a lone volume keeps its own cells if it can. On failure *out is NULL. */
WK_API wk_status wk_renderer_sample_clouds(wk_renderer *renderer, const wk_world *world,
                                           const wk_grid_desc *grid, wk_volume **out,
                                           wk_error *err);

/* Likewise as particles, with x = y = 0 at the camera. A layer that has particles gives its own, as
 * far as the grid's extent if that is set or the layer repeats. The others are sampled into the
 * grid, and go through wk_particle_cloud_from_volume. */
WK_API wk_status wk_renderer_sample_particles(wk_renderer *renderer, const wk_world *world,
                                              const wk_grid_desc *grid, wk_particle_cloud **out,
                                              wk_error *err);

/* For a sequence in which the sun or the clouds move a little at a time: each frame solves only a
 * part of the light, and all of it is renewed in this many frames. Frames then depend on earlier
 * ones. When the camera or a layer's height moves, the whole is solved at once. The default is 1.
 */
WK_API void wk_renderer_spread_light(wk_renderer *renderer, int frames);

/* How much work a frame at WK_QUALITY_LIVE may take. With 0, the default, it takes what keeps the
 * picture true, which is more when the camera or the weather moves fast. With 0.1 to 100 it takes
 * that many times the usual work, so that frames keep their pace: fast changes then lag and are
 * rough, and lightning lights nothing. */
WK_API void wk_renderer_set_live_effort(wk_renderer *renderer, double effort);

/* A pass of the last frame, valid until the next one. Its pixels are NULL if it was not drawn. */
WK_API wk_image wk_renderer_image(const wk_renderer *renderer, wk_pass pass);

/* The camera of the last frame. */
WK_API wk_camera wk_renderer_camera(const wk_renderer *renderer);

/* Where the last frame's time went. */
WK_API const wk_stats *wk_renderer_stats(const wk_renderer *renderer);

#endif
