#include "base/error.h"
#include "io/outputs.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <welkin/film.h>
#include <welkin/io.h>

#define MOST_FRAMES 10000000

struct wk_shoot {
    wk_scene *scene;
    const char *scene_path, *output;
    const wk_world *still; /* NULL for a film */
    wk_film film;
    wk_camera camera;
    unsigned passes;
    wk_renderer *renderer;
    wk_sequence *sequence;
    wk_caption *caption;
    wk_frame_log *log;

    int *frames;
    int to_draw;
    bool keeps_earlier; /* frames of the release before */
    wk_shoot_progress progress;
    void *user;
};

static bool is_film(const wk_shoot *s)
{
    return wk_path_is_video(s->output) || wk_names_frame(s->output) ||
           wk_scene_get(s->scene, "duration", 0) || wk_scene_get(s->scene, "frames", 0);
}

wk_status wk_scene_check_film(const wk_scene *scene, wk_error *err)
{
    const wk_film film = wk_scene_film(scene);
    if (film.frame_count == 0)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "a film has no length; expected --duration, in seconds");
    if (film.last_frame >= film.frame_count)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "--frames is %.40s; expected 0 to %d, for %g s at %g frames a second",
                       wk_scene_get(scene, "frames", 0), film.frame_count - 1, film.duration_s,
                       film.fps);
    return WK_OK;
}

static wk_status check_film(const wk_shoot *s, wk_error *err)
{
    const wk_film *film = &s->film;
    const bool is_video = wk_path_is_video(s->output);
    if (film->frame_count == 0)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "-o %.300s is a film; expected --duration, in seconds",
                       s->output);
    WK_TRY(wk_scene_check_film(s->scene, err));
    if (film->last_frame - film->first_frame >= MOST_FRAMES)
        return WK_FAIL(
            err, WK_ERR_ARGUMENT,
            "the film has %d frames; expected at most %d at once, or --frames for a part",
            film->last_frame - film->first_frame + 1, MOST_FRAMES);
    if (!is_video && !wk_names_frame(s->output) && film->last_frame > film->first_frame)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "-o is %.300s, but there are %d frames; expected a number in it, like "
                       "f%%04d.png, or a video: .mp4, .webm or .gif",
                       s->output, film->last_frame - film->first_frame + 1);
    if (is_video && film->resumes)
        return WK_FAIL(
            err, WK_ERR_ARGUMENT,
            "--resume cannot continue a video; expected numbered frames, like f%%04d.png");
    if (is_video && s->passes != 1u << WK_PASS_COLOR)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "a video holds only --pass color; expected frames, like {pass}%%04d.tif");
    return WK_OK;
}

static wk_status add_frame(wk_shoot *s, int frame, wk_error *err)
{
    wk_frame_state state = WK_FRAME_TO_DRAW;
    if (s->log && s->film.resumes) {
        wk_pass_files files;
        WK_TRY(wk_name_passes(s->scene, s->passes, frame, &files, err));
        state = wk_frame_log_state(s->log, frame, files.list);
        if (state == WK_FRAME_FOREIGN)
            return WK_FAIL(err, WK_ERR_OUTPUT,
                           "--resume: %.300s is from another scene; expected the same options and "
                           "input files as before, or no --resume, to replace it",
                           files.list[0]);
    }
    s->keeps_earlier |= state == WK_FRAME_EARLIER;
    if (state == WK_FRAME_TO_DRAW)
        s->frames[s->to_draw++] = frame;
    return WK_OK;
}

static wk_status plan_film(wk_shoot *s, wk_error *err)
{
    const wk_film *film = &s->film;
    WK_TRY(check_film(s, err));
    WK_TRY(wk_check_outputs(s->scene, s->scene_path, s->passes, film->first_frame, err));
    /* A film that would end outside its data fails now, not hours later. A cloud model would have
     * to run all the way there. */
    if (!wk_scene_get(s->scene, "cloud", 0)) {
        const wk_world *end;
        wk_scene_seek_video(s->scene, film->last_frame / film->fps);
        WK_TRY(wk_scene_resolve(s->scene, &end, err));
    }
    if (wk_names_frame(s->output) && !wk_path_is_video(s->output)) {
        char path[PATH_MAX];
        wk_frame_log_path(s->output, path);
        WK_TRY(wk_frame_log_open(path, s->scene, &s->log, err));
    }
    s->frames = calloc((size_t)film->last_frame - film->first_frame + 1, sizeof *s->frames);
    if (!s->frames)
        return WK_FAIL_MEMORY(err);
    for (int frame = film->first_frame; frame <= film->last_frame; frame++)
        WK_TRY(add_frame(s, frame, err));
    if (s->keeps_earlier && s->to_draw > 0)
        wk_note(&s->scene->notes.warnings,
                "--resume keeps frames of an earlier release, which may look a little different");
    return wk_sequence_create(s->scene, s->renderer, &s->sequence, err);
}

