/* Named weather. */
#ifndef WK_WEATHER_PRESETS_H
#define WK_WEATHER_PRESETS_H

#define WK_DEFAULT_PRESET "fair"

typedef struct wk_preset {
    const char *name;
    const char *report; /* the body of a METAR */
} wk_preset;

/* By its name in any letter case, with any space around it. NULL if there is none. */
const wk_preset *wk_find_preset(const char *text);

#endif
