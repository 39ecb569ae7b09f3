/* Volumes on one grid at a run of times, from a model or a file, and the cloud between them. */
#ifndef WK_VOLUMES_SERIES_H
#define WK_VOLUMES_SERIES_H

#include "volumes/blend.h"

typedef struct wk_series_desc {
    int count;
    const double *times_s; /* rising; NULL if they are step_s apart */
    double step_s;
    /* How fast each level's pattern travels over the ground: x and y in turn. If NULL, it is
     * guessed from the stills. */
    const double *flow_m_s;
    double drift_m_s[2]; /* at which the last still travels on */
    bool wraps;          /* what leaves by one side enters by the other */

    /* The arrays above must last until release, which may be NULL. */
    wk_status (*read)(void *user, int index, wk_still *out, wk_error *err);
    void (*release)(void *user);
    void *user;
} wk_series_desc;

typedef struct wk_series wk_series;

/* Takes over the still, which is number 0, and calls release, even if it fails. */
wk_status wk_series_create(const wk_series_desc *desc, wk_still first, wk_series **out,
                           wk_error *err);

/* Accepts NULL. */
void wk_series_destroy(wk_series *series);

const wk_volume *wk_series_first(const wk_series *series);

/* From the first still to the last. */
double wk_series_span_s(const wk_series *series);

typedef struct wk_series_moment {
    const wk_volume *volume; /* valid until the next call */
    double offset_m[2];
    double travelled_m[2]; /* by its pattern, since the first still */
} wk_series_moment;

/* The cloud time_s after the first still, whatever was asked for before. Reads at most the two
 * stills around that time, and the second of all if the flow has to be guessed. */
wk_status wk_series_at(wk_series *series, double time_s, wk_series_moment *moment, wk_error *err);

/* For a live frame: the cloud of a time up to a few seconds away, carried to time_s, so that most
 * frames make no new volume. If it repeats it goes with its pattern, and else with its grid. */
wk_status wk_series_near(wk_series *series, double time_s, bool repeats, wk_series_moment *moment,
                         wk_error *err);

#endif
