/* The coupled map lattice as a cloud model. */
#include "base/error.h"
#include "base/numbers.h"
#include "models/lattice/drawing.h"
#include "weather/genera.h"

#include <stdlib.h>

/* The sources change slowly, and are mapped once in this many steps of a lattice. */
#define SOURCE_STEPS 8

typedef struct simulation {
    wk_lattice_plan plan;
    wk_lattice *lattice;
    wk_lattice *coarse; /* NULL once the first step has run it */
    wk_lattice_drawing *drawing;
    float *sources;
} simulation;

static const wk_key source_parts[] = {
    WK_NUMBER_KEY("east", wk_source_keys, east_m, WK_LENGTH, -300e3, 300e3),
    WK_NUMBER_KEY("north", wk_source_keys, north_m, WK_LENGTH, -300e3, 300e3),
    WK_NUMBER_KEY("radius", wk_source_keys, radius_m, WK_LENGTH, 10, 20e3),
    WK_NUMBER_KEY("strength", wk_source_keys, strength, WK_NUMBER, 0, 4),
};

/* The lattice itself says how much of each is stable. */
#define RULE_KEY(name, field) WK_NUMBER_KEY(name, wk_lattice_keys, field, WK_NUMBER, 0, 1000)

static const wk_key keys[] = {
    WK_WORD_KEY("preset", wk_lattice_keys, preset, wk_lattice_preset_names),
    WK_LIST_KEY("source", wk_lattice_keys, sources, source_count, source_parts, 2),
    WK_NUMBER_KEY("heating", wk_lattice_keys, heating, WK_NUMBER, 0, 4),
    WK_NUMBER_KEY("shear", wk_lattice_keys, shear_m_s, WK_SPEED, 0, 100),
    WK_NUMBER_KEY("cells", wk_lattice_keys, cells, WK_INTEGER, 32, WK_LATTICE_MAX_SIDE),
    WK_NUMBER_KEY("levels", wk_lattice_keys, levels, WK_INTEGER, 6, 128),
    WK_NUMBER_KEY("cell", wk_lattice_keys, cell_m, WK_LENGTH, 1, 2000),
    RULE_KEY("viscosity", viscosity),
    RULE_KEY("pressure", pressure),
    RULE_KEY("stiffness", stiffness),
    RULE_KEY("heat-diffusion", heat_diffusion),
    RULE_KEY("vapour-diffusion", vapour_diffusion),
    RULE_KEY("buoyancy", buoyancy),
    RULE_KEY("lift", lift),
    RULE_KEY("condensation", condensation),
    RULE_KEY("latent-heat", latent_heat),
    RULE_KEY("billowing", billowing),
};

static wk_status find_typical(const void *params, wk_model_typical *typical, wk_error *err)
{
    const wk_lattice_preset *preset = wk_lattice_preset_of(params);
    *typical = (wk_model_typical){.genus = preset->genus,
                                  .height_m = wk_genus_traits_of(preset->genus)->height_m,
                                  .depth_m = preset->depth_m,
                                  .cover = preset->cover,
                                  .extent_m = preset->cell_m * preset->cells[0] * preset->tiles};
    return wk_lattice_check_keys(params, err);
}

static wk_status create(const void *params, const wk_model_setting *setting, wk_model_box *box,
                        void **state, wk_error *err)
{
    simulation *s = *state = calloc(1, sizeof *s);
    if (!s)
        return WK_FAIL_MEMORY(err);
    const wk_lattice_plan *plan = &s->plan;
    WK_TRY(wk_lattice_make_plan(params, setting, &s->plan, err));
    WK_TRY(wk_lattice_create(&plan->fine, setting->pool, &s->lattice, err));
    if (plan->preset->coarse_steps > 0)
        WK_TRY(wk_lattice_create(&plan->coarse, setting->pool, &s->coarse, err));
    s->sources = calloc((size_t)plan->fine.size[0] * (size_t)plan->fine.size[1], sizeof(float));
    s->drawing = wk_lattice_drawing_create(plan, setting->pool);
    *box = plan->box;
    return s->sources && s->drawing ? WK_OK : WK_FAIL_MEMORY(err);
}

static void destroy(void *state)
{
    simulation *s = state;
    wk_lattice_destroy(s->lattice);
    wk_lattice_destroy(s->coarse);
    wk_lattice_drawing_destroy(s->drawing);
    free(s->sources);
    free(s);
}

static int64_t coarse_steps_of(const wk_lattice_plan *plan)
{
    return plan->preset->coarse_steps * plan->fine.size[2] / plan->preset->levels;
}

static void renew_sources(simulation *s, wk_lattice *lattice)
{
    const int64_t steps = wk_lattice_steps(lattice) / SOURCE_STEPS * SOURCE_STEPS;
    if (lattice == s->coarse)
        wk_lattice_map_sources(&s->plan, s->plan.coarse.size, 2.0 * (double)steps, s->sources);
    else
        wk_lattice_map_sources(&s->plan, s->plan.fine.size,
                               (double)(2 * coarse_steps_of(&s->plan) + steps), s->sources);
    wk_lattice_set_sources(lattice, s->sources);
}

static void advance(simulation *s, wk_lattice *lattice, int64_t steps)
{
    for (int64_t i = 0; i < steps; i++) {
        if (wk_lattice_steps(lattice) % SOURCE_STEPS == 0)
            renew_sources(s, lattice);
        wk_lattice_step(lattice);
    }
}

static void step(void *state)
{
    simulation *s = state;
    if (s->coarse && wk_lattice_steps(s->lattice) == 0) {
        advance(s, s->coarse, coarse_steps_of(&s->plan));
        wk_lattice_refine(s->lattice, s->coarse);
    }
    wk_lattice_destroy(s->coarse);
    s->coarse = NULL;
    advance(s, s->lattice, WK_LATTICE_STRIDE);
}

static void draw(void *state, float *extinction_per_m)
{
    const simulation *s = state;
    wk_lattice_draw(s->drawing, s->lattice, extinction_per_m);
}

static size_t saved_size(const void *state)
{
    return wk_lattice_saved_size(((const simulation *)state)->lattice);
}

static void save(const void *state, void *bytes)
{
    wk_lattice_save(((const simulation *)state)->lattice, bytes);
}

static void restore(void *state, const void *bytes)
{
    simulation *s = state;
    wk_lattice_restore(s->lattice, bytes);
    renew_sources(s, s->lattice);
}

const wk_model wk_lattice_model = {
    .name = "lattice",
    .keys = keys,
    .key_count = WK_COUNT(keys),
    .params_size = sizeof(wk_lattice_keys),
    .typical = find_typical,
    .create = create,
    .destroy = destroy,
    .draw = draw,
    .step = step,
    .saved_size = saved_size,
    .save = save,
    .restore = restore,
    .version = 1,
};
