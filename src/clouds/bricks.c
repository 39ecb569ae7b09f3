#include "clouds/bricks.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "clouds/clearance.h"
#include "clouds/detail.h"
#include "clouds/tint.h"
#include "volumes/particle_cloud.h"

#include <stdlib.h>
#include <string.h>

#define BRICK_NODES (BRICK_ROW * BRICK_ROW * BRICK_ROW)

/* Stands for the period of a single cell, along which nothing changes. */
#define ENDLESS_CELL_M 1e6

/* A ray bends by less than 1% of this, in as much. */
#define MOST_RADIUS_M 20e3f

/* About where the standard atmosphere reaches -30 C, and towers glaciate. */
#define ICE_M 7000.0

/* Beyond this, floats would lose the finest lobes. */
#define LOBES_REPEAT_M 1e6

typedef union word {
    int32_t whole;
    uint32_t bits;
    float real;
} word;

typedef struct packer {
    word *words; /* room for the whole buffer, of which only what is used gets touched */
    size_t used;
    wk_box_axis axes[3];
    wk_detail detail; /* of the volume in hand; its arrays are NULL if it has none */
    float most_per_m; /* in its bricks */
} packer;

/* Nodes go on past the cells: the first beyond each face mirrors the outermost centre in it. */
static double node_altitude_m(const wk_volume_use *use, int node)
{
    const wk_volume_desc *desc = &use->data->desc;
    const int levels = desc->size[2], level = (int)wk_clamp(node - 1, 0, levels - 1);
    const double level_m = wk_volume_level_m(desc, level);
    const double face_m = wk_volume_face_m(desc, node == 0 ? 0 : levels);
    return wk_volume_placed_m(use, level_m + 2.0 * abs(node - 1 - level) * (face_m - level_m));
}

static void bound_for_the_eye(wk_volume_grid *grid)
{
    for (int corner = 0; corner < 4; corner++) {
        float at_m[2];
        for (int a = 0; a < 2; a++)
            at_m[a] = ((corner >> a & 1 ? grid->to_node : grid->from_node)[a] - grid->eye_node[a]) *
                      grid->cell_m[a];
        const float turned_m[2] = {at_m[0] * grid->x_axis[0] - at_m[1] * grid->x_axis[1],
                                   at_m[0] * grid->x_axis[1] + at_m[1] * grid->x_axis[0]};
        for (int a = 0; a < 2; a++) {
            grid->low_m[a] = corner ? fminf(grid->low_m[a], turned_m[a]) : turned_m[a];
            grid->high_m[a] = corner ? fmaxf(grid->high_m[a], turned_m[a]) : turned_m[a];
        }
    }
}

static wk_volume_grid lay_out(const wk_volume_use *use, const wk_world *world,
                              const wk_footprint *view)
{
    const wk_place anchor = {world->anchor_lat_deg, world->anchor_lon_deg};
    const wk_place place = {use->lat_deg, use->lon_deg};
    const wk_offset origin = wk_project(anchor, place);
    const double turn = (use->turn_deg + wk_plane_turn_deg(anchor, place)) * WK_RAD_PER_DEG;
    const double east_m = view->eye_x_m - origin.east_m, north_m = view->eye_y_m - origin.north_m;
    const double eye_m[2] = {east_m * cos(turn) - north_m * sin(turn),
                             east_m * sin(turn) + north_m * cos(turn)};
    wk_volume_grid grid = {
        .is_periodic = use->is_periodic,
        .x_axis = {(float)cos(turn), (float)-sin(turn)},
        .eye_in_lobes_m = {[2] = (float)remainder(-use->drift_m[2], LOBES_REPEAT_M)},
        .floor_m = (float)node_altitude_m(use, 0)};
    for (int a = 0; a < 3; a++) {
        const int cells = use->data->desc.size[a];
        const bool is_endless = a < 2 && use->is_periodic && cells == 1;
        grid.cell_m[a] = (float)(is_endless ? ENDLESS_CELL_M : use->cell_m[a]);
        grid.cells_per_m[a] = 1.0f / grid.cell_m[a];
        grid.bricks[a] = cells / BRICK + 1;
        if (a == 2)
            break;
        double eye_cells = is_endless ? 0.5 : (eye_m[a] - use->corner_m[a]) / use->cell_m[a];
        grid.eye_in_lobes_m[a] = (float)remainder(eye_m[a] - use->drift_m[a], LOBES_REPEAT_M);
        double from = 0.5, to = cells + 0.5;
        if (use->is_periodic) {
            eye_cells -= cells * floor(eye_cells / cells);
        } else {
            from = fmax(from, use->data->first[a] - use->has_detail);
            to = fmin(to, use->data->last[a] + 2 + use->has_detail);
        }
        grid.eye_node[a] = (float)(eye_cells + 0.5);
        grid.from_node[a] = (float)from;
        grid.to_node[a] = (float)to;
    }
    bound_for_the_eye(&grid);
    return grid;
}

