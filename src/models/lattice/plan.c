#include "models/lattice/plan.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/genera.h"

#define MOST_CELLS (1 << 24)
#define MOST_SHEAR 0.45

/* So that the coarse lattice has whole strips too. */
#define SIDE_STEP (2 * WK_LATTICE_STRIPS)

/* Cells turn into rolls as the wind at the surface rises from one to the other. */
#define CELLS_WIND_M_S 6.0
#define ROLLS_WIND_M_S 14.0

#define STORM_COVER 0.45 /* of its own lattice */
#define RIM_LOSS 0.06

const wk_lattice_preset *wk_lattice_preset_of(const wk_lattice_keys *keys)
{
    return wk_lattice_preset_at((int)wk_given_or(keys->preset, 0));
}

static int levels_of(const wk_lattice_keys *keys)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(keys);
    const int levels = (int)wk_given_or(keys->levels, preset->levels);
    return levels + (preset->sounding ? levels % 2 : 0);
}

static double shear_of(const wk_lattice_keys *keys, double wind_m_s)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(keys);
    const double windy = wk_smooth_step(CELLS_WIND_M_S, ROLLS_WIND_M_S, wind_m_s);
    const double usual =
        preset->sounding ? preset->shear * (1.0 + windy) : fmax(preset->shear, 0.4 * windy);
    return wk_given_or(keys->shear_m_s / preset->speed_m_s, usual);
}

/* Forces that the user gives are for the fine lattice. A step of the coarse one is twice as long.
 */
static void describe(const wk_lattice_keys *keys, const int size[3], int coarseness, double shear,
                     wk_lattice_desc *desc)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(keys);
    const wk_lattice_rules *usual = &preset->rules;
    const double pace = preset->sounding ? (double)preset->levels / size[2] : 1.0;
    for (int a = 0; a < 3; a++)
        desc->size[a] = size[a] / coarseness;
    desc->noise_k = preset->sounding ? 0.01f : 0.2f;
    desc->rules = (wk_lattice_rules){
        .viscosity = (float)wk_given_or(keys->viscosity, usual->viscosity),
        .pressure = (float)wk_given_or(keys->pressure, usual->pressure),
        .stiffness = (float)wk_given_or(keys->stiffness, usual->stiffness),
        .heat_diffusion = (float)wk_given_or(keys->heat_diffusion, usual->heat_diffusion),
        .vapour_diffusion = (float)wk_given_or(keys->vapour_diffusion, usual->vapour_diffusion),
        .buoyancy = (float)wk_given_or(keys->buoyancy, usual->buoyancy),
        .lift = (float)(wk_given_or(keys->lift, usual->lift * pace) * coarseness),
        .condensation = (float)wk_given_or(keys->condensation, usual->condensation),
        .latent_heat = (float)wk_given_or(keys->latent_heat, usual->latent_heat),
        .wind_hold = usual->wind_hold,
        .billowing = (float)wk_given_or(keys->billowing, usual->billowing),
    };
    wk_lattice_fill_air(preset, wk_given_or(keys->heating, 1.0), shear, desc);
    /* A field's air is so near to cloud that any eddy starts one, away from the user's sources. */
    for (int z = 0; z < desc->size[2] && preset->form == WK_LATTICE_HEAPS && keys->source_count > 0;
         z++) {
        desc->levels[z].stirring = 0.0f;
        desc->levels[z].vapour *= 0.99f - 0.14f * (float)z / (float)desc->size[2];
        desc->levels[z].source_vapour *= 2.0f;
    }
}

wk_status wk_lattice_check_keys(const wk_lattice_keys *keys, wk_error *err)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(keys);
    if (preset->sounding && keys->levels < 0.5 * preset->levels)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud levels is %g; expected at least %d for %s",
                       keys->levels, preset->levels / 2, wk_genus_name(preset->genus));
    if (shear_of(keys, 0.0) > MOST_SHEAR)
        return WK_FAIL(
            err, WK_ERR_ARGUMENT,
            "cloud shear is %g m/s; expected at most %g for %s, or the lattice would be unstable",
            keys->shear_m_s, MOST_SHEAR * preset->speed_m_s, wk_genus_name(preset->genus));
    wk_lattice_desc desc = {0};
    describe(keys, (int[]){SIDE_STEP, SIDE_STEP, levels_of(keys)}, 1, 0.0, &desc);
    return wk_lattice_check(&desc, err);
}

