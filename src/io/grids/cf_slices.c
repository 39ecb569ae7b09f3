/* The times and levels of a CF variable. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/grids/netcdf.h"

#include <netcdf.h>
#include <string.h>

#define EPOCH "seconds since 1970-01-01 00:00:00"
#define MOST_SLICES 2e6

/* The values of a variable that runs along some of another's dimensions. */
typedef struct coordinate {
    int variable;
    double *values; /* NULL if there is none */
    size_t strides[WK_NETCDF_MAX_RANK];
    double scale, offset;
} coordinate;

enum {
    TIME,
    BOUNDS,
    RUN,
    LEVEL,
    HYBRID_PA,
    HYBRID_SHARE,
    COORDINATES
};

typedef struct slices {
    const wk_netcdf *file;
    int variable;
    const wk_nc_shape *shape;
    coordinate along[COORDINATES];
    int level_position; /* -1 unless it has several levels */
} slices;

/* Bounds have one more dimension, of two, at their end. */
static bool fits(const slices *s, int variable, bool is_bounds, size_t strides[WK_NETCDF_MAX_RANK])
{
    wk_nc_shape own;
    if (!wk_nc_shape_of(s->file, variable, &own) ||
        (is_bounds && (own.rank < 1 || own.lengths[own.rank - 1] != 2)))
        return false;
    memset(strides, 0, sizeof *strides * WK_NETCDF_MAX_RANK);
    size_t stride = is_bounds ? 2 : 1;
    for (int d = own.rank - 1 - is_bounds; d >= 0; d--) {
        const int position = wk_nc_position(s->shape, own.dimensions[d]);
        if (position == s->shape->x || position == s->shape->y ||
            (position < 0 && own.lengths[d] > 1))
            return false;
        if (position >= 0)
            strides[position] = stride;
        stride *= own.lengths[d];
    }
    return true;
}

static bool take(slices *s, int which, int variable, double scale, double offset)
{
    coordinate *own = &s->along[which];
    if (own->values || !fits(s, variable, which == BOUNDS, own->strides))
        return false;
    own->variable = variable;
    own->values = wk_nc_read_all(s->file, variable);
    own->scale = scale;
    own->offset = offset;
    return own->values != NULL;
}

static double value_at(const coordinate *own, const size_t *indices, int end)
{
    size_t at = (size_t)end;
    for (int d = 0; d < WK_NETCDF_MAX_RANK; d++)
        at += own->strides[d] * indices[d];
    return own->values ? own->values[at] * own->scale + own->offset : NAN;
}

static wk_netcdf_text text_of(const slices *s, int variable, const char *attribute)
{
    return wk_netcdf_attribute(s->file, variable, attribute);
}

static bool is_coordinate(const slices *s, int variable)
{
    for (int d = 0; d < s->shape->rank; d++)
        if (wk_nc_coordinate_of(s->file, s->shape->dimensions[d]) == variable)
            return true;
    return wk_is_listed(wk_netcdf_name(s->file, variable).text,
                        text_of(s, s->variable, "coordinates").text);
}

/* A variable's own coordinates come before any other time in the file. */
static wk_status find_times(slices *s)
{
    int count = 0;
    nc_inq_nvars(s->file->id, &count);
    for (int i = 0; i < 2 * count; i++) {
        const int variable = i % count;
        const wk_netcdf_text unit = text_of(s, variable, "units"),
                             name = wk_netcdf_name(s->file, variable);
        double scale, offset;
        if (!strcasestr(unit.text, " since ") ||
            (i < count
                 ? !is_coordinate(s, variable)
                 : !wk_is_listed(name.text, "valid_time time t reftime forecast_reference_time")) ||
            !wk_netcdf_convert(s->file, unit.text, EPOCH, &scale, &offset))
            continue;
        const wk_netcdf_text calendar = text_of(s, variable, "calendar");
        if (*calendar.text &&
            !wk_is_listed(calendar.text, "standard gregorian proleptic_gregorian"))
            return WK_FAIL(s->file->err, WK_ERR_INPUT,
                           "%s has the calendar %s; expected the standard one", name.text,
                           calendar.text);
        const bool is_run =
            wk_is_listed(text_of(s, variable, "standard_name").text, "forecast_reference_time") ||
            wk_is_listed(name.text, "reftime forecast_reference_time");
        if (take(s, is_run ? RUN : TIME, variable, scale, offset) && !is_run)
            take(s, BOUNDS, wk_netcdf_find(s->file, text_of(s, variable, "bounds").text), scale,
                 offset);
    }
    if (s->along[RUN].values)
        take(s, TIME, s->along[RUN].variable, s->along[RUN].scale, s->along[RUN].offset);
    return WK_OK;
}

