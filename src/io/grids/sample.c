/* The value of every series at one place. */
#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/column.h"
#include "io/grids/window.h"

#define PACKING_ERROR_MM 0.13 /* of the difference of two totals, each kept to an eighth */

typedef struct probe {
    const wk_grid_index *index;
    wk_place place;
    wk_notes *notes;
    bool is_loaded;
} probe;

static double possible_value(probe *p, const wk_grid_field *field)
{
    const wk_grid_meaning *meaning = &wk_grid_meanings[field->quantity];
    double value;
    p->is_loaded &= wk_grid_value(field, p->place, &value);
    if (!(value < meaning->least || value > meaning->most))
        return value;
    if (p->notes)
        wk_grid_note(&p->notes->warnings,
                     "%.100s: its %s is impossible, and is left out; expected %g to %g%s%s",
                     p->index->files[field->file].name, meaning->name, fmax(meaning->least, -200),
                     meaning->most, *meaning->unit == '1' ? "" : " ",
                     *meaning->unit == '1' ? "" : meaning->unit);
    return NAN;
}

static double total_of(probe *p, const wk_grid_field *field)
{
    const double value = possible_value(p, field);
    return field->statistic == WK_GRID_SUM ? value : value * (field->end_s - field->start_s);
}

static double sample_value(probe *p, const wk_grid_sample *sample)
{
    if (!sample)
        return NAN;
    const wk_grid_field *field = sample->field;
    if (field->statistic == WK_GRID_INSTANT)
        return possible_value(p, field);
    const double total = total_of(p, field) - (sample->earlier ? total_of(p, sample->earlier) : 0);
    if (!wk_grid_is_fall(field->quantity) || !(total < 0))
        return total / (sample->end_s - sample->start_s);
    if (p->notes && total < -PACKING_ERROR_MM)
        wk_grid_note(&p->notes->warnings,
                     "%.100s: its total of %s falls by %.2g mm up to %s; that is taken as none",
                     p->index->files[field->file].name, wk_grid_meanings[field->quantity].name,
                     -total, wk_format_timestamp(sample->end_s).text);
    return 0;
}

static void turn_wind(float *values, const double north[2])
{
    const double x = values[WK_GRID_WIND_X], y = values[WK_GRID_WIND_Y];
    values[WK_GRID_WIND_X] = (float)(x * north[1] - y * north[0]);
    values[WK_GRID_WIND_Y] = (float)(x * north[0] + y * north[1]);
}

bool wk_grid_sample_all(const wk_grid_index *index, const wk_grid_timeline *timeline,
                        wk_place place, wk_grid_values *values, wk_notes *notes)
{
    for (int i = 0; i < WK_GRID_QUANTITIES; i++)
        values->surface[i] = NAN;
    for (int level = 0; level < timeline->level_count; level++)
        for (int i = 0; i <= WK_GRID_PRESSURE; i++)
            values->levels[level][i] = NAN;

    probe p = {index, place, notes, true};
    for (int i = 0; i < timeline->series_count && p.is_loaded; i++) {
        const wk_grid_series *series = &timeline->series[i];
        const double before = sample_value(&p, series->before),
                     after = sample_value(&p, series->after);
        float *own = series->level < 0 ? values->surface : values->levels[series->level];
        own[series->quantity] = (float)(isnan(before)  ? after
                                        : isnan(after) ? before
                                                       : before + series->share * (after - before));
        /* The series of x come before those of y. */
        if (series->quantity != WK_GRID_WIND_Y || isnan(own[WK_GRID_WIND_Y]))
            continue;
        const wk_grid_field *field = (isnan(before) ? series->after : series->before)->field;
        if (field->follows_grid)
            turn_wind(own, wk_grid_map_locate(field->map, place)->north);
    }
    return p.is_loaded;
}
