/* The coupled map lattice, one node at a time and as its equations are written: what the fast one
 * is tested against and timed against. It shares only the random numbers with it. */
#ifndef WK_TESTS_PLAIN_LATTICE_H
#define WK_TESTS_PLAIN_LATTICE_H

#include "models/lattice/lattice.h"
#include "models/lattice/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    U,
    V,
    W,
    HEAT,
    VAPOUR,
    DROPLETS,
    PRESSURE,
    FIELDS
};

typedef struct plain_node {
    float of[FIELDS];
} plain_node;

typedef struct plain_lattice {
    const wk_lattice_desc *desc;
    const float *sources;
    plain_node *nodes, *forced;
    float *eddies, *weights;
    int steps;
    wk_eddy_shift shifts[3];
} plain_lattice;

/* The indices of a node's neighbourhood are sums of one from each axis. */
typedef struct plain_place {
    int x, y, z;
    size_t along[3][3];
} plain_place;

static inline size_t plain_count(const wk_lattice_desc *desc)
{
    return (size_t)desc->size[0] * (size_t)desc->size[1] * (size_t)desc->size[2];
}

static inline plain_place plain_place_of(const int size[3], int x, int y, int z)
{
    const size_t row = (size_t)size[0], level = row * (size_t)size[1];
    return (plain_place){
        x,
        y,
        z,
        {{(size_t)(x > 0 ? x - 1 : size[0] - 1), (size_t)x, (size_t)(x + 1 < size[0] ? x + 1 : 0)},
         {row * (y > 0 ? y - 1 : size[1] - 1), row * y, row * (y + 1 < size[1] ? y + 1 : 0)},
         {level * (z > 0 ? z - 1 : z), level * z, level * (z + 1 < size[2] ? z + 1 : z)}}};
}

#define PLAIN_INDEX(dx, dy, dz)                                                                    \
    (p->along[0][(dx) + 1] + p->along[1][(dy) + 1] + p->along[2][(dz) + 1])
#define AT(field, dx, dy, dz) (nodes[PLAIN_INDEX(dx, dy, dz)].of[field])

static inline plain_lattice plain_create(const wk_lattice_desc *desc, const float *sources)
{
    const int *size = desc->size;
    plain_lattice l = {.desc = desc,
                       .sources = sources,
                       .nodes = calloc(plain_count(desc), sizeof(plain_node)),
                       .forced = calloc(plain_count(desc), sizeof(plain_node)),
                       .weights = calloc(plain_count(desc), sizeof(float)),
                       .eddies =
                           calloc((size_t)size[0] * WK_EDDY_ROWS * WK_EDDY_LEVELS, sizeof(float))};
    if (!l.nodes || !l.forced || !l.weights || !l.eddies)
        abort();
    for (int row = 0; row < WK_EDDY_ROWS * WK_EDDY_LEVELS; row++)
        wk_eddies_along(desc->seed, row, size[0], l.eddies + row * size[0]);
    plain_node *node = l.nodes;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++) {
                const wk_lattice_level *level = &desc->levels[z];
                const float noise_k = desc->noise_k * wk_lattice_random(desc->seed, x, y, z);
                *node++ = (plain_node){
                    {level->wind[0], level->wind[1], 0.0f, level->heat_k + noise_k, level->vapour}};
            }
    return l;
}

static inline void plain_destroy(plain_lattice *l)
{
    free(l->nodes);
    free(l->forced);
    free(l->weights);
    free(l->eddies);
}

static inline float plain_laplacian(const plain_node *nodes, const plain_place *p, int f)
{
    return (AT(f, 1, 0, 0) + AT(f, -1, 0, 0) + AT(f, 0, 1, 0) + AT(f, 0, -1, 0) + AT(f, 0, 0, 1) +
            AT(f, 0, 0, -1) - 6.0f * AT(f, 0, 0, 0)) *
           (1.0f / 6.0f);
}

