/* welkin render, for numbered frames and video. */
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* These set up and meter ahead, so their time says little of the rest. */
#define WARMING_FRAMES 2

typedef struct {
    wk_scene *scene;
    const char *scene_path, *output;
    wk_film film;
    unsigned passes;
    wk_renderer *renderer;
    wk_sequence *sequence;
    wk_caption *caption;
    wk_frame_log *log;

    bool is_watched;
    int to_draw, drawn;
    struct timespec warmed; /* when WARMING_FRAMES were drawn */
} shoot;

typedef struct {
    char names[WK_PASS_COUNT][PATH_MAX];
    const char *list[WK_PASS_COUNT + 1];
} frame_files;

bool is_film(const wk_scene *scene)
{
    const char *output = wk_scene_get(scene, "output", 0);
    return wk_path_is_video(output) || names_frame(output) || wk_scene_get(scene, "duration", 0) ||
           wk_scene_get(scene, "frames", 0);
}

static wk_status check_film(const shoot *s, wk_error *err)
{
    const wk_film *film = &s->film;
    const bool is_video = wk_path_is_video(s->output);
    if (film->frame_count == 0)
        return FAIL(err, WK_ERR_ARGUMENT, "-o %.300s is a film; expected --duration, in seconds",
                    s->output);
    if (film->last_frame >= film->frame_count)
        return FAIL(err, WK_ERR_ARGUMENT,
                    "--frames is %.40s; expected 0 to %d, for %g s at %g frames a second",
                    wk_scene_get(s->scene, "frames", 0), film->frame_count - 1, film->duration_s,
                    film->fps);
    if (!is_video && !names_frame(s->output) && film->last_frame > film->first_frame)
        return FAIL(err, WK_ERR_ARGUMENT,
                    "-o is %.300s, but there are %d frames; expected a number in it, like "
                    "f%%04d.png, or a video: .mp4, .webm or .gif",
                    s->output, film->last_frame - film->first_frame + 1);
    if (is_video && film->resumes)
        return FAIL(err, WK_ERR_ARGUMENT,
                    "--resume cannot continue a video; expected numbered frames, like f%%04d.png");
    if (is_video && s->passes != 1u << WK_PASS_COLOR)
        return FAIL(err, WK_ERR_ARGUMENT,
                    "a video holds only --pass color; expected frames, like {pass}%%04d.tif");
    return WK_OK;
}

static void print_progress(const shoot *s)
{
    if (!s->is_watched)
        return;
    fprintf(stderr, "\rwelkin: %d of %d frames", s->drawn, s->to_draw);
    if (s->drawn > WARMING_FRAMES && s->drawn < s->to_draw) {
        const long left_s = lround(1e-3 * ms_since(s->warmed) / (s->drawn - WARMING_FRAMES) *
                                   (s->to_draw - s->drawn));
        fprintf(stderr, ", %ld:%02ld:%02ld left", left_s / 3600, left_s / 60 % 60, left_s % 60);
    }
    fputs("\033[K", stderr);
}

static wk_status draw_frame(shoot *s, int frame, wk_error *err)
{
    if (is_interrupted())
        return FAIL(err, WK_ERR_OUTPUT, "interrupted");
    const wk_status status = wk_sequence_draw(s->sequence, frame / s->film.fps, err);
    if (status == WK_OK && ++s->drawn == WARMING_FRAMES)
        clock_gettime(CLOCK_MONOTONIC, &s->warmed);
    print_progress(s);
    return status;
}

static wk_status draw_for_video(void *user, int index, wk_image *image, wk_error *err)
{
    shoot *s = user;
    const wk_status status = draw_frame(s, s->film.first_frame + index, err);
    *image = wk_renderer_image(s->renderer, WK_PASS_COLOR);
    return status == WK_OK ? wk_caption_add(s->caption, image, err) : status;
}

static wk_status write_video(shoot *s, const wk_camera *camera, wk_error *err)
{
    char path[PATH_MAX];
    const wk_video_desc desc = {camera->width, camera->height, s->to_draw,
                                s->film.fps,   draw_for_video, s};
    const wk_status status = output_path(s->output, WK_PASS_COLOR, NO_FRAME, path, err);
    print_progress(s);
    return status == WK_OK ? wk_video_write(path, &desc, err) : status;
}

/* The names have been checked. */
static const char *const *list_files(const shoot *s, int frame, frame_files *files)
{
    int count = 0;
    for (int pass = 0; pass < WK_PASS_COUNT; pass++) {
        wk_error unread;
        if (s->passes >> pass & 1u) {
            output_path(s->output, (wk_pass)pass, frame, files->names[pass], &unread);
            files->list[count++] = files->names[pass];
        }
    }
    files->list[count] = NULL;
    return files->list;
}

