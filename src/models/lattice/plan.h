/* From what a user asks for to a lattice, and to the box that it is drawn in. */
#ifndef WK_MODELS_LATTICE_PLAN_H
#define WK_MODELS_LATTICE_PLAN_H

#include "models/lattice/presets.h"
#include "models/model.h"

#define WK_LATTICE_MAX_SOURCES 64

/* A step of the model is this many of the lattice. */
#define WK_LATTICE_STRIDE 2

typedef struct wk_source_keys {
    double east_m, north_m, radius_m, strength;
} wk_source_keys;

typedef struct wk_lattice_keys {
    double preset, cells, levels, cell_m, heating, shear_m_s;
    double viscosity, pressure, stiffness, heat_diffusion, vapour_diffusion, buoyancy, lift;
    double condensation, latent_heat, billowing;
    wk_source_keys sources[WK_LATTICE_MAX_SOURCES];
    int source_count;
} wk_lattice_keys;

/* Lengths are shares of the lattice's size along x. */
typedef struct wk_lattice_source {
    double x, y, radius, strength;
} wk_lattice_source;

typedef struct wk_lattice_plan {
    const wk_lattice_preset *preset;
    wk_lattice_desc fine, coarse;
    wk_lattice_source sources[WK_LATTICE_MAX_SOURCES];
    int source_count;

    wk_model_box box;
    int tiles;       /* copies of the lattice along each side of the box; any more of it is clear */
    double rim_loss; /* of the droplets in a step, at the sides of a lone cloud's lattice */
    int first_level; /* of the lattice, at the bottom of the box */
    double cover;    /* NaN to leave it to the air */
    double optical_depth; /* of the covered columns; NaN likewise */
} wk_lattice_plan;

const wk_lattice_preset *wk_lattice_preset_of(const wk_lattice_keys *keys);

/* All that can be checked without a scene. */
wk_status wk_lattice_check_keys(const wk_lattice_keys *keys, wk_error *err);

wk_status wk_lattice_make_plan(const wk_lattice_keys *keys, const wk_model_setting *setting,
                               wk_lattice_plan *plan, wk_error *err);

/* The strengths for wk_lattice_set_sources, on a lattice of either size. The age is in steps of the
 * fine one. */
void wk_lattice_map_sources(const wk_lattice_plan *plan, const int size[3], double age, float *map);

#endif
