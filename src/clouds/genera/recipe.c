#include "clouds/genera/recipe.h"

#include "base/numbers.h"

static void choose(const wk_part *part, wk_recipe *recipe)
{
    const wk_layer *layer = &part->layer;
    if (part->role == WK_ROLE_ANVIL)
        wk_anvil_recipe(part, recipe);
    else if (layer->species == WK_LENTICULARIS)
        wk_lens_recipe(part, recipe);
    else if (layer->species == WK_UNCINUS)
        wk_streak_recipe(part, recipe);
    else if (layer->genus == WK_CIRRUS || layer->genus == WK_CIRROSTRATUS)
        wk_veil_recipe(part, recipe);
    else if (layer->genus == WK_CUMULUS || layer->genus == WK_CUMULONIMBUS ||
             layer->species == WK_FRACTUS)
        wk_heap_recipe(part, recipe);
    else
        wk_deck_recipe(part, recipe);
}

/* The largest extinction of a form, over that of its layer. */
static double densest(int form, double depth_m)
{
    if (form == FORM_HEAP)
        return HEAP_BASE_WATER + HEAP_TOP_WATER;
    return form == FORM_VEIL ? 1.5 * VEIL_DENSEST * fmax(depth_m / VEIL_THINNEST_M, 1.0) : 1.0;
}

wk_recipe wk_recipe_of(const wk_part *part, double floor_m)
{
    const wk_layer *layer = &part->layer;
    const double depth_m = layer->top_m - layer->base_m;
    wk_recipe recipe = {.shape = {.owner = part->owner,
                                  .cover = (float)layer->cover,
                                  .base_m = (float)layer->base_m,
                                  .top_m = (float)layer->top_m,
                                  .extinction_per_m = (float)(layer->optical_depth / depth_m),
                                  .leap = 1.0f,
                                  .least_rise_m = (float)fmin(depth_m / 6.0, 400.0)},
                        .pattern = {.probe_blur_m = 20.0f, .heights = 36}};
    choose(part, &recipe);

    wk_cloud_layer *shape = &recipe.shape;
    shape->top_relief_m = fminf(shape->top_relief_m, 0.4f * (float)depth_m);
    shape->fine_relief_m = fminf(shape->fine_relief_m, 0.3f * (float)depth_m);
    shape->base_relief_m = fminf(shape->base_relief_m, 0.25f * (float)depth_m);
    shape->edge_m = fminf(shape->edge_m, 0.15f * (float)depth_m);
    shape->soft_edge_m = fminf(shape->soft_edge_m, 0.4f * (float)depth_m);

    /* A reported base is where the cloud turns opaque, which is a little way into it. */
    if (layer->genus == WK_FOG)
        shape->base_m = (float)(fmin(floor_m, layer->base_m) - 200.0);
    else if (shape->form < FORM_VEIL)
        shape->base_m -= fminf(0.5f * shape->edge_m + 0.5f / shape->extinction_per_m, 30.0f);
    shape->depth_m = shape->top_m - shape->base_m;
    shape->bottom_m = shape->base_m - 0.9f * shape->base_relief_m;
    shape->most_per_m = (float)(shape->extinction_per_m * densest(shape->form, shape->depth_m));
    return recipe;
}
