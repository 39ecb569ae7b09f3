/* The frames of a film, and their exposure. */
#include "base/clock.h"
#include "base/curve.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "live/live.h"
#include "render/renderer.h"
#include "render/setup.h"
#include "render/stats.h"

#include <stdlib.h>
#include <string.h>
#include <welkin/film.h>

/* Meterings are at most this much weather apart, in which twilight fades by about three stops. */
#define METERING_GAP_S 600.0

/* Light is blended over at most this much weather, in which a fresh wind crosses one of its cells;
 * and only if so many frames share the work. */
#define KEY_GAP_S 4.0
#define LEAST_FRAMES_PER_KEY 6.0

struct wk_sequence {
    wk_scene *scene;
    wk_renderer *renderer;
    double gap_s;                /* of video, between meterings */
    double key_gap_s;            /* and between keys of light; 0 if each frame solves its own */
    wk_curve_point meterings[4]; /* the last few, by their number modulo 4 */

    wk_stats sums; /* of each stage over all frames, and of set-up and the rest in the first */
    wk_stats stats;
    float *frames_ms;
};

wk_status wk_sequence_create(wk_scene *scene, wk_renderer *renderer, wk_sequence **out,
                             wk_error *err)
{
    wk_sequence *s = *out = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    s->scene = scene;
    s->renderer = renderer;
    const wk_film film = wk_scene_film(scene);
    /* A power of two, so that low frame rates fall on meterings and need no others. */
    s->gap_s = exp2(floor(log2(METERING_GAP_S / fmax(film.speed, METERING_GAP_S))));
    const double key_gap_s = exp2(floor(log2(KEY_GAP_S / fmax(film.speed, KEY_GAP_S))));
    if (film.speed > 0.0 && key_gap_s * film.fps >= LEAST_FRAMES_PER_KEY)
        s->key_gap_s = key_gap_s;
    for (int i = 0; i < WK_COUNT(s->meterings); i++)
        s->meterings[i].time_s = NAN;
    wk_renderer_end_live(renderer);
    wk_renderer_keep_work(renderer, true);
    return WK_OK;
}

void wk_sequence_destroy(wk_sequence *s)
{
    if (s) {
        wk_renderer_keep_work(s->renderer, false);
        free(s->frames_ms);
    }
    free(s);
}

static void count_stages(wk_sequence *s)
{
    const wk_stats *last = wk_renderer_stats(s->renderer);
    wk_stats *sums = &s->sums;
    if (sums->frames == 0) {
        sums->setup_ms += last->setup_ms;
        sums->frame_ms += last->frame_ms;
    }
    wk_stats_add_stages(sums, last);
}

static wk_status world_at(wk_sequence *s, double video_s, const wk_world **world, wk_error *err)
{
    wk_scene_seek_video(s->scene, video_s);
    return wk_scene_resolve(s->scene, world, err);
}

/* Leaves *metering alone at a time that the scene does not reach. */
static wk_status meter(wk_sequence *s, double number, wk_curve_point *metering, wk_error *err)
{
    if (number < 0.0)
        return WK_OK;
    const double video_s = number * s->gap_s;
    wk_curve_point *kept = &s->meterings[(int)fmod(number, WK_COUNT(s->meterings))];
    if (kept->time_s != video_s) {
        const wk_world *world;
        if (world_at(s, video_s, &world, NULL) != WK_OK)
            return WK_OK;
        wk_world quick = *world;
        if (quick.lighting == WK_LIGHTING_PATH)
            quick.lighting = WK_LIGHTING_MULTIPLE;
        kept->time_s = NAN;
        WK_TRY(wk_renderer_meter(s->renderer, &quick, &kept->parts[0], err));
        kept->time_s = video_s;
        count_stages(s);
    }
    *metering = *kept;
    return WK_OK;
}

/* Looking ahead, unlike an eye's adaptation, needs no memory of earlier frames. */
static wk_status smooth_ev(wk_sequence *s, double video_s, double *ev, wk_error *err)
{
    const double before = floor(video_s / s->gap_s);
    wk_curve_point four[4] = {[1] = {NAN, {NAN}}};
    WK_TRY(meter(s, before, &four[1], err));
    *ev = four[1].parts[0];
    if (!(video_s > four[1].time_s))
        return WK_OK;
    four[0] = four[2] = four[1];
    WK_TRY(meter(s, before - 1.0, &four[0], err));
    WK_TRY(meter(s, before + 1.0, &four[2], err));
    four[3] = four[2];
    WK_TRY(meter(s, before + 2.0, &four[3], err));
    *ev = wk_curve_at(four, video_s).parts[0];
    return WK_OK;
}

/* Leaves *keys blank for a frame on a key, with a camera that moves, or next to a time that the
 * scene does not reach. The world is no longer valid afterward. */
