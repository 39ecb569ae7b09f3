/* The smoothing of the automaton's bits into a density. */
#include "models/automaton/density.h"
#include "support/automaton.h"

typedef struct film {
    wk_cells *cells;
    uint32_t *history;
    float *density;
    size_t count;
} film;

static film start(wk_cells_desc desc)
{
    film f = {.cells = make_cells(desc, 1), .count = wk_volume_cell_count(desc.size)};
    f.history = plain_zeros(WK_DENSITY_STEPS * f.cells->words * sizeof *f.history);
    f.density = plain_zeros(f.count * sizeof *f.density);
    return f;
}

static void advance(film *f, int steps, int threads)
{
    for (int i = 0; i < steps; i++) {
        take_steps(f->cells, 1);
        wk_density_record(f->cells, f->history);
    }
    float full[32];
    for (int z = 0; z < WK_COUNT(full); z++)
        full[z] = 1.0f;
    wk_pool *pool = wk_pool_create(threads);
    memset(f->density, 0, f->count * sizeof *f->density);
    wk_density_draw(f->cells, f->history, (wk_density_ramp){0.0f, 1.0f, full}, f->density, NULL,
                    pool);
    wk_pool_destroy(pool);
}

static void finish(film f)
{
    wk_cells_destroy(f.cells);
    free(f.history);
    free(f.density);
}

/* One cell of cloud lies where words and tiles meet. Its bit moves by whole cells, but its density
 * keeps its mass and its width, and travels at the wind's own speed. */
static void test_density_glides_with_the_wind(void **state)
{
    (void)state;
    film f = start((wk_cells_desc){.size = {83, 45, 9}, .wind = 0.17, .shear = 0.05});
    set_bit(f.cells, WK_BIT_CLOUD, 57, 32, 4);
    advance(&f, WK_DENSITY_STEPS, 1);
    for (int i = 0; i < 20; i++, advance(&f, 1, 1)) {
        const double centre[3] = {57 + 0.37 * (double)f.cells->step, 32, 4};
        double mass = 0.0, mean[3] = {0}, variance[3] = {0};
        for (int n = 0; n < (int)f.count; n++) {
            const double off[3] = {n % 83 - centre[0], (int)(n / 83 % 45) - centre[1],
                                   (int)(n / 83 / 45) - centre[2]};
            mass += f.density[n];
            for (int a = 0; a < 3; a++) {
                mean[a] += f.density[n] * off[a];
                variance[a] += f.density[n] * off[a] * off[a];
            }
        }
        CHECK_NEAR(mass, 1.0, 1e-5);
        for (int a = 0; a < 3; a++) {
            CHECK_NEAR(mean[a], 0.0, 1e-5);
            CHECK_NEAR(sqrt(variance[a]), 0.8, 0.01);
        }
    }
    finish(f);
}

/* Cloud that appears everywhere at once fades in, evenly, right down to the floor. */
static void test_nothing_pops(void **state)
{
    (void)state;
    film f = start((wk_cells_desc){.size = {70, 64, 8}, .is_periodic = true, .wind = -1.3});
    fill_bit(f.cells, WK_BIT_CLOUD, ~0u);
    float before = 0.0f;
    for (int step = 0; step < WK_DENSITY_STEPS; step++) {
        advance(&f, 1, 1);
        const bool is_at_an_end = step == 0 || step == WK_DENSITY_STEPS - 1;
        CHECK_BETWEEN(f.density[0] - before, 0.01, is_at_an_end ? 0.05 : 0.25);
        before = f.density[0];
        for (int n = 0; n < 70 * 64 * 6; n++)
            CHECK_NEAR(f.density[n], before, 1e-6);
    }
    CHECK_NEAR(before, 1.0, 1e-6);
    finish(f);
}

static void test_bytes_do_not_depend_on_the_processor(void **state)
{
    (void)state;
    film films[WK_ISA_COUNT];
    for (wk_isa isa = 0; isa < WK_ISA_COUNT; isa++) {
        setenv("WELKIN_ISA", wk_isa_name(isa), 1);
        films[isa] = start((wk_cells_desc){
            .size = {141, 75, 13}, .wind = 0.4, .shear = 0.07, .peaks = {0.1, 0.1, 0.001}});
        assert_true(films[isa].cells->isa <= isa);
        wk_cells_steer(films[isa].cells, &(wk_steer){{70, 40, 3}, {80, 45, 12}}, 1);
        advance(&films[isa], 25, 1 + (int)isa);
        CHECK_BETWEEN(films[isa].density[40 * 141 + 75], 0.5, 1.0);
        assert_memory_equal(films[isa].density, films[0].density, films[0].count * sizeof(float));
    }
    unsetenv("WELKIN_ISA");
    for (wk_isa isa = 0; isa < WK_ISA_COUNT; isa++)
        finish(films[isa]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_density_glides_with_the_wind),
        cmocka_unit_test(test_nothing_pops),
        cmocka_unit_test(test_bytes_do_not_depend_on_the_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
