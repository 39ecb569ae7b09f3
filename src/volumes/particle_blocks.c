/* From cells to particles: one for each block of cells that holds cloud. */
#include "base/error.h"
#include "base/numbers.h"
#include "volumes/particle_cloud.h"
#include "volumes/volume.h"

#include <stdlib.h>

#define USUAL_COUNT 500000

/* Unbroken cloud is parted this far from where each part starts. */
#define CLOUD_REACH_M 3000.0

#define CLEAR (-2)
#define UNNAMED (-1)

typedef struct blocks {
    const wk_volume_desc *desc;
    int cells[3]; /* in each */
    int size[3];
    int *clouds; /* for each column of blocks: its cloud, or one of the two above */
} blocks;

/* Blocks are as near to cubes of that side as whole cells allow. */
static blocks blocks_of(const wk_volume_desc *desc, double side_m)
{
    blocks b = {.desc = desc};
    for (int a = 0; a < 3; a++) {
        b.cells[a] = (int)wk_clamp(round(side_m / desc->cell_m[a]), 1.0, desc->size[a]);
        b.size[a] = (desc->size[a] + b.cells[a] - 1) / b.cells[a];
    }
    return b;
}

/* A block's cross section, and its moments about the block's first cell. */
typedef struct moments {
    double m2, first[3], second[3];
} moments;

static void add_cell(moments *m, double cross_section_m2, const double at_m[3],
                     const double cell_m[3])
{
    m->m2 += cross_section_m2;
    for (int a = 0; a < 3; a++) {
        m->first[a] += cross_section_m2 * at_m[a];
        m->second[a] += cross_section_m2 * (at_m[a] * at_m[a] + cell_m[a] * cell_m[a] / 12.0);
    }
}

static moments moments_of(const blocks *b, const int from[3])
{
    const wk_volume_desc *desc = b->desc;
    const int *size = desc->size;
    moments m = {0};
    for (int k = from[2]; k < from[2] + b->cells[2] && k < size[2]; k++) {
        for (int j = from[1]; j < from[1] + b->cells[1] && j < size[1]; j++) {
            const float *row = desc->extinction_per_m + ((size_t)k * size[1] + j) * size[0];
            for (int i = from[0]; i < from[0] + b->cells[0] && i < size[0]; i++) {
                if (row[i] == 0.0f)
                    continue;
                const double cell_m[3] = {desc->cell_m[0], desc->cell_m[1],
                                          wk_volume_face_m(desc, k + 1) -
                                              wk_volume_face_m(desc, k)};
                const double at_m[3] = {(i - from[0]) * cell_m[0], (j - from[1]) * cell_m[1],
                                        wk_volume_level_m(desc, k) -
                                            wk_volume_level_m(desc, from[2])};
                add_cell(&m, row[i] * cell_m[0] * cell_m[1] * cell_m[2], at_m, cell_m);
            }
        }
    }
    return m;
}

/* Its radius is the longest side of an even box with the same spread. Full blocks then overlap
 * enough to leave a ripple of 1.4% along each axis, and those at a cloud's edge stay sharp. */
static wk_cloud_particle particle_of(const blocks *b, const int from[3], const moments *m)
{
    wk_cloud_particle p = {.density_per_m = 1.0f, .colour = {1.0f, 1.0f, 1.0f}};
    double variance_m2 = 0.0;
    for (int a = 0; a < 3; a++) {
        const double mean_m = m->first[a] / m->m2;
        const double origin_m = a < 2 ? b->desc->corner_m[a] + (from[a] + 0.5) * b->desc->cell_m[a]
                                      : wk_volume_level_m(b->desc, from[a]);
        p.centre_m[a] = (float)(origin_m + mean_m);
        variance_m2 = fmax(variance_m2, m->second[a] / m->m2 - mean_m * mean_m);
    }
    p.radius_m = (float)wk_clamp(sqrt(12.0 * variance_m2), WK_PARTICLE_MIN_RADIUS_M,
                                 WK_PARTICLE_MAX_RADIUS_M);
    p.density_per_m = (float)fmin(m->m2 / wk_particle_cross_section_m2(&p), WK_VOLUME_MAX_PER_M);
    return p;
}

