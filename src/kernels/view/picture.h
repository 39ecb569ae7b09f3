/* Samples the picture: once at the centre of each pixel, then again wherever that shows detail. */
#ifndef WK_KERNELS_VIEW_PICTURE_H
#define WK_KERNELS_VIEW_PICTURE_H

#include "kernels/common/noise.h"
#include "kernels/view/ground.h"
#include "kernels/view/hosted.h"
#include "kernels/view/radiance.h"

/* The contrast that earns one more sample, on a scale where white is about 1. */
#define CONTRAST_PER_SAMPLE 0.011f

/* From 0 to 1. The pixels of each 2 by 2 square share out the quarters of that range at random,
 * which is fine noise with no hatching; samples step on by the golden ratio. It is in integers, so
 * that every device agrees. */
FN vf pixel_jitter(vi column, vi row, int sample_index)
{
    row += P.view.band_top;
    vu shuffle = hash_point(column >> 1, row >> 1, splat_i(2));
    vu quarter = (to_unsigned(2 * ((column ^ row) & 1) + (row & 1)) ^ shuffle) << 30;
    vu phase = quarter + (shuffle >> 2) + to_unsigned(splat_i(sample_index)) * 0x9e3779b9u;
    return to_float(to_signed(phase >> 8)) * (1.0f / 16777216.0f);
}

/* After the centre, samples come in rings of three (or of two, if there are no more), each of which
 * is balanced, so that edges are not shifted. Together they spread a little past the pixel. */
FN v3 sample_offset(int number)
{
    if (number == 0)
        return grey(splat(0.0f));
    int ring = (number - 1) / 3;
    vf turns = 0.06f + 0.127f * scalar_float(ring) +
               scalar_float(number) / vmin(splat(P.view.most_samples - 1.0f), 3.0f);
    vf radius = 0.62f * vsqrt(vfract(splat(0.55f + 0.618034f * scalar_float(ring))));
    return xyz(radius * cos_turns(turns), radius * sin_turns(turns), 0.0f);
}

/* What plan_samples left for a pixel's block, which holds all of a square packet. */
FN vf planned(int plane, vi column, vi row)
{
    if (P.job.step == 0 && (plane != PLANE_NEAREST_CLOUD || P.view.is_scouted == 0))
        return splat(0.0f);
    vi index = picture_index(plane, column & -SAMPLE_BLOCK, row & -SAMPLE_BLOCK);
    return as_float(splat_i(load_one(picture, first_lane(index))));
}

/* Sample number P.job.step of a pixel. It takes three kernels in turn: as one, they are more than
 * a shader compiler can digest in a minute. */
STRUCT(shot)
{
    ray r;
    vf weight; /* 0 if the pixel does not want it */
    vm live;
};

FN vf sample_weight(vi column, vi row)
{
    return saturate(vmax(planned(PLANE_SAMPLES, column, row), 1.0f) - scalar_float(P.job.step));
}

FN shot shot_at(vi column, vi row)
{
    v3 offset = sample_offset(P.job.step);
    shot s;
    s.r = camera_ray(to_float(column) + offset.x, to_float(row) + offset.y);
    s.weight = sample_weight(column, row);
    s.live = both(s.weight > 0.0f, camera_sees(column, row));
    return s;
}

FN vf ground_of_shot(shot s, vi column, vi row)
{
    vi kept = (P.job.step * P.view.height + P.view.band_top + row) * P.view.width + column;
    if (P.view.keeps_hits != 0) {
        vf known_m = as_float(load_square(scratch, kept));
        if (!some(known_m == 0.0f))
            return known_m;
    }
    vf ground_m = with_buildings_m(
        s.r, scenery_trace(s.r, planned(PLANE_NEAREST, column, row), s.live), s.live);
    if (P.view.keeps_hits != 0)
        store_square(scratch, kept, as_int(ground_m));
    return ground_m;
}

FN void meet_ground(vi column, vi row)
{
    if (!some(sample_weight(column, row) > 0.0f))
        return;
    shot s = shot_at(column, row);
    vf ground_m = splat(FAR_M);
    if (P.view.projection != VIEW_MIRROR && !is_hosted(HOST_GROUND))
        ground_m = ground_of_shot(s, column, row);
    if (is_hosted(HOST_FRAME)) {
        ground_m = with_host_m(s.r, ground_m, host_depth_m(s.r, column, row + P.view.band_top));
        if (P.job.step == 0)
            store_colour(PLANE_OF_HOST, column, row, grey(splat(0.0f)));
    }
    store_pixel(PLANE_DEPTH, column, row, ground_m);
}

FN void add_sky(vi column, vi row)
{
    if (!some(sample_weight(column, row) > 0.0f))
        return;
    shot s = shot_at(column, row);
    sighting sight = radiance_along(s.r, planned(PLANE_NEAREST_CLOUD, column, row),
                                    load_pixel(PLANE_DEPTH, column, row),
                                    pixel_jitter(column, row, P.job.step), s.live);
    v3 radiance = pick3(s.live, scaled(sight.radiance, s.weight), grey(splat(0.0f)));
    vf weight = s.weight;
    if (P.job.step == 0) {
        store_pixel(PLANE_CLOUD_START, column, row, sight.cloud_m);
    } else {
        radiance = add(radiance, load_colour(PLANE_RADIANCE, column, row));
        weight += load_pixel(PLANE_WEIGHT, column, row);
    }
    store_colour(PLANE_RADIANCE, column, row, radiance);
    store_pixel(PLANE_WEIGHT, column, row, weight);
    store_colour(PLANE_OF_GROUND, column, row, sight.of_ground);
}

