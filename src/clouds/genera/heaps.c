/* Cumulus, cumulonimbus with its anvil, and the rags that are called fractus. */
#include "base/numbers.h"
#include "clouds/genera/recipe.h"

static void roughen(double size_m, wk_recipe *recipe)
{
    wk_octaves *fields = recipe->fields;
    fields[FIELD_PATCHES] = (wk_octaves){1, fmin(2.2 * size_m, 16e3), .strength = 0.33};
    /* An outline is carried up the whole cloud, so a tall one would be fluted by a rough one. */
    const double rough_m = fmin(0.046 * size_m, 190.0);
    fields[FIELD_ROUGH] = (wk_octaves){6, 0.2 * size_m, rough_m, .gain = 0.62};
    fields[FIELD_WARP_X] = (wk_octaves){2, 0.4 * size_m, 0.12 * size_m, .gain = 0.55};
    fields[FIELD_WARP_Y] = fields[FIELD_WARP_X];
    fields[FIELD_GRAIN] = (wk_octaves){1, 0.17 * size_m, .strength = 0.03 * size_m};
    recipe->pattern.contrast = (float)(0.24 / fields[FIELD_GRAIN].strength);
}

/* Discs of this radius over their spacing come near a cover, and leave the threshold little to do.
 */
static double fill_for(double cover)
{
    return 0.4 * sqrt(-log(1.0 - fmin(cover, 0.9))) + 0.04;
}

/* Deeper convection is wider, though not in proportion. */
static void heap(const wk_layer *layer, wk_recipe *recipe)
{
    const double depth_km = (layer->top_m - layer->base_m) / 1000.0;
    const double size_m = 3700.0 * pow(depth_km, 0.6), fill = fill_for(layer->cover);
    const double lobe_m = 500.0 * pow(depth_km, 0.76);
    const double tall = wk_smooth_step(1.0, 3.5, depth_km);
    roughen(size_m, recipe);
    recipe->fields[FIELD_ELEMENTS] = (wk_octaves){4, size_m, fill, 0.95, 0.49, .stretch = 1.2};
    recipe->pattern.kind = PATTERN_HEAPS;
    recipe->pattern.scatter = 1.0f;
    recipe->pattern.huddle = 0.9f;
    recipe->pattern.reach_m = (float)(fill * size_m * (1.0 - 0.38 * tall));
    recipe->life_s = 1100.0;
    recipe->rise_m_s = 1.2 * sqrt(depth_km);

    wk_cloud_layer *shape = &recipe->shape;
    shape->form = FORM_HEAP;
    shape->element_m = (float)size_m;
    shape->thickening_m = (float)((0.36 * fill + 0.05) * size_m);
    shape->slenderness = (0.35f + 0.25f * expf(-0.5f * (float)depth_km)) * shape->thickening_m /
                         (float)(1000.0 * depth_km);
    shape->firmness = (float)wk_clamp(0.45 + 0.6 * depth_km, 0.7, 1.0);
    shape->leap = (float)(1.0 - 0.45 * tall);
    shape->lobe_m = (float)lobe_m;
    shape->top_relief_m = (float)((0.66 - 0.11 * tall) * lobe_m);
    shape->fine_relief_m = (float)(0.13 * lobe_m * pow(depth_km, -0.12));
    shape->base_relief_m = 60.0f;
    shape->edge_m = 6.0f;
    shape->soft_edge_m = (float)fmin(0.13 * lobe_m, 70.0);
    /* A thermal keeps the momentum of the slower air that it rose from. */
    shape->lean = (float)(0.45 * tanh(layer->wind_speed_m_s / 18.0) * fmin(1.0, 2.0 / depth_km));
}

