/* The kinds of cloud, and lists of layers. */
#ifndef WK_WEATHER_GENERA_H
#define WK_WEATHER_GENERA_H

#include <welkin/weather.h>

/* What is typical, in the middle latitudes. */
typedef struct wk_genus_traits {
    const char *name;
    const char *code; /* the WMO's abbreviation, in capitals */
    double cover;
    double height_m; /* of the base, above the ground */
    double depth_m;
    double optical_depth;
    double radius_um;
} wk_genus_traits;

const wk_genus_traits *wk_genus_traits_of(wk_genus genus);

bool wk_genus_is_ice(wk_genus genus);

/* The effective radii whose scattering is known. */
#define WK_LEAST_RADIUS_UM 2.0
#define WK_MOST_DROPLET_UM 32.0
#define WK_MOST_CRYSTAL_UM 100.0

/* Water cloud keeps its extinction, so that its base stays sharp however shallow it is. Ice cloud
 * keeps its optical depth, so that it stays thin however deep it is. */
double wk_typical_optical_depth(wk_genus genus, const wk_genus_traits *traits, double depth_m);

/* Of a layer whose radius is known: 3 LWC / (2 rho r) over its depth. */
double wk_optical_depth_of_water(const wk_layer *layer, double water_g_m3);
double wk_optical_depth_of_path(wk_genus genus, double radius_um, double water_kg_m2);

/* The mean over the whole sky, if the optical depth is the mean over the cover. */
double wk_layer_water_kg_m2(const wk_layer *layer);

wk_layer wk_typical_layer(wk_genus genus, double cover, double base_m, double depth_m);

/* Keeps the layers in order of their bases. False if there is no room. */
bool wk_add_layer(wk_weather *weather, wk_layer layer);

#endif
