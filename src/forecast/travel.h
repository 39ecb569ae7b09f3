/* How far each kind of cloud has drifted: the integral of its wind about the anchor, from an epoch.
 * The epoch is one of the outlook's times, and the same for many, so that stills agree with films.
 */
#ifndef WK_FORECAST_TRAVEL_H
#define WK_FORECAST_TRAVEL_H

#include "forecast/source.h"
#include "forecast/tracks.h"

/* East and north, by kind. */
typedef struct wk_leg {
    double velocity_m_s[WK_KIND_COUNT][2];
    double drift_m[WK_KIND_COUNT][2];
    double steering_m_s[2]; /* the wind of all cloud together */
} wk_leg;

/* All zeros is valid. */
typedef struct wk_travel {
    int epoch;
    wk_leg *legs; /* at the outlook's times, from the epoch on */
    int count, room;
} wk_travel;

int wk_epoch_of(const wk_outlook *outlook, int time);

/* Afterwards legs[0] is that of the epoch, which must not be later than `when`. */
wk_status wk_travel_to(wk_travel *travel, const wk_source *source, int epoch, wk_when when,
                       wk_leg *now, wk_error *err);

#endif
