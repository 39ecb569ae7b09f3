/* Finds the particles of an emitter. */
#ifndef WK_PARTICLES_EMITTER_H
#define WK_PARTICLES_EMITTER_H

#include "particles/sizes.h"

/* Part of a ball round the eye, and whom to tell of what is in it. */
typedef struct wk_particle_search {
    double eye_m[3];
    double radius_m;
    int side_count;
    double sides[4][3]; /* unit normals, pointing inward, of planes through the eye */
    double margin_m;    /* by which to look past them */
    wk_particle_visitor visit;
    void *context;
} wk_particle_search;

/* Whether any of a ball may be in it. */
static inline bool wk_search_meets(const wk_particle_search *search, const double centre_m[3],
                                   double radius_m)
{
    const double x = centre_m[0] - search->eye_m[0], y = centre_m[1] - search->eye_m[1],
                 z = centre_m[2] - search->eye_m[2];
    const double reach_m = search->radius_m + radius_m, past_m = -search->margin_m - radius_m;
    bool meets = x * x + y * y + z * z <= reach_m * reach_m;
    for (int i = 0; i < search->side_count; i++)
        meets &=
            search->sides[i][0] * x + search->sides[i][1] * y + search->sides[i][2] * z >= past_m;
    return meets;
}

wk_status wk_emitter_check(const wk_emitter *emitter, wk_error *err);
wk_status wk_world_check_particles(const wk_world *world, wk_error *err);

/* Where all of an emitter's chances come from. */
uint64_t wk_emitter_key(const wk_emitter *emitter, const wk_world *world);

/* The air holds each class of sizes in a lattice of cells this wide. */
double wk_air_cell_m(const wk_size_class *sizes);

/* Both return false if the visitor stopped them. The first is for one class of an emitter in the
 * air, and the second for a point or a box. */
bool wk_air_search(const wk_emitter *emitter, const wk_world *world, const wk_size_classes *sizes,
                   int index, const wk_particle_search *search);
bool wk_source_search(const wk_emitter *emitter, const wk_world *world,
                      const wk_size_classes *sizes, const wk_particle_search *search);

/* Where the middling particle of a point or a box is at an age. */
void wk_source_path_m(const wk_emitter *emitter, const wk_world *world,
                      const wk_size_classes *sizes, double age_s, double position_m[3]);

#endif
