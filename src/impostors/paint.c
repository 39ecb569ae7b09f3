#include "impostors/paint.h"

#include "base/numbers.h"
#include "base/vector.h"
#include "splats/puffs.h"

#include <string.h>

/* A cloud whose radius is more than this share of its distance fills the view. */
#define NEAR_SHARE 0.65f

/* Texels to a standard deviation of the smallest particle, which are enough to interpolate. */
#define TEXELS_PER_SIGMA 1.5f

/* What reading between texels adds to a picture's variance. */
#define BILINEAR_VARIANCE (1.0f / 6.0f)

#define MOST_SIDE 20000.0f

/* Texels are painted finer than they need be, to last while the cloud comes closer. */
#define SPARE_FINENESS 0.87f

/* Quads are drawn one behind another, so clusters that run into each other are sliced, if their
 * radius is more than this share of their distance. */
#define CROSSED_SHARE 0.2f
#define CROSSED_SLICES 4

/* The depths along the frustum's axis that each slice takes, and where its quad may stand. */
typedef struct slicing {
    int count;
    float end_m[WK_MOST_SLICES];
    bool is_pierced;
} slicing;

/* Of the puffs of one slice. */
typedef struct tally {
    float low[2], high[2];
    float finest, brightest;
    double weight, depth_m, distance_m, distance_m2;
} tally;

/* The frustum as a view, in pixels of about the size of the picture's. */
static wk_view_params aim(wk_impostor *impostor, const wk_view_params *view, float radius_m)
{
    wk_view_params lens = *view;
    const float distance_m = wk_length(impostor->centre_m);
    const float view_slope = 0.5f * view->scale * hypotf((float)view->width, (float)view->height);
    impostor->fills_view = radius_m > distance_m * wk_least(NEAR_SHARE, 1.5f * view_slope);
    if (!impostor->fills_view) {
        float *f = lens.forward;
        for (int a = 0; a < 3; a++)
            f[a] = impostor->centre_m[a] / distance_m;
        const float level = hypotf(f[0], f[1]);
        const float x = level > 1e-4f ? f[0] / level : 0.0f,
                    y = level > 1e-4f ? f[1] / level : 1.0f;
        memcpy(lens.right, (float[3]){y, -x, 0.0f}, sizeof lens.right);
        memcpy(lens.up, (float[3]){-x * f[2], -y * f[2], level}, sizeof lens.up);
    }
    memcpy(impostor->axes[0], lens.right, sizeof lens.right);
    memcpy(impostor->axes[1], lens.up, sizeof lens.up);
    memcpy(impostor->axes[2], lens.forward, sizeof lens.forward);
    lens.scale = lens.scale_y = wk_impostor_pixel_slope(impostor, view);
    int *sizes[2] = {&lens.width, &lens.height};
    for (int a = 0; a < 2; a++) {
        *sizes[a] =
            (int)(impostor->fills_view ? WK_VIEW_MARGIN * (float)*sizes[a] + 2.0f
                                       : 2.8f * radius_m / (distance_m * lens.scale) + 8.0f);
        impostor->half_slopes[a] = 0.5f * lens.scale * (float)*sizes[a];
    }
    return lens;
}

/* Whether a ray may meet the ground, or marched cloud, within the cluster's own span of depth. */
static bool is_pierced(const wk_params *params, const wk_seen_cluster *seen,
                       const wk_lit_particle *particles)
{
    const wk_bounds *bounds = &seen->layer->clusters.bounds[seen->cluster];
    const float eye_m = params->view.eye_altitude_m;
    const float low_m = eye_m + bounds->low_m[2] - seen->eye_m[2];
    const float high_m = eye_m + bounds->high_m[2] - seen->eye_m[2];
    const float dip = (eye_m - low_m) / wk_most(wk_length(seen->offset_m), seen->radius_m);
    const float lowest_m = low_m - seen->radius_m * wk_most(dip, 0.0f);
    for (int i = 0; i < wk_cluster_of(seen)->count; i++)
        if (particles[i].ground_m > lowest_m)
            return true;
    for (int i = 0; i < params->medium.layer_count; i++) {
        const wk_cloud_layer *layer = &params->medium.layers[i];
        if (params->splats.reach_m[i] == 0.0f && layer->bottom_m < high_m && layer->top_m > low_m)
            return true;
    }
    return false;
}

static bool is_crossed(const wk_impostor_scene *scene, const wk_seen_cluster *seen)
{
    if (seen->radius_m < CROSSED_SHARE * wk_length(seen->offset_m))
        return false;
    /* A cluster's sphere holds the corners of its box; its particles fill about half of it. */
    for (const wk_seen_cluster *other = scene->seen; other < scene->seen + scene->seen_count;
         other++)
        if ((other->layer != seen->layer || other->place != seen->place) &&
            wk_apart(other->offset_m, seen->offset_m) < 0.5f * (other->radius_m + seen->radius_m))
            return true;
    return false;
}

static float depth_of(const wk_view_params *lens, const wk_lit_particle *particle)
{
    float at_m[3];
    wk_straighten(lens, particle->offset_m, at_m);
    return wk_dot(at_m, lens->forward);
}

