/* What a live frame showed, for moving its samples on to the next. */
#ifndef WK_LIVE_VANTAGE_H
#define WK_LIVE_VANTAGE_H

#include "render/setup.h"

typedef struct wk_vantage {
    wk_view_params view;
    double eye_m[3]; /* from the anchor, and above sea level */
    double time_s;
    int sky_shift;
    float sun[3];
    double corners_m[WK_MAX_LAYERS][2]; /* of the volumes */
} wk_vantage;

/* All but its sky_shift. */
wk_vantage wk_vantage_of(const wk_setup *frame);

/* Fills in how params->live looks back, for the sheet of the sky or of the ground. */
void wk_vantage_aim_back(const wk_vantage *last, const wk_vantage *now, bool is_sky,
                         wk_params *params);

#endif
