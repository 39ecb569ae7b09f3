/* The laws of the coupled map lattice. */
#include "support/check.h"
#include "support/plain_lattice.h"

#include "base/numbers.h"

static wk_pool *one_thread;
static wk_lattice_desc desc;

static wk_lattice *start(wk_pool *pool, const float *sources)
{
    wk_error err;
    wk_lattice *lattice;
    CHECK_OK(wk_lattice_create(&desc, pool, &lattice, &err), &err);
    if (sources)
        wk_lattice_set_sources(lattice, sources);
    return lattice;
}

static wk_lattice *run(wk_lattice *lattice, int steps)
{
    for (int i = 0; i < steps; i++)
        wk_lattice_step(lattice);
    return lattice;
}

/* To be freed. */
static float *field_of(const wk_lattice *lattice, int field)
{
    float *values = calloc(plain_count(&desc), sizeof *values);
    assert_non_null(values);
    for (int row = 0; row < desc.size[1] * desc.size[2]; row++)
        wk_lattice_read(lattice, (wk_lattice_field)field, row % desc.size[1], row / desc.size[1],
                        values + row * desc.size[0]);
    return values;
}

static double mean_of(const wk_lattice *lattice, int field, int power)
{
    float *values = field_of(lattice, field);
    double sum = 0.0;
    for (size_t i = 0; i < plain_count(&desc); i++)
        sum += pow(values[i], power);
    free(values);
    return sum / (double)plain_count(&desc);
}

static void check_same(const wk_lattice *a, const wk_lattice *b)
{
    for (int f = 0; f < FIELDS; f++) {
        float *first = field_of(a, f), *second = field_of(b, f);
        assert_memory_equal(first, second, plain_count(&desc) * sizeof(float));
        free(first);
        free(second);
    }
}

/* The sizes have strips of one node, odd sides, and more levels than one slab. */
static void test_agrees_with_the_plain_version(void **state)
{
    (void)state;
    const int sizes[][3] = {{16, 5, 4}, {48, 13, 9}, {112, 6, 41}};
    const char *const isas[] = {"baseline", "avx2", "avx512"};
    const int steps = 20;
    /* Rounding alone: some ulps of each field's size in each step. */
    const double tolerances[FIELDS] = {2e-5, 2e-5, 2e-5, 5e-4, 5e-4, 2e-4, 2e-5};
    for (int s = 0; s < WK_COUNT(sizes); s++) {
        busy_lattice(sizes[s][0], sizes[s][1], sizes[s][2], &desc);
        float *sources = busy_sources(&desc);
        plain_lattice plain = plain_create(&desc, sources);
        for (int i = 0; i < steps; i++)
            plain_step(&plain);
        for (int k = 0; k < WK_COUNT(isas); k++) {
            setenv("WELKIN_ISA", isas[k], 1);
            wk_lattice *lattice = run(start(one_thread, sources), steps);
            for (int f = 0; f < FIELDS; f++) {
                float *values = field_of(lattice, f);
                for (size_t i = 0; i < plain_count(&desc); i++)
                    CHECK_NEAR(values[i], plain.nodes[i].of[f], tolerances[f]);
                free(values);
                CHECK_BETWEEN(sqrt(mean_of(lattice, f, 2)), 100.0 * tolerances[f], 20.0);
            }
            wk_lattice_destroy(lattice);
        }
        plain_destroy(&plain);
        free(sources);
    }
    unsetenv("WELKIN_ISA");
}

static void test_is_the_same_on_any_threads_and_after_a_restore(void **state)
{
    (void)state;
    busy_lattice(112, 23, 41, &desc);
    float *sources = busy_sources(&desc);
    wk_lattice *straight = run(start(one_thread, sources), 7);
    void *saved = malloc(wk_lattice_saved_size(straight));
    wk_lattice_save(straight, saved);
    run(straight, 6);
    for (int threads = 2; threads <= 8; threads += 3) {
        wk_pool *pool = wk_pool_create(threads);
        wk_lattice *resumed = start(pool, sources);
        wk_lattice_restore(resumed, saved);
        check_same(straight, run(resumed, 6));
        wk_lattice_destroy(resumed);
        wk_pool_destroy(pool);
    }
    wk_lattice_destroy(straight);
    free(saved);
    free(sources);
}

static void test_is_the_same_on_avx2_and_avx512(void **state)
{
    (void)state;
    busy_lattice(48, 9, 9, &desc);
    setenv("WELKIN_ISA", "avx2", 1);
    wk_lattice *narrow = run(start(one_thread, NULL), 100);
    unsetenv("WELKIN_ISA");
    wk_lattice *wide = run(start(one_thread, NULL), 100);
    check_same(narrow, wide);
    wk_lattice_destroy(narrow);
    wk_lattice_destroy(wide);
}

static void test_saturation_is_that_of_water(void **state)
{
    (void)state;
    /* Tables give 4.85, 17.30 and 30.38 g/m3. The published fit is about 1% high at 0 C. */
    CHECK_NEAR(wk_lattice_saturation(273.15f) / 4.85, 1.0, 0.015);
    CHECK_NEAR(wk_lattice_saturation(293.15f) / 17.30, 1.0, 0.015);
    CHECK_NEAR(wk_lattice_saturation(303.15f) / 30.38, 1.0, 0.015);
}

