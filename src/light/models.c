#include "light/models.h"

#include "base/error.h"
#include "base/numbers.h"
#include "light/phase.h"

#include <stdlib.h>

/* Multiple forward scattering (Harris and Lastra 2001): each element hands the forward share of
 * what it scatters on to the next, and scatters toward the eye with 3/4 (1 + cos^2). */
#define FORWARD_ALBEDO 0.9
#define FORWARD_SHARE 0.5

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
static void tabulate_layer(const wk_world *world, int layer, int kind, wk_light_params *light,
                           float *table)
{
    wk_phase phase;
    if (light->is_hg)
        wk_phase_of_hg(world->phase.g, &phase);
    else
        wk_phase_of_cloud(kind, &phase);
    wk_phase_tabulate_exact(&phase, table);

    const double peak_share = wk_phase_peak_share(&phase, light->scaled_g);
    const double unseen = wk_lighting_is_ambient(world->lighting) ? 0.0 : peak_share;
    light->diffuse_share[layer] = (float)(1.0 - peak_share);
    light->beam_share[layer] = light->view_share[layer] = (float)(1.0 - unseen);
    if (world->lighting == WK_LIGHTING_FORWARD) {
        scatter_forward(&phase);
        light->beam_share[layer] = (float)(1.0 - FORWARD_ALBEDO * FORWARD_SHARE);
    }
    wk_phase_tabulate_blurred(&phase, unseen, table);
}

static void share_table(wk_light_params *light, int layer, int owner)
{
    light->phase_first[layer] = light->phase_first[owner];
    light->diffuse_share[layer] = light->diffuse_share[owner];
    light->beam_share[layer] = light->beam_share[owner];
    light->view_share[layer] = light->view_share[owner];
}

wk_status wk_lighting_build_phases(wk_device *device, const wk_world *world, wk_params *params,
                                   wk_error *err)
{
    wk_light_params *light = &params->light;
    light->is_hg = world->phase.is_hg;
    light->hg_g = (float)world->phase.g;
    light->scaled_g = light->is_hg ? fminf(light->hg_g, MOST_SCALED_G) : MOST_SCALED_G;

    const wk_cloud_layer *layers = params->medium.layers;
    const int count = params->medium.layer_count;
    float *tables = calloc((size_t)(count ? count : 1) * PHASE_WORDS, sizeof(float));
    if (!tables)
        return WK_FAIL_MEMORY(err);
    int words = 0;
    for (int i = 0; i < count; i++) {
        int owner = 0;
        while (!light->is_hg && layers[owner].phase != layers[i].phase)
            owner++;
        if (owner < i) {
            share_table(light, i, owner);
            continue;
        }
        light->phase_first[i] = words;
        tabulate_layer(world, i, layers[i].phase, light, tables + words);
        words += PHASE_WORDS;
    }
    words = words ? words : PHASE_WORDS;
    wk_device_reserve(device, WK_BUFFER_phase_tables, (size_t)words);
    wk_device_write(device, WK_BUFFER_phase_tables, 0, (size_t)words, tables);
    free(tables);
    return wk_device_finish(device, err);
}
