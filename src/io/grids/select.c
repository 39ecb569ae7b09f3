/* Choosing among an index's fields: one kind of level, the best measure of each thing, and the
 * latest run for each time. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/series.h"

#include <string.h>

#define LONG_TOTAL_S (3 * 3600.0)

#define LONE_LEVEL 11.0 /* the most that one level of cloud is worth */

#define NEED_CLOUD                                                                                 \
    "cloud cover, or cloud water or humidity on levels, or precipitation, radar reflectivity or "  \
    "an infrared picture"

/* How many levels each quantity has. */
typedef struct census {
    int levels[WK_GRID_VERTICALS][WK_GRID_QUANTITIES];
    bool is_hybrid;
} census;

static int compare_fields(const void *first, const void *second)
{
    const wk_grid_field *a = first, *b = second;
    const double keys[][2] = {{a->vertical, b->vertical}, {a->quantity, b->quantity},
                              {a->level, b->level},       {a->end_s, b->end_s},
                              {b->start_s, a->start_s},   {a->statistic, b->statistic},
                              {b->run_s, a->run_s},       {a->order, b->order}};
    for (int i = 0; i < WK_COUNT(keys); i++) {
        const double x = wk_given_or(keys[i][0], -INFINITY), y = wk_given_or(keys[i][1], -INFINITY);
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

static bool is_same_series(const wk_grid_field *a, const wk_grid_field *b)
{
    return a->vertical == b->vertical && a->quantity == b->quantity && a->level == b->level;
}

static census count_levels(const wk_grid_index *index)
{
    census counts = {0};
    const wk_grid_field *last = NULL;
    for (int i = 0; i < index->field_count; i++) {
        const wk_grid_field *field = &wk_grid_fields(index)[i];
        if (wk_grid_is_baseline(field))
            continue;
        counts.levels[field->vertical][field->quantity] += !last || !is_same_series(last, field);
        counts.is_hybrid |= field->hybrid_pa + field->hybrid_share > 0;
        last = field;
    }
    return counts;
}

/* Cloud counts for more than humidity, and that for more than temperature. */
static double worth_of(const int levels[WK_GRID_QUANTITIES])
{
    const double cloud =
        fmax(levels[WK_GRID_COVER], fmax(levels[WK_GRID_LIQUID], levels[WK_GRID_ICE]));
    const double damp =
        fmax(levels[WK_GRID_HUMIDITY], fmin(fmax(levels[WK_GRID_VAPOUR], levels[WK_GRID_DEWPOINT]),
                                            levels[WK_GRID_TEMPERATURE]));
    return 10 * cloud + 2 * damp + fmin(levels[WK_GRID_TEMPERATURE] + levels[WK_GRID_WIND_X], 1);
}

static bool has_heights(const census *counts)
{
    const int *own = counts->levels[WK_GRID_MODEL_LEVELS];
    return counts->is_hybrid || own[WK_GRID_PRESSURE] || own[WK_GRID_ALTITUDE] || own[WK_GRID_FACE];
}

static wk_grid_vertical best_vertical(const census *counts)
{
    wk_grid_vertical best = WK_GRID_SURFACE;
    double most = 0;
    for (wk_grid_vertical own = WK_GRID_PRESSURE_LEVELS; own < WK_GRID_VERTICALS; own++) {
        const double worth = worth_of(counts->levels[own]);
        /* Files of surface fields have humidity at a few heights near the ground. */
        const double least = own >= WK_GRID_HEIGHT_LEVELS ? 9 : 0;
        if (worth > fmax(most, least) && (own != WK_GRID_MODEL_LEVELS || has_heights(counts))) {
            best = own;
            most = worth;
        }
    }
    return best;
}

/* Whether the files have a rate of fall, or totals that make a fair one. */
static bool has_rate(const wk_grid_index *index)
{
    double end_s = NAN;
    for (int i = 0; i < index->field_count; i++) {
        const wk_grid_field *field = &wk_grid_fields(index)[i];
        if ((field->quantity != WK_GRID_FALL && field->quantity != WK_GRID_STEADY_FALL) ||
            wk_grid_is_baseline(field))
            continue;
        if (field->end_s - field->start_s <= LONG_TOTAL_S || fabs(field->end_s - end_s) > 0)
            return true;
        end_s = field->end_s;
    }
    return false;
}

static void find_wanted(const wk_grid_index *index, const census *counts, wk_grid_vertical vertical,
                        bool wanted[WK_GRID_VERTICALS][WK_GRID_QUANTITIES])
{
    const int *aloft = counts->levels[vertical], *surface = counts->levels[WK_GRID_SURFACE];
    for (int quantity = 0; quantity < WK_GRID_QUANTITIES; quantity++)
        wanted[WK_GRID_SURFACE][quantity] = wanted[vertical][quantity] = true;
    const bool has_drops = aloft[WK_GRID_RAIN_WATER] || aloft[WK_GRID_SNOW_WATER];
    const bool needs_rate = !has_rate(index);
    wanted[vertical][WK_GRID_RAIN_WATER] = wanted[vertical][WK_GRID_SNOW_WATER] = needs_rate;
    if (vertical != WK_GRID_SURFACE && aloft[WK_GRID_HUMIDITY] >= aloft[WK_GRID_VAPOUR])
        wanted[vertical][WK_GRID_VAPOUR] = false;
    if (vertical != WK_GRID_SURFACE && aloft[WK_GRID_HUMIDITY] >= aloft[WK_GRID_DEWPOINT])
        wanted[vertical][WK_GRID_DEWPOINT] = false;

    bool *flat = wanted[WK_GRID_SURFACE];
    for (int quantity = WK_GRID_FALL; quantity <= WK_GRID_SNOW_FALL; quantity++)
        flat[quantity] = !(needs_rate && has_drops);
    flat[WK_GRID_STEADY_FALL] &= !surface[WK_GRID_FALL];
    flat[WK_GRID_SKIN_TEMPERATURE] = !surface[WK_GRID_TEMPERATURE] && !aloft[WK_GRID_TEMPERATURE];
    flat[WK_GRID_MODEL_ECHO] = needs_rate && !has_drops;
    flat[WK_GRID_HUMIDITY] = flat[WK_GRID_VAPOUR] = !surface[WK_GRID_DEWPOINT];
    /* Beside cloud on levels these go unused, and as means they would add times. */
    if (vertical != WK_GRID_SURFACE && worth_of(aloft) >= 30 &&
        (aloft[WK_GRID_COVER] || aloft[WK_GRID_LIQUID]))
        flat[WK_GRID_COVER] = flat[WK_GRID_LOW_COVER] = flat[WK_GRID_MIDDLE_COVER] =
            flat[WK_GRID_HIGH_COVER] = false;
}

static wk_status check_twin(wk_grid_index *index, const wk_grid_field *kept,
                            const wk_grid_field *twin, wk_error *err)
{
    const char *names[2] = {index->files[kept->file].name, index->files[twin->file].name};
    if (kept->map != twin->map && !isnan(kept->end_s))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%.150s and %.150s both give the %s at %s, on different grids; expected "
                       "one grid",
                       names[0], names[1], wk_grid_meanings[kept->quantity].name,
                       wk_format_timestamp(kept->end_s).text);
    if (kept->run_s > twin->run_s)
        wk_grid_note(&index->notes->assumed, "run: the latest, where several give the same time");
    else if (kept->file == twin->file && kept->quantity == WK_GRID_COVER)
        wk_grid_note(&index->notes->assumed,
                     "member: the first, where a file gives a field more than once");
    return WK_OK;
}

static void add_level(wk_grid_timeline *timeline, const wk_grid_field *field)
{
    int at = 0;
    while (at < timeline->level_count && timeline->levels[at].level < field->level)
        at++;
    if (at < timeline->level_count && timeline->levels[at].level == field->level)
        return;
    memmove(timeline->levels + at + 1, timeline->levels + at,
            sizeof *timeline->levels * (size_t)(timeline->level_count++ - at));
    timeline->levels[at] = (wk_grid_level){field->level, field->hybrid_pa, field->hybrid_share};
}

static bool tells_of_sky(const census *counts, wk_grid_vertical vertical)
{
    const int *surface = counts->levels[WK_GRID_SURFACE];
    bool tells = surface[WK_GRID_COVER] || (vertical && worth_of(counts->levels[vertical]) > 1);
    for (int quantity = WK_GRID_LOW_COVER; quantity < WK_GRID_QUANTITIES; quantity++)
        tells |= surface[quantity] && quantity != WK_GRID_CONVECTIVE_COVER &&
                 (quantity <= WK_GRID_CONVECTIVE_FALL || quantity >= WK_GRID_MODEL_ECHO);
    return tells;
}

wk_status wk_grid_select(wk_grid_index *index, wk_grid_timeline *timeline, wk_error *err)
{
    wk_grid_field *fields = wk_grid_fields(index);
    if (index->field_count > 0)
        qsort(fields, (size_t)index->field_count, sizeof *fields, compare_fields);
    const census counts = count_levels(index);
    timeline->vertical = best_vertical(&counts);
    const bool is_adrift =
        worth_of(counts.levels[WK_GRID_MODEL_LEVELS]) > LONE_LEVEL && !has_heights(&counts);
    if (!tells_of_sky(&counts, timeline->vertical))
        return wk_grid_index_refuse(index,
                                    is_adrift ? "also the pressures, heights or hybrid "
                                                "coefficients of its model levels"
                                              : NEED_CLOUD,
                                    err);
    if (is_adrift)
        wk_grid_note(&index->notes->warnings,
                     "model levels are left out, since no file gives their pressures or heights");

    bool wanted[WK_GRID_VERTICALS][WK_GRID_QUANTITIES] = {{false}};
    find_wanted(index, &counts, timeline->vertical, wanted);
    int kept = 0;
    for (const wk_grid_field *field = fields; field < fields + index->field_count; field++) {
        if (!wanted[field->vertical][field->quantity])
            continue;
        const wk_grid_field *last = kept ? &fields[kept - 1] : NULL;
        if (last && is_same_series(last, field) &&
            (isnan(field->end_s) ||
             (last->end_s == field->end_s && last->start_s == field->start_s))) {
            WK_TRY(check_twin(index, last, field, err));
            continue;
        }
        if (field->vertical != WK_GRID_SURFACE)
            add_level(timeline, field);
        if (timeline->level_count == WK_MAX_LEVELS)
            return WK_FAIL(err, WK_ERR_INPUT, "%s has too many levels; expected under %d",
                           index->files[field->file].name, WK_MAX_LEVELS);
        fields[kept++] = *field;
    }
    index->field_count = kept;
    return WK_OK;
}
