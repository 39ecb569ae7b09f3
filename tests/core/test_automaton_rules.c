/* The packed automaton against its plain version, the published rules and their probabilities. */
#include "support/automaton.h"

#define STEERS 12

static void scatter_steers(const wk_cells_desc *desc, uint64_t *random, wk_steer steers[STEERS])
{
    for (int i = 0; i < STEERS; i++) {
        for (int a = 0; a < 3; a++) {
            const double side = desc->size[a], spill = desc->is_periodic && a < 2 ? 0.0 : 0.2;
            steers[i].centre[a] = (float)(side * ((1 + 2 * spill) * test_random(random) - spill));
            steers[i].radius[a] = (float)(0.5 + 0.5 * side * pow(test_random(random), 2.0));
        }
    }
}

static void check_against_plain(wk_cells_desc desc, unsigned rules_with_fields, int threads)
{
    uint64_t random = desc.seed;
    const size_t count = wk_volume_cell_count(desc.size);
    float *values = plain_zeros(WK_RULE_COUNT * count * sizeof *values);
    for (int rule = 0; rule < WK_RULE_COUNT; rule++) {
        for (size_t i = 0; i < count; i++)
            values[rule * count + i] = (float)(desc.peaks[rule] * test_random(&random));
        desc.fields[rule] = rules_with_fields >> rule & 1 ? values + rule * count : NULL;
    }
    wk_cells *cells = make_cells(desc, STEERS);
    plain_automaton *plain = plain_create(&desc);
    wk_pool *pool = wk_pool_create(threads);
    size_t cloudy = 0;
    for (int step = 0; step < 14; step++) {
        wk_steer steers[STEERS];
        scatter_steers(&desc, &random, steers);
        wk_cells_steer(cells, steers, STEERS);
        wk_cells_step(cells, pool);
        plain_step(plain, steers, STEERS);
        assert_int_equal(plain_differences(plain, cells), 0);
        cloudy += count_set(cells, WK_BIT_CLOUD);
    }
    assert_true(cloudy > count / 50);
    wk_pool_destroy(pool);
    plain_destroy(plain);
    wk_cells_destroy(cells);
    free(values);
}

static void test_it_matches_the_plain_version_bit_for_bit(void **state)
{
    (void)state;
    static const wk_cells_desc grids[] = {
        {.size = {67, 45, 11}, .wind = 0.7, .shear = 0.23},
        {.size = {13, 97, 19}, .wind = -1.4, .shear = 0.15},
        {.size = {131, 31, 9}},
        {.size = {30, 33, 5}, .wind = 0.1, .shear = 9.0}, /* the top blows clean out */
        {.size = {61, 1, 17}, .wind = 0.3},
        {.size = {45, 64, 10}, .is_periodic = true, .wind = -2.6, .shear = 0.6},
        {.size = {3, 32, 9}, .is_periodic = true, .wind = 7.3, .shear = -0.4},
    };
    for (wk_isa isa = 0; isa < WK_ISA_COUNT; isa++) {
        setenv("WELKIN_ISA", wk_isa_name(isa), 1);
        for (int i = 0; i < WK_COUNT(grids); i++) {
            wk_cells_desc desc = grids[i];
            desc.seed = 10 * isa + i;
            memcpy(desc.peaks, (double[]){0.2, 0.4, 0.05}, sizeof desc.peaks);
            check_against_plain(desc, 0, 1 + i % 3);
            check_against_plain(desc, 1 + i, 3 - i % 3);
        }
    }
    unsetenv("WELKIN_ISA");
}

