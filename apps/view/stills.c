/* The painter's slow work: path tracing, and saving. Stills are drawn on a renderer of their own,
 * which leaves the live one's history as it is. */
#include "album.h"
#include "painter.h"

static framing framing_of(const painter *p)
{
    return (framing){p->orders.width, p->orders.height, p->orders.refines};
}

static void note_progress(void *context, double share_done)
{
    painter *p = context;
    const double traced = floor(10.0 * share_done * p->news.wanted) / 10.0;
    if (traced > p->news.traced) {
        p->news.traced = traced;
        painter_post(p, NULL);
    }
}

static wk_status draw_still(painter *p, framing frame, wk_refine_function watch, wk_error *err)
{
    wk_world world;
    TRY(album_compose(&p->stage, frame, &world, err));
    const wk_renderer_desc desc = wk_scene_renderer_desc(p->stage.scene);
    TRY(wk_renderer_create(&desc, &p->tracer, err));
    wk_renderer_set_refinement(p->tracer, watch, p);
    wk_renderer_set_progress(p->tracer, note_progress, p);
    return wk_render(p->tracer, &world, err);
}

/* The time that it took is no part of the flight. */
static void end_still(painter *p)
{
    wk_renderer_destroy(p->tracer);
    p->tracer = NULL;
    p->news.task = NULL;
    p->last_frame_s = now_s();
}

static wk_status save_picture(painter *p, const wk_image *traced, saved *file, wk_error *err)
{
    if (traced)
        return album_add_picture(&p->stage, *traced, file, err);
    p->news.task = "Drawing the picture in full…";
    painter_post(p, NULL);
    wk_status status =
        draw_still(p, (framing){p->orders.width, p->orders.height, false}, NULL, err);
    if (status == WK_OK)
        status =
            album_add_picture(&p->stage, wk_renderer_image(p->tracer, WK_PASS_COLOR), file, err);
    end_still(p);
    return status;
}

static wk_status toggle_recording(painter *p, saved files[2], wk_error *err)
{
    if (isnan(p->news.recorded_s)) {
        p->news.recorded_s = 0.0;
        track_note(&p->flown, &p->stage.now.camera, 0.0);
        return WK_OK;
    }
    const wk_status status =
        album_add_flight(&p->stage, framing_of(p), &p->flown, &files[0], &files[1], err);
    track_clear(&p->flown);
    p->news.recorded_s = NAN;
    return status;
}

void painter_save(painter *p, action what, const wk_image *traced)
{
    wk_error err;
    saved files[2] = {{""}, {""}};
    const wk_status status = what == ACTION_SAVE_PICTURE ? save_picture(p, traced, files, &err)
                             : what == ACTION_SAVE_SCENE
                                 ? album_add_scene(&p->stage, framing_of(p), files, &err)
                                 : toggle_recording(p, files, &err);
    painter_complain(p, status, &err);
    if (status != WK_OK) {
        print_failure(&err);
    } else if (*files[0].path) {
        WRITE(p->news.notice, "Saved %.280s%s%.280s", files[0].path, *files[1].path ? " and " : "",
              files[1].path);
        p->news.is_bad_notice = false;
        p->news.notice_s = now_s();
        for (int i = 0; i < 2 && *files[i].path; i++)
            puts(files[i].path);
        fflush(stdout);
    }
    painter_post(p, NULL);
}

/* With the desk locked. Saving a picture or the scene is all that a refinement outlasts. */
static bool is_refinement_wanted(const painter *p)
{
    const orders *o = &p->desk->orders;
    bool is_wanted =
        o->refines && !o->quits && o->width == p->orders.width && o->height == p->orders.height;
    for (int i = 0; i < o->action_count; i++)
        is_wanted &= o->actions[i] <= ACTION_SAVE_SCENE;
    for (int d = 0; d < DIAL_COUNT; d++)
        is_wanted &= isnan(o->wishes[d]) != 0;
    return is_wanted && !is_steered(&o->helm.done);
}

/* Saves what is asked for, once there is a picture. False if the refinement is to end. */
static bool serve(painter *p, bool waits)
{
    desk *d = p->desk;
    pthread_mutex_lock(&d->lock);
    d->busy_since_s = NAN;
    while (waits && is_refinement_wanted(p) && d->orders.action_count == 0)
        pthread_cond_wait(&d->bell, &d->lock);
    const bool goes_on = is_refinement_wanted(p);
    orders taken = d->orders;
    for (int i = 0; i < taken.action_count; i++)
        if (taken.actions[i] > ACTION_SAVE_SCENE || p->news.samples == 0)
            taken.action_count = 0;
    d->orders.action_count -= taken.action_count;
    pthread_mutex_unlock(&d->lock);

    const wk_image traced = wk_renderer_image(p->tracer, WK_PASS_COLOR);
    for (int i = 0; i < taken.action_count; i++)
        painter_save(p, taken.actions[i], &traced);
    return goes_on;
}

static bool watch_paths(void *context, int samples, int wanted)
{
    painter *p = context;
    if (samples != p->news.samples || wanted != p->news.wanted) {
        const wk_image image = wk_renderer_image(p->tracer, WK_PASS_COLOR);
        p->news.samples = samples;
        p->news.wanted = wanted;
        painter_post(p, samples > 0 ? &image : NULL);
    }
    return serve(p, false);
}

void painter_refine(painter *p)
{
    wk_error err;
    p->news.fps = 0.0;
    const wk_status status = draw_still(p, framing_of(p), watch_paths, &err);
    painter_complain(p, status, &err);
    if (status == WK_OK && p->news.samples == p->news.wanted) {
        const wk_image labelled = wk_renderer_image(p->tracer, WK_PASS_COLOR);
        painter_post(p, &labelled);
        while (serve(p, true)) {
        }
    }
    pthread_mutex_lock(&p->desk->lock);
    p->desk->orders.refines &= status == WK_OK;
    p->desk->orders.serial++;
    pthread_mutex_unlock(&p->desk->lock);
    p->news.samples = p->news.wanted = 0;
    p->news.traced = 0.0;
    end_still(p);
}

wk_status painter_write_stats(painter *p, wk_error *err)
{
    const char *path = wk_scene_get(p->stage.scene, "stats", 0);
    if (!path || p->frames == 0)
        return WK_OK;
    wk_stats stats = *wk_renderer_stats(p->renderer);
    stats.frames = p->frames;
    stats.setup_ms = p->first.setup_ms;
    stats.frame_ms = 1e3 * median_of(p->costs_s, (int)fmin(p->frames, TIMED_FRAMES));
    char *text;
    TRY(wk_stats_json(&stats, p->load_ms, &text, err));
    wk_status status = WK_OK;
    if (strcmp(path, "-") == 0)
        fputs(text, stdout);
    else
        status = wk_file_write(path, text, strlen(text), err);
    free(text);
    return status;
}
