/* Layers of droplets: in cells, in waves, in lenses, or even. */
#include "base/numbers.h"
#include "clouds/genera/recipe.h"
#include "weather/genera.h"

typedef struct deck {
    double element_m, stretch;
    double cells, waves, rough, rough_gain; /* their strengths in the pattern */
    double patch_m, patches;
    double thickening_m, thinnest, contrast, sag; /* the last as a share of the depth */
    double lobe_m, top_relief_m, base_relief_m, fine_relief_m, edge_m, soft_edge_m, firmness;
} deck;

/* Elements have the angular sizes that define them in the WMO's International Cloud Atlas, at
 * their usual heights: over 5 degrees for stratocumulus, 1 to 5 for altocumulus, under 1 for
 * cirrocumulus. */
/* clang-format off */
static const deck decks[WK_GENUS_COUNT] = {
    /*                   element stretch cells waves rough gain  patch     thick. thin. contr. sag  lobe  top base fine edge soft firm */
    [WK_CIRROCUMULUS]  = {  92, 0.8,  0.5,  0.16, 0.3,  0.8,  5200, 3.6,  95, 0.35, 1.3, 0.3,  110,  10,  5,   6, 25,  40, 0.1},
    [WK_ALTOCUMULUS]   = { 270, 0.85, 1.05, 0.10, 0.42, 0.8,  4500, 0.6,  190, 0.45, 0.6, 0.2,  330,  40, 26,  27, 16, 100, 0.35},
    [WK_ALTOSTRATUS]   = {2200, 2.2,  0.0,  0.07, 0.7,  0.6,  7000, 1.1,  200, 0.74, 0.6, 0.08, 900,  70, 24,  20, 45,  60, 0.2},
    [WK_NIMBOSTRATUS]  = {2400, 1.3,  0.0,  0.0,  0.7,  0.55, 6000, 1.1,  400, 0.6,  0.7, 0.02, 1200, 220, 14, 40, 70,  60, 0.6},
    [WK_STRATOCUMULUS] = { 800, 1.25, 1.0,  0.08, 0.55, 0.72, 5000, 0.55, 170, 0.15, 0.9, 0.25, 330, 140, 65,  42, 10,  70, 0.85},
    [WK_STRATUS]       = {1100, 1.5,  0.0,  0.0,  0.7,  0.65, 4500, 1.0,  200, 0.6,  0.7, 0.05, 420,  60, 25,  30, 26,  35, 0.3},
    [WK_FOG]           = { 900, 1.8,  0.0,  0.05, 0.7,  0.6,  4000, 1.0,    4, 1.0,  0.7, 0.0,  330,  42,  0,  12,  6,  20, 0.3},
};
/* clang-format on */

/* Elements keep their angular size at any height. */
static double element_scale(const wk_layer *layer)
{
    if (layer->genus != WK_CIRROCUMULUS && layer->genus != WK_ALTOCUMULUS)
        return 1.0;
    const double scale = layer->height_m / wk_genus_traits_of(layer->genus)->height_m;
    /* In steps, so that rounding in a height does not make another sky. */
    return exp2(round(4.0 * log2(wk_clamp(scale, 0.5, 1.5))) / 4.0);
}

static void weave(const deck *row, double size_m, bool is_undulatus, wk_recipe *recipe)
{
    wk_octaves *fields = recipe->fields;
    const double calm = is_undulatus ? 0.5 : 1.0;
    fields[FIELD_ELEMENTS] = (wk_octaves){
        row->cells > 0.0 ? 2 : 0, size_m, calm * row->cells, 0.45, 0.43, .stretch = row->stretch};
    fields[FIELD_PATCHES] = (wk_octaves){4, row->patch_m, row->patches, 0.62, .stretch = 1.3};
    fields[FIELD_ROUGH] =
        (wk_octaves){6, 1.3 * size_m, calm * row->rough, row->rough_gain, .stretch = row->stretch};
    fields[FIELD_GRAIN] = (wk_octaves){3, 5.0 * size_m, 0.45, .gain = 0.6};
    fields[FIELD_WARP_X] = (wk_octaves){3, 2.0 * size_m, calm * 0.38 * size_m, 0.42, .ratio = 0.36};
    fields[FIELD_WARP_Y] = fields[FIELD_WARP_X];
    /* Billows lie across the shear, four to a cell of their lattice. */
    fields[FIELD_WAVES] =
        (wk_octaves){row->waves > 0.0 ? 2 : 0, 6.5 * size_m,   row->waves, 0.8, 0.62,
                     .turn_deg = 8.0,          .fan_deg = 35.0};
    fields[FIELD_CROSSING] = (wk_octaves){1, 0.8 * row->patch_m, .strength = 1.2};
    if (is_undulatus) {
        fields[FIELD_WAVES] = (wk_octaves){2,   fmin(9.0 * size_m, 9e3), 0.4,           0.3,
                                           0.4, .fan_deg = 12.0,         .stretch = 0.7};
        fields[FIELD_CROSSING].strength = 0.5;
    }
}

