/* What imagery and features lay over the guessed ground. Outlines are measured from each point, so
 * they are sharp at any distance. */
#ifndef WK_KERNELS_MAP_DRAPE_H
#define WK_KERNELS_MAP_DRAPE_H

#include "kernels/map/imagery.h"
#include "kernels/terrain/relief.h"

/* The albedo of white in imagery: that of old snow. */
#define IMAGERY_WHITE 0.82f

#define VERGE_M 3.0f
#define WIDEST_YARD_M 28.0f
#define YARD_ALBEDO xyz(0.17f, 0.16f, 0.14f)

/* All but the albedo are shares of a pixel. */
STRUCT(drape)
{
    v3 albedo; /* times `painted` */
    vf painted;
    vf pictured; /* by imagery */
    vf paved;
    vf water;
    vf cleared; /* of trees */
    vf wooded;
    vf walled; /* of the sky, hidden by buildings */
};

FN drape bare_drape(vf water)
{
    drape d;
    d.albedo = grey(splat(0.0f));
    d.painted = splat(0.0f);
    d.pictured = splat(0.0f);
    d.paved = splat(0.0f);
    d.water = water;
    d.cleared = splat(0.0f);
    d.wooded = splat(0.0f);
    d.walled = splat(0.0f);
    return d;
}

/* How a pixel falls on the ground. */
STRUCT(glance)
{
    v3 position;
    v3 view;
    v3 normal;
    vf slant;    /* the cosine between those two; not near 0 */
    vf width_m;  /* across the ray */
    vf margin_m; /* around all that is cleared, more is */
};

/* The pixel's length on the ground, along a level direction. */
FN vf spread_m(glance g, v3 direction)
{
    v3 gradient = add_scaled(direction, g.normal, dot3(direction, g.view) / g.slant);
    return g.width_m * vclamp(vsqrt(dot3(gradient, gradient)), 0.3f, 1.0f / g.slant);
}

/* The share of a stretch, centred at a distance from a line's middle, that lies on the line. */
FN vf line_share(vf distance_m, vf half_m, vf length_m)
{
    return saturate(
        (vmin(distance_m + 0.5f * length_m, half_m) - vmax(distance_m - 0.5f * length_m, -half_m)) /
        length_m);
}

FN drape painted_over(drape d, v3 albedo, vf share)
{
    d.albedo = lerp3(d.albedo, albedo, share);
    d.painted = lerp(d.painted, 1.0f, share);
    d.pictured *= 1.0f - share;
    d.wooded *= 1.0f - share;
    return d;
}

FN drape with_imagery(drape d, glance g)
{
    texel t = imagery_at(g.position, vmin(vsqrt(vsqrt(1.0f / g.slant)), 1.5f));
    d = painted_over(d, scaled(t.colour, IMAGERY_WHITE), t.opacity);
    d.pictured = t.opacity;
    d.cleared = t.opacity;
    return d;
}

/* Buildings stand in paved yards as wide as they are high, which join up into a town. */
FN drape with_yards(drape d, glance g, vm live)
{
    vf yard = splat(0.0f);
    vf plot = splat(0.0f);
    for (int box = P.map.buildings_first; box < P.map.buildings_end;) {
        vf gap_m = box_gap_m(box, g.position);
        vm near = both(live, gap_m < WIDEST_YARD_M + g.margin_m);
        if (some(near) && load_one(map, box + BOX_COUNT) == 0) {
            box += GROUP_WORDS;
            continue;
        }
        if (some(near)) {
            vf height_m = MAP_NUMBER(box + SHAPE_SIZE);
            vf yard_m = vclamp(1.3f * height_m, 2.0f, WIDEST_YARD_M);
            near = both(near, gap_m < yard_m + g.margin_m);
            outline o = outline_at(box, g.position, yard_m + g.margin_m, near);
            vf away_m = pick(o.inside, 0.0f, o.distance_m);
            vf closeness = pick(near, saturate(1.0f - away_m / yard_m), 0.0f);
            yard += closeness;
            plot = vmax(plot, pick(near, saturate(1.0f - (away_m - g.margin_m) / yard_m), 0.0f));
            d.walled = lerp(d.walled, 0.7f, 0.6f * square(closeness));
        }
        box = PAST_BOX(box);
    }
    if (!some(plot > 0.0f))
        return d;
    vf gardens = 0.9f * land_noise(g.position, 5, SALT_FIELDS) +
                 0.5f * land_noise(g.position, 3, SALT_FIELDS);
    vf paving = smooth_step(0.35f, 0.5f, yard * (1.0f + gardens)) * (1.0f - d.painted);
    d = painted_over(d, scaled(YARD_ALBEDO, 1.0f + 0.5f * gardens), paving);
    d.paved = paving;
    d.water *= smooth_step(0.3f, 0.25f, yard);
    d.cleared = vmax(d.cleared, smooth_step(0.3f, 0.6f, plot));
    return d;
}

