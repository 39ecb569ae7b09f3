#include "splats/shading.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "splats/tiles.h"

#define BATCH_PARTICLES 16384

/* The air is sounded toward each corner of a cluster this many times, as its shafts are noisy. */
#define HAZE_ROUNDS 2
#define HAZE_POINTS (8 * HAZE_ROUNDS)
#define HAZE_VALUES 6

/* Planes of points, as the kernels have them. */
typedef struct points {
    float *planes;
    size_t count, stride;
} points;

/* The air's mean extinction and radiance on the way to a point of a cluster: a plane that is fitted
 * to the corners. */
typedef struct haze {
    float middle_m[3];
    float value[HAZE_VALUES], slope[3][HAZE_VALUES];
} haze;

static points begin_points(wk_shader *shader, wk_device *device, size_t count)
{
    const size_t stride = (count + POINT_ROW - 1) / POINT_ROW * POINT_ROW;
    return (points){wk_device_room(device, &shader->planes, POINT_PLANES * stride, sizeof(float)),
                    0, stride};
}

static float *plane_of(const points *p, int plane)
{
    return p->planes + (size_t)plane * p->stride;
}

static void add_point(points *p, const float offset_m[3], float jitter, float sunlit)
{
    for (int a = 0; a < 3; a++)
        plane_of(p, POINT_OFFSET + a)[p->count] = offset_m[a];
    plane_of(p, POINT_JITTER)[p->count] = jitter;
    plane_of(p, POINT_SUNLIT)[p->count++] = sunlit;
}

static void run_points(wk_device *device, wk_kernel kernel, wk_params params, int layer, points *p)
{
    while (p->count < p->stride)
        add_point(p, (float[3]){0.0f}, 0.0f, 1.0f);
    params.job.layer = layer;
    params.splats.point_count = (int)p->stride;
    /* Far below any ray. */
    params.medium.layers[layer].bottom_m = params.medium.layers[layer].top_m = -1e7f;
    const size_t inputs = POINT_INPUTS * p->stride, words = POINT_PLANES * p->stride;
    wk_device_reserve(device, WK_BUFFER_scratch, words);
    wk_device_write(device, WK_BUFFER_scratch, 0, inputs, p->planes);
    wk_device_run(device, kernel, &params, POINT_ROW, (int)(p->stride / POINT_ROW));
    wk_device_read(device, WK_BUFFER_scratch, inputs, words - inputs, p->planes + inputs);
}

/* Evenly spread from 0 to 1, by the golden ratio. */
static float jitter_of(uint32_t index)
{
    return (float)(index * 0x9e3779b9u >> 8) * 0x1p-24f;
}

static haze fit_haze(const points *p, size_t first, const wk_bounds *box)
{
    haze h = {0};
    wk_bounds_centre(box, h.middle_m);
    for (int k = 0; k < HAZE_POINTS; k++) {
        for (int v = 0; v < HAZE_VALUES; v++) {
            const float share = plane_of(p, POINT_HAZE + v)[first + k] * (1.0f / HAZE_POINTS);
            h.value[v] += share;
            for (int a = 0; a < 3; a++)
                h.slope[a][v] += k >> a & 1 ? share : -share;
        }
    }
    for (int a = 0; a < 3; a++)
        for (int v = 0; v < HAZE_VALUES; v++)
            h.slope[a][v] *= 2.0f / wk_most(box->high_m[a] - box->low_m[a], 1.0f);
    return h;
}

static const haze *sound_haze(wk_shader *shader, wk_device *device, const wk_params *params,
                              const wk_seen_cluster *seen, int count)
{
    points p = begin_points(shader, device, (size_t)count * HAZE_POINTS);
    haze *hazes = wk_device_room(device, &shader->hazes, (size_t)count, sizeof *hazes);
    if (!p.planes || !hazes)
        return NULL;
    for (int i = 0; i < count; i++) {
        const wk_bounds *box = &wk_cluster_of(&seen[i])->centres;
        for (int k = 0; k < HAZE_POINTS; k++) {
            float corner_m[3], offset_m[3];
            for (int a = 0; a < 3; a++)
                corner_m[a] = (k >> a & 1 ? box->high_m : box->low_m)[a];
            wk_offset_from_eye(&seen[i], corner_m, offset_m);
            const int round = k / 8;
            add_point(&p, offset_m, (jitter_of(k % 8 + 1) + (float)round) / HAZE_ROUNDS, 1.0f);
        }
    }
    run_points(device, WK_KERNEL_haze_points, *params, seen->layer->index, &p);
    for (int i = 0; i < count; i++)
        hazes[i] = fit_haze(&p, (size_t)i * HAZE_POINTS, &wk_cluster_of(&seen[i])->centres);
    return hazes;
}

static uint32_t particle_index(const wk_seen_cluster *seen, int k)
{
    return seen->layer->clusters.order[wk_cluster_of(seen)->first + k].index;
}

