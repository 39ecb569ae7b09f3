#include "light/models.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "clouds/parts.h"
#include "device/loans.h"
#include "light/particles.h"
#include "light/phase_blur.h"

#include <stdlib.h>

/* Multiple forward scattering (Harris and Lastra 2001): each element hands the forward share of
 * what it scatters on to the next, and scatters toward the eye with 3/4 (1 + cos^2). */
#define FORWARD_ALBEDO 0.9
#define FORWARD_SHARE 0.5

/* Of fog, snow and dust, less their forward peaks. */
#define LOW_LAYER_G 0.55

static void scatter_forward(wk_phase *phase)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < PHASE_COLUMNS; i++)
            phase->per_sr[c][i] =
                FORWARD_ALBEDO * 0.75 * (1.0 + pow(wk_phase_cos_angle(i), 2.0)) / (4.0 * WK_PI);
}

bool wk_lighting_is_ambient(wk_lighting lighting)
{
    return lighting == WK_LIGHTING_SINGLE || lighting == WK_LIGHTING_FORWARD;
}

/* With all orders, the beam, the view and the diffuse field share one scaling. In single scattering
 * (Dobashi et al. 2000) the beam is attenuated in full. */
static void tabulate_layer(const wk_world *world, const wk_layer *cloud, int layer,
                           const wk_legendre *legendre, wk_light_params *light, float *table)
{
    wk_phase phase;
    if (light->is_hg)
        wk_phase_of_hg((double[3]){world->phase.g, world->phase.g, world->phase.g}, &phase);
    else
        wk_phase_of_particles(wk_particles_of(cloud), &phase);
    wk_phase_tabulate_exact(&phase, table);

    const double g = light->is_hg ? light->hg_g : wk_phase_asymmetry(&phase);
    const double peak_share = (g - light->scaled_g) / (1.0 - light->scaled_g);
    const double unseen = wk_lighting_is_ambient(world->lighting) ? 0.0 : peak_share;
    light->diffuse_share[layer] = (float)(1.0 - peak_share);
    light->beam_share[layer] = light->view_share[layer] = (float)(1.0 - unseen);
    if (world->lighting == WK_LIGHTING_FORWARD) {
        scatter_forward(&phase);
        light->beam_share[layer] = (float)(1.0 - FORWARD_ALBEDO * FORWARD_SHARE);
    }
    wk_phase_tabulate_blurred(&phase, unseen, legendre, table);
}

static void share_table(wk_light_params *light, int layer, int owner)
{
    light->phase_first[layer] = light->phase_first[owner];
    light->diffuse_share[layer] = light->diffuse_share[owner];
    light->beam_share[layer] = light->beam_share[owner];
    light->view_share[layer] = light->view_share[owner];
}

static bool scatter_alike(const wk_layer *first, const wk_layer *second)
{
    const wk_particles a = wk_particles_of(first), b = wk_particles_of(second);
    return a.is_ice == b.is_ice && a.radius_um == b.radius_um && a.smooth_share == b.smooth_share;
}

static uint64_t key_of_phases(const wk_world *world, const wk_part *parts, int count,
                              const wk_light_params *light)
{
    uint64_t key = WK_HASH(WK_HASH(WK_HASH_START, *light), world->lighting);
    for (int i = 0; i < count; i++) {
        const wk_particles particles = wk_particles_of(&parts[i].layer);
        const double traits[] = {particles.is_ice, particles.radius_um, particles.smooth_share};
        key = WK_HASH(key, traits);
    }
    return key;
}

typedef struct workspace {
    wk_legendre legendre;
    float table[PHASE_WORDS];
} workspace;

/* Of drops, flakes and the low layer, which need only the exact functions. */
static void write_matter_tables(wk_device *device, const wk_weather *weather, int first,
                                float *table)
{
    const wk_precipitation drops = weather->fall.kind == WK_DRIZZLE ? WK_DRIZZLE : WK_RAIN;
    for (int i = 0; i < MATTER_KINDS; i++) {
        wk_phase phase;
        if (CLOUD_LAYERS + i == MATTER_LOW)
            wk_phase_of_hg((double[3]){LOW_LAYER_G, LOW_LAYER_G, LOW_LAYER_G}, &phase);
        else
            wk_phase_of_precipitation(CLOUD_LAYERS + i == MATTER_DROPS ? drops : WK_SNOW, &phase);
        wk_phase_tabulate_exact(&phase, table);
        wk_device_write(device, WK_BUFFER_phase_tables,
                        (size_t)(first + i) * PHASE_WORDS + PHASE_EXACT, PHASE_WORDS - PHASE_EXACT,
                        table + PHASE_EXACT);
    }
}

wk_status wk_lighting_build_phases(wk_device *device, const wk_world *world, wk_params *params,
                                   wk_error *err)
{
    wk_light_params *light = &params->light;
    light->is_hg = world->phase.is_hg;
    light->hg_g = (float)world->phase.g;
    light->scaled_g = light->is_hg ? fminf(light->hg_g, MOST_SCALED_G) : MOST_SCALED_G;

    const int count = params->medium.layer_count;
    wk_device_reserve(device, WK_BUFFER_phase_tables, (size_t)(count + MATTER_KINDS) * PHASE_WORDS);
    const bool has_matter = params->features & (FEATURE_FALL | FEATURE_LOW_LAYER);
    if (count == 0 && !has_matter)
        return wk_device_finish(device, err);
    wk_part parts[CLOUD_LAYERS];
    wk_parts_of(world, parts);
    const uint64_t key = WK_HASH(key_of_phases(world, parts, count, light), has_matter);
    if (wk_device_recall(device, WK_BUFFER_phase_tables, key, light, sizeof *light))
        return WK_OK;
    workspace *work = wk_device_borrow_zeros(device, sizeof *work);
    if (!work)
        return WK_FAIL_MEMORY(err);
    wk_legendre_fill(&work->legendre);
    for (int i = 0; i < count; i++) {
        int owner = 0;
        while (!light->is_hg && !scatter_alike(&parts[owner].layer, &parts[i].layer))
            owner++;
        if (owner < i) {
            share_table(light, i, owner);
            continue;
        }
        light->phase_first[i] = i * PHASE_WORDS;
        tabulate_layer(world, &parts[i].layer, i, &work->legendre, light, work->table);
        wk_device_write(device, WK_BUFFER_phase_tables, (size_t)i * PHASE_WORDS, PHASE_WORDS,
                        work->table);
    }
    if (has_matter)
        write_matter_tables(device, &world->weather, count, work->table);
    wk_device_give_back(device, work);
    wk_device_remember(device, WK_BUFFER_phase_tables, key, light, sizeof *light);
    return wk_device_finish(device, err);
}
