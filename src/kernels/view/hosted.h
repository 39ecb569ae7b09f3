/* Where kernels meet a host. Columns and rows are those of its whole picture, from the top. */
#ifndef WK_KERNELS_VIEW_HOSTED_H
#define WK_KERNELS_VIEW_HOSTED_H

#include "kernels/sky/air.h"

/* No land is lower. A host's ray that went on would find air denser than any. */
#define DEEPEST_M (-1000.0f)

FN vi hosted_index(int plane, vi column, vi row)
{
    return (plane * P.host.height + row) * P.host.width + column;
}

/* Metres along a pixel's ray to what the host has drawn there, or to the end of the air if that is
 * nearer; FAR_M where it has nothing. */
FN vf host_depth_m(ray r, vi column, vi row)
{
    int form = P.host.depth_form;
    if (!is_hosted(HOST_FRAME) || form == DEPTH_NONE)
        return splat(FAR_M);
    if (P.host.is_bottom_up != 0)
        row = P.host.height - 1 - row;
    vf value = load_f(hosted, hosted_index(HOSTED_DEPTH, column, row));
    /* By the bits, as a GPU need not compare NaN. */
    vm drawn = both(as_int(value) >= 0, as_int(value) < as_int(splat(FAR_M)));
    drawn = both(drawn, value != P.host.depth_empty);
    vf depth_m = pick(drawn, value, 0.5f);
    if (form == DEPTH_RECIPROCAL)
        depth_m = 1.0f / vmax(vabs(depth_m - P.host.depth_empty) * P.host.depth_slope +
                                  P.host.depth_offset,
                              1.0f / FAR_M);
    if (form == DEPTH_EXPONENT)
        depth_m = vexp2(vmin(depth_m, 1.0f) * P.host.depth_slope) + P.host.depth_offset;
    if (form != DEPTH_DISTANCE)
        depth_m = depth_m / vmax(dot3(r.direction, xyz_of(P.view.forward)), 1.0e-6f);
    vf sunk_m = stretch_below(r, splat(DEEPEST_M)).from_m;
    depth_m = vmin(vmin(depth_m, air_end_m(r)), pick(sunk_m > 0.0f, sunk_m, FAR_M));
    return pick(drawn, vclamp(depth_m, 0.0f, 0.5f * FAR_M), FAR_M);
}

/* Where a ray ends, given our ground and the host's depth. If the ground is the host's and it has
 * drawn none, that is on the level of the lowest. */
FN vf with_host_m(ray r, vf ground_m, vf host_m)
{
    if (!is_hosted(HOST_GROUND))
        return vmin(ground_m, host_m);
    vf level_m = stretch_below(r, splat(P.terrain.lowest_m)).from_m;
    return pick(either(host_m < FAR_M, level_m < 0.0f), host_m, level_m);
}

/* Whether what lies at that end, and gets the sighting's of_ground, is the host's to draw. */
FN vm is_hosts(vf end_m, vf host_m)
{
    if (is_hosted(HOST_GROUND))
        return ALL_LANES;
    return host_m < 1.00001f * end_m + 1.0e-6f;
}

FN vi hosted_word(vf radiance, vf transmittance)
{
    vu bits = to_unsigned(as_int(vmax(radiance, 0.0f))) << 1;
    vi root = to_int(vsqrt(saturate(transmittance)) * scalar_float(HOSTED_ROOT_MOST) + 0.5f);
    return (to_signed(bits + 0x800u) & ~HOSTED_ROOT_MOST) | root;
}

/* The radiance is that under a sun of irradiance 1, as in all kernels. */
FN void store_hosted(vi column, vi row, v3 radiance, v3 transmittance)
{
    radiance = multiply(radiance, xyz_of(P.view.unit));
    store_i(hosted, hosted_index(0, column, row), hosted_word(radiance.x, transmittance.x));
    store_i(hosted, hosted_index(1, column, row), hosted_word(radiance.y, transmittance.y));
    store_i(hosted, hosted_index(2, column, row), hosted_word(radiance.z, transmittance.z));
}

#endif