static slicing choose_slices(const wk_impostor *impostor, const wk_impostor_scene *scene,
                             const wk_view_params *lens, const wk_seen_cluster *seen,
                             const wk_lit_particle *particles)
{
    slicing s = {.is_pierced = is_pierced(scene->params, seen, particles)};
    if (s.is_pierced || is_crossed(scene, seen)) {
        float near_m = INFINITY, far_m = 0.0f;
        for (int i = 0; i < wk_cluster_of(seen)->count; i++) {
            const float depth_m = wk_most(depth_of(lens, &particles[i]), 0.0f);
            near_m = wk_least(near_m, depth_m);
            far_m = wk_most(far_m, depth_m);
        }
        const float wanted = (far_m - near_m) / (2.0f * wk_cluster_of(seen)->sigma_m);
        const int even =
            (int)wk_least(wanted + 1.0f, s.is_pierced ? WK_MOST_EVEN_SLICES : CROSSED_SLICES);
        for (int i = 1; i < even; i++)
            s.end_m[s.count++] = near_m + (far_m - near_m) * (float)i / (float)even;
    }
    for (int i = 0; i < impostor->cuts.count; i++)
        s.end_m[s.count++] = wk_dot(impostor->centre_m, lens->forward) + impostor->cuts.behind_m[i];
    qsort(s.end_m, (size_t)s.count, sizeof *s.end_m, wk_compare_floats);
    s.end_m[s.count++] = INFINITY;
    return s;
}

static void count_puff(tally *t, const wk_splat *puff, float depth_m)
{
    if (t->weight == 0.0)
        *t = (tally){
            .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}, .finest = INFINITY};
    const float across2 = puff->width * puff->width;
    const float along2 =
        wk_most(puff->axis[0] * puff->axis[0] + puff->axis[1] * puff->axis[1], across2);
    for (int a = 0; a < 2; a++) {
        const float variance = across2 + puff->axis[a] * puff->axis[a] * (1.0f - across2 / along2);
        const float reach = GAUSSIAN_REACH * sqrtf(variance);
        t->low[a] = wk_least(t->low[a], puff->centre[a] - reach);
        t->high[a] = wk_most(t->high[a], puff->centre[a] + reach);
    }
    t->finest = wk_least(t->finest, puff->width);
    for (int c = 0; c < 3; c++)
        t->brightest = wk_most(t->brightest, puff->radiance[c]);
    const double weight = wk_least(puff->opacity, 1.0f) + 1e-9;
    t->weight += weight;
    t->depth_m += weight * wk_most(depth_m, 0.5f * puff->thickness_m);
    t->distance_m += weight * puff->distance_m;
    t->distance_m2 += weight * puff->distance_m * puff->distance_m;
}

/* A quad stands clear of the objects, on the side that its particles are on. */
static float stand_m(const wk_impostor *impostor, float depth_m, float end_m)
{
    const wk_cuts *cuts = &impostor->cuts;
    const float centre_m = wk_dot(impostor->centre_m, impostor->axes[2]);
    for (int i = 0; i < cuts->count; i++) {
        const float cut_m = centre_m + cuts->behind_m[i];
        depth_m = end_m <= cut_m ? wk_least(depth_m, cut_m - cuts->radius_m[i])
                                 : wk_most(depth_m, cut_m + cuts->radius_m[i]);
    }
    return wk_most(depth_m, 1.0f);
}

/* Narrows it by the blur that texels have and pixels have not, and keeps its cross section. */
static void move_to_texels(wk_splat *puff, const float origin[2], float texel)
{
    const float blur2 = (WK_PIXEL_VARIANCE + BILINEAR_VARIANCE) * texel * texel - WK_PIXEL_VARIANCE;
    const float across2 = puff->width * puff->width;
    const float along2 =
        wk_most(puff->axis[0] * puff->axis[0] + puff->axis[1] * puff->axis[1], across2);
    const float across = sqrtf(wk_most(1.0f - blur2 / across2, 0.5f));
    const float along = sqrtf(wk_most(1.0f - blur2 / along2, 0.5f));
    for (int a = 0; a < 2; a++) {
        puff->centre[a] = (puff->centre[a] - origin[a]) / texel;
        puff->axis[a] *= along / texel;
    }
    puff->width *= across / texel;
    puff->opacity /= along * across;
}

/* Crops a slice to its puffs, and moves those from the lens's pixels to its texels. */
static wk_slice frame_slice(const wk_impostor *impostor, const wk_view_params *lens, const tally *t,
                            float depth_m, wk_splats *puffs)
{
    wk_slice slice = {.brightest = wk_most(t->brightest, 1e-30f)};
    const float texel = impostor->texel_slope / lens->scale;
    const float sizes[2] = {(float)lens->width, (float)lens->height};
    float origin[2];
    for (int a = 0; a < 2; a++) {
        origin[a] = wk_most(t->low[a], 0.0f) - texel;
        slice.size[a] =
            (int)wk_most((wk_least(t->high[a], sizes[a]) - origin[a]) / texel, 0.0f) + 2;
    }
    for (size_t i = 0; i < puffs->count; i++)
        move_to_texels(&puffs->items[i], origin, texel);
    for (int a = 0; a < 3; a++) {
        const float right_m = depth_m * lens->scale * lens->right[a];
        const float down_m = -depth_m * lens->scale * lens->up[a];
        slice.corner_m[a] = depth_m * lens->forward[a] - impostor->centre_m[a] +
                            (origin[0] - 0.5f * sizes[0]) * right_m +
                            (origin[1] - 0.5f * sizes[1]) * down_m;
        slice.texel_m[0][a] = texel * right_m;
        slice.texel_m[1][a] = texel * down_m;
    }
    return slice;
}

