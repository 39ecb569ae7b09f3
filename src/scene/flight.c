/* From a route to knots, and from knots to the camera at a time. */
#include "scene/flight.h"

#include "base/curve.h"
#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>

/* Clouds lie on one plane for the whole flight, which stretches them by 2% this far out. */
#define FARTHEST_M 2000e3

/* For a line without heights. */
#define LINE_HEIGHT_M 150.0

/* The step over which the velocity is measured. */
#define INSTANT_S 1e-3

void wk_flight_destroy(wk_flight *flight)
{
    if (flight) {
        free(flight->knots);
        free(flight->lifts_m);
    }
    free(flight);
}

/* Also lowers the clearance to the knot's own height. */
static wk_status place_knot(const wk_resolver *resolver, const wk_keyframe *key, wk_flight *flight,
                            wk_knot *knot, wk_error *err)
{
    const wk_place place = key->at.place;
    if (wk_distance_m(flight->origin, place) > FARTHEST_M)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--flight: %.7g,%.7g is %.0f km from the start; expected at most %.0f km",
                       place.lat_deg, place.lon_deg, wk_distance_m(flight->origin, place) / 1e3,
                       FARTHEST_M / 1e3);
    double ground_m;
    WK_TRY(wk_ground_under(resolver, "--flight", place, &ground_m, err));
    const wk_height usual = {resolver->settings.route->is_line ? LINE_HEIGHT_M : WK_EYE_HEIGHT_M,
                             false};
    knot->at = wk_project(flight->origin, place);
    knot->altitude_m = wk_altitude_of(isnan(key->at.height.m) ? usual : key->at.height, ground_m);
    flight->clearance_m = fmin(flight->clearance_m, knot->altitude_m - ground_m);
    return WK_OK;
}

/* Along the path at a keyframe, or where it next moves, or where it last did. */
static double forward_deg(const wk_flight *flight, int index)
{
    const wk_offset here = flight->knots[index].at;
    wk_offset way = {0.0, 0.0};
    for (int step = -1; step <= 1; step += 2) {
        for (int i = index + step; i >= 0 && i < flight->knot_count; i += step) {
            const wk_offset there = flight->knots[i].at;
            const double length_m = hypot(there.east_m - here.east_m, there.north_m - here.north_m);
            if (length_m > 0.0) {
                way.east_m += step * (there.east_m - here.east_m) / length_m;
                way.north_m += step * (there.north_m - here.north_m) / length_m;
                break;
            }
        }
    }
    return atan2(way.east_m, way.north_m) / WK_RAD_PER_DEG -
           wk_plane_turn_deg(flight->origin, wk_unproject(flight->origin, here));
}

/* What a keyframe leaves out comes from the options, and else the camera faces forward. */
static wk_status aim_knot(const wk_resolver *resolver, const wk_keyframe *key, wk_knot *knot,
                          wk_error *err)
{
    const wk_settings *settings = &resolver->settings;
    const wk_camera *camera = &resolver->world->camera;
    const bool has_look = !isnan(key->heading_deg), has_target = !isnan(key->look_at.place.lat_deg);
    knot->fov_deg = wk_given_or(key->fov_deg, camera->fov_deg);
    knot->roll_deg = has_look ? wk_given_or(key->roll_deg, 0.0) : camera->roll_deg;
    knot->target = has_look || has_target ? key->look_at : settings->look_at;
    if (has_look)
        knot->look = (wk_direction){key->heading_deg, key->pitch_deg};
    else if (!isnan(settings->heading_deg) || camera->projection == WK_FISHEYE)
        knot->look = (wk_direction){camera->heading_deg, camera->pitch_deg};
    return isnan(knot->target.place.lat_deg) ? WK_OK : wk_fix_target(resolver, &knot->target, err);
}