/* The variable after "term: " in formula_terms. */
static int term_of(const slices *s, int level, const char *term)
{
    wk_netcdf_text terms = text_of(s, level, "formula_terms");
    char *rest = terms.text;
    for (const char *key, *name;
         (key = strtok_r(NULL, ": ", &rest)) && (name = strtok_r(NULL, ": ", &rest));)
        if (strcmp(key, term) == 0)
            return wk_netcdf_find(s->file, name);
    return -1;
}

static void find_hybrid(slices *s, int level)
{
    double *reference_pa = wk_nc_read_all(s->file, term_of(s, level, "p0"));
    take(s, HYBRID_PA, term_of(s, level, "ap"), 1, 0);
    if (reference_pa)
        take(s, HYBRID_PA, term_of(s, level, "a"), *reference_pa, 0);
    free(reference_pa);
    if (s->along[HYBRID_PA].values)
        take(s, HYBRID_SHARE, term_of(s, level, "b"), 1, 0);
    else
        take(s, HYBRID_SHARE, term_of(s, level, "sigma"), 1, 0);
}

/* WK_GRID_SURFACE if the variable is no level. */
static wk_grid_vertical vertical_of(const slices *s, int variable, double *scale)
{
    const wk_netcdf_text unit = text_of(s, variable, "units"),
                         name = wk_netcdf_name(s->file, variable);
    double offset;
    *scale = 100;
    if (*text_of(s, variable, "formula_terms").text)
        return WK_GRID_MODEL_LEVELS;
    /* To UDUNITS, mb is a millibarn. */
    if (wk_is_listed(unit.text, "mb hpa") ||
        wk_netcdf_convert(s->file, unit.text, "Pa", scale, &offset))
        return WK_GRID_PRESSURE_LEVELS;
    if (!wk_netcdf_convert(s->file, unit.text, "m", scale, &offset))
        return WK_GRID_SURFACE;
    return strcasestr(name.text, "alt") ||
                   strcasestr(text_of(s, variable, "standard_name").text, "alt")
               ? WK_GRID_ALTITUDE_LEVELS
               : WK_GRID_HEIGHT_LEVELS;
}

/* The dimension that is neither a time nor an ensemble's members, or -1. */
static int level_position_of(const slices *s)
{
    for (int d = 0; d < s->shape->rank; d++) {
        char name[NC_MAX_NAME + 1] = "";
        nc_inq_dimname(s->file->id, s->shape->dimensions[d], name);
        if (d != s->shape->x && d != s->shape->y && !s->along[TIME].strides[d] &&
            s->shape->lengths[d] > 1 &&
            !wk_is_listed(
                name, "number expver member realization ens ensemble ensemble_member time step"))
            return d;
    }
    return -1;
}

/* xarray lists a file's every scalar among the coordinates of each variable. Levels with no unit
 * are a model's. */
static wk_grid_vertical find_levels(slices *s, wk_grid_quantity quantity)
{
    const int position = s->level_position = level_position_of(s);
    const bool is_of_air = quantity >= WK_GRID_HUMIDITY && quantity <= WK_GRID_WIND_Y;
    int count = 0;
    nc_inq_nvars(s->file->id, &count);
    for (int variable = 0; variable < count; variable++) {
        size_t strides[WK_NETCDF_MAX_RANK];
        if (!is_coordinate(s, variable) || !fits(s, variable, false, strides) ||
            (position >= 0 && !strides[position]))
            continue;
        double scale;
        const wk_grid_vertical vertical = vertical_of(s, variable, &scale);
        if (!vertical || (vertical == WK_GRID_HEIGHT_LEVELS && position < 0 && !is_of_air) ||
            !take(s, LEVEL, variable, vertical == WK_GRID_MODEL_LEVELS ? 1 : scale, 0))
            continue;
        find_hybrid(s, variable);
        return vertical;
    }
    return position < 0 ? WK_GRID_SURFACE : WK_GRID_MODEL_LEVELS;
}

/* A total with no bounds runs from the forecast's start. Without one, it is of the last hour if it
 * is ERA5's, and else since the time before. */
