/* The key=value lists of the --cloud option. */
#ifndef WK_WEATHER_CLOUD_KEYS_H
#define WK_WEATHER_CLOUD_KEYS_H

#include "base/quantity.h"
#include "weather/weather.h"

typedef struct wk_cloud_key {
    const char *name;
    size_t offset; /* of a double in wk_cloud_spec, which is NaN if the key is left out */
    wk_dimension dimension;
    double low, high;
    /* For a value that is a word: turns it into the number, in place of the three above. */
    wk_status (*read_word)(const char *what, const char *text, double *value, wk_error *err);
} wk_cloud_key;

wk_status wk_cloud_keys_parse(const char *text, const wk_cloud_key *keys, int count,
                              wk_cloud_spec *spec, wk_error *err);

/* Takes a name or the WMO's abbreviation. */
wk_status wk_genus_parse(const char *what, const char *text, wk_genus *genus, wk_error *err);

#endif
