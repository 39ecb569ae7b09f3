#include "light/phase.h"

#include "base/numbers.h"

/* Legendre terms: enough for a peak of a degree that has been convolved with itself. */
#define TERMS 320

static double angle_rad(double column)
{
    return 2.0 * atan2(column, PHASE_COLUMNS - 1 - column);
}

double wk_phase_cos_angle(int column)
{
    return cos(angle_rad(column));
}

static double column_sr(int column)
{
    return 2.0 * WK_PI *
           (cos(angle_rad(fmax(column - 0.5, 0.0))) -
            cos(angle_rad(fmin(column + 0.5, PHASE_COLUMNS - 1))));
}

static double henyey_greenstein_per_sr(double cos_angle, double g)
{
    return (1.0 - g * g) / (4.0 * WK_PI * pow(1.0 + g * g - 2.0 * g * cos_angle, 1.5));
}

void wk_phase_of_cloud(int kind, wk_phase *phase)
{
    /* Large particles diffract half of what they scatter into a narrow peak (van de Hulst 1957).
     * Refraction and reflection bring the asymmetry to 0.85 for droplets and 0.76 for rough ice. */
    static const struct {
        double share, g;
    } lobes[PHASE_KINDS][3] = {
        [PHASE_WATER] = {{0.5, 0.975}, {0.475, 0.79}, {0.025, -0.5}},
        [PHASE_ICE] = {{0.5, 0.975}, {0.43, 0.68}, {0.07, -0.3}},
    };
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        phase->per_sr[i] = 0.0;
        for (int k = 0; k < 3; k++)
            phase->per_sr[i] += lobes[kind][k].share *
                                henyey_greenstein_per_sr(wk_phase_cos_angle(i), lobes[kind][k].g);
    }
}

double wk_phase_peak_share(const wk_phase *phase)
{
    double total = 0.0, mean_cos = 0.0;
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        total += phase->per_sr[i] * column_sr(i);
        mean_cos += phase->per_sr[i] * column_sr(i) * wk_phase_cos_angle(i);
    }
    return fmax((mean_cos / total - SCALED_G) / (1.0 - SCALED_G), 0.0);
}

/* The level above which a phase function holds a share of its light. */
static double peak_level_per_sr(const wk_phase *phase, double share)
{
    double solid_angles_sr[PHASE_COLUMNS];
    for (int i = 0; i < PHASE_COLUMNS; i++)
        solid_angles_sr[i] = column_sr(i);
    double low = 1e-4, high = 1e6;
    for (int step = 0; step < 30; step++) {
        const double level = sqrt(low * high);
        double above = 0.0;
        for (int i = 0; i < PHASE_COLUMNS; i++)
            above += fmax(phase->per_sr[i] - level, 0.0) * solid_angles_sr[i];
        *(above > share ? &low : &high) = level;
    }
    return high;
}

static void legendre(double x, double p[TERMS])
{
    p[0] = 1.0;
    p[1] = x;
    for (int l = 2; l < TERMS; l++)
        p[l] = (2.0 - 1.0 / l) * x * p[l - 1] - (1.0 - 1.0 / l) * p[l - 2];
}

/* Light that has met the peak a mean of x times has met it n times with Poisson's probability, and
 * each time convolves the phase function: it multiplies Legendre moments by the peak's, c. Light
 * that leaves by the rest of the function, with moments r, then has r exp(x (c - 1)). Light that
 * only ever meets the peak could be counted at any of its n + 1 scatterings, so it has
 * exp(-x) (exp(x c) - 1) / x. The terms with n = 0 are added exactly, to spare them ringing. */
void wk_phase_tabulate(const wk_phase *phase, double peak_share, float *table)
{
    const double level = peak_level_per_sr(phase, peak_share);
    double peak[TERMS] = {0}, rest[TERMS] = {0}, p[TERMS];
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        const double low = fmin(phase->per_sr[i], level), solid_angle_sr = column_sr(i);
        legendre(wk_phase_cos_angle(i), p);
        for (int l = 0; l < TERMS; l++) {
            rest[l] += low * solid_angle_sr * p[l];
            peak[l] += (phase->per_sr[i] - low) * solid_angle_sr * p[l];
        }
    }

    float blurred[TERMS][PHASE_ROWS];
    double unblurred[PHASE_ROWS];
    for (int row = 0; row < PHASE_ROWS; row++) {
        const double x = fmax(PHASE_MIDDLE_SCATTERINGS * (double)row / (PHASE_ROWS - row), 1e-9);
        unblurred[row] = exp(-x);
        for (int l = 0; l < TERMS; l++) {
            const double c = peak[l] / fmax(peak[0], 1e-30), grown = expm1(x * c);
            const double taper = 0.5 + 0.5 * cos(WK_PI * pow((double)l / TERMS, 2.0));
            blurred[l][row] = (float)(taper * (2 * l + 1) / (4.0 * WK_PI) * exp(-x) *
                                      (rest[l] * grown + peak[0] * (grown / x - c)));
        }
    }
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        float sums[PHASE_ROWS] = {0};
        legendre(wk_phase_cos_angle(i), p);
        for (int l = 0; l < TERMS; l++)
            for (int row = 0; row < PHASE_ROWS; row++)
                sums[row] += blurred[l][row] * (float)p[l];
        for (int row = 0; row < PHASE_ROWS; row++)
            table[row * PHASE_COLUMNS + i] =
                (float)((unblurred[row] * phase->per_sr[i] + fmax(sums[row], 0.0)) /
                        (1.0 - peak_share));
    }
}
