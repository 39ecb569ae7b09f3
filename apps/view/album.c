#include "album.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MOST_FILES 1000000
#define PATH_SAMPLES 256

/* The option "output" without its extension and its marks, or "welkin". */
static saved stem_of(const stage *s)
{
    const char *output = wk_scene_get(s->scene, "output", 0);
    saved stem;
    WRITE(stem.path, "%.*s", output ? (int)strcspn(output, "%{") : 0, output ? output : "");
    char *slash = strrchr(stem.path, '/'), *name = slash ? slash + 1 : stem.path;
    char *dot = strrchr(name, '.');
    if (dot)
        *dot = '\0';
    if (!*name)
        snprintf(name, sizeof stem.path - (size_t)(name - stem.path), "welkin");
    return stem;
}

/* Where a file is written before it has its number. */
static saved draft_of(const stage *s, const char *ending)
{
    const saved stem = stem_of(s);
    const char *slash = strrchr(stem.path, '/');
    saved draft;
    WRITE(draft.path, "%.*s.welkin-%ld%s", slash ? (int)(slash + 1 - stem.path) : 0, stem.path,
          (long)getpid(), ending);
    return draft;
}

/* Both fail if the name is taken, even by a program that took it just now. */
static bool rename_anew(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno != EEXIST && link(from, to) == 0);
}

/* Gives a draft, written with that status, the first free number. */
static wk_status publish(const stage *s, const char *ending, wk_status status, saved *out,
                         wk_error *err)
{
    const saved stem = stem_of(s), draft = draft_of(s, ending);
    for (int number = 1; status == WK_OK; number++) {
        WRITE(out->path, "%.4000s-%03d%s", stem.path, number, ending);
        if (rename_anew(draft.path, out->path))
            break;
        if (errno != EEXIST || number == MOST_FILES)
            status = FAIL(err, WK_ERR_OUTPUT, "%.400s: cannot be written: %s", out->path,
                          strerror(errno));
    }
    unlink(draft.path);
    return status;
}

/* So that a message names the file that was meant, and not the draft. */
static wk_status check_folder(const stage *s, const char *ending, wk_error *err)
{
    saved name;
    WRITE(name.path, "%.4000s-NNN%s", stem_of(s).path, ending);
    return wk_file_check_path(name.path, err);
}

static moment rounded_moment(const stage *s)
{
    moment m = s->now;
    wk_camera *c = &m.camera;
    c->lat_deg = round(c->lat_deg * 1e7) / 1e7;
    c->lon_deg = round(c->lon_deg * 1e7) / 1e7;
    double ground_m;
    wk_scene_ground_at(s->scene, c->lat_deg, c->lon_deg, &ground_m, NULL);
    c->altitude_m = fmax(round(c->altitude_m * 100.0), ceil(ground_m * 100.0)) / 100.0;
    double *const rest[] = {&c->heading_deg, &c->pitch_deg, &c->roll_deg,
                            &c->fov_deg,     &c->extent_m,  &m.elapsed_s};
    for (int i = 0; i < COUNT(rest); i++)
        *rest[i] = round(*rest[i] * 100.0) / 100.0 + 0.0;

    /* Not past a forecast's ends. */
    double first_s, last_s;
    const double time_s = s->world.time_s + m.elapsed_s - s->now.elapsed_s;
    if (stage_time_range(s, &first_s, &last_s) && (time_s < first_s || time_s > last_s))
        m.elapsed_s = s->now.elapsed_s;
    memset(c->velocity_m_s, 0, sizeof c->velocity_m_s);
    return m;
}

static int samples_of(const stage *s)
{
    return s->world.samples > 0 ? s->world.samples : PATH_SAMPLES;
}

wk_status album_compose(stage *s, framing frame, wk_world *world, wk_error *err)
{
    const bool follows_flight = s->follows_flight;
    s->now = rounded_moment(s);
    s->follows_flight = false;
    TRY(wk_scene_set(s->scene, "quality", stage_still_quality(s), err));
    const wk_status status = stage_resolve(s, err);
    s->follows_flight = follows_flight;
    TRY(wk_scene_set(s->scene, "quality", "live", err));
    *world = s->world;
    world->camera.width = frame.width;
    world->camera.height = frame.height;
    world->labels = world->labels == WK_LABELS_FADING ? WK_LABELS_WHOLE : world->labels;
    if (frame.is_path_traced) {
        world->lighting = WK_LIGHTING_PATH;
        world->lightning = (wk_lightning){0};
        world->samples = samples_of(s);
    }
    return status;
}

