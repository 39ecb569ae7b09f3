/* Cirrus and cirrostratus. */
#include "base/numbers.h"
#include "clouds/genera/recipe.h"

void wk_veil_recipe(const wk_part *part, wk_recipe *recipe)
{
    const bool is_sheet = part->layer.genus == WK_CIRROSTRATUS;
    const double fibres = is_sheet ? 0.4 : 1.0;
    wk_octaves *fields = recipe->fields;
    fields[FIELD_PATCHES] =
        (wk_octaves){4, 5500.0, 0.9, 0.7, .stretch = 3.5, .turn_deg = 25.0, .fan_deg = 15.0};
    fields[FIELD_ELEMENTS] =
        (wk_octaves){5, 900.0, 0.42 * fibres, 0.85, .stretch = 11.0, .fan_deg = 3.0};
    fields[FIELD_CROSSING] = (wk_octaves){
        4, 600.0, 0.3 * fibres, 0.85, .stretch = 6.0, .turn_deg = -50.0, .fan_deg = 7.0};
    fields[FIELD_ROUGH] = (wk_octaves){5, 1300.0, 0.22 * fibres, 0.74, .stretch = 1.3};
    fields[FIELD_GRAIN] = (wk_octaves){2, 7000.0, 1.0, .gain = 0.5};
    fields[FIELD_WARP_X] = (wk_octaves){5, 14e3, 3200.0, 0.27, .ratio = 0.36};
    fields[FIELD_WARP_Y] = fields[FIELD_WARP_X];
    recipe->pattern.kind = PATTERN_FIBRES;
    recipe->life_s = 2400.0;
    recipe->rise_m_s = -0.3;
    recipe->lobe_stretch = 2.5;
    recipe->lobe_flatness = 0.3;
    recipe->even_m = 7.5e3;
    recipe->map_fineness = is_sheet ? 1.0 : 1.5;
    recipe->is_depth_measured = true;

    wk_cloud_layer *shape = &recipe->shape;
    shape->form = FORM_VEIL;
    shape->element_m = 900.0f;
    shape->thickening_m = !is_sheet ? 1050.0f : part->layer.cover > 0.95 ? 500.0f : 170.0f;
    shape->firmness = is_sheet ? 0.15f : 1.3f;
    shape->lobe_m = 520.0f;
    shape->least_rise_m = 28.0f;
}

/* Tufts in rows across the wind, each trailing a streak. */
void wk_streak_recipe(const wk_part *part, wk_recipe *recipe)
{
    const double depth_m = part->layer.top_m - part->layer.base_m;
    wk_octaves *fields = recipe->fields;
    fields[FIELD_ELEMENTS] = (wk_octaves){1, 2400.0, 0.4, .stretch = 1.3};
    fields[FIELD_PATCHES] = (wk_octaves){2, 7000.0, 0.8, 0.6, .stretch = 0.6, .turn_deg = 20.0};
    fields[FIELD_ROUGH] = (wk_octaves){5, 1000.0, 0.5, 0.97, .stretch = 1.2};
    fields[FIELD_GRAIN] = (wk_octaves){3, 2500.0, 0.7, .gain = 0.7};
    fields[FIELD_WARP_X] = (wk_octaves){2, 3000.0, 800.0, .gain = 0.5};
    fields[FIELD_WARP_Y] = fields[FIELD_WARP_X];
    recipe->pattern.kind = PATTERN_CELLS;
    recipe->pattern.contrast = 0.3f;
    recipe->pattern.heights = 64;
    recipe->life_s = 2400.0;
    recipe->rise_m_s = -0.6;
    recipe->lobe_flatness = 1.0;
    recipe->is_depth_measured = true;

    wk_cloud_layer *shape = &recipe->shape;
    shape->form = FORM_STREAKS;
    shape->element_m = 1600.0f;
    shape->thickening_m = 400.0f;
    shape->lean = (float)fmin(5200.0 / depth_m, 8.0);
    shape->bend_m = part->role == WK_ROLE_STREAKS ? 2200.0f : 4200.0f;
    shape->lobe_m = 9000.0f;
    shape->top_relief_m = 420.0f;
    shape->least_rise_m = (float)(depth_m / 24.0);
}
