/* The index of a scene's gridded files: a list of fields, each of one quantity at one level and
 * time. A reader fills it without decoding anything, and later decodes the parts that are wanted.
 */
#ifndef WK_IO_GRIDS_FIELD_H
#define WK_IO_GRIDS_FIELD_H

#include "base/room.h"
#include "io/grids/map.h"
#include "io/weather_file.h"

/* In SI units, with covers and shares from 0 to 1. What falls is in mm, or mm/s. At the surface,
 * the altitude is the ground's and the cover is the total. */
typedef enum wk_grid_quantity {
    WK_GRID_NOTHING,
    WK_GRID_COVER,
    WK_GRID_LIQUID,
    WK_GRID_ICE,
    WK_GRID_HUMIDITY,
    WK_GRID_VAPOUR, /* specific humidity */
    WK_GRID_DEWPOINT,
    WK_GRID_RAIN_WATER,
    WK_GRID_SNOW_WATER,
    WK_GRID_TEMPERATURE,
    WK_GRID_WIND_X,
    WK_GRID_WIND_Y,
    WK_GRID_ALTITUDE,
    WK_GRID_FACE, /* the altitude between a level and the one numbered before it */
    WK_GRID_PRESSURE,
    /* The rest have no levels. */
    WK_GRID_LOG_PRESSURE,
    WK_GRID_SKIN_TEMPERATURE,
    WK_GRID_LOW_COVER,
    WK_GRID_MIDDLE_COVER,
    WK_GRID_HIGH_COVER,
    WK_GRID_CONVECTIVE_COVER,
    WK_GRID_FALL,
    WK_GRID_STEADY_FALL,
    WK_GRID_CONVECTIVE_FALL,
    WK_GRID_SNOW_FALL,
    WK_GRID_SNOW_SHARE,
    WK_GRID_SNOW_DEPTH,
    WK_GRID_SNOW_MASS,
    WK_GRID_VISIBILITY,
    WK_GRID_CAPE,
    WK_GRID_BOUNDARY_LAYER,
    WK_GRID_MODEL_ECHO,
    /* The rest are observed. */
    WK_GRID_ECHO,
    WK_GRID_RADAR_FALL, /* in mm/h */
    WK_GRID_BRIGHTNESS,
    WK_GRID_CLEAR_SKY, /* a brightness, of which only the warmest of each large block is kept */
    WK_GRID_QUANTITIES
} wk_grid_quantity;

typedef struct wk_grid_meaning {
    const char *name, *unit; /* the unit is one that UDUNITS knows */
    float least, most;       /* that is possible */
} wk_grid_meaning;

extern const wk_grid_meaning wk_grid_meanings[WK_GRID_QUANTITIES];

static inline bool wk_grid_is_fall(wk_grid_quantity quantity)
{
    return quantity >= WK_GRID_FALL && quantity <= WK_GRID_SNOW_FALL;
}

typedef enum wk_grid_vertical {
    WK_GRID_SURFACE,
    WK_GRID_PRESSURE_LEVELS,
    WK_GRID_MODEL_LEVELS,
    WK_GRID_HEIGHT_LEVELS, /* above the ground */
    WK_GRID_ALTITUDE_LEVELS,
    WK_GRID_VERTICALS
} wk_grid_vertical;

typedef enum wk_grid_statistic {
    WK_GRID_INSTANT,
    WK_GRID_MEAN,
    WK_GRID_SUM,
} wk_grid_statistic;

/* Columns and rows. On a grid that closes, the columns go on past the last to the first. */
typedef struct wk_grid_part {
    int first[2], count[2];
} wk_grid_part;

#define WK_GRID_ADDRESS_WORDS 6

typedef struct wk_grid_field {
    wk_grid_quantity quantity;
    wk_grid_vertical vertical;
    wk_grid_statistic statistic;
    bool follows_grid; /* a wind along x and y, rather than east and north */
    bool is_counts;    /* a brightness with no calibration */
    double level;      /* Pa, metres or a model level's number */
    /* A hybrid level's pressure is pa + share times the surface's. Both are 0 if it is not one. */
    float hybrid_pa, hybrid_share;
    double start_s, end_s, run_s; /* NaN for a field that never changes, and for an unknown run */
    double scale, offset;         /* turn what is decoded into the quantity's unit */
    wk_grid_map *map;
    int file, order;
    int64_t address[WK_GRID_ADDRESS_WORDS]; /* in the file; its meaning is the reader's */

    /* What is loaded: a part of the grid of blocks, whose values are their points' means. */
    float *values;
    wk_grid_part part;
    int block, last_time;
} wk_grid_field;

typedef struct wk_grid_index wk_grid_index;

typedef struct wk_grid_reader {
    bool (*recognises)(const wk_weather_file *file);
    /* Adds the file's fields. Messages leave out the file's name. */
    wk_status (*survey)(wk_grid_index *index, int file, wk_error *err);
    /* Row by row, with NaN for what is missing. */
    wk_status (*decode)(wk_grid_index *index, const wk_grid_field *field, wk_grid_part part,
                        float *values, wk_error *err);
    void (*rest)(wk_grid_index *index); /* after surveying or decoding; may be NULL */
    bool is_reentrant;                  /* it can decode several fields at once */
} wk_grid_reader;

extern const wk_grid_reader wk_grib_reader, wk_gini_reader, wk_netcdf_reader;

typedef struct wk_grid_file {
    char *name, *path; /* as given, and absolute; path is NULL if the file is in bytes */
    char *bytes;
    size_t size;
    const wk_grid_reader *reader;
    int netcdf_id;      /* 0 while it is closed */
    char source[40];    /* "GFS" */
    const char *credit; /* may be NULL */
} wk_grid_file;

struct wk_grid_index {
    wk_grid_file *files;
    int file_count;
    wk_grid_map *maps;
    wk_room room; /* of the fields */
    int field_count;
    int threads;
    double reach_m; /* about the camera, of what is loaded */

    wk_notes *notes;  /* while files are surveyed */
    bool is_listing;  /* the readers are to name every variable, for a message */
    char listed[200]; /* their names */
};

static inline wk_grid_field *wk_grid_fields(const wk_grid_index *index)
{
    return index->room.items;
}

/* Finds the map with that key, or else adds a blank one, to be filled in and finished. */
wk_status wk_grid_index_map(wk_grid_index *index, uint64_t key, wk_grid_map **map, bool *is_new,
                            wk_error *err);

/* Keeps the field if it can be of use. */
wk_status wk_grid_index_add(wk_grid_index *index, wk_grid_field field, wk_error *err);

void wk_grid_index_list(wk_grid_index *index, const char *name);

/* Adds the line unless the list has it. */
void wk_grid_note(wk_note_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Takes the files' bytes, and surveys them. Free the index even after a failure. */
wk_status wk_grid_index_open(const wk_weather_files *files, wk_grid_index *index, wk_error *err);

/* Fails with what the files have. */
wk_status wk_grid_index_refuse(wk_grid_index *index, const char *need, wk_error *err);

void wk_grid_index_free(wk_grid_index *index);

#endif