static void lay_out_slices(wk_impostor *impostor, const wk_view_params *lens, const slicing *s,
                           const tally *tallies, float sigma_m, wk_easel *easel)
{
    impostor->words = 0;
    impostor->slice_count = 0;
    for (int i = 0; i < s->count; i++) {
        const tally *t = &tallies[i];
        if (t->weight == 0.0)
            continue;
        const wk_splats puffs = easel->slices[i];
        easel->slices[i] = easel->slices[impostor->slice_count];
        easel->slices[impostor->slice_count] = puffs;
        const float depth_m = stand_m(impostor, (float)(t->depth_m / t->weight), s->end_m[i]);
        wk_slice slice =
            frame_slice(impostor, lens, t, depth_m, &easel->slices[impostor->slice_count]);
        const double distance_m = t->distance_m / t->weight;
        const double variance_m2 = fmax(t->distance_m2 / t->weight - distance_m * distance_m, 0.0);
        slice.behind_m = (float)distance_m - wk_length(impostor->centre_m);
        slice.thickness_m =
            s->is_pierced ? (float)sqrt(12.0 * (variance_m2 + sigma_m * sigma_m)) : 0.0f;
        slice.first = impostor->words;
        impostor->words += (size_t)slice.size[0] * slice.size[1];
        impostor->slices[impostor->slice_count++] = slice;
    }
}

bool wk_impostor_sketch(wk_impostor *impostor, const wk_impostor_scene *scene,
                        const wk_seen_cluster *seen, const wk_lit_particle *particles,
                        wk_easel *easel)
{
    const wk_cluster *cluster = wk_cluster_of(seen);
    wk_straighten(&scene->params->view, seen->offset_m, impostor->centre_m);
    memcpy(impostor->sun, seen->layer->light.toward, sizeof impostor->sun);
    impostor->density = seen->layer->view_density;
    const wk_view_params lens = aim(impostor, &scene->params->view, seen->radius_m);
    impostor->cuts = wk_impostor_cuts(impostor, scene, impostor->centre_m, seen->radius_m);
    const slicing s = choose_slices(impostor, scene, &lens, seen, particles);

    tally tallies[WK_MOST_SLICES] = {0};
    for (int i = 0; i < s.count; i++)
        easel->slices[i].count = 0;
    float finest = 1e4f;
    impostor->nearest_m = INFINITY;
    for (int i = 0; i < cluster->count; i++) {
        wk_splat puff;
        if (!wk_puff_of(&lens, &particles[i], &puff))
            continue;
        const float depth_m = depth_of(&lens, &particles[i]);
        int slice = 0;
        while (depth_m > s.end_m[slice])
            slice++;
        wk_splat *to = wk_splats_extend(&easel->slices[slice], 1);
        if (!to)
            return false;
        *to = puff;
        count_puff(&tallies[slice], &puff, depth_m);
        finest = wk_least(finest, puff.width);
        impostor->nearest_m = wk_least(impostor->nearest_m, puff.distance_m);
    }
    impostor->detail_slope = lens.scale * finest / TEXELS_PER_SIGMA;
    /* However soft it is, a picture has some texels across; however sharp, not too many. */
    impostor->detail_slope =
        wk_most(wk_least(impostor->detail_slope, 0.05f * impostor->half_slopes[1]),
                2.0f * wk_most(impostor->half_slopes[0], impostor->half_slopes[1]) / MOST_SIDE);
    impostor->texel_slope =
        SPARE_FINENESS * scene->coarseness * wk_most(lens.scale, impostor->detail_slope);
    lay_out_slices(impostor, &lens, &s, tallies, cluster->sigma_m, easel);
    return true;
}

void wk_impostor_paint(const wk_impostor *impostor, wk_device *device, const wk_params *params,
                       wk_easel *easel)
{
    wk_params canvas = *params;
    canvas.view.band_top = 0;
    for (int i = 0; i < impostor->slice_count; i++) {
        const wk_slice *slice = &impostor->slices[i];
        canvas.view.width = slice->size[0];
        canvas.view.band_rows = slice->size[1];
        canvas.splats.image_first = (int)(impostor->first + slice->first);
        canvas.splats.brightest = slice->brightest;
        wk_splats_draw(device, WK_KERNEL_paint_impostor, &canvas, &easel->slices[i]);
    }
}

void wk_easel_release(wk_easel *easel)
{
    for (int i = 0; i < WK_MOST_SLICES; i++)
        wk_splats_release(&easel->slices[i]);
}
