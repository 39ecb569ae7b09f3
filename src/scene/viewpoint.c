/* The weights here are matters of taste, not of physics. */
#include "scene/viewpoint.h"

#include "base/error.h"
#include "base/numbers.h"
#include "scene/survey.h"

#include <stdlib.h>

#define REACH 64            /* cells from the centre of a survey to its side */
#define FARTHEST_M 30e3     /* beyond this, haze takes the colour out of a mountain */
#define LEAST_RELIEF_M 30.0 /* with less, the terrain counts as level */
#define BEST_PITCH_DEG 6.5  /* a summit this high fills a 60 degree view and leaves room for sky */

typedef struct {
    int east, north;
    double height_m;
} cell;

typedef struct {
    double pitch_deg, distance_m, height_m;
} skyline;

double wk_sight_pitch_deg(double eye_altitude_m, double distance_m, double altitude_m)
{
    /* Rays are straight over an Earth enlarged by their own curvature. */
    const double radius_m = WK_EARTH_RADIUS_M / (1.0 - WK_REFRACTION);
    const double angle = distance_m / radius_m;
    return atan2((radius_m + altitude_m) * cos(angle) - (radius_m + eye_altitude_m),
                 (radius_m + altitude_m) * sin(angle)) /
           WK_RAD_PER_DEG;
}

/* Of cells that are equally high, the nearest to the centre. Its height is NaN if there is none. */
static cell highest_cell(const wk_survey *survey)
{
    cell best = {.height_m = NAN};
    double best_rank = -INFINITY;
    for (int north = -survey->reach; north <= survey->reach; north++) {
        for (int east = -survey->reach; east <= survey->reach; east++) {
            const double height_m = wk_survey_height_m(survey, east, north);
            const double rank = height_m - 0.01 * hypot(east, north);
            if (rank > best_rank) {
                best_rank = rank;
                best = (cell){east, north, height_m};
            }
        }
    }
    return best;
}

static double height_along_m(const wk_survey *survey, cell from, double heading_deg,
                             double distance_m)
{
    const double cells = distance_m / survey->cell_m, heading = heading_deg * WK_RAD_PER_DEG;
    return wk_survey_height_m(survey, from.east + (int)lround(cells * sin(heading)),
                              from.north + (int)lround(cells * cos(heading)));
}

/* The ground that rises highest in the view along a heading, out to a distance. */
static skyline skyline_along(const wk_survey *survey, cell eye, double heading_deg, double far_m)
{
    skyline top = {-90.0, 0.0, NAN};
    for (int step = 1; step * survey->cell_m <= far_m; step++) {
        const double distance_m = step * survey->cell_m;
        const double height_m = height_along_m(survey, eye, heading_deg, distance_m);
        const double pitch_deg = wk_sight_pitch_deg(eye.height_m, distance_m, height_m);
        if (pitch_deg > top.pitch_deg)
            top = (skyline){pitch_deg, distance_m, height_m};
    }
    return top;
}

/* Light from the side shows relief best; from behind the camera it is flat, and ahead it blinds. */
static double light_merit(wk_sun sun, double heading_deg)
{
    const double apart_deg = fabs(remainder(heading_deg - sun.azimuth_deg, 360.0));
    const double facing_merit = sun.elevation_deg > 30.0 ? 0.25 : 0.05;
    return wk_clamp((apart_deg - 40.0) / 50.0, facing_merit, 1.0) * (apart_deg > 145.0 ? 0.7 : 1.0);
}

/* How many of the eight cells around are lower than this one or level with it. */
static int lower_neighbours(const wk_survey *survey, cell at)
{
    int count = -1;
    for (int north = -1; north <= 1; north++)
        for (int east = -1; east <= 1; east++)
            count += wk_survey_height_m(survey, at.east + east, at.north + north) <= at.height_m;
    return count;
}

/* Skips the costly lines of sight, which only lower the merit, if it is already under best_merit.
 */
static double viewpoint_merit(const wk_survey *survey, cell ground, cell summit, wk_sun sun,
                              double best_merit)
{
    const cell eye = {ground.east, ground.north, ground.height_m + WK_VIEWPOINT_HEIGHT_M};
    const int east = summit.east - eye.east, north = summit.north - eye.north;
    const double distance_m = hypot(east, north) * survey->cell_m;
    const double heading_deg = atan2(east, north) / WK_RAD_PER_DEG;
    const double pitch_deg = wk_sight_pitch_deg(eye.height_m, distance_m, summit.height_m);
    if (!(pitch_deg > 0.0) || distance_m == 0.0)
        return 0.0;

    double merit = exp(-2.0 * pow(log(pitch_deg / BEST_PITCH_DEG), 2.0)) *
                   light_merit(sun, heading_deg) * sqrt(summit.height_m - eye.height_m) *
                   pow(2.0, lower_neighbours(survey, ground) / 2.0) *
                   (ground.height_m == 0.0 ? 0.2 : 1.0);
    if (merit <= best_merit)
        return merit;
    if (skyline_along(survey, eye, heading_deg, 0.85 * distance_m).pitch_deg > pitch_deg)
        merit *= 1e-3;
    /* Across the view, the nearer half should lie well below the summit, and the data not end. */
    for (int side = -2; side <= 2; side++) {
        const double aside_deg = heading_deg + 12.0 * side;
        const skyline near = skyline_along(survey, eye, aside_deg, distance_m / 2.0);
        merit *= sqrt(wk_clamp(1.0 - near.pitch_deg / pitch_deg, 0.02, 1.0));
        if (isnan(height_along_m(survey, eye, aside_deg, 0.8 * distance_m)))
            merit *= 0.3;
    }
    return merit;
}