static void test_a_closed_box_keeps_its_water(void **state)
{
    (void)state;
    busy_lattice(32, 12, 10, &desc);
    for (int z = 0; z < desc.size[2]; z++)
        desc.levels[z].hold = desc.levels[z].mean_hold = desc.levels[z].rainout =
            desc.levels[z].warming_k = 0.0f;
    wk_lattice *lattice = start(one_thread, NULL);
    const double water = mean_of(lattice, VAPOUR, 1);
    for (int round = 0; round < 10; round++) {
        run(lattice, 200);
        /* A float's rounding is 6e-8, and could add up to 1e-4 over these steps. */
        CHECK_NEAR(mean_of(lattice, VAPOUR, 1) + mean_of(lattice, DROPLETS, 1), water,
                   1e-4 * water);
    }
    CHECK_BETWEEN(mean_of(lattice, DROPLETS, 1), 0.01, water);
    CHECK_BETWEEN(sqrt(mean_of(lattice, W, 2)), 0.01, 1.0);
    wk_lattice_destroy(lattice);
}

/* The published method, between a warm floor and a cool lid. */
static void benard(int side, float heating, float shear)
{
    desc = (wk_lattice_desc){.size = {side, side, 8},
                             .rules = {.viscosity = 0.2f,
                                       .pressure = 0.3f,
                                       .heat_diffusion = 0.2f,
                                       .vapour_diffusion = 0.2f,
                                       .buoyancy = 0.15f,
                                       .wind_hold = 0.02f},
                             .noise_k = 0.01f,
                             .seed = 1};
    for (int z = 0; z < 8; z++) {
        const float up = (float)z / 7.0f;
        desc.levels[z] = (wk_lattice_level){.temperature_k = 283.0f - (float)z,
                                            .heat_k = heating * (0.5f - up),
                                            .hold = z == 0 || z == 7 ? 1.0f : 0.0f,
                                            .wind = {shear * (2.0f * up - 1.0f), 0.0f}};
    }
}

/* Linear theory for the equations in lattice.h: the heating at which a wave of k radians a cell
 * neither grows nor dies. The fields vanish or are level at walls `depth` cells apart. */
static double marginal_heating(double k, double depth)
{
    const wk_lattice_rules *r = &desc.rules;
    const double m = WK_PI / depth, kk = 2.0 - 2.0 * cos(k), mm = 2.0 - 2.0 * cos(m);
    const double friction = r->viscosity * (kk + mm) / 6.0, twist = r->pressure * sin(k) * sin(m);
    const double resistance =
        friction + r->pressure * mm - twist * twist / (friction + r->pressure * kk);
    return resistance * r->heat_diffusion * (kk + mm) / 6.0 * depth / (r->buoyancy * kk / 4.0);
}

/* The mean square of the updraft's differences along x and y at the middle level, over its own. */
static void roughness(const wk_lattice *lattice, double along[2])
{
    float *w = field_of(lattice, W);
    const int side = desc.size[0];
    const float *level = w + 4 * side * side;
    double own = 0.0;
    along[0] = along[1] = 0.0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const double here = level[y * side + x];
            own += here * here;
            along[0] += pow(level[y * side + (x + 1) % side] - here, 2.0);
            along[1] += pow(level[(y + 1) % side * side + x] - here, 2.0);
        }
    along[0] /= own;
    along[1] /= own;
    free(w);
}

static void test_cells_form_above_a_critical_heating_only(void **state)
{
    (void)state;
    benard(32, 0.0f, 0.0f);
    double critical = INFINITY, critical_k = 0.0;
    for (int i = 1; i < 200; i++)
        if (marginal_heating(0.01 * i, 7.0) < critical) {
            critical_k = 0.01 * i;
            critical = marginal_heating(critical_k, 7.0);
        }
    benard(32, (float)(0.7 * critical), 0.0f);
    wk_lattice *calm = run(start(one_thread, NULL), 500);
    const double early = sqrt(mean_of(calm, W, 2));
    CHECK_BETWEEN(sqrt(mean_of(run(calm, 1500), W, 2)), 0.0, 0.05 * early);
    wk_lattice_destroy(calm);

    benard(32, (float)(1.4 * critical), 0.0f);
    wk_lattice *cells = run(start(one_thread, NULL), 2000);
    CHECK_BETWEEN(sqrt(mean_of(cells, W, 2)), 5.0 * early, 0.2);
    double along[2];
    roughness(cells, along);
    CHECK_NEAR(sqrt(along[0] + along[1]), critical_k, 0.25 * critical_k);
    wk_lattice_destroy(cells);
}

