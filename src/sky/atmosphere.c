#include "sky/atmosphere.h"

#include "base/numbers.h"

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
};

/* Where a power law has the mean that each Rec. 709 primary sees in sunlight. */
static const double wavelengths_nm[3] = {645.0, 550.0, 445.0};

static wk_air_params describe_air(const wk_weather *weather, double floor_m)
{
    const double rayleigh_per_m =
        RAYLEIGH_DEPTH_550 / RAYLEIGH_HEIGHT_M * exp(-weather->surface_m / RAYLEIGH_HEIGHT_M);
    const double total_per_m =
        fmax(WK_VISIBILITY_DEPTH / weather->air_visibility_m - rayleigh_per_m, 0.0);
    const double clear_per_m = fmin(total_per_m, CLEAR_AEROSOL_PER_M);
    const double depth_m = fmax(weather->haze_top_m - weather->surface_m, 30.0);
    const double fade_m = depth_m / 6.0;
    wk_air_params air = {
        .floor_m = (float)floor_m,
        .surface_m = (float)weather->surface_m,
        .aerosol_per_m = (float)clear_per_m,
        .haze_per_m = (float)((total_per_m - clear_per_m) * (1.0 + exp(-depth_m / fade_m))),
        .haze_top_m = (float)(weather->surface_m + depth_m),
        .haze_fade_per_m = (float)(1.0 / fade_m),
    };

    /* One mixture serves at all heights: that of the whole column. */
    const particles *clear = &kinds[WK_HAZE_DRY], *haze = &kinds[weather->haze];
    const double haze_depth = air.haze_per_m * depth_m;
    const double share = haze_depth / (haze_depth + clear_per_m * AEROSOL_HEIGHT_M + 1e-9);
    const double angstrom = clear->angstrom + share * (haze->angstrom - clear->angstrom);
    air.aerosol_g = (float)(clear->g + share * (haze->g - clear->g));
    for (int c = 0; c < 3; c++) {
        air.aerosol_colour[c] = (float)pow(wavelengths_nm[c] / 550.0, -angstrom);
        air.aerosol_albedo[c] =
            (float)(clear->albedo[c] + share * (haze->albedo[c] - clear->albedo[c]));
    }
    return air;
}

void wk_atmosphere_build(wk_device *device, const wk_world *world, double floor_m,
                         wk_params *params)
{
    params->air = describe_air(&world->weather, floor_m);
    params->air.is_vacuum = world->sky == WK_SKY_NONE;
    wk_device_reserve(device, WK_BUFFER_air_tables, 3 * AIR_TABLES * AIR_COLUMNS * AIR_ROWS);
    for (params->job.step = 0; params->job.step < AIR_PASSES; params->job.step++)
        wk_device_run(device, WK_KERNEL_tabulate_air, params, AIR_COLUMNS, AIR_ROWS);
}
