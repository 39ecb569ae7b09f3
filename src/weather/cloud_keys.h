/* The key=value lists of the options --cloud and --aerosol. */
#ifndef WK_WEATHER_CLOUD_KEYS_H
#define WK_WEATHER_CLOUD_KEYS_H

#include "base/quantity.h"
#include "weather/weather.h"

#define WK_MAX_KEY_PATH 1024

typedef enum wk_key_type {
    WK_KEY_NUMBER, /* a double, which is NaN if the key is left out */
    WK_KEY_FILE,   /* a wk_key_file, with its bytes */
    WK_KEY_FIELD,  /* a wk_key_file, read as a volume from the variable of the key's name */
    WK_KEY_LIST,   /* an array of structs; each use of the key adds one */
    WK_KEY_NAME,   /* a string of under item_size bytes, which is empty if the key is left out */
} wk_key_type;

/* Only the path is known when the keys are parsed. The rest is there once the scene is loaded. */
typedef struct wk_key_file {
    char path[WK_MAX_KEY_PATH]; /* empty if the key is left out */
    const char *bytes;          /* followed by a zero */
    size_t size;
    const wk_volume *field;
} wk_key_file;

typedef struct wk_key {
    const char *name;
    size_t offset; /* in the record */
    wk_dimension dimension;
    double low, high;
    /* For a value that is a word: turns it into the number, in place of the three above. */
    wk_status (*read_word)(const char *what, const char *text, double *value, wk_error *err);
    /* Or the words, ending with NULL. The number is the word's index. */
    const char *const *words;

    /* An item of a list is numbers between slashes, in the order of its parts or by their names:
     * box=0/3km/1500 or box=north=3km/east=0. A scene file gives it as a list or a mapping. */
    const struct wk_key *parts;
    int part_count, needed_parts; /* the first needed_parts may not be left out */
    int most_items;
    wk_key_type type;
    size_t item_size, count_offset; /* the latter of an int in the record */
} wk_key;

/* Rows of a table of keys, for the field of a struct. */
#define WK_NUMBER_KEY(key, record, field, unit, from, to)                                          \
    {                                                                                              \
        .name = (key), .offset = offsetof(record, field), .dimension = (unit), .low = (from),      \
        .high = (to)                                                                               \
    }
#define WK_WORD_KEY(key, record, field, word_list)                                                 \
    {                                                                                              \
        .name = (key), .offset = offsetof(record, field), .words = (word_list)                     \
    }
#define WK_SWITCH_KEY(key, record, field)                                                          \
    {                                                                                              \
        .name = (key), .offset = offsetof(record, field), .read_word = wk_read_switch              \
    }
#define WK_FILE_KEY(key, record, field, file_type)                                                 \
    {                                                                                              \
        .name = (key), .offset = offsetof(record, field), .type = (file_type)                      \
    }
#define WK_LIST_KEY(key, record, array, count, part_keys, needed)                                  \
    {                                                                                              \
        .name = (key), .offset = offsetof(record, array), .type = WK_KEY_LIST,                     \
        .parts = (part_keys), .part_count = sizeof(part_keys) / sizeof(wk_key),                    \
        .needed_parts = (needed), .item_size = sizeof((record *)0)->array[0],                      \
        .most_items = sizeof((record *)0)->array / sizeof((record *)0)->array[0],                  \
        .count_offset = offsetof(record, count)                                                    \
    }

static inline bool wk_key_is_file(const wk_key *key)
{
    return key->type == WK_KEY_FILE || key->type == WK_KEY_FIELD;
}

typedef struct wk_key_table {
    const wk_key *keys;
    int count;
    void *record;
} wk_key_table;

/* A key that several tables have goes to the first of them. */
wk_status wk_key_tables_parse(const char *option, const char *text, const wk_key_table *tables,
                              int table_count, wk_error *err);

wk_status wk_keys_parse(const char *option, const char *text, const wk_key *keys, int count,
                        void *record, wk_error *err);

/* In any letter case, with _ for -. NULL if there is none. */
const wk_key *wk_key_named(const wk_key *keys, int count, const char *name);

/* 1 for 1, yes or true; 0 for their opposites. */
wk_status wk_read_switch(const char *what, const char *text, double *value, wk_error *err);

/* Takes a name or the WMO's abbreviation. */
wk_status wk_genus_parse(const char *what, const char *text, wk_genus *genus, wk_error *err);

#endif
