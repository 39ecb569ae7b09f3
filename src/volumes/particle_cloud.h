/* The inside of a particle cloud. */
#ifndef WK_VOLUMES_PARTICLE_CLOUD_H
#define WK_VOLUMES_PARTICLE_CLOUD_H

#include <stdbool.h>
#include <stdint.h>
#include <welkin/particle_cloud.h>

#define WK_PARTICLE_MIN_RADIUS_M 0.1
#define WK_PARTICLE_MAX_RADIUS_M 20e3

/* A particle's cross section over its density and the cube of its radius: (pi / 2)^(3/2). */
#define WK_PARTICLE_VOLUME 1.9687012432153024

struct wk_particle_cloud {
    wk_particle_cloud_desc desc; /* points to the array below */
    wk_cloud_particle *particles;
    wk_particle_group *groups;
    int group_count;
    wk_particle_group all; /* its box is zeros if there are no particles */
    bool has_one_colour;
    uint64_t digest; /* tells its particles from others, for work that is kept */
};

static inline double wk_particle_cross_section_m2(const wk_cloud_particle *particle)
{
    const double radius_m = particle->radius_m;
    return WK_PARTICLE_VOLUME * radius_m * radius_m * radius_m * particle->density_per_m;
}

/* Whether that many are within the limit; makers ask before they allocate. */
wk_status wk_particle_cloud_check_count(double count, wk_error *err);

/* As wk_particle_cloud_create, but takes over the particles, from malloc, even if it fails. */
wk_status wk_particle_cloud_adopt(const wk_particle_cloud_desc *desc, wk_cloud_particle *particles,
                                  wk_particle_cloud **out, wk_error *err);

/* Particles as they are made. All zeros is empty. */
typedef struct wk_particle_list {
    wk_cloud_particle *particles;
    int count, room;
} wk_particle_list;

/* Makes room for that many more. */
wk_status wk_particle_list_reserve(wk_particle_list *list, double count, wk_error *err);

/* Turns the list into a particle cloud; or frees it, if `status` says that making it failed. */
wk_status wk_particle_list_finish(const wk_particle_list *list, double radius_um, wk_status status,
                                  wk_particle_cloud **out, wk_error *err);

#endif
