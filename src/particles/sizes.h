/* The sizes of a kind, in narrow classes. */
#ifndef WK_PARTICLES_SIZES_H
#define WK_PARTICLES_SIZES_H

#include <welkin/particles.h>

#define WK_MOST_SIZE_CLASSES 48

typedef struct wk_size_class {
    double least_m, most_m;
    double share;    /* of the number of all particles */
    double fall_m_s; /* at its middle */
} wk_size_class;

typedef struct wk_size_classes {
    int count;
    wk_size_class classes[WK_MOST_SIZE_CLASSES];
} wk_size_classes;

/* Their bounds depend on the least and the largest size alone. */
void wk_size_classes_of(const wk_particle_kind *kind, wk_size_classes *sizes);

static inline double wk_class_diameter_m(const wk_size_class *sizes, double place)
{
    return sizes->least_m + (sizes->most_m - sizes->least_m) * place;
}

/* The diameter that a share of all particles are smaller than. */
double wk_size_quantile_m(const wk_size_classes *sizes, double share);

#endif