/* Heaps grow wider with their depth. Cells keep their angular size, from which their genus is told.
 */
static double cell_width_m(const wk_lattice_keys *keys, const wk_model_setting *setting)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(keys);
    const double height =
        (setting->base_m - setting->surface_m) / wk_genus_traits_of(preset->genus)->height_m;
    const double scale = preset->sounding
                             ? pow((setting->top_m - setting->base_m) / preset->depth_m, 0.7)
                             : wk_clamp(height, 0.4, 4.0);
    return wk_given_or(keys->cell_m, preset->cell_m * scale * preset->levels / levels_of(keys));
}

/* Along the box's x and y. */
static void source_place_m(const wk_source_keys *source, double turn_deg, double place_m[2])
{
    const double c = cos(turn_deg * WK_RAD_PER_DEG), s = sin(turn_deg * WK_RAD_PER_DEG);
    place_m[0] = source->east_m * c - source->north_m * s;
    place_m[1] = source->east_m * s + source->north_m * c;
}

static double source_radius_m(const wk_lattice_keys *keys, double given_m, double cell_m)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(keys);
    const double cells =
        (preset->form == WK_LATTICE_STORM ? 9.5 : 9.0) * levels_of(keys) / preset->levels;
    return fmax(wk_given_or(given_m, cells * cell_m), 2.0 * cell_m);
}

/* The middle of the sources, and how far they reach from it, along x and y. */
static void span_sources(const wk_lattice_keys *keys, const wk_model_box *box, double middle_m[2],
                         double reach_m[2])
{
    for (int a = 0; a < 2; a++) {
        double low_m = INFINITY, high_m = -INFINITY;
        for (int i = 0; i < keys->source_count; i++) {
            double place_m[2];
            source_place_m(&keys->sources[i], box->turn_deg, place_m);
            const double spare_m = wk_given_or(keys->sources[i].radius_m, 0.0);
            low_m = fmin(low_m, place_m[a] - spare_m);
            high_m = fmax(high_m, place_m[a] + spare_m);
        }
        middle_m[a] = keys->source_count ? 0.5 * (low_m + high_m) : 0.0;
        reach_m[a] = keys->source_count ? 0.5 * (high_m - low_m) : 0.0;
    }
}

static double whole_side(double cells)
{
    return SIDE_STEP * fmax(round(cells / SIDE_STEP), 1.0);
}

/* Chooses the lattice's size, and how many times the box holds it. */
static wk_status lay_out(const wk_lattice_keys *keys, const wk_model_setting *setting,
                         const double reach_m[2], wk_lattice_plan *plan, int size[3], wk_error *err)
{
    const wk_lattice_preset *preset = plan->preset;
    wk_model_box *box = &plan->box;
    const bool is_tiled = preset->tiles > 1 && keys->source_count == 0;
    const double fineness = preset->sounding ? (double)size[2] / preset->levels : 1.0;
    const double usual =
        preset->cells[0] * fineness * (preset->form == WK_LATTICE_HEAPS && !is_tiled ? 0.6 : 1.0);
    const double wanted = setting->extent_m / box->cell_m[0];
    double cells = wk_given_or(keys->cells, usual), tiles = is_tiled ? preset->tiles : 1;
    if (setting->has.extent) {
        tiles = is_tiled ? fmax(round(wanted / cells), 1.0) : 1.0;
        cells = wk_given_or(keys->cells, wanted / tiles);
        box->cell_m[0] = box->cell_m[1] = setting->extent_m / (tiles * whole_side(cells));
    }
    double sides[2];
    for (int a = 0; a < 2; a++)
        sides[a] = whole_side(cells * preset->cells[a] / preset->cells[0] +
                              (setting->has.extent ? 0.0 : 2.0 * reach_m[a] / box->cell_m[a]));
    const double side = fmax(sides[0], sides[1]);
    /* A larger lattice needs fewer copies to hide that it repeats. */
    if (!setting->has.extent)
        tiles = wk_clamp(floor(sqrt(MOST_CELLS / (sides[0] * sides[1] * size[2]))), 1.0, tiles);
    if (side > WK_LATTICE_MAX_SIDE || sides[0] * sides[1] * tiles * tiles * size[2] > MOST_CELLS)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud lattice would have %.0fx%.0fx%d cells of %.0f m; expected %d million "
                       "at most: give a smaller extent, fewer cells or levels, or sources closer "
                       "together",
                       sides[0] * tiles, sides[1] * tiles, size[2], box->cell_m[0],
                       MOST_CELLS >> 20);
    plan->tiles = (int)tiles;
    for (int a = 0; a < 2; a++) {
        size[a] = (int)sides[a];
        box->size[a] = size[a] * plan->tiles;
    }
    return WK_OK;
}

