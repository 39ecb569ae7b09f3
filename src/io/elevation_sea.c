/* Sea floor or dry land? Each connected basin at or below sea level is judged as a whole. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/elevation.h"

/* The Earth's dry basins, which a file's edge may cut just as it cuts a sea: generous boxes,
 * and heights somewhat below each one's lowest ground or lake bed. */
static const struct {
    double south_deg, north_deg, west_deg, east_deg, floor_m;
} depressions[] = {
    {30.3, 33.2, 35.15, 35.9, -800.0},     /* the Dead Sea and the Jordan valley */
    {35.5, 37.0, -117.4, -116.3, -150.0},  /* Death Valley */
    {32.0, 33.9, -116.5, -115.1, -150.0},  /* the Salton Trough */
    {42.2, 43.2, 88.3, 90.3, -220.0},      /* Turpan */
    {28.5, 30.6, 24.5, 31.2, -200.0},      /* Qattara, Siwa and Faiyum */
    {12.8, 14.7, 39.9, 41.0, -200.0},      /* Danakil */
    {11.55, 11.8, 42.3, 42.48, -220.0},    /* Lake Assal */
    {36.5, 50.5, 44.5, 58.5, -200.0},      /* the Caspian lowlands, Karagiye and Akchakaya */
    {33.5, 34.7, 5.8, 8.6, -80.0},         /* the chotts of Algeria and Tunisia */
    {18.2, 18.7, -72.0, -71.2, -100.0},    /* Lake Enriquillo */
    {-49.9, -49.2, -68.9, -67.95, -150.0}, /* Laguna del Carbon */
    {-29.6, -27.6, 136.5, 138.2, -50.0},   /* Lake Eyre */
    {50.7, 51.2, 6.2, 6.8, -400.0},        /* the Rhenish lignite pits */
    {50.9, 54.0, 2.2, 9.6, -8.0},          /* the polders of the North Sea */
    {52.2, 53.0, -0.4, 0.6, -5.0},         /* the Fens */
    {44.5, 45.3, 11.7, 12.5, -5.0},        /* the Po delta */
    {29.8, 30.1, -90.3, -89.9, -5.0},      /* New Orleans */
    {37.8, 38.4, -121.8, -121.3, -9.0},    /* the Sacramento delta */
};

enum {
    unvisited = 0,
    dry_land,
    sea_floor
};

typedef struct {
    int *cells; /* indices into the summary */
    int count, lowest, deep_count;
    bool reaches_edge; /* of the file, or of its data */
} basin;

static void gather(const wk_dem_level *level, unsigned char *marks, int start, basin *found)
{
    const float *heights_m = level->heights_m;
    *found = (basin){.cells = found->cells, .count = 1, .lowest = start};
    found->cells[0] = start;
    marks[start] = dry_land;
    for (int next = 0; next < found->count; next++) {
        const int cell = found->cells[next], x = cell % level->columns, y = cell / level->columns;
        found->lowest = heights_m[cell] < heights_m[found->lowest] ? cell : found->lowest;
        found->deep_count += heights_m[cell] < -10.0f; /* lower than polders and deltas */
        const int around[4] = {x > 0 ? cell - 1 : -1, x + 1 < level->columns ? cell + 1 : -1,
                               cell - level->columns,
                               y + 1 < level->rows ? cell + level->columns : -1};
        for (int i = 0; i < 4; i++) {
            const int other = around[i];
            if (other < 0 || isnan(heights_m[other])) {
                found->reaches_edge = true;
            } else if (heights_m[other] <= 0.0f && marks[other] == unvisited) {
                marks[other] = dry_land;
                found->cells[found->count++] = other;
            }
        }
    }
}

