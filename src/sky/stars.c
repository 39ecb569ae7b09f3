#include "sky/stars.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "sky/heavens.h"
#include "sky/observer.h"
#include "sky/sun.h"

#include <erfa.h>
#include <stdlib.h>

/* From the highest camera, the horizon is not lower than this. */
#define LOWEST_DEG (-10.5)
#define MOST_CELLS 128

/* All in hundredths. */
static const struct {
    int16_t right_ascension_deg, declination_deg, magnitude, colour_index;
} catalogue[] = {
#include "sky/stars.inc"
};

/* As kernels/sky/beyond.h reads it. */
typedef struct star {
    float direction[3];
    float per_square_rad; /* 1 over the square of the radius of its spot */
    float irradiance[3];
} star;
_Static_assert(sizeof(star) == sizeof(int32_t) * STAR_WORDS, "kernels step by STAR_WORDS");

/* A black body's light over the sun's, at the same luminance. The temperature is that of
 * Ballesteros 2012, EPL 97, 34008. */
static void tint_of(double colour_index, double tint[3])
{
    static const double wavelengths_m[3] = {620e-9, 550e-9, 455e-9};
    const double planck_m_k = 0.014388, sun_k = 5778.0;
    const double kelvin =
        4600.0 * (1.0 / (0.92 * colour_index + 1.7) + 1.0 / (0.92 * colour_index + 0.62));
    for (int c = 0; c < 3; c++)
        tint[c] = expm1(planck_m_k / (wavelengths_m[c] * sun_k)) /
                  expm1(planck_m_k / (wavelengths_m[c] * kelvin));
    eraSxp(1.0 / (0.2126 * tint[0] + 0.7152 * tint[1] + 0.0722 * tint[2]), tint, tint);
}

/* Returns how many are up. */
static int place_stars(const wk_world *world, double turn_deg, const wk_params *params, star *stars)
{
    const wk_sky_params *sky = &params->sky;
    wk_observer observer =
        wk_observer_at(world->time_s, (wk_place){world->camera.lat_deg, world->camera.lon_deg});
    int count = 0;
    for (int i = 0; i < WK_COUNT(catalogue); i++) {
        double far_au[3], tint[3];
        eraS2p(0.01 * WK_RAD_PER_DEG * catalogue[i].right_ascension_deg,
               0.01 * WK_RAD_PER_DEG * catalogue[i].declination_deg, 1e6, far_au);
        const wk_sighting seen = wk_sight(&observer, far_au);
        if (seen.elevation_deg < LOWEST_DEG)
            continue;
        star *s = &stars[count++];
        wk_apparent_direction(seen.azimuth_deg + turn_deg, seen.elevation_deg,
                              wk_refracting_altitude_m(world, &params->view), s->direction);
        /* White is as bright as a picture gets, so the brightest stars spread wider, as in a lens.
         */
        const double magnitude = 0.01 * catalogue[i].magnitude;
        const double radius_rad = sky->spot_rad * (1.0 + 0.22 * fmax(3.0 - magnitude, 0.0));
        s->per_square_rad = (float)(1.0 / (radius_rad * radius_rad));
        const double lux = sky->starlight * WK_MAGNITUDE_ZERO_LUX * pow(10.0, -0.4 * magnitude);
        tint_of(0.01 * catalogue[i].colour_index, tint);
        for (int c = 0; c < 3; c++)
            s->irradiance[c] = (float)(tint[c] * lux / wk_sun_lux(world->sun));
    }
    return count;
}

static int cell_of(double chart, int cells)
{
    return (int)wk_clamp((0.5 + 0.5 * chart / STAR_CHART_RADIUS) * cells, 0.0, cells - 1.0);
}

/* Steps the mark of each cell that a star's spot touches, and copies the star there if asked. */
static void deal(const star *stars, int count, int cells, int32_t *marks, star *lists)
{
    for (const star *s = stars; s < stars + count; s++) {
        const double radius_rad = 1.0 / sqrtf(s->per_square_rad);
        /* The chart's scale is largest on the spot's lower rim. */
        const double reach = 1.1 * radius_rad / fmax(1.0 + s->direction[2] - radius_rad, 0.1);
        const double x = s->direction[0] / (1.0 + s->direction[2]);
        const double y = s->direction[1] / (1.0 + s->direction[2]);
        for (int row = cell_of(y - reach, cells); row <= cell_of(y + reach, cells); row++) {
            for (int at = cell_of(x - reach, cells); at <= cell_of(x + reach, cells); at++) {
                const int32_t place = marks[row * cells + at]++;
                if (lists)
                    lists[place] = *s;
            }
        }
    }
}

/* marks has a zero for each cell, and one more. */
static wk_status write_chart(wk_device *device, const star *stars, int count, int cells,
                             int32_t *marks, wk_error *err)
{
    const size_t mark_count = (size_t)cells * cells + 1;
    deal(stars, count, cells, marks + 1, NULL);
    for (size_t i = 1; i < mark_count; i++)
        marks[i] += marks[i - 1];
    /* One to spare, for lanes that have finished to read. */
    const size_t listed = (size_t)marks[mark_count - 1] + 1;
    star *lists = wk_device_borrow_zeros(device, listed * sizeof *lists);
    if (!lists)
        return WK_FAIL_MEMORY(err);
    wk_device_reserve(device, WK_BUFFER_stars, mark_count + listed * STAR_WORDS);
    wk_device_write(device, WK_BUFFER_stars, 0, mark_count, marks);
    deal(stars, count, cells, marks, lists);
    wk_device_write(device, WK_BUFFER_stars, mark_count, listed * STAR_WORDS, lists);
    wk_device_give_back(device, lists);
    return wk_device_finish(device, err);
}

wk_status wk_stars_build(wk_device *device, const wk_world *world, double turn_deg,
                         wk_params *params, wk_error *err)
{
    wk_sky_params *sky = &params->sky;
    if (sky->starlight <= 0.0f)
        return WK_OK;
    const int cells = (int)wk_clamp(1.0 / sky->spot_rad, 1.0, MOST_CELLS);
    sky->star_cells = cells;
    star *stars = wk_device_borrow(device, sizeof *stars * WK_COUNT(catalogue));
    int32_t *marks = wk_device_borrow_zeros(device, ((size_t)cells * cells + 1) * sizeof *marks);
    const wk_status status =
        stars && marks ? write_chart(device, stars, place_stars(world, turn_deg, params, stars),
                                     cells, marks, err)
                       : WK_FAIL_MEMORY(err);
    wk_device_give_back(device, stars);
    wk_device_give_back(device, marks);
    return status;
}
