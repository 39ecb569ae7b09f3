/* The cellular automaton as a cloud model. */
#include "base/error.h"
#include "models/automaton/density.h"
#include "models/automaton/fields.h"

#include <stdlib.h>
#include <string.h>

/* The density at which cloud starts, unless the cover needs another, and how much more it takes to
 * be whole. */
#define USUAL_EDGE 0.3f
#define LEAST_EDGE 0.05f
#define MOST_EDGE 0.6f
#define EDGE_WIDTH 0.32f

#define EDGE_BINS 1024

typedef struct automaton {
    wk_automaton_layout layout;
    wk_pool *pool;
    wk_cells *cells;
    wk_steer *steers;
    uint32_t *history;
    float *column_densities;
    float full_per_m[WK_VOLUME_MAX_LEVELS];
    float edge;
} automaton;

typedef struct saved_head {
    int64_t step;
    double edge;
} saved_head;

static const wk_key ellipsoid_parts[] = {
    WK_NUMBER_KEY("east", wk_placed_ellipsoid, east_m, WK_LENGTH, -200e3, 200e3),
    WK_NUMBER_KEY("north", wk_placed_ellipsoid, north_m, WK_LENGTH, -200e3, 200e3),
    WK_NUMBER_KEY("radius", wk_placed_ellipsoid, radius_m, WK_LENGTH, 20, 10e3),
    WK_NUMBER_KEY("rise", wk_placed_ellipsoid, rise_m, WK_LENGTH, 20, 10e3),
    WK_NUMBER_KEY("height", wk_placed_ellipsoid, height_m, WK_LENGTH, 0, 15e3),
    WK_NUMBER_KEY("across", wk_placed_ellipsoid, across_m, WK_LENGTH, 20, 10e3),
};

static const wk_key keys[] = {
    WK_NUMBER_KEY("cell", wk_automaton_params, cell_m, WK_LENGTH, 1, 1000),
    WK_NUMBER_KEY("step", wk_automaton_params, step_s, WK_DURATION, 0.1, 60),
    WK_NUMBER_KEY("size", wk_automaton_params, size_m, WK_LENGTH, 8, 50e3),
    WK_NUMBER_KEY("life", wk_automaton_params, life_s, WK_DURATION, 60, 86400),
    WK_NUMBER_KEY("shear", wk_automaton_params, shear_m_s, WK_SPEED, -30, 30),
    WK_SWITCH_KEY("buds", wk_automaton_params, buds),
    WK_SWITCH_KEY("grounded", wk_automaton_params, grounded),
    WK_NUMBER_KEY("p-ext", wk_automaton_params, peaks[WK_RULE_EXTINCTION], WK_FRACTION, 0, 1),
    WK_NUMBER_KEY("p-hum", wk_automaton_params, peaks[WK_RULE_HUMIDITY], WK_FRACTION, 0, 1),
    WK_NUMBER_KEY("p-act", wk_automaton_params, peaks[WK_RULE_ACTIVATION], WK_FRACTION, 0, 1),
    WK_FILE_KEY("ext-field", wk_automaton_params, fields[WK_RULE_EXTINCTION], WK_KEY_FIELD),
    WK_FILE_KEY("hum-field", wk_automaton_params, fields[WK_RULE_HUMIDITY], WK_KEY_FIELD),
    WK_FILE_KEY("act-field", wk_automaton_params, fields[WK_RULE_ACTIVATION], WK_KEY_FIELD),
    WK_LIST_KEY("ellipsoid", wk_automaton_params, ellipsoids, ellipsoid_count, ellipsoid_parts, 3),
};

/* Rising air condenses water in proportion to its height above the base, onto a fixed number of
 * droplets, so extinction goes as the height to the power of 2/3. It is 0.09 per metre for 0.5 g/m3
 * of 8 um droplets, here at 420 m. Mixing with dry air ends its growth, and the lowest cells keep
 * some, since the base is drawn sharp. */
static double full_extinction_per_m(double height_m)
{
    return fmin(0.09 * pow((height_m + 80.0) / 500.0, 2.0 / 3.0), 0.15);
}

static size_t history_bytes(const automaton *a)
{
    return WK_DENSITY_STEPS * a->cells->words * sizeof *a->history;
}

static wk_status create_cells(automaton *a, const wk_automaton_params *params, wk_error *err)
{
    wk_cells_desc desc = a->layout.grid;
    int steer_count;
    wk_thermals_measure(&a->layout.thermals, &steer_count, &desc.stamp_room);
    if (!(a->steers = malloc((steer_count + 1) * sizeof *a->steers)))
        return WK_FAIL_MEMORY(err);
    float *fields[WK_RULE_COUNT] = {0};
    wk_status status = wk_automaton_sample_fields(params, &a->layout, fields, err);
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        desc.fields[rule] = fields[rule];
    if (status == WK_OK)
        status = wk_cells_create(&desc, &a->cells, err);
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        free(fields[rule]);
    return status;
}

