/* Mie's series, by the recurrences of Bohren and Huffman (1983, chapter 4). */
#include "base/numbers.h"
#include "optics/optics.h"

#include <complex.h>

#define MOST_TERMS 2000

/* Two Gauss points in each interval between columns. */
#define ANGLES (2 * (PHASE_COLUMNS - 1))

/* Enough radii to average out the resonances of single spheres. */
#define RADII 1000

/* Narrow, as near the top of a cloud, which is what the sun lights. */
#define CLOUD_VARIANCE 0.03

typedef struct series {
    int count;
    double complex a[MOST_TERMS], b[MOST_TERMS]; /* from 1 to count, then a zero */
} series;

static void expand(double size, double index, series *s)
{
    s->count = (int)(size + 4.05 * cbrt(size) + 2.0);

    /* The logarithmic derivative is stable only downward. */
    const double inner = index * size;
    double slopes[MOST_TERMS] = {0}, slope = 0.0;
    for (int n = (int)(fmax(s->count, inner) + 8.0 * cbrt(inner)) + 16; n > 1; n--) {
        slope = n / inner - 1.0 / (slope + n / inner);
        if (n - 1 <= s->count)
            slopes[n - 1] = slope;
    }
    double complex before = cos(size) + I * sin(size), last = sin(size) - I * cos(size);
    for (int n = 1; n <= s->count; n++) {
        const double complex xi = (2 * n - 1) / size * last - before;
        const double electric = slopes[n] / index + n / size;
        const double magnetic = slopes[n] * index + n / size;
        s->a[n] = (electric * creal(xi) - creal(last)) / (electric * xi - last);
        s->b[n] = (magnetic * creal(xi) - creal(last)) / (magnetic * xi - last);
        before = last;
        last = xi;
    }
    s->a[s->count + 1] = s->b[s->count + 1] = 0.0;
}

mie_totals mie_sphere(double size, double index)
{
    series s;
    expand(size, index, &s);
    double total = 0.0, forward = 0.0;
    for (int n = 1; n <= s.count; n++) {
        total += (2 * n + 1) * creal(s.a[n] + s.b[n]);
        forward +=
            n * (n + 2.0) / (n + 1) * creal(s.a[n] * conj(s.a[n + 1]) + s.b[n] * conj(s.b[n + 1])) +
            (2.0 * n + 1) / (n * (n + 1.0)) * creal(s.a[n] * conj(s.b[n]));
    }
    return (mie_totals){2.0 * total / (size * size), 2.0 * forward / total};
}

/* Adds |S1|^2 + |S2|^2, by way of the sum and the difference of the two amplitudes. */
static void add_intensities(const series *s, const double *cosines, double weight,
                            double *intensities)
{
    double pi[ANGLES], former_pi[ANGLES] = {0}, parts[4][ANGLES] = {{0}};
    for (int i = 0; i < ANGLES; i++)
        pi[i] = 1.0;
    for (int n = 1; n <= s->count; n++) {
        const double factor = (2.0 * n + 1) / (n * (n + 1.0)), growth = (n + 1.0) / n;
        const double complex sum = factor * (s->a[n] + s->b[n]);
        const double complex difference = factor * (s->a[n] - s->b[n]);
        for (int i = 0; i < ANGLES; i++) {
            const double turned = cosines[i] * pi[i], step = turned - former_pi[i];
            const double tau = n * step - former_pi[i];
            parts[0][i] += creal(sum) * (pi[i] + tau);
            parts[1][i] += cimag(sum) * (pi[i] + tau);
            parts[2][i] += creal(difference) * (pi[i] - tau);
            parts[3][i] += cimag(difference) * (pi[i] - tau);
            former_pi[i] = pi[i];
            pi[i] = turned + growth * step;
        }
    }
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < ANGLES; i++)
            intensities[i] += 0.5 * weight * parts[k][i] * parts[k][i];
}

void add_droplet_light(wk_phase *sums, droplets sizes, double wavelength_nm, double index,
                       const double rgb[3])
{
    double cosines[ANGLES], widths[ANGLES], intensities[ANGLES] = {0};
    for (int i = 0; i < ANGLES; i++) {
        widths[i] = wk_phase_cos_angle(i / 2) - wk_phase_cos_angle(i / 2 + 1);
        cosines[i] = wk_phase_cos_angle(i / 2) - widths[i] * (i % 2 ? 0.788675 : 0.211325);
    }
    const double variance = sizes.effective_variance;
    const double wavenumber = 2000.0 * WK_PI / wavelength_nm;
    for (int k = 0; k < RADII; k++) {
        const double ratio = (k + 0.5) / RADII * (1.0 + 5.5 * sqrt(variance));
        const double number = pow(ratio, 1.0 / variance - 3.0) * exp((1.0 - ratio) / variance);
        series s;
        expand(wavenumber * ratio * sizes.effective_radius_um, index, &s);
        add_intensities(&s, cosines, number / (wavenumber * wavenumber), intensities);
    }
    for (int i = 0; i < ANGLES; i++)
        add_light(sums, cosines[i], rgb, intensities[i] * widths[i]);
}

/* Cauchy's law, through 1.343 at 400 nm and 1.333 at 589. */
double water_index(double wavelength_nm)
{
    return 1.3240 + 3046.0 / (wavelength_nm * wavelength_nm);
}

void droplet_phase(double effective_radius_um, wk_phase *phase)
{
    *phase = (wk_phase){0};
    for (int band = 0; band < BANDS; band++) {
        const double nm = band_nm(band), index = water_index(nm);
        double rgb[3];
        band_colour(band, rgb);
        add_droplet_light(phase, (droplets){effective_radius_um, CLOUD_VARIANCE}, nm, index, rgb);
    }
    sums_to_phase(phase);
}
