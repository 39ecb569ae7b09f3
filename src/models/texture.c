#include "models/texture.h"

#include "base/numbers.h"

#include <stddef.h>

#define SPECTRAL_FALLOFF 0.707
#define SHORTEST_CELLS 2.5 /* in a wavelength */

/* Of one octave and of its magnitude, with gradients that are even in a cube; by sampling. */
#define NOISE_DEVIATION 0.191
#define FOLDED_MEAN 0.153
#define FOLDED_DEVIATION 0.114

const char *const wk_texture_names[] = {"spectral", "perlin", NULL};

int wk_texture_terms(double wavelength_m, double cell_m)
{
    return (int)wk_clamp(1.0 + log2(wavelength_m / (SHORTEST_CELLS * cell_m)), 1.0,
                         WK_TEXTURE_MAX_TERMS);
}

static void set_phase(float to[2][WK_PATCH_SIDE], int i, double angle)
{
    const float reduced = (float)(angle - 2.0 * WK_PI * (double)(int64_t)(angle / (2.0 * WK_PI)));
    to[0][i] = cosf(reduced);
    to[1][i] = sinf(reduced);
}

/* Each sine's argument is a sum of one part for each coordinate. That of its own axis is F c; the
 * other level axis adds (pi / 2) sin(F c / 2), and z adds pi sin(F c / 2). */
static void fill_spectral(wk_texture_axis *to, int axis, double first, double step, int count)
{
    for (int i = 0; i < count; i++) {
        const double angle = 2.0 * WK_PI * (first + i * step);
        set_phase(to->other, i, (axis == 2 ? WK_PI : 0.5 * WK_PI) * sin(0.5 * angle));
        if (axis < 2)
            set_phase(to->own, i, angle);
    }
}

/* Nodes are half a wavelength apart, or a whole one if folding will halve it. */
static double nodes_per_wavelength(const wk_texture *texture)
{
    return texture->is_folded ? 1.0 : 2.0;
}

