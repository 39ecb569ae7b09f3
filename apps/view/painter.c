#include "painter.h"

#define USUAL_FPS 30.0
#define MOST_FPS 60.0
#define LEAST_WIDTH 160

/* A slow frame moves the clocks no further, or a model would have ever more to catch up on. */
#define LONGEST_STEP_S 0.25

/* When nothing moves, the picture is drawn in full, and left once it has settled. A slow
 * frame counts as several. */
#define SHARPEN_FRAMES 6
#define RESTING_FRAMES 150
#define SHARP_EFFORT 3.0

static wk_status start_renderer(painter *p, wk_error *err)
{
    const wk_renderer_desc desc = wk_scene_renderer_desc(p->stage.scene);
    wk_renderer *renderer;
    TRY(wk_renderer_create(&desc, &renderer, err));
    wk_renderer_destroy(p->renderer);
    p->renderer = renderer;
    const bool has_fps = wk_scene_get(p->stage.scene, "fps", 0) != NULL;
    const double fps = fmax(wk_scene_film(p->stage.scene).fps, 1.0);
    p->pace = pace_for(has_fps ? fps : USUAL_FPS);
    p->least_frame_s = 1.0 / (has_fps ? fps : MOST_FPS);
    return WK_OK;
}

wk_status painter_open(painter *p, desk *d, scene_source source, wk_error *err)
{
    *p = (painter){.desk = d, .news = {.recorded_s = NAN, .notice_s = -INFINITY}};
    const double start_s = now_s();
    TRY(stage_open(&p->stage, source, err));
    p->load_ms = 1e3 * (now_s() - start_s);
    const char *stats = wk_scene_get(p->stage.scene, "stats", 0);
    wk_status status = stats && strcmp(stats, "-") != 0
                           ? wk_scene_check_output(p->stage.scene, source.path, stats, err)
                           : WK_OK;
    if (status == WK_OK)
        status = start_renderer(p, err);
    if (status != WK_OK) {
        stage_close(&p->stage);
        return status;
    }
    d->orders.refines = p->stage.given_lighting == WK_LIGHTING_PATH;
    painter_post(p, NULL);
    return WK_OK;
}

void painter_close(painter *p)
{
    wk_renderer_destroy(p->renderer);
    stage_close(&p->stage);
    track_clear(&p->flown);
    free(p->picture.pixels);
}

static bool copy_picture(picture *to, const wk_image *image)
{
    const size_t count = (size_t)image->width * image->height;
    if (count > to->room) {
        free(to->pixels);
        to->pixels = malloc(sizeof *to->pixels * count);
        to->room = to->pixels ? count : 0;
    }
    const uint8_t *from = image->pixels;
    for (size_t i = 0; i < count && to->pixels; i++, from += 3)
        to->pixels[i] = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
    to->width = image->width;
    to->height = image->height;
    return to->pixels != NULL;
}

void painter_post(painter *p, const wk_image *image)
{
    const bool has_picture = image && copy_picture(&p->picture, image);
    p->news.readings = stage_readings(&p->stage);
    p->news.camera = p->stage.now.camera;
    const char *first = wk_scene_credit(p->stage.scene, 0);
    const char *second = wk_scene_credit(p->stage.scene, 1);
    WRITE(p->news.credit, "%s%s%s", first ? first : "", second ? " · " : "", second ? second : "");

    desk *d = p->desk;
    pthread_mutex_lock(&d->lock);
    d->news = p->news;
    const layer drawn = p->tracer ? LAYER_TRACED : LAYER_LIVE;
    if (has_picture)
        swap_pictures(&d->pictures[drawn], &p->picture);
    d->is_new[drawn] |= has_picture;
    for (int i = 0; i < DIAL_COUNT; i++) {
        if (d->orders.wishes[i] == p->orders.wishes[i])
            d->orders.wishes[i] = NAN;
        p->orders.wishes[i] = NAN;
    }
    void (*wake)(void) = d->wake;
    pthread_mutex_unlock(&d->lock);
    if (wake)
        wake();
}

