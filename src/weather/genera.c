#include "weather/genera.h"

#include "base/numbers.h"

/* Heights lie in the WMO's ranges for each genus. Extinction is 3 LWC / (2 rho r): 0.09 per metre
 * for cumulus with 0.5 g/m3 of 8 um droplets, and about a third of that for layer cloud. */
static const wk_genus_traits genera[WK_GENUS_COUNT] = {
    [WK_CIRRUS] = {"cirrus", "CI", 0.45, 8000, 800, 0.5},
    [WK_CIRROCUMULUS] = {"cirrocumulus", "CC", 0.45, 7500, 200, 0.7},
    [WK_CIRROSTRATUS] = {"cirrostratus", "CS", 1.0, 7500, 1200, 1.5},
    [WK_ALTOCUMULUS] = {"altocumulus", "AC", 0.6, 3500, 350, 8},
    [WK_ALTOSTRATUS] = {"altostratus", "AS", 1.0, 3500, 900, 18},
    [WK_NIMBOSTRATUS] = {"nimbostratus", "NS", 1.0, 700, 3000, 75},
    [WK_STRATOCUMULUS] = {"stratocumulus", "SC", 0.75, 1000, 500, 17},
    [WK_STRATUS] = {"stratus", "ST", 1.0, 250, 350, 14},
    [WK_CUMULUS] = {"cumulus", "CU", 0.375, 1200, 900, 81},
    [WK_CUMULONIMBUS] = {"cumulonimbus", "CB", 0.25, 900, 9000, 360},
    [WK_FOG] = {"fog", "FG", 1.0, 0, 200, 3},
};

const wk_genus_traits *wk_genus_traits_of(wk_genus genus)
{
    return &genera[genus];
}

const char *wk_genus_name(wk_genus genus)
{
    return (unsigned)genus < WK_GENUS_COUNT ? genera[genus].name : "unknown";
}

double wk_typical_optical_depth(wk_genus genus, double depth_m)
{
    const bool is_ice = genus <= WK_CIRROSTRATUS;
    return genera[genus].optical_depth * (is_ice ? 1.0 : depth_m / genera[genus].depth_m);
}

wk_layer wk_typical_layer(wk_genus genus, double cover, double base_m, double depth_m)
{
    return (wk_layer){.genus = genus,
                      .cover = cover,
                      .base_m = base_m,
                      .top_m = base_m + depth_m,
                      .optical_depth = wk_typical_optical_depth(genus, depth_m)};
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
