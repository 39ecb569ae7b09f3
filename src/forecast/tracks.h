/* Tracks tell which layer of one weather is which of another. Each is a kind of cloud, and a rank
 * among the layers of that kind from the lowest up. Cloud changes its kind by one track fading as
 * another grows. */
#ifndef WK_FORECAST_TRACKS_H
#define WK_FORECAST_TRACKS_H

#include <welkin/weather.h>

/* From low to high. */
typedef enum wk_kind {
    WK_KIND_FOG,
    WK_KIND_RAGS,
    WK_KIND_STRATUS,
    WK_KIND_CUMULUS,
    WK_KIND_STRATOCUMULUS,
    WK_KIND_TOWERS,
    WK_KIND_NIMBOSTRATUS,
    WK_KIND_ALTOCUMULUS,
    WK_KIND_ALTOSTRATUS,
    WK_KIND_STORMS,
    WK_KIND_ANVILS, /* no layer has it: storms are parted as they are drawn */
    WK_KIND_CIRROCUMULUS,
    WK_KIND_CIRRUS,
    WK_KIND_CIRROSTRATUS,
    WK_KIND_COUNT,
} wk_kind;

/* The tracks of clouds that the user adds start here. */
#define WK_TRACKS (1 + WK_KIND_COUNT * WK_MAX_LAYERS)

static inline int wk_track_of(wk_kind kind, int rank)
{
    return 1 + (int)kind * WK_MAX_LAYERS + rank;
}

static inline wk_kind wk_track_kind(int track)
{
    return (wk_kind)((track - 1) / WK_MAX_LAYERS);
}

static inline bool wk_track_is_high(int track)
{
    return wk_track_kind(track) >= WK_KIND_CIRROCUMULUS;
}

/* The layer that all of a kind are drawn from, over ground at sea level; for anvils, their storm.
 */
wk_layer wk_kind_model(wk_kind kind);

/* Gives each layer its track. */
void wk_assign_tracks(wk_weather *weather);

/* The index of a track's layer, or -1. */
int wk_layer_on_track(const wk_weather *weather, int track);

/* What a track holds at one place and time. All but the cover are means over the cover. */
typedef struct wk_tier {
    int track;
    float cover, optical_depth, base_m, top_m, radius_um;
    float fall; /* in any measure */
} wk_tier;

/* With the rate in mm/h as its fall. */
wk_tier wk_tier_of(const wk_layer *layer);

/* Between four cells there are more kinds than in any one of them. */
#define WK_MOST_TIERS (WK_MAX_LAYERS + 3)

/* The tiers over one place. */
typedef struct wk_tiers {
    int count;
    float condensation_m; /* the altitude at which air from the surface saturates; may be NaN */
    wk_tier tiers[WK_MOST_TIERS];
} wk_tiers;

/* Of the layers, whose tracks are known. */
wk_tiers wk_tiers_of(const wk_weather *weather);

/* Low cloud on the condensation level rises and sinks with it. This is by how much. */
float wk_tier_lift_m(const wk_tier *tier, float from_m, float to_m);

/* A weighted mean of skies, of their water, what falls, and the cover of all tiers together. */
typedef struct wk_mixture {
    wk_tier *tiers;
    int count, room;
    float most_covers[2 * WK_MOST_TIERS];
    float open[2]; /* the sky that is to be left by the low tiers, and by the high */
} wk_mixture;

/* Tiers for which there is no room are left out. */
void wk_mixture_start(wk_mixture *mixture, wk_tier *tiers, int room);

/* The weights must sum to 1. condensation_m is the mixture's; NaN leaves all heights. */
void wk_mixture_add(wk_mixture *mixture, const wk_tiers *sky, float weight, float condensation_m);

/* Returns how many tiers there are. */
int wk_mixture_finish(wk_mixture *mixture);

/* The mixture of two, a share of the way from a to b. */
int wk_mix_tiers(const wk_tiers *a, const wk_tiers *b, float share,
                 wk_tier mixed[2 * WK_MOST_TIERS]);

#endif
