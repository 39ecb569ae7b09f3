#include "terrain/scroll.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define WIDEST_BLOCK_M 16384.0

/* Room for this many more points each way, so that a camera that turns seldom outgrows it. */
#define SPARE_POINTS 128

typedef struct {
    long column, row;
    bool is_filled;
    float heights_m[];
} block;

int wk_block_side(double cell_m)
{
    return (int)wk_clamp(WIDEST_BLOCK_M / cell_m, 1.0, WK_BLOCK_SIDE);
}

static size_t slot_bytes(int side)
{
    return roundup(sizeof(block) + sizeof(float) * side * side, sizeof(block));
}

static long modulo(long value, long period)
{
    return (value % period + period) % period;
}

/* A level is given its room when it is read again, so a still picture keeps nothing. */
static wk_status make_room(wk_scroll_level *level, const wk_grid *grid, int side, wk_error *err)
{
    const bool is_known = level->slots && level->lattice.cell_m == grid->cell_m &&
                          level->lattice.anchor_lat_deg == grid->anchor_lat_deg &&
                          level->lattice.anchor_lon_deg == grid->anchor_lon_deg;
    const int needed = MAX(grid->columns, grid->rows) / side + 2;
    if (is_known && level->side >= needed)
        return WK_OK;
    free(level->slots);
    level->lattice = *grid;
    level->side = is_known ? needed + SPARE_POINTS / side : 1;
    level->slots = calloc((size_t)level->side * level->side, slot_bytes(side));
    return level->slots ? WK_OK : WK_FAIL_MEMORY(err);
}

/* x and y are those of the block's first point in the grid. */
static void copy_block(const block *from, int side, int x, int y, const wk_grid *grid,
                       float *heights_m)
{
    const int left = MAX(x, 0), right = MIN(x + side, grid->columns);
    for (int row = MAX(y, 0); row < MIN(y + side, grid->rows); row++)
        memcpy(heights_m + (size_t)row * grid->columns + left,
               from->heights_m + (row - y) * side + (left - x), sizeof(float) * (right - left));
}

wk_status wk_scroll_read(wk_scroll *scroll,
                         wk_status (*read)(void *, const wk_grid *, float *, wk_error *),
                         void *user, const wk_grid *grid, float *heights_m, wk_error *err)
{
    const int side = wk_block_side(grid->cell_m);
    wk_scroll_level *level = &scroll->levels[modulo(ilogb(grid->cell_m), WK_COUNT(scroll->levels))];
    WK_TRY(make_room(level, grid, side, err));
    const long left = lround(grid->x_m / grid->cell_m), bottom = lround(grid->y_m / grid->cell_m);
    for (int y = (int)-modulo(bottom, side); y < grid->rows; y += side) {
        for (int x = (int)-modulo(left, side); x < grid->columns; x += side) {
            const long column = (left + x) / side, row = (bottom + y) / side;
            const long index = modulo(row, level->side) * level->side + modulo(column, level->side);
            block *slot = (void *)(level->slots + index * slot_bytes(side));
            if (!slot->is_filled || slot->column != column || slot->row != row) {
                wk_grid part = *grid;
                part.x_m = (double)(left + x) * grid->cell_m;
                part.y_m = (double)(bottom + y) * grid->cell_m;
                part.columns = part.rows = side;
                slot->is_filled = false;
                WK_TRY(read(user, &part, slot->heights_m, err));
                slot->column = column;
                slot->row = row;
                slot->is_filled = true;
            }
            copy_block(slot, side, x, y, grid, heights_m);
        }
    }
    return WK_OK;
}

void wk_scroll_free(wk_scroll *scroll)
{
    for (int i = 0; i < WK_COUNT(scroll->levels); i++)
        free(scroll->levels[i].slots);
    *scroll = (wk_scroll){0};
}