/* A storm has a flanking line: weaker sources upwind, from which lower towers grow. */
static void place_storm(const wk_lattice_keys *keys, wk_lattice_plan *plan)
{
    static const wk_lattice_source parts[] = {
        {0, 0, 1, 1},           {-1.9, 0.5, 0.55, 0.55}, {-3.0, 1.0, 0.45, 0.45},
        {-1.2, -2.0, 0.5, 0.5}, {2.0, -1.4, 0.5, 0.45},  {1.2, 2.1, 0.5, 0.45}};
    const wk_model_box *box = &plan->box;
    const double width_m = box->size[0] * box->cell_m[0];
    const double radius = source_radius_m(keys, NAN, box->cell_m[0]) / width_m;
    plan->source_count = WK_COUNT(parts);
    for (int i = 0; i < plan->source_count; i++)
        plan->sources[i] = (wk_lattice_source){parts[i].x * radius - box->corner_m[0] / width_m,
                                               parts[i].y * radius - box->corner_m[1] / width_m,
                                               parts[i].radius * radius, parts[i].strength};
}

static wk_status place_sources(const wk_lattice_keys *keys, wk_lattice_plan *plan, wk_error *err)
{
    const wk_model_box *box = &plan->box;
    const double width_m = box->size[0] * box->cell_m[0];
    plan->source_count = keys->source_count;
    for (int i = 0; i < plan->source_count; i++) {
        const wk_source_keys *given = &keys->sources[i];
        double place_m[2];
        source_place_m(given, box->turn_deg, place_m);
        for (int a = 0; a < 2; a++) {
            place_m[a] -= box->corner_m[a];
            if (place_m[a] < 0.0 || place_m[a] > box->size[a] * box->cell_m[a])
                return WK_FAIL(err, WK_ERR_ARGUMENT,
                               "cloud extent is %.0f m; expected one that holds source %d", width_m,
                               i + 1);
        }
        plan->sources[i] =
            (wk_lattice_source){place_m[0] / width_m, place_m[1] / width_m,
                                source_radius_m(keys, given->radius_m, box->cell_m[0]) / width_m,
                                wk_given_or(given->strength, 1.0)};
    }
    return WK_OK;
}

/* The box holds the levels from the cloud's base to its top, and no others. */
static void stack_levels(const wk_model_setting *setting, int levels, wk_lattice_plan *plan)
{
    wk_model_box *box = &plan->box;
    plan->first_level = (int)lround((double)plan->preset->base * levels);
    box->size[2] = (int)lround((double)plan->preset->top * levels) - plan->first_level;
    box->corner_m[2] = setting->base_m;
    box->cell_m[2] = (setting->top_m - setting->base_m) / box->size[2];
}

