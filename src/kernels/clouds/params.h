/* The clouds, as layers of extinction. */
#ifndef WK_KERNELS_CLOUDS_PARAMS_H
#define WK_KERNELS_CLOUDS_PARAMS_H

#include "kernels/clouds/volume_params.h"

/* The weather's eight, and after them their companions: anvils, scud and fall streaks. */
#define CLOUD_LAYERS 12

/* How a layer's map becomes a volume. */
#define FORM_HEAP 0    /* separate clouds that narrow upward from one flat base */
#define FORM_DECK 1    /* a sheet of varying thickness, which may have gaps */
#define FORM_LENS 2    /* piles of smooth plates */
#define FORM_VEIL 3    /* a thin sheet of ice, with no surface */
#define FORM_STREAKS 4 /* ice that trails down from tufts */
#define FORM_VOLUME 5  /* given cell by cell; it has no map */

/* Relief comes from two periodic cubes of this many points a side, with this many of their largest
 * features along each edge. Each reading of them is LOBE_RATIO times as fine as the last. */
#define LOBE_SIDE 96
#define LOBES_PER_SIDE 4
#define LOBE_RATIO 6.7f
#define LOBE_READINGS 4

/* Rays read them almost at random, so they are laid out to fit the cache: in upright posts this
 * many cells wide. A word is a row of four points across a post, and a cache line a cube of them.
 */
#define LOBE_POST 3
#define LOBE_POSTS 32 /* LOBE_SIDE over LOBE_POST */
#define POST_WORDS ((LOBE_POST + 1) * (LOBE_SIDE + 1))
#define CUBE_WORDS (LOBE_POSTS * LOBE_POSTS * POST_WORDS)
#define CUBE_OF_BULGES 0
#define CUBE_OF_WISPS CUBE_WORDS

/* A heap's extinction over its layer's, at the base, and what it gains by the top. */
#define HEAP_BASE_WATER 0.6f
#define HEAP_TOP_WATER 0.7f

/* A veil's fibres are at least this thick, and at most this many times its optical depth. */
#define VEIL_THINNEST_M 80.0f
#define VEIL_DENSEST 2.5f
#define VEIL_FAINT_SHARE 0.15f /* of its optical depth, that lies above them */

STRUCT(wk_triple)
{
    float x;
    float y;
    float z;
};

/* A square grid about the eye, with its first point at (east_m, north_m). */
STRUCT(wk_plot)
{
    int side;
    float cell_m;
    float east_m;
    float north_m;
    int column; /* of that point, from the layer's own origin */
    int row;
};

/* The nodes of a layer that varies by place have a word in each of three planes: its base and its
 * depth in steps; and for its cloud and for what falls from it, a gain and a clear distance. */
#define SPREAD_CLOUD 1
#define SPREAD_FALL 2
#define SPREAD_PLANES 3
#define SPREAD_STEP_M 0.4f
#define SPREAD_LOWEST_M (-2000.0f)

STRUCT(wk_spread)
{
    wk_plot plot; /* of no side, if the layer is the same everywhere */
    int first;    /* where the planes start in cloud_maps */
    /* The layer's heights are its model's, but for its slab. These go to each place's own. */
    float model_base_m;
    float model_depth_m;
    float model_bottom_m;
    float slope; /* of its base and its top, at most */
    float most_fall_per_m;
};

STRUCT(wk_cloud_layer)
{
    int form;
    int seed;
    int owner;   /* the layer of the weather that it belongs to */
    float cover; /* as in wk_layer */
    float base_m;
    float depth_m;
    float bottom_m; /* the slab that holds all of it */
    float top_m;
    float extinction_per_m;
    float most_per_m;   /* no extinction in the layer is larger */
    float least_rise_m; /* no ray needs to skip more height than this in a step */

    /* The map, whose grids drift with the layer. */
    wk_nest nest;
    int map_first;   /* where it starts in cloud_maps */
    int first_slice; /* the levels of all maps before it */
    int key_levels;  /* that it has for two times, if it is to grow between bakes */
    int keys_first;
    float element_m; /* the spacing of the largest heaps, of a deck's cells or of fibres */
    float least_m;   /* how far inside its outline a closed layer is at least */
    float wind[2];   /* unit vector, downwind */
    float lean;      /* metres downwind for each metre up */
    float velocity_m_s[2];
    float rise_m_s;     /* of its lobes */
    float drifted_m[2]; /* since the map was baked */
    float bend_m;       /* streaks: how far the wind at their ends has carried them aside */

    /* The volume. */
    float thickening_m; /* half grown this far inside the outline; a full heap's radius */
    float slenderness;  /* heaps: the least that they narrow for each metre up */
    float thinnest;     /* decks: their thickness where they have no vigour, as a share */
    float sag_m;        /* decks: how far their thickest parts hang below their edges */
    float leap;         /* the share of the estimated distance to the surface that is sure */
    float firmness;     /* at most: 1 for crisp bulges, 0 for wisps */
    float top_relief_m; /* how far the largest lobes move the surface */
    float base_relief_m;
    float fine_relief_m; /* and the next smaller, where it is firm; twice that where not */
    float edge_m;        /* the depth over which a firm surface reaches full density */
    float soft_edge_m;   /* and what a soft one adds to that */

    /* The cubes of relief, which drift too, and rise through the surface. */
    float lobe_m; /* the spacing of the largest lobes */
    wk_triple axes[3];
    wk_triple origins_m[LOBE_READINGS];

    wk_volume_grid volume; /* of FORM_VOLUME */
    wk_spread spread;
};

