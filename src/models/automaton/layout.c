#include "models/automaton/layout.h"

#include "base/error.h"
#include "base/numbers.h"
#include "models/automaton/fields.h"
#include "volumes/volume.h"

#define STEP_S 5.0
#define SPIN_UP_STEPS 48 /* five times what extinction takes to clear a cell */
#define USUAL_SIDE 512
#define USUAL_CELL_M 40.0
#define USUAL_LEVELS 30.0
#define LEAST_LEVELS 8

/* Buds reach this many radii from an ellipsoid's centre. */
#define BUD_REACH 1.6

static wk_placed_ellipsoid completed(wk_placed_ellipsoid e)
{
    e.rise_m = wk_given_or(e.rise_m, 0.9 * e.radius_m);
    e.height_m = wk_given_or(e.height_m, 0.15 * e.rise_m);
    e.across_m = wk_given_or(e.across_m, e.radius_m);
    return e;
}

wk_status wk_automaton_typical(const void *params, wk_model_typical *typical, wk_error *err)
{
    (void)err;
    const wk_automaton_params *p = params;
    *typical = (wk_model_typical){WK_CUMULUS, 1200.0, p->ellipsoid_count ? 100.0 : 1200.0, 0.35,
                                  USUAL_SIDE * USUAL_CELL_M};
    for (int i = 0; i < p->ellipsoid_count; i++) {
        const wk_placed_ellipsoid e = completed(p->ellipsoids[i]);
        typical->depth_m = fmax(typical->depth_m, e.height_m + BUD_REACH * e.rise_m);
    }
    return WK_OK;
}

/* What the user has placed, along the box's axes. */
typedef struct bounds {
    double low_m[3], high_m[3];
    double cell_m; /* that would suit it */
} bounds;

static void include(bounds *b, const double at_m[2], double reach_m)
{
    for (int a = 0; a < 2; a++) {
        b->low_m[a] = fmin(b->low_m[a], at_m[a] - reach_m);
        b->high_m[a] = fmax(b->high_m[a], at_m[a] + reach_m);
    }
}

static void include_field(bounds *b, const wk_volume_desc *field, double turn_deg)
{
    for (int corner = 0; corner < 4; corner++) {
        double at_m[2];
        for (int a = 0; a < 2; a++)
            at_m[a] = field->corner_m[a] + (corner >> a & 1) * field->size[a] * field->cell_m[a];
        wk_turn_axes(turn_deg - field->turn_deg, at_m);
        include(b, at_m, 0.0);
    }
    b->low_m[2] = fmin(b->low_m[2], wk_volume_face_m(field, 0));
    b->high_m[2] = fmax(b->high_m[2], wk_volume_face_m(field, field->size[2]));
    b->cell_m = fmin(b->cell_m, fmin(fmin(field->cell_m[0], field->cell_m[1]), USUAL_CELL_M));
}

static bounds bound_placed(const wk_automaton_params *p, double turn_deg)
{
    bounds b = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, INFINITY};
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        if (p->fields[rule].field)
            include_field(&b, &p->fields[rule].field->desc, turn_deg);
    for (int i = 0; i < p->ellipsoid_count; i++) {
        const wk_placed_ellipsoid e = completed(p->ellipsoids[i]);
        double at_m[2] = {e.east_m, e.north_m};
        wk_turn_axes(turn_deg, at_m);
        include(&b, at_m, BUD_REACH * fmax(e.radius_m, e.across_m));
        b.cell_m = fmin(b.cell_m, fmin(e.radius_m, e.across_m) / 32.0);
    }
    return b;
}