static inline void plain_grad_div(const plain_node *nodes, const plain_place *p, float out[3])
{
    out[U] = AT(U, 1, 0, 0) + AT(U, -1, 0, 0) - 2.0f * AT(U, 0, 0, 0) +
             (AT(V, 1, 1, 0) + AT(V, -1, -1, 0) - AT(V, -1, 1, 0) - AT(V, 1, -1, 0) +
              AT(W, 1, 0, 1) + AT(W, -1, 0, -1) - AT(W, -1, 0, 1) - AT(W, 1, 0, -1)) /
                 4.0f;
    out[V] = AT(V, 0, 1, 0) + AT(V, 0, -1, 0) - 2.0f * AT(V, 0, 0, 0) +
             (AT(U, 1, 1, 0) + AT(U, -1, -1, 0) - AT(U, -1, 1, 0) - AT(U, 1, -1, 0) +
              AT(W, 0, 1, 1) + AT(W, 0, -1, -1) - AT(W, 0, -1, 1) - AT(W, 0, 1, -1)) /
                 4.0f;
    out[W] = AT(W, 0, 0, 1) + AT(W, 0, 0, -1) - 2.0f * AT(W, 0, 0, 0) +
             (AT(U, 1, 0, 1) + AT(U, -1, 0, -1) - AT(U, -1, 0, 1) - AT(U, 1, 0, -1) +
              AT(V, 0, 1, 1) + AT(V, 0, -1, -1) - AT(V, 0, -1, 1) - AT(V, 0, 1, -1)) /
                 4.0f;
}

static inline float plain_clamp(float x, float low, float high)
{
    return x < low ? low : x > high ? high : x;
}

static inline void plain_force_air(const plain_lattice *l, const plain_place *p, const float *means,
                                   float source, float *out)
{
    const wk_lattice_rules *k = &l->desc->rules;
    const wk_lattice_level *level = &l->desc->levels[p->z];
    const plain_node *nodes = l->nodes;
    const float heat = AT(HEAT, 0, 0, 0);
    const float beside =
        AT(HEAT, 1, 0, 0) + AT(HEAT, -1, 0, 0) + AT(HEAT, 0, 1, 0) + AT(HEAT, 0, -1, 0);
    const float upward = k->buoyancy * (4.0f * heat - beside) / 4.0f +
                         k->lift * (heat - means[HEAT]) + source * level->source_updraft;
    const float force[3] = {(AT(PRESSURE, -1, 0, 0) - AT(PRESSURE, 1, 0, 0)) / 2.0f,
                            (AT(PRESSURE, 0, -1, 0) - AT(PRESSURE, 0, 1, 0)) / 2.0f,
                            (AT(PRESSURE, 0, 0, -1) - AT(PRESSURE, 0, 0, 1)) / 2.0f + upward};
    const float in_cloud =
        plain_clamp(AT(DROPLETS, 0, 0, 0) * (1.0f / WK_LATTICE_DENSE_CLOUD), 0.0f, 1.0f);
    const float wind[3] = {level->wind[0], level->wind[1], 0.0f};
    float grad_div[3];
    plain_grad_div(nodes, p, grad_div);
    for (int a = U; a <= W; a++) {
        const float eddy =
            l->eddies[wk_eddy_row(l->shifts[a], p->y, p->z) * l->desc->size[0] + p->x];
        float v = AT(a, 0, 0, 0) + k->viscosity * plain_laplacian(nodes, p, a) +
                  k->pressure * grad_div[a] + force[a] +
                  l->shifts[a].sign * eddy *
                      (level->stirring + k->billowing * (1.0f - level->calm) * in_cloud);
        v += level->drag * (wind[a] - v) + k->wind_hold * (wind[a] - means[a]);
        out[a] = plain_clamp(v, -WK_LATTICE_MAX_SPEED, WK_LATTICE_MAX_SPEED);
    }
    if (p->z == 0 || p->z == l->desc->size[2] - 1)
        out[W] = 0.0f;
}

