/* The clouds, as layers of extinction. */
#ifndef WK_KERNELS_CLOUDS_PARAMS_H
#define WK_KERNELS_CLOUDS_PARAMS_H

#include "kernels/clouds/volume_params.h"

#define CLOUD_LAYERS 8

/* How a layer's map becomes a volume. */
#define FORM_HEAP 0   /* separate clouds that narrow upward from one flat base */
#define FORM_DECK 1   /* a sheet of varying thickness, which may have gaps */
#define FORM_VEIL 2   /* thin ice with no surface */
#define FORM_VOLUME 3 /* given cell by cell; it has no map */

/* The lobes are a periodic cube of this many points a side, with this many of the largest along
 * each edge. */
#define LOBE_SIDE 96
#define LOBES_PER_SIDE 4

/* A heap's extinction over its layer's, at the base, and what it gains by the top. */
#define HEAP_BASE_WATER 0.6f
#define HEAP_TOP_WATER 0.7f

/* A veil's fibres are at least this thick, and at most this many times its optical depth. */
#define VEIL_THINNEST_M 80.0f
#define VEIL_DENSEST 2.5f
#define VEIL_FAINT_SHARE 0.15f /* of its optical depth, that lies above them */

/* Cover is calibrated on a square of this many columns a side. */
#define COVER_SIDE 96

STRUCT(wk_cloud_layer)
{
    int form;
    int seed;
    int map_first; /* where its map starts in cloud_maps */
    float base_m;
    float depth_m;
    float bottom_m; /* the slab that holds all of it */
    float top_m;
    float extinction_per_m;
    float most_per_m; /* no extinction in the layer is larger */

    /* The map. */
    float element_m; /* the spacing of the largest heaps, of a deck's cells or of fibres */
    float fill;      /* heaps: their radius over their spacing. Others: how distinct elements are */
    float patch_m;   /* the size of the patches in which elements gather */
    float wind[2];   /* unit vector, downwind */
    float stretch;   /* of elements, along the wind */
    float threshold_m; /* what the map must exceed for there to be cloud */
    float least_m;     /* and by how much it does so at least, in a closed layer */

    /* The volume. */
    float thickening_m; /* decks and veils are half grown this far inside their outline */
    float lean;         /* metres downwind for each metre up */
    float lobe_m;       /* the spacing of the largest lobes */
    float top_relief_m; /* how far lobes move the surface */
    float base_relief_m;
    float edge_m;       /* the depth over which the surface reaches full density */
    float least_rise_m; /* no ray needs to skip more height than this in a step */

    wk_volume_grid volume; /* of FORM_VOLUME */
};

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

STRUCT(wk_medium_params)
{
    wk_nest nest; /* of the maps */
    int layer_count;
    wk_cloud_layer layers[CLOUD_LAYERS];
    wk_sampling sampling;
};

#endif