void painter_complain(painter *p, wk_status status, const wk_error *err)
{
    if (status == WK_OK)
        return;
    WRITE(p->news.notice, "%s", err->message);
    p->news.is_bad_notice = true;
    p->news.notice_s = now_s();
}

/* Waits while there is nothing to draw. */
static steering take_orders(painter *p)
{
    desk *d = p->desk;
    pthread_mutex_lock(&d->lock);
    d->busy_since_s = NAN;
    while (d->orders.serial == p->orders.serial && !d->orders.quits &&
           (d->orders.is_hidden || p->still_frames > RESTING_FRAMES)) {
        pthread_cond_wait(&d->bell, &d->lock);
        p->last_frame_s = now_s();
    }
    if (d->orders.width != p->orders.width || d->orders.height != p->orders.height)
        p->still_frames = 0;
    if (d->orders.serial != p->orders.serial)
        p->still_frames = (int)fmin(p->still_frames, RESTING_FRAMES - SHARPEN_FRAMES);
    d->busy_since_s = now_s();
    const steering steered = helm_take(&d->orders.helm, d->busy_since_s);
    if (d->orders.refines)
        memset(d->orders.helm.eased, 0, sizeof d->orders.helm.eased);
    p->orders = d->orders;
    d->orders.action_count = 0;
    pthread_mutex_unlock(&d->lock);
    return steered;
}

static void reload(painter *p)
{
    wk_error err;
    wk_status status = stage_reload(&p->stage, &err);
    if (status == WK_OK)
        status = start_renderer(p, &err);
    WRITE(p->news.trouble, "%s", status == WK_OK ? "" : err.message);
    if (status != WK_OK) {
        print_failure(&err);
        return;
    }
    WRITE(p->news.notice, "Reloaded %s", p->stage.source.path ? p->stage.source.path : "the scene");
    p->news.is_bad_notice = false;
    p->news.notice_s = now_s();
}

/* Whether any of that changed the scene. */
static bool change_scene(painter *p)
{
    wk_error err;
    bool has_changed = false;
    for (int i = 0; i < p->orders.action_count; i++) {
        if (p->orders.actions[i] == ACTION_RELOAD)
            reload(p);
        if (p->orders.actions[i] == ACTION_GO_HOME)
            painter_complain(p, stage_go_home(&p->stage, &err), &err);
        has_changed |= p->orders.actions[i] >= ACTION_GO_HOME;
    }
    for (int d = 0; d < DIAL_COUNT; d++) {
        if (isnan(p->orders.wishes[d]))
            continue;
        painter_complain(p, stage_turn_dial(&p->stage, (dial)d, p->orders.wishes[d], &err), &err);
        has_changed = true;
    }
    return has_changed;
}

/* Rain and lightning go by the video's clock. */
static bool moves_by_itself(const painter *p)
{
    const wk_world *world = &p->stage.world;
    return !p->orders.is_paused &&
           (stage_speed(&p->stage) > 0.0 || p->stage.follows_flight ||
            world->weather.precipitation != WK_PRECIPITATION_NONE ||
            world->weather.low.kind != WK_LOW_NONE || world->lightning.flashes_per_min > 0.0);
}

