/* Particles that fill the air. Those of one class of sizes fall together, so they stand still in a
 * lattice that moves with them, and each of its cells draws its own from a hash of its place. */
#include "particles/chance.h"
#include "particles/emitter.h"
#include "particles/motion.h"

/* The wind changes with height, so each slab of air has a lattice of its own. The lowest that
 * matters is centred on the surface. */
#define SLAB_M 200.0

/* A few cells then span the distance at which a particle is lost to sight. */
#define CELL_DIAMETERS 400.0

typedef struct lattice {
    const wk_particle_kind *kind;
    const wk_size_class *sizes;
    const wk_particle_search *search;
    uint64_t key;
    double time_s;
    double cell_m, per_cell, empty_chance;
    double bottom_m, top_m; /* of the slab */
    wk_drift drift;
    double sway_m;
    double origin_m[3];
} lattice;

double wk_air_cell_m(const wk_size_class *sizes)
{
    return CELL_DIAMETERS * sizes->most_m;
}

/* By Poisson's law. The count never falls as the mean rises, so harder rain only adds drops. */
static int count_in_cell(const lattice *l, uint64_t cell)
{
    if (l->per_cell > 30.0)
        return (int)fmax(l->per_cell + sqrt(l->per_cell) * wk_chance_normal(cell) + 0.5, 0.0);
    double left = (double)(int64_t)(cell >> 11) * 0x1p-53, chance = l->empty_chance;
    int count = 0;
    for (; left > chance && count < 100; chance *= l->per_cell / ++count)
        left -= chance;
    return count;
}

/* One that dies is born again elsewhere in its cell. Gives its age. */
static double relive(const lattice *l, wk_particle *particle)
{
    const double lives =
        l->time_s / l->kind->lifetime_s + wk_chance_part(wk_chance(particle->id, WK_SALT_BIRTH), 0);
    particle->id = wk_chance(particle->id ^ l->key, (int64_t)floor(lives));
    return (lives - floor(lives)) * l->kind->lifetime_s;
}

static bool search_cell(const lattice *l, const int64_t index[3])
{
    const uint64_t cell = wk_chance(wk_chance(wk_chance(l->key, index[0]), index[1]), index[2]);
    const bool is_mortal = l->kind->lifetime_s > 0.0;
    for (int n = count_in_cell(l, cell) - 1; n >= 0; n--) {
        wk_particle p;
        p.id = wk_chance(cell, n);
        const double age_s = is_mortal ? relive(l, &p) : 0.0;
        const uint64_t place = wk_chance(p.id, WK_SALT_PLACE);
        for (int i = 0; i < 3; i++) {
            p.position_m[i] =
                l->origin_m[i] + ((double)index[i] + wk_chance_part(place, i)) * l->cell_m;
            p.velocity_m_s[i] = l->drift.velocity_m_s[i];
        }
        if (!wk_search_meets(l->search, p.position_m, l->sway_m) || p.position_m[2] < l->bottom_m ||
            p.position_m[2] >= l->top_m)
            continue;
        wk_particle_sway(&p, &l->kind->forces, &l->drift, l->time_s);
        if (!wk_search_meets(l->search, p.position_m, 0.0))
            continue;
        p.diameter_m = wk_class_diameter_m(l->sizes, wk_chance_part(place, 3));
        p.age_s = 0.0;
        p.strength = 1.0;
        if (is_mortal) {
            wk_particle_age(&p, l->kind, age_s);
            p.strength *= wk_smooth_step(0.0, 0.1, age_s / l->kind->lifetime_s);
        }
        if (!l->search->visit(l->search->context, &p))
            return false;
    }
    return true;
}

/* Halves a block of cells until it is out of sight or is one cell. */
static bool search_block(const lattice *l, const int64_t first[3], const int64_t counts[3])
{
    double centre_m[3], diagonal = 0.0;
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        centre_m[i] = l->origin_m[i] + ((double)first[i] + 0.5 * (double)counts[i]) * l->cell_m;
        diagonal += (double)counts[i] * (double)counts[i];
        longest = counts[i] > counts[longest] ? i : longest;
    }
    if (!wk_search_meets(l->search, centre_m, 0.5 * sqrt(diagonal) * l->cell_m + l->sway_m))
        return true;
    if (counts[longest] == 1)
        return search_cell(l, first);
    int64_t start[3] = {first[0], first[1], first[2]}, part[3] = {counts[0], counts[1], counts[2]};
    part[longest] /= 2;
    if (!search_block(l, start, part))
        return false;
    start[longest] += part[longest];
    part[longest] = counts[longest] - part[longest];
    return search_block(l, start, part);
}

static bool search_slab(lattice *l)
{
    const double reach_m = l->search->radius_m + l->sway_m;
    int64_t first[3], counts[3];
    for (int i = 0; i < 3; i++) {
        l->origin_m[i] = l->drift.velocity_m_s[i] * l->time_s;
        const double low_m = fmax(l->search->eye_m[i] - reach_m, i == 2 ? l->bottom_m : -INFINITY);
        const double high_m = fmin(l->search->eye_m[i] + reach_m, i == 2 ? l->top_m : INFINITY);
        if (low_m > high_m)
            return true;
        first[i] = (int64_t)floor((low_m - l->origin_m[i]) / l->cell_m);
        counts[i] = (int64_t)floor((high_m - l->origin_m[i]) / l->cell_m) - first[i] + 1;
    }
    return search_block(l, first, counts);
}

bool wk_air_search(const wk_emitter *emitter, const wk_world *world, const wk_size_classes *sizes,
                   int index, const wk_particle_search *search)
{
    lattice l = {.kind = &emitter->kind,
                 .sizes = &sizes->classes[index],
                 .search = search,
                 .time_s = world->video_s,
                 .cell_m = wk_air_cell_m(&sizes->classes[index])};
    l.per_cell = emitter->per_m3 * l.sizes->share * pow(l.cell_m, 3.0);
    l.empty_chance = exp(-l.per_cell);
    const double height_m = search->eye_m[2] - world->weather.surface_m;
    const double reach_m = search->radius_m + 2.0 * (1.0 + l.kind->forces.flutter_m);
    const int last = (int)round((height_m + reach_m) / SLAB_M);
    for (int slab = (int)round((height_m - reach_m) / SLAB_M); slab <= last; slab++) {
        const double middle_m = world->weather.surface_m + slab * SLAB_M;
        l.key = wk_chance(wk_chance(wk_emitter_key(emitter, world), index), slab);
        l.bottom_m = middle_m - 0.5 * SLAB_M;
        l.top_m = middle_m + 0.5 * SLAB_M;
        l.drift = wk_drift_of(&world->weather, middle_m, l.sizes->fall_m_s);
        l.sway_m = wk_sway_reach_m(&l.kind->forces, &l.drift);
        if (!search_slab(&l))
            return false;
    }
    return true;
}
