/* Particles that are drawn one by one. */
#ifndef WK_KERNELS_PARTICLES_PARAMS_H
#define WK_KERNELS_PARTICLES_PARAMS_H

/* The words of a probe in `scratch`. It is given the first three. */
#define PROBE_POSITION 0
#define PROBE_SUN 3   /* irradiance across the beam */
#define PROBE_MEAN 6  /* diffuse radiance: its mean */
#define PROBE_ABOVE 9 /* and its irradiance from above, over pi */
#define PROBE_RATE 12 /* as in `fall` */
#define PROBE_SNOW 13
#define PROBE_WORDS 14

#define VEIL_STEPS 10

/* The radiance of a particle that is seen along a direction d is
 * level + rise * d.z + sun * (Henyey and Greenstein's function of g). */
STRUCT(wk_glow_params)
{
    float level[3];
    float rise[3];
    float swing[3]; /* to each side of that, as it turns toward the sky and away */
    float sun[3];
    float g;
};

/* What the drawn particles of an emitter come to in the mean. Step k lies from k^2 to (k + 1)^2
 * units from the eye. */
STRUCT(wk_veil_params)
{
    wk_glow_params glow;
    float unit_m;
    float cover_per_m[VEIL_STEPS];
};

#endif
