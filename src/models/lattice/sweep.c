/* The order in which a step visits the lattice. Compiled once for each instruction set (WK_SWEEP).
 *
 * Each band of y is swept in slabs of a few levels. A slice of the slab is forced into a ring just
 * before the slice behind it is carried, so the fields pass through memory once in a step. */
#include "device/cpu/denormals.h"
#include "models/lattice/carry.h"
#include "models/lattice/force.h"

typedef struct slab {
    const wk_lattice *lattice;
    int band;
    int first, end; /* levels */
} slab;

static forced_block *edge_row(const wk_lattice *lattice, int index, bool is_last, int z)
{
    const band *owner = &lattice->bands[wrapped(index, lattice->band_count)];
    return owner->edges + (size_t)(is_last * lattice->desc.size[2] + z) * row_blocks(lattice) + 1;
}

/* For y and z in the slab, or one beyond. */
static forced_block *forced_row(const slab *s, int y, int z)
{
    const wk_lattice *lattice = s->lattice;
    const band *own = &lattice->bands[s->band];
    if (y <= own->first)
        return edge_row(lattice, s->band - (y < own->first), y < own->first, z);
    if (y >= own->end - 1)
        return edge_row(lattice, s->band + (y == own->end), y < own->end, z);
    const int row = y % 3 * (lattice->slab_levels + 2) + z - s->first + 1;
    return own->ring + (size_t)row * row_blocks(lattice) + 1;
}

static void carry_at(const slab *s, int y, int z)
{
    senders from;
    UNROLLED
    for (int k = 0; k < 9; k++)
        from.rows[k / 3][k % 3] =
            forced_row(s, y + k % 3 - 1, within(z + k / 3 - 1, s->lattice->desc.size[2]));
    carry_row(s->lattice, from, y, z, s->lattice->bands[s->band].arrivals + 1);
}

static void advance_slab(const slab *s)
{
    const band *own = &s->lattice->bands[s->band];
    const int levels = s->lattice->desc.size[2];
    for (int y = own->first; y < own->end; y++)
        for (int z = s->first - 1; z <= s->end; z++) {
            if (y + 1 < own->end - 1 && z >= 0 && z < levels)
                force_row(s->lattice, y + 1, z, forced_row(s, y + 1, z));
            if (z > s->first)
                carry_at(s, y, z - 1);
        }
}

static void force_edges(void *context, int index)
{
    const wk_lattice *lattice = context;
    const band *own = &lattice->bands[index];
    const unsigned mode = wk_flush_denormals();
    for (int z = 0; z < lattice->desc.size[2]; z++) {
        force_row(lattice, own->first, z, edge_row(lattice, index, false, z));
        force_row(lattice, own->end - 1, z, edge_row(lattice, index, true, z));
    }
    wk_restore_denormals(mode);
}

static void advance(void *context, int index)
{
    const wk_lattice *lattice = context;
    (void)launch; /* comes with the vectors, for kernels */
    const int levels = lattice->desc.size[2];
    const unsigned mode = wk_flush_denormals();
    for (int z = 0; z < levels; z += lattice->slab_levels) {
        const int end = z + lattice->slab_levels;
        advance_slab(&(slab){lattice, index, z, end < levels ? end : levels});
    }
    wk_restore_denormals(mode);
}

const wk_lattice_sweep WK_SWEEP = {force_edges, advance};
