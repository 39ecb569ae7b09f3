/* Rounds a flight's corners, and lifts it over the ground. */
#include "base/error.h"
#include "base/numbers.h"
#include "scene/flight.h"

#include <stdlib.h>
#include <string.h>

#define LINE_KNOTS 2049
#define FEWEST_LIFTS 257
#define MOST_LIFTS 8193

/* A turn or a climb begins this long before its cause, unless the whole flight is short. */
#define FORESIGHT_S 1.0

/* What is smoothed of a line. */
enum {
    EAST,
    NORTH,
    UP,
    HEADING,
    ROOM,
    TRACKS
};

/* In steps, of which the flight has count - 1. */
static int foresight_of(int count, double duration_s)
{
    return (int)fmax(ceil((count - 1) * fmin(FORESIGHT_S / duration_s, 0.1)), 3.0);
}

/* A weighted mean of the values within reach. Past each end they go on as their mirror image,
 * which is upside down with keeps_ends: a straight line then stays as it is. */
static void smooth(double *values, int count, int reach, bool keeps_ends, double *room)
{
    memcpy(room, values, sizeof *room * count);
    for (int i = 0; i < count; i++) {
        double change = 0.0, weights = 0.0;
        for (int k = i - reach; k <= i + reach; k++) {
            const int end = k < 0 ? 0 : k >= count ? count - 1 : k;
            const double mirrored = room[2 * end - k];
            const double weight = wk_smooth_step(reach + 1, 0.0, abs(k - i));
            change += weight * ((keeps_ends ? 2.0 * room[end] - mirrored : mirrored) - room[i]);
            weights += weight;
        }
        values[i] += change / weights;
    }
}

static double leg_m(const wk_knot *from)
{
    const wk_knot *to = from + 1;
    return hypot(hypot(to->at.east_m - from->at.east_m, to->at.north_m - from->at.north_m),
                 to->altitude_m - from->altitude_m);
}

static double length_m(const wk_flight *flight)
{
    double sum_m = 0.0;
    for (int i = 0; i + 1 < flight->knot_count; i++)
        sum_m += leg_m(&flight->knots[i]);
    return sum_m;
}

static void walk_line(const wk_flight *flight, double step_m, double tracks[TRACKS][LINE_KNOTS])
{
    const wk_knot *from = flight->knots;
    double behind_m = 0.0;
    for (int i = 0; i < LINE_KNOTS; i++) {
        while (from + 2 < flight->knots + flight->knot_count && behind_m + leg_m(from) < i * step_m)
            behind_m += leg_m(from++);
        const double share = wk_clamp((i * step_m - behind_m) / leg_m(from), 0.0, 1.0);
        const wk_knot *to = from + 1;
        tracks[EAST][i] = from->at.east_m + share * (to->at.east_m - from->at.east_m);
        tracks[NORTH][i] = from->at.north_m + share * (to->at.north_m - from->at.north_m);
        tracks[UP][i] = from->altitude_m + share * (to->altitude_m - from->altitude_m);
    }
}

/* From the end back, so that a line that starts straight up already faces where it will go. */
static void follow_headings(double step_m, double tracks[TRACKS][LINE_KNOTS])
{
    double *headings_deg = tracks[HEADING], heading_deg = NAN;
    for (int i = LINE_KNOTS - 2; i >= 0; i--) {
        const double east_m = tracks[EAST][i + 1] - tracks[EAST][i];
        const double north_m = tracks[NORTH][i + 1] - tracks[NORTH][i];
        const double way_deg = atan2(east_m, north_m) / WK_RAD_PER_DEG;
        if (hypot(east_m, north_m) > 1e-3 * step_m)
            heading_deg = wk_given_or(heading_deg + remainder(way_deg - heading_deg, 360), way_deg);
        headings_deg[i] = heading_deg;
    }
    headings_deg[LINE_KNOTS - 1] = NAN;
    for (int i = 0; i < LINE_KNOTS; i++)
        headings_deg[i] = wk_given_or(headings_deg[i], i ? headings_deg[i - 1] : 0.0);
}

