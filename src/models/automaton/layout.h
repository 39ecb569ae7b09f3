/* The automaton's keys, and the grid that follows from them. */
#ifndef WK_MODELS_AUTOMATON_LAYOUT_H
#define WK_MODELS_AUTOMATON_LAYOUT_H

#include "models/automaton/thermals.h"
#include "models/model.h"

#define WK_MAX_PLACED 64

typedef struct wk_placed_ellipsoid {
    double east_m, north_m;
    double radius_m, rise_m; /* along the wind, and upward */
    double height_m;         /* of the centre, above the base */
    double across_m;         /* the radius across the wind */
} wk_placed_ellipsoid;

typedef struct wk_automaton_params {
    double cell_m, step_s, size_m, life_s, shear_m_s, buds, grounded;
    double peaks[WK_RULE_COUNT];
    wk_key_file fields[WK_RULE_COUNT];
    wk_placed_ellipsoid ellipsoids[WK_MAX_PLACED];
    int ellipsoid_count;
} wk_automaton_params;

/* It points into itself, so it must not be moved. */
typedef struct wk_automaton_layout {
    wk_model_box box;
    wk_cells_desc grid; /* without its fields */
    wk_thermals thermals;
    wk_steer placed[WK_MAX_PLACED];
} wk_automaton_layout;

wk_status wk_automaton_typical(const void *params, wk_model_typical *typical, wk_error *err);

wk_status wk_automaton_lay_out(const wk_automaton_params *params, const wk_model_setting *setting,
                               wk_automaton_layout *layout, wk_error *err);

#endif
