/* The sky of reports that lack it, within a series. */
#include "base/error.h"
#include "weather/metar.h"
#include "weather/report_outlook.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Appends the sky groups of a report, up to its trends and remarks. */
static void copy_sky(const char *report, char *text, size_t size)
{
    wk_report heading;
    wk_read_heading(report, &heading);
    const char *at = heading.body;
    for (wk_word word = wk_next_word(&at);
         *word.text && !wk_matches(word.text, "(RMK|BECMG|TEMPO|INTER|NOSIG|FM####)");
         word = wk_next_word(&at)) {
        wk_metar said;
        wk_metar_decode(word.text, &said);
        const size_t used = strlen(text);
        if (wk_metar_gives_sky(&said))
            snprintf(text + used, size - used, " %s",
                     strcmp(word.text, "CAVOK") == 0 ? "NSC" : word.text);
    }
}

/* A ceilometer that misses one report must not clear the sky of a film. Reports with weather have
 * rules of their own for that. */
static wk_status fill_sky(wk_moment *moment, const wk_moment *other, bool *is_filled, wk_error *err)
{
    if (moment->is_forecast || other->is_forecast ||
        fabs(other->time_s - moment->time_s) > WK_REPORT_HOLD_S)
        return WK_OK;
    wk_report heading;
    wk_metar said;
    wk_read_heading(moment->report, &heading);
    wk_metar_decode(heading.body, &said);
    char sky[WK_MAX_REPORT / 4] = "", *filled;
    if (!wk_metar_gives_sky(&said) && !said.weather)
        copy_sky(other->report, sky, sizeof sky);
    if (!*sky || strlen(moment->report) + strlen(sky) >= WK_MAX_REPORT)
        return WK_OK;
    if (asprintf(&filled, "%.*s%s%s", (int)(heading.body - moment->report), moment->report, sky,
                 heading.body) < 0)
        return WK_FAIL_MEMORY(err);
    free(moment->report);
    moment->report = filled;
    *is_filled = true;
    return WK_OK;
}

/* Backwards, so that no sky is handed on twice. */
wk_status wk_fill_skies(wk_timeline *timeline, wk_notes *notes, wk_error *err)
{
    wk_moment *moments = timeline->moments;
    bool is_filled = false;
    for (int i = timeline->count - 1; i > 0; i--)
        WK_TRY(fill_sky(&moments[i], &moments[i - 1], &is_filled, err));
    if (is_filled && notes)
        wk_note(&notes->assumed,
                "sky of any report that lacks it: that of the one before, within an hour");
    return WK_OK;
}
