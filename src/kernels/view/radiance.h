/* The light that arrives along one ray. */
#ifndef WK_KERNELS_VIEW_RADIANCE_H
#define WK_KERNELS_VIEW_RADIANCE_H

#include "kernels/sky/air.h"
#include "kernels/view/camera.h"
#include "kernels/view/ground.h"

FN v3 radiance_along(ray r, vf ground_m, vf jitter, vm live)
{
    vm grounded = both(live, ground_m < FAR_M);
    vf end_m = pick(grounded, ground_m, air_end_m(r));
    vf cos_angle = dot3(r.direction, xyz_of(P.sun.direction));
    v3 glow = grey(splat(0.0f));
    v3 through = grey(splat(1.0f));
    vf t_m = splat(0.0f);
    for (int i = 0; i < 200 && some(both(live, t_m < end_m)); i++) {
        vf step_m = vclamp(end_m - t_m, 0.0f, air_step_m(r, t_m, 1.0f));
        v3 p = along(r, t_m + 0.5f * step_m);
        air a = air_at(p.z);
        daylight light = daylight_at(p);
        v3 beam = add_scaled(scaled(a.rayleigh, rayleigh_phase_per_sr(cos_angle)), a.aerosol,
                             aerosol_phase_per_sr(cos_angle));
        v3 source = add_scaled(scaled(multiply(beam, light.sun), terrain_shadow_at(p)),
                               multiply(add(a.rayleigh, a.aerosol), light.fluence), 0.25f / PI);
        v3 depth = scaled(a.extinction, step_m);
        v3 taken =
            multiply(through, xyz(opacity_of(depth.x), opacity_of(depth.y), opacity_of(depth.z)));
        glow = add(glow, multiply(divide(source, a.extinction), taken));
        through = subtract(through, taken);
        t_m += step_m;
    }
    if (some(grounded)) {
        vf at_m = pick(grounded, ground_m, 0.0f);
        v3 ground = ground_radiance(r, at_m, pixel_width_m(at_m), jitter, grounded);
        glow = pick3(grounded, add(glow, multiply(through, ground)), glow);
    }
    return glow;
}

#endif
