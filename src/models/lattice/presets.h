/* The kinds of cloud that the lattice makes, and the air that makes each. */
#ifndef WK_MODELS_LATTICE_PRESETS_H
#define WK_MODELS_LATTICE_PRESETS_H

#include "models/lattice/lattice.h"

#include <welkin/weather.h>

typedef enum wk_lattice_form {
    WK_LATTICE_HEAPS, /* thermals from sources that come and go */
    WK_LATTICE_STORM, /* one tower */
    WK_LATTICE_CELLS, /* Benard convection */
} wk_lattice_form;

/* The air over sources. Heights are shares of the lattice's. */
typedef struct wk_sounding {
    float depth_m, floor_k;
    float base;        /* where a parcel from a source saturates */
    float neutral;     /* where it stops being buoyant */
    float excess_k;    /* how much warmer than the air it is on the way, at most */
    float skew;        /* from 1 up: the greater, the higher that is */
    float inversion_k; /* and how much colder it would be at the lid */
    float mixed;       /* the vapour below the base, as a share of the parcel's */
    float humidity[3]; /* relative: at the base, at the neutral height, and at the lid */
    float floor_hold;  /* as hold in wk_lattice_level, below the base */
    float rainout, stirring;
} wk_sounding;

/* What a source of strength 1 adds at the floor in a step. */
typedef struct wk_lattice_emission {
    float heat_k, vapour, updraft;
} wk_lattice_emission;

typedef struct wk_lattice_preset {
    wk_genus genus;
    wk_lattice_form form;
    int cells[2], levels;
    int tiles;       /* copies of the lattice along each side of the box */
    float base, top; /* of what is drawn, as shares of the lattice's height */
    double depth_m, cover;
    double cell_m;           /* across, for cloud of the usual height and depth */
    double speed_m_s;        /* of one cell a step */
    double shear;            /* from floor to lid, in cells a step, without wind */
    int coarse_steps, steps; /* of the spin-up */
    float patchiness;        /* of the humidity in which it is drawn */
    float thermal_cells;     /* the size of the noise in its sources */
    wk_lattice_emission source;
    float warming;  /* between plates: how much of the heating is spread through the air */
    float softness; /* the excess of water over which a cloud fades in */
    wk_lattice_rules rules;
    const wk_sounding *sounding; /* NULL for cells */
} wk_lattice_preset;

extern const char *const wk_lattice_preset_names[];
const wk_lattice_preset *wk_lattice_preset_at(int index);

/* Fills the levels of a desc that has its size and rules. Heating is a multiple of the preset's. */
void wk_lattice_fill_air(const wk_lattice_preset *preset, double heating, double shear,
                         wk_lattice_desc *desc);

#endif
