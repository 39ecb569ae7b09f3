/* GRIB 1 and 2: what each field is, and for what time. */
#include "io/grids/grib.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/timestamp.h"

#include <stdio.h>
#include <string.h>

#define LEAST_BRIGHTNESS_K 120.0 /* a picture with less is in counts */

typedef struct survey {
    wk_grid_index *index;
    int file;
    wk_grib_source source;
    wk_grib_bytes message;
    wk_grid_field field;
    int useful_count;
    wk_error refusal; /* of a grid, which matters if no other is of use */
} survey;

static bool recognises(const wk_weather_file *file)
{
    const char *mark = memmem(file->bytes, file->size < 4096 ? file->size : 4096, "GRIB", 4);
    return mark && (mark + 8 <= file->bytes + file->size ? mark[7] == 1 || mark[7] == 2
                                                         : mark == file->bytes);
}

static double scaled(const codes_handle *handle, const char *name)
{
    char value[64], factor[64];
    snprintf(value, sizeof value, "scaledValueOf%s", name);
    snprintf(factor, sizeof factor, "scaleFactorOf%s", name);
    return wk_grib_number(handle, value) / pow(10, wk_given_or(wk_grib_number(handle, factor), 0));
}

static wk_grib_code code_of_2(const codes_handle *handle)
{
    const int surface = wk_grib_integer(handle, "typeOfFirstFixedSurface");
    return (wk_grib_code){.centre = wk_grib_integer(handle, "centre"),
                          .discipline = wk_grib_integer(handle, "discipline"),
                          .category = wk_grib_integer(handle, "parameterCategory"),
                          .number = wk_grib_integer(handle, "parameterNumber"),
                          .surface = surface < 0 ? 255 : surface,
                          .second_surface = wk_grib_integer(handle, "typeOfSecondFixedSurface"),
                          .level = scaled(handle, "FirstFixedSurface"),
                          .second_level = scaled(handle, "SecondFixedSurface")};
}

static wk_grib_code code_of_1(const codes_handle *handle)
{
    /* Code table 3, its like in GRIB 2, and the unit of its level. */
    static const struct {
        int own, surface;
        double unit;
    } surfaces[] = {{100, 100, 100},  {103, 102, 1}, {105, 103, 1},
                    {107, 104, 1e-4}, {109, 105, 1}, {110, 105, 1}};
    const int table = wk_grib_integer(handle, "table2Version"),
              own = wk_grib_integer(handle, "indicatorOfTypeOfLevel");
    const bool is_ecmwf =
        wk_grib_integer(handle, "centre") == 98 || wk_grib_integer(handle, "subCentre") == 98;
    wk_grib_code code = {.centre = wk_grib_integer(handle, "centre"),
                         .discipline =
                             is_ecmwf && table >= 128 ? WK_GRIB_ECMWF_TABLES : WK_GRIB_WMO_TABLES,
                         .category = table <= 3 ? 0 : table,
                         .number = wk_grib_integer(handle, "indicatorOfParameter"),
                         .surface = own < 100 || own >= 200 ? own : 0};
    for (int i = 0; i < WK_COUNT(surfaces); i++)
        if (surfaces[i].own == own) {
            code.surface = surfaces[i].surface;
            code.level =
                surfaces[i].unit * wk_grib_number(handle, own == 110 ? "topLevel" : "level");
        }
    code.second_surface = own == 110 ? code.surface : 255;
    /* Some centres put the ground at a height of nothing. */
    if (own == 105 && code.level == 0)
        code.surface = 1;
    return code;
}

/* Code table 4.4, and GRIB 1's table 4. */
static double unit_s(int unit, int edition)
{
    static const double units_s[] = {60,  3600, 86400, NAN,   NAN,   NAN, NAN, NAN,
                                     NAN, NAN,  10800, 21600, 43200, 900, 1800};
    if (unit == (edition == 1 ? 254 : 13))
        return 1;
    return unit >= 0 && unit < WK_COUNT(units_s) ? units_s[unit] : NAN;
}

