/* Reads the light field. */
#ifndef WK_KERNELS_LIGHT_FIELD_H
#define WK_KERNELS_LIGHT_FIELD_H

#include "kernels/common/nest.h"
#include "kernels/common/ray.h"
#include "kernels/sky/tables.h"

/* A place in a field: between four points of one node, and some way up to the next. */
STRUCT(field_place)
{
    between at;
    vf up;
    vf cell_m;
    v3 texel; /* the same, among the slices of all levels */
};

/* The node at an altitude, and the way to the next as a fraction. */
FN vf node_at(vf altitude_m)
{
    vf node = splat(0.0f);
    for (int i = 0; i < P.light.band_count; i++) {
        wk_light_band band = P.light.bands[i];
        node += (vclamp(altitude_m, band.bottom_m, band.top_m) - band.bottom_m) * band.links_per_m;
    }
    return vmin(node, scalar_float(P.light.node_count) - 1.001f);
}

/* `reach` picks the level. Each level has a slice for each node. */
FN field_place field_place_at(wk_nest nest, v3 p, vf reach)
{
    vf node = node_at(p.z);
    vi below = to_int(node);
    vi level = nest_level(nest, reach);
    field_place place;
    place.texel = nest_texel(nest, level, p.x - P.light.focus_m[0], p.y - P.light.focus_m[1]);
    place.texel.z = to_float(level * P.light.node_count) + node;
    place.at = within_grid((level * P.light.node_count + below) * (nest.size * nest.size),
                           nest.size, place.texel.x, place.texel.y);
    place.up = node - to_float(below);
    place.cell_m = nest_cell_m(nest, level);
    return place;
}

/* Where a point of the level P.job.level lies. */
FN v3 field_point(wk_nest nest, vi column, vi row, float altitude_m)
{
    return add(nest_point(nest, splat_i(P.job.level), column, row),
               xyz(P.light.focus_m[0], P.light.focus_m[1], altitude_m));
}

/* Near a level's rim, more and more rays read the next level instead, which leaves no seam. */
FN vf dithered_reach(wk_nest nest, v3 p, vf jitter)
{
    return nest_reach(nest, p.x - P.light.focus_m[0], p.y - P.light.focus_m[1]) *
           (1.02f + 0.3f * jitter);
}

STRUCT(eight_words)
{
    pair low_near;
    pair low_far;
    pair high_near;
    pair high_far;
};

#define load_eight(words, name, cells, side)                                                       \
    (words).low_near = load_huddle(name, 0, cells);                                                \
    (words).low_far = load_huddle(name, side, cells);                                              \
    (words).high_near = load_huddle(name, (side) * (side), cells);                                 \
    (words).high_far = load_huddle(name, (side) * (side) + (side), cells)

#define trilinear(decode, words, place)                                                            \
    lerp(bilinear(decode, (words).low_near, (words).low_far, (place).at),                          \
         bilinear(decode, (words).high_near, (words).high_far, (place).at), (place).up)

FN vf light_top_m(void)
{
    return splat(P.light.node_m[P.light.node_count - 1]);
}

/* The cloud between a point and the sun. The depth suits a point in cloud; the transmittance is the
 * better mean across the edges of shadows. */
STRUCT(beam)
{
    vf depth;
    vf transmittance;
};

/* Where the way from a point to the sun reaches a higher altitude; z is not set. */
FN v3 sunward_at(v3 p, vf altitude_m)
{
    if (P.sun.direction[2] < 0.15f) {
        ray r = ray_from(p, sun_direction_at(p));
        return along(r, vmin(stretch_below(r, altitude_m).to_m, 2.0e6f));
    }
    /* One of Newton's steps from the straight line. */
    vf height = vmax(sun_height_at(p), 0.03f);
    vf rise_m = altitude_m - p.z;
    vf t_m = rise_m * height / (square(height) + P.view.half_curvature_per_m * rise_m);
    return add_scaled(p, xyz_of(P.sun.direction), t_m);
}

