#include "forecast/cloudscape.h"

#include "base/error.h"
#include "base/numbers.h"
#include "forecast/planes.h"
#include "forecast/seams.h"
#include "forecast/stacks.h"

#include <stdlib.h>
#include <string.h>

#define PLANES 5
#define SPARE_PLANES 3
#define COMMON_PLANES (SPARE_PLANES + 2)

/* A track that fills less of the sky than this is not worth a layer. */
#define LEAST_PROMINENCE 3e-4

/* Bases and tops are smoothed over this, so that no model's levels show as steps. */
#define LEVEL_BLUR_M 10e3

/* About here they give way to those that are typical. No one can judge a height so far off, and a
 * layer that spans less height is drawn sooner and lit more finely. */
#define LEVEL_REACH_M 70e3
#define LEAST_WEIGHT 2e-3 /* of cover, below which they do too */

void wk_cloudscape_release(wk_cloudscape *scape)
{
    free(scape->planes);
    wk_stacks_destroy(scape->stacks);
    *scape = (wk_cloudscape){0};
}

static wk_status fill_stacks(wk_cloudscape *scape, wk_samples *samples, const wk_prospect *prospect,
                             wk_error *err)
{
    const double eye_m[2] = {prospect->eye.east_m, prospect->eye.north_m};
    const size_t count = (size_t)scape->side * scape->side;
    int first[2];
    for (int a = 0; a < 2; a++) {
        first[a] = (int)lround(eye_m[a] / scape->spacing_m) - scape->side / 2;
        scape->corner_m[a] = first[a] * scape->spacing_m;
        scape->cell_m[a] = samples->cell_m[a];
    }
    WK_TRY(wk_stacks_fill(scape->stacks, samples, prospect->when, prospect->motion, first, err));
    for (int a = 0; a < 2; a++)
        scape->cell_indices[a] =
            memcpy(scape->planes + (SPARE_PLANES + a) * count,
                   scape->stacks->still[prospect->when.time % 2].indices[a], sizeof(float) * count);
    return WK_OK;
}

static double from_eye_m2(const wk_cloudscape *scape, const wk_prospect *prospect, int node)
{
    const int column = node % scape->side, row = node / scape->side;
    const double x_m = scape->corner_m[0] + column * scape->spacing_m - prospect->eye.east_m;
    const double y_m = scape->corner_m[1] + row * scape->spacing_m - prospect->eye.north_m;
    return x_m * x_m + y_m * y_m;
}

/* Sums over the nodes, by the share of the sky that each one's cloud fills. */
typedef struct survey {
    double cover, prominence;
    double optical_depth, base_m, top_m, radius_um, fall;
} survey;

static void survey_tracks(const wk_cloudscape *scape, const wk_prospect *prospect,
                          survey surveys[WK_TRACKS])
{
    /* High cloud is seen from farther off. */
    double scales_m[WK_KIND_COUNT];
    for (int kind = 0; kind < WK_KIND_COUNT; kind++)
        scales_m[kind] =
            fmax(fmax(8.0 * wk_kind_model((wk_kind)kind).top_m, 20e3), prospect->breadth_m);
    for (int n = 0; n < scape->side * scape->side; n++) {
        const double apart_m2 = from_eye_m2(scape, prospect, n);
        for (int i = 0; i < scape->stacks->at_nodes[n].count; i++) {
            const wk_tier *tier = &scape->stacks->at_nodes[n].tiers[i];
            const double scale_m = scales_m[wk_track_kind(tier->track)];
            const double far_m2 = scale_m * scale_m + apart_m2;
            const double cover = tier->cover * scape->spacing_m * scape->spacing_m * scale_m /
                                 (2.0 * WK_PI * far_m2 * sqrt(far_m2));
            survey *sum = &surveys[tier->track];
            sum->cover += cover;
            sum->prominence += cover * fmin(4.0 * tier->optical_depth, 1.0);
            sum->optical_depth += cover * tier->optical_depth;
            sum->base_m += cover * tier->base_m;
            sum->top_m += cover * tier->top_m;
            sum->radius_um += cover * tier->radius_um;
            sum->fall += cover * tier->fall;
        }
    }
    /* An anvil is never drawn without its storm. */
    for (int rank = 0; rank < WK_MAX_LAYERS; rank++) {
        double *prominence = &surveys[wk_track_of(WK_KIND_ANVILS, rank)].prominence;
        *prominence = fmin(*prominence, surveys[wk_track_of(WK_KIND_STORMS, rank)].prominence);
    }
}