static wk_status set_size(wk_model_box *box, const double width_m[2], double depth_m, double cell_m,
                          wk_error *err)
{
    const double across = box->is_periodic ? WK_BAND : 1.0;
    const double size[3] = {fmax(round(width_m[0] / cell_m), WK_BAND),
                            fmax(across * round(width_m[1] / cell_m / across), WK_BAND),
                            fmax(round(depth_m / cell_m), LEAST_LEVELS)};
    if (fmax(size[0], size[1]) > WK_CELLS_MAX_SIDE || size[2] > WK_VOLUME_MAX_LEVELS ||
        size[0] * size[1] * size[2] > WK_MODEL_MAX_CELLS)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud cell is %g m, which makes %.0fx%.0fx%.0f cells; expected at most "
                       "%dx%dx%d, and %d million in all",
                       cell_m, size[0], size[1], size[2], WK_CELLS_MAX_SIDE, WK_CELLS_MAX_SIDE,
                       WK_VOLUME_MAX_LEVELS, WK_MODEL_MAX_CELLS / 1000000);
    for (int a = 0; a < 3; a++) {
        box->size[a] = (int)size[a];
        box->cell_m[a] = (a < 2 ? width_m[a] : depth_m) / size[a];
    }
    return WK_OK;
}

/* The least cell that keeps a box quick to draw. */
static double affordable_cell_m(const double width_m[2], double depth_m)
{
    const double cells = 1.5 * USUAL_SIDE * USUAL_SIDE * USUAL_LEVELS;
    return fmax(cbrt(width_m[0] * width_m[1] * depth_m / cells),
                fmax(fmax(width_m[0], width_m[1]) / (2 * USUAL_SIDE), depth_m / USUAL_SIDE));
}

static wk_status box_for_the_sky(const wk_automaton_params *p, const wk_model_setting *setting,
                                 wk_model_box *box, wk_error *err)
{
    const double depth_m = setting->top_m - setting->base_m;
    const double usual_cell_m = fmax(depth_m / USUAL_LEVELS, 25.0);
    const double extent_m =
        setting->has.extent ? setting->extent_m : USUAL_SIDE * wk_given_or(p->cell_m, usual_cell_m);
    const double width_m[2] = {extent_m, extent_m};
    const double cell_m = fmax(wk_clamp(extent_m / 256.0, 0.5 * usual_cell_m, usual_cell_m),
                               affordable_cell_m(width_m, depth_m));
    box->is_periodic = true;
    box->corner_m[0] = box->corner_m[1] = -0.5 * extent_m;
    box->corner_m[2] = setting->base_m;
    return set_size(box, width_m, depth_m, wk_given_or(p->cell_m, cell_m), err);
}

static wk_status box_for_placed(const wk_automaton_params *p, const wk_model_setting *setting,
                                bounds b, wk_model_box *box, wk_error *err)
{
    const bool has_levels = isfinite(b.low_m[2]);
    const double base_m = has_levels && !setting->has.base ? b.low_m[2] : setting->base_m;
    const double top_m = has_levels && !setting->has.top ? b.high_m[2] : setting->top_m;
    if (top_m - base_m < 1.0)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud base is %g m and top is %g m; expected its fields between them",
                       base_m, top_m);
    double width_m[2];
    for (int a = 0; a < 2; a++) {
        /* The outer tenths fade, so they hold nothing but what the wind carries there. */
        width_m[a] =
            fmax((b.high_m[a] - b.low_m[a]) / 0.8, setting->has.extent * setting->extent_m);
        box->corner_m[a] = 0.5 * (b.low_m[a] + b.high_m[a] - width_m[a]);
    }
    box->corner_m[2] = base_m;
    box->is_placed = true;
    const double cell_m = fmax(b.cell_m, affordable_cell_m(width_m, top_m - base_m));
    return set_size(box, width_m, top_m - base_m, wk_given_or(p->cell_m, cell_m), err);
}

static double wind_along_m_s(const wk_model_setting *setting, const wk_model_box *box, double share)
{
    const double altitude_m = box->corner_m[2] + share * box->size[2] * box->cell_m[2];
    double velocity_m_s[2];
    wk_wind_along_grid(setting->weather, altitude_m, box->turn_deg, velocity_m_s);
    return velocity_m_s[0];
}

