/* Rain, drizzle, snow, sleet and hail, as kinds of particles. */
#include "particles/kinds.h"
#include "base/numbers.h"
#include "weather/fall_laws.h"

/* The laws are by the drop that a particle would melt to, and its width is a power of that. */
static double width_power(wk_precipitation kind)
{
    return log2(wk_particle_width_mm(kind, 2.0) / wk_particle_width_mm(kind, 1.0));
}

static double melted_mm(wk_precipitation kind, double width_m)
{
    return pow(1e3 * width_m / wk_particle_width_mm(kind, 1.0), 1.0 / width_power(kind));
}

#define FALL_LAW(name, kind)                                                                       \
    static double name(double width_m)                                                             \
    {                                                                                              \
        return wk_fall_speed_m_s(kind, melted_mm(kind, width_m));                                  \
    }
FALL_LAW(drizzle_m_s, WK_DRIZZLE)
FALL_LAW(rain_m_s, WK_RAIN)
FALL_LAW(snow_m_s, WK_SNOW)
FALL_LAW(pellet_m_s, WK_SLEET)
FALL_LAW(hail_m_s, WK_HAIL)

/* Diffraction is left out of g: it turns light too little to show. A drop's glints come and go as
 * it wobbles, which its tumbling stands for. Drops break up beyond 6 mm. */
/* clang-format off */
static const wk_particle_kind kinds[WK_PRECIPITATION_KINDS] = {
    [WK_DRIZZLE] = {.sizes = {.least_m = 0.04e-3, .most_m = 1.2e-3},
                    .forces = {.fall_speed_m_s = drizzle_m_s, .flutter_m = 0.005, .flutter_hz = 1.0},
                    .look = {.albedo = {1.0, 1.0, 1.0}, .g = 0.7}},
    [WK_RAIN] =    {.sizes = {.least_m = 0.2e-3, .most_m = 6e-3},
                    .forces = {.fall_speed_m_s = rain_m_s, .flutter_m = 0.004, .flutter_hz = 4.0, .tumble_hz = 70.0},
                    .look = {.albedo = {1.0, 1.0, 1.0}, .g = 0.7, .sparkle = 0.6}},
    [WK_SNOW] =    {.sizes = {.least_m = 0.2e-3, .most_m = 40e-3},
                    .forces = {.fall_speed_m_s = snow_m_s, .flutter_m = 0.04, .flutter_hz = 1.3, .tumble_hz = 1.5},
                    .look = {.albedo = {1.0, 1.0, 1.0}, .g = 0.25, .sparkle = 0.3, .flatness = 0.5, .lobes = 7}},
    [WK_SLEET] =   {.sizes = {.least_m = 0.2e-3, .most_m = 5e-3},
                    .forces = {.fall_speed_m_s = pellet_m_s, .tumble_hz = 10.0},
                    .look = {.albedo = {1.0, 1.0, 1.0}, .g = 0.4, .sparkle = 0.5}},
    [WK_HAIL] =    {.sizes = {.least_m = 1e-3, .most_m = 50e-3},
                    .forces = {.fall_speed_m_s = hail_m_s, .tumble_hz = 10.0},
                    .look = {.albedo = {0.95, 0.97, 0.98}, .g = -0.1, .sparkle = 0.2, .flatness = 0.2}},
};
/* clang-format on */

wk_emitter wk_precipitation_emitter(wk_precipitation kind, double rate_mm_h)
{
    if (kind == WK_PRECIPITATION_NONE || (unsigned)kind >= WK_PRECIPITATION_KINDS)
        return (wk_emitter){.kind = kinds[WK_RAIN]};
    const wk_sizes law = wk_sizes_of(kind, rate_mm_h);
    const double slope = law.slope_per_mm, width_mm = wk_particle_width_mm(kind, 1.0);
    wk_emitter emitter = {.shape = WK_EMITTER_AIR, .kind = kinds[kind], .seed = kind};
    wk_particle_sizes *sizes = &emitter.kind.sizes;
    sizes->scale_m = 1e-3 * wk_particle_width_mm(kind, 1.0 / slope);
    sizes->power = 1.0 / width_power(kind);
    sizes->shape = sizes->power - 1.0;
    emitter.kind.look.clearness =
        fmax(1.0 - wk_particle_area_mm2(kind, 1.0) / (WK_PI / 4.0 * width_mm * width_mm), 0.0);
    emitter.per_m3 = law.intercept_per_m3_mm / slope *
                     (exp(-slope * melted_mm(kind, sizes->least_m)) -
                      exp(-slope * melted_mm(kind, sizes->most_m)));
    return emitter;
}

int wk_fall_emitters(const wk_fall *fall, double rate_mm_h, double snow_share,
                     wk_emitter emitters[WK_PRECIPITATION_KINDS])
{
    /* Hail keeps its share at any height. What is not snow is as at the surface, or else rain. */
    const double *shares = fall->shares;
    const double melted = shares[WK_DRIZZLE] + shares[WK_RAIN] + shares[WK_SLEET];
    int count = 0;
    for (wk_precipitation kind = WK_DRIZZLE; kind <= WK_HAIL; kind++) {
        double share =
            (1.0 - snow_share) * (melted > 0.0 ? shares[kind] / melted : kind == WK_RAIN);
        share = (kind == WK_SNOW ? snow_share : share) * (1.0 - shares[WK_HAIL]);
        share = kind == WK_HAIL ? shares[WK_HAIL] : share;
        if (share * rate_mm_h > 1e-3)
            emitters[count++] = wk_precipitation_emitter(kind, share * rate_mm_h);
    }
    return count;
}
