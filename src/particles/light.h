/* The light that particles send to the eye. */
#ifndef WK_PARTICLES_LIGHT_H
#define WK_PARTICLES_LIGHT_H

#include "device/device.h"

#include <welkin/particles.h>

typedef struct wk_probe {
    float position_m[3]; /* from the eye, and altitude */
    float sun[3], mean[3], above[3];
    float rate_mm_h, snow_share;
} wk_probe;

/* Fills in all but their positions. */
void wk_read_probes(wk_device *device, const wk_params *params, wk_probe *probes, int count);

/* In a live frame, it may be the last frame's. */
wk_probe wk_probe_at_eye(wk_device *device, const wk_params *params);

wk_glow_params wk_glow_of(const wk_particle_look *look, const wk_probe *probe);

/* How a particle is turned to the light. */
typedef struct wk_pose {
    float skyward; /* from -1 to 1; its mean is 0 */
    float glint;   /* a factor on the sunlight; its mean is 1 */
} wk_pose;

/* `looking` is a unit vector. */
void wk_glow_radiance(const wk_glow_params *glow, const float sun[3], const float looking[3],
                      wk_pose pose, float radiance[3]);

/* The air and the cloud between the eye and a probe, as if they were even. */
typedef struct wk_haze_between {
    float per_m[3], radiance[3];
} wk_haze_between;

wk_haze_between wk_haze_before(wk_device *device, wk_params params, const wk_probe *probe);

#endif
