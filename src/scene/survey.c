#include "scene/survey.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdbool.h>
#include <stdlib.h>

/* A void is small if data lies within this many of the data's cells on two opposite sides. */
#define VOID_REACH 48

wk_status wk_survey_read(const wk_terrain_source *terrain, wk_place centre, double cell_m,
                         int reach, wk_survey *survey, wk_error *err)
{
    const int side = 2 * reach + 1;
    const double corner_m = -reach * cell_m;
    const wk_grid grid = {centre.lat_deg, centre.lon_deg, corner_m, corner_m, cell_m, side, side};
    float *heights_m = calloc((size_t)side * side, sizeof *heights_m);
    if (!heights_m)
        return WK_FAIL_MEMORY(err);
    const wk_status status = terrain->read(terrain->user, &grid, heights_m, err);
    if (status == WK_OK)
        *survey = (wk_survey){centre, cell_m, reach, heights_m};
    else
        free(heights_m);
    return status;
}

double wk_survey_height_m(const wk_survey *survey, int east, int north)
{
    const int reach = survey->reach;
    if (abs(east) > reach || abs(north) > reach)
        return NAN;
    return survey->heights_m[(north + reach) * (2 * reach + 1) + east + reach];
}

wk_place wk_survey_place(const wk_survey *survey, int east, int north)
{
    return wk_unproject(survey->centre, (wk_offset){east * survey->cell_m, north * survey->cell_m});
}

/* Past the survey's reach if there is no data that way. */
static int steps_to_data(const wk_survey *survey, int east, int north)
{
    int steps = 1;
    while (steps <= survey->reach && isnan(wk_survey_height_m(survey, steps * east, steps * north)))
        steps++;
    return steps;
}

/* Interpolates along each line through the centre that meets data at both ends, favouring short
 * ones. No such line crosses the empty corner of a file, which gives NaN. */
static double bridge_void_m(const wk_survey *survey)
{
    static const int lines[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    double sum_m = 0.0, weights = 0.0;
    for (int i = 0; i < WK_COUNT(lines); i++) {
        const int east = lines[i][0], north = lines[i][1];
        const int ahead = steps_to_data(survey, east, north);
        const int behind = steps_to_data(survey, -east, -north);
        if (ahead > survey->reach || behind > survey->reach)
            continue;
        sum_m += wk_survey_height_m(survey, ahead * east, ahead * north) / ahead +
                 wk_survey_height_m(survey, -behind * east, -behind * north) / behind;
        weights += 1.0 / ahead + 1.0 / behind;
    }
    return weights > 0.0 ? sum_m / weights : NAN;
}

bool wk_terrain_bounds_hold(const wk_terrain_source *terrain, wk_place place)
{
    const double past_west_deg = fmod(place.lon_deg - terrain->west_deg + 720.0, 360.0);
    return place.lat_deg >= terrain->south_deg && place.lat_deg <= terrain->north_deg &&
           past_west_deg <= terrain->east_deg - terrain->west_deg;
}

wk_status wk_ground_at(const wk_terrain_source *terrain, wk_place place, double *ground_m,
                       wk_error *err)
{
    *ground_m = NAN;
    if (!wk_terrain_bounds_hold(terrain, place))
        return WK_OK;
    wk_survey survey;
    WK_TRY(wk_survey_read(terrain, place, fmin(1.0, terrain->resolution_m), 0, &survey, err));
    *ground_m = survey.heights_m[0];
    free(survey.heights_m);
    if (isnan(*ground_m)) {
        WK_TRY(wk_survey_read(terrain, place, terrain->resolution_m, VOID_REACH, &survey, err));
        *ground_m = bridge_void_m(&survey);
        free(survey.heights_m);
    }
    return WK_OK;
}

wk_place wk_terrain_centre(const wk_terrain_source *terrain)
{
    return (wk_place){0.5 * (terrain->south_deg + terrain->north_deg),
                      remainder(0.5 * (terrain->west_deg + terrain->east_deg), 360.0)};
}

double wk_terrain_span_m(const wk_terrain_source *terrain)
{
    const double widest_lat_deg = wk_clamp(0.0, terrain->south_deg, terrain->north_deg);
    const double width_deg =
        (terrain->east_deg - terrain->west_deg) * cos(widest_lat_deg * WK_RAD_PER_DEG);
    return fmax(terrain->north_deg - terrain->south_deg, width_deg) * WK_RAD_PER_DEG *
           WK_EARTH_RADIUS_M;
}
