/* The inside of a volume, and what is measured from it. */
#ifndef WK_VOLUMES_VOLUME_H
#define WK_VOLUMES_VOLUME_H

#include <stddef.h>
#include <stdint.h>
#include <welkin/volume.h>

#define WK_COVERED_DEPTH 0.1
#define WK_VOLUME_MAX_PER_M 100.0
#define WK_VOLUME_MIN_CELL_M 0.1
#define WK_VOLUME_LOWEST_M (-2000.0)
#define WK_VOLUME_HIGHEST_M 50000.0
#define WK_VOLUME_FARTHEST_M 5000e3

/* The last answers of wk_volume_cover and wk_volume_factor_for_depth, which read every column,
 * while a scene asks the same in each frame. All zeros is none. */
typedef struct wk_volume_memo {
    double covered_depth, cover, mean_depth;
    double wanted_depth, factor;
} wk_volume_memo;

struct wk_volume {
    wk_volume_desc desc; /* points to the two arrays below */
    float *extinction_per_m;
    double *levels_m;

    double *column_depths;
    int first[3], last[3]; /* of the cells with cloud, or of all if there is none */
    double most_per_m;     /* 0 if there is none */
    double mean_per_m;     /* of the cells with cloud */
    uint64_t fingerprint;
    wk_volume_memo memo;
};

/* Whether a grid is within the limits; readers ask before they allocate. */
wk_status wk_volume_check_size(const double size[3], wk_error *err);

/* All but the extinction. */
wk_status wk_volume_check_desc(const wk_volume_desc *desc, wk_error *err);

/* Of droplets; 0 stands for unknown. */
wk_status wk_volume_check_radius(double radius_um, wk_error *err);

static inline size_t wk_volume_cell_count(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

/* For loops over cells: unlike fmaxf and fminf, which heed NaN, these are no calls. */
static inline float wk_larger(float a, float b)
{
    return a > b ? a : b;
}

static inline float wk_smaller(float a, float b)
{
    return a < b ? a : b;
}

/* As wk_volume_create, but takes over the extinction, from malloc, even if it fails. */
wk_status wk_volume_adopt(const wk_volume_desc *desc, float *extinction_per_m, wk_volume **out,
                          wk_error *err);

wk_status wk_volume_copy(const wk_volume *volume, wk_volume **out, wk_error *err);

/* A hash of every cell, their sizes and their altitudes, made when the volume was. */
uint64_t wk_volume_fingerprint(const wk_volume *volume);

/* The altitude of a level's centre, and of its lower face; that of level size[2] is the top. */
double wk_volume_level_m(const wk_volume_desc *desc, int level);
double wk_volume_face_m(const wk_volume_desc *desc, int level);

/* Where an altitude of the data lies, once the volume has been moved and scaled. */
double wk_volume_placed_m(const wk_volume_use *use, double altitude_m);

/* The bottom and top of its cloud, which fades out toward the centres of the clear levels. */
void wk_volume_slab_m(const wk_volume_use *use, double slab_m[2]);

/* The share of columns that are deeper than a depth, and their mean depth. With no such column,
 * the mean is that of all with cloud. */
double wk_volume_cover(const wk_volume *volume, double depth, double *mean_depth);

/* What the extinction must be multiplied by for covered columns to have a mean depth; 1 if there is
 * no cloud. */
double wk_volume_factor_for_depth(const wk_volume *volume, double optical_depth);

#endif