/* Marks the most prominent tracks, and returns the prominence of the best of the others. */
static double choose_tracks(const survey surveys[WK_TRACKS], const wk_prospect *prospect,
                            bool is_chosen[WK_TRACKS])
{
    double merits[WK_TRACKS] = {0};
    for (int track = 1; track < WK_TRACKS; track++)
        merits[track] = wk_layer_on_track(prospect->weather, track) >= 0
                            ? fmax(surveys[track].prominence, 1.001 * LEAST_PROMINENCE)
                            : surveys[track].prominence;
    for (int count = 0;; count++) {
        int best = 0;
        for (int track = 1; track < WK_TRACKS; track++)
            best = !is_chosen[track] && merits[track] > merits[best] ? track : best;
        if (count == prospect->room || merits[best] <= LEAST_PROMINENCE)
            return fmax(merits[best], LEAST_PROMINENCE);
        is_chosen[best] = true;
    }
}

/* An anvil goes with its storm. */
static wk_kind travelling_kind(int track)
{
    return wk_track_kind(track) == WK_KIND_ANVILS ? WK_KIND_STORMS : wk_track_kind(track);
}

void wk_cloudscape_drift(wk_cloudscape *scape, const wk_leg *now)
{
    for (wk_stratum *stratum = scape->strata; stratum < scape->strata + scape->count; stratum++)
        for (int a = 0; a < 2; a++)
            stratum->drift_m[a] = now->drift_m[travelling_kind(stratum->layer.track)][a];
}

static wk_stratum describe_stratum(int track, const survey *sum, const wk_prospect *prospect)
{
    const bool is_anvil = wk_track_kind(track) == WK_KIND_ANVILS;
    const wk_kind kind = travelling_kind(track);
    wk_stratum stratum = {
        .layer = wk_kind_model(kind),
        .drift_m = {prospect->now->drift_m[kind][0], prospect->now->drift_m[kind][1]},
        .wetness = sum->fall};
    wk_layer *layer = &stratum.layer;
    const double *wind_m_s = prospect->epoch->velocity_m_s[kind];
    layer->track = track;
    layer->genus = is_anvil ? WK_CIRRUS : layer->genus;
    layer->wind_from_deg = 180.0 + atan2(wind_m_s[0], wind_m_s[1]) / WK_RAD_PER_DEG;
    layer->wind_speed_m_s = hypot(wind_m_s[0], wind_m_s[1]);
    layer->cover = fmin(sum->cover, 1.0);
    if (sum->cover > 0.0) {
        layer->optical_depth = sum->optical_depth / sum->cover;
        layer->base_m = sum->base_m / sum->cover;
        layer->top_m = sum->top_m / sum->cover;
        /* In steps, so that most frames of a film share their phase functions. */
        layer->radius_um = round(sum->radius_um / sum->cover);
    }
    return stratum;
}

/* Leaves the bases and tops multiplied by the cover. */
static void gather_planes(wk_cloudscape *scape, float presence, wk_stratum *stratum)
{
    const int count = scape->side * scape->side;
    float *planes = scape->planes + (size_t)(COMMON_PLANES + PLANES * scape->count) * count;
    memset(planes, 0, sizeof(float) * PLANES * count);
    stratum->cover = planes;
    stratum->optical_depth = stratum->cover + count;
    stratum->fall_per_m = stratum->optical_depth + count;
    stratum->base_m = stratum->fall_per_m + count;
    stratum->top_m = stratum->base_m + count;
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < scape->stacks->at_nodes[n].count; i++) {
            const wk_tier *tier = &scape->stacks->at_nodes[n].tiers[i];
            if (tier->track != stratum->layer.track)
                continue;
            stratum->cover[n] = presence * fminf(tier->cover, 1.0f);
            stratum->optical_depth[n] = tier->optical_depth;
            stratum->fall_per_m[n] = tier->fall;
            stratum->base_m[n] = stratum->cover[n] * tier->base_m;
            stratum->top_m[n] = stratum->cover[n] * tier->top_m;
        }
    }
}

