/* From slabs to layers that have the same cover and water, and a genus. */
#include "forecast/column_rules.h"
#include "weather/genera.h"
#include "weather/species.h"

#define MOST_LAYERS (WK_MAX_LAYERS - 3)
#define LEAST_HEIGHT_M 30.0 /* cloud on the ground is fog, which the visibility tells of */
#define LEAST_PART_M 900.0  /* of a deep cloud, on either side of where it turns to ice */
#define SPARE_COVER 0.02

/* Slabs in a row that make one layer. */
typedef struct run {
    int first, end;
    double peak, dip; /* the most amount in it, and the least between it and the run beneath */
} run;

/* Sums over slabs or parts of them. The moments of altitude are weighted by cover. */
typedef struct body {
    double amount, liquid_kg_m2, ice_kg_m2;
    double weight_m, first_m2, second_m3;
} body;

/* A new run starts wherever the amount rises again, or after a gap. */
static int find_runs(const wk_slabs *slabs, run *runs)
{
    int count = 0;
    bool is_falling = false;
    for (int i = 0; i < slabs->count; i++) {
        const wk_slab *slab = &slabs->slabs[i];
        const double below = i > 0 && slab->base_m < slab[-1].top_m + 1 ? slab[-1].amount : 0;
        if (slab->amount <= 0)
            continue;
        if (count == 0 || below <= 0 || (is_falling && slab->amount > below))
            runs[count++] = (run){i, i, 0, below};
        is_falling = slab->amount < below || (is_falling && slab->amount == below);
        runs[count - 1].end = i + 1;
        runs[count - 1].peak = fmax(runs[count - 1].peak, slab->amount);
    }
    return count;
}

/* How much would be lost by joining a run to the one beneath: 1 for a clear gap between large ones.
 */
static double distinctness(const wk_slabs *slabs, const run *upper)
{
    const double lesser = wk_cover_of_amount(fmin(upper[-1].peak, upper->peak));
    const double gap_m = slabs->slabs[upper->first].base_m - slabs->slabs[upper[-1].end - 1].top_m;
    const double depth = 1 - wk_cover_of_amount(upper->dip) / lesser;
    return depth < 0.4 ? 0 : depth * (lesser + 0.05) * (1 + gap_m / 1000);
}

static int join_runs(const wk_slabs *slabs, run *runs, int count)
{
    while (count > 1) {
        int least = 1;
        double lowest = INFINITY;
        for (int i = 1; i < count && lowest > 0; i++) {
            const double own = distinctness(slabs, &runs[i]);
            least = own < lowest ? i : least;
            lowest = fmin(own, lowest);
        }
        /* One may yet be split in two. */
        if (lowest > 0 && count < MOST_LAYERS)
            break;
        runs[least - 1].end = runs[least].end;
        runs[least - 1].peak = fmax(runs[least - 1].peak, runs[least].peak);
        for (count--; least < count; least++)
            runs[least] = runs[least + 1];
    }
    return count;
}

static body body_of(const wk_slabs *slabs, run r, double from_m, double to_m)
{
    body b = {0};
    int first = r.end, end = r.first;
    for (int i = r.first; i < r.end; i++) {
        const wk_slab *slab = &slabs->slabs[i];
        const double base_m = fmax(slab->base_m, from_m), top_m = fmin(slab->top_m, to_m);
        if (top_m <= base_m)
            continue;
        const double depth_m = top_m - base_m, middle_m = (base_m + top_m) / 2;
        const double weight_m = wk_cover_of_amount(slab->amount) * depth_m;
        b.liquid_kg_m2 += slab->liquid_kg_m2 * depth_m / (slab->top_m - slab->base_m);
        b.ice_kg_m2 += slab->ice_kg_m2 * depth_m / (slab->top_m - slab->base_m);
        b.weight_m += weight_m;
        b.first_m2 += weight_m * middle_m;
        b.second_m3 += weight_m * (middle_m * middle_m + depth_m * depth_m / 12);
        first = i < first ? i : first;
        end = i + 1;
    }
    b.amount = wk_overlapped_amount(slabs->slabs + first, end - first);
    return b;
}

/* The even slab with the same mean altitude and spread, which moves smoothly as levels fill. */
static wk_layer extent_of(const body *b)
{
    if (!(b->weight_m > 0))
        return (wk_layer){0};
    const double middle_m = b->first_m2 / b->weight_m;
    const double half_m = sqrt(3 * fmax(b->second_m3 / b->weight_m - middle_m * middle_m, 0));
    return (wk_layer){.cover = wk_cover_of_amount(b->amount),
                      .base_m = middle_m - half_m,
                      .top_m = middle_m + half_m};
}