static void test_shear_turns_cells_into_rolls_along_the_wind(void **state)
{
    (void)state;
    const float shears[] = {0.0f, 0.2f};
    const double ratios[][2] = {{0.5, 2.0}, {0.0, 0.05}};
    for (int i = 0; i < 2; i++) {
        benard(48, 1.0f, shears[i]);
        wk_lattice *lattice = run(start(one_thread, NULL), 800);
        double along[2];
        roughness(lattice, along);
        CHECK_BETWEEN(along[0] / along[1], ratios[i][0], ratios[i][1]);
        CHECK_BETWEEN(sqrt(mean_of(lattice, W, 2)), 0.01, 0.5);
        wk_lattice_destroy(lattice);
    }
}

/* The clamp on speed would hide an instability, so speeds have a bound of their own. */
static void check_sound(wk_lattice *lattice, double most_speed)
{
    for (int f = 0; f < FIELDS; f++)
        CHECK_BETWEEN(sqrt(mean_of(lattice, f, 2)), 0.0, f <= W ? most_speed : 50.0);
    wk_lattice_destroy(lattice);
}

static void test_stays_finite(void **state)
{
    (void)state;
    benard(16, 1.0f, 0.1f);
    check_sound(run(start(one_thread, NULL), 10000), 0.2);
    busy_lattice(16, 12, 8, &desc);
    float *sources = busy_sources(&desc);
    check_sound(run(start(one_thread, sources), 10000), 0.2);
    free(sources);
}

/* Draws rules, from a little beyond what is allowed, until the lattice accepts them. */
static void draw_rules(uint64_t *seed)
{
    wk_lattice_rules *r = &desc.rules;
    float *const rules[] = {&r->viscosity,        &r->pressure, &r->stiffness, &r->heat_diffusion,
                            &r->vapour_diffusion, &r->buoyancy, &r->lift,      &r->condensation,
                            &r->latent_heat,      &r->billowing};
    const double most[] = {1.1, 0.5, 1.4, 1.1, 1.1, 1.1, 1.1, 1.1, 5.5, 0.11};
    do {
        for (int i = 0; i < WK_COUNT(rules); i++)
            *rules[i] = (float)(most[i] * test_random(seed));
    } while (wk_lattice_check(&desc, NULL) != WK_OK);
}

static void test_stays_finite_with_any_rules_that_it_accepts(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 6; i++) {
        busy_lattice(16, 6, 6, &desc);
        draw_rules(&seed);
        check_sound(run(start(one_thread, NULL), 10000), WK_LATTICE_MAX_SPEED);
    }
}

/* With nothing to drive it, dry and stably layered air can only calm down. */
static void test_no_accepted_rules_amplify_a_disturbance(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 40; i++) {
        desc = (wk_lattice_desc){.size = {16, 8, 8}, .noise_k = 1e-3f, .seed = seed};
        for (int z = 0; z < desc.size[2]; z++)
            desc.levels[z] = (wk_lattice_level){.temperature_k = 280.0f, .stability_k = 0.4f};
        draw_rules(&seed);
        check_sound(run(start(one_thread, NULL), 300), 2e-3);
    }
}

static void test_refuses_unstable_rules_by_name(void **state)
{
    (void)state;
    const struct {
        float *rule, value;
        const char *message;
    } cases[] = {
        {&desc.rules.viscosity, -0.1f, "viscosity is -0.1"},
        {&desc.rules.pressure, 0.4f, "pressure 0.4"},
        {&desc.rules.stiffness, 1.0f, "stiffness 1"},
        {&desc.rules.heat_diffusion, 1.5f, "heat-diffusion is 1.5"},
        {&desc.rules.vapour_diffusion, NAN, "vapour-diffusion is nan"},
        {&desc.rules.condensation, 0.9f, "condensation is 0.9"},
        {&desc.rules.lift, 0.9f, "lift is 0.9"},
        {&desc.levels[2].wind[0], 0.8f, "shear is 0.8"},
    };
    for (int i = 0; i < WK_COUNT(cases); i++) {
        busy_lattice(16, 8, 6, &desc);
        *cases[i].rule = cases[i].value;
        wk_error err;
        wk_lattice *lattice;
        assert_int_equal(wk_lattice_create(&desc, one_thread, &lattice, &err), WK_ERR_ARGUMENT);
        assert_non_null(strstr(err.message, cases[i].message));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_agrees_with_the_plain_version),
        cmocka_unit_test(test_is_the_same_on_any_threads_and_after_a_restore),
        cmocka_unit_test(test_is_the_same_on_avx2_and_avx512),
        cmocka_unit_test(test_saturation_is_that_of_water),
        cmocka_unit_test(test_a_closed_box_keeps_its_water),
        cmocka_unit_test(test_cells_form_above_a_critical_heating_only),
        cmocka_unit_test(test_shear_turns_cells_into_rolls_along_the_wind),
        cmocka_unit_test(test_stays_finite),
        cmocka_unit_test(test_stays_finite_with_any_rules_that_it_accepts),
        cmocka_unit_test(test_no_accepted_rules_amplify_a_disturbance),
        cmocka_unit_test(test_refuses_unstable_rules_by_name),
    };
    one_thread = wk_pool_create(1);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    wk_pool_destroy(one_thread);
    return failed;
}