/* Rounding shortens a corner, and the pace makes up for that. Only a hairpin slows the camera. */
static void time_evenly(wk_knot *knots, double step_m, double duration_s)
{
    for (int i = 1; i < LINE_KNOTS; i++)
        knots[i].video_s = knots[i - 1].video_s + fmax(leg_m(&knots[i - 1]), 0.5 * step_m);
    for (int i = 1; i < LINE_KNOTS; i++)
        knots[i].video_s *= duration_s / knots[LINE_KNOTS - 1].video_s;
}

wk_status wk_flight_round_line(wk_flight *flight, double duration_s, wk_error *err)
{
    const double step_m = length_m(flight) / (LINE_KNOTS - 1);
    if (!(step_m > 0.0))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "--flight: all points are the same; expected a line that goes somewhere");
    double(*tracks)[LINE_KNOTS] = calloc(TRACKS, sizeof *tracks);
    wk_knot *knots = calloc(LINE_KNOTS, sizeof *knots);
    if (!tracks || !knots) {
        free(tracks);
        free(knots);
        return WK_FAIL_MEMORY(err);
    }
    const int reach = foresight_of(LINE_KNOTS, duration_s);
    walk_line(flight, step_m, tracks);
    for (int k = EAST; k <= UP; k++)
        smooth(tracks[k], LINE_KNOTS, reach, true, tracks[ROOM]);
    follow_headings(step_m, tracks);
    smooth(tracks[HEADING], LINE_KNOTS, reach, false, tracks[ROOM]);
    for (int i = 0; i < LINE_KNOTS; i++) {
        const wk_offset at = {tracks[EAST][i], tracks[NORTH][i]};
        const double turn_deg = wk_plane_turn_deg(flight->origin, wk_unproject(flight->origin, at));
        knots[i] = (wk_knot){
            .at = at, .altitude_m = tracks[UP][i], .look = {tracks[HEADING][i] - turn_deg, 0.0}};
    }
    time_evenly(knots, step_m, duration_s);
    free(tracks);
    free(flight->knots);
    flight->knots = knots;
    flight->knot_count = LINE_KNOTS;
    return WK_OK;
}

static wk_status measure_shortfalls(const wk_flight *flight, const wk_resolver *resolver, int count,
                                    double *shortfalls_m, wk_error *err)
{
    const double start_s = flight->knots[0].video_s;
    const double span_s = flight->knots[flight->knot_count - 1].video_s - start_s;
    for (int i = 0; i < count; i++) {
        const wk_knot knot = wk_flight_at(flight, start_s + span_s * i / (count - 1));
        double ground_m;
        WK_TRY(wk_ground_under(resolver, "--flight", wk_unproject(flight->origin, knot.at),
                               &ground_m, err));
        shortfalls_m[i] = ground_m + flight->clearance_m - knot.altitude_m;
    }
    return WK_OK;
}

/* Each lift is first the largest shortfall within reach, so no mean over that reach is too small.
 */
wk_status wk_flight_clear_ground(wk_flight *flight, const wk_resolver *resolver, double *most_m,
                                 wk_error *err)
{
    const wk_terrain_source *terrain = resolver->world->terrain;
    const double wanted = terrain ? 3.0 * length_m(flight) / terrain->resolution_m : 0.0;
    const int count = (int)wk_clamp(wanted, FEWEST_LIFTS, MOST_LIFTS);
    double *lifts_m = flight->lifts_m = calloc(2 * (size_t)count, sizeof *lifts_m);
    if (!lifts_m)
        return WK_FAIL_MEMORY(err);
    double *room = lifts_m + count;
    WK_TRY(measure_shortfalls(flight, resolver, count, room, err));

    const double span_s = flight->knots[flight->knot_count - 1].video_s - flight->knots[0].video_s;
    const int reach = foresight_of(count, span_s);
    *most_m = 0.0;
    for (int i = 0; i < count; i++) {
        for (int k = i < reach ? 0 : i - reach; k <= i + reach && k < count; k++)
            lifts_m[i] = fmax(lifts_m[i], room[k]);
        *most_m = fmax(*most_m, lifts_m[i]);
    }
    smooth(lifts_m, count, reach, false, room);
    flight->lift_count = count;
    return WK_OK;
}
