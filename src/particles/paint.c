#include "particles/paint.h"

#include "device/screen.h"
#include "particles/chance.h"
#include "particles/reach.h"

/* A particle that is narrower than this, or than its blur, shows no lobes. */
#define RAGGED_PIXELS 2.5f

/* A streak shows the changes of its light in at most so many parts, each at least so long. */
#define MOST_PARTS 8
#define PART_PIXELS 10.0f
#define PARTS_PER_TURN 8.0

/* The side of the square that is as large as a disc of diameter 1. */
#define SQUARED_DISC 0.88622693f

/* The standard deviation of the Gaussian that covers as much as a square of side 1. */
#define GAUSSIAN_PER_SIDE 0.39894228f

/* A shape that moves across the picture. Lengths are in pixels. */
typedef struct stroke {
    float centre[2], travel[2];
    float side, blur;
    float opacity, radiance[3]; /* as if it stood still */
    float distance_m, thickness_m;
} stroke;

/* Either shape covers opacity * side^2 pixels. */
static bool lay(wk_splats *splats, const stroke *s)
{
    wk_splat *splat = wk_splats_extend(splats, 1);
    if (!splat)
        return false;
    const float travel = sqrtf(s->travel[0] * s->travel[0] + s->travel[1] * s->travel[1]);
    const bool is_streak = travel > s->side;
    const float width = is_streak ? s->side : s->side * GAUSSIAN_PER_SIDE;
    const float length =
        is_streak ? travel : sqrtf(width * width + travel * travel * (1.0f / 12.0f));
    const float stretch = is_streak ? 0.5f : length / (travel + 1e-20f);
    const float opacity = s->opacity * width < length ? s->opacity * width / length : 1.0f;
    *splat = (wk_splat){
        .shape = is_streak ? WK_SPLAT_STREAK : WK_SPLAT_GAUSSIAN,
        .centre = {s->centre[0], s->centre[1]},
        .axis = {s->travel[0] * stretch, s->travel[1] * stretch},
        .width = width,
        .blur = s->blur + (is_streak ? 0.2f * s->side : 0.0f),
        .radiance = {opacity * s->radiance[0], opacity * s->radiance[1], opacity * s->radiance[2]},
        .opacity = opacity,
        .distance_m = s->distance_m,
        .thickness_m = s->thickness_m};
    return true;
}

/* Lumps on a plate that turns over, and slowly round. Together they cover what the whole does. */
static bool lay_lobes(const wk_painter *painter, const wk_particle *p, stroke whole, float diameter,
                      float facing)
{
    const int lobes = painter->kind->look.lobes;
    const double roll = 0.23 * p->turns + wk_chance_part(p->id, 1);
    const float cosine = (float)wk_cos_turns(roll), sine = (float)wk_sin_turns(roll);
    stroke lobe = whole;
    lobe.opacity = fmaxf((float)p->strength, whole.opacity);
    const float side = whole.side * sqrtf(whole.opacity / (lobe.opacity * (float)lobes));
    for (int i = 0; i < lobes; i++) {
        const uint64_t chance = wk_chance(p->id, WK_SALT_LOBES + i);
        const double turns = 0.382 * i + 0.3 * wk_chance_part(chance, 0);
        const float out =
            0.42f * diameter * sqrtf((float)(i + wk_chance_part(chance, 1)) / (float)lobes);
        const float u = out * (float)wk_cos_turns(turns),
                    v = out * facing * (float)wk_sin_turns(turns);
        lobe.centre[0] = whole.centre[0] + cosine * u - sine * v;
        lobe.centre[1] = whole.centre[1] + sine * u + cosine * v;
        /* Those in the middle are the largest. */
        lobe.side = side * sqrtf(1.6f - 1.2f * ((float)i + 0.5f) / (float)lobes);
        if (!lay(painter->splats, &lobe))
            return false;
    }
    return true;
}

static wk_pose pose_of(const wk_particle_look *look, const wk_particle *p)
{
    const float skyward = (float)wk_sin_turns(p->turns + wk_chance_part(p->id, 2));
    float flash = 0.5f + 0.5f * skyward;
    for (int i = 0; i < 5; i++)
        flash *= flash;
    /* The mean of that 32nd power is 1 / 10.066. */
    return (wk_pose){skyward, 1.0f + (float)look->sparkle * (flash * 10.066f - 1.0f)};
}

static void light(const wk_painter *painter, const wk_particle *p, const float offset_m[3],
                  stroke *s)
{
    const float per_m = 1.0f / sqrtf(offset_m[0] * offset_m[0] + offset_m[1] * offset_m[1] +
                                     offset_m[2] * offset_m[2]);
    const float looking[3] = {offset_m[0] * per_m, offset_m[1] * per_m, offset_m[2] * per_m};
    const float *sun = painter->params->sun.direction;
    const wk_pose pose = pose_of(&painter->kind->look, p);
    if (painter->reach_m > 0.0) {
        wk_glow_radiance(painter->glows, sun, looking, pose, s->radiance);
        for (int c = 0; c < 3; c++)
            s->radiance[c] += painter->own_light[c];
        return;
    }
    const double age = fmin(p->age_s / painter->kind->lifetime_s, 0.9999) * (WK_LIT_AGES - 1);
    s->radiance[0] = s->radiance[1] = s->radiance[2] = 0.0f;
    for (int k = (int)age; k <= (int)age + 1; k++) {
        const wk_haze_between *haze = &painter->hazes[k];
        float radiance[3];
        wk_glow_radiance(&painter->glows[k], sun, looking, pose, radiance);
        for (int c = 0; c < 3; c++)
            s->radiance[c] +=
                (float)(1.0 - fabs(age - k)) *
                (haze->radiance[c] + (radiance[c] + painter->own_light[c] - haze->radiance[c]) *
                                         expf(-haze->per_m[c] * s->distance_m));
    }
}

