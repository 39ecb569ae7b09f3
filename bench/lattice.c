/* The coupled map lattice beside the plain version of it, on one thread.
 *
 *     bench_lattice [NX NY NZ]
 *
 * Figures are CPU time for a cell and a step: the least of a few steps of a lattice in which every
 * term is at work. WELKIN_ISA caps the instruction set. */
#include "device/cpu/isa.h"
#include "support/plain_lattice.h"

#include <stdio.h>
#include <time.h>

#define WARM_STEPS 2
#define TIMED_CELLS 2e7

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void step_fast(void *lattice)
{
    wk_lattice_step(lattice);
}

static void step_plain(void *lattice)
{
    plain_step(lattice);
}

static double ns_per_cell(void (*step)(void *), void *lattice, double cells)
{
    double least_ns = INFINITY;
    for (int i = 0; i < WARM_STEPS + (int)fmin(TIMED_CELLS / cells, 20.0); i++) {
        const double start_ns = cpu_ns();
        step(lattice);
        least_ns = fmin(least_ns, cpu_ns() - start_ns);
    }
    return least_ns / cells;
}

static void measure(wk_pool *pool, const int size[3])
{
    static wk_lattice_desc desc;
    busy_lattice(size[0], size[1], size[2], &desc);
    wk_error err;
    wk_lattice *lattice;
    if (wk_lattice_create(&desc, pool, &lattice, &err) != WK_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
    float *sources = busy_sources(&desc);
    wk_lattice_set_sources(lattice, sources);
    const double cells = (double)plain_count(&desc),
                 fast_ns = ns_per_cell(step_fast, lattice, cells);
    wk_lattice_destroy(lattice);
    plain_lattice plain = plain_create(&desc, sources);
    const double plain_ns = ns_per_cell(step_plain, &plain, cells);
    plain_destroy(&plain);
    free(sources);
    printf("%4d x %4d x %3d: %5.2f ns, plain %5.1f ns: %4.1f times as fast\n", size[0], size[1],
           size[2], fast_ns, plain_ns, plain_ns / fast_ns);
}

int main(int argc, char **argv)
{
    static const int sizes[][3] = {{64, 64, 16}, {128, 128, 32}, {256, 256, 64}, {512, 512, 128}};
    setvbuf(stdout, NULL, _IOLBF, 0);
    wk_isa isa;
    wk_error err = {"out of memory"};
    wk_pool *pool = wk_pool_create(1);
    if (!pool || wk_isa_choose(&isa, &err) != WK_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    printf("%s\n", wk_isa_name(isa));
    if (argc == 4)
        measure(pool, (int[]){atoi(argv[1]), atoi(argv[2]), atoi(argv[3])});
    else
        for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++)
            measure(pool, sizes[i]);
    wk_pool_destroy(pool);
    return 0;
}
