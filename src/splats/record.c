#include "splats/record.h"

#include "base/vector.h"

_Static_assert(WK_SPLAT_GAUSSIAN == SHAPE_GAUSSIAN && WK_SPLAT_STREAK == SHAPE_STREAK &&
                   WK_SPLAT_PUFF == SHAPE_PUFF,
               "kernels and the host number shapes alike");
_Static_assert(sizeof(wk_splat_record) == sizeof(float) * SPLAT_WORDS &&
                   offsetof(wk_splat_record, shape) == sizeof(float) * SPLAT_SHAPE,
               "and lay out records alike");

/* Gives back what the kernels' Gaussian lacks of its integral. */
#define GAUSSIAN_STRETCH 1.024f

/* Along a splat's axis, and across it. */
typedef struct profile {
    float unit[2];  /* pixels to one of the shape's own coordinates */
    float reach[2]; /* pixels from the centre */
    float gain;
} profile;

static profile gaussian_profile(const wk_splat *splat, float length)
{
    const float variance = WK_PIXEL_VARIANCE + splat->blur * splat->blur;
    const float along = sqrtf(length * length + variance);
    const float across = sqrtf(splat->width * splat->width + variance);
    const float unit[2] = {GAUSSIAN_STRETCH * along, GAUSSIAN_STRETCH * across};
    return (profile){{unit[0], unit[1]},
                     {GAUSSIAN_REACH * unit[0], GAUSSIAN_REACH * unit[1]},
                     length * splat->width / (along * across)};
}

/* A tent's variance is a sixth of the square of its reach. */
static profile streak_profile(const wk_splat *splat, float length)
{
    const float tent = sqrtf(1.0f + 6.0f * splat->blur * splat->blur);
    return (profile){{tent, tent}, {length + tent, 0.5f * splat->width + tent}, 1.0f};
}

/* Half the shadow that a shape casts on a line, from those of its two half axes. */
static float half_span(bool has_corners, float first, float second)
{
    return has_corners ? fabsf(first) + fabsf(second) : sqrtf(first * first + second * second);
}

/* The whole numbers of a range that lie from 0 to size - 1. False if there are none. */
static bool cover_range(float from, float to, int size, int16_t *first, int16_t *last)
{
    if (!(to >= 0.0f && from <= (float)(size - 1)))
        return false;
    *first = (int16_t)wk_most(from + 1.0f, 0.0f);
    *last = (int16_t)wk_least(to, (float)(size - 1));
    return *first <= *last;
}

bool wk_outline_box(const float low[2], const float high[2], const wk_view_params *view,
                    wk_splat_outline *outline)
{
    *outline = (wk_splat_outline){.half_run = 0.5f * (high[0] - low[0])};
    return cover_range(low[0], high[0], view->width, &outline->left, &outline->right) &&
           cover_range(low[1], high[1], view->band_rows, &outline->top, &outline->bottom);
}

static bool trace_outline(const wk_splat_record *record, const float toward[2],
                          const float reach[2], const wk_view_params *view,
                          wk_splat_outline *outline)
{
    const bool has_corners = record->shape == SHAPE_STREAK;
    const float half_width = half_span(has_corners, reach[0] * toward[0], reach[1] * toward[1]);
    const float half_height = half_span(has_corners, reach[0] * toward[1], reach[1] * toward[0]);
    const float *at = record->centre;
    if (!wk_outline_box((float[2]){at[0] - half_width, at[1] - half_height},
                        (float[2]){at[0] + half_width, at[1] + half_height}, view, outline))
        return false;
    if (reach[0] > 2.0f * reach[1] && fabsf(toward[1]) > 0.05f) {
        outline->slope = toward[0] / toward[1];
        outline->half_run = reach[1] / fabsf(toward[1]);
        outline->column = at[0] - outline->slope * at[1];
    }
    return true;
}

bool wk_splat_prepare(const wk_splat *splat, const wk_view_params *view, wk_splat_record *record,
                      wk_splat_outline *outline)
{
    const bool is_streak = splat->shape == WK_SPLAT_STREAK;
    float length = sqrtf(splat->axis[0] * splat->axis[0] + splat->axis[1] * splat->axis[1]);
    float toward[2] = {1.0f, 0.0f};
    if (length == 0.0f) {
        length = is_streak ? 0.5f * splat->width : splat->width;
    } else {
        toward[0] = splat->axis[0] / length;
        toward[1] = splat->axis[1] / length;
    }
    const profile p = is_streak ? streak_profile(splat, length) : gaussian_profile(splat, length);
    const float along = 1.0f / p.unit[0], across = 1.0f / p.unit[1];
    const float shine = splat->shape == WK_SPLAT_PUFF ? 1.0f : p.gain;
    *record = (wk_splat_record){
        .centre = {splat->centre[0] - 0.5f, splat->centre[1] - 0.5f - (float)view->band_top},
        .axes = {toward[0] * along, toward[1] * along, -toward[1] * across, toward[0] * across},
        .halves = {length * along, 0.5f * splat->width * across},
        .colour = {shine * splat->radiance[0], shine * splat->radiance[1],
                   shine * splat->radiance[2]},
        .opacity = p.gain * splat->opacity,
        .distance_m = splat->distance_m,
        .per_m = splat->thickness_m > 1e-6f ? 1.0f / splat->thickness_m : 1e6f,
        .shape = (int32_t)splat->shape};
    const float sum = record->colour[0] + record->colour[1] + record->colour[2] + record->opacity +
                      record->distance_m + p.reach[0] + p.reach[1];
    return isfinite(sum) && splat->width > 0.0f && splat->distance_m >= 0.0f &&
           trace_outline(record, toward, p.reach, view, outline);
}
