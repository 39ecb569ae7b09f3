#include "render/path.h"

#include "base/error.h"
#include "base/numbers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A small picture is cut into this many slots if its samples allow, so that every lane has work. */
#define ENOUGH_SLOTS (1 << 18)
#define BAND_SLOTS (1 << 20)

/* As many lanes as a thread takes at a time. */
#define LANE_BLOCK (8 * PATH_ROW)
#define GPU_LANES (1 << 17)

/* Each round of a refinement has half as many samples as all before it, up to this. */
#define MOST_ROUND_SAMPLES 8

static const int default_samples[] = {
    [WK_QUALITY_DRAFT] = 16,
    [WK_QUALITY_NORMAL] = 64,
    [WK_QUALITY_HIGH] = 512,
    [WK_QUALITY_LIVE] = 16,
};

typedef struct tracing {
    wk_device *device;
    wk_params *params;
    wk_progress progress;
    void *room;      /* for a band's slots, or the lanes' planes */
    float *radiance; /* of the whole picture, with its channels interleaved */
    /* Sums over pixels, of luminance and of its variance. */
    double luminance, variance;
    int done, wanted; /* samples for each pixel: of earlier rounds, and of all */
    float *squares;   /* with several rounds, each pixel's mean square of luminance */
    bool is_stopped;
} tracing;

static int count_slot_bits(int64_t pixels, int samples)
{
    int bits = 0;
    while (pixels << bits < ENOUGH_SLOTS && (samples % (2 << bits) == 0 || samples >> bits >= 16))
        bits++;
    return bits;
}

static int count_lanes(const wk_device *device, int slots)
{
    const int wanted = device->isa ? 4 * LANE_BLOCK * device->threads : GPU_LANES;
    const int useful = (slots + LANE_BLOCK - 1) / LANE_BLOCK * LANE_BLOCK;
    return (int)fmin(fmin(wanted, GPU_LANES), useful);
}

/* Mesa's llvmpipe ends all loops after 65,535 turns in one invocation, and a round may take 4,000
 * to march over terrain. On a GPU a short dispatch also keeps the display alive. */
static int count_rounds(const wk_device *device, const wk_params *params, bool is_watched)
{
    if (device->isa)
        return is_watched ? 128 : 1024;
    return params->terrain.nest.levels > 0 ? 12 : 64;
}

/* The share of the band's samples that are complete. */
static double share_done(const tracing *job)
{
    const wk_path_params *path = &job->params->path;
    const int lanes = path->lane_count;
    wk_device_read(job->device, WK_BUFFER_scratch, 0, 2 * (size_t)lanes, job->room);
    const int32_t *slots = job->room, *samples = slots + lanes;
    double done = 0.0;
    for (int i = 0; i < lanes; i++) {
        const int full_slots = slots[i] / lanes;
        done += full_slots;
        if (slots[i] < path->slot_count)
            done += (double)samples[i] / path->samples;
    }
    return done / path->slot_count;
}

static bool goes_on(tracing *job)
{
    const wk_progress *progress = &job->progress;
    if (progress->watch && !job->is_stopped)
        job->is_stopped = !progress->watch(progress->watch_context, job->done, job->wanted);
    return !job->is_stopped;
}

static wk_status run_lanes(tracing *job, wk_error *err)
{
    wk_params *params = job->params;
    const wk_view_params *view = &params->view;
    const size_t lanes = (size_t)params->path.lane_count, words = PATH_PLANES * lanes;
    wk_device_reserve(job->device, WK_BUFFER_scratch,
                      words + SLOT_WORDS * (params->path.slot_count + lanes));
    memset(job->room, 0, 4 * words);
    wk_device_write(job->device, WK_BUFFER_scratch, 0, words, job->room);
    params->job.step = 0;
    for (double done = 0.0; done < 1.0 && goes_on(job); params->job.step = 1) {
        wk_device_run(job->device, WK_KERNEL_trace_paths, params, PATH_ROW, (int)lanes / PATH_ROW);
        done = share_done(job);
        WK_TRY(wk_device_finish(job->device, err));
        const double share = (view->band_top + done * view->band_rows) / view->height;
        if (job->progress.report)
            job->progress.report(job->progress.context,
                                 (job->done + share * params->path.samples) / job->wanted);
    }
    return WK_OK;
}

static double luminance_of(const double colour[3])
{
    return 0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2];
}

