#include "forecast/source.h"

#include "base/error.h"
#include "base/timestamp.h"
#include "forecast/tracks.h"

#include <math.h>

#define SINGLE_HOLD_S (3 * 3600.0)
#define ROUNDING_S 1e-3

static wk_status fail_outside(const wk_outlook *outlook, double time_s, double hold_s,
                              wk_error *err)
{
    const double first_s = outlook->times_s[0], last_s = outlook->times_s[outlook->time_count - 1];
    if (outlook->time_count == 1)
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "time %s is outside the data of %s, which is for %s; expected %s to %s",
            wk_format_timestamp(time_s).text, outlook->name, wk_format_timestamp(first_s).text,
            wk_format_timestamp(first_s - hold_s).text, wk_format_timestamp(last_s + hold_s).text);
    return WK_FAIL(err, WK_ERR_INPUT, "time %s is outside the data of %s; expected %s to %s",
                   wk_format_timestamp(time_s).text, outlook->name,
                   wk_format_timestamp(first_s).text, wk_format_timestamp(last_s).text);
}

wk_status wk_find_when(const wk_outlook *outlook, double time_s, wk_when *when, wk_error *err)
{
    const double *times_s = outlook->times_s;
    if (isnan(times_s[0])) {
        *when = (wk_when){.past_s = time_s};
        return WK_OK;
    }
    const int last = outlook->time_count - 1;
    const double hold_s = outlook->hold_s > 0.0 || last > 0 ? outlook->hold_s : SINGLE_HOLD_S;
    if (fmax(times_s[0] - time_s, time_s - times_s[last]) > hold_s + ROUNDING_S)
        return fail_outside(outlook, time_s, hold_s, err);
    int low = 0;
    for (int high = last; low < high;) {
        const int middle = (low + high + 1) / 2;
        if (times_s[middle] <= time_s)
            low = middle;
        else
            high = middle - 1;
    }
    *when = (wk_when){.time = low, .past_s = time_s - times_s[low]};
    if (low < last && fmin(when->past_s, times_s[low + 1] - time_s) > fmax(hold_s, WK_S_PER_DAY))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the time is %s, but the weather has nothing from %s to %s; expected a time "
                       "outside that gap",
                       wk_format_timestamp(time_s).text, wk_format_timestamp(times_s[low]).text,
                       wk_format_timestamp(times_s[low + 1]).text);
    if (low < last && when->past_s > 0.0)
        when->share = when->past_s / (times_s[low + 1] - times_s[low]);
    return WK_OK;
}

wk_status wk_source_read(const wk_source *source, int time, wk_place place, wk_weather *weather,
                         wk_notes *notes, wk_error *err)
{
    const wk_outlook *outlook = source->outlook;
    const wk_outlook_site site = {place, source->setting.ground_m, source->reach_m};
    *weather = (wk_weather){0};
    WK_TRY(outlook->read(outlook->user, time, site, weather, notes, err));
    wk_note_list unread;
    unread.count = 0;
    WK_TRY(wk_weather_restate(&source->setting, weather, notes ? &notes->assumed : &unread, err));
    wk_assign_tracks(weather);
    return WK_OK;
}
