/* Raindrops are too large for Mie's series. Rays are traced through a sphere, and then spread by
 * Airy's theory of the bow: its intensity is that of the rays convolved with Ai (Airy 1838; van de
 * Hulst 1957, 13.2). Diffraction around the drop is left out. */
#include "base/numbers.h"
#include "optics/optics.h"
#include "weather/fall_laws.h"

#include <string.h>

#define BINS 3600 /* of deviation, over half a turn */
#define BIN_RAD (WK_PI / BINS)
#define SPREAD 240 /* bins to either side */
#define RAYS 40000
#define MOST_CHORDS 5
#define SUN_RADIUS_RAD 0.00465

#define AIRY_LOW (-24.0)
#define AIRY_HIGH 5.0
#define AIRY_STEP 0.005
#define AIRY_POINTS 5801

/* Ai'' = x Ai, integrated backward from where it is vanishingly small, as is stable. */
static void tabulate_airy(double *ai)
{
    ai[AIRY_POINTS - 1] = 1.0;
    ai[AIRY_POINTS - 2] = exp(sqrt(AIRY_HIGH) * AIRY_STEP);
    for (int i = AIRY_POINTS - 2; i > 0; i--)
        ai[i - 1] = (2.0 + AIRY_STEP * AIRY_STEP * (AIRY_LOW + i * AIRY_STEP)) * ai[i] - ai[i + 1];
}

/* How a bow's rays spread, toward greater deviation, over all sizes of drop and the sun's disc. */
static void spread_of_bow(const double *ai, int chords, double index, double nm, wk_sizes sizes,
                          double *spread)
{
    const double p2 = chords * chords, n2 = index * index;
    const double h = pow(p2 - 1.0, 2.0) * sqrt(p2 - n2) / (p2 * pow(n2 - 1.0, 1.5));
    double sharp[2 * SPREAD + 1] = {0}, total = 0.0;
    for (int k = 1; k <= 60; k++) {
        const double ratio = k / 6.0, size = WK_PI * 1e6 * ratio / sizes.slope_per_mm / nm;
        const double width_rad = cbrt(h / (4.0 * size * size));
        for (int i = -SPREAD; i <= SPREAD; i++) {
            const double x = -i * BIN_RAD / width_rad;
            /* The far fringes of different sizes cancel. */
            const double taper =
                wk_smooth_step(AIRY_LOW, -6.0, x) * wk_smooth_step(SPREAD, 0.5 * SPREAD, i);
            if (x > AIRY_LOW && x < AIRY_HIGH)
                sharp[i + SPREAD] += ratio * ratio * exp(-ratio) * taper / width_rad *
                                     ai[lround((x - AIRY_LOW) / AIRY_STEP)];
        }
    }
    const int radius = (int)(SUN_RADIUS_RAD / BIN_RAD);
    for (int i = 0; i <= 2 * SPREAD; i++) {
        spread[i] = 0.0;
        for (int k = -radius; k <= radius; k++)
            if (i + k >= 0 && i + k <= 2 * SPREAD)
                spread[i] += sharp[i + k] * sqrt(1.0 - pow(k * BIN_RAD / SUN_RADIUS_RAD, 2.0));
        total += spread[i];
    }
    for (int i = 0; i <= 2 * SPREAD; i++)
        spread[i] /= total;
}

/* The light that leaves after so many chords, by its deviation within a whole turn. */
static void trace_sphere(int chords, double index, double *light)
{
    memset(light, 0, sizeof(double) * 2 * BINS);
    for (int i = 0; i < RAYS; i++) {
        const double sine = sqrt((i + 0.5) / RAYS), in = asin(sine), out = asin(sine / index);
        const double reflected[2] = {pow(sin(in - out) / sin(in + out), 2.0),
                                     pow(tan(in - out) / tan(in + out), 2.0)};
        const double deviation = 2.0 * (in - chords * out) + (chords - 1) * WK_PI + 2.0 * WK_PI;
        const double place = deviation / BIN_RAD, across = place - floor(place);
        for (int k = 0; k < 2; k++) {
            const double r = reflected[k];
            const double share = chords == 0 ? r : (1.0 - r) * (1.0 - r) * pow(r, chords - 1);
            light[(int)place % (2 * BINS)] += (1.0 - across) * share;
            light[((int)place + 1) % (2 * BINS)] += across * share;
        }
    }
}

/* In parts, since columns ahead and behind are hardly wider than a bin. */
static void add_bin(wk_phase *sums, int bin, const double rgb[3], double weight)
{
    for (int k = 0; k < 4; k++)
        add_light(sums, cos((bin + (k - 1.5) / 4.0) * BIN_RAD), rgb, weight / 4.0);
}

void raindrop_phase(wk_precipitation kind, wk_phase *phase)
{
    double ai[AIRY_POINTS], light[2 * BINS], spread[2 * SPREAD + 1], rgb[3];
    tabulate_airy(ai);
    const wk_sizes sizes = wk_sizes_of(kind, 5.0);
    *phase = (wk_phase){0};
    for (int band = 0; band < BANDS; band++) {
        const double nm = band_nm(band), index = water_index(nm);
        band_colour(band, rgb);
        for (int chords = 0; chords <= MOST_CHORDS; chords++) {
            trace_sphere(chords, index, light);
            const int reach = chords >= 2 ? SPREAD : 0;
            spread[SPREAD] = 1.0;
            if (reach)
                spread_of_bow(ai, chords, index, nm, sizes, spread);
            for (int bin = 0; bin < 2 * BINS; bin++) {
                double sum = 0.0;
                for (int i = -reach; i <= reach; i++)
                    sum += spread[SPREAD + i] * light[(bin - i + 2 * BINS) % (2 * BINS)];
                add_bin(phase, bin, rgb, sum);
            }
        }
    }
    /* The purest colours of a bow lie outside the primaries' gamut. */
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        const double least = 0.05 * fabs(wk_phase_luminance_per_sr(phase, i));
        for (int c = 0; c < 3; c++)
            phase->per_sr[c][i] = fmax(phase->per_sr[c][i], least);
    }
    sums_to_phase(phase);
}