/* Deep cloud is water below and ice above. */
static int find_bodies(const wk_profile *profile, const wk_slabs *slabs, body *bodies)
{
    run runs[WK_MAX_SLABS];
    const int run_count = join_runs(slabs, runs, find_runs(slabs, runs));
    int count = 0;
    for (int i = 0; i < run_count; i++) {
        const body whole = body_of(slabs, runs[i], -INFINITY, INFINITY);
        const wk_layer extent = extent_of(&whole);
        if (extent.base_m < profile->ice_m - LEAST_PART_M &&
            extent.top_m > profile->ice_m + LEAST_PART_M && count + run_count - i < MOST_LAYERS) {
            bodies[count++] = body_of(slabs, runs[i], -INFINITY, profile->ice_m);
            bodies[count++] = body_of(slabs, runs[i], profile->ice_m, INFINITY);
        } else {
            bodies[count++] = whole;
        }
    }
    return count;
}

/* Layers overlap at random, so where the slabs did not, each must be smaller for the same total.
 * Cloud too sparse to draw leaves its water to the rest. */
static int share_out(const wk_slabs *slabs, body *bodies, int count)
{
    const double total = wk_cover_of_amount(wk_overlapped_amount(slabs->slabs, slabs->count));
    const double wanted =
        total > 1 - SPARE_COVER
            ? INFINITY
            : wk_amount_of_cover(total + SPARE_COVER * wk_smooth_step(0.8, 0.98, total));
    double sum = 0, all_kg_m2 = 0, kept_kg_m2 = 0;
    for (int i = 0; i < count; i++)
        sum += bodies[i].amount;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        body b = bodies[i];
        b.amount *= wanted < sum && total < 1 - 1e-3 ? wanted / sum : 1;
        all_kg_m2 += b.liquid_kg_m2 + b.ice_kg_m2;
        if (b.amount < WK_LEAST_COVER)
            continue;
        kept_kg_m2 += b.liquid_kg_m2 + b.ice_kg_m2;
        bodies[kept++] = b;
    }
    for (int i = 0; i < kept && kept_kg_m2 > 0; i++) {
        bodies[i].liquid_kg_m2 *= all_kg_m2 / kept_kg_m2;
        bodies[i].ice_kg_m2 *= all_kg_m2 / kept_kg_m2;
    }
    return kept;
}

/* Whether thermals from the ground feed a layer. */
static bool is_convective(const wk_cell *cell, const wk_layer *layer)
{
    const wk_profile *profile = cell->profile;
    const double height_m = layer->base_m - profile->ground_m;
    if (layer->cover > 0.7 || layer->top_m < profile->ground_m + 500 ||
        layer->base_m > wk_cell_heap_base_m(cell) + 1200)
        return false;
    if (cell->showers_mm_h > fmax(cell->steady_mm_h, WK_LEAST_FALL_MM_H) ||
        profile->column->convective_cover > layer->cover / 2)
        return true;
    if (cell->steady_mm_h > 0.1)
        return false;
    if (!profile->is_measured)
        return height_m >= 300 &&
               (cell->cape_j_kg > 300 ||
                (profile->sunshine > 0.2 && profile->levels[0].temperature_k > WK_FREEZING_K + 5));
    /* Air that thermals stir cools by nearly 9.8 K in a kilometre. */
    const double mixed_m = wk_clamp(height_m, 400, 1000);
    const double cooling_k = profile->levels[0].temperature_k -
                             wk_profile_temperature_k(profile, profile->ground_m + mixed_m);
    return cooling_k / mixed_m > (cell->cape_j_kg > 100 ? 0.0065 : 0.0085);
}

