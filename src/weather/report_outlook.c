#include "weather/report_outlook.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "forecast/blend.h"

#include <stdio.h>
#include <string.h>

/* A station has no weight where another is this much nearer. So each has its own sky for a third of
 * the way to the next, and they pass into each other over the middle third. Nor has it any
 * where it is this much farther, so that few are blended far outside the network. */
#define SILENT_RATIO 0.5
#define SILENT_BEYOND_M 40e3

typedef struct built {
    const wk_moment *moment; /* NULL if there is none */
    double ground_m;
    wk_weather weather;
} built;

typedef struct member {
    wk_timeline timeline;
    wk_offset offset; /* from the first station */
    built kept[2];    /* an even and an odd moment: a frame lies between two */
} member;

typedef struct network {
    double *times_s;
    double ground_m; /* for the stations with no elevation; NaN for the site's */
    int count;
    uint64_t seed;
    member members[];
} network;

/* Only the first station is warned of if it is far away. */
static wk_status build(network *net, int index, const wk_moment *moment, wk_outlook_site site,
                       const wk_weather **weather, wk_notes *notes, wk_error *err)
{
    member *m = &net->members[index];
    built *kept = &m->kept[(moment - m->timeline.moments) % 2];
    const double ground_m = wk_given_or(net->ground_m, wk_given_or(site.ground_m, 0.0));
    *weather = &kept->weather;
    if (kept->moment == moment && kept->ground_m == ground_m && !notes)
        return WK_OK;
    wk_weather_choice choice = {0};
    wk_choose_moment(&m->timeline, moment, &choice);
    const wk_weather_setting setting = {.has_place = index == 0,
                                        .place = site.place,
                                        .ground_m = ground_m,
                                        .station_ground_m = net->ground_m,
                                        .month = wk_date_at(moment->time_s).month,
                                        .seed = net->seed,
                                        .visibility_m = NAN,
                                        .wind_from_deg = NAN,
                                        .wind_speed_m_s = NAN};
    wk_notes unread;
    unread.assumed.count = unread.warnings.count = 0;
    if (notes)
        wk_note(&notes->assumed, "%s: %s", moment->is_forecast ? "forecast" : "report",
                moment->report);
    kept->moment = NULL;
    WK_TRY(wk_weather_build(&choice, &setting, &kept->weather, notes ? notes : &unread, err));
    kept->moment = moment;
    kept->ground_m = ground_m;
    return WK_OK;
}

static wk_status read_weather(void *user, int time, wk_outlook_site site, wk_weather *weather,
                              wk_notes *notes, wk_error *err)
{
    network *net = user;
    const wk_moment *moments[WK_MAX_BLENDED_STATIONS] = {&net->members->timeline.moments[time]};
    const int count = moments[0]->is_forecast ? 1 : net->count;
    const wk_offset here =
        count > 1 ? wk_project(net->members->timeline.site.place, site.place) : (wk_offset){0, 0};
    double distances_m[WK_MAX_BLENDED_STATIONS] = {0}, least_m = INFINITY;
    for (int i = 0; i < count; i++) {
        const member *m = &net->members[i];
        moments[i] = wk_nearest_moment(&m->timeline, net->times_s[time]);
        const double east_m = here.east_m - m->offset.east_m,
                     north_m = here.north_m - m->offset.north_m;
        distances_m[i] = fabs(moments[i]->time_s - net->times_s[time]) > WK_REPORT_HOLD_S
                             ? INFINITY
                             : sqrt(east_m * east_m + north_m * north_m + 1.0);
        least_m = fmin(least_m, distances_m[i]);
    }

    double sum = 0;
    for (int i = 0; i < count; i++) {
        const double weight = wk_smooth_step(SILENT_RATIO, 1.0, least_m / distances_m[i]) *
                              wk_smooth_step(SILENT_BEYOND_M, 0.0, distances_m[i] - least_m);
        if (weight == 0)
            continue;
        const wk_weather *own;
        WK_TRY(build(net, i, moments[i], site, &own, sum == 0 ? notes : NULL, err));
        if (sum == 0) {
            *weather = *own;
        } else {
            wk_weather_blend(weather, own, weight / (sum + weight), weather);
            if (notes)
                wk_note(&notes->assumed, "blended in, from %.0f km: %s", distances_m[i] / 1000,
                        moments[i]->report);
        }
        sum += weight;
    }
    return WK_OK;
}

static void release(void *user)
{
    network *net = user;
    for (int i = 0; i < net->count; i++)
        wk_timeline_free(&net->members[i].timeline);
    free(net->times_s);
    free(net);
}

wk_status wk_report_outlook(wk_timeline *timelines, int count, wk_outlook *outlook, wk_error *err)
{
    const wk_timeline first = *timelines;
    network *net = calloc(1, sizeof *net + (size_t)count * sizeof *net->members);
    double *times_s = calloc((size_t)first.count, sizeof *times_s);
    if (!net || !times_s) {
        free(net);
        free(times_s);
        return WK_FAIL_MEMORY(err);
    }
    *net = (network){.times_s = times_s, .ground_m = first.site.elevation_m, .count = count};
    for (int i = 0; i < first.count; i++)
        times_s[i] = first.moments[i].time_s;

    double spacing_m = INFINITY;
    for (int i = 0; i < count; i++) {
        member *m = &net->members[i];
        m->timeline = timelines[i];
        timelines[i] = (wk_timeline){0};
        if (i == 0)
            continue;
        m->offset = wk_project(first.site.place, m->timeline.site.place);
        spacing_m = fmin(spacing_m, hypot(m->offset.east_m, m->offset.north_m));
    }
    *outlook = (wk_outlook){
        .read = read_weather,
        .release = release,
        .user = net,
        .issued_s = NAN,
        .time_count = first.count,
        .times_s = times_s,
        .hold_s = first.moments[first.count - 1].is_forecast ? 0.0 : WK_REPORT_HOLD_S,
        .cell_m = count > 1 ? wk_clamp(spacing_m / 3, 4e3, 25e3) : 0.0,
        .has_place = first.has_place,
        .place = first.site.place,
        .elevation_m = first.site.elevation_m,
    };
    return WK_OK;
}

void wk_report_outlook_stand(const wk_outlook *outlook, double ground_m, uint64_t seed)
{
    network *net = outlook->user;
    if (outlook->read != read_weather)
        return;
    net->ground_m = wk_given_or(net->ground_m, ground_m);
    net->seed = seed;
}