/* Refuses before anything is drawn. */
static wk_status find_kept_frames(shoot *s, bool *is_kept, wk_error *err)
{
    frame_files files;
    for (int frame = s->film.first_frame; frame <= s->film.last_frame; frame++) {
        const wk_frame_state state =
            wk_frame_log_state(s->log, frame, list_files(s, frame, &files));
        if (state == WK_FRAME_FOREIGN)
            return FAIL(err, WK_ERR_OUTPUT,
                        "--resume: %.300s is from another scene; expected the same options and "
                        "input files as before, or no --resume, to replace it",
                        files.list[0]);
        is_kept[frame - s->film.first_frame] = state == WK_FRAME_DONE;
        s->to_draw -= state == WK_FRAME_DONE;
    }
    return WK_OK;
}

static wk_status write_frame(shoot *s, int frame, wk_error *err)
{
    frame_files files;
    wk_status status = check_outputs(s->scene, s->scene_path, s->passes, frame, err);
    if (status == WK_OK)
        status = draw_frame(s, frame, err);
    if (status == WK_OK && s->log)
        status = wk_frame_log_note(s->log, frame, NULL, err);
    if (status == WK_OK)
        status = write_passes(s->scene, s->renderer, s->caption, s->passes, frame, err);
    if (status == WK_OK && s->log)
        status = wk_frame_log_note(s->log, frame, list_files(s, frame, &files), err);
    return status;
}

static wk_status write_frames(shoot *s, wk_error *err)
{
    const int count = s->to_draw;
    bool *is_kept = calloc((size_t)count, sizeof *is_kept);
    if (!is_kept)
        return FAIL(err, WK_ERR_MEMORY, "out of memory");
    char path[PATH_MAX];
    frame_log_path(s->output, path);
    wk_status status =
        names_frame(s->output) ? wk_frame_log_open(path, s->scene, &s->log, err) : WK_OK;
    if (status == WK_OK && s->log && s->film.resumes)
        status = find_kept_frames(s, is_kept, err);
    print_progress(s);
    for (int i = 0; i < count && status == WK_OK; i++)
        if (!is_kept[i])
            status = write_frame(s, s->film.first_frame + i, err);
    wk_frame_log_close(s->log);
    free(is_kept);
    return status;
}

static wk_status run_shoot(shoot *s, wk_camera camera, double load_ms, wk_error *err)
{
    const wk_renderer_desc desc = wk_scene_renderer_desc(s->scene);
    wk_status status = wk_renderer_create(&desc, &s->renderer, err);
    if (status == WK_OK)
        status = wk_sequence_create(s->scene, s->renderer, &s->sequence, err);
    if (status == WK_OK)
        status = wk_caption_create(s->scene, &s->caption, err);
    if (status == WK_OK) {
        defer_signals();
        status = wk_path_is_video(s->output) ? write_video(s, &camera, err) : write_frames(s, err);
        fputs(s->is_watched ? "\n" : "", stderr);
    }
    if (status == WK_OK)
        status = write_stats(s->scene, wk_sequence_stats(s->sequence), load_ms, err);
    wk_caption_destroy(s->caption);
    wk_sequence_destroy(s->sequence);
    wk_renderer_destroy(s->renderer);
    raise_deferred_signal();
    return status;
}

wk_status render_film(wk_scene *scene, const char *scene_path, const wk_world *start,
                      double load_ms, wk_error *err)
{
    shoot s = {.scene = scene,
               .scene_path = scene_path,
               .output = wk_scene_get(scene, "output", 0),
               .film = wk_scene_film(scene),
               .passes = start->passes,
               .is_watched = isatty(STDERR_FILENO)};
    const wk_camera camera = start->camera;
    s.to_draw = s.film.last_frame - s.film.first_frame + 1;
    wk_status status = check_film(&s, err);
    if (status == WK_OK)
        status = check_outputs(scene, scene_path, s.passes, s.film.first_frame, err);
    /* A film that would end outside its data fails now, not hours later. A cloud model would have
     * to run all the way there. */
    if (status == WK_OK && !wk_scene_get(scene, "cloud", 0)) {
        const wk_world *end;
        wk_scene_seek_video(scene, s.film.last_frame / s.film.fps);
        status = wk_scene_resolve(scene, &end, err);
    }
    if (status != WK_OK)
        return status;
    print_warnings(scene);
    return run_shoot(&s, camera, load_ms, err);
}
