/* Slabs from low, middle, high and total cover, alone or with humidity to tell their heights. */
#include "forecast/slabs.h"

#include <string.h>

#define ETAGES 3
#define TRACE 1e-9
#define MOST_IN_CLOUD_KG_M3 6e-3

/* Geleyn and Hollingsworth (1979): each slab adds only what it has more than the one beneath. */
double wk_overlapped_amount(const wk_slab *slabs, int count)
{
    double amount = 0;
    for (int i = 0; i < count; i++) {
        const bool touches = i > 0 && slabs[i].base_m < slabs[i - 1].top_m + 1;
        amount += fmax(slabs[i].amount - (touches ? slabs[i - 1].amount : 0), 0);
    }
    return amount;
}

/* False if there is nothing to scale. */
static bool fit(wk_slab *slabs, int count, double cover)
{
    const double amount = wk_overlapped_amount(slabs, count), wanted = wk_amount_of_cover(cover);
    for (int i = 0; i < count; i++)
        slabs[i].amount *= amount > TRACE ? wanted / amount : 0;
    return amount > TRACE || wanted == 0;
}

static wk_slab typical_slab(const wk_profile *profile, int etage, double cover, double steady_mm_h)
{
    const double wet = wk_smooth_step(0.05, 1, steady_mm_h);
    const double condensation_m = wk_given_or(profile->condensation_m - profile->ground_m, 1100);
    /* Damp air at the ground tells of low cloud's base, but not that cloud is low. */
    const double least_m = isnan(profile->column->low_cover) ? 800 : 250;
    const double low_m = wk_mix(wk_clamp(condensation_m, least_m, 1900), 600, 0.6 * wet);
    const double middle_m = fmin(fmax(3600, profile->ground_m + 2700), profile->ice_m - 700);
    const double bases_m[ETAGES] = {profile->ground_m + low_m, middle_m, profile->ice_m + 900};
    const double closed = wk_smooth_step(0.75, 1, cover);
    const double depths_m[ETAGES] = {wk_mix(wk_mix(800, 550, cover), 2800, wet),
                                     wk_mix(350 + 650 * closed, 1600, wet), 1300};
    return (wk_slab){bases_m[etage], bases_m[etage] + depths_m[etage], wk_amount_of_cover(cover), 0,
                     0};
}

static void insert(wk_slabs *slabs, int index, wk_slab slab)
{
    wk_slab *at = &slabs->slabs[index];
    memmove(at + 1, at, sizeof *at * (size_t)(slabs->count++ - index));
    *at = slab;
}

/* Models part low, middle and high cloud at about 0.8 and 0.45 of the surface pressure, or a little
 * higher. */
static void fit_etages(const wk_profile *profile, const double covers[ETAGES], double steady_mm_h,
                       wk_slabs *slabs)
{
    const double tops_m[ETAGES] = {profile->ground_m + 2400, fmax(6800, profile->ground_m + 4500),
                                   INFINITY};
    int first = 0;
    for (int etage = 0; etage < ETAGES; etage++) {
        int end = first;
        while (end < slabs->count &&
               slabs->slabs[end].base_m + slabs->slabs[end].top_m < 2 * tops_m[etage])
            end++;
        if (!isnan(covers[etage]) && !fit(slabs->slabs + first, end - first, covers[etage])) {
            /* It takes the place of the levels, which are too dry to tell where it lies. */
            memmove(slabs->slabs + first, slabs->slabs + end,
                    sizeof(wk_slab) * (size_t)(slabs->count - end));
            slabs->count -= end - first;
            insert(slabs, first, typical_slab(profile, etage, covers[etage], steady_mm_h));
            end = first + 1;
        }
        first = end;
    }
    for (int i = 1; i < slabs->count; i++) {
        wk_slab *below = &slabs->slabs[i - 1];
        if (below->top_m > slabs->slabs[i].base_m + 1)
            below->top_m = fmax(slabs->slabs[i].base_m - 10, below->base_m + 10);
    }
}

/* A total alone says nothing of height. Dry air at the ground makes low cloud unlikely. */
static void fit_total(const wk_profile *profile, double cover, bool has_etages, double steady_mm_h,
                      wk_slabs *slabs, wk_note_list *assumed)
{
    /* Near overcast, the last hundredths would take all of the layers to close the sky. */
    const double own = wk_cover_of_amount(wk_overlapped_amount(slabs->slabs, slabs->count));
    const double slack = has_etages ? 0.04 * wk_smooth_step(0, 0.5, cover) : 0;
    if (fit(slabs->slabs, slabs->count, wk_clamp(own, cover - slack, cover + slack)))
        return;
    const bool is_dry = profile->condensation_m - profile->ground_m > 2500;
    slabs->count = 1;
    slabs->slabs[0] = typical_slab(profile, is_dry, cover, steady_mm_h);
    slabs->has_heights = slabs->has_water = false;
    wk_note(assumed, "height of the cloud: %s, since the data give only its total cover",
            is_dry ? "middle" : "low");
}

/* Open-Meteo's codes 0 to 3 are clear, mainly clear, partly cloudy and overcast. */
static double coded_cover(double code)
{
    if (isnan(code))
        return NAN;
    return code < 3 ? 0.2 * code + 0.2 * (code > 1) : code < 80 ? 1 : 0.7;
}

void wk_slabs_of(const wk_profile *profile, double cell_m, double steady_mm_h, wk_slabs *slabs,
                 wk_note_list *assumed)
{
    const wk_column *column = profile->column;
    slabs->count = 0;
    slabs->has_water = slabs->has_heights = slabs->is_known = false;
    if (wk_slabs_of_levels(profile, cell_m, slabs, assumed) || !slabs->is_known) {
        const double covers[ETAGES] = {column->low_cover, column->middle_cover, column->high_cover};
        const bool has_etages = !isnan(covers[0]) || !isnan(covers[1]) || !isnan(covers[2]);
        if (has_etages) {
            fit_etages(profile, covers, steady_mm_h, slabs);
            wk_note(assumed, "low, middle and high cloud: %s",
                    slabs->has_water     ? "as stated, at the levels with water"
                    : slabs->has_heights ? "at the dampest levels"
                                         : "at typical heights");
            slabs->is_known = true;
        }
        const double total = wk_given_or(column->total_cover,
                                         slabs->is_known ? NAN : coded_cover(column->weather_code));
        if (!isnan(total)) {
            fit_total(profile, total, has_etages, steady_mm_h, slabs, assumed);
            slabs->is_known = true;
        }
    }
    /* Water needs some cloud to lie in, whatever the fraction says. */
    for (wk_slab *slab = slabs->slabs; slab < slabs->slabs + slabs->count; slab++)
        slab->amount = fmax(slab->amount, (slab->liquid_kg_m2 + slab->ice_kg_m2) /
                                              (MOST_IN_CLOUD_KG_M3 * (slab->top_m - slab->base_m)));
    if (column->brightness_k > 0)
        wk_slabs_see_infrared(profile, slabs, assumed);
}
