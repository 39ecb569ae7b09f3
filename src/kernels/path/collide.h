/* What happens at a point that a ray has met. */
#ifndef WK_KERNELS_PATH_COLLIDE_H
#define WK_KERNELS_PATH_COLLIDE_H

#include "kernels/clouds/tint.h"
#include "kernels/light/phase.h"
#include "kernels/path/flight.h"
#include "kernels/sky/beyond.h"
#include "kernels/terrain/cover.h"

#define WATER_ALBEDO xyz(0.045f, 0.06f, 0.075f)

/* Ground that the eye does not see itself needs no finer detail than this. */
#define BOUNCE_WIDTH_M 200.0f

STRUCT(collision)
{
    v3 sunlight; /* what the point sends along the ray for a beam of irradiance 1, weighted */
    v3 glow;     /* what it sends of twilight or the dome, which no beam brings */
    v3 weight;   /* of the walker afterward */
    vi next;
};

/* Each outcome is as likely as the walker's colour makes it on average (Kutz et al. 2017), so no
 * channel's weight can grow beyond three times the mean. */
FN collision collide(walker w, flight f, cloud_reading clouds, v3 p, vm is_beam, vf u)
{
    vf rate_per_m = f.cloud_rate_per_m + f.air_rate_per_m;
    vm meets = rate_per_m > 0.0f;
    vf free_m = pick(meets, 1.0f / vmax(rate_per_m, 1.0e-20f), 0.0f);
    vf cloudy = vmin(clouds.extinction_per_m, f.cloud_rate_per_m) * free_m;
    v3 by_cloud = scaled(w.weight, pick(is_beam, 0.0f, cloudy));
    if (uses(FEATURE_LOW_LAYER))
        by_cloud =
            pick3(clouds.layer == MATTER_LOW, multiply(by_cloud, xyz_of(LOW.albedo)), by_cloud);
    by_cloud = tinted(by_cloud, clouds.layer, p, both(w.order == 0, cloudy > 0.0f));
    v3 unhindered = scaled(w.weight, vmax(1.0f - cloudy, 0.0f));
    collision c;
    c.sunlight = grey(splat(0.0f));
    if (some(unless(cloudy > 0.0f, is_beam)))
        c.sunlight = multiply(by_cloud, exact_phase_per_sr(clouds.layer, w.cos_sun));

    v3 by_molecules = grey(splat(0.0f));
    v3 by_aerosol = by_molecules;
    c.glow = by_molecules;
    if (P.air.is_vacuum == 0) {
        air a = air_at(vmax(p.z, P.air.floor_m));
        v3 met = scaled(w.weight, pick(is_beam, 0.0f, free_m));
        if (uses(FEATURE_TWILIGHT))
            c.glow = multiply(met, twilight_source(a, daylight_at(p).twilight, w.direction));
        if (P.sky.model == SKY_DOME) {
            vm grounded = both(w.ground_m >= 0.0f, w.ground_m < FAR_M);
            c.glow = multiply(multiply(met, a.extinction), dome_haze(w.direction, grounded));
            a.rayleigh = by_molecules;
            a.aerosol = by_aerosol;
        }
        by_molecules = multiply(met, a.rayleigh);
        by_aerosol = multiply(met, a.aerosol);
        unhindered = subtract(unhindered, multiply(met, a.extinction));
        c.sunlight = add_scaled(c.sunlight, by_molecules, rayleigh_phase_per_sr(w.cos_sun));
        c.sunlight = add_scaled(c.sunlight, by_aerosol, aerosol_phase_per_sr(w.cos_sun));
    }

    vf up_to_cloud = mean3(by_cloud);
    vf up_to_molecules = up_to_cloud + mean3(by_molecules);
    vf up_to_aerosol = up_to_molecules + mean3(by_aerosol);
    vf total = up_to_aerosol + vmax(mean3(unhindered), 0.0f);
    vf place = u * total;
    vm in_cloud = place < up_to_cloud;
    vm in_molecules = place < up_to_molecules;
    vm in_aerosol = place < up_to_aerosol;
    v3 chosen = pick3(in_cloud, by_cloud,
                      pick3(in_molecules, by_molecules, pick3(in_aerosol, by_aerosol, unhindered)));
    c.weight = pick3(meets, scaled(chosen, total / vmax(mean3(chosen), 1.0e-30f)), w.weight);
    c.next = pick_i(in_cloud, clouds.layer,
                    pick_i(in_molecules, NEXT_RAYLEIGH, pick_i(in_aerosol, NEXT_AEROSOL, w.next)));
    return c;
}

/* The ground as a matt surface. */
STRUCT(landing)
{
    v3 position; /* just above it */
    v3 normal;
    v3 albedo;
    vf sun_visibility;
};

FN landing land(walker w, vm live)
{
    ray r = ray_from(w.origin, w.direction);
    vf t_m = pick(live, w.t_m, 0.0f);
    vf width_m = vmax(pixel_width_m(distance_from_eye_m(along(r, t_m))),
                      pick(w.order == 0, 1.0e-3f, BOUNCE_WIDTH_M));
    surface s = surface_at(r, t_m, width_m, live);
    landing l;
    l.position = s.position;
    l.position.z = vmax(s.position.z, s.ground.value) + 0.03f * s.cell_m;
    l.normal = normal_of(s.ground);
    l.albedo = grey(splat(P.path.ground_albedo));
    l.sun_visibility = s.sun_visibility;
    if (P.path.ground_albedo >= 0.0f)
        return l;

    vf footprint_m = width_m / vsqrt(vmax(vabs(dot3(w.direction, l.normal)), 0.02f));
    mottle m = mottle_at(s.position, footprint_m, live);
    v3 foliage = foliage_albedo(broadleaf_share(s.position), woods_tint(s, m, footprint_m));
    cover c = under_canopy(land_cover(s, m, w.direction, width_m, footprint_m, live), foliage, m,
                           splat(0.0f));
    l.normal = pick3(s.water, xyz(0.0f, 0.0f, 1.0f), c.normal);
    l.albedo = pick3(s.water, WATER_ALBEDO, scaled(c.albedo, c.openness));
    return l;
}

#endif
