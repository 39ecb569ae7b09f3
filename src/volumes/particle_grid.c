#include "volumes/particle_grid.h"

#include "base/numbers.h"
#include "volumes/volume.h"

#define MOST_CELLS 32e6
#define MOST_CLOUDY_CELLS 8e6
#define MOST_ADDITIONS 2e9 /* about a second's worth */
#define CELLS_PER_RADIUS 3.0

/* The shares of a particle in a run of cells along one axis. A Gaussian is their product. */
typedef struct spread {
    int first, count; /* in a periodic grid, the run may pass the end */
    float shares[WK_VOLUME_MAX_SIDE];
} spread;

typedef struct deposit {
    const wk_cloud_particle *particles;
    int count, channel, bands;
    const wk_particle_grid *grid;
    float *extinction_per_m;
} deposit;

/* In cells from the centre of the first; one outside a grid that ends is taken to its edge. */
static double centre_along(const wk_particle_grid *grid, const wk_cloud_particle *p, int axis)
{
    const double at = (p->centre_m[axis] - grid->corner_m[axis]) / grid->cell_m[axis] - 0.5;
    const double size = grid->size[axis];
    if (grid->is_periodic && axis < 2)
        return at - size * floor(at / size);
    return at < -0.5 ? -0.5 : at > size - 0.5 ? size - 0.5 : at;
}

static void find_run(const wk_particle_grid *grid, const wk_cloud_particle *p, int axis, spread *s)
{
    const int size = grid->size[axis];
    const bool wraps = grid->is_periodic && axis < 2;
    const double at = centre_along(grid, p, axis), most = wraps ? 0.5 * size - 1.0 : size;
    double reach = WK_PARTICLE_CLOUD_REACH * p->radius_m / grid->cell_m[axis];
    reach = reach > most ? most : reach;
    int first = (int)(at - reach + 0.5 + size) - size, last = (int)(at + reach + 0.5);
    if (!wraps) {
        first = first < 0 ? 0 : first < size ? first : size - 1;
        last = last < size ? last : size - 1;
    }
    s->count = last > first ? last - first + 1 : 1;
    s->first = first;
}

/* A cell's mean is close to the value at its centre of a Gaussian that is wider by the cell's own
 * variance. Neighbouring values differ by a ratio that itself changes by a constant one. */
static void find_shares(const wk_particle_grid *grid, const wk_cloud_particle *p, int axis,
                        spread *s)
{
    const double deviation = 0.5 * p->radius_m / grid->cell_m[axis];
    const double sharpness = 0.5 / (deviation * deviation + 1.0 / 12.0);
    const double offset = s->first - centre_along(grid, p, axis);
    const double change = exp(-2.0 * sharpness);
    double value = 1.0, ratio = exp(-sharpness * (2.0 * offset + 1.0)), sum = 0.0;
    for (int i = 0; i < s->count; i++) {
        s->shares[i] = (float)value;
        sum += value;
        value *= ratio;
        ratio *= change;
    }
    for (int i = 0; i < s->count; i++)
        s->shares[i] *= (float)(1.0 / sum);
    s->first += s->first < 0 ? grid->size[axis] : 0;
}

static void add_run(float *restrict to, const float *restrict shares, int count, float per_m)
{
    for (int i = 0; i < count; i++)
        to[i] += per_m * shares[i];
}

static void add_particle(const deposit *d, const wk_cloud_particle *p, spread s[3], int from_row,
                         int to_row)
{
    const wk_particle_grid *grid = d->grid;
    const int *size = grid->size;
    find_run(grid, p, 0, &s[0]);
    find_run(grid, p, 2, &s[2]);
    for (int axis = 0; axis < 3; axis++)
        find_shares(grid, p, axis, &s[axis]);
    const float per_m = (float)(wk_particle_cross_section_m2(p) /
                                (grid->cell_m[0] * grid->cell_m[1] * grid->cell_m[2])) *
                        (d->channel == WK_UNCOLOURED ? 1.0f : p->colour[d->channel]);
    const int room = size[0] - s[0].first, before = s[0].count < room ? s[0].count : room;
    for (int j = 0; j < s[1].count; j++) {
        const int row = (s[1].first + j) % size[1];
        for (int k = 0; k < s[2].count && row >= from_row && row < to_row; k++) {
            float *to = d->extinction_per_m + ((size_t)(s[2].first + k) * size[1] + row) * size[0];
            const float row_per_m = per_m * s[1].shares[j] * s[2].shares[k];
            add_run(to + s[0].first, s[0].shares, before, row_per_m);
            add_run(to, s[0].shares + before, s[0].count - before, row_per_m);
        }
    }
}

