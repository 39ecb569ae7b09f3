/* What GRIB's numbers mean: WMO code tables 2 (GRIB 1), 4.2 and 4.5, and the centres' own. Numbers
 * are used rather than ecCodes' names, which change between its versions. */
#include "base/numbers.h"
#include "forecast/profile.h"
#include "io/grids/grib.h"

#include <stdio.h>

enum {
    ANY = 0,
    NCEP = 7,
    NOAA_RESEARCH = 59,
    DWD = 78,
    ECMWF = 98,
    NSSL = 161,
};

#define PERCENT 0.01
#define GEOPOTENTIAL (1 / WK_GRAVITY_M_S2)
#define OLD WK_GRIB_WMO_TABLES, 0
#define IFS WK_GRIB_ECMWF_TABLES, 128
#define MRMS 209

static const struct parameter {
    int centre, discipline, category, number;
    wk_grid_quantity quantity;
    bool is_amount;
    double scale;
} PARAMETERS[] = {
    {ANY, 0, 0, 0, WK_GRID_TEMPERATURE, false, 1},
    {ANY, 0, 0, 6, WK_GRID_DEWPOINT, false, 1},
    {ANY, 0, 1, 0, WK_GRID_VAPOUR, false, 1},
    {ANY, 0, 1, 1, WK_GRID_HUMIDITY, false, PERCENT},
    {ANY, 0, 1, 2, WK_GRID_VAPOUR, false, 1},
    {ANY, 0, 1, 7, WK_GRID_FALL, false, 1},
    {ANY, 0, 1, 8, WK_GRID_FALL, true, 1},
    {ANY, 0, 1, 9, WK_GRID_STEADY_FALL, true, 1},
    {ANY, 0, 1, 10, WK_GRID_CONVECTIVE_FALL, true, 1},
    {ANY, 0, 1, 11, WK_GRID_SNOW_DEPTH, false, 1},
    {ANY, 0, 1, 13, WK_GRID_SNOW_MASS, false, 1},
    {ANY, 0, 1, 22, WK_GRID_LIQUID, false, 1},
    {ANY, 0, 1, 23, WK_GRID_ICE, false, 1},
    {ANY, 0, 1, 24, WK_GRID_RAIN_WATER, false, 1},
    {ANY, 0, 1, 25, WK_GRID_SNOW_WATER, false, 1},
    {ANY, 0, 1, 36, WK_GRID_SNOW_SHARE, false, 1},
    {ANY, 0, 1, 37, WK_GRID_CONVECTIVE_FALL, false, 1},
    {ANY, 0, 1, 52, WK_GRID_FALL, false, 1},
    {ANY, 0, 1, 53, WK_GRID_SNOW_FALL, false, 1},
    {ANY, 0, 1, 54, WK_GRID_STEADY_FALL, false, 1},
    {ANY, 0, 1, 60, WK_GRID_SNOW_MASS, false, 1},
    {ANY, 0, 1, 76, WK_GRID_CONVECTIVE_FALL, false, 1},
    {ANY, 0, 1, 82, WK_GRID_ICE, false, 1},
    {ANY, 0, 1, 83, WK_GRID_LIQUID, false, 1},
    {ANY, 0, 1, 84, WK_GRID_ICE, false, 1},
    {ANY, 0, 1, 85, WK_GRID_RAIN_WATER, false, 1},
    {ANY, 0, 1, 86, WK_GRID_SNOW_WATER, false, 1},
    {ANY, 0, 2, 2, WK_GRID_WIND_X, false, 1},
    {ANY, 0, 2, 3, WK_GRID_WIND_Y, false, 1},
    {ANY, 0, 3, 0, WK_GRID_PRESSURE, false, 1},
    {ANY, 0, 3, 4, WK_GRID_ALTITUDE, false, GEOPOTENTIAL},
    {ANY, 0, 3, 5, WK_GRID_ALTITUDE, false, 1},
    {ANY, 0, 3, 6, WK_GRID_ALTITUDE, false, 1},
    {ANY, 0, 3, 18, WK_GRID_BOUNDARY_LAYER, false, 1},
    {ANY, 0, 3, 25, WK_GRID_LOG_PRESSURE, false, 1},
    {ANY, 0, 4, 4, WK_GRID_BRIGHTNESS, false, 1},
    {ANY, 0, 5, 7, WK_GRID_BRIGHTNESS, false, 1},
    {ANY, 0, 6, 0, WK_GRID_ICE, false, 1},
    {ANY, 0, 6, 1, WK_GRID_COVER, false, PERCENT},
    {ANY, 0, 6, 2, WK_GRID_CONVECTIVE_COVER, false, PERCENT},
    {ANY, 0, 6, 3, WK_GRID_LOW_COVER, false, PERCENT},
    {ANY, 0, 6, 4, WK_GRID_MIDDLE_COVER, false, PERCENT},
    {ANY, 0, 6, 5, WK_GRID_HIGH_COVER, false, PERCENT},
    {ANY, 0, 6, 22, WK_GRID_COVER, false, PERCENT},
    {ANY, 0, 6, 32, WK_GRID_COVER, false, 1},
    {ANY, 0, 7, 6, WK_GRID_CAPE, false, 1},
    {ANY, 0, 15, 1, WK_GRID_ECHO, false, 1},
    {ANY, 0, 16, 5, WK_GRID_MODEL_ECHO, false, 1},
    {ANY, 0, 19, 0, WK_GRID_VISIBILITY, false, 1},
    {ANY, 2, 0, 7, WK_GRID_ALTITUDE, false, 1},
    {ANY, 3, 0, 2, WK_GRID_BRIGHTNESS, false, 1},
    {NCEP, 0, 1, 195, WK_GRID_SNOW_SHARE, false, 1},
    {NCEP, 0, 1, 196, WK_GRID_CONVECTIVE_FALL, false, 1},
    {NCEP, 0, 3, 196, WK_GRID_BOUNDARY_LAYER, false, 1},
    {NCEP, 0, 16, 196, WK_GRID_MODEL_ECHO, false, 1},
    {ECMWF, 0, 1, 193, WK_GRID_FALL, true, 1000},
    {ECMWF, 0, 1, 196, WK_GRID_STEADY_FALL, true, 1000},
    {ECMWF, 0, 1, 198, WK_GRID_SNOW_FALL, true, 1000},
    {ECMWF, 0, 1, 254, WK_GRID_SNOW_MASS, false, 1000},
    {ECMWF, 0, 6, 192, WK_GRID_COVER, false, 1},
    {ECMWF, 0, 6, 193, WK_GRID_LOW_COVER, false, 1},
    {ECMWF, 0, 6, 194, WK_GRID_MIDDLE_COVER, false, 1},
    {ECMWF, 0, 6, 195, WK_GRID_HIGH_COVER, false, 1},
    {ANY, MRMS, 3, 57, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 3, 58, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 6, 1, WK_GRID_RADAR_FALL, false, 1},
    {ANY, MRMS, 8, 8, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 10, 0, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 10, 2, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 11, 0, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 11, 1, WK_GRID_ECHO, false, 1},
    {ANY, MRMS, 11, 3, WK_GRID_ECHO, false, 1},

    {ANY, IFS, 59, WK_GRID_CAPE, false, 1},
    {ANY, IFS, 75, WK_GRID_RAIN_WATER, false, 1},
    {ANY, IFS, 76, WK_GRID_SNOW_WATER, false, 1},
    {ANY, IFS, 129, WK_GRID_ALTITUDE, false, GEOPOTENTIAL},
    {ANY, IFS, 130, WK_GRID_TEMPERATURE, false, 1},
    {ANY, IFS, 131, WK_GRID_WIND_X, false, 1},
    {ANY, IFS, 132, WK_GRID_WIND_Y, false, 1},
    {ANY, IFS, 133, WK_GRID_VAPOUR, false, 1},
    {ANY, IFS, 134, WK_GRID_PRESSURE, false, 1},
    {ANY, IFS, 141, WK_GRID_SNOW_MASS, false, 1000},
    {ANY, IFS, 142, WK_GRID_STEADY_FALL, true, 1000},
    {ANY, IFS, 143, WK_GRID_CONVECTIVE_FALL, true, 1000},
    {ANY, IFS, 144, WK_GRID_SNOW_FALL, true, 1000},
    {ANY, IFS, 152, WK_GRID_LOG_PRESSURE, false, 1},
    {ANY, IFS, 156, WK_GRID_ALTITUDE, false, 1},
    {ANY, IFS, 157, WK_GRID_HUMIDITY, false, PERCENT},
    {ANY, IFS, 159, WK_GRID_BOUNDARY_LAYER, false, 1},
    {ANY, IFS, 164, WK_GRID_COVER, false, 1},
    {ANY, IFS, 165, WK_GRID_WIND_X, false, 1},
    {ANY, IFS, 166, WK_GRID_WIND_Y, false, 1},
    {ANY, IFS, 167, WK_GRID_TEMPERATURE, false, 1},
    {ANY, IFS, 168, WK_GRID_DEWPOINT, false, 1},
    {ANY, IFS, 186, WK_GRID_LOW_COVER, false, 1},
    {ANY, IFS, 187, WK_GRID_MIDDLE_COVER, false, 1},
    {ANY, IFS, 188, WK_GRID_HIGH_COVER, false, 1},
    {ANY, IFS, 228, WK_GRID_FALL, true, 1000},
    {ANY, IFS, 246, WK_GRID_LIQUID, false, 1},
    {ANY, IFS, 247, WK_GRID_ICE, false, 1},
    {ANY, IFS, 248, WK_GRID_COVER, false, 1},
    {ANY, WK_GRIB_ECMWF_TABLES, 228, 164, WK_GRID_COVER, false, PERCENT},
    {ANY, WK_GRIB_ECMWF_TABLES, 228, 228, WK_GRID_FALL, true, 1},

    {ANY, OLD, 1, WK_GRID_PRESSURE, false, 1},
    {ANY, OLD, 6, WK_GRID_ALTITUDE, false, GEOPOTENTIAL},
    {ANY, OLD, 7, WK_GRID_ALTITUDE, false, 1},
    {ANY, OLD, 8, WK_GRID_ALTITUDE, false, 1},
    {ANY, OLD, 11, WK_GRID_TEMPERATURE, false, 1},
    {ANY, OLD, 17, WK_GRID_DEWPOINT, false, 1},
    {ANY, OLD, 20, WK_GRID_VISIBILITY, false, 1},
    {ANY, OLD, 33, WK_GRID_WIND_X, false, 1},
    {ANY, OLD, 34, WK_GRID_WIND_Y, false, 1},
    {ANY, OLD, 51, WK_GRID_VAPOUR, false, 1},
    {ANY, OLD, 52, WK_GRID_HUMIDITY, false, PERCENT},
    {ANY, OLD, 58, WK_GRID_ICE, false, 1},
    {ANY, OLD, 59, WK_GRID_FALL, false, 1},
    {ANY, OLD, 61, WK_GRID_FALL, true, 1},
    {ANY, OLD, 62, WK_GRID_STEADY_FALL, true, 1},
    {ANY, OLD, 63, WK_GRID_CONVECTIVE_FALL, true, 1},
    {ANY, OLD, 65, WK_GRID_SNOW_MASS, false, 1},
    {ANY, OLD, 66, WK_GRID_SNOW_DEPTH, false, 1},
    {ANY, OLD, 71, WK_GRID_COVER, false, PERCENT},
    {ANY, OLD, 72, WK_GRID_CONVECTIVE_COVER, false, PERCENT},
    {ANY, OLD, 73, WK_GRID_LOW_COVER, false, PERCENT},
    {ANY, OLD, 74, WK_GRID_MIDDLE_COVER, false, PERCENT},
    {ANY, OLD, 75, WK_GRID_HIGH_COVER, false, PERCENT},
    {ANY, OLD, 118, WK_GRID_BRIGHTNESS, false, 1},
    {NCEP, OLD, 143, WK_GRID_SNOW_SHARE, false, 1},
    {NCEP, OLD, 153, WK_GRID_LIQUID, false, 1},
    {NCEP, OLD, 157, WK_GRID_CAPE, false, 1},
    {NCEP, OLD, 178, WK_GRID_ICE, false, 1},
    {NCEP, OLD, 214, WK_GRID_CONVECTIVE_FALL, false, 1},
    {NCEP, OLD, 221, WK_GRID_BOUNDARY_LAYER, false, 1},
};

