/* Bakes a layer's map, and probes its pattern for the thresholds that give it its cover. */
#ifndef WK_KERNELS_CLOUDS_MAPS_H
#define WK_KERNELS_CLOUDS_MAPS_H

#include "kernels/clouds/forms.h"
#include "kernels/clouds/patterns.h"
#include "kernels/clouds/spread.h"

FN spot spot_at(v3 p, vf blur_m)
{
    spot s;
    s.x_m = p.x;
    s.y_m = p.y;
    s.blur_m = blur_m;
    return s;
}

FN vf threshold_at(int index, spot s)
{
    wk_plot plot = PATTERN.thresholds;
    if (plot.side == 0)
        return splat(PATTERN.threshold_m);
    if (is_varied(index))
        return plot_at(plot, 0, s);
    /* The plot jumps by a cell as it follows the eye, so its rim must not count. */
    float rim_m = (0.5f * scalar_float(plot.side) - 2.0f) * plot.cell_m;
    vf far = smooth_step(rim_m - 2.0f * plot.cell_m, rim_m, vmax(vabs(s.x_m), vabs(s.y_m)));
    return lerp(plot_at(plot, 0, s), splat(PATTERN.threshold_m), far);
}

FN vf without_gaps_m(vf inside_m, float least_m)
{
    return 0.5f * (inside_m + vsqrt(square(inside_m) + least_m * least_m)) + least_m;
}

FN pattern above_threshold(int index, spot s)
{
    vf threshold_m = threshold_at(index, s);
    pattern map;
    map.inside_m = splat(0.0f);
    map.vigour = splat(0.0f);
    map.fray = splat(0.0f);
    if (!is_varied(index) || some(threshold_m < PATTERN.clear_m))
        map = pattern_at(index, s);
    if (is_varied(index)) {
        vm is_clear = threshold_m >= PATTERN.clear_m;
        vf open_m = map.inside_m - vmax(threshold_m, PATTERN.closing_m);
        vf closed = saturate((PATTERN.closing_m - threshold_m) / PATTERN.closed_least_m);
        map.inside_m = pick(is_clear, splat(PATTERN.closing_m - PATTERN.clear_m),
                            lerp(open_m, without_gaps_m(open_m, PATTERN.closed_least_m), closed));
        map.vigour = pick(is_clear, 0.0f, map.vigour);
        map.fray = pick(is_clear, 0.0f, map.fray);
        return map;
    }
    map.inside_m -= threshold_m;
    if (LAYER.least_m > 0.0f)
        map.inside_m = without_gaps_m(map.inside_m, LAYER.least_m);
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
FN v3 probe_point(vi column, vi row, int number)
{
    wk_plot plot = PATTERN.probes;
    vu hash = hash_point(column + plot.column, row + plot.row, splat_i(1 + number));
    return xyz(plot.east_m + (to_float(column) + random_part(hash, 0)) * plot.cell_m,
               plot.north_m + (to_float(row) + random_part(hash, 1)) * plot.cell_m, 0.0f);
}

FN void probe_pattern(vi column, vi row)
{
    pattern map =
        pattern_at(P.job.layer, spot_at(probe_point(column, row, 0), splat(PATTERN.probe_blur_m)));
    store_f(scratch, PROBES_FIRST + row * PATTERN.probes.side + column, map.inside_m);
}

/* The optical depth of columns. */
FN void probe_depths(vi column, vi row)
{
    int index = P.job.layer;
    v3 p = probe_point(column, row, 0);
    float slab_m = LAYER.top_m - LAYER.bottom_m;
    float share = 1.0f / scalar_float(PATTERN.heights);
    pattern map;
    map.inside_m = splat(0.0f);
    map.vigour = splat(0.0f);
    map.fray = splat(0.0f);
    vf depth = splat(0.0f);
    vm counts = ALL_LANES;
    if (is_varied(index))
        counts = threshold_at(index, spot_at(p, splat(0.0f))) < PATTERN.clear_m;
    for (int k = 0; k < PATTERN.heights && some(counts); k++) {
        /* Heights crowd toward the base, where clouds are widest; but streaks hang from the top. */
        float up = (scalar_float(k) + 0.5f) * share;
        if (PATTERN.reads_map != 0)
            p = probe_point(column, row, k);
        p.z = splat(LAYER.bottom_m + slab_m * up * up);
        if (LAYER.form == FORM_STREAKS)
            p.z = LAYER.top_m + LAYER.bottom_m - p.z;
        if (PATTERN.reads_map != 0) {
            v3 place = place_on_map(index, p);
            map = map_at(index, place.x, place.y, ALL_LANES);
        } else if (k == 0 || LAYER.form == FORM_STREAKS || (LAYER.lean != 0.0f && (k & 7) == 4)) {
            map = above_threshold(index,
                                  spot_at(place_on_map(index, p), splat(PATTERN.probe_blur_m)));
        }
        depth += cloud_from_map(index, map, p, splat(0.0f), ALL_LANES).extinction_per_m *
                 (2.0f * up * slab_m * share);
    }
    /* The cover that is wanted of anvils is that of the whole storm. */
    if (uses(FEATURE_VARIED) && PATTERN.towers > 0 && PATTERN.reads_map == 0)
        depth += pick(map_at(PATTERN.towers - 1, p.x, p.y, ALL_LANES).inside_m > 0.0f,
                      splat(1.0e4f), 0.0f);
    store_f(scratch, PROBES_FIRST + row * PATTERN.probes.side + column, pick(counts, depth, 0.0f));
}

#endif
