/* Gridded weather files, read as far as their columns. */
#ifndef WK_TESTS_GRID_FIXTURE_H
#define WK_TESTS_GRID_FIXTURE_H

#include "base/numbers.h"
#include "base/timestamp.h"
#include "io/grids/outlook.h"
#include "io/scratch.h"
#include "scene/scene.h"
#include "support/scene.h"

#include <welkin/io.h>

#define HOUR_S 3600.0

/* The notes of the last column. */
static wk_notes column_notes;

static inline wk_status try_files(wk_scene *scene, const char *const *paths, wk_error *err)
{
    clear_scene(scene);
    for (; *paths; paths++)
        CHECK_OK(wk_scene_set(scene, "weather", *paths, err), err);
    return wk_scene_load(scene, err);
}

static inline const wk_outlook *open_files(wk_scene *scene, const char *const *paths)
{
    wk_error err;
    CHECK_OK(try_files(scene, paths, &err), &err);
    return &scene->outlook;
}

static inline void check_refused(wk_scene *scene, const char *path, const char *part)
{
    wk_error err;
    check_failure(try_files(scene, OPTIONS(path), &err), &err, part);
}

static inline wk_status try_column(const wk_outlook *outlook, int time, double lat_deg,
                                   double lon_deg, wk_column *column, wk_error *err)
{
    column_notes.assumed.count = column_notes.warnings.count = 0;
    return wk_grids_column(outlook, time, (wk_place){lat_deg, lon_deg}, column, &column_notes, err);
}

/* Valid until the next call. */
static inline const wk_column *column_at(const wk_outlook *outlook, int time, double lat_deg,
                                         double lon_deg)
{
    static wk_column column;
    wk_error err;
    CHECK_OK(try_column(outlook, time, lat_deg, lon_deg, &column, &err), &err);
    return &column;
}

static inline int time_at(const wk_outlook *outlook, double time_s)
{
    for (int i = 0; i < outlook->time_count; i++)
        if (outlook->times_s[i] == time_s)
            return i;
    fail_msg("the outlook lacks %s", wk_format_timestamp(time_s).text);
    return 0;
}

static inline const wk_level *level_at(const wk_column *column, double pressure_pa)
{
    for (int i = 0; i < column->level_count; i++)
        if (column->levels[i].pressure_pa == pressure_pa)
            return &column->levels[i];
    fail_msg("the column lacks %g Pa", pressure_pa);
    return column->levels;
}

static inline bool has_line(const wk_note_list *list, const char *part)
{
    for (int i = 0; i < list->count; i++)
        if (strstr(list->lines[i], part))
            return true;
    return false;
}

static inline double wind_from_deg(const wk_column *column)
{
    return 180 + atan2f(column->wind_east_m_s, column->wind_north_m_s) / WK_RAD_PER_DEG;
}

#endif