static bool is_known_depression(const wk_dem *dem, const wk_dem_level *level, int cell)
{
    const int x = cell % level->columns, y = cell / level->columns;
    const wk_place place = wk_dem_place_at(
        dem, (wk_dem_point){(x + 0.5) * level->scale_x, (y + 0.5) * level->scale_y});
    const double lon_deg = remainder(place.lon_deg, 360.0);
    for (int i = 0; i < WK_COUNT(depressions); i++)
        if (place.lat_deg >= depressions[i].south_deg &&
            place.lat_deg <= depressions[i].north_deg && lon_deg >= depressions[i].west_deg &&
            lon_deg <= depressions[i].east_deg && level->heights_m[cell] >= depressions[i].floor_m)
            return true;
    return false;
}

/* Lakes and salt pans are level; the sea floor is not. */
static bool has_level_floor(const wk_dem_level *level, const basin *found)
{
    int on_floor = 0;
    for (int i = 0; i < found->count; i++)
        on_floor += level->heights_m[found->cells[i]] == level->heights_m[found->lowest];
    return on_floor > found->count / 2;
}

/* No dry land lies below -450 m. A shallower basin is sea if it is open, has a shore, and is
 * uneven and deeper than noise. A part of a mosaic may have its shore in another, and one of its
 * small tiles may hold nothing but shallows. */
static bool is_sea(const wk_dem *dem, const wk_dem_level *level, const basin *found, bool has_shore)
{
    const bool too_deep = level->heights_m[found->lowest] < -450.0f;
    const bool is_part = dem->role != WK_DEM_ALONE;
    const bool is_seabed = found->deep_count > found->count / 10 && !has_level_floor(level, found);
    const bool open = found->reaches_edge && (has_shore || is_part) &&
                      (is_seabed || (is_part && dem->frame == WK_DEM_MERCATOR));
    return (too_deep || open) && !is_known_depression(dem, level, found->lowest);
}

wk_status wk_dem_find_sea(wk_dem *dem, wk_error *err)
{
    const wk_dem_level *level = &dem->levels[dem->summary];
    const int count = level->columns * level->rows;
    int below = 0, above = 0, kept = 0, flooded = 0;
    for (int i = 0; i < count; i++) {
        below += level->heights_m[i] < 0.0f;
        above += level->heights_m[i] > 0.0f;
    }
    if (below == 0)
        return WK_OK;
    dem->dry = calloc(count, 1);
    basin found = {.cells = malloc(sizeof(int) * count)};
    if (!dem->dry || !found.cells) {
        free(found.cells);
        return WK_FAIL_MEMORY(err);
    }
    for (int i = 0; i < count; i++) {
        if (!(level->heights_m[i] < 0.0f) || dem->dry[i] != unvisited)
            continue;
        gather(level, dem->dry, i, &found);
        if (!is_sea(dem, level, &found, above > 0)) {
            kept += found.deep_count;
            continue;
        }
        flooded += found.count;
        for (int k = 0; k < found.count; k++) {
            level->heights_m[found.cells[k]] = 0.0f;
            dem->dry[found.cells[k]] = sea_floor;
        }
    }
    free(found.cells);
    dem->has_sea_floor = flooded > 0;
    if (flooded > count / 1000)
        wk_dem_note(dem, WK_NOTE_ASSUMED, "terrain: the sea floor is covered by sea at 0 m");
    if (kept > count / 1000)
        wk_dem_note(dem, WK_NOTE_ASSUMED, "terrain: inland ground below sea level is dry");
    return WK_OK;
}

bool wk_dem_is_dry(const wk_dem *dem, wk_dem_point point)
{
    const wk_dem_level *level = &dem->levels[dem->summary];
    const int x = (int)(point.x / level->scale_x), y = (int)(point.y / level->scale_y);
    /* A basin's rim may lie in a cell of the summary whose mean is above sea level. */
    for (int j = MAX(y - 1, 0); j <= MIN(y + 1, level->rows - 1); j++)
        for (int i = MAX(x - 1, 0); i <= MIN(x + 1, level->columns - 1); i++)
            if (dem->dry[j * level->columns + i] == dry_land)
                return true;
    return false;
}