FN beam beam_at(v3 p, vf jitter, vm live)
{
    beam b;
    b.depth = splat(0.0f);
    b.transmittance = splat(1.0f);
    vm shaded = both(live, p.z < light_top_m());
    if (P.medium.layer_count == 0 || !some(shaded))
        return b;

    /* In clear air, follow the beam up to where cloud begins. */
    vf ceiling_m = p.z;
    for (int i = 0; i < P.light.band_count; i++) {
        wk_light_band band = P.light.bands[i];
        if (band.is_clear != 0)
            ceiling_m = pick(both(p.z >= band.bottom_m, p.z < band.top_m), band.top_m, ceiling_m);
    }
    vm clear = ceiling_m > p.z;
    if (some(clear)) {
        p = pick3(clear, sunward_at(p, ceiling_m), p);
        p.z = pick(clear, ceiling_m + 0.01f, p.z);
    }
    field_place place =
        field_place_at(P.light.beam_nest, p, dithered_reach(P.light.beam_nest, p, jitter));
#if FILTERS
    place.texel.z -= pick(clear, place.up, 0.0f);
    vec4 found = filtered(beam, place.texel);
    b.depth = found.x;
    b.transmittance = found.y;
#else
    int side = P.light.beam_nest.size;
    eight_words words;
    huddle cells = huddle_at(pick_i(shaded, place.at.index, 0));
    words.low_near = load_huddle(sun_depths, 0, cells);
    words.low_far = load_huddle(sun_depths, side, cells);
    words.high_near = words.low_near;
    words.high_far = words.low_far;
    place.up = pick(clear, 0.0f, place.up);
    if (some(unless(shaded, clear))) {
        words.high_near = load_huddle(sun_depths, side * side, cells);
        words.high_far = load_huddle(sun_depths, side * side + side, cells);
    }
    b.depth = pick(shaded, trilinear(high_of, words, place), 0.0f);
    b.transmittance = pick(shaded, trilinear(low_of, words, place), 1.0f);
#endif
    return b;
}

/* Diffuse light, as the responses to a sun of irradiance 1 and to a sky of irradiance pi. */
STRUCT(diffuse)
{
    vf sun; /* mean radiance: the fluence over 4 pi */
    vf sky;
    v3 sun_drift;    /* the flux over the fluence */
    vf sky_drift;    /* upward */
    v3 sun_squares;  /* the means over the radiance of each axis squared, less 1/3 */
    v3 sun_products; /* and of north by up, up by east, and east by north */
    vf sun_down;     /* irradiance from above, over pi */
    vf sky_down;
    vf cell_m;
};

FN diffuse no_diffuse(void)
{
    diffuse d;
    d.sun = d.sky = d.sky_drift = d.sun_down = d.sky_down = d.cell_m = splat(0.0f);
    d.sun_drift = d.sun_squares = d.sun_products = grey(splat(0.0f));
    return d;
}

/* All but the mean radiances are bytes, as ratios to those. Byte 128 is a moment of 0. */
#define MOMENT_PER_STEP (1.0f / 160.0f)
#define MOST_DOWN 3.2f

FN int diffuse_plane_words(void)
{
    wk_nest nest = P.light.diffuse_nest;
    return nest.levels * P.light.node_count * nest.size * nest.size;
}

STRUCT(four_bytes)
{
    vf of_word[4];
};

/* The diffuse field's first plane, and its others, at a place. */
STRUCT(diffuse_words)
{
    vf sun;
    vf sky;
    four_bytes bytes[DIFFUSE_WORDS - 1];
};

#if FILTERS
FN diffuse_words diffuse_words_at(field_place place)
{
    diffuse_words found;
    vec4 means = filtered(means, place.texel);
    found.sun = means.x;
    found.sky = means.y;
    for (int i = 0; i < DIFFUSE_WORDS - 1; i++) {
        vec4 bytes = 255.0f * filtered(moments, place.texel);
        found.bytes[i].of_word = float[4](bytes.x, bytes.y, bytes.z, bytes.w);
        place.texel.x += scalar_float(P.light.diffuse_nest.size);
    }
    return found;
}
#else
/* The weights of a place's eight points, as whole numbers that sum to at most 256. */
STRUCT(byte_weights)
{
    vu of_point[8];
    vf per_sum;
};

FN byte_weights byte_weights_at(field_place place)
{
    byte_weights weights;
    vi sum = splat_i(0);
    UNROLLED
    for (int k = 0; k < 8; k++) {
        vf x = (k & 1) != 0 ? place.at.x : 1.0f - place.at.x;
        vf y = (k & 2) != 0 ? place.at.y : 1.0f - place.at.y;
        vf z = (k & 4) != 0 ? place.up : 1.0f - place.up;
        vi weight = to_int(x * (y * (252.0f * z)) + 0.5f);
        weights.of_point[k] = to_unsigned(weight);
        sum += weight;
    }
    weights.per_sum = 1.0f / to_float(sum);
    return weights;
}

