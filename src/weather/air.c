/* From a report's visibility and present weather to haze and fog. */
#include "base/numbers.h"
#include "weather/fall_laws.h"
#include "weather/genera.h"
#include "weather/rules.h"

#define ZERO_VISIBILITY_M 40.0 /* 0000 means under 50 m */
#define MAX_FOG_VISIBILITY_M 2000.0
#define MAX_HAZE_OPTICAL_DEPTH 4.5
#define HIDING_OPTICAL_DEPTH 5.0 /* of a fog through which no sky is seen */
#define MAX_FOG_DEPTH_M 350.0
#define OVERLAP_M 60.0 /* of fog into the cloud above it, whose base is uneven */

#define SOME_FOG (WK_WX_SHALLOW_FOG | WK_WX_FOG_PATCHES | WK_WX_FOG_BANK)
#define WET (WK_WX_FALLING | WK_WX_FOG | WK_WX_MIST | WK_WX_ICE_IN_AIR | WK_WX_BLOWING_SNOW)
#define DRY (WK_WX_HAZE | WK_WX_SMOKE | WK_WX_ASH | WK_WX_DUST)
#define IN_THE_AIR ((WET | DRY) & ~(unsigned)WK_WX_FALLING)

const char *wk_haze_name(wk_haze haze)
{
    static const char *const names[] = {"dry", "wet", "smoke", "dust", "ash"};
    return (unsigned)haze < WK_COUNT(names) ? names[haze] : "unknown";
}

/* Turns a visibility in metres into an extinction per metre, and back. */
static double koschmieder(double value)
{
    return WK_VISIBILITY_DEPTH / value;
}

bool wk_is_fogged_in(const wk_metar *metar)
{
    return metar->is_obscured ||
           ((metar->weather & WK_WX_FOG) && !(metar->visibility_m > MAX_FOG_VISIBILITY_M));
}

/* Haze particles swell in damp air, and thin out with altitude. */
static double clear_air_visibility_m(const wk_metar *metar, double surface_m)
{
    const double spread_c = isnan(wk_dewpoint_spread_c(metar)) ? 10 : wk_dewpoint_spread_c(metar);
    return wk_clamp(60000 + 4750 * spread_c + 20 * surface_m, 60000, 150000);
}

static double typical_visibility_m(const wk_metar *metar)
{
    if (metar->weather & WK_WX_FOG)
        return 400;
    if (metar->is_obscured)
        return 800;
    return metar->weather & (WK_WX_BLOWING_SNOW | WK_WX_MIST) ? 3000 : 7000;
}

/* With what falls, whose extinction by its laws is fall_per_m. */
static double drawn_visibility_m(const wk_metar *metar, double surface_m, double fall_per_m,
                                 double factor, wk_note_list *assumed)
{
    const double reported_m = metar->visibility_m;
    if (reported_m == 0) {
        wk_note(assumed, "visibility: %.0f m, for a report of zero", ZERO_VISIBILITY_M);
        return ZERO_VISIBILITY_M;
    }
    if (!isnan(reported_m) && !metar->visibility_is_lower_bound)
        return reported_m;

    const bool is_dimmed = metar->is_obscured || (metar->weather & (WET | DRY));
    double visibility_m = fmax(factor * clear_air_visibility_m(metar, surface_m), reported_m);
    if (metar->is_obscured || (metar->weather & IN_THE_AIR))
        visibility_m = factor * typical_visibility_m(metar);
    visibility_m = koschmieder(koschmieder(visibility_m) + fall_per_m);
    if (is_dimmed && !isnan(reported_m))
        visibility_m = fmax(factor * (metar->weather & WK_WX_SHOWERS ? 1.2 : 2), 1) * reported_m;
    wk_note(assumed, "visibility: %.0f %s, %s%s", visibility_m / (visibility_m < 1e4 ? 1 : 1000),
            visibility_m < 1e4 ? "m" : "km",
            is_dimmed ? "typical for the weather" : "for clear air at this humidity and altitude",
            isnan(reported_m) ? "" : "; the report gives a lower bound");
    return visibility_m;
}