enum {
    GROUND = 1,
    TOP = 8,
    ATMOSPHERE = 10,
    ISOBARIC = 100,
    ALTITUDE = 102,
    HEIGHT = 103,
    SIGMA = 104,
    HYBRID = 105,
    GENERAL = 150,
    WHOLE_COLUMN = 200,
    LOW_CLOUD = 214,
    MIDDLE_CLOUD = 224,
    HIGH_CLOUD = 234,
    CONVECTIVE_CLOUD = 244,
    NONE = 255,
};

static const struct parameter *parameter_of(const wk_grib_code *code)
{
    const int centre = code->centre == NOAA_RESEARCH ? NCEP : code->centre;
    for (const struct parameter *row = PARAMETERS; row < PARAMETERS + WK_COUNT(PARAMETERS); row++)
        if (row->number == code->number && row->category == code->category &&
            row->discipline == code->discipline && (row->centre == ANY || row->centre == centre))
            return row;
    return NULL;
}

void wk_grib_translate_1(int kind, int level, wk_grib_code *code)
{
    /* Code table 3, its like in GRIB 2, and the unit of its level. */
    static const struct {
        int kind, surface;
        double unit;
    } surfaces[] = {{100, ISOBARIC, 100}, {103, ALTITUDE, 1}, {105, HEIGHT, 1},
                    {107, SIGMA, 1e-4},   {109, HYBRID, 1},   {110, HYBRID, 1}};
    const bool is_layer = kind == 110;
    code->category = code->category <= 3 ? 0 : code->category;
    code->surface = kind < ISOBARIC || kind >= WHOLE_COLUMN ? kind : 0;
    for (int i = 0; i < WK_COUNT(surfaces); i++)
        if (surfaces[i].kind == kind) {
            code->surface = surfaces[i].surface;
            code->level = surfaces[i].unit * (is_layer ? level >> 8 : level);
        }
    code->second_surface = is_layer ? code->surface : NONE;
    /* Some centres put the ground at a height of nothing. */
    if (code->surface == HEIGHT && level == 0)
        code->surface = GROUND;
}

