/* How far one world is from another, as a set-up sees it. */
#ifndef WK_LIVE_MARKS_H
#define WK_LIVE_MARKS_H

#include "render/setup.h"

#define WK_WEATHER_MARKS (16 + 12 * WK_MAX_LAYERS)

typedef struct wk_marks {
    uint64_t ground, sky; /* hashes of what cannot change by degrees */
    double eye_m[3];      /* from the anchor, and above sea level */
    double height_m;      /* above the ground */
    double time_s;
    double lasting_s;                 /* for how long its clouds keep their shapes */
    double sun[3];                    /* toward it */
    double weather[WK_WEATHER_MARKS]; /* each in units that a picture would just show */
} wk_marks;

/* Of a set-up that has been begun. */
wk_marks wk_marks_of(const wk_setup *setup);

/* Up to about 1, a set-up for either world makes a true picture of the other. INFINITY if they
 * differ in kind. */
double wk_marks_gap(const wk_marks *a, const wk_marks *b);

/* The same for the eye alone. */
double wk_marks_eye_gap(const wk_marks *a, const wk_marks *b);

/* `now`, once the eye, the clock and the sun have gone on for so many frames as they came from
 * `before`. */
wk_marks wk_marks_ahead(const wk_marks *before, const wk_marks *now, double frames);

#endif