static void set_grid(const wk_automaton_params *p, const wk_model_setting *setting,
                     const wk_model_box *box, wk_cells_desc *grid)
{
    static const double peaks[WK_RULE_COUNT] = {0.1, 0.1, 0.001};
    *grid = (wk_cells_desc){.size = {box->size[0], box->size[1], box->size[2]},
                            .is_periodic = box->is_periodic,
                            .seed = setting->seed};
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        grid->peaks[rule] = wk_given_or(p->peaks[rule], peaks[rule]);
    const double shear_m_s = wk_given_or(p->shear_m_s, wind_along_m_s(setting, box, 1.0) -
                                                           wind_along_m_s(setting, box, 0.0));
    const double middle_m_s = box->is_grounded ? wind_along_m_s(setting, box, 0.5) : 0.0;
    const double cells_per_m_s = box->step_s / box->cell_m[0];
    grid->shear = shear_m_s * cells_per_m_s / box->size[2];
    grid->wind = middle_m_s * cells_per_m_s - 0.5 * (box->size[2] - 1) * grid->shear;
}

static wk_steer place(wk_placed_ellipsoid e, const wk_model_box *box)
{
    double at_m[3] = {e.east_m, e.north_m, box->corner_m[2] + e.height_m};
    const double radii_m[3] = {e.radius_m, e.across_m, e.rise_m};
    wk_turn_axes(box->turn_deg, at_m);
    wk_steer steer;
    for (int a = 0; a < 3; a++) {
        steer.centre[a] = (float)((at_m[a] - box->corner_m[a]) / box->cell_m[a]);
        steer.radius[a] = (float)wk_clamp(radii_m[a] / box->cell_m[a], 0.5, 1024.0);
    }
    return steer;
}

static wk_status set_thermals(const wk_automaton_params *p, const wk_model_setting *setting,
                              wk_automaton_layout *layout, wk_error *err)
{
    const wk_model_box *box = &layout->box;
    const double cell_m = fmax(box->cell_m[0], box->cell_m[1]), least_m = 8.0 * cell_m;
    const double most_m = 0.25 * fmin(box->size[0] * box->cell_m[0], box->size[1] * box->cell_m[1]);
    if (p->size_m < least_m || p->size_m > fmax(most_m, least_m))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud size is %g m; expected from 8 cells to a quarter of the extent, "
                       "%.0f to %.0f m",
                       p->size_m, ceil(least_m), floor(most_m));
    const double usual_m = fmax(2.5 * box->size[2] * box->cell_m[2], 40.0 * cell_m);
    const double size_m = wk_given_or(p->size_m, fmin(usual_m, fmax(0.75 * most_m, least_m)));
    for (int i = 0; i < p->ellipsoid_count; i++)
        layout->placed[i] = place(completed(p->ellipsoids[i]), box);
    layout->thermals =
        (wk_thermals){.grid = &layout->grid,
                      .flatness = box->cell_m[2] / cell_m,
                      .has_buds = p->buds != 0,
                      .placed = layout->placed,
                      .placed_count = p->ellipsoid_count,
                      .cover = p->fields[WK_RULE_HUMIDITY].field ? 0.0 : setting->cover,
                      .most_radius = 0.5 * size_m / cell_m,
                      .most_life = wk_given_or(p->life_s, 360.0 * box->step_s) / box->step_s};
    return WK_OK;
}

wk_status wk_automaton_lay_out(const wk_automaton_params *params, const wk_model_setting *setting,
                               wk_automaton_layout *layout, wk_error *err)
{
    if (setting->has.cover && (params->ellipsoid_count || params->fields[WK_RULE_HUMIDITY].field))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud cover is %g; expected none, since ellipsoid or hum-field places the "
                       "clouds",
                       setting->cover);
    const wk_wind wind = wk_wind_at(setting->weather, 0.5 * (setting->base_m + setting->top_m));
    wk_model_box *box = &layout->box;
    *box = (wk_model_box){.turn_deg = atan2(-wind.toward[1], wind.toward[0]) / WK_RAD_PER_DEG,
                          .step_s = wk_given_or(params->step_s, STEP_S),
                          .spin_up_steps = SPIN_UP_STEPS};
    const bounds b = bound_placed(params, box->turn_deg);
    box->is_grounded = wk_given_or(params->grounded, isfinite(b.low_m[2])) == 1;
    WK_TRY(isfinite(b.cell_m) ? box_for_placed(params, setting, b, box, err)
                              : box_for_the_sky(params, setting, box, err));
    set_grid(params, setting, box, &layout->grid);
    return set_thermals(params, setting, layout, err);
}
