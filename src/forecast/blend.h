/* The weather between two others, in time or in place. */
#ifndef WK_FORECAST_BLEND_H
#define WK_FORECAST_BLEND_H

#include <welkin/weather.h>

/* A share of the way from a to b; exactly a at 0 and b at 1, but that layers get their tracks. What
 * only one of them knows is kept, and what cannot be mixed is the nearer one's. out may be either.
 */
void wk_weather_blend(const wk_weather *a, const wk_weather *b, double share, wk_weather *out);

/* Replaces the cloud, but for fog, and what falls, with those that have come from another place. */
void wk_weather_take_sky(wk_weather *weather, const wk_weather *from);

/* Drops the layers that hide least until no more than `room` are left, and sums the cover anew. */
void wk_keep_layers(wk_weather *weather, int room);

#endif
