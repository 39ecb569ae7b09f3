#include "io/grids/field.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "io/grids/outlook.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_FIELDS 2000000
#define TOP_PA 5000.0 /* no weather lies higher */
#define HIGHEST_GROUND_PA 45000.0
#define SCREEN_M 10.0 /* up to this height, air is the surface's */

const wk_grid_meaning wk_grid_meanings[] = {
    [WK_GRID_NOTHING] = {"", "1", 0, 0},
    [WK_GRID_COVER] = {"cloud cover", "1", -0.05f, 1.05f},
    [WK_GRID_LIQUID] = {"cloud water", "1", -1e-3f, 0.05f},
    [WK_GRID_ICE] = {"cloud ice", "1", -1e-3f, 0.05f},
    [WK_GRID_HUMIDITY] = {"relative humidity", "1", -0.2f, 2.5f},
    [WK_GRID_VAPOUR] = {"specific humidity", "1", -1e-3f, 0.06f},
    [WK_GRID_DEWPOINT] = {"dewpoint", "K", 120, 320},
    [WK_GRID_RAIN_WATER] = {"rain water", "1", -1e-3f, 0.05f},
    [WK_GRID_SNOW_WATER] = {"snow water", "1", -1e-3f, 0.05f},
    [WK_GRID_TEMPERATURE] = {"temperature", "K", 150, 345},
    [WK_GRID_WIND_X] = {"wind", "m s-1", -200, 200},
    [WK_GRID_WIND_Y] = {"wind", "m s-1", -200, 200},
    [WK_GRID_ALTITUDE] = {"altitude", "m", -1500, 1e5f},
    [WK_GRID_FACE] = {"altitude", "m", -1500, 1e5f},
    [WK_GRID_PRESSURE] = {"pressure", "Pa", 0, 115000},
    [WK_GRID_LOG_PRESSURE] = {"logarithm of pressure", "1", 10, 11.7f},
    [WK_GRID_SKIN_TEMPERATURE] = {"temperature", "K", 150, 360},
    [WK_GRID_LOW_COVER] = {"low cloud cover", "1", -0.05f, 1.05f},
    [WK_GRID_MIDDLE_COVER] = {"middle cloud cover", "1", -0.05f, 1.05f},
    [WK_GRID_HIGH_COVER] = {"high cloud cover", "1", -0.05f, 1.05f},
    [WK_GRID_CONVECTIVE_COVER] = {"convective cloud cover", "1", -0.05f, 1.05f},
    [WK_GRID_FALL] = {"precipitation", "mm", -1, 1e5f},
    [WK_GRID_STEADY_FALL] = {"large-scale precipitation", "mm", -1, 1e5f},
    [WK_GRID_CONVECTIVE_FALL] = {"convective precipitation", "mm", -1, 1e5f},
    [WK_GRID_SNOW_FALL] = {"snowfall", "mm", -1, 1e5f},
    [WK_GRID_SNOW_SHARE] = {"share of snow", "1", -0.05f, 1.05f},
    [WK_GRID_SNOW_DEPTH] = {"snow depth", "m", -0.01f, 1000},
    [WK_GRID_SNOW_MASS] = {"lying snow", "mm", -1, 1e6f},
    [WK_GRID_VISIBILITY] = {"visibility", "m", 0, 1e6f},
    [WK_GRID_CAPE] = {"CAPE", "J kg-1", -10, 30000},
    [WK_GRID_BOUNDARY_LAYER] = {"boundary layer's height", "m", 0, 10000},
    [WK_GRID_MODEL_ECHO] = {"reflectivity", "dBZ", 0, 100},
    [WK_GRID_ECHO] = {"reflectivity", "dBZ", 0, 100},
    [WK_GRID_RADAR_FALL] = {"radar's rate", "mm h-1", 0, 1000},
    [WK_GRID_BRIGHTNESS] = {"brightness temperature", "K", 150, 345},
    [WK_GRID_CLEAR_SKY] = {"brightness temperature", "K", 150, 345},
};

static const wk_grid_reader *reader_of(const wk_weather_file *file)
{
    const wk_grid_reader *const readers[] = {&wk_netcdf_reader, &wk_gini_reader, &wk_grib_reader};
    for (int i = 0; i < WK_COUNT(readers); i++)
        if (readers[i]->recognises(file))
            return readers[i];
    return NULL;
}

bool wk_is_grid(const wk_weather_file *file)
{
    return reader_of(file) != NULL;
}

wk_status wk_grid_index_map(wk_grid_index *index, uint64_t key, wk_grid_map **map, bool *is_new,
                            wk_error *err)
{
    for (*map = index->maps; *map && (*map)->key != key;)
        *map = (*map)->next;
    *is_new = !*map;
    if (*map)
        return WK_OK;
    *map = malloc(sizeof **map);
    if (!*map)
        return WK_FAIL_MEMORY(err);
    **map = (wk_grid_map){.key = key, .next = index->maps};
    index->maps = *map;
    return WK_OK;
}

