#include "light/phase_blur.h"

#include "base/numbers.h"

void wk_legendre_fill(wk_legendre *legendre)
{
    double x[PHASE_COLUMNS], last[PHASE_COLUMNS], before[PHASE_COLUMNS] = {0};
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        x[i] = wk_phase_cos_angle(i);
        last[i] = 1.0;
    }
    for (int l = 0; l < BLUR_TERMS; l++) {
        const double ratio = l / (l + 1.0);
        for (int i = 0; i < PHASE_COLUMNS; i++) {
            const double next = (1.0 + ratio) * x[i] * last[i] - ratio * before[i];
            legendre->at[l][i] = (float)last[i];
            before[i] = last[i];
            last[i] = next;
        }
    }
}

/* The level above which a phase function holds a share of its light, by Newton's method. */
static double peak_level_per_sr(const double *per_sr, const double *columns_sr, double share)
{
    double level = 0.0;
    for (int step = 0; step < 30; step++) {
        double above = 0.0, above_sr = 0.0;
        for (int i = 0; i < PHASE_COLUMNS; i++) {
            const double column_sr = per_sr[i] > level ? columns_sr[i] : 0.0;
            above += (per_sr[i] - level) * column_sr;
            above_sr += column_sr;
        }
        if (above <= share + 1e-9)
            break;
        level += (above - share) / above_sr;
    }
    return level;
}

/* In several sums at once, which compilers may then keep in a vector. */
static double dot_columns(const float *a, const float *b)
{
    float sums[8] = {0};
    for (int i = 0; i < PHASE_COLUMNS; i += 8)
        for (int k = 0; k < 8; k++)
            sums[k] += a[i + k] * b[i + k];
    double total = 0.0;
    for (int k = 0; k < 8; k++)
        total += sums[k];
    return total;
}

/* The Legendre moments of a function's peak, and of the rest. */
typedef struct moments {
    double peak[BLUR_TERMS], rest[BLUR_TERMS];
} moments;

static void find_moments(const double *per_sr, double peak_share, const wk_legendre *legendre,
                         moments *m)
{
    double columns_sr[PHASE_COLUMNS];
    for (int i = 0; i < PHASE_COLUMNS; i++)
        columns_sr[i] = wk_phase_column_sr(i);
    const double level = peak_level_per_sr(per_sr, columns_sr, peak_share);
    float peak[PHASE_COLUMNS], rest[PHASE_COLUMNS];
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        rest[i] = (float)(fmin(per_sr[i], level) * columns_sr[i]);
        peak[i] = (float)(fmax(per_sr[i] - level, 0.0) * columns_sr[i]);
    }
    for (int l = 0; l < BLUR_TERMS; l++) {
        m->peak[l] = dot_columns(peak, legendre->at[l]);
        m->rest[l] = dot_columns(rest, legendre->at[l]);
    }
}

/* Light that has met the peak a mean of x times has met it n times with Poisson's probability, and
 * each time convolves the phase function: it multiplies Legendre moments by the peak's, c. Light
 * that leaves by the rest of the function, with moments r, then has r exp(x (c - 1)). Light that
 * only ever meets the peak could be counted at any of its n + 1 scatterings, so it has
 * exp(-x) (exp(x c) - 1) / x. This adds all but the terms with n = 0, which would ring. */
static void add_blurred(const moments *m, double x, const wk_legendre *legendre,
                        float *restrict per_sr)
{
    const double unblurred = exp(-x);
    for (int l = 0; l < BLUR_TERMS; l++) {
        const double c = m->peak[l] / m->peak[0], grown = expm1(x * c);
        const double moment = unblurred * (m->rest[l] * grown + m->peak[0] * (grown / x - c));
        const double far = (double)l * l / (BLUR_TERMS * BLUR_TERMS);
        const double taper = (1.0 - far * far) * (1.0 - far * far);
        const float term = (float)(taper * taper * moment * (2 * l + 1) / (4.0 * WK_PI));
        if (fabsf(term) < 1e-7f)
            continue;
        for (int i = 0; i < PHASE_COLUMNS; i++)
            per_sr[i] += term * legendre->at[l][i];
    }
}

#define SECOND_LOBE_TERMS 32

/* Where the beam is strong, diffuse light is too sharply aimed for the field's few moments. What
 * they miss looks like the higher moments of light that has left by the rest twice, which add no
 * energy. Its share is fitted to Monte Carlo slabs of optical depth 1 to 30. */
static void add_second_lobe(const moments *m, const wk_legendre *legendre, float *restrict per_sr)
{
    for (int l = 2; l < SECOND_LOBE_TERMS; l++) {
        const double moment = 0.4 * m->rest[l] * m->rest[l] / m->rest[0];
        const float term = (float)(moment * (2 * l + 1) / (4.0 * WK_PI));
        for (int i = 0; i < PHASE_COLUMNS; i++)
            per_sr[i] += term * legendre->at[l][i];
    }
}

void wk_phase_tabulate_blurred(const wk_phase *phase, double peak_share,
                               const wk_legendre *legendre, float *table)
{
    const bool has_peak = peak_share > 1e-4;
    for (int c = 0; c < 3; c++) {
        moments m = {{0}, {0}};
        float lobe[PHASE_COLUMNS] = {0};
        if (has_peak) {
            find_moments(phase->per_sr[c], peak_share, legendre, &m);
            add_second_lobe(&m, legendre, lobe);
        }
        for (int row = 0; row < PHASE_ROWS; row++) {
            const double x =
                has_peak ? PHASE_MIDDLE_SCATTERINGS * (double)row / (PHASE_ROWS - row) : 0.0;
            float blurred[PHASE_COLUMNS] = {0};
            if (x > 0.0)
                add_blurred(&m, x, legendre, blurred);
            const double unblurred = exp(-x);
            for (int i = 0; i < PHASE_COLUMNS; i++)
                *table++ =
                    (float)((unblurred * phase->per_sr[c][i] + fmaxf(blurred[i], 0.0f) + lobe[i]) /
                            (1.0 - peak_share));
        }
    }
}
