/* The sizes, numbers, speeds and extinction of what falls. A rate is of water, in mm/h. A diameter
 * is that of the drop that the particle would melt to, unless it is called a width. Here WK_SLEET
 * is ice pellets: rain with snow is a mixture, as wk_fall's shares give it. */
#ifndef WK_WEATHER_FALL_LAWS_H
#define WK_WEATHER_FALL_LAWS_H

#include <welkin/weather.h>

/* Snow melts within this depth beneath the melting level (Fabry and Zawadzki 1995). */
#define WK_MELTING_DEPTH_M 300.0

/* There are intercept * exp(-slope * D) particles in a cubic metre for each mm of diameter D, and
 * intercept / slope in all. */
typedef struct wk_sizes {
    double intercept_per_m3_mm;
    double slope_per_mm;
} wk_sizes;

/* The intercept is 0 if nothing falls. */
wk_sizes wk_sizes_of(wk_precipitation kind, double rate_mm_h);

/* In still air at sea level. */
double wk_fall_speed_m_s(wk_precipitation kind, double diameter_mm);

/* From tip to tip. */
double wk_particle_width_mm(wk_precipitation kind, double diameter_mm);

/* The area of its shadow. */
double wk_particle_area_mm2(wk_precipitation kind, double diameter_mm);

double wk_extinction_per_m(wk_precipitation kind, double rate_mm_h);

/* Of all the kinds in a fall, as they reach the surface. */
double wk_mixed_extinction_per_m(const wk_fall *fall, double rate_mm_h);

#endif
