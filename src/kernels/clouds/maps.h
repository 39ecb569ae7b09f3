/* Bakes the layers' maps, and finds the thresholds that give each its cover. */
#ifndef WK_KERNELS_CLOUDS_MAPS_H
#define WK_KERNELS_CLOUDS_MAPS_H

#include "kernels/clouds/forms.h"
#include "kernels/common/nest.h"

/* Ground counts as covered beneath this optical depth. */
#define COVERED_DEPTH 0.1f
#define COVER_SPACING_M 1370.0f
#define COVER_HEIGHTS 20

FN void bake_cloud_map(vi column, vi row)
{
    int index = P.job.layer;
    wk_nest nest = P.medium.nest;
    v3 p = nest_point(nest, splat_i(P.job.level), column, row);
    pattern map =
        pattern_at(LAYER, p.x + nest.eye_x_m, p.y + nest.eye_y_m, nest_blur_m(nest, p.x, p.y));
    store_run(cloud_maps, LAYER.map_first + (P.job.level * nest.size + row) * nest.size + column,
              pack_two(map.inside_m - LAYER.threshold_m, map.vigour));
}

/* For columns spread around the anchor: the threshold at which each is just covered. */
FN void find_cover_thresholds(vi column, vi row)
{
    int index = P.job.layer;
    vu hash = hash_point(column, row, splat_i(1));
    vf x_m = (to_float(column - COVER_SIDE / 2) + random_part(hash, 0)) * COVER_SPACING_M;
    vf y_m = (to_float(row - COVER_SIDE / 2) + random_part(hash, 1)) * COVER_SPACING_M;

    /* Heights crowd toward the base, where clouds are widest. */
    pattern maps[COVER_HEIGHTS];
    for (int k = 0; k < COVER_HEIGHTS; k++) {
        float up = (scalar_float(k) + 0.5f) / scalar_float(COVER_HEIGHTS);
        float upwind_m = LAYER.lean * LAYER.depth_m * up * up;
        maps[k] = pattern_at(LAYER, x_m - upwind_m * LAYER.wind[0], y_m - upwind_m * LAYER.wind[1],
                             splat(32.0f));
    }
    float range_m = 2.0f * LAYER.element_m + 1000.0f;
    vf threshold_m = maps[0].inside_m;
    for (int i = 0; i < 13; i++) {
        vf depth = splat(0.0f);
        for (int k = 0; k < COVER_HEIGHTS; k++) {
            float up = (scalar_float(k) + 0.5f) / scalar_float(COVER_HEIGHTS);
            pattern map = maps[k];
            map.inside_m -= threshold_m;
            v3 p = xyz(x_m, y_m, LAYER.base_m + LAYER.depth_m * up * up);
            depth += cloud_from_map(index, map, p, splat(0.0f), ALL_LANES).extinction_per_m *
                     (2.0f * up * LAYER.depth_m / scalar_float(COVER_HEIGHTS));
        }
        range_m *= 0.5f;
        threshold_m += pick(depth > COVERED_DEPTH, range_m, -range_m);
    }
    store_f(scratch, row * COVER_SIDE + column, threshold_m);
}

#endif
