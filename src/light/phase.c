#include "light/phase.h"

#include "base/numbers.h"

#define LAST (PHASE_COLUMNS - 1)

/* The tangent of half the angle is column / (LAST - column). */
double wk_phase_cos_angle(int column)
{
    const double aside = column * column, ahead = (LAST - column) * (LAST - column);
    return (ahead - aside) / (ahead + aside);
}

double wk_phase_column_sr(int column)
{
    return WK_PI * (wk_phase_cos_angle(column - (column > 0)) -
                    wk_phase_cos_angle(column + (column < LAST)));
}

int wk_phase_interval(double cos_angle, double *across)
{
    const double aside = sqrt(fmax(1.0 - cos_angle, 0.0)), ahead = sqrt(fmax(1.0 + cos_angle, 0.0));
    const int column = (int)fmin(LAST * aside / (aside + ahead), LAST - 1);
    const double from = wk_phase_cos_angle(column);
    *across = (from - cos_angle) / (from - wk_phase_cos_angle(column + 1));
    return column;
}

double wk_phase_luminance_per_sr(const wk_phase *phase, int column)
{
    return 0.2126 * phase->per_sr[0][column] + 0.7152 * phase->per_sr[1][column] +
           0.0722 * phase->per_sr[2][column];
}

double wk_phase_asymmetry(const wk_phase *phase)
{
    double mean_cos = 0.0;
    for (int i = 0; i < PHASE_COLUMNS; i++)
        mean_cos +=
            wk_phase_luminance_per_sr(phase, i) * wk_phase_column_sr(i) * wk_phase_cos_angle(i);
    return mean_cos;
}

void wk_phase_normalise(wk_phase *phase)
{
    for (int c = 0; c < 3; c++) {
        double total = 0.0;
        for (int i = 0; i < PHASE_COLUMNS; i++)
            total += phase->per_sr[c][i] * wk_phase_column_sr(i);
        for (int i = 0; i < PHASE_COLUMNS; i++)
            phase->per_sr[c][i] /= total;
    }
}

void wk_phase_blend(wk_phase *phase, const wk_phase *other, double share)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < PHASE_COLUMNS; i++)
            phase->per_sr[c][i] += share * (other->per_sr[c][i] - phase->per_sr[c][i]);
}

void wk_phase_of_hg(const double g[3], wk_phase *phase)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < PHASE_COLUMNS; i++)
            phase->per_sr[c][i] = pow(1.0 + g[c] * (g[c] - 2.0 * wk_phase_cos_angle(i)), -1.5);
    wk_phase_normalise(phase);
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
        rows[3][i] = (float)wk_phase_luminance_per_sr(phase, i);
    }
    tabulate_aliases(rows[3], (float(*)[2])(table + PHASE_ALIASES));
}