static void gather_slots(tracing *job)
{
    const wk_path_params *path = &job->params->path;
    const wk_view_params *view = &job->params->view;
    wk_device_read(job->device, WK_BUFFER_scratch, (size_t)PATH_PLANES * path->lane_count,
                   (size_t)SLOT_WORDS * path->slot_count, job->room);
    const float *word = job->room;
    float *to = job->radiance + 3 * (size_t)view->band_top * view->width;
    const int samples = job->done + path->samples;
    const double share = (double)path->samples / samples;
    for (int pixel = 0; pixel < view->band_rows * view->width; pixel++) {
        double means[SLOT_WORDS] = {0.0};
        for (int i = 0; i < SLOT_WORDS << path->slot_bits; i++)
            means[i % SLOT_WORDS] += (double)*word++ / path->samples;
        if (job->squares) {
            float *square = job->squares + (size_t)view->band_top * view->width + pixel;
            for (int c = 0; c < SLOT_WORDS && job->done > 0; c++)
                means[c] = wk_mix(c < 3 ? to[c] : *square, means[c], share);
            *square = (float)means[3];
        }
        for (int c = 0; c < 3; c++)
            *to++ = (float)means[c];
        const double luminance = luminance_of(means);
        job->luminance += luminance;
        job->variance += fmax(means[3] - luminance * luminance, 0.0) / fmax(samples - 1, 1);
    }
}

static wk_status trace_bands(tracing *job, wk_error *err)
{
    wk_path_params *path = &job->params->path;
    wk_view_params *view = &job->params->view;
    const int most_rows = (BAND_SLOTS >> path->slot_bits) / view->width;
    for (view->band_top = 0; view->band_top < view->height; view->band_top += most_rows) {
        view->band_rows = (int)fmin(view->height - view->band_top, most_rows);
        path->slot_count = view->band_rows * view->width << path->slot_bits;
        path->lane_count = count_lanes(job->device, path->slot_count);
        WK_TRY(run_lanes(job, err));
        if (job->is_stopped)
            break;
        gather_slots(job);
    }
    return WK_OK;
}

static wk_noise noise_of(const tracing *job, double pixels)
{
    const int samples = job->done;
    const double mean_error = job->variance > 0.0 ? sqrt(job->variance) / job->luminance : 0.0;
    if (samples == 1)
        return (wk_noise){samples, NAN, NAN};
    return (wk_noise){samples, mean_error * sqrt(pixels), mean_error};
}

static wk_status trace_rounds(tracing *job, const wk_world *world, wk_frame *frame, wk_noise *noise,
                              wk_error *err)
{
    wk_path_params *path = &job->params->path;
    const int64_t pixels = (int64_t)frame->width * frame->height;
    while (job->done < job->wanted) {
        const int round = (int)wk_clamp(0.5 * job->done, 1, MOST_ROUND_SAMPLES);
        path->samples = job->squares ? (int)fmin(round, job->wanted - job->done) : job->wanted;
        path->slot_bits = count_slot_bits(pixels, path->samples);
        path->seed = (int)((world->seed + (uint64_t)job->done * 7919u) % INT_MAX);
        job->luminance = job->variance = 0.0;
        WK_TRY(trace_bands(job, err));
        if (job->is_stopped)
            break;
        job->done += path->samples;
        *noise = noise_of(job, (double)pixels);
        WK_TRY(wk_frame_develop(job->device, world, job->params, job->radiance, frame, err));
        if (!goes_on(job))
            break;
    }
    return WK_OK;
}

wk_status wk_path_draw_picture(wk_device *device, const wk_world *world, wk_params *params,
                               wk_progress progress, wk_frame *frame, wk_noise *noise,
                               wk_error *err)
{
    const size_t pixels = (size_t)frame->width * frame->height;
    params->path = (wk_path_params){
        .orders = world->orders > 0 ? world->orders : INT_MAX,
        .rounds = count_rounds(device, params, progress.watch != NULL),
        .ground_albedo = isnan(world->ground_albedo) ? -1.0f : (float)world->ground_albedo,
    };
    _Static_assert(PATH_PLANES * GPU_LANES >= SLOT_WORDS * BAND_SLOTS, "both use the same room");
    tracing job = {.device = device,
                   .params = params,
                   .progress = progress,
                   .room = malloc(sizeof(float) * PATH_PLANES * GPU_LANES),
                   .radiance = malloc(sizeof(float) * (progress.watch ? 4 : 3) * pixels),
                   .wanted = world->samples > 0 ? world->samples : default_samples[world->quality]};
    if (job.radiance && progress.watch)
        job.squares = job.radiance + 3 * pixels;
    const wk_status status = job.room && job.radiance ? trace_rounds(&job, world, frame, noise, err)
                                                      : WK_FAIL_MEMORY(err);
    free(job.room);
    free(job.radiance);
    return status;
}
