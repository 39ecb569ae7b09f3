#include "clouds/drift.h"

#include "base/numbers.h"

#include <assert.h>

/* As in kernels/common/noise.h. */
#define HASH_X 0x9e3779b1u
#define HASH_Y 0x85ebca77u
#define HASH_Z 0xc2b2ae3du

/* Each octave's lattice is turned from the last one's, so that no axis shows. */
#define TWIST_RAD 0.6435

static double or_else(double value, double otherwise)
{
    return value != 0.0 ? value : otherwise;
}

static uint32_t whole_part(double x)
{
    return (uint32_t)(int64_t)floor(x);
}

static float fraction_of(double x)
{
    return fminf((float)(x - floor(x)), 0.9999999f);
}

typedef struct octave {
    double size_m, strength, stretch;
    double bearing_rad, twist_rad; /* anticlockwise, the first from east */
} octave;

static wk_octave place_lattice(octave o, uint32_t seed, wk_moment eye)
{
    const double along[2] = {cos(o.bearing_rad) / o.stretch, sin(o.bearing_rad) / o.stretch};
    const double across[2] = {-sin(o.bearing_rad), cos(o.bearing_rad)};
    const double c = cos(o.twist_rad) / o.size_m, s = sin(o.twist_rad) / o.size_m;
    wk_octave lattice = {.u_per_east_m = (float)(c * along[0] - s * across[0]),
                         .u_per_north_m = (float)(c * along[1] - s * across[1]),
                         .v_per_east_m = (float)(s * along[0] + c * across[0]),
                         .v_per_north_m = (float)(s * along[1] + c * across[1]),
                         .size_m = (float)o.size_m,
                         .strength = (float)o.strength};
    const double u = eye.east_m * lattice.u_per_east_m + eye.north_m * lattice.u_per_north_m +
                     seed * HASH_X / 0x1p32;
    const double v = eye.east_m * lattice.v_per_east_m + eye.north_m * lattice.v_per_north_m +
                     seed * HASH_Y / 0x1p32;
    lattice.eye_u = fraction_of(u);
    lattice.eye_v = fraction_of(v);
    lattice.key = (int)(whole_part(u) * HASH_X + whole_part(v) * HASH_Y + seed * HASH_Z);
    return lattice;
}

static octave octave_of(const wk_octaves *field, int rank, int number, double wind_rad)
{
    const bool has_first = field->first_size_m > 0.0;
    if (has_first && rank == 0)
        return (octave){field->first_size_m, field->first_strength, 1.0, wind_rad, 0.0};
    const int i = rank - has_first;
    const double turn_deg = field->turn_deg + (i % 2 ? -1 : 1) * field->fan_deg * (i > 0);
    return (octave){field->size_m * pow(or_else(field->ratio, 0.49), i),
                    field->strength * pow(field->gain, i), or_else(field->stretch, 1.0),
                    wind_rad + turn_deg * WK_RAD_PER_DEG,
                    number == FIELD_WAVES ? 0.0 : TWIST_RAD * (rank + number + 1)};
}

/* An eddy's time goes as its size to the power 2/3 (Kolmogorov 1941). */
static double life_s(const wk_recipe *recipe, double size_m)
{
    return recipe->life_s * pow(size_m / 1000.0, 2.0 / 3.0);
}

static void set_phase(wk_octave *lattice, float phase)
{
    lattice->phase = phase;
    lattice->phase_cos = (float)cos(2.0 * WK_PI * phase);
    lattice->phase_sin = (float)sin(2.0 * WK_PI * phase);
}

void wk_drift_pattern(const wk_recipe *recipe, const wk_cloud_layer *shape, wk_moment eye,
                      wk_pattern *pattern)
{
    const double wind_rad = atan2((double)shape->wind[1], (double)shape->wind[0]);
    int k = 0;
    for (int number = 0; number < FIELD_COUNT; number++) {
        const wk_octaves *field = &recipe->fields[number];
        pattern->fields[number].first = k;
        for (int rank = 0; rank < field->count + (field->first_size_m > 0.0); rank++, k++) {
            assert(k < PATTERN_LATTICES);
            const octave o = octave_of(field, rank, number, wind_rad);
            wk_octave *lattice = &pattern->lattices[k];
            *lattice = place_lattice(o, (uint32_t)(shape->seed + 8 * number + rank), eye);
            const double lives = eye.time_s / life_s(recipe, o.size_m);
            set_phase(lattice, fraction_of(lives));
            if (number == FIELD_ELEMENTS && rank < WK_COUNT(pattern->generation_keys))
                pattern->generation_keys[rank] = (int)(whole_part(lives) & 0x1fffffffu);
        }
        pattern->fields[number].end = k;
    }
}