static void shape_layer(wk_cloud_layer *layer, const wk_volume_use *use)
{
    const wk_volume *data = use->data;
    double slab_m[2];
    wk_volume_slab_m(use, slab_m);
    layer->form = FORM_VOLUME;
    layer->bottom_m = (float)slab_m[0];
    layer->top_m = (float)slab_m[1];
    layer->base_m = layer->bottom_m;
    layer->depth_m = layer->top_m - layer->bottom_m;
    layer->extinction_per_m = (float)(use->density * data->mean_per_m);
    layer->least_rise_m = fminf(layer->depth_m / 6.0f, 400.0f);
    layer->lean = 0.0f;
    layer->lobe_m =
        (float)fmin(3.0 * cbrt(use->cell_m[0] * use->cell_m[1] * use->cell_m[2]), 500.0);
}

/* Heaps bulge, decks less so, and ice not at all. */
static float firmness_of(wk_genus genus)
{
    if (genus == WK_CUMULUS || genus == WK_CUMULONIMBUS)
        return 1.0f;
    return genus == WK_STRATOCUMULUS || genus == WK_ALTOCUMULUS ? 0.7f : 0.0f;
}

static wk_status add_detail(const wk_layer *layer, wk_detail *detail, wk_volume_grid *grid,
                            wk_error *err)
{
    WK_TRY(wk_detail_prepare(&layer->volume, detail, err));
    grid->lobe_m = (float)detail->lobe_m;
    grid->base_m = (float)detail->base_m;
    grid->firming_per_m = (float)(1.0 / detail->firming_m);
    grid->ice_m = (float)fmax(ICE_M, detail->base_m + 3.0 * detail->firming_m);
    grid->firmness = firmness_of(layer->genus);
    return WK_OK;
}

static wk_status take(packer *p, size_t count, int *first, wk_error *err)
{
    if (count > WK_BUFFER_MAX_WORDS - p->used)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the volumes of --cloud are too large; expected at most 20 million "
                       "cells in or beside cloud");
    *first = (int)p->used;
    p->used += count;
    return WK_OK;
}

/* Returns the largest. */
static float read_brick(const wk_volume_use *use, const float *cells, const int brick[3],
                        float values[BRICK_NODES])
{
    const int *size = use->data->desc.size;
    size_t offsets[3][BRICK_ROW], stride = 1;
    for (int a = 0; a < 3; stride *= (size_t)size[a++]) {
        const bool wraps = a < 2 && use->is_periodic;
        for (int n = 0; n < BRICK_ROW; n++) {
            int cell = brick[a] * BRICK + n - 1;
            if (cell < 0 || cell >= size[a])
                cell = (cell < 0) == wraps ? size[a] - 1 : 0;
            offsets[a][n] = cell * stride;
        }
    }
    float most = 0.0f;
    for (int row = 0; row < BRICK_ROW * BRICK_ROW; row++) {
        const float *from = cells + offsets[2][row / BRICK_ROW] + offsets[1][row % BRICK_ROW];
        float row_most = 0.0f;
        for (int i = 0; i < BRICK_ROW; i++, values++) {
            *values = from[offsets[0][i]];
            row_most = wk_larger(*values, row_most);
        }
        most = wk_larger(row_most, most);
    }
    return most;
}

/* Returns the largest extinction in the brick. If that is 0, there are no codes. */
static float encode_brick(const wk_volume_use *use, const wk_detail *detail, const int brick[3],
                          uint32_t codes[BRICK_NODES])
{
    float values[BRICK_NODES], shares[BRICK_NODES];
    if (detail->shares && read_brick(use, detail->shares, brick, shares) == 0.0f)
        return 0.0f;
    const float *cells = detail->shares ? detail->solid_per_m : use->data->extinction_per_m;
    const float most = read_brick(use, cells, brick, values);
    if (most > 0.0f && detail->shares)
        for (int n = 0; n < BRICK_NODES; n++)
            codes[n] = (uint32_t)((int)(values[n] / most * 255.0f + 0.5f) << 8 |
                                  (int)(shares[n] * 255.0f + 0.5f));
    else if (most > 0.0f)
        for (int n = 0; n < BRICK_NODES; n++)
            codes[n] = (uint32_t)(int)(values[n] / most * 65535.0f + 0.5f);
    return most;
}

