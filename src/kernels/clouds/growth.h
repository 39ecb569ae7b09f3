/* A map between two that were baked for other times, or a little beyond them. */
#ifndef WK_KERNELS_CLOUDS_GROWTH_H
#define WK_KERNELS_CLOUDS_GROWTH_H

#include "kernels/clouds/map.h"

FN void blend_cloud_map(vi column, vi row)
{
    wk_map_growth growth = P.medium.growth;
    row_span here = span_at(row * growth.columns + column);
    vi early = load_span(cloud_maps, growth.early_first, here);
    vi late = load_span(cloud_maps, growth.late_first, here);
    pattern map;
    map.inside_m = lerp(high_of(early), high_of(late), growth.share);
    map.vigour = lerp(vigour_bits(early), vigour_bits(late), growth.share) * PER_VIGOUR_BIT;
    map.fray = lerp(fray_bits(early), fray_bits(late), growth.share) * PER_FRAY_BIT;
    store_span(cloud_maps, growth.first, here, pack_pattern(map));
}

#endif
