/* The timelines of some stations, as weather that varies in time and by place. */
#ifndef WK_WEATHER_REPORT_OUTLOOK_H
#define WK_WEATHER_REPORT_OUTLOOK_H

#include "weather/timeline.h"

#define WK_MAX_BLENDED_STATIONS 32

/* An observation speaks for this long on either side: most stations report each hour. */
#define WK_REPORT_HOLD_S 3600.0

/* The times are those of the first timeline. The others join its observations with their own
 * nearest, and all must then have places. Takes the timelines over, unless it fails. */
wk_status wk_report_outlook(wk_timeline *timelines, int count, wk_outlook *outlook, wk_error *err);

/* Gives the terrain's height at the first station, or NaN, in case it has no elevation; and the
 * scene's seed. Does nothing to an outlook of another kind. */
void wk_report_outlook_stand(const wk_outlook *outlook, double ground_m, uint64_t seed);

#endif
