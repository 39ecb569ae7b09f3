#include "clouds/genera.h"

#include "base/numbers.h"

typedef struct genus {
    int form;
    double element_m, patch_m, fill, stretch, thickening_m;
    double lobe_m, top_relief_m, base_relief_m, edge_m;
} genus;

/* Elements have the angular sizes that define them in the WMO's International Cloud Atlas, at
 * their usual heights: over 5 degrees for stratocumulus, 1 to 5 for altocumulus, under 1 for
 * cirrocumulus. Heaps take their sizes from their depth. */
/* clang-format off */
static const genus genera[WK_GENUS_COUNT] = {
    /*                    form      element patch  fill stretch thick. lobe  top base edge */
    [WK_CIRRUS]        = {FORM_VEIL,  800,  4000,  1.0, 1.8,    750, 380,    0,   0,  0},
    [WK_CIRROCUMULUS]  = {FORM_DECK,   130,  2600,  0.8, 0.7,     50,  90,   25,  15, 25},
    [WK_CIRROSTRATUS]  = {FORM_VEIL,  1800,  6000,  0.3, 1.8,    150, 500,    0,   0,  0},
    [WK_ALTOCUMULUS]   = {FORM_DECK,   300,  3600,  1.0, 0.75,    90, 160,   70,  35, 16},
    [WK_ALTOSTRATUS]   = {FORM_DECK,  3000,  6500,  0.0, 1.7,    500, 900,   90,  25, 40},
    [WK_NIMBOSTRATUS]  = {FORM_DECK,  2400,  6000,  0.0, 1.2,    500, 700,  220,  50, 30},
    [WK_STRATOCUMULUS] = {FORM_DECK,  1000,  5000,  0.8, 1.2,    260, 380,  150,  50, 14},
    [WK_STRATUS]       = {FORM_DECK,  1400,  4500,  0.0, 1.3,    260, 420,   70,  25, 22},
    [WK_CUMULUS]       = {FORM_HEAP,     0,     0,  0.0, 1.15,     0,   0,    0,  40,  7},
    [WK_CUMULONIMBUS]  = {FORM_HEAP,     0,     0,  0.0, 1.0,      0,   0,    0,  32, 10},
    [WK_FOG]           = {FORM_DECK,   900,  4000,  0.0, 1.3,     12, 260,   30,   0,  6},
};
/* clang-format on */

/* Deeper convection is wider, though not in proportion. */
static void size_heaps(genus *shape, double depth_m, double cover)
{
    shape->element_m = 4200.0 * pow(depth_m / 1000.0, 0.68);
    shape->patch_m = fmin(2.2 * shape->element_m, 16e3);
    /* Discs of this size come near the cover, and leave the threshold little to do. */
    shape->fill = 0.34 * sqrt(-log(1.0 - fmin(cover, 0.9))) + 0.03;
    shape->thickening_m = (0.6 * shape->fill + 0.11) * shape->element_m;
    shape->lobe_m = 480.0 * pow(depth_m / 1000.0, 0.48);
    shape->top_relief_m = 0.62 * shape->lobe_m;
}

/* The largest extinction of a form, over that of its layer. */
static double densest(int form, double depth_m)
{
    if (form == FORM_HEAP)
        return HEAP_BASE_WATER + HEAP_TOP_WATER;
    return form == FORM_VEIL ? 1.5 * VEIL_DENSEST * fmax(depth_m / VEIL_THINNEST_M, 1.0) : 1.0;
}

wk_cloud_layer wk_genus_shape(const wk_layer *layer, double floor_m)
{
    genus shape = genera[layer->genus];
    const double depth_m = layer->top_m - layer->base_m;
    if (shape.form == FORM_HEAP)
        size_heaps(&shape, depth_m, layer->cover);
    shape.top_relief_m = fmin(shape.top_relief_m, 0.35 * depth_m);
    shape.base_relief_m = fmin(shape.base_relief_m, 0.2 * depth_m);
    shape.edge_m = fmin(shape.edge_m, 0.1 * depth_m);

    /* A reported base is where the cloud turns opaque, which is a little way into it. */
    const double extinction_per_m = layer->optical_depth / depth_m;
    double base_m = layer->base_m;
    if (layer->genus == WK_FOG)
        base_m = fmin(floor_m, base_m) - 200.0;
    else if (shape.form != FORM_VEIL)
        base_m -= fmin(0.5 * shape.edge_m + 0.5 / extinction_per_m, 30.0);

    return (wk_cloud_layer){
        .form = shape.form,
        .base_m = (float)base_m,
        .depth_m = (float)(layer->top_m - base_m),
        .bottom_m = (float)(base_m - 0.8 * shape.base_relief_m),
        .top_m = (float)layer->top_m,
        .extinction_per_m = (float)extinction_per_m,
        .most_per_m = (float)(extinction_per_m * densest(shape.form, depth_m)),
        .element_m = (float)shape.element_m,
        .fill = (float)shape.fill,
        .patch_m = (float)shape.patch_m,
        .stretch = (float)shape.stretch,
        .least_m = -1e9f,
        .thickening_m = (float)shape.thickening_m,
        .lobe_m = (float)shape.lobe_m,
        .top_relief_m = (float)shape.top_relief_m,
        .base_relief_m = (float)shape.base_relief_m,
        .edge_m = (float)shape.edge_m,
        .least_rise_m = (float)(shape.form == FORM_VEIL ? 28.0 : fmin(depth_m / 6.0, 400.0)),
    };
}