void wk_drift_age(const wk_recipe *recipe, double seconds, wk_pattern *pattern)
{
    for (int k = 0; k < pattern->fields[FIELD_COUNT - 1].end; k++) {
        wk_octave *lattice = &pattern->lattices[k];
        set_phase(lattice, lattice->phase + (float)(seconds / life_s(recipe, lattice->size_m)));
    }
}

static double dot(wk_triple axis, const double p[3])
{
    return axis.x * p[0] + axis.y * p[1] + axis.z * p[2];
}

/* Each size of lobe goes its own way, so that their sum boils rather than slides. */
static const double ways[LOBE_READINGS][3] = {
    {0, 0, 1}, {0.3, -0.2, 0.7}, {-0.15, 0.2, 0.5}, {0.1, 0.15, 0.3}};

void wk_drift_cubes(const wk_recipe *recipe, wk_moment eye, wk_cloud_layer *shape)
{
    /* Turned so that no level plane ever repeats. */
    static const double turn[3][3] = {
        {0.7826, -0.5141, 0.3510}, {0.6044, 0.7625, -0.2308}, {-0.1490, 0.3928, 0.9075}};
    const double shrink = 1.0 / or_else(recipe->lobe_stretch, 1.0);
    const double east = shape->wind[0], north = shape->wind[1];
    for (int a = 0; a < 3; a++)
        shape->axes[a] = (wk_triple){(float)(turn[a][0] * shrink * east - turn[a][1] * north),
                                     (float)(turn[a][0] * shrink * north + turn[a][1] * east),
                                     (float)(turn[a][2] * or_else(recipe->lobe_flatness, 1.0))};

    const double risen_m = recipe->rise_m_s * eye.time_s;
    float lobe_m = shape->lobe_m;
    for (int i = 0; i < LOBE_READINGS; i++, lobe_m *= 1.0f / LOBE_RATIO) {
        const double p[3] = {eye.east_m - ways[i][0] * risen_m + 997.0 * (shape->seed % 4093),
                             eye.north_m - ways[i][1] * risen_m, -ways[i][2] * risen_m};
        const double period_m = (double)lobe_m * LOBES_PER_SIDE;
        shape->origins_m[i] = (wk_triple){(float)remainder(dot(shape->axes[0], p), period_m),
                                          (float)remainder(dot(shape->axes[1], p), period_m),
                                          (float)remainder(dot(shape->axes[2], p), period_m)};
    }
}

void wk_drift_on(wk_cloud_layer *shape, double seconds)
{
    for (int a = 0; a < 2; a++)
        shape->drifted_m[a] = (float)(shape->velocity_m_s[a] * seconds);
    const double risen_m = shape->rise_m_s * seconds;
    for (int i = 0; i < LOBE_READINGS; i++) {
        const double moved_m[3] = {shape->drifted_m[0] + ways[i][0] * risen_m,
                                   shape->drifted_m[1] + ways[i][1] * risen_m,
                                   ways[i][2] * risen_m};
        shape->origins_m[i].x -= (float)dot(shape->axes[0], moved_m);
        shape->origins_m[i].y -= (float)dot(shape->axes[1], moved_m);
        shape->origins_m[i].z -= (float)dot(shape->axes[2], moved_m);
    }
}

wk_plot wk_plot_about(wk_moment eye, int side, double cell_m, int before)
{
    const double column = floor(eye.east_m / cell_m) - before;
    const double row = floor(eye.north_m / cell_m) - before;
    return (wk_plot){side,
                     (float)cell_m,
                     (float)(column * cell_m - eye.east_m),
                     (float)(row * cell_m - eye.north_m),
                     (int)remainder(column, 0x1p30),
                     (int)remainder(row, 0x1p30)};
}