/* The summit itself if no cell is well below it. */
static cell best_viewpoint(const wk_survey *survey, cell summit, wk_sun sun)
{
    cell best = summit;
    double best_merit = 0.0;
    for (int north = -survey->reach; north <= survey->reach; north++) {
        for (int east = -survey->reach; east <= survey->reach; east++) {
            const cell ground = {east, north, wk_survey_height_m(survey, east, north)};
            const double merit = viewpoint_merit(survey, ground, summit, sun, best_merit);
            if (merit > best_merit) {
                best_merit = merit;
                best = ground;
            }
        }
    }
    return best;
}

/* Moves *place to the highest point in a square about it, and gives that point's height. */
static wk_status climb(const wk_terrain_source *terrain, double half_side_m, int reach,
                       wk_place *place, double *height_m, wk_error *err)
{
    wk_survey survey;
    WK_TRY(wk_survey_read(terrain, *place, half_side_m / reach, reach, &survey, err));
    const cell top = highest_cell(&survey);
    *place = wk_survey_place(&survey, top.east, top.north);
    *height_m = top.height_m;
    free(survey.heights_m);
    return WK_OK;
}

wk_status wk_find_viewpoint(const wk_terrain_source *terrain, wk_sun sun, wk_place *place,
                            wk_direction *summit, wk_error *err)
{
    const double span_m = fmin(wk_terrain_span_m(terrain), 4.0 * WK_EARTH_RADIUS_M);
    wk_place top = wk_terrain_centre(terrain);
    double top_m, ground_m;
    WK_TRY(climb(terrain, span_m / 2.0, REACH, &top, &top_m, err));
    if (isnan(top_m))
        return WK_FAIL(err, WK_ERR_INPUT, "%s: found no heights to stand on; give --at",
                       terrain->name);
    WK_TRY(climb(terrain, span_m / REACH, 12, &top, &top_m, err));

    wk_survey survey;
    const double cell_m = fmin(0.7 * span_m, FARTHEST_M) / REACH;
    WK_TRY(wk_survey_read(terrain, top, cell_m, REACH, &survey, err));
    const cell stand = best_viewpoint(&survey, (cell){0, 0, top_m}, sun);
    *place = wk_survey_place(&survey, stand.east, stand.north);
    free(survey.heights_m);
    *summit = (wk_direction){NAN, NAN};
    if (stand.east == 0 && stand.north == 0)
        return WK_OK;

    WK_TRY(climb(terrain, 0.7 * cell_m, 8, place, &ground_m, err));
    const wk_offset to = wk_project(*place, top);
    *summit = (wk_direction){atan2(to.east_m, to.north_m) / WK_RAD_PER_DEG,
                             wk_sight_pitch_deg(ground_m + wk_viewpoint_height_m(terrain),
                                                hypot(to.east_m, to.north_m), top_m)};
    return WK_OK;
}

wk_status wk_find_summit(const wk_terrain_source *terrain, wk_sun sun, wk_place place,
                         double altitude_m, wk_direction *summit, wk_error *err)
{
    const double far_m = fmin(wk_terrain_span_m(terrain), FARTHEST_M);
    wk_survey survey;
    WK_TRY(wk_survey_read(terrain, place, far_m / REACH, REACH, &survey, err));
    *summit = (wk_direction){NAN, NAN};
    double best_merit = 0.0;
    for (int heading_deg = 0; heading_deg < 360; heading_deg++) {
        const skyline top = skyline_along(&survey, (cell){0, 0, altitude_m}, heading_deg, far_m);
        const double relief_m = top.height_m - altitude_m;
        /* The slope right in front of the camera is no view. */
        const double merit =
            relief_m * light_merit(sun, heading_deg) * fmin(1.0, 8.0 * top.distance_m / far_m);
        if (relief_m > LEAST_RELIEF_M && merit > best_merit) {
            best_merit = merit;
            *summit = (wk_direction){heading_deg, top.pitch_deg};
        }
    }
    free(survey.heights_m);
    return WK_OK;
}
