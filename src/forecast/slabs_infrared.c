/* Cloud from a satellite's brightness temperature near 11 um. Thick cloud is as bright as its top
 * is warm. Thin cirrus lets warmth through, and so is taken for lower cloud. */
#include "forecast/slabs.h"

#define BLIND_HEIGHT_M 2000.0 /* lower cloud is hard to tell from the ground */

/* How cold the ground may look with no cloud: by its own cooling at night, by the vapour above it
 * and by the error of what is known of it. */
static double coldest_clear_k(const wk_profile *profile, wk_note_list *assumed)
{
    const wk_column *column = profile->column;
    const double night = wk_smooth_step(0.2, -0.1, profile->sunshine);
    const double air_k = profile->levels[0].temperature_k;
    if (profile->has_temperature)
        return air_k - 6 - 3 * night;
    /* Land in winter is far colder than the mean of its latitude. */
    const double climate_k = air_k - 9 - 3 * night - 12 * wk_smooth_step(285, 260, air_k);
    wk_note(assumed, "temperature of the ground under the satellite's picture: %s",
            isnan(column->clear_sky_k) ? "typical for the latitude and season"
                                       : "that of the warmest places nearby");
    /* The warmest place may itself be cloud, or be far warmer than this one. */
    return isnan(column->clear_sky_k)
               ? climate_k
               : wk_clamp(column->clear_sky_k - 9, climate_k - 8, climate_k + 5);
}

void wk_slabs_see_infrared(const wk_profile *profile, wk_slabs *slabs, wk_note_list *assumed)
{
    const double brightness_k = profile->column->brightness_k;
    const double clear_k = coldest_clear_k(profile, assumed);
    const double cover = wk_smooth_step(clear_k, clear_k - 10, brightness_k);
    const double top_m = wk_profile_altitude_m(profile, brightness_k, profile->ground_m + 900);

    /* The higher the top, the deeper the cloud must be to hide what is warmer beneath. */
    const double height_m = top_m - profile->ground_m;
    const double base_m = fmin(top_m - 500 - 0.5 * fmax(height_m - 3000, 0), profile->ice_m - 1500);
    const double limit_m = wk_mix(profile->ground_m + BLIND_HEIGHT_M, base_m, cover);

    /* A model's cloud stays only where the picture cannot gainsay it.
     */
    const wk_slab seen = {base_m, top_m, wk_amount_of_cover(cover), 0, 0};
    while (slabs->count > 0 && slabs->slabs[slabs->count - 1].top_m > limit_m)
        slabs->count--;
    for (int i = 0; i < slabs->count; i++)
        slabs->slabs[i].liquid_kg_m2 = slabs->slabs[i].ice_kg_m2 = 0;
    slabs->has_water = false;
    slabs->is_known = true;
    if (cover > 0)
        slabs->slabs[slabs->count++] = seen;
    wk_note(assumed,
            "cloud: where the satellite sees less than %.0f K, with its top as cold as that "
            "and a typical depth; warmer cloud cannot be told from the ground",
            clear_k);
}