static wk_genus genus_of(const wk_cell *cell, const wk_layer *layer)
{
    const wk_profile *profile = cell->profile;
    const double height_m = layer->base_m - profile->ground_m;
    const double depth_m = layer->top_m - layer->base_m;
    if (layer->base_m > profile->ice_m - LEAST_PART_M && layer->top_m > profile->ice_m)
        return layer->cover > 0.85 ? WK_CIRROSTRATUS : WK_CIRRUS;
    if (is_convective(cell, layer))
        return depth_m > WK_STORM_DEPTH_M && cell->showers_mm_h > WK_LEAST_FALL_MM_H
                   ? WK_CUMULONIMBUS
                   : WK_CUMULUS;
    const bool rains = cell->steady_mm_h + cell->showers_mm_h > 0.1;
    if (layer->cover > 0.6 && height_m < (rains ? 3000 : 1500) && depth_m > (rains ? 1500 : 3000))
        return WK_NIMBOSTRATUS;
    if (height_m >= 2000 || height_m + depth_m / 2 > 3000)
        return layer->cover > 0.85 || (depth_m > 2000 && layer->cover > 0.5) ? WK_ALTOSTRATUS
                                                                             : WK_ALTOCUMULUS;
    return height_m < 300 && depth_m < 1000 ? WK_STRATUS : WK_STRATOCUMULUS;
}

/* Levels are far apart, and heaps have one sharp base. Cloudlets and cells are never deep. */
static void shape(const wk_cell *cell, wk_layer *layer)
{
    const wk_profile *profile = cell->profile;
    if (layer->genus == WK_CUMULUS || layer->genus == WK_CUMULONIMBUS)
        layer->base_m =
            wk_clamp(wk_cell_heap_base_m(cell), layer->base_m - 600, layer->top_m - 300);
    const double most_m = layer->genus == WK_ALTOCUMULUS     ? 700
                          : layer->genus == WK_STRATOCUMULUS ? 1500
                                                             : INFINITY;
    const double excess_m = fmax(layer->top_m - layer->base_m - most_m, 0);
    layer->base_m += layer->genus == WK_ALTOCUMULUS ? excess_m / 2 : 0;
    layer->top_m -= layer->genus == WK_ALTOCUMULUS ? excess_m / 2 : excess_m;
    layer->base_m = fmax(layer->base_m, profile->ground_m + LEAST_HEIGHT_M);
    layer->top_m = fmax(layer->top_m, layer->base_m + 100);
    if (layer->genus == WK_CUMULUS)
        layer->species = wk_cumulus_species(layer->top_m - layer->base_m);
    if (layer->genus == WK_STRATUS && layer->cover < 0.5)
        layer->species = WK_FRACTUS;
}

/* One radius gives the optical depth of the droplets and the crystals together. */
static void fill(const body *b, bool has_water, wk_layer *layer)
{
    const wk_genus_traits *traits = wk_species_traits_of(layer->genus, layer->species);
    const bool is_ice = wk_genus_is_ice(layer->genus);
    const double depth_m = layer->top_m - layer->base_m,
                 water_kg_m2 = b->liquid_kg_m2 + b->ice_kg_m2;
    layer->radius_um = traits->radius_um;
    if (!has_water) {
        layer->optical_depth =
            wk_typical_optical_depth(layer->genus, traits, fmin(depth_m, 2.5 * traits->depth_m)) *
            (is_ice ? fmax(depth_m / traits->depth_m, 1) : 1);
        return;
    }
    if (water_kg_m2 > 0)
        layer->radius_um = wk_clamp(water_kg_m2 / (b->liquid_kg_m2 / WK_MODEL_DROPLET_UM +
                                                   b->ice_kg_m2 / WK_MODEL_CRYSTAL_UM),
                                    is_ice ? 20 : WK_MODEL_DROPLET_UM,
                                    is_ice ? WK_MODEL_CRYSTAL_UM : WK_MOST_DROPLET_UM);
    layer->has_water = true;
    layer->optical_depth =
        wk_optical_depth_of_water(layer, 1000 * water_kg_m2 / (layer->cover * depth_m));
    layer->optical_depth = wk_clamp(layer->optical_depth, WK_LEAST_DEPTH, WK_MOST_DEPTH);
}

void wk_cell_add_layers(const wk_cell *cell, const wk_slabs *slabs, wk_weather *weather,
                        wk_note_list *assumed)
{
    body bodies[MOST_LAYERS];
    const int count = share_out(slabs, bodies, find_bodies(cell->profile, slabs, bodies));
    for (int i = 0; i < count; i++) {
        wk_layer layer = extent_of(&bodies[i]);
        layer.genus = genus_of(cell, &layer);
        shape(cell, &layer);
        fill(&bodies[i], slabs->has_water, &layer);
        wk_add_layer(weather, layer);
    }
    if (count > 0)
        wk_note(assumed,
                "genera: from each layer's height, depth and cover, and the air's stability");
    if (count > 0 && !slabs->has_water)
        wk_note(assumed,
                "optical depths: typical for each genus, since the data have no cloud water");
}
