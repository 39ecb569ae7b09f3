/* How much a live frame traces. The effort is that of wk_renderer_set_live_effort. */
#ifndef WK_LIVE_PACE_H
#define WK_LIVE_PACE_H

#include "live/history.h"

/* The share of its samples that a frame must renew to stay true. */
double wk_pace_turnover(const wk_vantage *last, const wk_vantage *now, const wk_setup *frame);

/* Sets the size of the sky's texels. One that changes faster than it can be traced is better
 * blurred than patchy. */
void wk_pace_choose_shift(wk_history *history, const wk_setup *frame, double effort,
                          double turnover);

/* Fills in the budget, and how new samples are placed and blended. */
void wk_pace_set(wk_history *history, const wk_setup *frame, double effort, double turnover,
                 wk_live_params *live);

#endif