static void tear(wk_recipe *recipe)
{
    wk_cloud_layer *shape = &recipe->shape;
    recipe->pattern.fray = 0.55f;
    recipe->fields[FIELD_ROUGH].strength *= 1.5;
    recipe->fields[FIELD_ROUGH].gain = 0.66;
    recipe->fields[FIELD_ELEMENTS].stretch = 1.5;
    recipe->fields[FIELD_ELEMENTS].size_m *= 0.9;
    recipe->lobe_stretch = 1.5;
    recipe->life_s = 700.0;
    recipe->is_depth_measured = true;
    shape->firmness = 0.3f;
    shape->lobe_m *= 2.4f;
    shape->fine_relief_m *= 2.0f;
    shape->soft_edge_m *= 3.5f;
    shape->base_relief_m = 120.0f;
    shape->lean *= 2.5f;
}

/* Storms stand far apart, and are as wide as they are tall. More cover brings them closer. */
static double storm_spacing_m(const wk_layer *storm)
{
    const double anvil_m = 1.15 * (storm->top_m - storm->base_m);
    return anvil_m * wk_clamp(sqrt(4.0 / storm->cover), 2.2, 6.0);
}

static void place_storms(const wk_layer *storm, wk_recipe *recipe)
{
    const double spacing_m = storm_spacing_m(storm), depth_m = storm->top_m - storm->base_m;
    wk_octaves *elements = &recipe->fields[FIELD_ELEMENTS];
    elements->first_size_m = spacing_m;
    elements->first_strength = 0.5 * depth_m / spacing_m;
    recipe->pattern.scatter = 0.6f;
    recipe->pattern.has_twins = 1;
    recipe->life_s = 900.0;
    recipe->even_m = 24e3;
}

/* A great tower, with smaller ones on its flanks. */
static void storm(const wk_part *part, wk_recipe *recipe)
{
    const double depth_m = part->layer.top_m - part->layer.base_m;
    roughen(1.15 * depth_m, recipe);
    recipe->fields[FIELD_ELEMENTS] =
        (wk_octaves){1, 0.85 * depth_m, .strength = 0.16 + fill_for(part->layer.cover)};
    place_storms(part->whole, recipe);
    recipe->pattern.huddle = 1.7f;
    recipe->pattern.reach_m = (float)(0.42 * depth_m);
    recipe->even_m = 60e3;
    recipe->shape.thickening_m = (float)(0.4 * depth_m);
    recipe->shape.slenderness = 0.14f;
}

void wk_heap_recipe(const wk_part *part, wk_recipe *recipe)
{
    heap(&part->layer, recipe);
    if (part->layer.species == WK_FRACTUS)
        tear(recipe);
    else if (part->layer.genus == WK_CUMULONIMBUS)
        storm(part, recipe);
}

void wk_anvil_recipe(const wk_part *part, wk_recipe *recipe)
{
    const double storm_m = part->whole->top_m - part->whole->base_m;
    const double depth_m = part->layer.top_m - part->layer.base_m;
    place_storms(part->whole, recipe);
    wk_octaves *fields = recipe->fields;
    fields[FIELD_ROUGH] = (wk_octaves){7, 1.1 * storm_m, 0.48 * storm_m, 0.64, .stretch = 2.4};
    fields[FIELD_GRAIN] = (wk_octaves){4, 0.7 * storm_m, 0.2, 0.58, .stretch = 1.6};
    recipe->pattern.kind = PATTERN_ANVILS;
    recipe->pattern.reach_m = (float)(0.5 * storm_spacing_m(part->whole) * sqrt(part->layer.cover));
    recipe->lobe_stretch = 2.2;
    recipe->lobe_flatness = 1.6;
    recipe->rise_m_s = -0.6;

    wk_cloud_layer *shape = &recipe->shape;
    shape->form = FORM_DECK;
    shape->element_m = (float)storm_m;
    shape->thickening_m = (float)(0.14 * storm_m);
    shape->thinnest = 0.08f;
    shape->sag_m = (float)(0.8 * depth_m);
    shape->firmness = 0.3f;
    shape->lobe_m = (float)(0.24 * storm_m);
    shape->top_relief_m = (float)(0.06 * storm_m);
    shape->base_relief_m = (float)(0.06 * storm_m);
    shape->fine_relief_m = (float)(0.012 * storm_m);
    shape->edge_m = (float)(0.02 * storm_m);
    shape->soft_edge_m = (float)(0.01 * storm_m);
}
