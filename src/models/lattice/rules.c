/* Which lattices are stable. */
#include "base/error.h"
#include "base/numbers.h"
#include "models/lattice/lattice.h"

float wk_lattice_saturation(float temperature_k)
{
    const float t = temperature_k < WK_LATTICE_COLDEST_K   ? WK_LATTICE_COLDEST_K
                    : temperature_k > WK_LATTICE_HOTTEST_K ? WK_LATTICE_HOTTEST_K
                                                           : temperature_k;
    return 217.0f * expf(19.482f - 4303.4f / (t - 29.5f)) / t;
}

static wk_status check_range(const char *name, double value, double low, double high, wk_error *err)
{
    if (value >= low && value <= high)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_ARGUMENT,
                   "cloud %s is %g; expected %g to %.3g, or the lattice would be unstable", name,
                   value, low, high);
}

static wk_status check_size(const int size[3], wk_error *err)
{
    if (size[0] >= WK_LATTICE_STRIPS && size[0] % WK_LATTICE_STRIPS == 0 &&
        size[0] <= WK_LATTICE_MAX_SIDE && size[1] >= 4 && size[1] <= WK_LATTICE_MAX_SIDE &&
        size[2] >= WK_LATTICE_MIN_LEVELS && size[2] <= WK_LATTICE_MAX_LEVELS)
        return WK_OK;
    return WK_FAIL(
        err, WK_ERR_ARGUMENT,
        "the lattice has %dx%dx%d cells; expected a multiple of %d up to %d, 4 to %d, and "
        "%d to %d",
        size[0], size[1], size[2], WK_LATTICE_STRIPS, WK_LATTICE_MAX_SIDE, WK_LATTICE_MAX_SIDE,
        WK_LATTICE_MIN_LEVELS, WK_LATTICE_MAX_LEVELS);
}

/* In a step, a wave of compression loses at most 2 viscosity + 4.5 pressure of itself, and sound
 * acts as 1.5 stiffness more. It grows if they pass 2 (von Neumann's analysis). */
static double margin_of(const wk_lattice_rules *rules)
{
    return 2.0 - (2.0 * rules->viscosity + 4.5 * rules->pressure + 1.5 * rules->stiffness);
}

static wk_status check_flow(const wk_lattice_rules *rules, wk_error *err)
{
    if (margin_of(rules) > 0.0)
        return WK_OK;
    return WK_FAIL(
        err, WK_ERR_ARGUMENT,
        "cloud viscosity is %g, pressure %g and stiffness %g; expected 2 viscosity + 4.5 "
        "pressure + 1.5 stiffness under 2, or the lattice would be unstable",
        rules->viscosity, rules->pressure, rules->stiffness);
}

static wk_status check_level(const wk_lattice_rules *rules, const wk_lattice_level *level,
                             wk_error *err)
{
    /* Condensing warms the air, which can then hold more. It must not overshoot by more than it
     * started with, even 5 K above the profile. */
    const float warm_k = level->temperature_k + level->heat_k + 5.0f;
    const double slope = wk_lattice_saturation(warm_k) - wk_lattice_saturation(warm_k - 1.0f);
    WK_TRY(check_range("condensation", rules->condensation, 0.0,
                       fmin(2.0 / (1.0 + rules->latent_heat * slope), 1.0), err));
    /* A displaced parcel must take several steps to swing back, and the swing takes its share of
     * the margin. Buoyancy acts twice over on the shortest wave. */
    const double swing = fmin(0.25, margin_of(rules) * (2.0 - 2.0 * rules->heat_diffusion));
    const double most = swing / fmax(level->stability_k, swing);
    WK_TRY(check_range("buoyancy", rules->buoyancy, 0.0, 0.5 * most, err));
    WK_TRY(check_range("lift", rules->lift, 0.0, most - 2.0 * rules->buoyancy, err));
    return check_range("shear", hypotf(level->wind[0], level->wind[1]), 0.0, 0.5, err);
}

wk_status wk_lattice_check(const wk_lattice_desc *desc, wk_error *err)
{
    const wk_lattice_rules *rules = &desc->rules;
    const struct {
        const char *name;
        double value, most;
    } ranges[] = {
        {"viscosity", rules->viscosity, 1.0},
        {"pressure", rules->pressure, 4.0 / 9.0},
        {"stiffness", rules->stiffness, 4.0 / 3.0},
        {"heat-diffusion", rules->heat_diffusion, 0.9},
        {"vapour-diffusion", rules->vapour_diffusion, 1.0},
        {"latent-heat", rules->latent_heat, 5.0},
        {"billowing", rules->billowing, 0.1},
    };
    WK_TRY(check_size(desc->size, err));
    for (int i = 0; i < WK_COUNT(ranges); i++)
        WK_TRY(check_range(ranges[i].name, ranges[i].value, 0.0, ranges[i].most, err));
    WK_TRY(check_flow(rules, err));
    for (int z = 0; z < desc->size[2]; z++)
        WK_TRY(check_level(rules, &desc->levels[z], err));
    return WK_OK;
}
