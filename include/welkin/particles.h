/* Particles that are drawn one by one: drops, flakes, hail, and any kind that you describe.
 *
 * Where each one is follows in closed form from its emitter, the seed and wk_world.video_s, so no
 * frame needs those before it, and the camera changes none. */
#ifndef WELKIN_PARTICLES_H
#define WELKIN_PARTICLES_H

#include <welkin/scene.h>

#define WK_MAX_EMITTERS 16

/* Of one point or box, at one time. */
#define WK_MAX_LIVE_PARTICLES 1000000

/* Diameters D from least_m to most_m, in numbers that go as D^shape exp(-(D / scale_m)^power). */
typedef struct wk_particle_sizes {
    double least_m, most_m; /* from 10 um to 1 km, or to 1 m in the air; may be equal */
    double scale_m;         /* 0 leaves out the exponential */
    double shape;
    double power; /* 0 stands for 1 */
} wk_particle_sizes;

/* Gravity and drag set a terminal speed for each size, and the wind carries every particle. */
typedef struct wk_particle_forces {
    double density_kg_m3; /* of a ball of its diameter; under the air's 1.2 it rises */
    double drag;          /* the coefficient at high speed; 0 for a smooth ball's */
    double (*fall_speed_m_s)(double diameter_m); /* a measured law in place of both, or NULL */
    double flutter_m, flutter_hz;                /* its sway to each side */
    double tumble_hz;
} wk_particle_forces;

typedef struct wk_particle_look {
    double albedo[3];     /* linear Rec. 709 */
    double glow_cd_m2[3]; /* light of its own */
    double clearness;     /* the share of light that passes through it unturned, as through holes */
    double g;             /* the mean cosine of what it scatters, from -0.9 to 0.9 */
    double sparkle;       /* from 0 to 1: the share of sunlight that it sends on in glints */
    double flatness;      /* from 0 to 1: the share of its area that it loses when edge on */
    int lobes;            /* up to 16 lumps make it ragged from close by; 0 for round */
} wk_particle_look;

typedef struct wk_particle_kind {
    wk_particle_sizes sizes;
    wk_particle_forces forces;
    wk_particle_look look;
    double lifetime_s; /* it fades out toward the end; in the air, 0 is for ever */
    double growth_m_s; /* of its diameter, as of a puff of smoke, which thins as it grows */
} wk_particle_kind;

typedef enum wk_emitter_shape {
    /* Fills all the air. Only those near the eye are drawn: the weather's visibility is to stand
     * for the rest. It counts the near ones too, so they leave the picture's mean as it is. */
    WK_EMITTER_AIR,
    WK_EMITTER_POINT,
    WK_EMITTER_BOX,
} wk_emitter_shape;

typedef struct wk_emitter {
    wk_emitter_shape shape;
    wk_particle_kind kind;
    uint64_t seed; /* emitters that differ in nothing else need another */
    double per_m3; /* in the air */

    /* The rest is for a point or a box. */
    double per_s;
    double lat_deg, lon_deg, altitude_m; /* of its centre */
    double size_m[3];                    /* of a box: east, north and up */
    double launch_m_s[3];
    double spread_m_s;          /* the standard deviation of each part of that */
    double start_s, duration_s; /* of video; with a duration of 0 it has always run */
} wk_emitter;

typedef struct wk_particle {
    uint64_t id;          /* stays the same all its life */
    double position_m[3]; /* east and north of the world's anchor, and above sea level */
    double velocity_m_s[3];
    double diameter_m;
    double age_s;    /* 0 if it lives for ever */
    double turns;    /* how far it has tumbled */
    double strength; /* from 1 down to 0, as it fades or thins */
} wk_particle;

/* What falls at a rate of water, by the laws that the weather uses. wk_render adds these
 * itself, at the rate that falls at the camera. WK_SLEET is pellets of ice. */
WK_API wk_emitter wk_precipitation_emitter(wk_precipitation kind, double rate_mm_h);

/* Copies the emitter. On failure the scene is unchanged. NULL removes all that were added. */
WK_API wk_status wk_scene_add_emitter(wk_scene *scene, const wk_emitter *emitter, wk_error *err);

/* Return false to stop. */
typedef bool (*wk_particle_visitor)(void *context, const wk_particle *particle);

/* Visits the particles that an emitter has within radius_m of a world's camera: the very ones that
 * wk_render chooses from. It takes time in proportion to their number. */
WK_API wk_status wk_emitter_visit(const wk_emitter *emitter, const wk_world *world, double radius_m,
                                  wk_particle_visitor visit, void *context, wk_error *err);

#endif
