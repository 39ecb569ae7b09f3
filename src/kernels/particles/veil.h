/* The medium stands for all particles, near ones too. Before those are drawn, this takes out of the
 * picture what they will add in the mean, so that nothing counts twice. */
#ifndef WK_KERNELS_PARTICLES_VEIL_H
#define WK_KERNELS_PARTICLES_VEIL_H

#include "kernels/sky/air.h"
#include "kernels/view/camera.h"

#define load_along_row(plane) load_run_f(picture, picture_index(plane, column, row))

FN void lift_veil(vi column, vi row)
{
    vf ground_m = load_along_row(PLANE_DEPTH);
    vf depth = splat(0.0f);
    for (int k = 0; k < VEIL_STEPS; k++)
        depth += P.veil.cover_per_m[k] * vclamp(ground_m - P.veil.unit_m * scalar_float(k * k),
                                                0.0f, P.veil.unit_m * scalar_float(2 * k + 1));
    vf gain = vexp(depth);
    dim_host(column, row, gain);
    vf taken = (gain - 1.0f) * load_along_row(PLANE_WEIGHT);
    v3 looking = camera_ray(to_float(column), to_float(row)).direction;
    vf per_sr = hg_phase_per_sr(dot3(looking, xyz_of(P.sun.direction)), splat(P.veil.glow.g));
    for (int c = 0; c < 3; c++) {
        vf glow =
            P.veil.glow.level[c] + P.veil.glow.rise[c] * looking.z + P.veil.glow.sun[c] * per_sr;
        vf sum = load_along_row(PLANE_RADIANCE + c) * gain;
        /* A medium that is thinner than its particles has less than this to give. */
        store_run_f(picture, picture_index(PLANE_RADIANCE + c, column, row),
                    vmax(sum - glow * taken, 0.3f * sum));
    }
}

#endif