/* A storm meets a cover by repeating: with clear air between, or else with anvils that merge. */
static void repeat_storm(const wk_model_setting *setting, wk_lattice_plan *plan)
{
    wk_model_box *box = &plan->box;
    const double room = MOST_CELLS / ((double)box->size[0] * box->size[1] * box->size[2]);
    const double area =
        wk_clamp(STORM_COVER / setting->cover, 1.0, setting->has.extent ? 1.0 : fmin(room, 16.0));
    for (int a = 0; a < 2; a++)
        box->size[a] = (int)(box->size[a] * sqrt(area));
    box->is_periodic = true;
    plan->rim_loss *= pow(wk_smooth_step(0.9, STORM_COVER, setting->cover), 4.0);
    plan->cover = setting->cover > 0.0 ? NAN : 0.0;
}

static void choose_behaviour(const wk_lattice_keys *keys, const wk_model_setting *setting,
                             wk_lattice_plan *plan)
{
    const wk_lattice_preset *preset = plan->preset;
    wk_model_box *box = &plan->box;
    const bool is_local = preset->sounding && plan->source_count > 0;
    const bool is_storm = preset->form == WK_LATTICE_STORM && keys->source_count == 0;
    const double fineness = (double)plan->fine.size[2] / preset->levels;
    box->is_placed = keys->source_count > 0;
    box->is_grounded = plan->source_count > 0;
    box->is_periodic = !is_local;
    box->ahead_m = is_storm ? 4.2 * (setting->top_m - setting->surface_m) : 0.0;
    plan->rim_loss = is_local ? RIM_LOSS : 0.0;
    box->step_s = WK_LATTICE_STRIDE * box->cell_m[0] / preset->speed_m_s;
    box->spin_up_steps = (int)(preset->steps * fineness) / WK_LATTICE_STRIDE;
    plan->cover = is_local && !setting->has.cover ? NAN : setting->cover;
    plan->optical_depth =
        preset->sounding
            ? NAN
            : wk_typical_optical_depth(setting->genus, wk_genus_traits_of(setting->genus),
                                       setting->top_m - setting->base_m);
    if (is_storm && setting->has.cover)
        repeat_storm(setting, plan);
}

wk_status wk_lattice_make_plan(const wk_lattice_keys *keys, const wk_model_setting *setting,
                               wk_lattice_plan *plan, wk_error *err)
{
    const wk_lattice_preset *preset = plan->preset = wk_lattice_preset_of(keys);
    wk_model_box *box = &plan->box;
    const wk_wind wind = wk_wind_at(setting->weather, 0.5 * (setting->base_m + setting->top_m));
    box->turn_deg = atan2(-wind.toward[1], wind.toward[0]) / WK_RAD_PER_DEG; /* x runs downwind */
    box->cell_m[0] = box->cell_m[1] = cell_width_m(keys, setting);

    int size[3] = {0, 0, levels_of(keys)};
    double middle_m[2], reach_m[2];
    span_sources(keys, box, middle_m, reach_m);
    WK_TRY(lay_out(keys, setting, reach_m, plan, size, err));
    stack_levels(setting, size[2], plan);
    for (int a = 0; a < 2; a++)
        box->corner_m[a] = middle_m[a] - 0.5 * box->size[a] * box->cell_m[a];
    if (preset->sounding) /* leaves room downwind */
        box->corner_m[0] += 0.25 * (0.5 * box->size[0] * box->cell_m[0] - reach_m[0]);
    WK_TRY(place_sources(keys, plan, err));
    if (preset->form == WK_LATTICE_STORM && keys->source_count == 0)
        place_storm(keys, plan);

    const double shear = shear_of(keys, wk_wind_at(setting->weather, setting->surface_m).speed_m_s);
    describe(keys, size, 1, shear, &plan->fine);
    describe(keys, size, 2, shear, &plan->coarse);
    /* Forces near their limits leave no room for longer steps. */
    for (int i = 0; i < 16 && preset->sounding && wk_lattice_check(&plan->coarse, NULL) != WK_OK;
         i++) {
        plan->coarse.rules.lift *= 0.8f;
        plan->coarse.rules.buoyancy *= 0.8f;
    }
    plan->fine.seed = plan->coarse.seed = setting->seed;
    choose_behaviour(keys, setting, plan);
    return WK_OK;
}
