/* The --aerosol option, and the visibility that it leaves. */
#include "weather/aerosol.h"

#include "base/numbers.h"
#include "device/device.h"
#include "weather/cloud_keys.h"

wk_status wk_aerosol_parse(const char *text, wk_aerosol *aerosol, wk_error *err)
{
    static const wk_key keys[] = {
        WK_NUMBER_KEY("depth", wk_aerosol, depth, WK_NUMBER, 0, 5),
        WK_NUMBER_KEY("angstrom", wk_aerosol, angstrom, WK_NUMBER, -0.5, 4),
        WK_NUMBER_KEY("g", wk_aerosol, g, WK_NUMBER, 0.3, 0.85),
        WK_NUMBER_KEY("albedo", wk_aerosol, albedo, WK_FRACTION, 0, 1),
    };
    return wk_keys_parse("aerosol", text, keys, WK_COUNT(keys), aerosol, err);
}

double wk_molecules_per_m(double altitude_m)
{
    return RAYLEIGH_DEPTH_550 / AIR_COLUMN_M * exp(-altitude_m / LOW_AIR_HEIGHT_M);
}

double wk_aerosol_visibility_m(double depth, double surface_m)
{
    return WK_VISIBILITY_DEPTH / (wk_molecules_per_m(surface_m) + depth / WK_AEROSOL_HEIGHT_M);
}