static inline void plain_force_water(const plain_lattice *l, const plain_place *p,
                                     const float *means, float source, float *out)
{
    const wk_lattice_rules *k = &l->desc->rules;
    const wk_lattice_level *level = &l->desc->levels[p->z];
    const plain_node *nodes = l->nodes;
    float heat = AT(HEAT, 0, 0, 0) + k->heat_diffusion * plain_laplacian(nodes, p, HEAT) -
                 level->stability_k * out[W];
    float vapour = AT(VAPOUR, 0, 0, 0) + k->vapour_diffusion * plain_laplacian(nodes, p, VAPOUR);
    const float t =
        plain_clamp(level->temperature_k + heat, WK_LATTICE_COLDEST_K, WK_LATTICE_HOTTEST_K);
    const float most = 217.0f * expf(19.482f - 4303.4f / (t - 29.5f)) / t;
    const float condensed =
        plain_clamp(k->condensation * (vapour - most), -AT(DROPLETS, 0, 0, 0), INFINITY);
    heat += k->latent_heat * condensed;
    vapour -= condensed;
    const float lack = level->mean_hold * (level->vapour - means[VAPOUR]);
    if (lack < 0.0f)
        vapour *= 1.0f + lack / means[VAPOUR];
    out[HEAT] = heat + level->hold * (level->heat_k - heat) + level->warming_k +
                level->mean_hold * (level->heat_k - means[HEAT]) + source * level->source_heat_k;
    out[VAPOUR] = vapour + level->hold * (level->vapour - vapour) + (lack > 0.0f ? lack : 0.0f) +
                  source * level->source_vapour;
    out[DROPLETS] = (AT(DROPLETS, 0, 0, 0) + condensed) * (1.0f - level->rainout);
    out[PRESSURE] = AT(PRESSURE, 0, 0, 0);
}

/* Returns the level's water. */
static inline double plain_force_level(plain_lattice *l, int z)
{
    const int *size = l->desc->size;
    const int count = size[0] * size[1];
    double sums[DROPLETS] = {0}, water = 0.0;
    for (int i = 0; i < count; i++)
        for (int f = 0; f < DROPLETS; f++)
            sums[f] += l->nodes[(size_t)z * count + i].of[f];
    float means[DROPLETS];
    for (int f = 0; f < DROPLETS; f++)
        means[f] = (float)(sums[f] / count);
    for (int y = 0; y < size[1]; y++)
        for (int x = 0; x < size[0]; x++) {
            const plain_place place = plain_place_of(size, x, y, z), *p = &place;
            float *out = l->forced[PLAIN_INDEX(0, 0, 0)].of;
            const float strength = l->sources[y * size[0] + x];
            const float source = strength > 0.0f ? strength : 0.0f;
            plain_force_air(l, p, means, source, out);
            plain_force_water(l, p, means, source, out);
            out[DROPLETS] *= 1.0f + strength - source;
            water += out[VAPOUR] + out[DROPLETS];
        }
    return water;
}

static inline void plain_share_node(plain_lattice *l, const plain_place *p)
{
    const plain_node *nodes = l->forced, from = nodes[PLAIN_INDEX(0, 0, 0)];
    int low[3];
    float shares[3][2];
    for (int a = U; a <= W; a++) {
        low[a] = -(from.of[a] < 0.0f);
        shares[a][1] = from.of[a] - (float)low[a];
        shares[a][0] = 1.0f - shares[a][1];
    }
    for (int corner = 0; corner < 8; corner++) {
        const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        const size_t to = PLAIN_INDEX(low[U] + i, low[V] + j, low[W] + k);
        const float weight = shares[U][i] * shares[V][j] * shares[W][k];
        for (int f = 0; f < PRESSURE; f++)
            l->nodes[to].of[f] += weight * from.of[f];
        l->weights[to] += weight;
    }
    const float divergence = (AT(U, 1, 0, 0) - AT(U, -1, 0, 0) + AT(V, 0, 1, 0) - AT(V, 0, -1, 0) +
                              AT(W, 0, 0, 1) - AT(W, 0, 0, -1)) /
                             2.0f;
    l->nodes[PLAIN_INDEX(0, 0, 0)].of[PRESSURE] =
        from.of[PRESSURE] * WK_LATTICE_PRESSURE_KEPT - l->desc->rules.stiffness * divergence;
}