static void write_brick(const uint32_t codes[BRICK_NODES], word *to)
{
    for (int k = 0; k < BRICK_ROW; k++) {
        const uint32_t *plane = codes + k * BRICK_ROW * BRICK_ROW;
        for (int n = 0; n < BRICK_PLANE; n++)
            to++->bits = plane[n] | plane[n + BRICK_ROW] << 16;
    }
}

static void describe_boxes(const wk_volume_use *use, const wk_volume_grid *grid,
                           wk_box_axis axes[3])
{
    for (int a = 0; a < 3; a++) {
        axes[a].count = grid->bricks[a];
        axes[a].period_m =
            a < 2 && use->is_periodic ? (double)use->data->desc.size[a] * grid->cell_m[a] : 0.0;
        for (int b = 0; b <= grid->bricks[a]; b++)
            axes[a].faces_m[b] =
                a < 2 ? (double)b * BRICK * grid->cell_m[a] : node_altitude_m(use, b * BRICK);
    }
}

static wk_status pack_bricks(packer *p, const wk_volume_use *use, wk_volume_grid *grid,
                             float *squares_m2, wk_error *err)
{
    const int *bricks = grid->bricks, count = (int)wk_volume_cell_count(bricks);
    WK_TRY(take(p, 2 * (size_t)count, &grid->table_first, err));
    word *table = p->words + grid->table_first;
    for (int b = 0; b < count; b++) {
        uint32_t codes[BRICK_NODES] = {0};
        const int brick[3] = {b % bricks[0], b / bricks[0] % bricks[1], b / bricks[0] / bricks[1]};
        const float most = encode_brick(use, &p->detail, brick, codes);
        squares_m2[b] = most > 0.0f ? 0.0f : INFINITY;
        if (most > 0.0f) {
            WK_TRY(take(p, BRICK_WORDS, &table[2 * b].whole, err));
            write_brick(codes, p->words + table[2 * b].whole);
            table[2 * b + 1].real = (float)(most * use->density);
            p->most_per_m = fmaxf(p->most_per_m, table[2 * b + 1].real);
        }
    }
    describe_boxes(use, grid, p->axes);
    wk_measure_clearance(p->axes, squares_m2);
    for (int b = 0; b < count; b++)
        if (table[2 * b].whole == 0)
            table[2 * b + 1].real = -0.99f * fminf(sqrtf(squares_m2[b]), MOST_RADIUS_M);
    return WK_OK;
}

/* Bins are lower than any cell, so at most one node lies in each. */
static wk_status pack_levels(packer *p, const wk_volume_use *use, wk_volume_grid *grid,
                             wk_error *err)
{
    const int nodes = grid->bricks[2] * BRICK + 2;
    WK_TRY(take(p, (size_t)nodes, &grid->levels_first, err));
    word *levels = p->words + grid->levels_first;
    double bin_m = INFINITY;
    for (int n = 0; n < nodes; n++) {
        levels[n].real = (float)node_altitude_m(use, n);
        bin_m = fmin(bin_m, 0.9 * (node_altitude_m(use, n + 1) - node_altitude_m(use, n)));
    }
    const int last = use->data->desc.size[2];
    const int bins = (int)((node_altitude_m(use, last + 1) - grid->floor_m) / bin_m) + 2;
    WK_TRY(take(p, (size_t)bins, &grid->bins_first, err));
    grid->bins_per_m = (float)(1.0 / bin_m);
    for (int bin = 0, node = 0; bin < bins; bin++) {
        node += node < last && levels[node + 1].real <= grid->floor_m + bin * bin_m;
        p->words[grid->bins_first + bin].whole = node;
    }
    return WK_OK;
}

static wk_status pack_tint(packer *p, const wk_volume_use *use, wk_volume_grid *grid, wk_error *err)
{
    WK_TRY(take(p, wk_tint_words(use), &grid->tint_first, err));
    return wk_tint_fill(use, &p->words[grid->tint_first].bits, err);
}

