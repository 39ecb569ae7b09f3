/* The cellular automaton against its plain version, in CPU time on one thread. Both take the same
 * steps, and must end with the same bits. */
#include "models/automaton/density.h"
#include "models/automaton/thermals.h"
#include "support/plain_automaton.h"

#include <stdio.h>
#include <time.h>

/* Both are brought to grown clouds before they are timed. */
#define SPIN_UP_STEPS 40
#define ROUNDS 3
#define CELLS_PER_ROUND 2e8

typedef struct trial {
    wk_cells_desc desc;
    double cell_count;
    wk_thermals thermals;
    wk_steer *steers;
    int steer_count;
    wk_cells *cells;
    uint32_t *history;
    wk_pool *pool;
} trial;

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void step_packed(trial *t)
{
    if (t->cells->step % WK_THERMALS_HOLD == 0) {
        t->steer_count = wk_thermals_at(&t->thermals, t->cells->step, t->steers);
        wk_cells_steer(t->cells, t->steers, t->steer_count);
    }
    wk_cells_step(t->cells, t->pool);
}

/* Without fields, cumulus over 3/8 of the ground steers it. */
static void start(trial *t, const int size[3], const float *const fields[WK_RULE_COUNT])
{
    t->desc = (wk_cells_desc){.size = {size[0], size[1], size[2]},
                              .seed = 1,
                              .wind = 0.6,
                              .shear = 0.5 / size[2],
                              .peaks = {0.1, 0.1, 0.001},
                              .fields = {fields[0], fields[1], fields[2]}};
    t->cell_count = (double)size[0] * size[1] * size[2];
    t->thermals = (wk_thermals){.grid = &t->desc,
                                .flatness = 1.0,
                                .has_buds = true,
                                .cover = fields[0] ? 0.0 : 0.375,
                                .most_radius = 37.5,
                                .most_life = 360.0};
    int count;
    wk_thermals_measure(&t->thermals, &count, &t->desc.stamp_room);
    t->steers = plain_zeros((count + 1) * sizeof *t->steers);
    wk_error err = {"out of memory"};
    if (!(t->pool = wk_pool_create(1)) || wk_cells_create(&t->desc, &t->cells, &err) != WK_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
    t->history = plain_zeros(WK_DENSITY_STEPS * t->cells->words * sizeof *t->history);
    for (int i = 0; i < SPIN_UP_STEPS; i++) {
        step_packed(t);
        wk_density_record(t->cells, t->history);
    }
}

static double time_smoothing_ms(const trial *t)
{
    float full[WK_CELLS_MAX_SIDE], *values = plain_zeros((size_t)t->cell_count * sizeof *values);
    for (int z = 0; z < t->desc.size[2]; z++)
        full[z] = 1.0f;
    double least_ms = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double from_ms = cpu_ms();
        wk_density_draw(t->cells, t->history, (wk_density_ramp){0.3f, 3.0f, full}, values, NULL,
                        t->pool);
        least_ms = fmin(least_ms, cpu_ms() - from_ms);
    }
    free(values);
    return least_ms;
}

static double time_plain_ms(trial *t)
{
    plain_automaton *plain = plain_create(&t->desc);
    plain_take_bits(plain, t->cells);
    double least_ms = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        step_packed(t);
        const double from_ms = cpu_ms();
        plain_step(plain, t->steers, t->steer_count);
        least_ms = fmin(least_ms, cpu_ms() - from_ms);
    }
    if (plain_differences(plain, t->cells)) {
        fputs("the two versions differ\n", stderr);
        exit(1);
    }
    plain_destroy(plain);
    return least_ms;
}

static double time_packed_ms(trial *t)
{
    const int steps = WK_THERMALS_HOLD * (int)(CELLS_PER_ROUND / WK_THERMALS_HOLD / t->cell_count);
    double least_ms = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double from_ms = cpu_ms();
        for (int i = 0; i < steps; i++)
            step_packed(t);
        least_ms = fmin(least_ms, (cpu_ms() - from_ms) / steps);
    }
    return least_ms;
}

static void compare(const int size[3], const float *const fields[WK_RULE_COUNT])
{
    trial t;
    start(&t, size, fields);
    const double smoothing_ms = time_smoothing_ms(&t), plain_ms = time_plain_ms(&t);
    const double packed_ms = time_packed_ms(&t), ns_per_ms = 1e6 / t.cell_count;
    printf("| %s | %dx%dx%d | %s | %.2f | %.3f | %.0f | %.2f | %.1f |\n", wk_isa_name(t.cells->isa),
           size[0], size[1], size[2], fields[0] ? "fields" : "ellipsoids", plain_ms * ns_per_ms,
           packed_ms * ns_per_ms, plain_ms / packed_ms, packed_ms, smoothing_ms);
    wk_cells_destroy(t.cells);
    wk_pool_destroy(t.pool);
    free(t.history);
    free(t.steers);
}

/* Each cell has probabilities of its own, and cloud is everywhere. */
static void compare_with_fields(const int size[3])
{
    const size_t count = (size_t)size[0] * size[1] * size[2];
    float *common = plain_zeros(count * sizeof *common), *rare = plain_zeros(count * sizeof *rare);
    for (uint64_t i = 0, state = 1; i < count; i++) {
        common[i] = 1e-4f * (float)wk_dice_below(wk_random_bits(&state), 1000);
        rare[i] = 0.01f * common[i];
    }
    compare(size, (const float *const[]){common, common, rare});
    free(common);
    free(rare);
}

int main(void)
{
    static const int sizes[][3] = {
        {512, 512, 32}, {128, 128, 128}, {256, 256, 128}, {512, 512, 128}};
    puts("| ISA | Cells | Steered by | Plain, ns a cell | Packed, ns a cell | Ratio | Step, ms |"
         " Smoothing, ms |\n|---|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        compare(sizes[i], (const float *const[WK_RULE_COUNT]){0});
    for (size_t i = 1; i < sizeof sizes / sizeof *sizes; i++)
        compare_with_fields(sizes[i]);
    return 0;
}
