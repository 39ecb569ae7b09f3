#include "base/numbers.h"
#include "optics/optics.h"

double band_nm(int band)
{
    return 400.0 + 300.0 * band / (BANDS - 1);
}

static double lobe(double nm, double middle_nm, double below_nm, double above_nm)
{
    return exp(-0.5 * pow((nm - middle_nm) / (nm < middle_nm ? below_nm : above_nm), 2.0));
}

/* A black body at 5772 K, seen by the CIE 1931 observer as Wyman, Sloan and Shirley (2013) fit. */
void band_colour(int band, double rgb[3])
{
    static const double primaries[3][3] = {
        {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    const double nm = band_nm(band), sun = pow(nm / 1000.0, -5.0) / expm1(1.4388e7 / 5772.0 / nm);
    const double x = 1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                     0.065 * lobe(nm, 501.1, 20.4, 26.2);
    const double y = 0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1);
    const double z = 1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8);
    for (int c = 0; c < 3; c++)
        rgb[c] = sun * (primaries[c][0] * x + primaries[c][1] * y + primaries[c][2] * z);
}

void add_light(wk_phase *sums, double cos_angle, const double rgb[3], double weight)
{
    double across;
    const int column = wk_phase_interval(cos_angle, &across);
    for (int c = 0; c < 3; c++) {
        sums->per_sr[c][column] += (1.0 - across) * weight * rgb[c];
        sums->per_sr[c][column + 1] += across * weight * rgb[c];
    }
}

void sums_to_phase(wk_phase *sums)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < PHASE_COLUMNS; i++)
            sums->per_sr[c][i] /= wk_phase_column_sr(i);
    wk_phase_normalise(sums);
}
