#include "models/automaton/fields.h"

#include "base/error.h"
#include "volumes/volume.h"

#include <stdlib.h>

static wk_status check_field(const wk_key_file *file, wk_rule rule, wk_error *err)
{
    static const char *const names[WK_RULE_COUNT] = {"ext-field", "hum-field", "act-field"};
    const char *path = *file->path ? file->path : "in memory";
    if (file->field->most_per_m > 1.0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "cloud %s %.160s holds %g; expected probabilities from 0 to 1", names[rule],
                       path, file->field->most_per_m);
    if (file->field->desc.has_place)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "cloud %s %.160s is placed on the globe; expected x and y in metres from "
                       "the camera",
                       names[rule], path);
    return WK_OK;
}

/* -1 if there is none. */
static int level_holding(const wk_volume_desc *field, double altitude_m)
{
    int level = -1;
    while (level < field->size[2] && wk_volume_face_m(field, level + 1) <= altitude_m)
        level++;
    return level < field->size[2] ? level : -1;
}

/* Each cell takes the value at its centre. */
static void sample(const wk_volume_desc *field, const wk_model_box *box, float outside, float *to)
{
    double x_axis[2] = {1.0, 0.0};
    wk_turn_axes(field->turn_deg - box->turn_deg, x_axis);
    for (int z = 0; z < box->size[2]; z++) {
        const int level = level_holding(field, box->corner_m[2] + (z + 0.5) * box->cell_m[2]);
        for (int y = 0; y < box->size[1]; y++) {
            const double y_m = box->corner_m[1] + (y + 0.5) * box->cell_m[1];
            for (int x = 0; x < box->size[0]; x++, to++) {
                const double x_m = box->corner_m[0] + (x + 0.5) * box->cell_m[0];
                const double i =
                    (x_m * x_axis[0] - y_m * x_axis[1] - field->corner_m[0]) / field->cell_m[0];
                const double j =
                    (x_m * x_axis[1] + y_m * x_axis[0] - field->corner_m[1]) / field->cell_m[1];
                *to = outside;
                if (level >= 0 && i >= 0.0 && i < field->size[0] && j >= 0.0 && j < field->size[1])
                    *to = field->extinction_per_m[((size_t)level * field->size[1] + (int)j) *
                                                      field->size[0] +
                                                  (int)i];
            }
        }
    }
}

static wk_status follow_humidity(const wk_automaton_layout *layout, float most,
                                 float *fields[WK_RULE_COUNT], wk_error *err)
{
    const size_t count = wk_volume_cell_count(layout->box.size);
    for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++) {
        if (fields[rule])
            continue;
        if (!(fields[rule] = calloc(count, sizeof(float))))
            return WK_FAIL_MEMORY(err);
        const float peak = (float)layout->grid.peaks[rule];
        for (size_t i = 0; i < count; i++) {
            const float depth = most > 0.0f ? fields[WK_RULE_HUMIDITY][i] / most : 0.0f;
            fields[rule][i] = peak * (rule == WK_RULE_EXTINCTION ? 1.0f - depth : depth);
        }
    }
    return WK_OK;
}

wk_status wk_automaton_sample_fields(const wk_automaton_params *params,
                                     const wk_automaton_layout *layout,
                                     float *fields[WK_RULE_COUNT], wk_error *err)
{
    for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++) {
        const wk_key_file *file = &params->fields[rule];
        if (!file->field)
            continue;
        WK_TRY(check_field(file, rule, err));
        if (!(fields[rule] = calloc(wk_volume_cell_count(layout->box.size), sizeof(float))))
            return WK_FAIL_MEMORY(err);
        const double outside = rule == WK_RULE_EXTINCTION ? layout->grid.peaks[rule] : 0.0;
        sample(&file->field->desc, &layout->box, (float)outside, fields[rule]);
    }
    const wk_volume *humidity = params->fields[WK_RULE_HUMIDITY].field;
    if (humidity && !params->ellipsoid_count)
        return follow_humidity(layout, (float)humidity->most_per_m, fields, err);
    return WK_OK;
}