static wk_status create(const void *params, const wk_model_setting *setting, wk_model_box *box,
                        void **state, wk_error *err)
{
    automaton *a = *state = calloc(1, sizeof *a);
    if (!a)
        return WK_FAIL_MEMORY(err);
    WK_TRY(wk_automaton_lay_out(params, setting, &a->layout, err));
    WK_TRY(create_cells(a, params, err));
    *box = a->layout.box;
    a->pool = setting->pool;
    a->edge = USUAL_EDGE;
    for (int z = 0; z < box->size[2]; z++)
        a->full_per_m[z] = (float)full_extinction_per_m((z + 0.5) * box->cell_m[2]);
    a->history = calloc(history_bytes(a), 1);
    a->column_densities = calloc((size_t)box->size[0] * box->size[1], sizeof(float));
    return a->history && a->column_densities ? WK_OK : WK_FAIL_MEMORY(err);
}

static void destroy(void *state)
{
    automaton *a = state;
    wk_cells_destroy(a->cells);
    free(a->steers);
    free(a->history);
    free(a->column_densities);
    free(a);
}

/* The number of random clouds gives about the right cover. The edge is then set once, to the
 * density that the wanted share of columns reach. */
static void calibrate_edge(automaton *a)
{
    const size_t columns = (size_t)a->layout.box.size[0] * a->layout.box.size[1];
    wk_density_draw(a->cells, a->history, (wk_density_ramp){0}, NULL, a->column_densities, a->pool);
    size_t counts[EDGE_BINS + 1] = {0};
    for (size_t i = 0; i < columns; i++)
        counts[(int)(a->column_densities[i] * EDGE_BINS)]++;
    int bin = EDGE_BINS;
    const double wanted = a->layout.thermals.cover * (double)columns;
    for (size_t covered = counts[bin]; bin > 0 && (double)covered < wanted;)
        covered += counts[--bin];
    /* A column must pass the edge by this much, over about three levels, for a depth of 0.1. */
    const double margin = EDGE_WIDTH * 0.1 / (3.0 * a->layout.box.cell_m[2] * a->full_per_m[0]);
    a->edge = (float)wk_clamp((double)bin / EDGE_BINS - margin, LEAST_EDGE, MOST_EDGE);
}

static void steer(automaton *a)
{
    wk_cells_steer(a->cells, a->steers,
                   wk_thermals_at(&a->layout.thermals, a->cells->step, a->steers));
}

static void step(void *state)
{
    automaton *a = state;
    if (a->cells->step % WK_THERMALS_HOLD == 0)
        steer(a);
    wk_cells_step(a->cells, a->pool);
    wk_density_record(a->cells, a->history);
    if (a->cells->step == a->layout.box.spin_up_steps && !a->layout.box.is_placed)
        calibrate_edge(a);
}

static void draw(void *state, float *extinction_per_m)
{
    const automaton *a = state;
    const wk_density_ramp ramp = {a->edge, 1.0f / EDGE_WIDTH, a->full_per_m};
    wk_density_draw(a->cells, a->history, ramp, extinction_per_m, NULL, a->pool);
}

static void flow(const void *state, double altitude_m, double velocity_m_s[2])
{
    const wk_automaton_layout *layout = &((const automaton *)state)->layout;
    const wk_model_box *box = &layout->box;
    const int z = (int)floor((altitude_m - box->corner_m[2]) / box->cell_m[2]);
    velocity_m_s[0] = wk_cells_drift(&layout->grid, z, 1.0) * box->cell_m[0] / box->step_s;
    velocity_m_s[1] = 0.0;
}

static size_t bit_bytes(const automaton *a)
{
    return a->cells->words * sizeof(uint32_t);
}

/* After the head come the three bits, and then the history. */
static size_t saved_size(const void *state)
{
    return sizeof(saved_head) + WK_BIT_COUNT * bit_bytes(state) + history_bytes(state);
}

static void save(const void *state, void *bytes)
{
    const automaton *a = state;
    const saved_head head = {a->cells->step, a->edge};
    char *to = mempcpy(bytes, &head, sizeof head);
    for (int bit = 0; bit < WK_BIT_COUNT; bit++)
        to = mempcpy(to, a->cells->bits[bit], bit_bytes(a));
    memcpy(to, a->history, history_bytes(a));
}

static void restore(void *state, const void *bytes)
{
    automaton *a = state;
    saved_head head;
    memcpy(&head, bytes, sizeof head);
    /* The bytes may have come from a damaged file. */
    a->cells->step = head.step < 0 || head.step > INT32_MAX ? 0 : head.step;
    a->edge = (float)wk_clamp(head.edge, LEAST_EDGE, MOST_EDGE);
    const char *from = (const char *)bytes + sizeof head;
    for (int bit = 0; bit < WK_BIT_COUNT; bit++, from += bit_bytes(a))
        memcpy(a->cells->bits[bit], from, bit_bytes(a));
    memcpy(a->history, from, history_bytes(a));
    wk_cells_mend(a->cells);
    steer(a);
}

const wk_model wk_automaton_model = {
    .name = "automaton",
    .keys = keys,
    .key_count = WK_COUNT(keys),
    .params_size = sizeof(wk_automaton_params),
    .typical = wk_automaton_typical,
    .create = create,
    .destroy = destroy,
    .draw = draw,
    .step = step,
    .flow = flow,
    .saved_size = saved_size,
    .save = save,
    .restore = restore,
    .version = 1,
};