static void fill_perlin(wk_texture_axis *to, double first, double step, int count)
{
    for (int i = 0; i < count; i++) {
        const double at = first + i * step, node = floor(at), t = at - node;
        to->node[i] = (int)node;
        to->beyond[i] = (float)t;
        to->eased[i] = (float)(t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    }
}

/* Returns the sum of the amplitudes' squares, when they add up to `total`. */
static double set_amplitudes(wk_texture_patch *patch, double falloff, double total)
{
    const int terms = patch->texture.terms;
    double amplitude = total * (1.0 - falloff) / (1.0 - pow(falloff, terms)), squares = 0.0;
    for (int n = 0; n < terms; n++, amplitude *= falloff) {
        patch->amplitudes[n] = (float)amplitude;
        squares += amplitude * amplitude;
    }
    return squares;
}

/* Each of the spectral texture's two factors is scaled to a maximum of 1. */
static void set_scale(wk_texture_patch *patch)
{
    const wk_texture *texture = &patch->texture;
    const double level = texture->offset / (1.0 + texture->offset), mean = level * level;
    const double power = mean + 0.5 * set_amplitudes(patch, SPECTRAL_FALLOFF, 1.0 - level);
    patch->bias = (float)level;
    if (texture->kind == WK_TEXTURE_SPECTRAL)
        return;
    const double deviation = sqrt(set_amplitudes(patch, texture->falloff, 1.0)) *
                             (texture->is_folded ? FOLDED_DEVIATION : NOISE_DEVIATION);
    patch->gain = (float)(sqrt(power * power - mean * mean) / deviation);
    patch->bias = (float)(mean - (texture->is_folded ? patch->gain * FOLDED_MEAN : 0.0));
}

void wk_texture_patch_fill(wk_texture_patch *patch, const wk_texture *texture,
                           const double first_m[3], const double step_m[3], const int count[3])
{
    patch->texture = *texture;
    set_scale(patch);
    for (int a = 0; a < 3; a++) {
        for (int n = 0; n < texture->terms; n++) {
            const double per_m = (1 << n) / texture->wavelength_m[a % 2];
            const double first = (first_m[a] - texture->origin_m[a]) * per_m;
            const double nodes = nodes_per_wavelength(texture);
            if (texture->kind == WK_TEXTURE_SPECTRAL)
                fill_spectral(&patch->axes[a][n], a, first, step_m[a] * per_m, count[a]);
            else /* Noise is 0 at its nodes, so those of the octaves are kept apart. */
                fill_perlin(&patch->axes[a][n], nodes * first + 0.37 * (n + 1),
                            nodes * step_m[a] * per_m, count[a]);
        }
    }
}

/* Adds amplitude * sin(a + b + c), where only a changes along the row. */
static void add_sine(const float a[2][WK_PATCH_SIDE], const float b[2][WK_PATCH_SIDE], int j,
                     const float c[2][WK_PATCH_SIDE], int k, float amplitude, int from, int to,
                     float *restrict sum)
{
    const float cosine = amplitude * (b[0][j] * c[0][k] - b[1][j] * c[1][k]);
    const float sine = amplitude * (b[1][j] * c[0][k] + b[0][j] * c[1][k]);
    for (int i = from; i < to; i++)
        sum[i] += a[1][i] * cosine + a[0][i] * sine;
}

static void spectral_row(const wk_texture_patch *patch, int j, int k, int from, int to,
                         float *values)
{
    float second[WK_PATCH_SIDE];
    for (int i = from; i < to; i++)
        values[i] = second[i] = patch->bias;
    for (int n = 0; n < patch->texture.terms; n++) {
        const wk_texture_axis *x = &patch->axes[0][n], *y = &patch->axes[1][n];
        const wk_texture_axis *z = &patch->axes[2][n];
        add_sine(x->own, y->other, j, z->other, k, patch->amplitudes[n], from, to, values);
        add_sine(x->other, y->own, j, z->other, k, patch->amplitudes[n], from, to, second);
    }
    for (int i = from; i < to; i++)
        values[i] *= second[i];
}

static uint32_t wrapped(int node, int period)
{
    return (uint32_t)(period ? (node % period + period) % period : node);
}

/* The four lines of nodes around a row. */
typedef struct lines {
    uint32_t keys[4];
    float weights[4], y[4], z[4]; /* and the row's offset from each */
    int period;                   /* along them, in nodes */
} lines;

static lines lines_around(const wk_texture_patch *patch, int n, int j, int k)
{
    const wk_texture *texture = &patch->texture;
    const wk_texture_axis *y = &patch->axes[1][n], *z = &patch->axes[2][n];
    const int nodes = (int)nodes_per_wavelength(texture) << n;
    lines l = {.period = texture->period[0] * nodes};
    for (int c = 0; c < 4; c++) {
        const int north = c & 1, up = c >> 1;
        l.keys[c] = wrapped(y->node[j] + north, texture->period[1] * nodes) * 0x85ebca77u +
                    (uint32_t)(z->node[k] + up) * 0xc2b2ae3du + texture->seed +
                    (uint32_t)n * 0x27d4eb2fu;
        l.weights[c] =
            (north ? y->eased[j] : 1.0f - y->eased[j]) * (up ? z->eased[k] : 1.0f - z->eased[k]);
        l.y[c] = y->beyond[j] - (float)north;
        l.z[c] = z->beyond[k] - (float)up;
    }
    return l;
}

/* Where a row passes a plane of nodes, their four gradients blend into one straight line. */
typedef struct crossing {
    float value, slope;
} crossing;

static crossing crossing_at(const lines *l, int node)
{
    const uint32_t key = wrapped(node, l->period) * 0x9e3779b1u;
    float values[4], slopes[4];
    for (int c = 0; c < 4; c++) {
        uint32_t h = key + l->keys[c];
        h = (h ^ h >> 16) * 0x7feb352du;
        h = (h ^ h >> 15) * 0x846ca68bu;
        h ^= h >> 16;
        const float weight = l->weights[c] * 0x1p-31f;
        slopes[c] = weight * (float)(int32_t)h;
        values[c] =
            weight * ((float)(int32_t)(h << 10) * l->y[c] + (float)(int32_t)(h << 20) * l->z[c]);
    }
    return (crossing){values[0] + values[1] + values[2] + values[3],
                      slopes[0] + slopes[1] + slopes[2] + slopes[3]};
}

static void add_octave(const wk_texture_patch *patch, int n, int j, int k, int from, int to,
                       float *restrict sum)
{
    const wk_texture_axis *x = &patch->axes[0][n];
    const lines l = lines_around(patch, n, j, k);
    const float fold = patch->texture.is_folded ? -1.0f : 1.0f, amplitude = patch->amplitudes[n];
    int node = x->node[from];
    crossing west = crossing_at(&l, node), east = crossing_at(&l, node + 1);
    for (int i = from; i < to; i++) {
        if (x->node[i] != node) {
            west = x->node[i] == node + 1 ? east : crossing_at(&l, x->node[i]);
            node = x->node[i];
            east = crossing_at(&l, node + 1);
        }
        const float near = west.value + west.slope * x->beyond[i];
        const float far = east.value + east.slope * (x->beyond[i] - 1.0f);
        const float noise = near + (far - near) * x->eased[i], folded = fold * noise;
        sum[i] += amplitude * (noise > folded ? noise : folded);
    }
}

static void perlin_row(const wk_texture_patch *patch, int j, int k, int from, int to, float *values)
{
    for (int i = from; i < to; i++)
        values[i] = 0.0f;
    for (int n = 0; n < patch->texture.terms; n++)
        add_octave(patch, n, j, k, from, to, values);
    for (int i = from; i < to; i++) {
        const float value = patch->bias + patch->gain * values[i];
        values[i] = value < 1.0f ? value : 1.0f;
    }
}

void wk_texture_row(const wk_texture_patch *patch, int j, int k, int from, int to, float *values)
{
    if (from < to)
        (patch->texture.kind == WK_TEXTURE_SPECTRAL ? spectral_row : perlin_row)(patch, j, k, from,
                                                                                 to, values);
}
