/* The optics of droplets and of ice crystals, from first principles. */
#ifndef WK_TOOLS_OPTICS_H
#define WK_TOOLS_OPTICS_H

#include "light/phase.h"

#include <welkin/weather.h>

/* The spectrum, from 400 to 700 nm. */
#define BANDS 16

double band_nm(int band);

/* What sunlight in a band gives to each Rec. 709 primary, in an arbitrary unit. */
void band_colour(int band, double rgb[3]);

/* Light is gathered as sums, each shared between the two columns around its angle, so that a
 * peak keeps its energy however narrow it is. */
void add_light(wk_phase *sums, double cos_angle, const double rgb[3], double weight);
void sums_to_phase(wk_phase *sums);

/* One sphere that does not absorb. `size` is its circumference in wavelengths, up to 1900. */
typedef struct mie_totals {
    double efficiency, asymmetry;
} mie_totals;

mie_totals mie_sphere(double size, double index);

/* Spheres with a gamma distribution of radii (Hansen and Travis 1974). */
typedef struct droplets {
    double effective_radius_um, effective_variance;
} droplets;

/* Adds their light at one wavelength to sums. */
void add_droplet_light(wk_phase *sums, droplets sizes, double wavelength_nm, double index,
                       const double rgb[3]);

/* A cloud of water in sunlight. */
void droplet_phase(double effective_radius_um, wk_phase *phase);

/* The refractive index. */
double water_index(double wavelength_nm);

/* What drops of WK_RAIN or WK_DRIZZLE reflect and refract of sunlight. */
void raindrop_phase(wk_precipitation kind, wk_phase *phase);

/* What hexagonal prisms, tumbling at random in sunlight, reflect and refract. */
void smooth_prism_phase(int rays, wk_phase *phase);
void rough_prism_phase(int rays, wk_phase *phase);

/* Both, as the stored tables hold them: rough ice, and ice of which MOST_SMOOTH_SHARE is smooth. */
void prism_phases(int rays, wk_phase *rough, wk_phase *mixed);

#endif
