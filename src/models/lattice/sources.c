/* Where the floor gives off heat and vapour, as that changes with time. */
#include "base/numbers.h"
#include "models/lattice/noise.h"
#include "models/lattice/plan.h"

#include <limits.h>
#include <string.h>

#define OCTAVES 3

/* Under a field of cloud, the floor is a source wherever the noise is above this. */
#define THRESHOLD 0.3f
#define MODULATION 0.6 /* of a placed source, by the noise */
#define SKIRT 0.15     /* the strength of the weak source that lies around a storm's */

/* Sizes are in the preset's cells, and lives in its steps. Smaller features change sooner. */
static void add_thermals(const wk_lattice_plan *plan, const int size[3], double age, float *map)
{
    const double widths[OCTAVES] = {2.1, 1.0, 0.55};
    const float amplitudes[OCTAVES] = {0.3f, 0.7f, 0.65f};
    const double cell = (double)plan->preset->levels / size[2];
    const double steps = age * plan->preset->levels / plan->fine.size[2];
    for (int i = 0; i < OCTAVES; i++) {
        const double width = widths[i] * plan->preset->thermal_cells;
        const wk_noise_plane plane = {
            plan->fine.seed + 2 + (uint64_t)i,
            {(int)ceil(size[0] * cell / width), (int)ceil(size[1] * cell / width), INT_MAX},
            0.37 * i + steps / (90.0 * sqrt(width)),
            amplitudes[i]};
        wk_add_noise(&plane, size[0], size[1], map);
    }
}

static double strength_under(const wk_lattice_plan *plan, double x, double y)
{
    const double skirt = plan->preset->form == WK_LATTICE_STORM ? SKIRT : 0.0;
    double most = 0.0;
    for (int i = 0; i < plan->source_count; i++) {
        const wk_lattice_source *s = &plan->sources[i];
        const double dx = (x - s->x) / s->radius, dy = (y - s->y) / s->radius;
        const double squared = dx * dx + dy * dy;
        if (squared < 16.0)
            most = fmax(most, s->strength * (wk_smooth_step(1.5, 0.5, squared) +
                                             skirt * wk_smooth_step(16.0, 1.0, squared)));
    }
    return most;
}

/* From 0 in the middle to 1 at the sides, in a rounded outline. A lone cloud is taken away there,
 * lest it come back in from the other side. */
static double rim_at(const int size[3], int x, int y)
{
    const double u = fabs(2.0 * (x + 0.5) / size[0] - 1.0),
                 v = fabs(2.0 * (y + 0.5) / size[1] - 1.0);
    const double out = wk_clamp(2.0 * cbrt(u * u * u + v * v * v) - 1.0, 0.0, 1.0);
    return out * out * out;
}

void wk_lattice_map_sources(const wk_lattice_plan *plan, const int size[3], double age, float *map)
{
    memset(map, 0, (size_t)size[0] * (size_t)size[1] * sizeof *map);
    add_thermals(plan, size, age, map);
    const bool has_field = plan->source_count == 0 || plan->preset->form == WK_LATTICE_CELLS;
    for (int y = 0; y < size[1]; y++)
        for (int x = 0; x < size[0]; x++, map++) {
            const float noise = *map;
            *map = has_field && noise > THRESHOLD ? noise - THRESHOLD : 0.0f;
            if (plan->source_count == 0)
                continue;
            const double placed = strength_under(plan, (x + 0.5) / size[0], (y + 0.5) / size[0]) *
                                  fmax(1.0 + MODULATION * noise, 0.0);
            *map += (float)(placed - plan->rim_loss * rim_at(size, x, y));
        }
}