static wk_haze haze_kind(const wk_metar *metar, double visibility_m)
{
    if (metar->weather & WK_WX_DUST)
        return WK_HAZE_DUST;
    if (metar->weather & WK_WX_ASH)
        return WK_HAZE_ASH;
    if (metar->weather & WK_WX_SMOKE)
        return WK_HAZE_SMOKE;
    if (metar->weather & WK_WX_HAZE)
        return WK_HAZE_DRY;
    if (visibility_m > 40000)
        return WK_HAZE_DRY;
    const double spread_c = wk_dewpoint_spread_c(metar);
    const bool is_damp = spread_c <= 2 || (isnan(spread_c) && visibility_m < 1000);
    return (metar->weather & (WET | SOME_FOG)) || is_damp ? WK_HAZE_WET : WK_HAZE_DRY;
}

/* The height of the lowest layer over half of the sky, or NaN. */
static double ceiling_m(const wk_weather *weather)
{
    double open_sky = 1;
    for (int i = 0; i < weather->layer_count; i++) {
        open_sky *= 1 - weather->layers[i].cover;
        if (open_sky < 0.45)
            return weather->layers[i].base_m - weather->surface_m;
    }
    return NAN;
}

double wk_deepest_haze_m(const wk_weather *weather)
{
    return MAX_HAZE_OPTICAL_DEPTH / WK_VISIBILITY_DEPTH * weather->air_visibility_m;
}

static void set_haze_top(const wk_metar *metar, double factor, wk_weather *weather,
                         wk_note_list *assumed)
{
    const double mixed_m = wk_condensation_height_m(metar);
    double depth_m = factor * (isnan(mixed_m) ? 1500 : wk_clamp(mixed_m, 1000, 2500));
    const char *reason = "the depth of mixed air";
    if (metar->weather & WK_WX_FALLING) {
        depth_m = isnan(ceiling_m(weather)) ? depth_m : wk_clamp(ceiling_m(weather), 300, 3000);
        reason = "the depth through which the precipitation falls";
    } else if (weather->haze == WK_HAZE_WET) {
        depth_m = factor * 300;
        reason = "typical for mist";
    }
    const double deepest_m = wk_deepest_haze_m(weather);
    if (depth_m > deepest_m) {
        depth_m = deepest_m;
        reason = "the most for this visibility";
    }
    weather->haze_top_m = weather->surface_m + depth_m;
    wk_note(assumed, "top of the haze: %.0f m above the surface, %s", depth_m, reason);
}

void wk_fit_fog(wk_layer *fog, double visibility_m, wk_weather *weather)
{
    /* The air takes half of the extinction when it is dust or smoke, which fog cannot colour. */
    const bool is_coloured = weather->haze >= WK_HAZE_SMOKE;
    weather->air_visibility_m = fmax(2 * visibility_m, is_coloured ? 0 : 40000);
    const double extinction_per_m =
        WK_VISIBILITY_DEPTH * (1 / visibility_m - 1 / weather->air_visibility_m);
    fog->optical_depth = extinction_per_m * (fog->top_m - fog->base_m);
}

/* Thin fog, snow or rain cannot hide the sky within a likely depth. Then it thickens upward into
 * cloud, as real fog does, about where the vertical visibility ends. Returns the fog's depth. */
static double hide_sky(const wk_metar *metar, double visibility_m, wk_weather *weather,
                       wk_note_list *assumed)
{
    const double seen_m = metar->vertical_visibility_m;
    const double hiding_m = HIDING_OPTICAL_DEPTH / WK_VISIBILITY_DEPTH * visibility_m;
    if (hiding_m <= MAX_FOG_DEPTH_M && !(metar->weather & WK_WX_FALLING))
        return fmax(fmax(hiding_m, 150), seen_m);

    const double height_m = fmax(isnan(seen_m) ? fmin(visibility_m / 6, 300) : seen_m, OVERLAP_M);
    const bool is_falling = metar->weather & WK_WX_FALLING & ~(unsigned)WK_WX_DRIZZLE;
    const wk_genus genus = is_falling ? WK_NIMBOSTRATUS : WK_STRATUS;
    const double depth_m = is_falling ? wk_genus_traits_of(genus)->depth_m : 250;
    wk_add_layer(weather, wk_typical_layer(genus, 1, weather->surface_m + height_m, depth_m));
    wk_note(assumed, "hidden sky: the obscuration thickens into %s at a height of %.0f m",
            wk_genus_name(genus), height_m);
    return height_m + OVERLAP_M;
}