static bool is_useful(wk_grid_field *field)
{
    const wk_grid_quantity quantity = field->quantity;
    if (field->vertical == WK_GRID_HEIGHT_LEVELS && field->level <= SCREEN_M &&
        quantity >= WK_GRID_HUMIDITY && quantity <= WK_GRID_WIND_Y)
        field->vertical = WK_GRID_SURFACE;
    if (quantity == WK_GRID_NOTHING || !isfinite(field->level + field->scale + field->offset))
        return false;
    /* A total over no time may be where later ones start from. */
    if (field->statistic != WK_GRID_INSTANT && !(field->end_s > field->start_s) &&
        (field->statistic != WK_GRID_SUM || field->end_s != field->start_s))
        return false;
    if (field->statistic == WK_GRID_SUM && !wk_grid_is_fall(quantity))
        return false;
    if (field->vertical == WK_GRID_SURFACE) {
        field->level = 0;
        return quantity != WK_GRID_LIQUID && quantity != WK_GRID_ICE && quantity != WK_GRID_FACE &&
               quantity != WK_GRID_RAIN_WATER && quantity != WK_GRID_SNOW_WATER;
    }
    const double pressure_pa = field->vertical == WK_GRID_PRESSURE_LEVELS
                                   ? field->level
                                   : field->hybrid_pa + 1e5 * field->hybrid_share;
    const bool is_falling = quantity == WK_GRID_RAIN_WATER || quantity == WK_GRID_SNOW_WATER;
    return quantity <= WK_GRID_PRESSURE &&
           !(pressure_pa > 0 && pressure_pa < (is_falling ? HIGHEST_GROUND_PA : TOP_PA));
}

wk_status wk_grid_index_add(wk_grid_index *index, wk_grid_field field, wk_error *err)
{
    if (index->is_listing || !is_useful(&field))
        return WK_OK;
    if (field.start_s < wk_midnight_s(1800, 1, 1) || field.end_s > wk_midnight_s(2201, 1, 1))
        return WK_FAIL(err, WK_ERR_INPUT, "its %s has a time outside the years 1800 to 2200",
                       wk_grid_meanings[field.quantity].name);
    if (index->field_count >= MOST_FIELDS)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "has too many times; expected at most 2 million fields, each of one "
                       "quantity, level and time");
    if (!wk_room_for(&index->room, (size_t)index->field_count + 1, sizeof field))
        return WK_FAIL_MEMORY(err);
    field.order = index->field_count++;
    wk_grid_fields(index)[field.order] = field;
    if (field.quantity != WK_GRID_BRIGHTNESS)
        return WK_OK;
    field.quantity = WK_GRID_CLEAR_SKY;
    return wk_grid_index_add(index, field, err);
}

void wk_grid_index_list(wk_grid_index *index, const char *name)
{
    char item[80];
    snprintf(item, sizeof item, " %.70s,", name);
    const size_t length = strlen(index->listed), room = sizeof index->listed - length;
    if (index->is_listing && !strstr(index->listed, item) && !strstr(index->listed, " ...,"))
        snprintf(index->listed + length, room, "%s", strlen(item) + 6 < room ? item : " ...,");
}

void wk_grid_note(wk_note_list *list, const char *format, ...)
{
    char line[sizeof list->lines[0]];
    va_list args;
    va_start(args, format);
    wk_format_line(line, sizeof line, format, args);
    va_end(args);
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->lines[i], line) == 0)
            return;
    wk_note(list, "%s", line);
}

static wk_status survey(wk_grid_index *index, wk_error *err)
{
    for (int i = 0; i < index->file_count; i++) {
        const wk_grid_file *file = &index->files[i];
        wk_error cause;
        const wk_status status = file->reader->survey(index, i, &cause);
        if (file->reader->rest)
            file->reader->rest(index);
        if (status != WK_OK)
            return WK_FAIL(err, status, "%s: %s", file->name, cause.message);
    }
    return WK_OK;
}

static wk_status take_file(wk_weather_file *given, wk_grid_file *file, wk_error *err)
{
    *file = (wk_grid_file){
        .name = strdup(given->name), .size = given->size, .reader = reader_of(given)};
    if (!file->name)
        return WK_FAIL_MEMORY(err);
    if (given->is_whole) {
        file->bytes = given->bytes;
        given->bytes = NULL;
        return WK_OK;
    }
    struct stat facts;
    file->path = realpath(file->name, NULL);
    if (!file->path || stat(file->path, &facts) != 0)
        return WK_FAIL(err, WK_ERR_INPUT, "%s: %s", file->name, strerror(errno));
    file->size = (size_t)facts.st_size;
    return WK_OK;
}

wk_status wk_grid_index_open(const wk_weather_files *files, wk_grid_index *index, wk_error *err)
{
    *index = (wk_grid_index){.files = calloc((size_t)files->count, sizeof *index->files),
                             .notes = files->notes};
    if (!index->files)
        return WK_FAIL_MEMORY(err);
    for (int i = 0; i < files->count; i++)
        WK_TRY(take_file(&files->items[i], &index->files[index->file_count++], err));
    return survey(index, err);
}

wk_status wk_grid_index_refuse(wk_grid_index *index, const char *need, wk_error *err)
{
    index->is_listing = true;
    WK_TRY(survey(index, err));
    const int length = (int)strlen(index->listed);
    return WK_FAIL(err, WK_ERR_INPUT, "%.120s%s%.*s; expected %s", index->files->name,
                   index->file_count > 1 ? " and the other files have" : " has",
                   length ? length - 1 : 20, length ? index->listed : " no fields", need);
}

void wk_grid_index_free(wk_grid_index *index)
{
    for (int i = 0; i < index->field_count; i++)
        free(wk_grid_fields(index)[i].values);
    for (int i = 0; i < index->file_count; i++) {
        free(index->files[i].name);
        free(index->files[i].path);
        free(index->files[i].bytes);
    }
    free(index->files);
    free(index->room.items);
    wk_grid_maps_free(index->maps);
}
