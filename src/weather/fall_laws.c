#include "weather/fall_laws.h"

#include "base/numbers.h"

/* A flake's density in g/cm3, times its width in mm (Holroyd 1971, J. Atmos. Sci. 28, 649). */
#define FLAKE_DENSITY_MM 0.17
/* The share of its circle that a flake fills, typical of aggregates (Mitchell 1996). */
#define FLAKE_FILL 0.5

/* Of a flake that melts to 1 mm (Langleben 1954, Q. J. R. Meteorol. Soc. 80, 174). */
#define FLAKE_SPEED_M_S 1.01
#define FLAKE_SPEED_POWER 0.31

#define DRIZZLE_SPEED_M_S_PER_MM 4.0 /* Rogers and Yau 1989, eq. 8.8 */
#define HAIL_SPEED_M_S 4.41          /* of a stone of 1 mm (Waldvogel et al. 1978) */

/* The sizes with a slope that carry a rate down, if speed is speed_m_s * D^power. */
static wk_sizes carrying(double rate_mm_h, double slope_per_mm, double speed_m_s, double power)
{
    const double mm3_per_m2_s =
        WK_PI / 6.0 * speed_m_s * tgamma(4.0 + power) / pow(slope_per_mm, 4.0 + power);
    return (wk_sizes){rate_mm_h / (3.6e-3 * mm3_per_m2_s), slope_per_mm};
}

wk_sizes wk_sizes_of(wk_precipitation kind, double rate_mm_h)
{
    if (!(rate_mm_h > 0.0) || kind == WK_PRECIPITATION_NONE)
        return (wk_sizes){0.0, 1.0};
    switch (kind) {
    case WK_DRIZZLE: /* half of the water is in drops under 0.3 mm, and nine tenths under 0.55 */
        return carrying(rate_mm_h, 3.67 / 0.3, DRIZZLE_SPEED_M_S_PER_MM, 1.0);
    case WK_SNOW: /* the slope of Gunn and Marshall 1958, J. Meteorology 15, 452 */
        return carrying(rate_mm_h, 2.55 * pow(rate_mm_h, -0.48), FLAKE_SPEED_M_S,
                        FLAKE_SPEED_POWER);
    case WK_HAIL: /* the slope of Federer and Waldvogel 1975, J. Appl. Meteorology 14, 91 */
        return carrying(rate_mm_h, 0.42, HAIL_SPEED_M_S, 0.5);
    default: /* Marshall and Palmer 1948, J. Meteorology 5, 165. Pellets are frozen rain */
        return (wk_sizes){8000.0, 4.1 * pow(rate_mm_h, -0.21)};
    }
}

double wk_fall_speed_m_s(wk_precipitation kind, double diameter_mm)
{
    switch (kind) {
    case WK_DRIZZLE:
        return DRIZZLE_SPEED_M_S_PER_MM * diameter_mm;
    case WK_SNOW:
        return FLAKE_SPEED_M_S * pow(diameter_mm, FLAKE_SPEED_POWER);
    case WK_HAIL:
        return HAIL_SPEED_M_S * sqrt(diameter_mm);
    default: /* Atlas et al. 1973, Rev. Geophys. 11, 1 */
        return fmax(9.65 - 10.3 * exp(-0.6 * diameter_mm), 0.0);
    }
}

double wk_particle_width_mm(wk_precipitation kind, double diameter_mm)
{
    return kind == WK_SNOW ? sqrt(pow(diameter_mm, 3.0) / FLAKE_DENSITY_MM) : diameter_mm;
}

double wk_particle_area_mm2(wk_precipitation kind, double diameter_mm)
{
    const double width_mm = wk_particle_width_mm(kind, diameter_mm);
    return (kind == WK_SNOW ? FLAKE_FILL : 1.0) * WK_PI / 4.0 * width_mm * width_mm;
}

/* A particle far larger than the wavelength takes twice its shadow out of a beam (van de Hulst
 * 1957). The shadow grows as a power of the diameter, which makes the sum a gamma function. */
double wk_extinction_per_m(wk_precipitation kind, double rate_mm_h)
{
    const wk_sizes sizes = wk_sizes_of(kind, rate_mm_h);
    const double power = kind == WK_SNOW ? 3.0 : 2.0;
    return 2e-6 * wk_particle_area_mm2(kind, 1.0) * sizes.intercept_per_m3_mm *
           tgamma(power + 1.0) / pow(sizes.slope_per_mm, power + 1.0);
}

double wk_mixed_extinction_per_m(const wk_fall *fall, double rate_mm_h)
{
    double sum_per_m = 0.0;
    for (int kind = 0; kind < WK_PRECIPITATION_KINDS; kind++)
        sum_per_m += wk_extinction_per_m((wk_precipitation)kind, fall->shares[kind] * rate_mm_h);
    return sum_per_m;
}
