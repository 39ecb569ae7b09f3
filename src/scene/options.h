/* The private side of the option table: how each value is read, and where it goes. */
#ifndef WK_SCENE_OPTIONS_H
#define WK_SCENE_OPTIONS_H

#include "base/quantity.h"
#include "scene/settings.h"

#include <welkin/scene.h>

#define WK_MAX_PARTS 3

typedef enum wk_part_type {
    WK_PART_NONE,
    /* These fill a double, or a struct that starts with one. */
    WK_PART_QUANTITY,
    WK_PART_QUANTITY_OR_AUTO, /* auto is NaN */
    WK_PART_LATITUDE,
    WK_PART_LONGITUDE,
    WK_PART_HEIGHT, /* wk_height */
    WK_PART_TIME,
    /* These fill what the comment says. */
    WK_PART_TEXT,      /* const char * */
    WK_PART_WORD,      /* int: its index in the option's words */
    WK_PART_WORD_SET,  /* unsigned: a bit for each */
    WK_PART_PHASE,     /* wk_phase_choice */
    WK_PART_COLOUR,    /* double[3]: linear Rec. 709 */
    WK_PART_AEROSOL,   /* wk_aerosol */
    WK_PART_LIGHTNING, /* wk_lightning_spec */
    WK_PART_CLOUD,     /* wk_cloud_list */
} wk_part_type;

/* One of the comma-separated parts of a value. */
typedef struct wk_option_part {
    wk_part_type type;
    size_t offset;    /* in wk_settings */
    const char *name; /* for messages and for mappings in scene files; NULL for an only part */
    wk_dimension dimension;
    double low, high;
} wk_option_part;

typedef struct wk_option_row {
    wk_option option;
    wk_option_part parts[WK_MAX_PARTS];
    bool last_part_is_optional;
    const char *separators; /* of the parts; NULL: a comma */
    const char *rival;      /* an option that says the same thing in another way */
    /* What else the parts must satisfy together: the expectation that they fail, or NULL. */
    const char *(*check)(const wk_settings *settings);
    bool (*is_inline)(const char *value); /* true for a value that is not a file's name */
} wk_option_row;

typedef enum wk_terrain_kind {
    WK_TERRAIN_FLAT,
    WK_TERRAIN_BUILTIN,
    WK_TERRAIN_AUTO,
    WK_TERRAIN_FILE, /* or a source that the caller gave */
} wk_terrain_kind;

/* What a value of the option "terrain" stands for. */
wk_terrain_kind wk_terrain_kind_of(const char *value);

/* NULL past the last row. */
const wk_option_row *wk_option_row_at(int index);

wk_status wk_option_row_find(const char *name, const wk_option_row **out, wk_error *err);

int wk_option_part_count(const wk_option_row *row);

bool wk_option_names_file(const wk_option_row *row, const char *value);

/* The spelling of a choice, such as "draft" for "quality" and WK_QUALITY_DRAFT. */
const char *wk_option_word(const char *name, int index);

/* Every number NaN, and all else zero. */
wk_settings wk_settings_blank(void);

/* value has no spaces around it, and settings may keep a pointer to it. */
wk_status wk_option_parse(const wk_option_row *row, const char *value, wk_settings *settings,
                          wk_error *err);

#endif
