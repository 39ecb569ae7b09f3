/* Weather that varies in time, and perhaps by place. Every forecast and series becomes one. */
#ifndef WK_FORECAST_OUTLOOK_H
#define WK_FORECAST_OUTLOOK_H

#include "base/geodesy.h"
#include "base/notes.h"

#include <welkin/weather.h>

/* Where the weather is wanted. */
typedef struct wk_outlook_site {
    wk_place place;
    double ground_m; /* the real ground, to which surface weather is carried; NaN for the data's */
    double reach_m;  /* later sites lie up to this far east, west, north and south; 0 if unknown */
} wk_outlook_site;

/* The points of a grid, which are at whole numbers along its two axes. All zeros is none. */
typedef struct wk_outlook_grid {
    /* Goes on beyond the grid's edges. False where it cannot. */
    bool (*locate)(void *user, int time, wk_place place, double index[2]);
    /* Beyond the edges it gives the nearest place on them, and false. */
    bool (*place)(void *user, int time, const double index[2], wk_place *place);
    int period;     /* of the first axis, if it goes around the globe */
    bool has_means; /* the weather at each point is that of its cell, and nothing is finer */
} wk_outlook_grid;

typedef struct wk_outlook {
    /* The weather about a site at times_s[time]: means over a cell, in layers of which every field
     * is known. Fails outside the data, with its range. notes may be NULL. Called from one thread
     * at a time, and thousands of times for one time within 300 km of one place. */
    wk_status (*read)(void *user, int time, wk_outlook_site site, wk_weather *weather,
                      wk_notes *notes, wk_error *err);
    void (*release)(void *user); /* may be NULL */
    void *user;

    char name[96];    /* of the source, for messages and captions: "GFS 0.25" */
    char credit[256]; /* and terms, that must be shown with it; may be empty */
    double issued_s;  /* Unix time; NaN if unknown */

    int time_count;        /* a single time applies for a while on either side */
    const double *times_s; /* rising; between two of them the weather changes evenly */
    int usual_time;        /* which of them a scene takes if it is given none */

    /* How long it applies beyond its ends; 0: not at all, or 3 h for a single time. */
    double hold_s;
    bool is_slow; /* each time takes long to read, so few are read */

    double cell_m; /* the distance over which it varies; 0 if it is the same everywhere */
    wk_outlook_grid grid;
    bool has_place;
    wk_place place;     /* its station, or the middle of its grid */
    double elevation_m; /* there; NaN if unknown */

    /* NULL, or the cloud of a model that resolves it, from a Unix time on. read then gives no
     * layers. */
    struct wk_series *volumes;
    double volumes_start_s;
} wk_outlook;

/* Leaves it all zeros, which it accepts too. */
static inline void wk_outlook_release(wk_outlook *outlook)
{
    if (outlook->release)
        outlook->release(outlook->user);
    *outlook = (wk_outlook){0};
}

#endif