/* False for a maximum, a spread or the like. */
static bool read_interval_2(const codes_handle *handle, wk_grid_field *field)
{
    const double lead = wk_given_or(wk_grib_number(handle, "forecastTime"), 0);
    field->start_s = field->end_s =
        field->run_s +
        (lead != 0 ? lead * unit_s(wk_grib_integer(handle, "indicatorOfUnitOfTimeRange"), 2) : 0);
    const int process = wk_grib_integer(handle, "typeOfStatisticalProcessing");
    if (process < 0)
        return true;
    field->end_s += wk_grib_number(handle, "lengthOfTimeRange") *
                    unit_s(wk_grib_integer(handle, "indicatorOfUnitForTimeRange"), 2);
    field->statistic = process == 1 ? WK_GRID_SUM : WK_GRID_MEAN;
    return process <= 1 || process == 255;
}

static bool read_interval_1(const codes_handle *handle, wk_grid_field *field)
{
    const double unit = unit_s(wk_grib_integer(handle, "unitOfTimeRange"), 1);
    const int first = wk_grib_integer(handle, "P1"), second = wk_grib_integer(handle, "P2");
    const int kind = wk_grib_integer(handle, "timeRangeIndicator");
    field->start_s = field->end_s = field->run_s + unit * (kind == 10  ? 256 * first + second
                                                           : kind == 1 ? 0
                                                                       : first);
    if (kind >= 2 && kind <= 4) {
        field->end_s = field->run_s + unit * second;
        field->statistic = kind == 4 ? WK_GRID_SUM : WK_GRID_MEAN;
    }
    return kind <= 4 || kind == 10;
}

static bool read_time(const codes_handle *handle, int edition, bool is_amount, wk_grid_field *field)
{
    const int date = wk_grib_integer(handle, "dataDate");
    field->run_s = wk_midnight_s(date / 10000, date / 100 % 100, date % 100) +
                   3600.0 * wk_grib_integer(handle, "hour") +
                   60.0 * wk_grib_integer(handle, "minute");
    if (!(edition == 1 ? read_interval_1 : read_interval_2)(handle, field))
        return false;
    /* ECMWF's totals since the start are marked as instants. */
    if (is_amount && field->statistic == WK_GRID_INSTANT)
        field->start_s = field->run_s;
    if (is_amount)
        field->statistic = WK_GRID_SUM;
    else if (field->statistic == WK_GRID_MEAN && field->start_s == field->end_s)
        field->statistic = WK_GRID_INSTANT;
    return true;
}

/* The coefficients are those of the faces between levels, from the top: every a, then every b. */
static void read_hybrid(const codes_handle *handle, wk_grid_field *field)
{
    double faces[1024];
    size_t count = 0;
    if (codes_get_size(handle, "pv", &count) || count > WK_COUNT(faces) || count % 2 ||
        !(field->level >= 1 && 2 * field->level < (double)count - 1) ||
        codes_get_double_array(handle, "pv", faces, &count))
        return;
    const double *a = faces + (int)field->level - 1, *b = a + count / 2;
    if (b[0] >= 0 && b[1] <= 1 && a[0] >= 0 && a[1] < 1e5) {
        field->hybrid_pa = (float)((a[0] + a[1]) / 2);
        field->hybrid_share = (float)((b[0] + b[1]) / 2);
    }
}

/* Probabilities, percentiles and spreads have the numbers of their parameters. */
static bool is_plain(const codes_handle *handle, const wk_grid_field *field)
{
    const int kind = wk_grib_integer(handle, "productDefinitionTemplateNumber");
    const double wave_um = 1e6 / scaled(handle, "CentralWaveNumber");
    if (field->quantity == WK_GRID_BRIGHTNESS && (wave_um < 10 || wave_um > 12.6))
        return false;
    if (kind == 2 || kind == 12)
        return wk_grib_integer(handle, "derivedForecast") <= 1;
    return kind <= 1 || kind == 8 || kind == 11 || kind == 15 || (kind >= 30 && kind <= 32);
}

static void list_field(survey *s, const codes_handle *handle, const wk_grib_code *code)
{
    char name[128] = "unknown";
    size_t length = sizeof name;
    codes_get_string(handle, "shortName", name, &length);
    if (strcmp(name, "unknown") == 0)
        snprintf(name, sizeof name, "parameter %d.%d.%d", code->discipline % 256, code->category,
                 code->number);
    const double wave_um = 1e6 / scaled(handle, "CentralWaveNumber");
    if (isfinite(wave_um))
        snprintf(name, sizeof name, "a picture at %.3g um", wave_um);
    wk_grid_index_list(s->index, name);
}

