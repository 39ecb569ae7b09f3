/* A copy of a world that outlasts the frame that gave it. */
#ifndef WK_LIVE_SNAPSHOT_H
#define WK_LIVE_SNAPSHOT_H

#include "forecast/cloudscape.h"
#include "live/crew.h"
#include "volumes/volume.h"

/* All zeros is empty. It must not be moved. */
typedef struct wk_snapshot {
    wk_world world;

    /* Terrain, imagery and features are not copied. The world's own sources pass each read on to
     * the user's, as an errand of the crew unless that is NULL. So those are used only within a
     * frame, which must have the same ones. */
    wk_crew *crew;
    wk_terrain_source terrain, users_terrain;
    wk_imagery_source imagery, users_imagery;
    wk_feature_source features, users_features;

    wk_cloudscape cloudscape;
    wk_volume *volumes[WK_MAX_LAYERS];
} wk_snapshot;

wk_status wk_snapshot_take(wk_snapshot *snapshot, const wk_world *world, wk_crew *crew,
                           wk_error *err);

/* Moves its clocks on, and its clouds with them. */
void wk_snapshot_age(wk_snapshot *snapshot, double seconds);

void wk_snapshot_release(wk_snapshot *snapshot);

#endif
