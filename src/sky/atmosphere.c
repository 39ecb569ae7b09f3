#include "sky/atmosphere.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "weather/aerosol.h"

/* Aerosol up to this thins out with its scale height, as on a clear day (visibility 60 km). Any
 * more is haze, which stops at the top of the mixed layer. */
#define CLEAR_AEROSOL_PER_M 4.0e-5

typedef struct particles {
    double angstrom; /* extinction goes as the wavelength to minus this power */
    double albedo[3];
    double g;
} particles;

/* Typical of the types that AERONET tells apart (Dubovik et al. 2002). */
static const particles kinds[] = {
    [WK_HAZE_DRY] = {1.1, {0.94, 0.95, 0.96}, 0.68},
    [WK_HAZE_WET] = {0.1, {1.0, 1.0, 1.0}, 0.78},
    [WK_HAZE_SMOKE] = {1.7, {0.90, 0.88, 0.84}, 0.60},
    [WK_HAZE_DUST] = {0.1, {0.97, 0.93, 0.84}, 0.72},
    [WK_HAZE_ASH] = {0.0, {0.86, 0.84, 0.80}, 0.74},
};

/* Where a power law has the mean that each Rec. 709 primary sees in sunlight. */
static const double wavelengths_nm[3] = {645.0, 550.0, 445.0};

/* Gives the surface its visibility. Returns the share of the column that is the weather's haze. */
static double spread_particles(const wk_weather *weather, wk_air_params *air)
{
    const double total_per_m = fmax(WK_VISIBILITY_DEPTH / weather->air_visibility_m -
                                        wk_molecules_per_m(weather->surface_m),
                                    0.0);
    const double clear_per_m = fmin(total_per_m, CLEAR_AEROSOL_PER_M);
    if (!isnan(weather->aerosol.depth)) {
        const double height_m = weather->aerosol.depth / fmax(total_per_m, 1e-12);
        air->aerosol_per_m = (float)total_per_m;
        air->aerosol_height_m = (float)wk_clamp(height_m, 100.0, RAYLEIGH_HEIGHT_M);
        return 1.0 - clear_per_m / fmax(total_per_m, 1e-12);
    }
    const double depth_m = fmax(weather->haze_top_m - weather->surface_m, 30.0);
    const double fade_m = depth_m / 6.0;
    air->aerosol_per_m = (float)clear_per_m;
    air->aerosol_height_m = WK_AEROSOL_HEIGHT_M;
    air->haze_per_m = (float)((total_per_m - clear_per_m) * (1.0 + exp(-depth_m / fade_m)));
    air->haze_top_m = (float)(weather->surface_m + depth_m);
    air->haze_fade_per_m = (float)(1.0 / fade_m);
    const double haze_depth = air->haze_per_m * depth_m;
    return haze_depth / (haze_depth + clear_per_m * WK_AEROSOL_HEIGHT_M + 1e-9);
}

/* The shares of the lobes are fitted to AERONET's phase function at Egbert on 2013-05-27, which has
 * g = 0.63. Larger particles have a greater g, and more of their light in the peak. The broad lobe
 * makes up the asymmetry; its own is Langevin's function of its sharpness. */
static void shape_scattering(double g, wk_air_params *air)
{
    const double peak = 1.17 * g * g * g, round = 0.35 * (1.0 - g), broad = 1.0 - peak - round;
    double low = 0.01, high = 100.0;
    for (int i = 0; i < 30; i++) {
        const double k = sqrt(low * high);
        *(AEROSOL_PEAK_G * peak + broad * (1.0 / tanh(k) - 1.0 / k) < g ? &low : &high) = k;
    }
    air->aerosol_g = (float)g;
    air->peak_share = (float)peak;
    air->round_share = (float)round;
    air->broad_sharpness = (float)low;
    air->broad_per_sr = (float)(broad * low / (-2.0 * WK_PI * expm1(-2.0 * low)));
}

static double stated_or_mixed(double stated, double clear, double haze, double share)
{
    return isnan(stated) ? clear + share * (haze - clear) : stated;
}

static particles haze_of(const wk_weather *weather)
{
    particles haze = kinds[weather->haze];
    const particles *other = &kinds[weather->other_haze];
    const double share = weather->other_haze_share;
    haze.angstrom = wk_mix(haze.angstrom, other->angstrom, share);
    haze.g = wk_mix(haze.g, other->g, share);
    for (int c = 0; c < 3; c++)
        haze.albedo[c] = wk_mix(haze.albedo[c], other->albedo[c], share);
    return haze;
}

/* One mixture serves at all heights: that of the whole column. */
static wk_air_params describe_air(const wk_weather *weather, double floor_m)
{
    wk_air_params air = {.floor_m = (float)floor_m, .surface_m = (float)weather->surface_m};
    const double share = spread_particles(weather, &air);
    const particles mixed = haze_of(weather), *clear = &kinds[WK_HAZE_DRY], *haze = &mixed;
    const wk_aerosol *stated = &weather->aerosol;
    const double angstrom =
        stated_or_mixed(stated->angstrom, clear->angstrom, haze->angstrom, share);
    shape_scattering(stated_or_mixed(stated->g, clear->g, haze->g, share), &air);
    for (int c = 0; c < 3; c++) {
        air.aerosol_colour[c] = (float)pow(wavelengths_nm[c] / 550.0, -angstrom);
        air.aerosol_albedo[c] =
            (float)stated_or_mixed(stated->albedo, clear->albedo[c], haze->albedo[c], share);
    }
    return air;
}

void wk_atmosphere_build(wk_device *device, const wk_world *world, double floor_m,
                         wk_params *params)
{
    params->air = describe_air(&world->weather, floor_m);
    params->air.is_vacuum = world->sky == WK_SKY_NONE;
    const uint64_t key =
        WK_HASH(WK_HASH(WK_HASH_START, params->air), params->view.half_curvature_per_m);
    if (wk_device_recall(device, WK_BUFFER_air_tables, key, &params->job, sizeof params->job))
        return;
    wk_device_reserve(device, WK_BUFFER_air_tables, MIRROR_FIRST + MIRROR_WORDS);
    for (params->job.step = 0; params->job.step < AIR_PASSES; params->job.step++)
        wk_device_run(device, WK_KERNEL_tabulate_air, params, AIR_COLUMNS, AIR_ROWS);
    wk_device_remember(device, WK_BUFFER_air_tables, key, &params->job, sizeof params->job);
}