static wk_status read_headers(void *user, codes_handle *handle, wk_error *err)
{
    survey *s = user;
    wk_grid_field *field = &s->field;
    const int edition = s->message.bytes[7];
    const wk_grib_code code = edition == 1 ? code_of_1(handle) : code_of_2(handle);
    if (s->index->is_listing) {
        list_field(s, handle, &code);
        return WK_OK;
    }
    bool is_amount;
    wk_grib_identify(&code, field, &is_amount);
    if (!field->quantity || !is_plain(handle, field) ||
        !read_time(handle, edition, is_amount, field)) {
        field->quantity = WK_GRID_NOTHING;
        return WK_OK;
    }
    if (isnan(field->end_s))
        return WK_FAIL(err, WK_ERR_INPUT, "its %s has no date and time that can be read",
                       wk_grid_meanings[field->quantity].name);
    if (code.surface == 105)
        read_hybrid(handle, field);
    field->follows_grid =
        wk_grib_integer(handle, "uvRelativeToGrid") == 1 ||
        (edition == 2 && (wk_grib_integer(handle, "resolutionAndComponentFlags") & 0x108) == 8);
    wk_grid_file *file = &s->index->files[s->file];
    if (!*file->source)
        wk_grib_name_source(&code, wk_grib_integer(handle, "generatingProcessIdentifier"), file);

    bool is_new;
    WK_TRY(wk_grid_index_map(s->index, s->message.grid_key, &field->map, &is_new, err));
    if (is_new && wk_grib_read_map(handle, field->map, &s->refusal) != WK_OK)
        field->map->cell_m = 0;
    if (field->map->cell_m == 0)
        field->quantity = WK_GRID_NOTHING;
    return WK_OK;
}

static wk_status find_counts(void *user, codes_handle *handle, wk_error *err)
{
    (void)err;
    survey *s = user;
    s->field.is_counts = wk_grib_number(handle, "referenceValue") /
                                 pow(10, wk_grib_number(handle, "decimalScaleFactor")) <
                             LEAST_BRIGHTNESS_K &&
                         wk_grib_integer(handle, "bitsPerValue") <= 8;
    if (s->field.is_counts)
        wk_grid_note(
            &s->index->notes->warnings,
            "%.100s has counts with no calibration; they are taken to be even in radiance, "
            "from 300 K at 0 to none at 255",
            s->source.file->name);
    return WK_OK;
}

static wk_status look(survey *s, bool has_data,
                      wk_status (*use)(void *, codes_handle *, wk_error *), wk_error *err)
{
    wk_status status = wk_grib_assemble(&s->source, s->field.address, has_data, &s->message, err);
    /* A handle is slow to make, and most fields can be told from their first bytes. */
    const unsigned char *bytes = s->message.bytes;
    bool is_wanted = true;
    if (status == WK_OK && bytes[7] == 2 && !s->index->is_listing) {
        const unsigned char *product = bytes + s->message.product;
        is_wanted = wk_grib_is_known(&(wk_grib_code){.centre = bytes[21] << 8 | bytes[22],
                                                     .discipline = bytes[6],
                                                     .category = product[9],
                                                     .number = product[10]});
    }
    if (status == WK_OK && is_wanted)
        status = wk_grib_guard(&s->message, has_data, use, s, err);
    free(s->message.bytes);
    return status;
}

static wk_status survey_field(void *user, const int64_t address[WK_GRID_ADDRESS_WORDS],
                              wk_error *err)
{
    survey *s = user;
    s->field = (wk_grid_field){.file = s->file};
    memcpy(s->field.address, address, sizeof s->field.address);
    WK_TRY(look(s, false, read_headers, err));
    if (s->field.quantity == WK_GRID_BRIGHTNESS)
        WK_TRY(look(s, true, find_counts, err));
    s->useful_count += s->field.quantity != WK_GRID_NOTHING;
    return wk_grid_index_add(s->index, s->field, err);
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
    wk_grib_bytes message;
    wk_status status = wk_grib_assemble(&source, field->address, true, &message, err);
    wk_grib_close(&source);
    if (status == WK_OK)
        status =
            wk_grib_guard(&message, true, read_values, &(request){field->map, part, values}, err);
    free(message.bytes);
    return status;
}

const wk_grid_reader wk_grib_reader = {recognises, survey_file, decode, .is_reentrant = true};
