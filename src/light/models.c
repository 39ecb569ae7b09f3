#include "light/models.h"

#include "base/numbers.h"
#include "light/phase.h"

/* Single scattering (Dobashi et al. 2000): the beam is attenuated in full, and scattered once. */
static void scatter_once(wk_phase *phase, int kind, wk_light_params *light, float *table)
{
    light->beam_share[kind] = light->view_share[kind] = 1.0f;
    wk_phase_tabulate(phase, 0.0, table);
}

/* Multiple forward scattering (Harris and Lastra 2001): each element hands the forward share of
 * what it scatters on to the next, and scatters toward the eye with 3/4 (1 + cos^2). */
static void scatter_forward(wk_phase *phase, int kind, wk_light_params *light, float *table)
{
    const double albedo = 0.9, forward_share = 0.5;
    for (int i = 0; i < PHASE_COLUMNS; i++)
        phase->per_sr[i] = albedo * 0.75 * (1.0 + pow(wk_phase_cos_angle(i), 2.0)) / (4.0 * WK_PI);
    scatter_once(phase, kind, light, table);
    light->beam_share[kind] = (float)(1.0 - albedo * forward_share);
}

/* All orders: the beam, the view and the diffuse field share one scaling. */
static void scatter_all(wk_phase *phase, int kind, wk_light_params *light, float *table)
{
    light->beam_share[kind] = light->view_share[kind] = light->diffuse_share[kind];
    wk_phase_tabulate(phase, 1.0 - light->diffuse_share[kind], table);
}

static const struct {
    void (*scatter)(wk_phase *, int, wk_light_params *, float *);
    bool is_ambient;
} models[] = {
    [WK_LIGHTING_SINGLE] = {scatter_once, true},
    [WK_LIGHTING_FORWARD] = {scatter_forward, true},
    [WK_LIGHTING_MULTIPLE] = {scatter_all, false},
};

void wk_lighting_scatter(wk_lighting lighting, int kind, wk_light_params *light, float *table)
{
    wk_phase phase;
    wk_phase_of_cloud(kind, &phase);
    light->diffuse_share[kind] = (float)(1.0 - wk_phase_peak_share(&phase));
    models[lighting].scatter(&phase, kind, light, table);
}

bool wk_lighting_is_ambient(wk_lighting lighting)
{
    return models[lighting].is_ambient;
}
