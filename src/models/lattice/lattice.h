/* A coupled map lattice of moist air (Miyazaki et al. 2001, after Yanagita and Kaneko).
 *
 * Lengths are in cells and times in steps; heat is in kelvin, and water in g/m3. The sides are
 * periodic. The first and last levels are a floor and a lid, along which air slips freely.
 *
 * A step has two halves. In the first, each node is changed by its neighbours and its level:
 *
 *     v += viscosity L(v) + pressure grad(div v) - grad p + the level's forces
 *     v_z += buoyancy (E - the mean of the 4 nodes beside it) + lift (E - the level's mean)
 *     E += heat_diffusion L(E) - stability v_z      vapour += vapour_diffusion L(vapour)
 *     c = condensation (vapour - saturation(T + E)), and no less than -droplets
 *     droplets += c      vapour -= c      E += latent_heat c
 *
 * where L(f) is the mean of the 6 neighbours less f. In the second, each node is shared among the 8
 * around its place + v, each of which divides by the weight that it received; water is rescaled to
 * its former total; and p -= stiffness div v. Lift, stability, stiffness and the level's forces are
 * additions to the published method, for heaps and towers. */
#ifndef WK_MODELS_LATTICE_LATTICE_H
#define WK_MODELS_LATTICE_LATTICE_H

#include "device/cpu/pool.h"

#include <stddef.h>
#include <stdint.h>
#include <welkin/status.h>

#define WK_LATTICE_STRIPS 16 /* the size along x is a multiple of this */
#define WK_LATTICE_MAX_SIDE 1024
#define WK_LATTICE_MIN_LEVELS 4
#define WK_LATTICE_MAX_LEVELS 256

#define WK_LATTICE_MAX_SPEED 0.9f       /* along each axis: a node reaches only its neighbours */
#define WK_LATTICE_PRESSURE_KEPT 0.998f /* so that patterns which exert no force die away */
#define WK_LATTICE_DENSE_CLOUD 0.2f     /* the droplets at which billowing is in full */
#define WK_LATTICE_COLDEST_K 150.0f     /* saturation is taken within these */
#define WK_LATTICE_HOTTEST_K 320.0f

typedef enum wk_lattice_field {
    WK_LATTICE_U,
    WK_LATTICE_V,
    WK_LATTICE_W,
    WK_LATTICE_HEAT, /* E, the departure from the level's temperature */
    WK_LATTICE_VAPOUR,
    WK_LATTICE_DROPLETS,
    WK_LATTICE_PRESSURE, /* p, which alone is not carried along */
    WK_LATTICE_FIELDS,
} wk_lattice_field;

typedef struct wk_lattice_rules {
    float viscosity;        /* k_v */
    float pressure;         /* k_p */
    float stiffness;        /* the square of the speed of sound */
    float heat_diffusion;   /* k_dE */
    float vapour_diffusion; /* k_dw */
    float buoyancy;         /* k_b */
    float lift;
    float condensation; /* alpha */
    float latent_heat;  /* Q */
    float wind_hold;    /* the share of the way to its wind that a level's mean goes in a step */
    float billowing;    /* as a level's stirring, but only in cloud */
} wk_lattice_rules;

/* The air of a level, as it starts and as it is kept. */
typedef struct wk_lattice_level {
    float temperature_k;
    float stability_k; /* how much colder than this air a parcel becomes by rising one level */
    float wind[2];
    float heat_k, vapour;
    float hold;      /* the share of the way to those two that each node goes in a step */
    float mean_hold; /* and that the level's mean goes */
    float warming_k;
    float drag;     /* as hold, for the wind */
    float rainout;  /* the share of the droplets that is lost */
    float stirring; /* the force of random eddies */
    float calm;     /* the share of the billowing that it goes without */
    float source_heat_k, source_vapour, source_updraft; /* added under a source of strength 1 */
} wk_lattice_level;

typedef struct wk_lattice_desc {
    int size[3];
    wk_lattice_rules rules;
    wk_lattice_level levels[WK_LATTICE_MAX_LEVELS];
    float noise_k; /* in the first heat */
    uint64_t seed;
} wk_lattice_desc;

typedef struct wk_lattice wk_lattice;

/* The vapour that saturates air, in g/m3: 17.4 at 20 C. */
float wk_lattice_saturation(float temperature_k);

/* Refuses, by name, what would be unstable. */
wk_status wk_lattice_check(const wk_lattice_desc *desc, wk_error *err);

/* Copies desc, and keeps the pool. The result is the same at any number of threads, and on every
 * instruction set that has fused multiply-add. */
wk_status wk_lattice_create(const wk_lattice_desc *desc, wk_pool *pool, wk_lattice **out,
                            wk_error *err);
void wk_lattice_destroy(wk_lattice *lattice);

/* Replaces the air with that of a lattice with half as many cells along each axis, in which flow
 * develops at a sixteenth of the cost. */
void wk_lattice_refine(wk_lattice *fine, const wk_lattice *coarse);

void wk_lattice_step(wk_lattice *lattice);
int64_t wk_lattice_steps(const wk_lattice *lattice);

/* One row along x. */
void wk_lattice_read(const wk_lattice *lattice, wk_lattice_field field, int y, int z, float *row);

/* The strength of the source under each column; x varies fastest. It starts at 0. Where it is
 * negative, down to -1, the column instead loses that share of its droplets in a step. */
void wk_lattice_set_sources(wk_lattice *lattice, const float *strengths);

/* Everything that steps change. The sources are not among it. */
size_t wk_lattice_saved_size(const wk_lattice *lattice);
void wk_lattice_save(const wk_lattice *lattice, void *bytes);
void wk_lattice_restore(wk_lattice *lattice, const void *bytes);

#endif
