/* welkin view: the window, and its thread. */
#include "overlay.h"
#include "painter.h"
#include "watch.h"

#define LONGEST_WAIT_MS 100
#define REDRAW_GAP_S 0.25 /* for messages that come and go by the clock */

/* With this many samples a refinement hides the live picture. Before, it is as faint as keeps its
 * grain the same. */
#define OPAQUE_SAMPLES 64.0

typedef struct sheet {
    picture picture;
    bool is_new;
    SDL_Texture *texture; /* NULL before the first picture */
    int width, height;    /* of that */
} sheet;

typedef struct window {
    desk *desk;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    sheet sheets[LAYER_COUNT];
    brush brush;
    controls controls;
    sight sight;
    watch watch;
    bool is_full_screen;
} window;

static void wake_window(void)
{
    sdl.PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

static wk_status open_window(window *w, const wk_camera *camera, const char *path, wk_error *err)
{
    SDL_Rect screen = {0, 0, camera->width, camera->height};
    sdl.GetDisplayUsableBounds(0, &screen);
    const double fit =
        fmin(1.0, fmin((double)screen.w / camera->width, (double)screen.h / camera->height));
    const int width = (int)fmax(fit * camera->width, 1),
              height = (int)fmax(fit * camera->height, 1);
    const char *slash = path ? strrchr(path, '/') : NULL;
    char title[300];
    WRITE(title, "welkin%s%s", path ? ": " : "", slash ? slash + 1 : path ? path : "");
    w->handle = sdl.CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                 height, SDL_WINDOW_RESIZABLE);
    w->renderer = w->handle ? sdl.CreateRenderer(w->handle, -1, 0) : NULL;
    if (!w->renderer)
        return FAIL(err, WK_ERR_DEVICE, "view cannot open a window of %dx%d: %.300s", width, height,
                    sdl.GetError());
    w->controls = controls_for(width, height);
    w->desk->orders.width = width;
    w->desk->orders.height = height;
    w->desk->orders.helm.time_s = now_s();
    w->desk->wake = wake_window;
    return WK_OK;
}

static void close_window(window *w)
{
    brush_close(&w->brush);
    if (w->renderer)
        sdl.DestroyRenderer(w->renderer);
    if (w->handle)
        sdl.DestroyWindow(w->handle);
    for (int i = 0; i < LAYER_COUNT; i++) {
        free(w->sheets[i].picture.pixels);
        free(w->desk->pictures[i].pixels);
    }
}

