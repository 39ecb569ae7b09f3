/* What each genus and species is made of. */
#ifndef WK_CLOUDS_GENERA_RECIPE_H
#define WK_CLOUDS_GENERA_RECIPE_H

#include "clouds/parts.h"

/* The lattices of one field. A zero leaves a value to its default. */
typedef struct wk_octaves {
    int count;
    double size_m, strength;             /* of the first */
    double gain;                         /* from each strength to the next */
    double ratio;                        /* likewise for sizes; about a half */
    double stretch;                      /* along their direction; 1 */
    double turn_deg;                     /* of that direction, from the wind's */
    double fan_deg;                      /* by which each is turned farther, to alternate sides */
    double first_size_m, first_strength; /* of one more lattice, before those */
} wk_octaves;

typedef struct wk_recipe {
    wk_cloud_layer shape; /* but for its map, its wind and its cubes' axes */
    wk_pattern pattern;   /* its kind and its proportions */
    wk_octaves fields[FIELD_COUNT];
    double life_s;          /* of features 1 km wide; smaller ones turn over sooner */
    double rise_m_s;        /* of the lobes */
    double lobe_stretch;    /* along the wind; 0 is 1 */
    double lobe_flatness;   /* likewise */
    double even_m;          /* cover is evened out over twice this distance; 0 is 12 km */
    double map_fineness;    /* for thin cloud, which has little detail but its map's; 0 is 1 */
    bool is_depth_measured; /* its extinction is scaled until it has its optical depth */
    bool is_stationary;
} wk_recipe;

/* floor_m is the lowest ground in view. */
wk_recipe wk_recipe_of(const wk_part *part, double floor_m);

/* By family. They leave the slab and the extinction to wk_recipe_of, and may lower base_m. */
void wk_heap_recipe(const wk_part *part, wk_recipe *recipe);
void wk_anvil_recipe(const wk_part *part, wk_recipe *recipe);
void wk_deck_recipe(const wk_part *part, wk_recipe *recipe);
void wk_lens_recipe(const wk_part *part, wk_recipe *recipe);
void wk_veil_recipe(const wk_part *part, wk_recipe *recipe);
void wk_streak_recipe(const wk_part *part, wk_recipe *recipe);

#endif