/* Nagel and Raschke's eleven cells: a cell feels those two below it, but not two above. */
static void test_activation_spreads_to_eleven_cells(void **state)
{
    (void)state;
    wk_cells *cells = make_cells((wk_cells_desc){.size = {9, 40, 9}}, 0);
    fill_bit(cells, WK_BIT_HUMIDITY, ~0u);
    set_bit(cells, WK_BIT_ACTIVATION, 4, 31, 4);
    take_steps(cells, 1);
    static const int reached[][3] = {{1, 0, 0},  {-1, 0, 0}, {2, 0, 0}, {-2, 0, 0},
                                     {0, 1, 0},  {0, -1, 0}, {0, 2, 0}, {0, -2, 0},
                                     {0, 0, -1}, {0, 0, 1},  {0, 0, 2}};
    for (int i = 0; i < WK_COUNT(reached); i++)
        assert_true(packed_bit(cells, WK_BIT_ACTIVATION, 4 + reached[i][0], 31 + reached[i][1],
                               4 + reached[i][2]));
    assert_int_equal(count_set(cells, WK_BIT_ACTIVATION), 11);
    assert_int_equal(count_set(cells, WK_BIT_CLOUD), 1);
    assert_true(packed_bit(cells, WK_BIT_CLOUD, 4, 31, 4));
    assert_false(packed_bit(cells, WK_BIT_HUMIDITY, 4, 31, 4));
    wk_cells_destroy(cells);
}

/* From all cloud and nothing else, one step shows where each rule fired. */
static void fire_once(wk_cells *cells)
{
    fill_bit(cells, WK_BIT_HUMIDITY, 0);
    fill_bit(cells, WK_BIT_ACTIVATION, 0);
    fill_bit(cells, WK_BIT_CLOUD, ~0u);
    take_steps(cells, 1);
}

static bool has_fired(const wk_cells *cells, wk_rule rule, int x, int y, int z)
{
    static const wk_bit bits[] = {WK_BIT_CLOUD, WK_BIT_HUMIDITY, WK_BIT_ACTIVATION};
    return packed_bit(cells, bits[rule], x, y, z) != (rule == WK_RULE_EXTINCTION);
}

typedef struct tally {
    double seen, expected;
} tally;

static void add(tally *t, bool has_happened, double probability)
{
    t->seen += has_happened;
    t->expected += probability;
}

/* Five standard deviations of a count of rare events. */
static void check_tally(tally t, double bias)
{
    assert_true(t.expected > 25.0);
    CHECK_NEAR(t.seen, t.expected, 5.0 * sqrt(t.expected) + bias * t.expected);
}

static void test_probabilities_follow_the_ellipsoid(void **state)
{
    (void)state;
    const wk_cells_desc desc = {.size = {70, 70, 21}, .seed = 5, .peaks = {0.1, 0.1, 0.001}};
    const wk_steer steer = {{35.2f, 33.5f, 10.1f}, {33.0f, 30.0f, 10.0f}};
    wk_cells *cells = make_cells(desc, 1);
    wk_cells_steer(cells, &steer, 1);
    tally shells[WK_RULE_COUNT][4] = {0}; /* outside, then by thirds of depth */
    for (int step = 0; step < 30; step++) {
        fire_once(cells);
        for (int i = 0; i < (int)wk_volume_cell_count(desc.size); i++) {
            const int at[3] = {i % 70, i / 70 % 70, i / 4900};
            double depth = 1.0;
            for (int a = 0; a < 3; a++) {
                const double r = (at[a] + 0.5 - steer.centre[a]) / steer.radius[a];
                depth = depth > r * r ? depth - r * r : 0.0;
            }
            for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++)
                add(&shells[rule][depth > 0.0 ? 1 + (int)(3.0 * depth) : 0],
                    has_fired(cells, rule, at[0], at[1], at[2]),
                    desc.peaks[rule] * (rule == WK_RULE_EXTINCTION ? 1.0 - depth : depth));
        }
    }
    for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++)
        for (int shell = rule != WK_RULE_EXTINCTION; shell < 4; shell++)
            check_tally(shells[rule][shell], 0.01);
    assert_true(shells[WK_RULE_HUMIDITY][0].seen + shells[WK_RULE_ACTIVATION][0].seen == 0.0);
    wk_cells_destroy(cells);
}