void wk_deck_recipe(const wk_part *part, wk_recipe *recipe)
{
    const wk_layer *layer = &part->layer;
    const deck *row = &decks[layer->genus];
    const double scale = element_scale(layer);
    const double size_m = row->element_m * scale;
    const bool is_undulatus = layer->species == WK_UNDULATUS;
    weave(row, size_m, is_undulatus, recipe);
    recipe->pattern.kind = PATTERN_CELLS;
    recipe->pattern.contrast = (float)row->contrast;
    recipe->life_s = 2400.0;
    recipe->rise_m_s = 0.15;
    recipe->lobe_stretch = fmax(row->stretch, 1.0);
    recipe->even_m = layer->genus == WK_CIRROCUMULUS ? 7e3 : 10e3;
    recipe->map_fineness = size_m < 500.0 ? 1.5 : 1.0;
    recipe->is_depth_measured = layer->genus != WK_FOG;

    wk_cloud_layer *shape = &recipe->shape;
    const double sag = is_undulatus ? fmax(row->sag, 0.25) : row->sag;
    shape->form = FORM_DECK;
    shape->element_m = (float)size_m;
    shape->thickening_m = (float)(row->thickening_m * scale);
    shape->thinnest = (float)(is_undulatus ? fmin(row->thinnest, 0.3) : row->thinnest);
    /* A deck closes by filling its cracks. */
    shape->thinnest =
        fmaxf(shape->thinnest, (float)(0.4 * wk_smooth_step(0.8, 0.98, layer->cover)));
    shape->sag_m = (float)fmin(sag * (layer->top_m - layer->base_m), is_undulatus ? 300.0 : 140.0);
    shape->sag_m = fminf(shape->sag_m, 0.3f * (float)fmax(layer->base_m - part->surface_m, 0.0));
    /* The base that was asked for is that of its middling parts. */
    shape->base_m -= (layer->cover < 0.95 ? 0.65f : 0.55f) * shape->sag_m;
    shape->firmness = (float)row->firmness;
    shape->lobe_m = (float)row->lobe_m;
    shape->top_relief_m = (float)row->top_relief_m;
    shape->base_relief_m = (float)row->base_relief_m;
    shape->fine_relief_m = (float)row->fine_relief_m;
    shape->edge_m = (float)row->edge_m;
    shape->soft_edge_m = (float)row->soft_edge_m;
}

void wk_lens_recipe(const wk_part *part, wk_recipe *recipe)
{
    const double depth_m = part->layer.top_m - part->layer.base_m;
    wk_octaves *fields = recipe->fields;
    fields[FIELD_ROUGH] = (wk_octaves){5, 3000.0, 360.0, 0.42, .stretch = 1.3};
    fields[FIELD_PATCHES] = (wk_octaves){1, 7000.0, .strength = 1.2};
    fields[FIELD_GRAIN] = (wk_octaves){2, 3500.0, 1.0, .gain = 0.3};
    recipe->pattern.kind = PATTERN_LENSES;
    recipe->life_s = 3000.0;
    recipe->rise_m_s = 0.3;
    recipe->lobe_stretch = 4.0;
    recipe->even_m = 16e3;
    recipe->is_depth_measured = recipe->is_stationary = true;

    wk_cloud_layer *shape = &recipe->shape;
    shape->form = FORM_LENS;
    shape->element_m = 3000.0f;
    shape->thickening_m = 900.0f;
    shape->lobe_m = 500.0f;
    shape->top_relief_m = (float)(0.008 * depth_m);
    shape->fine_relief_m = (float)(0.004 * depth_m);
    shape->edge_m = 10.0f;
    shape->soft_edge_m = (float)(0.02 * depth_m);
    shape->least_rise_m = (float)(depth_m / 40.0);
}