static wk_status draw(painter *p, wk_error *err)
{
    const bool is_sharpening = p->still_frames > SHARPEN_FRAMES;
    fineness fine = pace_fineness(&p->pace);
    fine.scale = is_sharpening ? 1.0 : clamp((double)LEAST_WIDTH / p->orders.width, fine.scale, 1);
    wk_world world = p->stage.world;
    world.camera.width = (int)fmax(round(fine.scale * p->orders.width), 1.0);
    world.camera.height = (int)fmax(round(fine.scale * p->orders.height), 1.0);
    const double start_s = now_s();
    wk_renderer_set_live_effort(p->renderer, fmax(fine.effort, is_sharpening ? SHARP_EFFORT : 0.0));
    TRY(wk_render(p->renderer, &world, err));
    const double cost_s = p->costs_s[p->frames % TIMED_FRAMES] = now_s() - start_s;
    if (is_sharpening && world.camera.projection != WK_PERSPECTIVE)
        p->still_frames = RESTING_FRAMES + 1; /* these build on no earlier frame */
    else if (is_sharpening)
        p->still_frames += (int)fmin(cost_s / LONGEST_STEP_S, RESTING_FRAMES);
    else
        pace_note(&p->pace, cost_s);
    if (p->frames++ == 0)
        p->first = *wk_renderer_stats(p->renderer);
    return WK_OK;
}

/* A scene that cannot be drawn waits for a change, unless it is the first. */
static void draw_and_post(painter *p)
{
    wk_error err;
    const wk_status status = draw(p, &err);
    if (status != WK_OK) {
        painter_complain(p, status, &err);
        p->still_frames = RESTING_FRAMES + 1;
    }
    if (status != WK_OK && p->frames == 0) {
        p->news.failure = status;
        WRITE(p->news.trouble, "%s", err.message);
    }
    if (p->still_frames > RESTING_FRAMES)
        p->news.fps = 0.0;
    const wk_image image = wk_renderer_image(p->renderer, WK_PASS_COLOR);
    painter_post(p, status == WK_OK ? &image : NULL);
}

static void record(painter *p, double frame_s)
{
    if (isnan(p->news.recorded_s))
        return;
    if (track_note(&p->flown, &p->stage.now.camera, frame_s))
        p->news.recorded_s = p->flown.duration_s;
    else
        painter_save(p, ACTION_RECORD, NULL);
}

static void paint_frame(painter *p, const steering *steered)
{
    const double start_s = now_s(), frame_s = start_s - p->last_frame_s;
    p->last_frame_s = start_s;
    const bool has_changed = change_scene(p);
    if (has_changed)
        pace_disturb(&p->pace);

    wk_error err;
    const bool is_held = p->orders.is_paused || p->orders.refines || p->frames == 0;
    const double step_s = is_held ? 0.0 : fmin(frame_s, LONGEST_STEP_S);
    painter_complain(p, stage_advance(&p->stage, steered, frame_s, step_s, &err), &err);
    const bool moves = has_changed || is_steered(steered) || moves_by_itself(p);
    p->still_frames = moves ? 0 : p->still_frames + 1;
    if (!isnan(p->news.recorded_s))
        p->still_frames = (int)fmin(p->still_frames, SHARPEN_FRAMES);
    record(p, frame_s);

    const double fps = 1.0 / fmax(frame_s, p->least_frame_s);
    if (p->frames > 0)
        p->news.fps += (fps - p->news.fps) * (p->news.fps > 0.0 ? fmin(2.0 * frame_s, 1.0) : 1.0);
    draw_and_post(p);
}

void *painter_run(void *context)
{
    painter *p = context;
    p->last_frame_s = now_s();
    while (!p->orders.quits && p->news.failure == WK_OK) {
        const steering steered = take_orders(p);
        if (!p->orders.quits || p->orders.action_count > 0)
            paint_frame(p, &steered);
        for (int i = 0; i < p->orders.action_count && p->frames > 0; i++)
            if (p->orders.actions[i] < ACTION_GO_HOME)
                painter_save(p, p->orders.actions[i], NULL);
        if (p->orders.refines && !p->orders.quits && p->frames > 0)
            painter_refine(p);
        const double spare_s = p->last_frame_s + p->least_frame_s - now_s();
        if (spare_s > 0.0)
            nanosleep(&(struct timespec){.tv_nsec = (long)(0.999e9 * spare_s)}, NULL);
    }
    if (!isnan(p->news.recorded_s))
        painter_save(p, ACTION_RECORD, NULL);
    return NULL;
}
