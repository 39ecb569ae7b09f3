#include "forecast/motion.h"

#include "base/numbers.h"
#include "forecast/planes.h"

#define MOST_M_S 45.0
#define MOST_M 400e3

/* In steps of a square of points. Each sky is moved half of the way, and compared in the middle. */
#define MOST_STEPS 8
#define WINDOW_STEPS 12
#define SIDE (2 * (MOST_STEPS + WINDOW_STEPS) + 1)

#define STRAY_M_S 12.0       /* this far from a share of the wind, a mismatch counts double */
#define LEAST_OVERLAP 0.4    /* of what the data have of the window */
#define MOST_MISMATCH 0.8    /* of that with no motion */
#define LEAST_MISMATCH 2e-4f /* skies that differ by less are alike */

enum {
    LOW_COVER,
    HIGH_COVER,
    THICKNESS,
    TRAITS,
    IS_OWN = TRAITS
};

typedef struct likeness {
    float planes[TRAITS + 1][SIDE * SIDE];
} likeness;

static void draw_likeness(wk_samples *samples, int time, double step_m, likeness *out)
{
    float index[2], spare[SIDE * SIDE];
    wk_samples_locate(samples, time, (wk_offset){0.0, 0.0}, index);
    const int centre[2] = {(int)lroundf(index[0]), (int)lroundf(index[1])};
    for (int n = 0; n < SIDE * SIDE; n++) {
        const int column = n % SIDE - SIDE / 2, row = n / SIDE - SIDE / 2;
        wk_samples_locate(samples, time, (wk_offset){column * step_m, row * step_m}, index);
        wk_tiers sky;
        out->planes[IS_OWN][n] = wk_samples_mix(samples, time, index, centre, &sky);
        float covers[2] = {0}, depth = 0.0f;
        for (const wk_tier *tier = sky.tiers; tier < sky.tiers + sky.count; tier++) {
            float *cover = &covers[wk_track_is_high(tier->track)];
            *cover += (1.0f - *cover) * tier->cover;
            depth += tier->cover * tier->optical_depth;
        }
        out->planes[LOW_COVER][n] = covers[0];
        out->planes[HIGH_COVER][n] = 0.7f * covers[1];
        out->planes[THICKNESS][n] = 0.3f * log1pf(depth);
    }
    /* Or the blur of interpolation would make any fraction of a step look better. */
    for (int trait = 0; trait < TRAITS; trait++)
        wk_plane_blur(out->planes[trait], SIDE, 1, spare);
}

/* The variance of the difference, since cloud that grows all over tells nothing of motion. */
static double mismatch(const likeness skies[2], const double half_steps[2], double *overlap)
{
    double sums[TRAITS] = {0}, squares = 0.0;
    *overlap = 1e-9;
    for (int n = 0; n < (2 * WINDOW_STEPS + 1) * (2 * WINDOW_STEPS + 1); n++) {
        const int column = MOST_STEPS + n % (2 * WINDOW_STEPS + 1);
        const int row = MOST_STEPS + n / (2 * WINDOW_STEPS + 1);
        float values[2][TRAITS + 1];
        for (int k = 0; k < 2; k++)
            for (int trait = 0; trait <= TRAITS; trait++)
                values[k][trait] = wk_plane_at(skies[k].planes[trait], SIDE,
                                               (float)(column + (2 * k - 1) * half_steps[0]),
                                               (float)(row + (2 * k - 1) * half_steps[1]));
        const double weight = values[0][IS_OWN] * values[1][IS_OWN];
        *overlap += weight;
        for (int trait = 0; trait < TRAITS; trait++) {
            const double change = values[1][trait] - values[0][trait];
            sums[trait] += weight * change;
            squares += weight * change * change;
        }
    }
    for (int trait = 0; trait < TRAITS; trait++)
        squares -= sums[trait] * sums[trait] / *overlap;
    return squares / *overlap + LEAST_MISMATCH;
}

typedef struct search {
    likeness skies[2];
    double wind[2], stray, most, least_overlap; /* the first three in half steps */
    double best[2], least;
} search;

static void try_motion(search *s, double east, double north)
{
    if (hypot(east, north) > s->most)
        return;
    /* From the nearest share of the wind. A straight front leaves its own direction to the wind. */
    const double speed2 = s->wind[0] * s->wind[0] + s->wind[1] * s->wind[1] + 1e-9;
    const double share = wk_clamp((east * s->wind[0] + north * s->wind[1]) / speed2, 0.0, 1.5);
    const double stray = hypot(east - share * s->wind[0], north - share * s->wind[1]) / s->stray;
    const double half_steps[2] = {east, north};
    double overlap;
    const double cost = mismatch(s->skies, half_steps, &overlap) * (1.0 + stray * stray);
    if (cost < s->least && overlap >= s->least_overlap) {
        s->least = cost;
        s->best[0] = east;
        s->best[1] = north;
    }
}

wk_offset wk_find_motion(wk_samples *samples, int time, const double wind_m_s[2])
{
    const wk_outlook *outlook = samples->source->outlook;
    if (!outlook->grid.locate)
        return (wk_offset){0.0, 0.0};
    const double span_s = outlook->times_s[time + 1] - outlook->times_s[time];
    const double most_m = fmin(MOST_M_S * span_s, MOST_M);
    const double step_m =
        samples->spacing_m *
        ceil(fmax(0.5 * most_m / MOST_STEPS, 0.4 * outlook->cell_m) / samples->spacing_m);
    const double per_m_s = 0.5 * span_s / step_m;
    search s = {.wind = {per_m_s * wind_m_s[0], per_m_s * wind_m_s[1]},
                .stray = per_m_s * STRAY_M_S,
                .most = 0.5 * most_m / step_m};
    for (int k = 0; k < 2; k++)
        draw_likeness(samples, time + k, step_m, &s.skies[k]);
    const double unmoved = mismatch(s.skies, s.best, &s.least_overlap);
    s.least_overlap *= LEAST_OVERLAP;
    s.least = unmoved;
    for (int row = -MOST_STEPS; row <= MOST_STEPS; row++)
        for (int column = -MOST_STEPS; column <= MOST_STEPS; column++)
            try_motion(&s, column, row);
    for (int halvings = 1; halvings <= 4; halvings++) {
        const double from[2] = {s.best[0], s.best[1]}, step = ldexp(1.0, -halvings);
        for (int row = -1; row <= 1; row++)
            for (int column = -1; column <= 1; column++)
                try_motion(&s, from[0] + step * column, from[1] + step * row);
    }
    const double scale_m = s.least < MOST_MISMATCH * unmoved ? 2.0 * step_m : 0.0;
    return (wk_offset){scale_m * s.best[0], scale_m * s.best[1]};
}