static wk_status tie_knots(const wk_resolver *resolver, wk_flight *flight, wk_error *err)
{
    const wk_route *route = resolver->settings.route;
    const double duration_s = wk_given_or(resolver->settings.duration_s, WK_FLIGHT_S);
    for (int i = 0; i < route->count; i++) {
        wk_knot *knot = &flight->knots[i];
        knot->video_s = wk_given_or(route->keys[i].video_s, duration_s * i / (route->count - 1));
        WK_TRY(place_knot(resolver, &route->keys[i], flight, knot, err));
    }
    if (route->is_line)
        WK_TRY(wk_flight_round_line(flight, duration_s, err));
    for (int i = 0; i < flight->knot_count; i++) {
        if (!route->is_line)
            flight->knots[i].look = (wk_direction){forward_deg(flight, i), 0.0};
        WK_TRY(aim_knot(resolver, &route->keys[route->is_line ? 0 : i], &flight->knots[i], err));
    }
    return WK_OK;
}

wk_status wk_flight_plan(const wk_resolver *resolver, wk_flight **out, wk_error *err)
{
    const wk_route *route = resolver->settings.route;
    const wk_terrain_source *terrain = resolver->world->terrain;
    wk_flight *flight = *out = calloc(1, sizeof *flight);
    if (!flight || !(flight->knots = calloc((size_t)route->count, sizeof *flight->knots)))
        return WK_FAIL_MEMORY(err);
    const double over_trees_m = terrain ? wk_viewpoint_height_m(terrain) : WK_VIEWPOINT_HEIGHT_M;
    flight->origin = route->keys[0].at.place;
    flight->knot_count = route->count;
    flight->clearance_m = over_trees_m;
    WK_TRY(tie_knots(resolver, flight, err));

    /* A route that is meant to be low stays low. One that is buried was not measured that well. */
    flight->clearance_m =
        flight->clearance_m < 0.0 ? over_trees_m : fmax(flight->clearance_m, WK_EYE_HEIGHT_M);
    double lift_m;
    WK_TRY(wk_flight_clear_ground(flight, resolver, &lift_m, err));
    if (lift_m >= 1.0)
        wk_note(&resolver->notes->warnings,
                "--flight: raised by up to %.0f m, to stay %.0f m above the ground", lift_m,
                flight->clearance_m);
    if (route->is_line && isnan(route->keys[0].at.height.m))
        wk_note(&resolver->notes->assumed, "flight: %.0f m above the ground at each of its points",
                LINE_HEIGHT_M);
    return WK_OK;
}

static int clamp_index(int index, int count)
{
    return index < 0 ? 0 : index >= count ? count - 1 : index;
}

/* The two knots before a time and the two after it. */
static void find_knots(const wk_flight *flight, double video_s, wk_knot four[4])
{
    int low = 0;
    for (int high = flight->knot_count - 1; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(flight->knots[middle].video_s <= video_s ? &low : &high) = middle;
    }
    for (int k = 0; k < 4; k++)
        four[k] = flight->knots[clamp_index(low - 1 + k, flight->knot_count)];
}

static double lift_at_m(const wk_flight *flight, double video_s)
{
    if (flight->lift_count == 0)
        return 0.0;
    const double start_s = flight->knots[0].video_s;
    const double span_s = flight->knots[flight->knot_count - 1].video_s - start_s;
    const double steps = wk_clamp((video_s - start_s) / span_s, 0, 1) * (flight->lift_count - 1);
    wk_curve_point lifts[4];
    for (int k = 0; k < 4; k++) {
        const int i = clamp_index((int)steps - 1 + k, flight->lift_count);
        lifts[k] = (wk_curve_point){i, {flight->lifts_m[i]}};
    }
    return wk_curve_at(lifts, steps).parts[0];
}

