#include "track.h"

#define POINT_GAP_S 0.2
#define MOST_POINTS 100000 /* over five hours, and a third of what a flight's file may hold */

static bool is_same_view(const wk_camera *a, const wk_camera *b)
{
    return a->lat_deg == b->lat_deg && a->lon_deg == b->lon_deg && a->altitude_m == b->altitude_m &&
           a->heading_deg == b->heading_deg && a->pitch_deg == b->pitch_deg &&
           a->fov_deg == b->fov_deg;
}

/* A rest needs only its two ends. */
static bool last_gives_way(const track *t, const wk_camera *camera)
{
    if (t->count < 2)
        return false;
    const wk_waypoint *last = &t->points[t->count - 1], *before = last - 1;
    return last->video_s - before->video_s < POINT_GAP_S ||
           (is_same_view(&before->camera, &last->camera) && is_same_view(&last->camera, camera));
}

bool track_note(track *t, const wk_camera *camera, double frame_s)
{
    t->count -= last_gives_way(t, camera);
    if (t->count == t->room) {
        const int room = 2 * t->room + 64;
        wk_waypoint *points =
            t->room < MOST_POINTS ? realloc(t->points, sizeof *points * (size_t)room) : NULL;
        if (!points)
            return false;
        t->points = points;
        t->room = room;
    }
    t->duration_s += t->count > 0 ? fmax(frame_s, 2e-3) : 0.0;
    t->points[t->count++] = (wk_waypoint){t->duration_s, *camera};
    return true;
}

void track_clear(track *t)
{
    free(t->points);
    *t = (track){0};
}