/* Where it is as the shutter opens and as it closes. False if either is out of sight. */
static bool trace(const wk_painter *painter, const wk_particle *p, const float offset_m[3],
                  stroke *s, float *pixels_per_m)
{
    const wk_view_params *view = &painter->params->view;
    wk_spot middle, ends[2];
    float half_m[3];
    for (int i = 0; i < 3; i++)
        half_m[i] = 0.5f * painter->shutter_s * (float)(p->velocity_m_s[i] - painter->eye_m_s[i]);
    const float from_m[3] = {offset_m[0] - half_m[0], offset_m[1] - half_m[1],
                             offset_m[2] - half_m[2]};
    const float to_m[3] = {offset_m[0] + half_m[0], offset_m[1] + half_m[1],
                           offset_m[2] + half_m[2]};
    if (!wk_screen_spot(view, offset_m, &middle) || !wk_screen_spot(view, from_m, &ends[0]) ||
        !wk_screen_spot(view, to_m, &ends[1]))
        return false;
    s->travel[0] = ends[1].x - ends[0].x;
    s->travel[1] = ends[1].y - ends[0].y;
    if (view->projection == VIEW_PANORAMA)
        s->travel[0] = remainderf(s->travel[0], (float)view->width);
    s->centre[0] = ends[0].x + 0.5f * s->travel[0];
    s->centre[1] = ends[0].y + 0.5f * s->travel[1];
    s->distance_m = middle.distance_m;
    *pixels_per_m = middle.pixels_per_m;
    return fabsf(s->travel[0]) + fabsf(s->travel[1]) < 2.0f * (float)(view->width + view->height);
}

/* A particle that turns while the shutter is open leaves a beaded streak. */
static bool lay_parts(const wk_painter *painter, wk_particle p, const float offset_m[3],
                      const stroke *whole)
{
    const double turns = painter->kind->forces.tumble_hz * painter->shutter_s, middle = p.turns;
    const float room =
        (fabsf(whole->travel[0]) + fabsf(whole->travel[1])) / (PART_PIXELS + 2.0f * whole->side);
    const int parts =
        room < 2.0f ? 1 : (int)fmin(fminf(room, MOST_PARTS), 1.0 + PARTS_PER_TURN * turns);
    stroke part = *whole;
    part.opacity /= (float)parts;
    for (int i = 0; i < parts; i++) {
        const float when = ((float)i + 0.5f) / (float)parts - 0.5f;
        for (int axis = 0; axis < 2; axis++) {
            part.centre[axis] = whole->centre[axis] + when * whole->travel[axis];
            part.travel[axis] = whole->travel[axis] / (float)parts;
        }
        p.turns = middle + when * turns;
        light(painter, &p, offset_m, &part);
        if (!lay(painter->splats, &part))
            return false;
    }
    return true;
}

static double drawn_share(const wk_painter *painter, double distance_m, double diameter_m)
{
    const double near_m = WK_HOOD_M + 0.5 * diameter_m;
    double share = distance_m < 1.25 * near_m ? 2.0 * distance_m / near_m - 1.5 : 1.0;
    if (painter->reach_m > 0.0 && distance_m > WK_REACH_FADE * painter->reach_m)
        share *= (1.0 - distance_m / painter->reach_m) * (1.0 / (1.0 - WK_REACH_FADE));
    return share;
}

bool wk_paint_particle(void *context, const wk_particle *particle)
{
    const wk_painter *painter = context;
    const wk_particle_look *look = &painter->kind->look;
    wk_particle p = *particle;
    const float offset_m[3] = {(float)(p.position_m[0] - painter->eye_m[0]),
                               (float)(p.position_m[1] - painter->eye_m[1]),
                               (float)(p.position_m[2] - painter->eye_m[2])};
    stroke s = {.thickness_m = (float)p.diameter_m};
    float pixels_per_m;
    if (p.position_m[2] + p.diameter_m < painter->params->terrain.lowest_m ||
        !trace(painter, &p, offset_m, &s, &pixels_per_m))
        return true;
    p.strength *= drawn_share(painter, s.distance_m, p.diameter_m);
    if (!(p.strength > 0.0))
        return true;

    /* The lens is focused far away, so the blur is as wide as the aperture where the particle is.
     */
    s.blur = 0.25f * painter->aperture_m * pixels_per_m;
    const float diameter = (float)p.diameter_m * pixels_per_m, flat = (float)look->flatness;
    const float facing = 1.0f + flat * (fabsf((float)wk_cos_turns(p.turns)) - 1.0f);
    s.side = SQUARED_DISC * diameter * sqrtf(facing / (1.0f - flat * (float)(1.0 - 2.0 / WK_PI)));
    s.opacity = (float)(p.strength * painter->gain * (1.0 - look->clearness));
    if (look->lobes < 2 || diameter < RAGGED_PIXELS + 3.0f * s.blur)
        return lay_parts(painter, p, offset_m, &s);
    light(painter, &p, offset_m, &s);
    return lay_lobes(painter, &p, s, diameter, facing);
}