static void test_probabilities_follow_the_fields(void **state)
{
    (void)state;
    static const float shares[] = {0.0f, 0.2f, 0.6f, 1.0f}, peaks[] = {1.0f, 0.37f, 0.004f};
    static float fields[WK_RULE_COUNT][50 * 44 * 8];
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        for (int i = 0; i < WK_COUNT(fields[0]); i++)
            fields[rule][i] = peaks[rule] * shares[(i + rule) % 4];
    wk_cells *cells = make_cells(
        (wk_cells_desc){.size = {50, 44, 8}, .fields = {fields[0], fields[1], fields[2]}}, 0);
    tally tallies[WK_RULE_COUNT][4] = {0};
    for (int step = 0; step < 60; step++) {
        fire_once(cells);
        for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++)
            for (int i = 0; i < WK_COUNT(fields[0]); i++)
                add(&tallies[rule][(i + rule) % 4],
                    has_fired(cells, rule, i % 50, i / 50 % 44, i / 2200), fields[rule][i]);
    }
    for (wk_rule rule = 0; rule < WK_RULE_COUNT; rule++) {
        assert_true(tallies[rule][0].seen == 0.0);
        for (int share = 1; share < 4; share++)
            check_tally(tallies[rule][share], 0.001);
    }
    assert_true(tallies[WK_RULE_EXTINCTION][3].seen == tallies[WK_RULE_EXTINCTION][3].expected);
    wk_cells_destroy(cells);
}

/* Two independent events happen together with the product of their probabilities. */
static void test_chances_are_independent(void **state)
{
    (void)state;
    enum {
        SIDE = 40
    };
    static float field[SIDE * SIDE * SIDE];
    static bool fired_before[SIDE * SIDE * SIDE];
    for (int i = 0; i < WK_COUNT(field); i++)
        field[i] = 0.1f;
    wk_cells *cells = make_cells(
        (wk_cells_desc){.size = {SIDE, SIDE, SIDE}, .seed = 3, .fields = {field, field, field}}, 0);
    tally pairs[6] = {0};
    for (int step = 0; step < 20; step++) {
        fire_once(cells);
        for (int i = 0; i < WK_COUNT(field); i++) {
            const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
            const bool fired = has_fired(cells, WK_RULE_HUMIDITY, x, y, z);
            const bool others[] = {has_fired(cells, WK_RULE_HUMIDITY, (x + 1) % SIDE, y, z),
                                   has_fired(cells, WK_RULE_HUMIDITY, x, (y + 1) % SIDE, z),
                                   has_fired(cells, WK_RULE_HUMIDITY, x, y, (z + 1) % SIDE),
                                   has_fired(cells, WK_RULE_EXTINCTION, x, y, z),
                                   has_fired(cells, WK_RULE_ACTIVATION, x, y, z),
                                   fired_before[i]};
            for (int k = 0; k < WK_COUNT(others) && step > 0; k++)
                add(&pairs[k], fired && others[k], 0.01);
            fired_before[i] = fired;
        }
    }
    for (int k = 0; k < WK_COUNT(pairs); k++)
        check_tally(pairs[k], 0.0);
    wk_cells_destroy(cells);
}

static void test_any_probability_has_its_limits(void **state)
{
    (void)state;
    const double pairs = (double)wk_deck_cards(WK_DECK_FIRST) * wk_deck_cards(WK_DECK_SECOND);
    for (int i = 0; i <= 7000; i++) {
        const double probability = pow(10.0, -0.001 * i);
        int limits[2];
        wk_dice_limits(probability, limits);
        CHECK_NEAR(limits[0] * limits[1] / pairs, probability, fmax(0.001 * probability, 1e-6));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_matches_the_plain_version_bit_for_bit),
        cmocka_unit_test(test_activation_spreads_to_eleven_cells),
        cmocka_unit_test(test_probabilities_follow_the_ellipsoid),
        cmocka_unit_test(test_probabilities_follow_the_fields),
        cmocka_unit_test(test_chances_are_independent),
        cmocka_unit_test(test_any_probability_has_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