static wk_status plan(wk_shoot *s, wk_error *err)
{
    if (!s->output)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "render needs a file to write, like -o sky.png");
    const wk_world *start;
    WK_TRY(wk_scene_resolve(s->scene, &start, err));
    s->camera = start->camera;
    s->passes = start->passes;
    s->still = is_film(s) ? NULL : start;
    WK_TRY(s->still ? wk_check_outputs(s->scene, s->scene_path, s->passes, WK_NO_FRAME, err)
                    : plan_film(s, err));
    return wk_caption_create(s->scene, &s->caption, err);
}

wk_status wk_shoot_create(wk_scene *scene, const char *scene_path, wk_renderer *renderer,
                          wk_shoot **out, wk_error *err)
{
    *out = NULL;
    wk_shoot *s = malloc(sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    *s = (wk_shoot){.scene = scene,
                    .scene_path = scene_path,
                    .output = wk_scene_get(scene, "output", 0),
                    .film = wk_scene_film(scene),
                    .renderer = renderer};
    const wk_status status = plan(s, err);
    if (status == WK_OK)
        *out = s;
    else
        wk_shoot_destroy(s);
    return status;
}

void wk_shoot_destroy(wk_shoot *s)
{
    if (!s)
        return;
    wk_frame_log_close(s->log);
    wk_caption_destroy(s->caption);
    wk_sequence_destroy(s->sequence);
    free(s->frames);
    free(s);
}

const int *wk_shoot_frames(const wk_shoot *s, int *count)
{
    *count = s->to_draw;
    return s->frames;
}

static wk_status draw_frame(wk_shoot *s, int frame, wk_error *err)
{
    if (s->still || frame < s->film.first_frame || frame > s->film.last_frame)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the frame is %d; expected one of the film's", frame);
    return wk_sequence_draw(s->sequence, frame / s->film.fps, err);
}

wk_status wk_shoot_draw_frame(wk_shoot *s, int frame, wk_image *image, wk_error *err)
{
    WK_TRY(draw_frame(s, frame, err));
    *image = wk_renderer_image(s->renderer, WK_PASS_COLOR);
    return wk_caption_add(s->caption, image, err);
}

wk_status wk_shoot_write_frame(wk_shoot *s, int frame, wk_error *err)
{
    wk_pass_files files;
    WK_TRY(wk_check_outputs(s->scene, s->scene_path, s->passes, frame, err));
    WK_TRY(wk_name_passes(s->scene, s->passes, frame, &files, err));
    WK_TRY(draw_frame(s, frame, err));
    if (s->log)
        WK_TRY(wk_frame_log_note(s->log, frame, NULL, err));
    WK_TRY(wk_write_passes(s->renderer, s->caption, s->passes, &files, err));
    return s->log ? wk_frame_log_note(s->log, frame, files.list, err) : WK_OK;
}

static wk_status report(const wk_shoot *s, int drawn, wk_error *err)
{
    return !s->progress || s->progress(s->user, drawn, s->to_draw) || drawn == s->to_draw
               ? WK_OK
               : WK_FAIL(err, WK_ERR_OUTPUT, "interrupted");
}

static wk_status draw_for_video(void *user, int index, wk_image *image, wk_error *err)
{
    wk_shoot *s = user;
    WK_TRY(report(s, index, err));
    return wk_shoot_draw_frame(s, s->frames[index], image, err);
}

static wk_status write_video(wk_shoot *s, wk_error *err)
{
    char path[PATH_MAX];
    const wk_video_desc desc = {s->camera.width, s->camera.height, s->to_draw,
                                s->film.fps,     draw_for_video,   s};
    WK_TRY(wk_output_path(s->output, WK_PASS_COLOR, WK_NO_FRAME, path, err));
    return wk_video_write(path, &desc, err);
}

static wk_status write_frames(wk_shoot *s, wk_error *err)
{
    for (int i = 0; i < s->to_draw; i++) {
        WK_TRY(report(s, i, err));
        WK_TRY(wk_shoot_write_frame(s, s->frames[i], err));
    }
    return WK_OK;
}

static wk_status write_still(const wk_shoot *s, wk_error *err)
{
    wk_pass_files files;
    WK_TRY(wk_name_passes(s->scene, s->passes, WK_NO_FRAME, &files, err));
    WK_TRY(wk_render(s->renderer, s->still, err));
    return wk_write_passes(s->renderer, s->caption, s->passes, &files, err);
}

wk_status wk_shoot_run(wk_shoot *s, wk_shoot_progress progress, void *user, wk_error *err)
{
    if (s->still)
        return write_still(s, err);
    s->progress = progress;
    s->user = user;
    WK_TRY(wk_path_is_video(s->output) ? write_video(s, err) : write_frames(s, err));
    return report(s, s->to_draw, err);
}

const wk_stats *wk_shoot_stats(wk_shoot *s)
{
    return s->still ? wk_renderer_stats(s->renderer) : wk_sequence_stats(s->sequence);
}
