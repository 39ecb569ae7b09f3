#include "map/shapes.h"

#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"

#include <string.h>

#define RUN_EDGES 12
#define SORTING_CELL_M 8.0
#define SORTING_BITS 20

typedef struct {
    uint64_t key; /* its turn to be painted, and then its place along a Z-order curve */
    size_t first;
} entry;

static const int32_t styles[] = {
    [WK_FINISH_TINT] = 0,
    [WK_FINISH_OPEN] = STYLE_CLEARS,
    [WK_FINISH_WOOD] = STYLE_WOOD,
    [WK_FINISH_WATER] = STYLE_CLEARS | STYLE_WATER,
    [WK_FINISH_PAVED] = STYLE_CLEARS | STYLE_PAVED,
    [WK_FINISH_MARKED] = STYLE_CLEARS | STYLE_PAVED | STYLE_MARKED,
};

void wk_feature_box_m(const wk_feature *feature, double box_m[4])
{
    box_m[BOX_WEST] = box_m[BOX_SOUTH] = INFINITY;
    box_m[BOX_EAST] = box_m[BOX_NORTH] = -INFINITY;
    for (int i = 0; i < 2 * feature->part_ends[feature->part_count - 1]; i++) {
        box_m[BOX_WEST + i % 2] = fmin(box_m[BOX_WEST + i % 2], feature->points_m[i]);
        box_m[BOX_EAST + i % 2] = fmax(box_m[BOX_EAST + i % 2], feature->points_m[i]);
    }
}

static void open_box(wk_word *box, int count)
{
    box[BOX_WEST].number = box[BOX_SOUTH].number = INFINITY;
    box[BOX_EAST].number = box[BOX_NORTH].number = -INFINITY;
    box[BOX_COUNT].whole = count;
}

static void enclose(wk_word *box, const wk_word *low, const wk_word *high, float margin_m)
{
    for (int k = 0; k < 2; k++) {
        box[BOX_WEST + k].number = fminf(box[BOX_WEST + k].number, low[k].number - margin_m);
        box[BOX_EAST + k].number = fmaxf(box[BOX_EAST + k].number, high[k].number + margin_m);
    }
}

/* Gives the word that follows the box. */
static wk_word *close_box(wk_word *box, wk_word *end, wk_word *parent)
{
    box[BOX_LENGTH].whole = (int32_t)(end - box);
    if (parent)
        enclose(parent, box + BOX_WEST, box + BOX_EAST, 0.0f);
    return end;
}

/* Points follow each other by `stride` numbers, which is negative to turn a ring round. */
static wk_word *put_runs(wk_word *box, wk_word *parent, const double *points_m, ptrdiff_t stride,
                         int edges)
{
    wk_word *end = box + RUN_WORDS;
    open_box(box, edges > RUN_EDGES ? 0 : edges + 1);
    if (edges > RUN_EDGES) {
        end = put_runs(end, box, points_m, stride, edges / 2);
        end = put_runs(end, box, points_m + edges / 2 * stride, stride, edges - edges / 2);
    }
    for (int i = 0; i < box[BOX_COUNT].whole; i++, end += 2) {
        end[0].number = (float)points_m[i * stride];
        end[1].number = (float)points_m[i * stride + 1];
        enclose(box, end, end, 0.0f);
    }
    return close_box(box, end, parent);
}

static int32_t packed(uint32_t colour, double opacity)
{
    const uint32_t alpha = (uint32_t)(255.0 * wk_clamp(opacity, 0.0, 1.0) + 0.5);
    return (int32_t)((colour >> 16 & 255u) | (colour & 0xff00u) | (colour & 255u) << 16 |
                     alpha << 24);
}

static wk_word *put_shape(wk_word *shape, const wk_feature *feature)
{
    const wk_feature_look *look = &feature->look;
    const bool is_line = look->kind == WK_FEATURE_LINE;
    const double size_m = is_line                             ? 0.5 * look->width_m
                          : look->kind == WK_FEATURE_BUILDING ? look->height_m
                                                              : 0.0;
    open_box(shape, 1);
    shape[BOX_TOP].number = 0.0f;
    shape[SHAPE_STYLE].whole = styles[(unsigned)look->finish % WK_COUNT(styles)] |
                               (is_line ? 0 : STYLE_CLOSED) |
                               (look->is_roof_pitched ? STYLE_PITCHED : 0);
    shape[SHAPE_COLOUR].whole = packed(look->colour, look->opacity);
    shape[SHAPE_ROOF].whole = packed(look->roof_colour, 1.0);
    shape[SHAPE_SIZE].number = (float)wk_clamp(size_m, 0.0, 1e4);
    wk_word *end = shape + SHAPE_WORDS;
    for (int part = 0, first = 0; part < feature->part_count; first = feature->part_ends[part++]) {
        const double *points_m = feature->points_m + 2 * first;
        const int edges = feature->part_ends[part] - first - 1;
        if (edges < 0)
            continue;
        end = is_line || (wk_ring_area_m2(points_m, edges) > 0.0) == (part == 0)
                  ? put_runs(end, shape, points_m, 2, edges)
                  : put_runs(end, shape, points_m + 2 * edges, -2, edges);
    }
    enclose(shape, shape + BOX_WEST, shape + BOX_EAST, 0.01f);
    if (is_line)
        enclose(shape, shape + BOX_WEST, shape + BOX_EAST,
                MOST_WIDENING * shape[SHAPE_SIZE].number);
    return close_box(shape, end, NULL);
}