/* Returns how many there are, or most + 1. Each one's cloud is for now its column of blocks. */
static int make_particles(const blocks *b, wk_cloud_particle *particles, int most)
{
    const int columns = b->size[0] * b->size[1];
    int count = 0;
    for (int block = 0; block < columns * b->size[2]; block++) {
        const int column = block % columns;
        const int from[3] = {column % b->size[0] * b->cells[0], column / b->size[0] * b->cells[1],
                             block / columns * b->cells[2]};
        const moments m = moments_of(b, from);
        if (m.m2 == 0.0)
            continue;
        if (count == most)
            return most + 1;
        particles[count] = particle_of(b, from, &m);
        particles[count++].cloud = column;
    }
    return count;
}

static void name_cloud(const blocks *b, int start, int name, int *queue)
{
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int row = b->size[0], origin[2] = {start % row, start / row};
    int count = 0;
    b->clouds[queue[count++] = start] = name;
    for (int next = 0; next < count; next++) {
        for (int s = 0; s < 4; s++) {
            const int at[2] = {queue[next] % row + steps[s][0], queue[next] / row + steps[s][1]};
            bool is_near = true;
            for (int a = 0; a < 2; a++)
                is_near &=
                    at[a] >= 0 && at[a] < b->size[a] &&
                    abs(at[a] - origin[a]) * b->cells[a] * b->desc->cell_m[a] <= CLOUD_REACH_M;
            if (is_near && b->clouds[at[1] * row + at[0]] == UNNAMED)
                b->clouds[queue[count++] = at[1] * row + at[0]] = name;
        }
    }
}

/* Columns that touch belong to one cloud. */
static bool name_clouds(blocks *b, wk_cloud_particle *particles, int count)
{
    const int columns = b->size[0] * b->size[1];
    b->clouds = calloc(2 * (size_t)columns, sizeof *b->clouds);
    if (!b->clouds)
        return false;
    for (int c = 0; c < columns; c++)
        b->clouds[c] = CLEAR;
    for (int i = 0; i < count; i++)
        b->clouds[particles[i].cloud] = UNNAMED;
    for (int c = 0, name = 0; c < columns; c++)
        if (b->clouds[c] == UNNAMED)
            name_cloud(b, c, name++, b->clouds + columns);
    for (int i = 0; i < count; i++)
        particles[i].cloud = b->clouds[particles[i].cloud];
    free(b->clouds);
    return true;
}

/* No smaller side could meet the count, even if every block were full. */
static double least_side_m(const wk_volume *volume, int most)
{
    const wk_volume_desc *desc = &volume->desc;
    const size_t cells = wk_volume_cell_count(desc->size);
    size_t cloudy = 0;
    for (size_t i = 0; i < cells; i++)
        cloudy += desc->extinction_per_m[i] > 0.0f;
    const double cell_m3 = desc->cell_m[0] * desc->cell_m[1] * desc->cell_m[2];
    return fmax(fmax(desc->cell_m[0], desc->cell_m[1]), cbrt((double)cloudy * cell_m3 / most));
}

wk_status wk_particle_cloud_from_volume(const wk_volume *volume, int most_count,
                                        wk_particle_cloud **out, wk_error *err)
{
    *out = NULL;
    WK_TRY(wk_particle_cloud_check_count(most_count, err));
    const wk_volume_desc *from = &volume->desc;
    const int most = most_count ? most_count : USUAL_COUNT;
    wk_cloud_particle *particles = malloc(sizeof *particles * (size_t)most);
    if (!particles)
        return WK_FAIL_MEMORY(err);
    double side_m = least_side_m(volume, most);
    blocks b = blocks_of(from, side_m);
    int count;
    while ((count = make_particles(&b, particles, most)) > most) {
        side_m = fmax(1.2 * side_m, side_m + fmin(from->cell_m[0], from->cell_m[1]));
        b = blocks_of(from, side_m);
    }
    if (!name_clouds(&b, particles, count)) {
        free(particles);
        return WK_FAIL_MEMORY(err);
    }
    const wk_particle_cloud_desc desc = {.count = count, .radius_um = from->radius_um};
    return wk_particle_cloud_adopt(&desc, particles, out, err);
}
