/* The rules that shape a cell's layers each add or lose a little water. This settles the account.
 */
#include "forecast/column_rules.h"
#include "weather/genera.h"

#define LEAST_DROPLET_UM 6.0
#define LEAST_CRYSTAL_UM 12.0
#define MOST_CRYSTAL_UM 50.0

/* What the thinnest layers must have to count as cover is taken from the others. */
static void keep_depth(double wanted, wk_layer *layers, int count)
{
    double least = 0, spare = 0;
    for (int i = 0; i < count; i++) {
        least += layers[i].cover * WK_LEAST_DEPTH;
        spare += layers[i].cover * (layers[i].optical_depth - WK_LEAST_DEPTH);
    }
    for (int i = 0; i < count && spare > 1e-6; i++)
        layers[i].optical_depth = fmin(WK_LEAST_DEPTH + (layers[i].optical_depth - WK_LEAST_DEPTH) *
                                                            fmax(wanted - least, 0) / spare,
                                       WK_MOST_DEPTH);
}

static void fit_radii(double wanted_kg_m2, wk_layer *layers, int count)
{
    double water_kg_m2 = 1e-12;
    for (int i = 0; i < count; i++)
        water_kg_m2 += wk_layer_water_kg_m2(&layers[i]);
    for (wk_layer *layer = layers; layer < layers + count; layer++) {
        const bool is_ice = wk_genus_is_ice(layer->genus);
        layer->radius_um = wk_clamp(layer->radius_um * wanted_kg_m2 / water_kg_m2,
                                    is_ice ? LEAST_CRYSTAL_UM : LEAST_DROPLET_UM,
                                    is_ice ? MOST_CRYSTAL_UM : WK_MOST_DROPLET_UM);
    }
}

void wk_cell_keep_water(const wk_slabs *slabs, wk_weather *weather)
{
    if (!slabs->has_water)
        return;
    double liquid_kg_m2 = 0, ice_kg_m2 = 0;
    for (int i = 0; i < slabs->count; i++) {
        liquid_kg_m2 += slabs->slabs[i].liquid_kg_m2;
        ice_kg_m2 += slabs->slabs[i].ice_kg_m2;
    }
    keep_depth(wk_optical_depth_of_path(WK_STRATUS, WK_MODEL_DROPLET_UM, liquid_kg_m2) +
                   wk_optical_depth_of_path(WK_CIRRUS, WK_MODEL_CRYSTAL_UM, ice_kg_m2),
               weather->layers, weather->layer_count);
    /* Again, for what the limits of some radii left undone. */
    for (int round = 0; round < 3; round++)
        fit_radii(liquid_kg_m2 + ice_kg_m2, weather->layers, weather->layer_count);
}