static void level_out(const wk_cloudscape *scape, const wk_prospect *prospect, wk_stratum *stratum)
{
    const int side = scape->side, count = side * side;
    float *weights = scape->planes, *spare = scape->planes + count;
    memcpy(weights, stratum->cover, sizeof(float) * count);
    const int passes = (int)wk_clamp(2.0 * pow(LEVEL_BLUR_M / scape->spacing_m, 2.0), 2.0, 16.0);
    wk_plane_blur(weights, side, passes, spare);
    wk_plane_blur(stratum->base_m, side, passes, spare);
    wk_plane_blur(stratum->top_m, side, passes, spare);
    const double reach_m = LEVEL_REACH_M + 3.0 * prospect->breadth_m;
    const wk_layer *layer = &stratum->layer;
    stratum->highest_base_m = layer->base_m;
    stratum->highest_top_m = layer->top_m;
    for (int n = 0; n < count; n++) {
        const double far = from_eye_m2(scape, prospect, n) / (reach_m * reach_m);
        const float typical = (float)(weights[n] * far * far * far + LEAST_WEIGHT);
        const float weight = weights[n] + typical;
        stratum->base_m[n] = (stratum->base_m[n] + typical * (float)layer->base_m) / weight;
        stratum->top_m[n] = (stratum->top_m[n] + typical * (float)layer->top_m) / weight;
        stratum->highest_base_m = fmax(stratum->highest_base_m, stratum->base_m[n]);
        stratum->highest_top_m = fmax(stratum->highest_top_m, stratum->top_m[n]);
    }
}

wk_status wk_cloudscape_fill(wk_cloudscape *scape, wk_samples *samples, const wk_prospect *prospect,
                             wk_error *err)
{
    const size_t count = (size_t)samples->side * samples->side;
    if (!scape->planes)
        scape->planes = calloc(count * (COMMON_PLANES + PLANES * WK_MAX_STRATA), sizeof(float));
    if (!scape->stacks)
        scape->stacks = wk_stacks_create(samples);
    if (!scape->planes || !scape->stacks)
        return WK_FAIL_MEMORY(err);
    scape->side = samples->side;
    scape->spacing_m = samples->spacing_m;
    scape->is_observed = wk_is_observed(samples->source, prospect->weather);
    scape->count = 0;
    WK_TRY(fill_stacks(scape, samples, prospect, err));

    survey surveys[WK_TRACKS] = {0};
    bool is_chosen[WK_TRACKS] = {0};
    survey_tracks(scape, prospect, surveys);
    const double least = choose_tracks(surveys, prospect, is_chosen);
    for (int turn = 0; turn < 2 * WK_TRACKS; turn++) {
        const int track = turn % WK_TRACKS;
        if (!is_chosen[track] || (travelling_kind(track) == WK_KIND_STORMS) != (turn < WK_TRACKS))
            continue;
        /* A track has faded by the time that it is left out. */
        const double presence = wk_smooth_step(least, 2.0 * least, surveys[track].prominence);
        wk_stratum *stratum = &scape->strata[scape->count];
        *stratum = describe_stratum(track, &surveys[track], prospect);
        gather_planes(scape, (float)presence, stratum);
        level_out(scape, prospect, stratum);
        scape->count++;
    }
    for (int high = 0; high < 2; high++)
        wk_close_seams(scape, high);
    return WK_OK;
}

wk_status wk_cloudscape_copy(wk_cloudscape *to, const wk_cloudscape *from, wk_error *err)
{
    const size_t count = (size_t)from->side * from->side * (COMMON_PLANES + PLANES * from->count);
    float *planes = realloc(to->planes, sizeof(float) * count + 1);
    if (!planes)
        return WK_FAIL_MEMORY(err);
    *to = *from;
    to->planes = memcpy(planes, from->planes, sizeof(float) * count);
    to->stacks = NULL;
    for (int a = 0; a < 2; a++)
        to->cell_indices[a] = planes + (from->cell_indices[a] - from->planes);
    for (int i = 0; i < to->count; i++) {
        wk_stratum *s = &to->strata[i];
        float **each[] = {&s->cover, &s->optical_depth, &s->fall_per_m, &s->base_m, &s->top_m};
        for (int k = 0; k < WK_COUNT(each); k++)
            *each[k] = planes + (*each[k] - from->planes);
    }
    return WK_OK;
}
