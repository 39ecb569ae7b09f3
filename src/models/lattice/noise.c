#include "models/lattice/noise.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

#define EDDY_CELLS 4
#define EDDY_STEPS 12

static uint64_t hash(uint64_t seed, int x, int y, int z)
{
    uint64_t state = seed + (uint64_t)x * 0x9e3779b97f4a7c15u + (uint64_t)y * 0xc2b2ae3d27d4eb4fu +
                     (uint64_t)z * 0x165667b19e3779f9u;
    return wk_random_bits(&state);
}

static float part(uint64_t h, int index)
{
    return (float)((h >> (16 * index)) & 0xffff) * (2.0f / 65535.0f) - 1.0f;
}

float wk_lattice_random(uint64_t seed, int x, int y, int z)
{
    return part(hash(seed, x, y, z), 0);
}

static float eased(float t)
{
    return t * t * (3.0f - 2.0f * t);
}

/* Along a row, the four corners that share an x act as one value and one slope. */
typedef struct knot {
    float value, slope;
} knot;

static knot knot_at(const wk_noise_plane *plane, int x, double y)
{
    const double across[2] = {y, plane->z};
    knot sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        int whole[2];
        float offsets[2], weight = 5.5f * plane->amplitude;
        for (int a = 0; a < 2; a++) {
            const int64_t node = (int64_t)across[a] + (corner >> a & 1);
            whole[a] = (int)(node % plane->features[a + 1]);
            offsets[a] = (float)(across[a] - (double)node);
            weight *= eased(1.0f - fabsf(offsets[a]));
        }
        const uint64_t h = hash(plane->seed, x % plane->features[0], whole[0], whole[1]);
        sum.value += weight * (part(h, 1) * offsets[0] + part(h, 2) * offsets[1]);
        sum.slope += weight * part(h, 0);
    }
    return sum;
}

static void add_row(const wk_noise_plane *plane, double y, int width, float *row)
{
    const float per_cell = (float)plane->features[0] / (float)width;
    knot right = knot_at(plane, 0, y);
    for (int feature = 0, x = 0; x < width; feature++) {
        const knot left = right;
        right = knot_at(plane, feature + 1, y);
        for (; x < width; x++) {
            const float t = ((float)x + 0.5f) * per_cell - (float)feature;
            if (t >= 1.0f)
                break;
            const float near = left.value + left.slope * t;
            row[x] += near + eased(t) * (right.value + right.slope * (t - 1.0f) - near);
        }
    }
}

void wk_add_noise(const wk_noise_plane *plane, int width, int height, float *map)
{
    for (int y = 0; y < height; y++)
        add_row(plane, (y + 0.5) * plane->features[1] / height, width, map + (size_t)y * width);
}

wk_eddy_shift wk_eddy_shift_at(uint64_t seed, int64_t step, int axis)
{
    /* The components change in turn. */
    const uint64_t h = hash(~seed, (int)((step + axis * EDDY_STEPS / 3) / EDDY_STEPS), axis, 0);
    return (wk_eddy_shift){(int)(h % WK_EDDY_ROWS), (int)((h >> 32) % WK_EDDY_LEVELS),
                           h >> 63 ? -1.0f : 1.0f};
}

void wk_eddies_along(uint64_t seed, int row, int width, float *values)
{
    const int y = row / WK_EDDY_LEVELS, z = row % WK_EDDY_LEVELS;
    const wk_noise_plane plane = {
        seed + 1,
        {width / EDDY_CELLS, WK_EDDY_ROWS / EDDY_CELLS, WK_EDDY_LEVELS / EDDY_CELLS},
        (z + 0.5) / EDDY_CELLS,
        1.0f};
    memset(values, 0, (size_t)width * sizeof *values);
    add_row(&plane, (y + 0.5) / EDDY_CELLS, width, values);
}
