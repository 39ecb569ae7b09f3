/* A lattice's memory: making, reading, saving and restoring it. */
#include "base/error.h"
#include "device/cpu/pages.h"
#include "models/lattice/grid.h"

#include <stdlib.h>
#include <string.h>

/* Six slices of a slab are in use at once, and should stay in a core's own cache. */
#define SLICE_BYTES (128 << 10)
#define LEAST_SLAB_LEVELS 8
#define LEAST_BAND_ROWS 4

static void *allocate(size_t bytes)
{
    void *memory = wk_allocate_pages(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static void divide_work(wk_lattice *lattice)
{
    const int *size = lattice->desc.size;
    const int fitting = SLICE_BYTES / (int)(row_blocks(lattice) * sizeof(block));
    const int most = fitting > LEAST_SLAB_LEVELS ? fitting : LEAST_SLAB_LEVELS;
    const int slabs = (size[2] + most - 1) / most;
    lattice->slab_levels = (size[2] + slabs - 1) / slabs;
    const int threads = wk_pool_threads(lattice->pool), room = size[1] / LEAST_BAND_ROWS;
    lattice->band_count = threads < room ? threads : room;
}

static bool allocate_bands(wk_lattice *lattice)
{
    const int *size = lattice->desc.size;
    const size_t row_bytes = row_blocks(lattice) * sizeof(forced_block);
    lattice->bands = calloc((size_t)lattice->band_count, sizeof(band));
    for (int i = 0; lattice->bands && i < lattice->band_count; i++) {
        band *b = &lattice->bands[i];
        b->first = size[1] * i / lattice->band_count;
        b->end = size[1] * (i + 1) / lattice->band_count;
        b->edges = allocate(row_bytes * 2 * (size_t)size[2]);
        b->ring = allocate(row_bytes * 3 * ((size_t)lattice->slab_levels + 2));
        b->arrivals = allocate(row_blocks(lattice) * sizeof(block));
        if (!b->edges || !b->ring || !b->arrivals)
            return false;
    }
    return lattice->bands != NULL;
}

static bool allocate_fields(wk_lattice *lattice)
{
    const size_t rows = (size_t)lattice->desc.size[1], levels = (size_t)lattice->desc.size[2];
    const size_t row_bytes = (size_t)lattice->length * sizeof(strips);
    lattice->blocks =
        allocate(rows * (levels + SPARE_LEVELS) * row_blocks(lattice) * sizeof(block));
    lattice->sources = allocate(rows * row_bytes);
    lattice->eddies = allocate(row_bytes * WK_EDDY_ROWS * WK_EDDY_LEVELS);
    lattice->totals = allocate(rows * levels * sizeof(row_totals));
    return lattice->blocks && lattice->sources && lattice->eddies && lattice->totals;
}

static void deal_row(const wk_lattice *lattice, const float *values, strips *row)
{
    for (int lane = 0; lane < STRIPS; lane++)
        for (int i = 0; i < lattice->length; i++)
            row[i].lane[lane] = *values++;
}

static void make_eddies(wk_lattice *lattice)
{
    for (int row = 0; row < WK_EDDY_ROWS * WK_EDDY_LEVELS; row++) {
        float values[WK_LATTICE_MAX_SIDE];
        wk_eddies_along(lattice->desc.seed, row, lattice->desc.size[0], values);
        deal_row(lattice, values, lattice->eddies + row * lattice->length);
    }
}

wk_status wk_lattice_create(const wk_lattice_desc *desc, wk_pool *pool, wk_lattice **out,
                            wk_error *err)
{
    *out = NULL;
    wk_isa isa;
    WK_TRY(wk_lattice_check(desc, err));
    WK_TRY(wk_isa_choose(&isa, err));
    wk_lattice *lattice = calloc(1, sizeof *lattice);
    if (!lattice)
        return WK_FAIL_MEMORY(err);
    lattice->desc = *desc;
    lattice->pool = pool;
    lattice->isa = isa;
    lattice->length = desc->size[0] / STRIPS;
    divide_work(lattice);
    if (!allocate_fields(lattice) || !allocate_bands(lattice)) {
        wk_lattice_destroy(lattice);
        return WK_FAIL_MEMORY(err);
    }
    make_eddies(lattice);
    wk_lattice_start(lattice);
    *out = lattice;
    return WK_OK;
}

void wk_lattice_destroy(wk_lattice *lattice)
{
    if (!lattice)
        return;
    for (int i = 0; lattice->bands && i < lattice->band_count; i++) {
        free(lattice->bands[i].edges);
        free(lattice->bands[i].ring);
        free(lattice->bands[i].arrivals);
    }
    free(lattice->bands);
    free(lattice->blocks);
    free(lattice->sources);
    free(lattice->eddies);
    free(lattice->totals);
    free(lattice);
}

int64_t wk_lattice_steps(const wk_lattice *lattice)
{
    return lattice->progress.steps;
}

void wk_lattice_read(const wk_lattice *lattice, wk_lattice_field field, int y, int z, float *row)
{
    const block *from = row_at(lattice, lattice->progress.steps, y, z);
    const bool is_water = field == WK_LATTICE_VAPOUR || field == WK_LATTICE_DROPLETS;
    const float scale = is_water ? (float)lattice->progress.water_scale : 1.0f;
    for (int i = 0; i < lattice->length; i++)
        for (int lane = 0; lane < STRIPS; lane++)
            row[lane * lattice->length + i] = from[i].of[field].lane[lane] * scale;
}

void wk_lattice_set_sources(wk_lattice *lattice, const float *strengths)
{
    for (int y = 0; y < lattice->desc.size[1]; y++)
        deal_row(lattice, strengths + y * lattice->desc.size[0],
                 lattice->sources + y * lattice->length);
}

static size_t row_bytes(const wk_lattice *lattice)
{
    return (size_t)lattice->length * sizeof(block);
}

size_t wk_lattice_saved_size(const wk_lattice *lattice)
{
    const int *size = lattice->desc.size;
    return sizeof lattice->progress + row_bytes(lattice) * (size_t)size[1] * (size_t)size[2];
}

void wk_lattice_save(const wk_lattice *lattice, void *bytes)
{
    memcpy(bytes, &lattice->progress, sizeof lattice->progress);
    char *to = (char *)bytes + sizeof lattice->progress;
    for (int y = 0; y < lattice->desc.size[1]; y++)
        for (int z = 0; z < lattice->desc.size[2]; z++, to += row_bytes(lattice))
            memcpy(to, row_at(lattice, lattice->progress.steps, y, z), row_bytes(lattice));
}

void wk_lattice_restore(wk_lattice *lattice, const void *bytes)
{
    memcpy(&lattice->progress, bytes, sizeof lattice->progress);
    lattice->progress.steps &= INT64_MAX / 2; /* whatever a damaged file says */
    const char *from = (const char *)bytes + sizeof lattice->progress;
    for (int y = 0; y < lattice->desc.size[1]; y++)
        for (int z = 0; z < lattice->desc.size[2]; z++, from += row_bytes(lattice)) {
            block *row = row_at(lattice, lattice->progress.steps, y, z);
            memcpy(row, from, row_bytes(lattice));
            fill_ghosts(row, lattice->length);
        }
}
