#include "weather/genera.h"

#include "base/numbers.h"

/* Heights lie in the WMO's ranges for each genus. Extinction is 3 LWC / (2 rho r): 0.09 per metre
 * for cumulus with 0.5 g/m3 of 8 um droplets, and about a third of that for layer cloud. */
static const wk_genus_traits genera[WK_GENUS_COUNT] = {
    [WK_CIRRUS] = {"cirrus", "CI", 0.45, 8000, 1400, 0.45, 30},
    [WK_CIRROCUMULUS] = {"cirrocumulus", "CC", 0.5, 7500, 200, 0.65, 15},
    [WK_CIRROSTRATUS] = {"cirrostratus", "CS", 1.0, 7500, 1200, 1.1, 35},
    [WK_ALTOCUMULUS] = {"altocumulus", "AC", 0.6, 3500, 350, 8, 7},
    [WK_ALTOSTRATUS] = {"altostratus", "AS", 1.0, 3500, 900, 8, 10},
    [WK_NIMBOSTRATUS] = {"nimbostratus", "NS", 1.0, 700, 3000, 75, 12},
    [WK_STRATOCUMULUS] = {"stratocumulus", "SC", 0.75, 1000, 500, 22, 10},
    [WK_STRATUS] = {"stratus", "ST", 1.0, 250, 350, 14, 8},
    [WK_CUMULUS] = {"cumulus", "CU", 0.375, 1200, 900, 81, 10},
    [WK_CUMULONIMBUS] = {"cumulonimbus", "CB", 0.25, 900, 9000, 630, 14},
    [WK_FOG] = {"fog", "FG", 1.0, 0, 200, 3, 6},
};

const wk_genus_traits *wk_genus_traits_of(wk_genus genus)
{
    return &genera[genus];
}

const char *wk_genus_name(wk_genus genus)
{
    return (unsigned)genus < WK_GENUS_COUNT ? genera[genus].name : "unknown";
}

bool wk_genus_is_ice(wk_genus genus)
{
    return genus <= WK_CIRROSTRATUS;
}

double wk_typical_optical_depth(wk_genus genus, const wk_genus_traits *traits, double depth_m)
{
    return traits->optical_depth * (wk_genus_is_ice(genus) ? 1.0 : depth_m / traits->depth_m);
}

double wk_optical_depth_of_water(const wk_layer *layer, double water_g_m3)
{
    const double density_g_cm3 = wk_genus_is_ice(layer->genus) ? 0.917 : 1.0;
    return 1.5 * water_g_m3 / (density_g_cm3 * layer->radius_um) * (layer->top_m - layer->base_m);
}

double wk_optical_depth_of_path(wk_genus genus, double radius_um, double water_kg_m2)
{
    const wk_layer slab = {.genus = genus, .top_m = 1000.0, .radius_um = radius_um};
    return wk_optical_depth_of_water(&slab, water_kg_m2);
}

double wk_layer_water_kg_m2(const wk_layer *layer)
{
    return layer->cover * layer->optical_depth /
           wk_optical_depth_of_path(layer->genus, layer->radius_um, 1.0);
}

wk_layer wk_typical_layer(wk_genus genus, double cover, double base_m, double depth_m)
{
    return (wk_layer){.genus = genus,
                      .cover = cover,
                      .base_m = base_m,
                      .top_m = base_m + depth_m,
                      .optical_depth = wk_typical_optical_depth(genus, &genera[genus], depth_m),
                      .radius_um = genera[genus].radius_um};
}

bool wk_add_layer(wk_weather *weather, wk_layer layer)
{
    if (weather->layer_count == WK_MAX_LAYERS)
        return false;
    int i = weather->layer_count++;
    for (; i > 0 && weather->layers[i - 1].base_m > layer.base_m; i--)
        weather->layers[i] = weather->layers[i - 1];
    weather->layers[i] = layer;
    return true;
}
