/* How far one sees through molecules and aerosol. */
#ifndef WK_WEATHER_AEROSOL_H
#define WK_WEATHER_AEROSOL_H

#define WK_AEROSOL_HEIGHT_M 1200.0f

/* Their extinction at 550 nm. */
double wk_molecules_per_m(double altitude_m);

/* The visibility under aerosol of this optical depth, which thins out with height as is usual. */
double wk_aerosol_visibility_m(double depth, double surface_m);

#endif
