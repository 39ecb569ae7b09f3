/* The key=value lists of the options --cloud and --aerosol. */
#ifndef WK_WEATHER_CLOUD_KEYS_H
#define WK_WEATHER_CLOUD_KEYS_H

#include "base/quantity.h"
#include "weather/weather.h"

typedef struct wk_key {
    const char *name;
    size_t offset; /* of a double in the record, which is NaN if the key is left out */
    wk_dimension dimension;
    double low, high;
    /* For a value that is a word: turns it into the number, in place of the three above. */
    wk_status (*read_word)(const char *what, const char *text, double *value, wk_error *err);
} wk_key;

wk_status wk_keys_parse(const char *option, const char *text, const wk_key *keys, int count,
                        void *record, wk_error *err);

/* Takes a name or the WMO's abbreviation. */
wk_status wk_genus_parse(const char *what, const char *text, wk_genus *genus, wk_error *err);

#endif