/* Areas go from large to small, which puts a park on its town; then come rivers, and then roads
 * from narrow to wide. */
static uint64_t key_of(const wk_feature_look *look, const wk_word *shape)
{
    const double size_m = hypot((double)shape[BOX_EAST].number - shape[BOX_WEST].number,
                                (double)shape[BOX_NORTH].number - shape[BOX_SOUTH].number);
    uint64_t key = 0;
    if (look->kind == WK_FEATURE_AREA)
        key = (uint64_t)wk_clamp(24.0 - log2(size_m), 0.0, 24.0);
    else if (look->kind == WK_FEATURE_LINE)
        key = look->finish == WK_FINISH_WATER ? 25 : (uint64_t)wk_clamp(26 + look->width_m, 26, 40);
    uint64_t cells[2];
    for (int k = 0; k < 2; k++) {
        const double middle_m = 0.5 * (shape[BOX_WEST + k].number + shape[BOX_EAST + k].number);
        cells[k] = (uint64_t)wk_clamp(middle_m / SORTING_CELL_M + (1 << (SORTING_BITS - 1)), 0.0,
                                      (1 << SORTING_BITS) - 1);
    }
    for (int bit = SORTING_BITS - 1; bit >= 0; bit--)
        key = key << 2 | (cells[0] >> bit & 1) << 1 | (cells[1] >> bit & 1);
    return key;
}

wk_status wk_shapes_add(wk_shapes *shapes, const wk_feature *feature, wk_error *err)
{
    const size_t points = (size_t)feature->part_ends[feature->part_count - 1];
    const size_t most = SHAPE_WORDS + (size_t)RUN_WORDS * feature->part_count + 5 * points;
    wk_word *words = wk_room_for(&shapes->words, shapes->word_count + most, sizeof *words);
    entry *entries = wk_room_for(&shapes->entries, shapes->shape_count + 1, sizeof *entries);
    if (!words || !entries)
        return WK_FAIL_MEMORY(err);
    const size_t first = shapes->word_count;
    shapes->word_count = (size_t)(put_shape(words + first, feature) - words);
    entries[shapes->shape_count++] = (entry){key_of(&feature->look, words + first), first};
    return WK_OK;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->first > b->first) - (a->first < b->first);
}

/* Splits where the highest bit of the keys changes. */
static wk_word *put_tree(wk_word *box, wk_word *parent, const wk_word *list, const entry *entries,
                         size_t count)
{
    if (count == 1) {
        const wk_word *shape = list + entries->first;
        memcpy(box, shape, sizeof *box * (size_t)shape[BOX_LENGTH].whole);
        return close_box(box, box + shape[BOX_LENGTH].whole, parent);
    }
    const uint64_t last = entries[count - 1].key;
    size_t split = last == entries->key ? count / 2 : 1;
    while ((entries[split].key ^ entries->key) < (entries[split].key ^ last))
        split++;
    open_box(box, 0);
    box[BOX_TOP].number = 0.0f;
    wk_word *end = put_tree(box + GROUP_WORDS, box, list, entries, split);
    return close_box(box, put_tree(end, box, list, entries + split, count - split), parent);
}

wk_status wk_shapes_sort(wk_shapes *shapes, wk_error *err)
{
    const size_t count = shapes->shape_count;
    if (count == 0)
        return WK_OK;
    const size_t word_count = shapes->word_count + GROUP_WORDS * (count - 1);
    wk_word *tree = malloc(sizeof *tree * word_count);
    if (!tree)
        return WK_FAIL_MEMORY(err);
    qsort(shapes->entries.items, count, sizeof(entry), compare_entries);
    put_tree(tree, NULL, shapes->words.items, shapes->entries.items, count);
    wk_shapes_release(shapes);
    *shapes = (wk_shapes){{tree, sizeof *tree * word_count}, word_count, .shape_count = count};
    return WK_OK;
}

void wk_shapes_release(wk_shapes *shapes)
{
    free(shapes->words.items);
    free(shapes->entries.items);
    *shapes = (wk_shapes){0};
}