static void scaled_centre(const wk_splatted_layer *layer, uint32_t index, float centre_m[3])
{
    for (int a = 0; a < 3; a++)
        centre_m[a] = layer->cloud->particles[index].centre_m[a] * layer->light.scale[a];
}

static void place_particles(const wk_seen_cluster *seen, wk_lit_particle *lit, points *p)
{
    const wk_splatted_layer *layer = seen->layer;
    for (int k = 0; k < wk_cluster_of(seen)->count; k++, lit++) {
        const uint32_t index = particle_index(seen, k);
        const wk_cloud_particle *particle = &layer->cloud->particles[index];
        float centre_m[3];
        scaled_centre(layer, index, centre_m);
        wk_offset_from_eye(seen, centre_m, lit->offset_m);
        lit->sigma_m[0] = WK_SIGMA_PER_RADIUS * particle->radius_m * layer->light.scale[0];
        lit->sigma_m[1] = WK_SIGMA_PER_RADIUS * particle->radius_m * layer->light.scale[2];
        const bool is_marched =
            wk_dot(lit->offset_m, lit->offset_m) > layer->reach_m * layer->reach_m;
        lit->density_per_m = is_marched ? 0.0f : particle->density_per_m * layer->view_density;
        add_point(p, lit->offset_m, jitter_of(index), layer->sunlit[index]);
    }
}

static void tint_and_haze(const wk_seen_cluster *seen, const haze *h, bool is_map, const points *p,
                          size_t at, wk_lit_particle *lit)
{
    for (int k = 0; k < wk_cluster_of(seen)->count; k++, lit++, at++) {
        const uint32_t index = particle_index(seen, k);
        float from_m[3], air[HAZE_VALUES];
        scaled_centre(seen->layer, index, from_m);
        for (int a = 0; a < 3; a++)
            from_m[a] -= h->middle_m[a];
        for (int v = 0; v < HAZE_VALUES; v++)
            air[v] = wk_most(h->value[v] + h->slope[0][v] * from_m[0] + h->slope[1][v] * from_m[1] +
                                 h->slope[2][v] * from_m[2],
                             0.0f);
        const float distance_m = is_map ? fabsf(lit->offset_m[2]) : wk_length(lit->offset_m);
        const float *colour = seen->layer->cloud->particles[index].colour;
        for (int c = 0; c < 3; c++) {
            const float own = colour[c] * wk_most(plane_of(p, POINT_RADIANCE + c)[at], 0.0f);
            lit->radiance[c] = air[3 + c] + (own - air[3 + c]) * expf(-air[c] * distance_m);
        }
        lit->ground_m = plane_of(p, POINT_GROUND)[at];
    }
}

const wk_lit_particle *wk_shade_batch(wk_shader *shader, wk_device *device, const wk_params *params,
                                      const wk_seen_cluster *seen, int *count)
{
    size_t total = 0;
    int taken = 0;
    while (taken < *count && total < BATCH_PARTICLES && seen[taken].layer == seen->layer)
        total += (size_t)wk_cluster_of(&seen[taken++])->count;
    *count = taken;
    const haze *hazes = sound_haze(shader, device, params, seen, taken);
    wk_lit_particle *lit = wk_device_room(device, &shader->particles, total, sizeof *lit);
    points p = begin_points(shader, device, total);
    if (!hazes || !lit || !p.planes)
        return NULL;
    for (int i = 0; i < taken; i++)
        place_particles(&seen[i], lit + p.count, &p);
    run_points(device, WK_KERNEL_shade_points, *params, seen->layer->index, &p);
    size_t at = 0;
    for (int i = 0; i < taken; at += (size_t)wk_cluster_of(&seen[i++])->count)
        tint_and_haze(&seen[i], &hazes[i], params->view.projection == VIEW_MAP, &p, at, lit + at);
    return lit;
}

const wk_light_sample *wk_sample_light(wk_shader *shader, wk_device *device,
                                       const wk_params *params, const wk_seen_cluster *seen,
                                       int count)
{
    wk_light_sample *samples =
        wk_device_room(device, &shader->samples, (size_t)count, sizeof *samples);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && seen[end].layer == seen[first].layer)
            end++;
        points p = begin_points(shader, device, (size_t)(end - first));
        if (!samples || !p.planes)
            return NULL;
        for (int i = first; i < end; i++)
            add_point(&p, seen[i].offset_m, 0.5f, 0.5f);
        run_points(device, WK_KERNEL_shade_points, *params, seen[first].layer->index, &p);
        for (int i = first; i < end; i++) {
            for (int c = 0; c < 3; c++)
                samples[i].radiance[c] = plane_of(&p, POINT_RADIANCE + c)[i - first];
            samples[i].air_per_m = plane_of(&p, POINT_AIR)[i - first];
        }
    }
    return samples;
}

void wk_shader_release(wk_shader *shader)
{
    free(shader->planes.items);
    free(shader->hazes.items);
    free(shader->particles.items);
    free(shader->samples.items);
    *shader = (wk_shader){0};
}