static wk_status find_keys(wk_sequence *s, const wk_world *world, double video_s,
                           wk_light_keys *keys, wk_error *err)
{
    const double before = floor(video_s / s->key_gap_s);
    wk_light_keys found = {.share = video_s / s->key_gap_s - before};
    if (!(found.share > 0.0))
        return WK_OK;
    const uint64_t camera = WK_HASH(WK_HASH_START, world->camera);
    for (int which = 0; which < 2; which++) {
        const double number = before + which;
        found.names[which] = WK_HASH(camera, number);
        found.slots[which] = (int)fmod(number, 2.0);
        if (wk_renderer_has_key(s->renderer, &found, which))
            continue;
        if (world_at(s, number * s->key_gap_s, &world, NULL) != WK_OK ||
            WK_HASH(WK_HASH_START, world->camera) != camera)
            return WK_OK;
        WK_TRY(wk_renderer_solve_key(s->renderer, world, &found, which, err));
        count_stages(s);
    }
    *keys = found;
    return WK_OK;
}

/* Blank unless the weather is the same at the key before a frame, and all its clouds are generated
 * from that. The world is no longer valid afterward. */
static wk_cloud_key find_cloud_key(wk_sequence *s, const wk_world *world, double video_s)
{
    bool is_generated = !world->source.cloudscape;
    for (int i = 0; i < world->weather.layer_count; i++)
        is_generated &= !world->weather.layers[i].volume.data;
    const uint64_t weather = WK_HASH(WK_HASH_START, world->weather);
    if (!is_generated ||
        world_at(s, floor(video_s / s->key_gap_s) * s->key_gap_s, &world, NULL) != WK_OK ||
        WK_HASH(WK_HASH_START, world->weather) != weather)
        return (wk_cloud_key){0};
    return (wk_cloud_key){world->time_s, world->elapsed_s,
                          s->key_gap_s * wk_scene_film(s->scene).speed};
}

static bool may_blend_light(const wk_sequence *s, const wk_world *world)
{
    return s->key_gap_s > 0.0 && (world->passes & WK_PICTURE_PASSES) &&
           world->lighting != WK_LIGHTING_PATH && world->quality != WK_QUALITY_LIVE;
}

static wk_status count_frame(wk_sequence *s, double ms, wk_error *err)
{
    const int count = s->sums.frames;
    float *grown = realloc(s->frames_ms, sizeof *grown * ((size_t)(count | 1023) + 1));
    if (!grown)
        return WK_FAIL_MEMORY(err);
    s->frames_ms = grown;
    s->frames_ms[s->sums.frames++] = (float)(count ? ms : s->sums.frame_ms);
    return WK_OK;
}

wk_status wk_sequence_draw(wk_sequence *s, double video_s, wk_error *err)
{
    if (!(video_s >= 0.0))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "video_s is %g; expected 0 or more", video_s);
    const double start_ms = wk_clock_ms();
    const wk_world *world;
    double ev = NAN;
    WK_TRY(world_at(s, video_s, &world, err));
    if (isnan(world->exposure_ev) && (world->passes & 1u << WK_PASS_COLOR) &&
        !wk_world_is_live(world)) {
        WK_TRY(smooth_ev(s, video_s, &ev, err));
        WK_TRY(world_at(s, video_s, &world, err));
    }
    wk_light_keys keys = {0};
    if (may_blend_light(s, world)) {
        WK_TRY(find_keys(s, world, video_s, &keys, err));
        WK_TRY(world_at(s, video_s, &world, err));
    }
    wk_cloud_key cloud_key = {0};
    if (keys.share > 0.0) {
        cloud_key = find_cloud_key(s, world, video_s);
        WK_TRY(world_at(s, video_s, &world, err));
    }
    WK_TRY(wk_render_between(s->renderer, world, ev, &keys, cloud_key, err));
    count_stages(s);
    return count_frame(s, wk_clock_ms() - start_ms, err);
}

const wk_stats *wk_sequence_stats(wk_sequence *s)
{
    const int count = s->sums.frames;
    wk_stats *stats = &s->stats;
    *stats = *wk_renderer_stats(s->renderer);
    stats->frames = count;
    if (count == 0)
        return stats;
    qsort(s->frames_ms, (size_t)count, sizeof *s->frames_ms, wk_compare_floats);
    stats->frame_ms = 0.5 * (s->frames_ms[(count - 1) / 2] + s->frames_ms[count / 2]);
    stats->setup_ms = s->sums.setup_ms;
    stats->stage_count = s->sums.stage_count;
    for (int i = 0; i < stats->stage_count; i++) {
        stats->stages[i].name = s->sums.stages[i].name;
        stats->stages[i].ms = s->sums.stages[i].ms / count;
    }
    return stats;
}
