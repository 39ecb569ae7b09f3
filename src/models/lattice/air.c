/* The profiles of temperature, humidity and wind in which each preset runs. */
#include "base/numbers.h"
#include "models/lattice/presets.h"

#define DRY_LAPSE_K_PER_M 0.0098
#define WATER_LATENT_HEAT 2.2 /* K for 1 g/m3 */

/* These stand for the mixing and sinking that a small box lacks, without which it would fill. */
#define HOLD 0.002
#define MEAN_HOLD 0.02
#define DRAG 0.001

/* Between plates that slip freely, cells would in time wind up into great vortices. */
#define PLATE_DRAG 0.004f

static double dry_parcel_k(const wk_sounding *air, double height)
{
    return air->floor_k - DRY_LAPSE_K_PER_M * air->depth_m * height;
}

/* The temperature of a parcel from the floor, which has been warmed by all that it condensed. */
static double parcel_k(const wk_sounding *air, double water, double height)
{
    const double dry_k = dry_parcel_k(air, height);
    double low_k = dry_k, high_k = dry_k + WATER_LATENT_HEAT * water;
    for (int i = 0; i < 24; i++) {
        const double middle_k = 0.5 * (low_k + high_k);
        const double condensed = water - wk_lattice_saturation((float)middle_k);
        *(middle_k < dry_k + WATER_LATENT_HEAT * condensed ? &low_k : &high_k) = middle_k;
    }
    return low_k;
}

/* The air is laid around that parcel's path: as warm below the base, colder up to the neutral
 * height, and then ever warmer. That stable layer is what rounds a heap and spreads an anvil. */
static double air_k(const wk_lattice_preset *preset, double water, double height)
{
    const wk_sounding *air = preset->sounding;
    const double risen = wk_clamp((height - air->base) / (air->neutral - air->base), 0.0, 1.0);
    const double beyond = fmax(height - air->neutral, 0.0) / (1.0 - air->neutral);
    return parcel_k(air, water, height) - air->excess_k * sin(WK_PI * pow(risen, air->skew)) +
           air->inversion_k * beyond;
}

static double humidity_at(const wk_lattice_preset *preset, double height)
{
    const float *at = preset->sounding->humidity, neutral = preset->sounding->neutral;
    return at[0] + (at[1] - at[0]) * wk_smooth_step(preset->sounding->base, neutral, height) +
           (at[2] - at[1]) * wk_smooth_step(neutral, 1.0, height);
}

/* Rates are those of the preset's own grid, times the length of a step on this one. A sponge under
 * the lid swallows waves. Rain leaves the tower, but ice hardly falls from the anvil, which is
 * smooth. */
static wk_lattice_level level_over_sources(const wk_lattice_preset *preset, double heating,
                                           double height, int levels)
{
    const wk_sounding *air = preset->sounding;
    const double pace = (double)preset->levels / levels, half = 0.5 / levels;
    const double water = wk_lattice_saturation((float)dry_parcel_k(air, air->base));
    const double temperature_k = air_k(preset, water, height);
    const double lapse_k =
        air_k(preset, water, height - half) - air_k(preset, water, height + half);
    const double low = wk_smooth_step(1.6 * air->base, 0.0, height) * heating * pace;
    const double sponge = wk_smooth_step(preset->top - 0.03, 1.0, height);
    const double ice = preset->form == WK_LATTICE_STORM
                           ? wk_smooth_step(air->neutral - 0.14, air->neutral - 0.03, height)
                           : 0.0;
    return (wk_lattice_level){
        .temperature_k = (float)temperature_k,
        .stability_k = (float)fmax(DRY_LAPSE_K_PER_M * air->depth_m / levels - lapse_k, 0.0),
        .vapour =
            (float)fmin(humidity_at(preset, height) * wk_lattice_saturation((float)temperature_k),
                        water * air->mixed),
        .hold =
            (float)((HOLD + 0.03 * sponge + (height < air->base ? air->floor_hold : 0.0)) * pace),
        .mean_hold = (float)(MEAN_HOLD * pace),
        .drag = (float)((DRAG + 0.05 * sponge) * pace),
        .rainout = (float)(air->rainout * (1.0 - 0.98 * ice) * pace),
        .stirring = (float)(air->stirring * (1.0 - ice) * sqrt(pace)),
        .calm = (float)ice,
        .source_heat_k = (float)(preset->source.heat_k * low),
        .source_vapour = (float)(preset->source.vapour * low),
        .source_updraft = (float)(preset->source.updraft * low),
    };
}

/* Between a warm, saturated floor and a cool, drier lid. Warming the air between them makes it rise
 * broadly and sink in narrow sheets, so that each cell is a cloud, as radiation does in a real
 * deck. */
static wk_lattice_level level_between_plates(const wk_lattice_preset *preset, double heating,
                                             double shear, int z, int levels)
{
    const bool is_floor = z == 0, is_lid = z == levels - 1;
    const double up = (double)z / (levels - 1), temperature_k = 283.0 - 3.0 * up;
    const double patchy = heating * (1.0 - 1.9 * shear); /* wind smears the sources out */
    const double difference_k = heating * 3.5 / (levels - 1);
    return (wk_lattice_level){
        .temperature_k = (float)temperature_k,
        .wind = {(float)(shear * (up - 0.5))},
        .heat_k = (float)(difference_k * (0.5 - up)),
        .vapour = wk_lattice_saturation((float)temperature_k) * (float)(1.0 - 0.5 * up),
        .hold = is_floor ? 0.1f
                : is_lid ? 1.0f
                         : 0.0f,
        .drag = PLATE_DRAG,
        .warming_k = is_lid ? 0.0f : (float)(preset->warming * difference_k / (levels * levels)),
        .source_heat_k = is_floor ? (float)(preset->source.heat_k * patchy) : 0.0f,
        .source_vapour = is_floor ? (float)(preset->source.vapour * patchy) : 0.0f,
    };
}

void wk_lattice_fill_air(const wk_lattice_preset *preset, double heating, double shear,
                         wk_lattice_desc *desc)
{
    const int levels = desc->size[2];
    for (int z = 0; z < levels; z++) {
        const double height = (z + 0.5) / levels;
        wk_lattice_level *level = &desc->levels[z];
        if (preset->sounding) {
            *level = level_over_sources(preset, heating, height, levels);
            level->wind[0] = (float)(shear * wk_smooth_step(preset->sounding->base, 1.0, height));
        } else {
            *level = level_between_plates(preset, heating, shear, z, levels);
        }
    }
}
