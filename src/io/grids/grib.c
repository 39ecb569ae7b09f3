/* The reader of GRIB 1 and 2. */
#include "io/grids/grib.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdio.h>
#include <string.h>

#define MOST_LISTED 300
#define LEAST_BRIGHTNESS_K 120.0 /* a picture with less is in counts */

typedef struct survey {
    wk_grid_index *index;
    int file;
    wk_grib_source source;
    wk_grib_product product;
    wk_grid_field field;
    int face_count; /* of hybrid levels; 0 until they are read, and -1 if they cannot be */
    double faces[1024];
    int useful_count;
    wk_error refusal; /* of a grid, which matters if no other is of use */
} survey;

static bool recognises(const wk_weather_file *file)
{
    const char *mark = memmem(file->bytes, file->size < 4096 ? file->size : 4096, "GRIB", 4);
    return mark && (mark + 8 <= file->bytes + file->size ? mark[7] == 1 || mark[7] == 2
                                                         : mark == file->bytes);
}

/* Gives `use` a handle of the field. */
static wk_status inspect(survey *s, wk_grib_use *use, wk_error *err)
{
    return wk_grib_use_field(&s->source, s->field.address, use, s, err);
}

static wk_status list_field(void *user, codes_handle *handle, wk_error *err)
{
    (void)err;
    survey *s = user;
    const wk_grib_code *code = &s->product.code;
    char name[128] = "unknown";
    size_t length = sizeof name;
    codes_get_string(handle, "shortName", name, &length);
    if (isfinite(s->product.wave_um))
        snprintf(name, sizeof name, "a picture at %.3g um", s->product.wave_um);
    else if (strcmp(name, "unknown") == 0)
        snprintf(name, sizeof name, "parameter %d.%d.%d", code->discipline % 256, code->category,
                 code->number);
    if (!s->product.is_plain)
        snprintf(name + strlen(name), sizeof name - strlen(name), " (a statistic)");
    wk_grid_index_list(s->index, name);
    return WK_OK;
}

static wk_status read_map(void *user, codes_handle *handle, wk_error *err)
{
    (void)err;
    survey *s = user;
    wk_grid_map *map = s->field.map;
    if (wk_grib_read_map(handle, map, &s->refusal) != WK_OK)
        map->cell_m = 0;
    const int flags = wk_grib_integer(handle, "resolutionAndComponentFlags");
    map->carries_winds = flags > 0 && flags & 8;
    return WK_OK;
}

static wk_status read_faces(void *user, codes_handle *handle, wk_error *err)
{
    (void)err;
    survey *s = user;
    size_t count = WK_COUNT(s->faces);
    s->face_count = codes_get_double_array(handle, "pv", s->faces, &count) ? -1 : (int)count / 2;
    return WK_OK;
}

/* The coefficients are those of the faces between levels, from the top: every a, then every b. */
static wk_status set_hybrid(survey *s, wk_error *err)
{
    wk_grid_field *field = &s->field;
    if (s->face_count == 0)
        WK_TRY(inspect(s, read_faces, err));
    if (!(field->level >= 1 && field->level < s->face_count))
        return WK_OK;
    const double *a = s->faces + (int)field->level - 1, *b = a + s->face_count;
    if (b[0] >= 0 && b[1] <= 1 && a[0] >= 0 && a[1] < 1e5) {
        field->hybrid_pa = (float)((a[0] + a[1]) / 2);
        field->hybrid_share = (float)((b[0] + b[1]) / 2);
    }
    return WK_OK;
}

static wk_status find_counts(void *user, codes_handle *handle, wk_error *err)
{
    (void)err;
    survey *s = user;
    s->field.is_counts = wk_grib_number(handle, "minimum") < LEAST_BRIGHTNESS_K &&
                         wk_grib_number(handle, "maximum") < 256;
    if (s->field.is_counts)
        wk_grid_note(
            &s->index->notes->warnings,
            "%.100s has counts with no calibration; they are taken to be even in radiance, "
            "from 300 K at 0 to none at 255",
            s->source.file->name);
    return WK_OK;
}

