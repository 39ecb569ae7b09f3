/* What falls or blows, as the path tracer reads it. */
#ifndef WK_KERNELS_PRECIPITATION_PATH_H
#define WK_KERNELS_PRECIPITATION_PATH_H

#include "kernels/precipitation/low.h"

STRUCT(matter_reading)
{
    vf extinction_per_m;
    vi matter; /* drawn in proportion to its extinction */
    vf clear_m;
};

/* u is even from 0 to 1. */
FN matter_reading read_matter(v3 p, vf u, vm live)
{
    fall f = fall_at(p, live);
    f.extinction_per_m *= P.fall.seen_share;
    f.drops_per_m *= P.fall.seen_share;
    matter_reading found;
    found.extinction_per_m = f.extinction_per_m;
    found.clear_m = f.clear_m;
    if (uses(FEATURE_LOW_LAYER)) {
        vf height_m = above_ground_m(p);
        vf away_m = distance_from_eye_m(p);
        vf clear_m = vmax(0.7f * (height_m - LOW_TALLEST * LOW.depth_m), away_m - LOW.reach_m);
        found.clear_m = vmin(found.clear_m, vmax(clear_m, 0.0f));
        if (some(both(live, clear_m < 0.0f))) {
            low_column column = low_column_at(p, p.z - height_m, 0.02f * away_m);
            found.extinction_per_m += column.extinction_per_m * low_profile(column, height_m);
        }
    }
    vf place_per_m = u * found.extinction_per_m;
    found.matter = pick_i(place_per_m < f.drops_per_m, MATTER_DROPS,
                          pick_i(place_per_m < f.extinction_per_m, MATTER_FLAKES, MATTER_LOW));
    return found;
}

#endif