static inline void plain_normalise(plain_lattice *l, double water_before)
{
    const size_t count = plain_count(l->desc), level = count / (size_t)l->desc->size[2];
    double water = 0.0;
    for (size_t i = 0; i < count; i++) {
        float *of = l->nodes[i].of;
        const float share = 1.0f / l->weights[i];
        for (int f = 0; f < PRESSURE; f++)
            of[f] *= share;
        if (i < level || i >= count - level)
            of[W] = 0.0f;
        water += of[VAPOUR] + of[DROPLETS];
    }
    const float scale = water > 0.0 ? (float)(water_before / water) : 1.0f;
    for (size_t i = 0; i < count; i++) {
        l->nodes[i].of[VAPOUR] *= scale;
        l->nodes[i].of[DROPLETS] *= scale;
    }
}

static inline void plain_step(plain_lattice *l)
{
    const int *size = l->desc->size;
    for (int a = U; a <= W; a++)
        l->shifts[a] = wk_eddy_shift_at(l->desc->seed, l->steps, a);
    double water = 0.0;
    for (int z = 0; z < size[2]; z++)
        water += plain_force_level(l, z);
    memset(l->nodes, 0, plain_count(l->desc) * sizeof(plain_node));
    memset(l->weights, 0, plain_count(l->desc) * sizeof(float));
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++) {
                const plain_place place = plain_place_of(size, x, y, z);
                plain_share_node(l, &place);
            }
    plain_normalise(l, water);
    l->steps++;
}

/* A lattice in which every term is at work, and cloud forms at once. */
static inline void busy_lattice(int nx, int ny, int nz, wk_lattice_desc *desc)
{
    *desc = (wk_lattice_desc){.size = {nx, ny, nz},
                              .rules = {.viscosity = 0.08f,
                                        .pressure = 0.15f,
                                        .stiffness = 0.6f,
                                        .heat_diffusion = 0.05f,
                                        .vapour_diffusion = 0.11f,
                                        .buoyancy = 0.04f,
                                        .lift = 0.01f,
                                        .condensation = 0.3f,
                                        .latent_heat = 2.0f,
                                        .wind_hold = 0.02f,
                                        .billowing = 0.01f},
                              .noise_k = 1.0f,
                              .seed = 7};
    for (int z = 0; z < nz; z++) {
        const float up = (float)z / (float)(nz - 1), temperature_k = 290.0f - 12.0f * up;
        desc->levels[z] =
            (wk_lattice_level){.temperature_k = temperature_k,
                               .stability_k = 0.4f * up,
                               .wind = {0.4f * up - 0.2f, 0.1f - 0.15f * up},
                               .heat_k = 0.5f - up,
                               .vapour = (1.05f - 0.2f * up) * wk_lattice_saturation(temperature_k),
                               .hold = z == 0 ? 1.0f : 0.01f,
                               .mean_hold = 0.03f,
                               .warming_k = 0.002f,
                               .drag = 0.02f * up,
                               .rainout = 0.01f,
                               .stirring = 0.01f,
                               .calm = 0.5f * up,
                               .source_heat_k = 0.03f * (1.0f - up),
                               .source_vapour = 0.02f * (1.0f - up),
                               .source_updraft = 0.01f};
    }
}

/* To be freed. */
static inline float *busy_sources(const wk_lattice_desc *desc)
{
    float *sources = calloc((size_t)desc->size[0] * (size_t)desc->size[1], sizeof *sources);
    if (!sources)
        abort();
    for (int i = 0; i < desc->size[0] * desc->size[1]; i++)
        sources[i] = 0.9f + wk_lattice_random(3, i, 0, 0);
    return sources;
}

#endif