/* What a layer looks like from above. */
#define PATTERN_HEAPS 0
#define PATTERN_ANVILS 1
#define PATTERN_CELLS 2
#define PATTERN_FIBRES 3
#define PATTERN_LENSES 4

/* A pattern is made from these fields, and each of those from a few lattices. */
#define FIELD_ELEMENTS 0 /* heaps, cells or fibres, from large to small */
#define FIELD_PATCHES 1  /* in which they gather */
#define FIELD_ROUGH 2    /* of their outlines */
#define FIELD_GRAIN 3    /* of their vigour */
#define FIELD_WARP_X 4   /* metres by which they are displaced */
#define FIELD_WARP_Y 5
#define FIELD_WAVES 6
#define FIELD_CROSSING 7 /* a second family of fibres; where waves are strong */
#define FIELD_COUNT 8
#define PATTERN_LATTICES 44

/* One size of feature. The host keeps its origin beside the eye, however far it has drifted. */
STRUCT(wk_octave)
{
    float u_per_east_m;
    float u_per_north_m;
    float v_per_east_m;
    float v_per_north_m;
    float eye_u; /* from 0 to 1, in the cell that `key` names */
    float eye_v;
    int key;
    float size_m;
    float strength;
    float phase; /* of its features' lives, from 0 to 1 */
    float phase_cos;
    float phase_sin;
};

STRUCT(wk_field)
{
    int first;
    int end;
};

/* Of the layer that is being baked. */
STRUCT(wk_pattern)
{
    int kind;
    wk_field fields[FIELD_COUNT];
    wk_octave lattices[PATTERN_LATTICES];
    int generation_keys[4]; /* of the first lattices of heaps: changes with each life */
    float scatter;          /* how far the largest heaps stray from their lattice, from 0 to 1 */
    int has_twins;
    int towers;   /* anvils: 1 + the layer in whose map each must find its tower; 0 if none need */
    float huddle; /* how much smaller heaps are, far from larger ones */
    float contrast; /* of vigour */
    float fray;     /* the least, from 0 to 1 */
    float reach_m;  /* the radius of a full-grown heap or anvil */

    /* What the pattern must exceed for there to be cloud: by place, in `scratch` from its start,
     * and beyond that plot this. */
    wk_plot thresholds;
    float threshold_m;
    /* A varied layer: lower thresholds than the first fill its gaps, up to the second. */
    float closing_m;
    float closed_least_m;
    float clear_m;  /* and it has no cloud at higher ones */
    wk_plot probes; /* where it is being measured */
    float probe_blur_m;
    int reads_map; /* probes of depth give the mean of their cells in the baked map */
    int heights;   /* at which each probe is */
    wk_plot sites; /* lenses: where they stand, in `scratch` from SITES_FIRST */
};

#define SITES_FIRST 4096
#define PROBES_FIRST 32768

/* One level of an export: a square centred on the eye. */
STRUCT(wk_sampling)
{
    int side;
    int samples; /* up each cell */
    float cell_m;
    float east[2]; /* true east */
    float from_m;
    float to_m;
};

STRUCT(wk_map_growth)
{
    float key_s;  /* from the first of each layer's keys to the second; 0 if there are none */
    int is_whole; /* all of every map has them, and not only what changes most */
    /* One run of blend_cloud_map. */
    int early_first;
    int late_first;
    int first;
    int columns;
    float share;
};

STRUCT(wk_medium_params)
{
    int layer_count;
    wk_cloud_layer layers[CLOUD_LAYERS];
    wk_pattern pattern;
    wk_sampling sampling;
    wk_map_growth growth;
};

#endif