FN drape with_shape(drape d, int shape, glance g, vf reach_m, vm live)
{
    int style = load_one(map, shape + SHAPE_STYLE);
    vi colour = splat_i(load_one(map, shape + SHAPE_COLOUR));
    vf half_m = MAP_NUMBER(shape + SHAPE_SIZE);
    outline o = outline_at(shape, g.position, MOST_WIDENING * half_m + reach_m, live);
    vf length_m = spread_m(g, o.toward);
    vf share;
    vf cleared;
    if ((style & STYLE_CLOSED) != 0) {
        vf within_m = pick(o.inside, o.distance_m, -o.distance_m);
        share = saturate(0.5f + within_m / length_m);
        cleared = saturate(0.5f + (within_m + g.margin_m) / length_m);
    } else {
        half_m = vclamp(0.45f * length_m, half_m, MOST_WIDENING * half_m);
        share = line_share(o.distance_m, half_m, length_m);
        cleared = line_share(o.distance_m, half_m + VERGE_M + g.margin_m, length_m);
    }
    share = pick(live, share * fourth_byte(colour) * (1.0f / 255.0f), 0.0f);
    if ((style & STYLE_CLEARS) != 0)
        d.cleared = vmax(d.cleared, pick(live, cleared, 0.0f));
    if ((style & STYLE_WATER) != 0) {
        d.water = lerp(d.water, 1.0f, share);
    } else if ((style & STYLE_WOOD) != 0) {
        d.wooded = lerp(d.wooded, 1.0f, share);
    } else {
        v3 albedo = colour_of(colour);
        if ((style & STYLE_MARKED) != 0)
            albedo =
                lerp3(albedo, grey(splat(0.7f)), line_share(o.distance_m, splat(0.07f), length_m));
        d = painted_over(d, albedo, share);
        d.paved *= 1.0f - share;
    }
    if ((style & STYLE_PAVED) != 0) {
        d.paved += share;
        d.water *= 1.0f - share;
    }
    return d;
}

/* `water` is the terrain's own. */
FN drape drape_at(glance g, vf water, vm live)
{
    drape d = bare_drape(water);
    if (P.map.levels > 0)
        d = with_imagery(d, g);
    d = with_yards(d, g, live);
    vf reach_m = 0.5f * g.width_m / g.slant + VERGE_M + g.margin_m;
    for (int box = P.map.drapes_first; box < P.map.drapes_end;) {
        vm near = both(live, box_gap_m(box, g.position) < reach_m);
        if (some(near) && load_one(map, box + BOX_COUNT) == 0) {
            box += GROUP_WORDS;
            continue;
        }
        if (some(near))
            d = with_shape(d, box, g, reach_m, near);
        box = PAST_BOX(box);
    }
    return d;
}

/* At one point, as from above. */
FN glance pinpoint(v3 p, float margin_m)
{
    glance g;
    g.position = p;
    g.view = xyz(0.0f, 0.0f, -1.0f);
    g.normal = xyz(0.0f, 0.0f, 1.0f);
    g.slant = splat(1.0f);
    g.width_m = splat(1.0e-3f);
    g.margin_m = splat(margin_m);
    return g;
}

#define WIDEST_CROWN_M 6.0f

/* Whether the map leaves no room for a tree with its trunk at a point. */
FN vm is_cleared(v3 foot, vm live)
{
    return drape_at(pinpoint(foot, WIDEST_CROWN_M), splat(0.0f), live).cleared > 0.5f;
}

#endif
