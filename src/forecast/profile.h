/* A column's air from its ground up, with the gaps filled. */
#ifndef WK_FORECAST_PROFILE_H
#define WK_FORECAST_PROFILE_H

#include "base/numbers.h"
#include "forecast/column.h"

#define WK_GRAVITY_M_S2 9.80665
#define WK_DRY_AIR_J_KG_K 287.05

typedef struct wk_profile {
    const wk_column *column;
    /* The first is the surface, and has no cloud. Altitudes rise, and every level has one, a
     * pressure and a temperature. */
    int count;
    wk_level levels[WK_MAX_LEVELS + 1];
    bool has_temperature;  /* at the surface, from the data rather than the climate */
    bool is_measured;      /* temperatures aloft are the data's too */
    double ground_m;       /* the model's */
    double dewpoint_k;     /* at the surface; NaN if unknown */
    double condensation_m; /* where rising surface air saturates; NaN if unknown */
    double tropopause_m;   /* typical for the latitude */
    double ice_m;          /* cloud above this is of the cirrus family */
    double sunshine;       /* the sine of the sun's height, roughly */
} wk_profile;

void wk_profile_of(const wk_column *column, wk_outlook_site site, double time_s,
                   wk_profile *profile, wk_note_list *assumed);

double wk_profile_temperature_k(const wk_profile *profile, double altitude_m);

/* The lowest altitude above from_m that is as cold, or else the tropopause. */
double wk_profile_altitude_m(const wk_profile *profile, double temperature_k, double from_m);

/* False if no levels on either side have a wind. */
bool wk_profile_wind(const wk_profile *profile, double altitude_m, double wind_m_s[2]);

/* How much warmer surface air is than its surroundings, once lifted to saturation. */
double wk_profile_excess_k(const wk_profile *profile);

/* Where surface air, once lifted to saturation, stops rising. NaN if the data cannot tell. */
double wk_profile_equilibrium_m(const wk_profile *profile, double *cape_j_kg);

/* Over the same mixture of water and ice as a level's humidity. */
double wk_saturation_kg_kg(double temperature_k, double pressure_pa);

/* From 0 above freezing to 1 where cloud is all ice. */
double wk_ice_share(double temperature_k);

#endif