static void draw_sheet(SDL_Renderer *renderer, sheet *s, double opacity)
{
    const picture *p = &s->picture;
    if (p->width != s->width || p->height != s->height) {
        if (s->texture)
            sdl.DestroyTexture(s->texture);
        s->texture = sdl.CreateTexture(renderer, SDL_PIXELFORMAT_RGB888,
                                       SDL_TEXTUREACCESS_STREAMING, p->width, p->height);
        sdl.SetTextureScaleMode(s->texture, SDL_ScaleModeLinear);
        s->width = p->width;
        s->height = p->height;
    }
    if (s->is_new)
        sdl.UpdateTexture(s->texture, NULL, p->pixels, p->width * (int)sizeof *p->pixels);
    s->is_new = false;
    sdl.SetTextureBlendMode(s->texture, opacity < 1.0 ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    sdl.SetTextureAlphaMod(s->texture, (Uint8)(255.0 * fmin(opacity, 1.0)));
    sdl.RenderCopy(renderer, s->texture, NULL, NULL);
}

static void draw_window(window *w)
{
    const layout *l = &w->controls.layout;
    const news *n = &w->sight.news;
    sheet *live = &w->sheets[LAYER_LIVE];
    if (live->is_new && !live->texture)
        w->sight.first_picture_s = w->sight.time_s;
    w->sight.picture_width = live->picture.width;
    w->sight.picture_height = live->picture.height;
    if (live->picture.pixels)
        draw_sheet(w->renderer, live, 1.0);
    else
        brush_box(&w->brush, (box){0, 0, l->width, l->height}, 0, (SDL_Color){52, 74, 104, 255});
    if (w->sight.orders.refines && n->samples > 0)
        draw_sheet(w->renderer, &w->sheets[LAYER_TRACED],
                   sqrt(n->samples / fmin(n->wanted, OPAQUE_SAMPLES)));
    draw_overlay(&w->brush, &w->controls, &w->sight);
    sdl.RenderPresent(w->renderer);
    w->controls.needs_drawing = false;
}

/* Waits for events, and passes them on. */
static void visit_desk(window *w)
{
    desk *d = w->desk;
    SDL_Event events[64];
    int count = sdl.WaitEventTimeout(events, LONGEST_WAIT_MS);
    while (count > 0 && count < COUNT(events) && sdl.PollEvent(&events[count]))
        count++;
    const bool has_changed = watch_has_news(&w->watch, now_s());

    pthread_mutex_lock(&d->lock);
    const double time_s = now_s();
    for (int i = 0; i < count; i++)
        take_event(&w->controls, &events[i], &d->news, &d->orders, time_s);
    if (has_changed) {
        order_action(&d->orders, ACTION_RELOAD);
        d->orders.serial++;
    }
    d->orders.quits |= is_interrupted() || d->news.failure != WK_OK;
    for (int i = 0; i < LAYER_COUNT; i++) {
        if (!d->is_new[i])
            continue;
        swap_pictures(&d->pictures[i], &w->sheets[i].picture);
        d->is_new[i] = false;
        w->sheets[i].is_new = w->controls.needs_drawing = true;
    }
    w->sight.news = d->news;
    w->sight.orders = d->orders;
    w->sight.time_s = time_s;
    w->sight.busy_s = time_s - d->busy_since_s;
    pthread_cond_signal(&d->bell);
    pthread_mutex_unlock(&d->lock);
}

static void attend(window *w)
{
    draw_window(w);
    for (double drawn_s = 0.0; !w->sight.orders.quits;) {
        visit_desk(w);
        if (w->is_full_screen != w->controls.is_full_screen) {
            w->is_full_screen = w->controls.is_full_screen;
            sdl.SetWindowFullscreen(w->handle,
                                    w->is_full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
        }
        const bool is_due = w->sight.time_s - drawn_s > REDRAW_GAP_S;
        if ((is_due || w->controls.needs_drawing) && !w->sight.orders.is_hidden) {
            draw_window(w);
            drawn_s = w->sight.time_s;
        }
    }
}

/* The window closes at once, though the painter may have a frame or a file to finish. */
static wk_status show(window *w, painter *p, wk_error *err)
{
    TRY(open_window(w, &p->stage.home, p->stage.source.path, err));
    TRY(brush_open(&w->brush, w->renderer, err));
    w->sight.news = p->news;
    w->sight.orders = w->desk->orders;
    pthread_t thread;
    defer_signals();
    if (pthread_create(&thread, NULL, painter_run, p) != 0)
        return FAIL(err, WK_ERR_MEMORY, "view cannot start a thread");
    attend(w);
    sdl.HideWindow(w->handle);
    pthread_join(thread, NULL);
    if (p->news.failure != WK_OK)
        return FAIL(err, p->news.failure, "%.500s", p->news.trouble);
    return painter_write_stats(p, err);
}

static wk_status read_request(const void *context, wk_scene *scene, wk_error *err)
{
    return apply_request(context, scene, err);
}

static wk_status run(const request *asked, window *w, painter *p, wk_error *err)
{
    desk d = {.lock = PTHREAD_MUTEX_INITIALIZER, .bell = PTHREAD_COND_INITIALIZER};
    for (int i = 0; i < DIAL_COUNT; i++)
        d.orders.wishes[i] = NAN;
    w->desk = &d;
    w->watch = watch_file(asked->scene_path);
    wk_status status =
        painter_open(p, &d, (scene_source){read_request, asked, asked->scene_path}, err);
    if (status == WK_OK) {
        status = show(w, p, err);
        close_window(w);
        painter_close(p);
    }
    w->desk = p->desk = NULL;
    return status;
}

/* The scene has shown that the options are good. The stage reads its own, as often as it must. */
wk_status view(const request *asked, wk_scene *scene, wk_error *err)
{
    (void)scene;
    TRY(sdl_start(err));
    window w = {0};
    painter p;
    const wk_status status = run(asked, &w, &p, err);
    sdl.Quit();
    raise_deferred_signal();
    return status;
}
