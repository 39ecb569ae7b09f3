/* How far the sky as a whole moves from one of an outlook's times to the next. Fronts go with the
 * wind, but the cloud of a mountain or of an afternoon stays while the wind blows through it. So
 * the two skies are matched, and the wind decides only between matches that are about as good. */
#ifndef WK_FORECAST_MOTION_H
#define WK_FORECAST_MOTION_H

#include "forecast/samples.h"

/* About the anchor, from `time` to the next. It is none unless that explains much of the change. */
wk_offset wk_find_motion(wk_samples *samples, int time, const double wind_m_s[2]);

#endif
