/* Small readings of a terrain source, for placing a camera on it. */
#ifndef WK_SCENE_SURVEY_H
#define WK_SCENE_SURVEY_H

#include "base/geodesy.h"

#include <stdbool.h>
#include <welkin/terrain.h>

/* Heights on a square grid about a place. */
typedef struct wk_survey {
    wk_place centre;
    double cell_m;
    int reach; /* cells from the centre to each side */
    float *heights_m;
} wk_survey;

/* After a success the caller frees heights_m. */
wk_status wk_survey_read(const wk_terrain_source *terrain, wk_place centre, double cell_m,
                         int reach, wk_survey *survey, wk_error *err);

/* At a cell east and north of the centre; NaN where there is no data, and outside the survey. */
double wk_survey_height_m(const wk_survey *survey, int east, int north);

wk_place wk_survey_place(const wk_survey *survey, int east, int north);

bool wk_terrain_bounds_hold(const wk_terrain_source *terrain, wk_place place);

/* The height of the ground, bridged over a small void. NaN outside the data. */
wk_status wk_ground_at(const wk_terrain_source *terrain, wk_place place, double *ground_m,
                       wk_error *err);

/* The middle of the bounds, and their longer side. */
wk_place wk_terrain_centre(const wk_terrain_source *terrain);
double wk_terrain_span_m(const wk_terrain_source *terrain);

#endif