/* NCEP names each layer of cloud, and DWD gives its bounds. */
static wk_grid_quantity cover_of_layer(const wk_grib_code *code)
{
    if (code->surface == ISOBARIC && code->second_surface == GROUND)
        return code->level > 60000 ? WK_GRID_LOW_COVER : WK_GRID_NOTHING;
    if (code->surface == ISOBARIC && code->second_surface == ISOBARIC)
        return fmin(code->level, code->second_level) < 20000   ? WK_GRID_HIGH_COVER
               : fmin(code->level, code->second_level) < 60000 ? WK_GRID_MIDDLE_COVER
                                                               : WK_GRID_LOW_COVER;
    return code->surface == LOW_CLOUD          ? WK_GRID_LOW_COVER
           : code->surface == MIDDLE_CLOUD     ? WK_GRID_MIDDLE_COVER
           : code->surface == HIGH_CLOUD       ? WK_GRID_HIGH_COVER
           : code->surface == CONVECTIVE_CLOUD ? WK_GRID_CONVECTIVE_COVER
                                               : WK_GRID_COVER;
}

/* False for the many other surfaces, such as the tropopause. */
static bool find_level(const wk_grib_code *code, wk_grid_field *field)
{
    const wk_grid_quantity quantity = field->quantity;
    const bool is_layer = code->second_surface == code->surface;
    field->level = code->level;
    if (quantity > WK_GRID_PRESSURE)
        return quantity != WK_GRID_CAPE || code->surface == GROUND || code->centre != NCEP;
    switch (code->surface) {
    case ISOBARIC:
        field->vertical = WK_GRID_PRESSURE_LEVELS;
        return !is_layer;
    case HEIGHT:
        field->vertical = WK_GRID_HEIGHT_LEVELS;
        return !is_layer;
    case ALTITUDE:
        field->vertical = WK_GRID_ALTITUDE_LEVELS;
        return !is_layer;
    case SIGMA:
    case HYBRID:
    case GENERAL:
        field->vertical = WK_GRID_MODEL_LEVELS;
        if (code->surface == SIGMA)
            field->hybrid_share = (float)code->level;
        /* ECMWF keeps its ground on the first level, and DWD gives heights between levels. */
        if (quantity == WK_GRID_ALTITUDE && code->centre == ECMWF && code->level == 1)
            field->vertical = WK_GRID_SURFACE;
        else if (quantity == WK_GRID_ALTITUDE && !is_layer &&
                 (code->surface == GENERAL || code->centre == DWD))
            field->quantity = WK_GRID_FACE;
        return code->surface != SIGMA || (!is_layer && code->level > 0 && code->level <= 1);
    case GROUND:
        /* ECMWF's GRIB 1 has the air at 2 m there. */
        if (quantity == WK_GRID_TEMPERATURE && code->discipline != WK_GRIB_ECMWF_TABLES)
            field->quantity = WK_GRID_SKIN_TEMPERATURE;
        return true;
    default:
        return quantity == WK_GRID_COVER &&
               (code->surface == ATMOSPHERE || code->surface == WHOLE_COLUMN ||
                code->surface == TOP || code->surface == NONE);
    }
}

