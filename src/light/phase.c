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
    return WK_PI * (cos(angle_rad(fmax(column - 1, 0.0))) -
                    cos(angle_rad(fmin(column + 1, PHASE_COLUMNS - 1))));
}

static double luminance_per_sr(const wk_phase *phase, int column)
{
    return 0.2126 * phase->per_sr[0][column] + 0.7152 * phase->per_sr[1][column] +
           0.0722 * phase->per_sr[2][column];
}

/* From a function in the red channel. */
static void normalise_grey(wk_phase *phase)
{
    double total = 0.0;
    for (int i = 0; i < PHASE_COLUMNS; i++)
        total += phase->per_sr[0][i] * column_sr(i);
    for (int i = 0; i < PHASE_COLUMNS; i++)
        phase->per_sr[1][i] = phase->per_sr[2][i] = phase->per_sr[0][i] /= total;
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
    } lobes[2][3] = {
        [PHASE_WATER] = {{0.5, 0.975}, {0.475, 0.79}, {0.025, -0.5}},
        [PHASE_ICE] = {{0.5, 0.975}, {0.43, 0.68}, {0.07, -0.3}},
    };
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        phase->per_sr[0][i] = 0.0;
        for (int k = 0; k < 3; k++)
            phase->per_sr[0][i] +=
                lobes[kind][k].share *
                henyey_greenstein_per_sr(wk_phase_cos_angle(i), lobes[kind][k].g);
    }
    normalise_grey(phase);
}

void wk_phase_of_hg(double g, wk_phase *phase)
{
    for (int i = 0; i < PHASE_COLUMNS; i++)
        phase->per_sr[0][i] = henyey_greenstein_per_sr(wk_phase_cos_angle(i), g);
    normalise_grey(phase);
}

/* Walker's alias table (Vose 1991) over the intervals between columns. */
static void tabulate_aliases(const float *pdf_per_sr, float (*aliases)[2])
{
    enum {
        COUNT = PHASE_COLUMNS - 1
    };
    double loads[COUNT];
    int under[COUNT], over[COUNT], unders = 0, overs = 0;
    for (int i = 0; i < COUNT; i++) {
        loads[i] = COUNT * WK_PI * (pdf_per_sr[i] + pdf_per_sr[i + 1]) *
                   (wk_phase_cos_angle(i) - wk_phase_cos_angle(i + 1));
        *(loads[i] < 1.0 ? &under[unders++] : &over[overs++]) = i;
        aliases[i][0] = 1.0f;
        aliases[i][1] = (float)i;
    }
    while (unders > 0 && overs > 0) {
        const int small = under[--unders], large = over[overs - 1];
        aliases[small][0] = (float)loads[small];
        aliases[small][1] = (float)large;
        loads[large] -= 1.0 - loads[small];
        if (loads[large] < 1.0)
            under[unders++] = over[--overs];
    }
}

void wk_phase_tabulate_exact(const wk_phase *phase, float *table)
{
    float(*rows)[PHASE_COLUMNS] = (float(*)[PHASE_COLUMNS])(table + PHASE_EXACT);
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        for (int c = 0; c < 3; c++)
            rows[c][i] = (float)phase->per_sr[c][i];
        rows[3][i] = (float)luminance_per_sr(phase, i);
    }
    tabulate_aliases(rows[3], (float(*)[2])(table + PHASE_ALIASES));
}

double wk_phase_peak_share(const wk_phase *phase, double scaled_g)
{
    double total = 0.0, mean_cos = 0.0;
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        total += luminance_per_sr(phase, i) * column_sr(i);
        mean_cos += luminance_per_sr(phase, i) * column_sr(i) * wk_phase_cos_angle(i);
    }
    return fmax((mean_cos / total - scaled_g) / (1.0 - scaled_g), 0.0);
}

/* The level above which a phase function holds a share of its light. */
static double peak_level_per_sr(const double *per_sr, double share)
{
    double solid_angles_sr[PHASE_COLUMNS];
    for (int i = 0; i < PHASE_COLUMNS; i++)
        solid_angles_sr[i] = column_sr(i);
    double low = 1e-4, high = 1e6;
    for (int step = 0; step < 30; step++) {
        const double level = sqrt(low * high);
        double above = 0.0;
        for (int i = 0; i < PHASE_COLUMNS; i++)
            above += fmax(per_sr[i] - level, 0.0) * solid_angles_sr[i];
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
static void blur_channel(const double *per_sr, double peak_share, float *table)
{
    const double level = peak_level_per_sr(per_sr, peak_share);
    double peak[TERMS] = {0}, rest[TERMS] = {0}, p[TERMS];
    for (int i = 0; i < PHASE_COLUMNS; i++) {
        const double low = fmin(per_sr[i], level), solid_angle_sr = column_sr(i);
        legendre(wk_phase_cos_angle(i), p);
        for (int l = 0; l < TERMS; l++) {
            rest[l] += low * solid_angle_sr * p[l];
            peak[l] += (per_sr[i] - low) * solid_angle_sr * p[l];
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
                (float)((unblurred[row] * per_sr[i] + fmax(sums[row], 0.0)) / (1.0 - peak_share));
    }
}

void wk_phase_tabulate_blurred(const wk_phase *phase, double peak_share, float *table)
{
    for (int c = 0; c < 3; c++)
        blur_channel(phase->per_sr[c], peak_share, table + c * PHASE_ROWS * PHASE_COLUMNS);
}
