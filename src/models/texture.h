/* The textures of ellipsoids and sheets: Gardner's product of sums of sines (SIGGRAPH 1985), and
 * Perlin's noise in its place (Elinas and Stuerzlinger 2000). */
#ifndef WK_MODELS_TEXTURE_H
#define WK_MODELS_TEXTURE_H

#include <stdbool.h>
#include <stdint.h>

#define WK_TEXTURE_MAX_TERMS 12
#define WK_PATCH_SIDE 64

typedef enum wk_texture_kind {
    WK_TEXTURE_SPECTRAL,
    WK_TEXTURE_PERLIN,
} wk_texture_kind;

/* The words of the key "texture", ending with NULL. */
extern const char *const wk_texture_names[];

/* It is never over 1. Either kind has the same mean and variance, given the terms and the offset.
 */
typedef struct wk_texture {
    wk_texture_kind kind;
    int terms;
    double wavelength_m[2]; /* of the first term, along x and y; z goes with x */
    double offset;          /* Gardner's T0, over the sum of the amplitudes */
    double origin_m[3];

    /* For Perlin's. The spectral texture always repeats after two wavelengths. */
    uint32_t seed;
    double falloff; /* of the amplitude, from one octave to the next */
    int period[2];  /* in wavelengths; 0 for none */
    bool is_folded; /* sums the octaves' magnitudes, which makes billows with creases between */
} wk_texture;

/* As many terms as cells of that size can hold. */
int wk_texture_terms(double wavelength_m, double cell_m);

/* What one term needs of one coordinate. */
typedef union wk_texture_axis {
    struct {
        float own[2][WK_PATCH_SIDE], other[2][WK_PATCH_SIDE]; /* cosines and sines of phases */
    };
    struct {
        int node[WK_PATCH_SIDE];
        float beyond[WK_PATCH_SIDE], eased[WK_PATCH_SIDE];
    };
} wk_texture_axis;

/* A texture on a small grid. All that depends on one coordinate alone is found once. */
typedef struct wk_texture_patch {
    wk_texture texture;
    float amplitudes[WK_TEXTURE_MAX_TERMS];
    float gain, bias;
    wk_texture_axis axes[3][WK_TEXTURE_MAX_TERMS];
} wk_texture_patch;

/* Points lie at first_m and whole steps from it, at most WK_PATCH_SIDE along each axis. */
void wk_texture_patch_fill(wk_texture_patch *patch, const wk_texture *texture,
                           const double first_m[3], const double step_m[3], const int count[3]);

/* Writes values[from] to values[to - 1] of the row at j along y and k along z. */
void wk_texture_row(const wk_texture_patch *patch, int j, int k, int from, int to, float *values);

#endif