/* Interpolates a plane of the diffuse field in integers, two bytes at a time. */
FN four_bytes bytes_between(int first, huddle cells, byte_weights weights)
{
    int side = P.light.diffuse_nest.size;
    vu even = to_unsigned(splat_i(0));
    vu odd = even;
    UNROLLED
    for (int k = 0; k < 4; k++) {
        pair two = load_huddle(light_field, first + ((k >> 1) * side + (k & 1)) * side, cells);
        vu west = to_unsigned(two.first);
        vu east = to_unsigned(two.second);
        even += (west & 0x00ff00ffu) * weights.of_point[2 * k] +
                (east & 0x00ff00ffu) * weights.of_point[2 * k + 1];
        odd += ((west >> 8) & 0x00ff00ffu) * weights.of_point[2 * k] +
               ((east >> 8) & 0x00ff00ffu) * weights.of_point[2 * k + 1];
    }
    four_bytes bytes;
    bytes.of_word[0] = to_float(to_signed(even & 0xffffu)) * weights.per_sum;
    bytes.of_word[1] = to_float(to_signed(odd & 0xffffu)) * weights.per_sum;
    bytes.of_word[2] = to_float(to_signed(even >> 16)) * weights.per_sum;
    bytes.of_word[3] = to_float(to_signed(odd >> 16)) * weights.per_sum;
    return bytes;
}

FN diffuse_words diffuse_words_at(field_place place)
{
    diffuse_words found;
    eight_words words;
    huddle cells = huddle_at(place.at.index);
    load_eight(words, light_field, cells, P.light.diffuse_nest.size);
    found.sun = trilinear(high_of, words, place);
    found.sky = trilinear(low_of, words, place);
    byte_weights weights = byte_weights_at(place);
    UNROLLED
    for (int i = 0; i < DIFFUSE_WORDS - 1; i++)
        found.bytes[i] = bytes_between((i + 1) * diffuse_plane_words(), cells, weights);
    return found;
}
#endif

#define moment_of(bytes, which) (((bytes).of_word[which] - 128.0f) * MOMENT_PER_STEP)

/* From cells of at least least_cell_m. What is not used costs nothing. */
FN diffuse diffuse_at(v3 p, float least_cell_m, vf jitter)
{
    wk_nest nest = P.light.diffuse_nest;
    vf reach = vmax(dithered_reach(nest, p, jitter), 0.7f * least_cell_m * nest.cells_per_m);
    field_place place = field_place_at(nest, p, reach);
    diffuse_words found = diffuse_words_at(place);
    diffuse d;
    d.sun = found.sun;
    d.sky = found.sky;
    four_bytes bytes = found.bytes[0];
    d.sun_drift.x = moment_of(bytes, 0);
    d.sun_drift.y = moment_of(bytes, 1);
    d.sun_drift.z = moment_of(bytes, 2);
    d.sky_drift = moment_of(bytes, 3);
    bytes = found.bytes[1];
    d.sun_squares.x = moment_of(bytes, 0);
    d.sun_squares.y = moment_of(bytes, 1);
    d.sun_squares.z = -d.sun_squares.x - d.sun_squares.y;
    d.sun_products.x = moment_of(bytes, 2);
    d.sun_products.y = moment_of(bytes, 3);
    bytes = found.bytes[2];
    d.sun_products.z = moment_of(bytes, 0);
    d.sun_down = d.sun * bytes.of_word[1] * (MOST_DOWN / 255.0f);
    d.sky_down = d.sky * bytes.of_word[2] * (MOST_DOWN / 255.0f);
    d.cell_m = place.cell_m;
    return d;
}