void wk_grib_identify(const wk_grib_code *code, wk_grid_field *field, bool *is_amount)
{
    const struct parameter *row = parameter_of(code);
    *is_amount = row && row->is_amount;
    if (!row)
        return;
    field->quantity = row->quantity == WK_GRID_COVER ? cover_of_layer(code) : row->quantity;
    field->scale = row->scale;
    if (!find_level(code, field))
        field->quantity = WK_GRID_NOTHING;
    if (field->vertical == WK_GRID_SURFACE)
        field->level = 0;
}

void wk_grib_name_source(const wk_grib_code *code, int process, wk_grid_file *file)
{
    static const struct {
        int centre, process;
        const char *name, *credit;
    } sources[] = {
        {NCEP, 81, "GFS", "NOAA/NCEP"},
        {NCEP, 96, "GFS", "NOAA/NCEP"},
        {NCEP, 83, "HRRR", "NOAA/NCEP"},
        {NCEP, 84, "NAM", "NOAA/NCEP"},
        {NCEP, 105, "RAP", "NOAA/NCEP"},
        {NCEP, 107, "GEFS", "NOAA/NCEP"},
        {NCEP, ANY, "NCEP", "NOAA/NCEP"},
        {NOAA_RESEARCH, ANY, "NOAA", "NOAA"},
        {NSSL, ANY, "MRMS radar", "NOAA/NSSL"},
        {ECMWF, ANY, "ECMWF", "ECMWF"},
        {DWD, ANY, "DWD", "Deutscher Wetterdienst"},
        {34, ANY, "JMA", "JMA"},
        {54, ANY, "ECCC", "ECCC"},
        {74, ANY, "Met Office", "Met Office"},
        {85, ANY, "M\u00e9t\u00e9o-France", "M\u00e9t\u00e9o-France"},
    };
    const char *name = "GRIB";
    for (int i = WK_COUNT(sources) - 1; i >= 0; i--)
        if (sources[i].centre == code->centre &&
            (sources[i].process == ANY || sources[i].process == process)) {
            name = sources[i].name;
            file->credit = sources[i].credit;
        }
    snprintf(file->source, sizeof file->source, "%s",
             code->discipline == 3 ? "infrared satellite" : name);
}
