/* Bakes a layer's map, and probes its pattern for the thresholds that give it its cover. */
#ifndef WK_KERNELS_CLOUDS_MAPS_H
#define WK_KERNELS_CLOUDS_MAPS_H

#include "kernels/clouds/forms.h"
#include "kernels/clouds/patterns.h"

FN spot spot_at(v3 p, vf blur_m)
{
    spot s;
    s.x_m = p.x;
    s.y_m = p.y;
    s.blur_m = blur_m;
    return s;
}

FN pattern above_threshold(int index, spot s)
{
    pattern map = pattern_at(index, s);
    vf threshold_m = splat(PATTERN.threshold_m);
    wk_plot plot = PATTERN.thresholds;
    if (plot.side > 0) {
        /* The plot jumps by a cell as it follows the eye, so its rim must not count. */
        float rim_m = (0.5f * scalar_float(plot.side) - 2.0f) * plot.cell_m;
        vf far = smooth_step(rim_m - 2.0f * plot.cell_m, rim_m, vmax(vabs(s.x_m), vabs(s.y_m)));
        threshold_m = lerp(plot_at(plot, 0, s), threshold_m, far);
    }
    map.inside_m -= threshold_m;
    if (LAYER.least_m > 0.0f)
        map.inside_m =
            0.5f * (map.inside_m + vsqrt(square(map.inside_m) + LAYER.least_m * LAYER.least_m)) +
            LAYER.least_m;
    return map;
}

FN void bake_cloud_map(vi column, vi row)
{
    int index = P.job.layer;
    wk_nest nest = LAYER.nest;
    v3 p = nest_point(nest, splat_i(P.job.level), column, row);
    store_run(cloud_maps, LAYER.map_first + (P.job.level * nest.size + row) * nest.size + column,
              pack_pattern(above_threshold(index, spot_at(p, nest_blur_m(nest, p.x, p.y)))));
}

/* Probes are scattered in their cells, so that they do not keep step with a pattern. */
FN v3 probe_point(vi column, vi row)
{
    wk_plot plot = PATTERN.probes;
    vu hash = hash_point(column + plot.column, row + plot.row, splat_i(1));
    return xyz(plot.east_m + (to_float(column) + random_part(hash, 0)) * plot.cell_m,
               plot.north_m + (to_float(row) + random_part(hash, 1)) * plot.cell_m, 0.0f);
}

FN void probe_pattern(vi column, vi row)
{
    pattern map =
        pattern_at(P.job.layer, spot_at(probe_point(column, row), splat(PATTERN.probe_blur_m)));
    store_f(scratch, PROBES_FIRST + row * PATTERN.probes.side + column, map.inside_m);
}

/* The optical depth of columns. */
FN void probe_depths(vi column, vi row)
{
    int index = P.job.layer;
    v3 p = probe_point(column, row);
    float slab_m = LAYER.top_m - LAYER.bottom_m;
    float share = 1.0f / scalar_float(PATTERN.heights);
    pattern map;
    map.inside_m = splat(0.0f);
    map.vigour = splat(0.0f);
    map.fray = splat(0.0f);
    vf depth = splat(0.0f);
    for (int k = 0; k < PATTERN.heights; k++) {
        /* Heights crowd toward the base, where clouds are widest; but streaks hang from the top. */
        float up = (scalar_float(k) + 0.5f) * share;
        p.z = splat(LAYER.bottom_m + slab_m * up * up);
        if (LAYER.form == FORM_STREAKS)
            p.z = LAYER.top_m + LAYER.bottom_m - p.z;
        if (k == 0 || LAYER.form == FORM_STREAKS || (LAYER.lean != 0.0f && (k & 7) == 4))
            map = above_threshold(index,
                                  spot_at(place_on_map(index, p), splat(PATTERN.probe_blur_m)));
        depth += cloud_from_map(index, map, p, splat(0.0f), ALL_LANES).extinction_per_m *
                 (2.0f * up * slab_m * share);
    }
    store_f(scratch, PROBES_FIRST + row * PATTERN.probes.side + column, depth);
}

#endif