static wk_status pack(packer *p, const wk_volume_use *use, wk_volume_grid *grid, wk_error *err)
{
    if (!p->words) {
        /* Empty bricks all read the zeros at the start. */
        p->words = calloc(WK_BUFFER_MAX_WORDS, sizeof(word));
        p->used = BRICK_WORDS;
    }
    float *squares_m2 = malloc(sizeof(float) * wk_volume_cell_count(grid->bricks));
    wk_status status =
        p->words && squares_m2 ? pack_bricks(p, use, grid, squares_m2, err) : WK_FAIL_MEMORY(err);
    free(squares_m2);
    if (status == WK_OK && use->data->desc.levels_m)
        status = pack_levels(p, use, grid, err);
    if (status == WK_OK && wk_volume_is_tinted(use))
        status = pack_tint(p, use, grid, err);
    return status;
}

void wk_bricks_move(wk_volume_grid *grid, const wk_volume_use *use, const wk_world *world,
                    const wk_footprint *view)
{
    const wk_volume_grid moved = lay_out(use, world, view);
    memcpy(grid->x_axis, moved.x_axis, sizeof moved.x_axis);
    memcpy(grid->eye_node, moved.eye_node, sizeof moved.eye_node);
    memcpy(grid->eye_in_lobes_m, moved.eye_in_lobes_m, sizeof moved.eye_in_lobes_m);
    memcpy(grid->low_m, moved.low_m, sizeof moved.low_m);
    memcpy(grid->high_m, moved.high_m, sizeof moved.high_m);
}

/* The bricks depend neither on where the eye is nor on how far they have drifted. */
static uint64_t hash_layer(uint64_t key, const wk_layer *layer, int index)
{
    const wk_volume_use *use = &layer->volume;
    const double numbers[] = {index,        layer->genus,     use->corner_m[2],
                              use->density, use->is_periodic, use->has_detail};
    const uint64_t cells = wk_volume_fingerprint(use->data);
    key = WK_HASH(WK_HASH(WK_HASH(key, cells), numbers), use->cell_m);
    if (!wk_volume_is_tinted(use))
        return key;
    return WK_HASH(WK_HASH(key, use->particles->digest), use->data->desc.corner_m);
}

typedef struct packed {
    wk_volume_grid grid;
    float most_per_m;
} packed;

static wk_status pack_layers(wk_device *device, const wk_world *world, const wk_footprint *view,
                             packed out[WK_MAX_LAYERS], wk_error *err)
{
    packer p = {0};
    wk_status status = WK_OK;
    for (int i = 0; i < world->weather.layer_count && status == WK_OK; i++) {
        const wk_volume_use *use = &world->weather.layers[i].volume;
        if (!use->data)
            continue;
        out[i].grid = lay_out(use, world, view);
        p.most_per_m = 0.0f;
        if (use->has_detail)
            status = add_detail(&world->weather.layers[i], &p.detail, &out[i].grid, err);
        if (status == WK_OK)
            status = pack(&p, use, &out[i].grid, err);
        out[i].most_per_m = p.most_per_m;
        free(p.detail.shares);
        free(p.detail.solid_per_m);
        p.detail = (wk_detail){0};
    }
    if (status == WK_OK) {
        wk_device_reserve(device, WK_BUFFER_cloud_volumes, p.used);
        wk_device_write(device, WK_BUFFER_cloud_volumes, 0, p.used, p.words);
    }
    free(p.words);
    return status;
}

wk_status wk_bricks_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                          wk_medium_params *medium, wk_error *err)
{
    const wk_layer *layers = world->weather.layers;
    uint64_t key = WK_HASH_START;
    for (int i = 0; i < world->weather.layer_count; i++)
        key = layers[i].volume.data ? hash_layer(key, &layers[i], i) : key;
    if (key == WK_HASH_START)
        return WK_OK;
    packed all[WK_MAX_LAYERS] = {0};
    if (!wk_device_recall(device, WK_BUFFER_cloud_volumes, key, all, sizeof all)) {
        WK_TRY(pack_layers(device, world, view, all, err));
        wk_device_remember(device, WK_BUFFER_cloud_volumes, key, all, sizeof all);
    }
    for (int i = 0; i < world->weather.layer_count; i++) {
        if (!layers[i].volume.data)
            continue;
        wk_cloud_layer *layer = &medium->layers[i];
        layer->volume = all[i].grid;
        layer->most_per_m = all[i].most_per_m;
        wk_bricks_move(&layer->volume, &layers[i].volume, world, view);
        shape_layer(layer, &layers[i].volume);
    }
    return WK_OK;
}
