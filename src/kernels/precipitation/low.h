/* The layer that hugs the ground: blown snow or dust, and patches of fog. */
#ifndef WK_KERNELS_PRECIPITATION_LOW_H
#define WK_KERNELS_PRECIPITATION_LOW_H

#include "kernels/precipitation/rate.h"
#include "kernels/terrain/grids.h"

#define LOW (P.fall.low)

/* Its top lies at most this many times its mean depth above the ground. */
#define LOW_TALLEST 2.4f

FN vf above_ground_m(v3 p)
{
    if (TERRAIN_IS_FLAT)
        return p.z - P.terrain.highest_m;
    return p.z - terrain_height_m(p);
}

/* A column of the layer: even up to half of its top, and thinning to nothing there. */
STRUCT(low_column)
{
    vf extinction_per_m;
    vf top_m;
};

/* Detail smaller than width_m is left out. */
FN low_column low_column_at(v3 p, vf ground_m, vf width_m)
{
    vf x_m = p.x - LOW.moved_m[0];
    vf y_m = p.y - LOW.moved_m[1];
    vf along_m = (x_m * LOW.wind[0] + y_m * LOW.wind[1]) * (1.0f / LOW.stretch);
    vf across_m = y_m * LOW.wind[0] - x_m * LOW.wind[1];
    vf along = along_m * (1.0f / LOW.size_m);
    vf across = across_m * (1.0f / LOW.size_m);
    vf broad = noise_at(0.23f * along, 0.19f * across, 71);
    across += 1.5f * broad;
    vf kept = saturate(1.5f - width_m * (0.7f / LOW.size_m));
    vf fine =
        kept * (noise_at(along, across, 72) + 0.5f * noise_at(2.9f * along, 2.7f * across, 73));
    vf amount = 2.2f * (0.8f * broad + fine) + 1.3f * LOW.fill - 0.3f;
    amount -= LOW.pooling_per_m * vmax(ground_m - P.air.surface_m, 0.0f);
    vf station_m = from_station_m(p);
    amount *= saturate(2.0f * (station_m + 2.0f) / (LOW.clear_m + 1.0f) - 2.0f);

    low_column c;
    /* A sheet that holds the station keeps the visibility, and billows only at its top. */
    c.extinction_per_m =
        LOW.extinction_per_m *
        lerp(vclamp(1.5f * amount, 0.0f, MOST_LOW), 1.0f, saturate(10.0f * LOW.fill - 9.0f)) *
        saturate(3.0f - 3.0f * distance_from_eye_m(p) / LOW.reach_m);
    c.top_m = LOW.depth_m * vclamp(0.5f + amount, 0.3f, LOW_TALLEST);
    return c;
}

FN vf low_profile(low_column c, vf height_m)
{
    return saturate(2.0f - 2.0f * height_m / c.top_m);
}

/* The integral of the profile from the ground up. */
FN vf low_amount_m(low_column c, vf height_m)
{
    vf up = vmin(height_m / c.top_m, 1.0f);
    return c.top_m * (up - square(vmax(up - 0.5f, 0.0f)));
}

/* The mean extinction between two heights. Steps can then be far longer than the layer is deep. */
FN vf low_mean_per_m(low_column c, vf from_m, vf to_m)
{
    vm level = vabs(to_m - from_m) < 0.01f * c.top_m;
    vf mean = (low_amount_m(c, to_m) - low_amount_m(c, from_m)) / pick(level, 1.0f, to_m - from_m);
    return c.extinction_per_m * pick(level, low_profile(c, from_m), mean);
}

#endif
