/* The steps from a column's slabs to its weather. docs/columns.md states them. */
#ifndef WK_FORECAST_COLUMN_RULES_H
#define WK_FORECAST_COLUMN_RULES_H

#include "forecast/slabs.h"
#include "weather/metar.h"

#define WK_LEAST_COVER 0.01
#define WK_LEAST_DEPTH 0.3 /* optical: thinner cloud would not count as cover */
#define WK_MOST_DEPTH 2000.0
#define WK_STORM_DEPTH_M 4500.0
#define WK_LEAST_FALL_MM_H 0.03

/* What is known of a cell besides its cloud. */
typedef struct wk_cell {
    const wk_profile *profile;
    double width_m;
    double steady_mm_h, showers_mm_h; /* means over it; never NaN */
    unsigned coded;                   /* present weather that the data name, as a report's bits */
    double cape_j_kg;                 /* NaN if unknown */
    double equilibrium_m,
        parcel_j_kg; /* likewise; of air from the surface, whatever the data's CAPE is of */
} wk_cell;

/* Sets the rates and the coded weather. */
void wk_cell_read_fall(wk_cell *cell, wk_note_list *assumed);

/* Leaves room for showers, rain cloud and fog. */
void wk_cell_add_layers(const wk_cell *cell, const wk_slabs *slabs, wk_weather *weather,
                        wk_note_list *assumed);

/* Adds the cloud that the rain needs and the data lack. False if that took more water than they
 * have. */
bool wk_cell_add_rain_cloud(const wk_cell *cell, const wk_slabs *slabs, wk_weather *weather,
                            wk_note_list *assumed);

/* Brings the layers' optical depth and water back to those of the slabs, if these have any. */
void wk_cell_keep_water(const wk_slabs *slabs, wk_weather *weather);

/* Says what falls in the metar, whose temperatures are set, and in the weather. */
void wk_cell_let_fall(const wk_cell *cell, wk_metar *metar, wk_weather *weather,
                      wk_note_list *assumed);

/* Once all layers are there. */
void wk_cell_find_sources(const wk_cell *cell, wk_weather *weather, wk_note_list *assumed);

bool wk_has_storm(const wk_weather *weather);

/* Where heaps start and, if they are deep, end. */
double wk_cell_heap_base_m(const wk_cell *cell);
double wk_cell_shower_top_m(const wk_cell *cell);

#endif
