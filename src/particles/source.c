/* Particles from a point or a box. Number n is born within the nth beat of the emitter, so those
 * that are alive are a range of numbers. */
#include "base/geodesy.h"
#include "particles/chance.h"
#include "particles/emitter.h"
#include "particles/motion.h"

static wk_particle at_centre(const wk_emitter *emitter, const wk_world *world)
{
    const wk_offset centre = wk_project((wk_place){world->anchor_lat_deg, world->anchor_lon_deg},
                                        (wk_place){emitter->lat_deg, emitter->lon_deg});
    const double *launch = emitter->launch_m_s;
    return (wk_particle){.position_m = {centre.east_m, centre.north_m, emitter->altitude_m},
                         .velocity_m_s = {launch[0], launch[1], launch[2]}};
}

static wk_drift drift_of(const wk_emitter *emitter, const wk_world *world, double diameter_m)
{
    return wk_drift_of(&world->weather, emitter->altitude_m,
                       wk_terminal_speed_m_s(&emitter->kind.forces, diameter_m));
}

void wk_source_path_m(const wk_emitter *emitter, const wk_world *world,
                      const wk_size_classes *sizes, double age_s, double position_m[3])
{
    wk_particle p = at_centre(emitter, world);
    const wk_drift drift = drift_of(emitter, world, wk_size_quantile_m(sizes, 0.5));
    wk_particle_fly(&p, &drift, age_s);
    for (int i = 0; i < 3; i++)
        position_m[i] = p.position_m[i];
}

static void live_until(wk_particle *p, const wk_emitter *emitter, const wk_world *world,
                       const wk_size_classes *sizes, double age_s)
{
    const uint64_t place = wk_chance(p->id, WK_SALT_PLACE);
    p->diameter_m = wk_size_quantile_m(sizes, wk_chance_part(place, 3));
    const wk_drift drift = drift_of(emitter, world, p->diameter_m);
    /* Its sway is to start from where it is born. */
    wk_particle at_birth = {.id = p->id};
    wk_particle_sway(&at_birth, &emitter->kind.forces, &drift, 0.0);
    for (int i = 0; i < 3; i++) {
        p->position_m[i] -= at_birth.position_m[i];
        if (emitter->shape == WK_EMITTER_BOX)
            p->position_m[i] += (wk_chance_part(place, i) - 0.5) * emitter->size_m[i];
        p->velocity_m_s[i] +=
            emitter->spread_m_s * wk_chance_normal(wk_chance(p->id, WK_SALT_LAUNCH + i));
    }
    wk_particle_fly(p, &drift, age_s);
    wk_particle_sway(p, &emitter->kind.forces, &drift, age_s);
    wk_particle_age(p, &emitter->kind, age_s);
}

bool wk_source_search(const wk_emitter *emitter, const wk_world *world,
                      const wk_size_classes *sizes, const wk_particle_search *search)
{
    const double now_s = world->video_s - emitter->start_s;
    const bool is_endless = emitter->duration_s == 0.0;
    const double from_s = fmax(now_s - emitter->kind.lifetime_s, is_endless ? -INFINITY : 0.0);
    const double to_s = fmin(now_s, is_endless ? INFINITY : emitter->duration_s);
    const uint64_t key = wk_emitter_key(emitter, world);
    const wk_particle centre = at_centre(emitter, world);
    const int64_t last = (int64_t)floor(to_s * emitter->per_s);
    for (int64_t n = (int64_t)floor(from_s * emitter->per_s); n <= last && emitter->per_s > 0.0;
         n++) {
        wk_particle p = centre;
        p.id = wk_chance(key, n);
        const double born_s =
            ((double)n + wk_chance_part(wk_chance(p.id, WK_SALT_BIRTH), 0)) / emitter->per_s;
        if (born_s < from_s || born_s > to_s)
            continue;
        live_until(&p, emitter, world, sizes, now_s - born_s);
        if (wk_search_meets(search, p.position_m, 0.0) && !search->visit(search->context, &p))
            return false;
    }
    return true;
}
