/* The light of particles, and the air in front of them. */
#ifndef WK_KERNELS_SPLATS_POINTS_H
#define WK_KERNELS_SPLATS_POINTS_H

#include "kernels/view/air.h"
#include "kernels/view/cloud.h"

/* The scaled depth at which the eye sees cloud, on average. */
#define SEEN_DEPTH 0.8f

#define load_point(plane, index) load_run_f(scratch, (plane)*P.splats.point_count + (index))
#define store_point(plane, index, value)                                                           \
    store_run_f(scratch, (plane)*P.splats.point_count + (index), value)

FN void store_point_colour(int plane, vi index, v3 colour)
{
    store_point(plane, index, colour.x);
    store_point(plane + 1, index, colour.y);
    store_point(plane + 2, index, colour.z);
}

/* The camera's ray through a point. */
STRUCT(sight_line)
{
    ray r;
    vf t_m;
};

FN sight_line line_to_point(vi index)
{
    v3 origin = xyz(0.0f, 0.0f, P.view.eye_altitude_m);
    v3 way = v3_of(load_point(POINT_OFFSET, index), load_point(POINT_OFFSET + 1, index),
                   load_point(POINT_OFFSET + 2, index));
    if (P.view.projection == VIEW_MAP) {
        origin = v3_of(way.x, way.y, origin.z);
        way = xyz(0.0f, 0.0f, way.z);
    }
    way.z -= P.view.half_curvature_per_m * (square(way.x) + square(way.y));
    way.z = pick(dot3(way, way) < 1.0f, -1.0f, way.z);
    sight_line line;
    line.t_m = vsqrt(dot3(way, way));
    line.r = ray_from(origin, scaled(way, 1.0f / line.t_m));
    return line;
}

/* The air alone, from the eye to a distance. */
FN air_walk air_before(ray r, vf end_m, vf jitter, vm live)
{
    air_walk haze = air_from(splat(0.0f));
    if (P.sky.model == SKY_DOME)
        haze.radiance = dome_haze(r.direction, ALL_LANES);
    return air_on(haze, r, end_m, splat(1.0f), jitter, live);
}

/* For points of the layer P.job.layer, which the host has taken out of the medium: its shade is
 * already in POINT_SUNLIT. */
FN void shade_points(vi column, vi row)
{
    vi index = row * POINT_ROW + column;
    sight_line line = line_to_point(index);
    v3 p = along(line.r, line.t_m);
    vf jitter = load_point(POINT_JITTER, index);
    vf depth = -vlog(load_point(POINT_SUNLIT, index));
    if (P.medium.layer_count > 1) {
        vf width_m = cloud_detail_m(line.t_m);
        depth +=
            beam_depth_along(ray_from(p, sun_direction_at(p)), splat(0.5f * FAR_M),
                             beam_pace(width_m, 30.0f + width_m, jitter), 0.2f, depth < DARK_DEPTH);
    }
    piece part;
    part.weight = splat(1.0f);
    part.t_m = line.t_m;
    part.depth = splat(SEEN_DEPTH / P.light.view_share[P.job.layer]);
    part.layer = splat_i(P.job.layer);
    store_point_colour(POINT_RADIANCE, index,
                       light_in_shade(part, line.r, depth, jitter, ALL_LANES).scattered);
    vf ground_m = splat(P.terrain.lowest_m);
    if (!TERRAIN_IS_FLAT)
        ground_m = terrain_height_m(p);
    store_point(POINT_GROUND, index, ground_m);
    store_point(POINT_AIR, index, air_at(p.z).extinction.y);
}

/* Both change slowly from place to place, unlike the transmittance and the glow themselves. */
FN void haze_points(vi column, vi row)
{
    vi index = row * POINT_ROW + column;
    sight_line line = line_to_point(index);
    vf end_m = vmax(line.t_m, 100.0f);
    air_walk haze = air_before(line.r, end_m, load_point(POINT_JITTER, index), ALL_LANES);
    v3 through = v3_of(vclamp(haze.through.x, 1.0e-6f, 0.9999999f),
                       vclamp(haze.through.y, 1.0e-6f, 0.9999999f),
                       vclamp(haze.through.z, 1.0e-6f, 0.9999999f));
    v3 depth = v3_of(vlog(through.x), vlog(through.y), vlog(through.z));
    store_point_colour(POINT_HAZE, index, scaled(depth, -1.0f / end_m));
    store_point_colour(POINT_HAZE + 3, index,
                       divide(haze.glow, subtract(grey(splat(1.0f)), through)));
}

#endif