/* The same, but blended across a level's rim instead of dithered: on a cloud that would show. */
FN diffuse blended_diffuse_at(v3 p, vm live)
{
    wk_nest nest = P.light.diffuse_nest;
    vf reach = dithered_reach(nest, p, splat(0.0f));
    vf outer = smooth_step(0.78f, 1.0f, reach * power_of_two(-nest_level(nest, reach)));
    diffuse d = diffuse_at(p, 0.0f, splat(0.0f));
    if (!some(both(live, outer > 0.0f)))
        return d;
    diffuse e = diffuse_at(p, 0.0f, splat(1.0f));
    /* Moments are shares of the mean. */
    vf share = outer * e.sun / lerp(d.sun, e.sun, outer);
    d.sun = lerp(d.sun, e.sun, outer);
    d.sky = lerp(d.sky, e.sky, outer);
    d.sun_drift = lerp3(d.sun_drift, e.sun_drift, share);
    d.sky_drift = lerp(d.sky_drift, e.sky_drift, outer);
    d.sun_squares = lerp3(d.sun_squares, e.sun_squares, share);
    d.sun_products = lerp3(d.sun_products, e.sun_products, share);
    d.sun_down = lerp(d.sun_down, e.sun_down, outer);
    d.sky_down = lerp(d.sky_down, e.sky_down, outer);
    d.cell_m = lerp(d.cell_m, e.cell_m, outer);
    return d;
}

/* After the field come the mean radiances of each node over a wide area. */
FN int diffuse_means_first(void)
{
    return DIFFUSE_WORDS * diffuse_plane_words();
}

/* Only the mean radiances. Air that is well above cloud sees a wide area of it, not what lies
 * straight below. */
FN diffuse diffuse_in_air(v3 p, vf jitter, vm live)
{
    vf apart_m = vmax(p.z - light_top_m(), 0.0f);
    for (int i = 1; i < P.light.band_count; i++) {
        wk_light_band band = P.light.bands[i];
        if (band.is_clear != 0)
            apart_m = vmax(apart_m, vmin(p.z - band.bottom_m, band.top_m - p.z));
    }
    vf wide = saturate(apart_m * (1.0f / 600.0f));
    diffuse d = no_diffuse();
    if (some(both(live, wide < 1.0f))) {
        diffuse near = diffuse_at(p, OPEN_AIR_CELL_M, jitter);
        d.sun = (1.0f - wide) * near.sun;
        d.sky = (1.0f - wide) * near.sky;
    }
    if (!some(both(live, wide > 0.0f)))
        return d;
    vf node = node_at(p.z);
    pair means = load_pair(light_field, diffuse_means_first() + to_int(node));
    d.sun += wide * lerp(high_of(means.first), high_of(means.second), vfract(node));
    d.sky += wide * lerp(low_of(means.first), low_of(means.second), vfract(node));
    return d;
}

/* The sun's diffuse light that comes to an eye looking in a direction, after one scattering whose
 * first two Legendre moments are g and g^2. */
FN vf diffuse_sun_toward(diffuse d, v3 looking, float g)
{
    v3 products = v3_of(looking.y * looking.z, looking.z * looking.x, looking.x * looking.y);
    vf second =
        dot3(d.sun_squares, multiply(looking, looking)) + 2.0f * dot3(d.sun_products, products);
    return d.sun * vmax(1.0f - 3.0f * g * dot3(d.sun_drift, looking) + 7.5f * g * g * second, 0.1f);
}

FN vf diffuse_sky_toward(diffuse d, v3 looking, float g)
{
    return d.sky * vmax(1.0f - 3.0f * g * d.sky_drift * looking.z, 0.1f);
}

/* Light that has come through thick cloud crossed the air below as diffuse light, which loses far
 * less than a low sun's beam. So it has the colour that daylight has on top of the cloud. */
FN v3 where_coloured(v3 p, diffuse d)
{
    vf hidden = smooth_step(0.85f, 0.35f, d.sky * (1.0f / P.light.open_sky_mean));
    p.z = lerp(p.z, vmax(p.z, P.light.diffusing_m), hidden * P.light.sunshine);
    return p;
}

/* The sky's light at p, whose sunlight has the colour of another place. */
FN v3 skylight_under(v3 p, v3 coloured)
{
    p.z = vmin(coloured.z, vmax(p.z, P.light.sky_diffusing_m));
    return skylight_at(p);
}

/* The field passes on the sky's irradiance from above. The rest of the clear air's light (the glow
 * around the sun, and from the air below) needs sunshine and an open view; this is its share. */
FN vf open_air_share(diffuse d, vf sunlit)
{
    vf sky = vmin(d.sky * (1.0f / P.light.open_sky_mean), 1.0f);
    return vmax(sunlit * P.light.sunshine, square(square(sky)));
}

#endif
