#include "pilot.h"

#define EASING_S 0.12
#define TAP_S 0.08
#define RESTING_RATE 0.01
#define TURN_FIELDS_PER_S 1.1
#define DRAG_FIELDS 1.6 /* for the window's width */
#define MAP_WIDTHS_PER_S 0.35
#define HIGHEST_M 99e3

static void advance(helm *h, double time_s)
{
    const double span_s = fmax(time_s - h->time_s, 0.0), kept = exp(-span_s / EASING_S);
    for (int a = 0; a < AXIS_COUNT; a++) {
        const double lag = h->eased[a] - h->wanted[a];
        h->done.held_s[a] += h->wanted[a] * span_s + lag * EASING_S * (1.0 - kept);
        h->eased[a] = h->wanted[a] + lag * kept;
        if (h->wanted[a] == 0.0 && fabs(h->eased[a]) < RESTING_RATE)
            h->eased[a] = 0.0;
    }
    h->time_s += span_s;
}

void helm_set(helm *h, axis a, double wanted, double time_s)
{
    advance(h, time_s);
    if (h->wanted[a] == 0.0)
        h->since_s[a] = time_s;
    else if (wanted == 0.0)
        h->done.held_s[a] += h->wanted[a] * fmax(TAP_S - (time_s - h->since_s[a]), 0.0);
    h->wanted[a] = wanted;
}

steering helm_take(helm *h, double time_s)
{
    advance(h, time_s);
    const steering done = h->done;
    h->done = (steering){0};
    return done;
}

bool is_steered(const steering *s)
{
    for (int a = 0; a < AXIS_COUNT; a++)
        if (s->held_s[a] != 0.0)
            return true;
    return s->dragged[0] != 0.0 || s->dragged[1] != 0.0;
}

/* 18 m/s at eye level, and 190 m/s at 2 km: the ground never seems to stand still. */
static double usual_speed_m_s(const wk_camera *camera)
{
    return 12.0 + 4.0 * sqrt(fmax(camera->altitude_m - camera->ground_m, 0.0));
}

static void turn(wk_camera *camera, const steering *s)
{
    const double field_deg = camera->projection == WK_PERSPECTIVE ? camera->fov_deg : 120.0;
    const double right = TURN_FIELDS_PER_S * s->held_s[AXIS_TURN] + DRAG_FIELDS * s->dragged[0];
    const double up = 0.7 * TURN_FIELDS_PER_S * s->held_s[AXIS_TILT] - DRAG_FIELDS * s->dragged[1];
    camera->heading_deg = compass_deg(camera->heading_deg + field_deg * right);
    camera->pitch_deg = clamp(camera->pitch_deg + field_deg * up, -90.0, 90.0);
    if (camera->projection == WK_PERSPECTIVE && s->held_s[AXIS_ZOOM] != 0.0)
        camera->fov_deg = clamp(camera->fov_deg * exp2(-s->held_s[AXIS_ZOOM]), 0.5, 150.0);
}

/* East, north and up. A fisheye looks at the zenith, so only a perspective flies where it looks. */
static void fly(const wk_camera *camera, const steering *s, double way_m[3])
{
    const double speed_m_s = usual_speed_m_s(camera), heading = camera->heading_deg * RAD_PER_DEG;
    const double pitch = camera->projection == WK_PERSPECTIVE ? camera->pitch_deg * RAD_PER_DEG : 0;
    const double ahead_m = speed_m_s * s->held_s[AXIS_FORWARD];
    const double right_m = speed_m_s * s->held_s[AXIS_RIGHT];
    way_m[0] = ahead_m * cos(pitch) * sin(heading) + right_m * cos(heading);
    way_m[1] = ahead_m * cos(pitch) * cos(heading) - right_m * sin(heading);
    way_m[2] = ahead_m * sin(pitch) + speed_m_s * s->held_s[AXIS_UP];
}

/* A map follows the mouse, and rising widens it. */
static void pan(wk_camera *camera, const steering *s, double way_m[3])
{
    const double *held_s = s->held_s;
    way_m[0] = camera->extent_m *
               (MAP_WIDTHS_PER_S * (held_s[AXIS_RIGHT] + held_s[AXIS_TURN]) - s->dragged[0]);
    way_m[1] = camera->extent_m *
               (MAP_WIDTHS_PER_S * (held_s[AXIS_FORWARD] + held_s[AXIS_TILT]) + s->dragged[1]);
    camera->extent_m =
        clamp(camera->extent_m * exp2(held_s[AXIS_UP] - held_s[AXIS_ZOOM]), 10.0, 1000e3);
}

wk_camera steer(const wk_camera *camera, const steering *s, double frame_s)
{
    wk_camera next = *camera;
    double way_m[3] = {0.0, 0.0, 0.0};
    if (camera->projection == WK_MAP) {
        pan(&next, s, way_m);
    } else {
        turn(&next, s);
        fly(&next, s, way_m);
    }
    if (way_m[0] != 0.0 || way_m[1] != 0.0) {
        const wk_grid way = {camera->lat_deg, camera->lon_deg, way_m[0], way_m[1], 1.0, 1, 1};
        wk_grid_position(&way, 0.0, 0.0, &next.lat_deg, &next.lon_deg);
    }
    next.altitude_m = fmin(next.altitude_m + way_m[2], HIGHEST_M);
    for (int a = 0; a < 3; a++)
        next.velocity_m_s[a] = way_m[a] / fmax(frame_s, 1e-3);
    return next;
}