static void add_fog(const wk_metar *metar, double visibility_m, wk_weather *weather,
                    wk_note_list *assumed)
{
    double depth_m = wk_clamp(visibility_m / WK_VISIBILITY_DEPTH, 50, 150);
    const char *reason = "shallow enough for the sky to be seen";
    if (metar->is_obscured || !wk_metar_gives_sky(metar)) {
        depth_m = hide_sky(metar, visibility_m, weather, assumed);
        reason = "to hide the sky";
    } else if (ceiling_m(weather) <= MAX_FOG_DEPTH_M) {
        depth_m = ceiling_m(weather) + OVERLAP_M;
        reason = "joining the cloud above";
    }
    wk_layer fog = wk_typical_layer(WK_FOG, 1, weather->surface_m, depth_m);
    wk_fit_fog(&fog, visibility_m, weather);
    wk_add_layer(weather, fog);
    wk_note(assumed, "top of the fog: %.0f m above the surface, %s", depth_m, reason);
}

/* A rate is only a guess from a word, and a visibility is measured. So what falls dims the view by
 * as much as the visibility leaves room for: no more than its laws say, if something else is
 * reported in the air, and else up to three times that. */
static double fitted_fall_per_m(const wk_metar *metar, double lawful_per_m, double spare_per_m)
{
    if (wk_is_fogged_in(metar) || (metar->weather & IN_THE_AIR))
        return fmin(lawful_per_m, 0.7 * spare_per_m);
    return fmin(3 * lawful_per_m, spare_per_m);
}

void wk_infer_air(const wk_observation *observation, wk_weather *weather, wk_note_list *assumed)
{
    wk_metar metar = observation->metar;
    const double lawful_per_m =
        wk_mixed_extinction_per_m(&weather->fall, weather->precipitation_mm_h);
    if (observation->fall_dims_further) {
        const bool is_known = !isnan(metar.visibility_m) && !metar.visibility_is_lower_bound;
        metar.visibility_m =
            is_known ? koschmieder(koschmieder(metar.visibility_m) + lawful_per_m) : NAN;
        metar.visibility_is_lower_bound = false;
    }
    weather->visibility_m = metar.visibility_m;
    weather->visibility_is_lower_bound = metar.visibility_is_lower_bound;

    const double clearer = wk_guess_factor(observation->seed, WK_GUESS_VISIBILITY, 0);
    double left_per_m =
        koschmieder(drawn_visibility_m(&metar, weather->surface_m, lawful_per_m, clearer, assumed));
    const double clear_per_m =
        fmin(koschmieder(clear_air_visibility_m(&metar, weather->surface_m)), left_per_m);
    weather->fall.extinction_per_m =
        fitted_fall_per_m(&metar, lawful_per_m, left_per_m - clear_per_m);
    left_per_m -= weather->fall.extinction_per_m;
    weather->low = wk_infer_low_layer(&metar, left_per_m - clear_per_m, assumed);
    left_per_m -= weather->low.is_at_eye ? weather->low.extinction_per_m : 0;

    const bool air_does_all = weather->fall.extinction_per_m == 0 && !weather->low.is_at_eye;
    const bool is_exact =
        air_does_all && metar.visibility_m > 0 && !metar.visibility_is_lower_bound;
    weather->air_visibility_m = is_exact ? metar.visibility_m : koschmieder(left_per_m);
    weather->haze = haze_kind(&metar, weather->air_visibility_m);
    if (wk_is_fogged_in(&metar))
        add_fog(&metar, weather->air_visibility_m, weather, assumed);
    set_haze_top(&metar, wk_guess_factor(observation->seed, WK_GUESS_HAZE_DEPTH, 0), weather,
                 assumed);
}
