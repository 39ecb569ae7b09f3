/* The light and the weather at a few points, for the host to draw particles by. */
#ifndef WK_KERNELS_PARTICLES_PROBE_H
#define WK_KERNELS_PARTICLES_PROBE_H

#include "kernels/light/field.h"
#include "kernels/lightning/light.h"
#include "kernels/precipitation/rate.h"
#include "kernels/sky/tables.h"
#include "kernels/terrain/trace.h"

FN void store_in_probe(vi first, v3 colour)
{
    store_f(scratch, first, colour.x);
    store_f(scratch, first + 1, colour.y);
    store_f(scratch, first + 2, colour.z);
}

/* They lie in one row. */
FN void read_probes(vi column, vi row)
{
    vi first = (column + row) * PROBE_WORDS;
    v3 p =
        v3_of(load_f(scratch, first + PROBE_POSITION), load_f(scratch, first + PROBE_POSITION + 1),
              load_f(scratch, first + PROBE_POSITION + 2));
    p = add(p, xyz(P.view.eye_m[0], P.view.eye_m[1], 0.0f));
    vf middle = splat(0.5f);
    vf sunlit = beam_at(p, middle, ALL_LANES).transmittance;
    store_in_probe(first + PROBE_SUN, scaled(daylight_at(p).sun, sunlit * terrain_shadow_at(p)));

    diffuse d = diffuse_at(p, 0.0f, middle);
    v3 coloured = where_coloured(p, d);
    daylight day = daylight_at(coloured);
    v3 sky = scaled(skylight_under(p, coloured), 1.0f / PI);
    v3 open_air = add_scaled(scaled(day.fluence, 0.25f / PI), sky, -P.light.open_sky_mean);
    v3 mean = add_scaled(add_scaled(scaled(day.sun, d.sun), sky, d.sky), open_air,
                         open_air_share(d, sunlit));
    v3 above = add_scaled(scaled(day.sun, d.sun_down), sky, d.sky_down);
    if (uses(FEATURE_LIGHTNING)) {
        v3 flashed = flash_colour(lamplight_at(0, P.flash.lamp_count, p, splat(0.0f)).lux);
        mean = add_scaled(mean, flashed, 0.25f / PI);
        above = add_scaled(above, flashed, 0.5f / PI);
    }
    store_in_probe(first + PROBE_MEAN, mean);
    store_in_probe(first + PROBE_ABOVE, above);

    fall here = fall_at(p, ALL_LANES);
    store_f(scratch, first + PROBE_RATE, here.rate_mm_h);
    store_f(scratch, first + PROBE_SNOW, here.snow_share);
}

#endif