static void set_interval(wk_grid_index *index, const slices *s, const size_t *indices,
                         wk_grid_field *field)
{
    const coordinate *time = &s->along[TIME];
    field->start_s = field->end_s = round(value_at(time, indices, 0));
    field->run_s = value_at(&s->along[RUN], indices, 0);
    if (field->statistic == WK_GRID_INSTANT)
        return;
    if (s->along[BOUNDS].values) {
        field->start_s = round(value_at(&s->along[BOUNDS], indices, 0));
        field->end_s = round(value_at(&s->along[BOUNDS], indices, 1));
        return;
    }
    if (field->statistic == WK_GRID_MEAN) {
        field->statistic = WK_GRID_INSTANT;
        return;
    }
    const bool is_era5 = !strcmp(index->files[field->file].source, "ERA5");
    if (!is_era5 && time->variable != s->along[RUN].variable && !isnan(field->run_s)) {
        field->start_s = field->run_s;
        return;
    }
    double step_s = 3600;
    for (int d = 0; d < s->shape->rank && !is_era5; d++)
        if (time->strides[d] && s->shape->lengths[d] > 1) {
            size_t beside[WK_NETCDF_MAX_RANK];
            memcpy(beside, indices, sizeof beside);
            beside[d] = indices[d] ? indices[d] - 1 : 1;
            step_s = round(fabs(value_at(time, beside, 0) - field->end_s));
        }
    field->start_s = field->end_s - step_s;
    wk_grid_note(
        &index->notes->assumed,
        "totals of precipitation: each over the %s before its time, as no bounds are given",
        is_era5 ? "hour" : "step");
}

/* ERA5 has each time in one of two versions, and gaps in the other. */
static size_t spare_stride(const slices *s)
{
    size_t stride = 1;
    for (int d = s->shape->rank - 1; d >= 0; d--) {
        char name[NC_MAX_NAME + 1] = "";
        nc_inq_dimname(s->file->id, s->shape->dimensions[d], name);
        if (strcmp(name, "expver") == 0 && s->shape->lengths[d] > 1)
            return stride;
        stride *= d == s->shape->x || d == s->shape->y ? 1 : s->shape->lengths[d];
    }
    return 0;
}

static wk_status add_slices(wk_grid_index *index, slices *s, wk_grid_field model, bool has_level)
{
    const wk_nc_shape *shape = s->shape;
    WK_TRY(find_times(s));
    model.vertical = find_levels(s, model.quantity);
    double count = 1;
    for (int d = 0; d < shape->rank; d++)
        count *= d == shape->x || d == shape->y ? 1 : (double)shape->lengths[d];
    if (count > MOST_SLICES)
        return WK_FAIL(s->file->err, WK_ERR_INPUT,
                       "%s has %.0f times and levels; expected at most 2 million",
                       wk_netcdf_name(s->file, s->variable).text, count);
    const size_t spare = spare_stride(s);
    const bool is_lone = s->level_position < 0;
    for (size_t slice = 0; slice < (size_t)count; slice++) {
        size_t indices[WK_NETCDF_MAX_RANK] = {0}, rest = slice;
        bool is_first_member = true;
        for (int d = shape->rank - 1; d >= 0; d--) {
            const size_t length = d == shape->x || d == shape->y ? 1 : shape->lengths[d];
            indices[d] = rest % length;
            rest /= length;
            is_first_member &= !indices[d] || d == s->level_position || s->along[TIME].strides[d];
        }
        wk_grid_field field = model;
        field.level = s->along[LEVEL].values  ? value_at(&s->along[LEVEL], indices, 0)
                      : s->level_position < 0 ? 0
                                              : (double)indices[s->level_position];
        field.hybrid_pa = (float)wk_given_or(value_at(&s->along[HYBRID_PA], indices, 0), 0);
        field.hybrid_share = (float)wk_given_or(value_at(&s->along[HYBRID_SHARE], indices, 0), 0);
        if (field.quantity == WK_GRID_TEMPERATURE && field.vertical == WK_GRID_HEIGHT_LEVELS &&
            field.level == 0 && is_lone && has_level)
            field.quantity = WK_GRID_SKIN_TEMPERATURE;
        if (is_lone && (!has_level || field.quantity > WK_GRID_PRESSURE))
            field.vertical = WK_GRID_SURFACE;
        field.address[WK_NC_SLICE] = (int64_t)slice;
        field.address[WK_NC_SPARE_SLICE] = spare ? (int64_t)(slice + spare) : 0;
        set_interval(index, s, indices, &field);
        if (is_first_member && (!s->along[TIME].values || isfinite(field.end_s)))
            WK_TRY(wk_grid_index_add(index, field, s->file->err));
    }
    return WK_OK;
}

wk_status wk_cf_add_slices(wk_grid_index *index, const wk_netcdf *file, const wk_nc_shape *shape,
                           wk_grid_field model, bool has_level)
{
    slices s = {.file = file,
                .variable = (int)model.address[WK_NC_VARIABLE],
                .shape = shape,
                .level_position = -1};
    const wk_status status = add_slices(index, &s, model, has_level);
    for (int i = 0; i < COORDINATES; i++)
        free(s.along[i].values);
    return status;
}