wk_status album_add_picture(const stage *s, wk_image image, saved *out, wk_error *err)
{
    const char *output = wk_scene_get(s->scene, "output", 0);
    const char *dot = output ? strrchr(output, '.') : NULL;
    const char *ending =
        dot && (!strcasecmp(dot, ".jpg") || !strcasecmp(dot, ".jpeg")) ? dot : ".png";
    TRY(check_folder(s, ending, err));
    wk_caption *caption;
    TRY(wk_caption_create(s->scene, &caption, err));
    wk_status status = wk_caption_add(caption, &image, err);
    if (status == WK_OK)
        status = wk_image_write(draft_of(s, ending).path, &image, err);
    wk_caption_destroy(caption);
    return publish(s, ending, status, out, err);
}

/* With a flight, the scene is a film that ends at the stage's moment. */
static wk_status write_scene(const stage *s, framing frame, const char *flight, double flight_s,
                             saved *out, wk_error *err)
{
    TRY(check_folder(s, ".yaml", err));
    const moment m = rounded_moment(s);
    const wk_camera *c = &m.camera;
    double first_s, last_s, elapsed_s = m.elapsed_s - flight_s * stage_speed(s);
    if (flight && stage_time_range(s, &first_s, &last_s))
        elapsed_s = fmax(elapsed_s, m.elapsed_s - (s->world.time_s - first_s));
    char at[96], look[96], fov[32], extent[32], size[32], elapsed[32], speed[32], samples[32];
    WRITE(samples, "%d", samples_of(s));
    WRITE(at, "%.10g,%.10g,%.8gmsl", c->lat_deg, c->lon_deg, c->altitude_m);
    WRITE(look, c->roll_deg != 0.0 ? "%g,%g,%g" : "%g,%g", c->heading_deg, c->pitch_deg,
          c->roll_deg);
    WRITE(fov, "%g", c->fov_deg);
    WRITE(extent, "%.9g", c->extent_m);
    WRITE(size, "%dx%d", frame.width, frame.height);
    WRITE(elapsed, "%.11g", elapsed_s);
    WRITE(speed, "%g", flight ? fmax(m.elapsed_s - elapsed_s, 0.0) / flight_s : stage_speed(s));
    const wk_option *lightings;
    TRY(wk_option_find("lighting", &lightings, err));
    const wk_lighting lighting = frame.is_path_traced ? WK_LIGHTING_PATH : s->world.lighting;
    const wk_option_value instead[] = {
        {"at", flight ? NULL : at},
        {"look", flight || c->projection == WK_MAP ? NULL : look},
        {"fov", !flight && c->projection == WK_PERSPECTIVE ? fov : NULL},
        {"extent", c->projection == WK_MAP ? extent : NULL},
        {"flight", flight},
        {"elapsed", elapsed_s != 0.0 ? elapsed : NULL},
        {"speed", strcmp(speed, "1") != 0 ? speed : NULL},
        {"size", size},
        {"quality", stage_still_quality(s)},
        {"lighting", lighting != WK_LIGHTING_MULTIPLE ? lightings->words[lighting] : NULL},
        {"samples", frame.is_path_traced ? samples : NULL},
        {"orders", frame.is_path_traced ? wk_scene_get(s->scene, "orders", 0) : NULL},
        {"look-at", NULL},
        {"duration", NULL},
        {"frames", NULL},
        {"resume", NULL},
        {"stats", NULL},
        {"output", NULL},
    };
    const wk_status status =
        wk_scene_write(s->scene, draft_of(s, ".yaml").path, instead, COUNT(instead), err);
    return publish(s, ".yaml", status, out, err);
}

wk_status album_add_scene(const stage *s, framing frame, saved *out, wk_error *err)
{
    return write_scene(s, frame, NULL, 0.0, out, err);
}

wk_status album_add_flight(const stage *s, framing frame, const track *flown, saved *flight,
                           saved *scene, wk_error *err)
{
    static const char ending[] = ".flight.yaml";
    if (flown->count < 2)
        return FAIL(err, WK_ERR_INPUT, "The flight was too short to save");
    TRY(check_folder(s, ending, err));
    const wk_status status =
        wk_flight_write(draft_of(s, ending).path, flown->points, flown->count, err);
    TRY(publish(s, ending, status, flight, err));
    frame.is_path_traced = false;
    return write_scene(s, frame, flight->path, flown->duration_s, scene, err);
}
