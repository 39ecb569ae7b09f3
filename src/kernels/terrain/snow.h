/* Snow on the ground: the season's, and the fresh snow of the weather. */
#ifndef WK_KERNELS_TERRAIN_SNOW_H
#define WK_KERNELS_TERRAIN_SNOW_H

#include "kernels/terrain/mottle.h"

#define SNOW_ALBEDO xyz(0.8f, 0.82f, 0.85f)
#define FRESH_SNOW_ALBEDO xyz(0.88f, 0.9f, 0.93f)

/* What stands out of snow is dead grass, dusted and lit from below. */
#define STALK_ALBEDO xyz(0.25f, 0.21f, 0.15f)

/* How far above the snow line a place is, as the snow finds it: it lasts in hollows, and on slopes
 * that face away from the sun. */
FN vf above_snow_line_m(surface s, v3 normal, mottle m)
{
    return s.ground.value - P.terrain.climate.snow_line_m + 800.0f * (s.kind.hollow - 0.5f) +
           350.0f * normal.y * P.terrain.climate.poleward + 260.0f * m.patches + 110.0f * m.clumps +
           15.0f * m.grain.value;
}

/* Summer snow is coarse, and dirty near its lower edge. Far above it lie glaciers, which break into
 * crevasses along the contours where they steepen. */
FN v3 snow_albedo(v3 p, vf above_m, vf steep, mottle m, vf footprint_m)
{
    vf clean = saturate(above_m * (1.0f / 900.0f) + 0.7f * m.patches + 0.5f * m.clumps);
    v3 albedo = lerp3(SNOW_ALBEDO, lerp3(xyz(0.42f, 0.42f, 0.42f), xyz(0.66f, 0.68f, 0.71f), clean),
                      P.terrain.climate.leaf);
    /* Wind packs it into drifts. */
    albedo = scaled(albedo, 0.95f + 0.09f * m.grain.value + 0.07f * m.clumps);
    vf broken = smooth_step(400.0f, 1000.0f, above_m) * smooth_step(0.2f, 0.55f, steep) *
                smooth_step(-0.15f, 0.3f, -m.patches) * P.terrain.climate.leaf;
    v3 contour = xyz(p.x + 7.0f * p.z, p.y, 0.0f);
    vf cracks = land_noise(contour, 7, SALT_CRAGS) * resolved(splat_i(6), footprint_m) +
                land_noise(contour, 5, SALT_CRAGS) * resolved(splat_i(4), footprint_m);
    return lerp3(albedo, xyz(0.14f, 0.2f, 0.26f), broken * smooth_step(-0.2f, 0.6f, cracks));
}

/* From 0 with no fresh snow, through a half at 3 cm, toward 1 where it buries everything. Its
 * lower edge is nearly level, unlike that of the season's. */
FN vf fresh_snow_burial(vf altitude_m, mottle m)
{
    vf above_m = altitude_m - P.terrain.climate.fresh_line_m + 70.0f * m.patches + 40.0f * m.clumps;
    vf depth_m =
        P.terrain.climate.fresh_snow_m * square(smooth_step(-60.0f, FRESH_SNOW_RAMP_M, above_m));
    return depth_m / (depth_m + 0.03f);
}

/* The share of the ground that it hides. `steep` is the slope, made steeper on ribs. */
FN vf fresh_snow_share(vf burial, vf steep, mottle m, vf footprint_m)
{
    vf over_tussocks = 1.9f * burial - 0.5f + 0.8f * m.grain.value + 0.35f * m.clumps;
    vf unresolved = vmin(0.15f + 0.8f * vsqrt(footprint_m), 1.0f);
    vf holds = 0.65f + 0.8f * burial - steep + 0.5f * m.clumps + 0.4f * m.grain.value;
    /* Even a cliff keeps some on its ledges. */
    vf on_slopes = lerp(burial * saturate(0.25f + 0.25f * holds) * (unresolved - 0.15f), 1.0f,
                        ease(saturate(0.5f + 1.4f * holds / unresolved)));
    return ease(saturate(0.5f + over_tussocks / unresolved)) * on_slopes * saturate(12.0f * burial);
}

/* Under a grey sky, only the lesser light in its hollows shows the shape of snow. */
FN v3 fresh_snow_albedo(vf burial, mottle m)
{
    vf shade = 0.94f + lerp(0.25f, 0.07f, burial) * m.grain.value + 0.07f * m.clumps;
    return scaled(FRESH_SNOW_ALBEDO, vmin(shade, 1.04f));
}

/* Snow on the share of some foliage that faces the sky. */
FN v3 snowy_foliage(v3 foliage, vf burial, vf upward)
{
    return lerp3(foliage, FRESH_SNOW_ALBEDO, square(burial) * saturate(upward));
}

#endif