wk_knot wk_flight_at(const wk_flight *flight, double video_s)
{
    wk_knot four[4];
    find_knots(flight, video_s, four);
    wk_curve_point places[4], altitudes[4], zooms[4];
    for (int k = 0; k < 4; k++) {
        places[k] = (wk_curve_point){four[k].video_s, {four[k].at.east_m, four[k].at.north_m}};
        altitudes[k] = (wk_curve_point){four[k].video_s, {four[k].altitude_m}};
        zooms[k] = (wk_curve_point){four[k].video_s, {four[k].fov_deg}};
    }
    const wk_curve_point place = wk_curve_at(places, video_s);
    return (wk_knot){.video_s = video_s,
                     .at = {place.parts[0], place.parts[1]},
                     .altitude_m =
                         wk_curve_at(altitudes, video_s).parts[0] + lift_at_m(flight, video_s),
                     .fov_deg = wk_curve_at(zooms, video_s).parts[0]};
}

/* Turns the shorter way from each angle to the next. */
static double turn_at_deg(const wk_knot four[4], const double angles_deg[4], double video_s)
{
    wk_curve_point angles[4];
    for (int k = 0; k < 4; k++) {
        const double last_deg = k ? angles[k - 1].parts[0] : 0.0;
        angles[k] = (wk_curve_point){four[k].video_s,
                                     {last_deg + remainder(angles_deg[k] - last_deg, 360.0)}};
    }
    return wk_curve_at(angles, video_s).parts[0];
}

/* Each knot is asked where it would look from here, so a target that they share stays centred. */
static void turn_camera(const wk_flight *flight, double video_s, wk_camera *camera)
{
    wk_knot four[4];
    find_knots(flight, video_s, four);
    double headings_deg[4], pitches_deg[4], rolls_deg[4];
    for (int k = 0; k < 4; k++) {
        const wk_direction look = isnan(four[k].target.place.lat_deg)
                                      ? four[k].look
                                      : wk_direction_to(camera, four[k].target);
        headings_deg[k] = look.heading_deg;
        pitches_deg[k] = look.pitch_deg;
        rolls_deg[k] = four[k].roll_deg;
    }
    camera->heading_deg = wk_compass_deg(turn_at_deg(four, headings_deg, video_s));
    camera->pitch_deg = turn_at_deg(four, pitches_deg, video_s);
    camera->roll_deg = remainder(turn_at_deg(four, rolls_deg, video_s), 360.0);
}

wk_status wk_fly(const wk_flight *flight, wk_resolver *resolver, wk_error *err)
{
    wk_camera *camera = &resolver->world->camera;
    const double video_s = resolver->world->video_s;
    const wk_knot now = wk_flight_at(flight, video_s);
    const wk_knot next = wk_flight_at(flight, video_s + INSTANT_S);
    const wk_place place = wk_unproject(flight->origin, now.at);
    WK_TRY(wk_ground_in_passing(resolver, place, &camera->ground_m, err));
    if (isnan(camera->ground_m))
        WK_TRY(wk_ground_under(resolver, "--flight", place, &camera->ground_m, err));
    camera->lat_deg = place.lat_deg;
    camera->lon_deg = place.lon_deg;
    /* The plan may have stepped over a peak. */
    camera->altitude_m = fmax(now.altitude_m, camera->ground_m + WK_EYE_HEIGHT_M);
    camera->fov_deg = now.fov_deg;

    const double turn = wk_plane_turn_deg(flight->origin, place) * WK_RAD_PER_DEG;
    const double x_m = next.at.east_m - now.at.east_m, y_m = next.at.north_m - now.at.north_m;
    camera->velocity_m_s[0] = (x_m * cos(turn) - y_m * sin(turn)) / INSTANT_S;
    camera->velocity_m_s[1] = (y_m * cos(turn) + x_m * sin(turn)) / INSTANT_S;
    camera->velocity_m_s[2] = (next.altitude_m - now.altitude_m) / INSTANT_S;
    if (camera->projection != WK_MAP)
        turn_camera(flight, video_s, camera);
    return WK_OK;
}