/* False for a field of no use. */
static bool identify(const wk_grib_product *product, wk_grid_field *field)
{
    bool is_amount;
    wk_grib_identify(&product->code, field, &is_amount);
    field->run_s = product->run_s;
    field->start_s = product->start_s;
    field->end_s = product->end_s;
    field->statistic = product->statistic;
    /* ECMWF's totals since the start are marked as instants. */
    if (is_amount && field->statistic == WK_GRID_INSTANT)
        field->start_s = field->run_s;
    if (is_amount)
        field->statistic = WK_GRID_SUM;
    else if (field->statistic == WK_GRID_MEAN && field->start_s == field->end_s)
        field->statistic = WK_GRID_INSTANT;
    return field->quantity && product->is_plain &&
           !(product->wave_um < 10 || product->wave_um > 12.6);
}

static wk_status add_field(survey *s, uint64_t grid_key, wk_error *err)
{
    wk_grid_field *field = &s->field;
    if (isnan(field->end_s))
        return WK_FAIL(err, WK_ERR_INPUT, "its %s has no date and time that can be read",
                       wk_grid_meanings[field->quantity].name);
    bool is_new;
    WK_TRY(wk_grid_index_map(s->index, grid_key, &field->map, &is_new, err));
    if (is_new)
        WK_TRY(inspect(s, read_map, err));
    if (field->map->cell_m == 0)
        return WK_OK;
    field->follows_grid = field->map->carries_winds;
    if (s->product.code.surface == 105 && s->product.has_coefficients)
        WK_TRY(set_hybrid(s, err));
    if (field->quantity == WK_GRID_BRIGHTNESS)
        WK_TRY(inspect(s, find_counts, err));
    if (s->useful_count++ == 0)
        wk_grib_name_source(&s->product.code, s->product.process, &s->index->files[s->file]);
    return wk_grid_index_add(s->index, *field, err);
}

static wk_status survey_field(void *user, const int64_t address[WK_GRID_ADDRESS_WORDS],
                              wk_error *err)
{
    survey *s = user;
    s->field = (wk_grid_field){.file = s->file};
    memcpy(s->field.address, address, sizeof s->field.address);
    wk_grib_bytes headers;
    const wk_status status = wk_grib_assemble(&s->source, address, false, &headers, err);
    if (status == WK_OK)
        s->product = wk_grib_product_of(&headers);
    free(headers.bytes);
    WK_TRY(status);
    if (s->index->is_listing)
        return s->useful_count++ < MOST_LISTED ? inspect(s, list_field, err) : WK_OK;
    return identify(&s->product, &s->field) ? add_field(s, headers.grid_key, err) : WK_OK;
}

static wk_status survey_file(wk_grid_index *index, int file, wk_error *err)
{
    survey s = {.index = index, .file = file};
    WK_TRY(wk_grib_open(&index->files[file], &s.source, err));
    const wk_status status = wk_grib_each_field(&s.source, survey_field, &s, err);
    wk_grib_close(&s.source);
    if (status != WK_OK || !*s.refusal.message)
        return status;
    if (!s.useful_count)
        return WK_FAIL(err, WK_ERR_INPUT, "%s", s.refusal.message);
    wk_note(&index->notes->warnings, "%.80s: some fields are left out, as %s",
            index->files[file].name, s.refusal.message);
    return WK_OK;
}

typedef struct request {
    const wk_grid_map *map;
    wk_grid_part part;
    float *values;
} request;

static wk_status read_values(void *user, codes_handle *handle, wk_error *err)
{
    const request *r = user;
    return wk_grib_read_values(handle, r->map, r->part, r->values, err);
}

static wk_status decode(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                        float *values, wk_error *err)
{
    wk_grib_source source;
    WK_TRY(wk_grib_open(&index->files[field->file], &source, err));
    const wk_status status = wk_grib_use_field(&source, field->address, read_values,
                                               &(request){field->map, part, values}, err);
    wk_grib_close(&source);
    return status;
}

const wk_grid_reader wk_grib_reader = {recognises, survey_file, decode, .is_reentrant = true};