/* Every cell adds its particles in their order, so the bands change no bit of the sum. */
static void deposit_band(void *context, int band)
{
    const deposit *d = context;
    const int rows = d->grid->size[1];
    const int from = band * rows / d->bands, to = (band + 1) * rows / d->bands;
    spread s[3];
    for (int i = 0; i < d->count; i++) {
        find_run(d->grid, &d->particles[i], 1, &s[1]);
        const int first = s[1].first, end = first + s[1].count;
        if ((first < to && end > from) || first + rows < to || end - rows > from)
            add_particle(d, &d->particles[i], s, from, to);
    }
}

void wk_particles_deposit(const wk_cloud_particle *particles, int count, int channel,
                          const wk_particle_grid *grid, wk_pool *pool, float *extinction_per_m)
{
    const int threads = pool ? wk_pool_threads(pool) : 1;
    deposit d = {particles, count, channel, 2 * threads - 1, grid, extinction_per_m};
    if (pool)
        wk_pool_run(pool, deposit_band, &d, d.bands);
    else
        deposit_band(&d, 0);
}

/* What a cell of 1 m would cost. */
typedef struct demand {
    double additions; /* a cell for each particle that reaches it */
    double cloudy;    /* cells that any reaches, or more */
    double radius_m;  /* a mean that leans toward the small ones */
} demand;

static demand demand_of(const wk_particle_cloud *cloud, const double sides_m[3])
{
    demand d = {0};
    double sum_per_m = 0.0;
    for (int g = 0; g < cloud->group_count; g++) {
        const wk_particle_group *group = &cloud->groups[g];
        double reached = 0.0, enclosed = 1.0;
        for (int i = group->first; i < group->first + group->count; i++) {
            const double across_m = 2.0 * WK_PARTICLE_CLOUD_REACH * cloud->particles[i].radius_m;
            reached += across_m * across_m * fmin(across_m, sides_m[2]);
            sum_per_m += 1.0 / cloud->particles[i].radius_m;
        }
        for (int a = 0; a < 3; a++)
            enclosed *= fmin(group->high_m[a] - group->low_m[a], sides_m[a]);
        d.additions += reached;
        d.cloudy += fmin(reached, enclosed);
    }
    d.cloudy = fmin(d.cloudy, sides_m[0] * sides_m[1] * sides_m[2]);
    d.radius_m = sum_per_m > 0.0 ? cloud->desc.count / sum_per_m : 100.0;
    return d;
}

wk_particle_grid wk_particle_grid_fit(const wk_particle_cloud *cloud, const double low_m[3],
                                      const double high_m[3], double least_cell_m)
{
    double sides_m[3];
    for (int a = 0; a < 3; a++)
        sides_m[a] = fmax(high_m[a] - low_m[a], 1.0);
    const demand d = demand_of(cloud, sides_m);
    double cell_m =
        fmax(fmax(d.radius_m / CELLS_PER_RADIUS, fmax(least_cell_m, 2.0 * WK_VOLUME_MIN_CELL_M)),
             cbrt(fmax(d.additions / MOST_ADDITIONS, d.cloudy / MOST_CLOUDY_CELLS)));
    wk_particle_grid grid = {0};
    for (bool fits = false; !fits; cell_m *= 1.05) {
        double size[3];
        for (int a = 0; a < 3; a++)
            size[a] = ceil(sides_m[a] / cell_m);
        fits =
            wk_volume_check_size(size, NULL) == WK_OK && size[0] * size[1] * size[2] <= MOST_CELLS;
        for (int a = 0; a < 3 && fits; a++) {
            grid.size[a] = (int)size[a];
            grid.corner_m[a] = low_m[a];
            grid.cell_m[a] = sides_m[a] / size[a];
        }
    }
    return grid;
}