FN void add_ground(vi column, vi row)
{
    if (!some(sample_weight(column, row) > 0.0f))
        return;
    if (!is_hosted(HOST_FRAME) && !some(load_pixel(PLANE_OF_GROUND, column, row) > 0.0f))
        return;
    shot s = shot_at(column, row);
    v3 share = load_colour(PLANE_OF_GROUND, column, row);
    vm shows = both(s.live, share.x > 0.0f);
    if (is_hosted(HOST_FRAME)) {
        vm hosts = is_hosts(load_pixel(PLANE_DEPTH, column, row),
                            host_depth_m(s.r, column, row + P.view.band_top));
        store_colour(PLANE_OF_HOST, column, row,
                     add_scaled(load_colour(PLANE_OF_HOST, column, row), share,
                                pick(both(shows, hosts), s.weight, 0.0f)));
        shows = unless(shows, hosts);
    }
    if (!some(shows))
        return;
    vf at_m = pick(shows, load_pixel(PLANE_DEPTH, column, row), 0.0f);
    v3 ground = ground_radiance(s.r, at_m, pixel_width_m(at_m),
                                pixel_jitter(column, row, P.job.step), shows);
    v3 sum = load_colour(PLANE_RADIANCE, column, row);
    store_colour(PLANE_RADIANCE, column, row,
                 pick3(shows, add_scaled(sum, multiply(ground, share), s.weight), sum));
}

STRUCT(block_line)
{
    vf each[SAMPLE_BLOCK + 2];
};

/* A row of a block, and the pixel to either side; past an edge of the band, those at the edge. */
FN block_line line_of_block(int plane, vi left, vi row)
{
    vi first = picture_index(plane, splat_i(0), clamp_index(row, P.view.band_rows - 1));
    block_line pixels;
    if (some(either(left == 0, left + 2 * SAMPLE_BLOCK > P.view.width))) {
        for (int i = 0; i < SAMPLE_BLOCK + 2; i++)
            pixels.each[i] = load_f(picture, first + clamp_index(left + (i - 1), P.view.width - 1));
        return pixels;
    }
    four_words before = load_four(picture, first + left - 1);
    four_words after = load_four(picture, first + left + 1);
    UNROLLED
    for (int i = 0; i < SAMPLE_BLOCK; i++) {
        pixels.each[i] = as_float(before.each[i]);
        pixels.each[i + 2] = as_float(after.each[i]);
    }
    return pixels;
}

FN vf apparent_brightness(v3 radiance)
{
    return vsqrt(vmin(luminance(multiply(radiance, xyz_of(P.view.gain))), 4.0f));
}

/* Gives a block samples by how far its first ones stray from the mean of their neighbours: smooth
 * gradients need no more, and edges and noise do. */
FN void plan_samples(vi block_column, vi block_row)
{
    vi left = block_column * SAMPLE_BLOCK;
    vi top = block_row * SAMPLE_BLOCK;
    vf brightness[(SAMPLE_BLOCK + 2) * (SAMPLE_BLOCK + 2)];
    vf nearest_m = splat(FAR_M);
    vf farthest_m = splat(0.0f);
    vf cloud_m = splat(FAR_M);
    for (int j = 0; j < SAMPLE_BLOCK + 2; j++) {
        block_line red = line_of_block(PLANE_RADIANCE, left, top + (j - 1));
        block_line green = line_of_block(PLANE_RADIANCE + 1, left, top + (j - 1));
        block_line blue = line_of_block(PLANE_RADIANCE + 2, left, top + (j - 1));
        block_line ground = line_of_block(PLANE_DEPTH, left, top + (j - 1));
        block_line start = line_of_block(PLANE_CLOUD_START, left, top + (j - 1));
        for (int i = 0; i < SAMPLE_BLOCK + 2; i++) {
            brightness[j * (SAMPLE_BLOCK + 2) + i] =
                apparent_brightness(v3_of(red.each[i], green.each[i], blue.each[i]));
            nearest_m = vmin(nearest_m, ground.each[i]);
            farthest_m = vmax(farthest_m, ground.each[i]);
            cloud_m = vmin(cloud_m, start.each[i]);
        }
    }
    vf variance = splat(0.0f);
    for (int j = 1; j <= SAMPLE_BLOCK; j++) {
        for (int i = 1; i <= SAMPLE_BLOCK; i++) {
            int k = j * (SAMPLE_BLOCK + 2) + i;
            vf around = brightness[k - 1] + brightness[k + 1] + brightness[k - SAMPLE_BLOCK - 2] +
                        brightness[k + SAMPLE_BLOCK + 2];
            variance += square(brightness[k] - 0.25f * around);
        }
    }
    vf contrast = vsqrt(variance) * (1.0f / scalar_float(SAMPLE_BLOCK));
    vf samples = vclamp(0.5f + contrast * (1.0f / (CONTRAST_PER_SAMPLE * P.view.coarseness)), 1.0f,
                        P.view.most_samples);
    store_f(picture, picture_index(PLANE_SAMPLES, left, top), samples);
    if (uses(FEATURE_SPLATTED))
        store_i(picture, block_index(block_column, block_row),
                pick_i(farthest_m > EDGE_RATIO * nearest_m, BLOCK_EDGE,
                       pick_i(nearest_m < FAR_M, BLOCK_GROUND, BLOCK_SKY)));
    /* At the picture's edge, samples stray outside the centres that were traced. */
    vm edge = either(either(left == 0, left + SAMPLE_BLOCK >= P.view.width),
                     either(top == 0, top + SAMPLE_BLOCK >= P.view.band_rows));
    store_f(picture, picture_index(PLANE_NEAREST, left, top), pick(edge, 0.0f, 0.96f * nearest_m));
    store_f(picture, picture_index(PLANE_NEAREST_CLOUD, left, top),
            pick(edge, 0.0f, 0.97f * cloud_m));
}

#endif
