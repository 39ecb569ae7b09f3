#include "volumes/volume.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

wk_status wk_volume_check_size(const double size[3], wk_error *err)
{
    if (size[0] >= 1 && size[1] >= 1 && size[2] >= 1 &&
        fmax(size[0], size[1]) <= WK_VOLUME_MAX_SIDE && size[2] <= WK_VOLUME_MAX_LEVELS &&
        size[0] * size[1] * size[2] <= WK_VOLUME_MAX_CELLS)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT,
                   "the grid is %.10gx%.10gx%.10g; expected 1 to %d cells a side, 1 to %d levels "
                   "and at most %d million cells",
                   size[0], size[1], size[2], WK_VOLUME_MAX_SIDE, WK_VOLUME_MAX_LEVELS,
                   WK_VOLUME_MAX_CELLS / 1000000);
}

double wk_volume_level_m(const wk_volume_desc *desc, int level)
{
    return desc->levels_m ? desc->levels_m[level]
                          : desc->corner_m[2] + (level + 0.5) * desc->cell_m[2];
}

double wk_volume_face_m(const wk_volume_desc *desc, int level)
{
    if (desc->levels_m && level > 0 && level < desc->size[2])
        return 0.5 * (desc->levels_m[level - 1] + desc->levels_m[level]);
    return desc->corner_m[2] + level * desc->cell_m[2];
}

double wk_volume_placed_m(const wk_volume_use *use, double altitude_m)
{
    const wk_volume_desc *desc = &use->data->desc;
    return use->corner_m[2] + (altitude_m - desc->corner_m[2]) * use->cell_m[2] / desc->cell_m[2];
}

void wk_volume_slab_m(const wk_volume_use *use, double slab_m[2])
{
    const wk_volume_desc *desc = &use->data->desc;
    const int margin = 1 + use->has_detail;
    const int below = use->data->first[2] - margin, above = use->data->last[2] + margin;
    slab_m[0] =
        wk_volume_placed_m(use, below < 0 ? desc->corner_m[2] : wk_volume_level_m(desc, below));
    slab_m[1] =
        wk_volume_placed_m(use, above >= desc->size[2] ? wk_volume_face_m(desc, desc->size[2])
                                                       : wk_volume_level_m(desc, above));
}

static wk_status check_levels(const wk_volume_desc *desc, wk_error *err)
{
    const double bottom_m = desc->corner_m[2], top_m = wk_volume_face_m(desc, desc->size[2]);
    if (!(bottom_m >= WK_VOLUME_LOWEST_M && top_m <= WK_VOLUME_HIGHEST_M))
        return WK_FAIL(err, WK_ERR_INPUT, "z runs from %g to %g m; expected %g to %g m", bottom_m,
                       top_m, WK_VOLUME_LOWEST_M, WK_VOLUME_HIGHEST_M);
    for (int k = 0; k < desc->size[2]; k++) {
        const double level_m = wk_volume_level_m(desc, k);
        if (!(level_m - wk_volume_face_m(desc, k) > 0.49 * WK_VOLUME_MIN_CELL_M &&
              wk_volume_face_m(desc, k + 1) - level_m > 0.49 * WK_VOLUME_MIN_CELL_M))
            return WK_FAIL(err, WK_ERR_INPUT,
                           "z has a level at %g m; expected levels in order, within their bounds "
                           "and at least %g m apart",
                           level_m, WK_VOLUME_MIN_CELL_M);
    }
    return WK_OK;
}

wk_status wk_volume_check_radius(double radius_um, wk_error *err)
{
    if (radius_um != 0.0 && !(radius_um >= 0.1 && radius_um <= 1000.0))
        return WK_FAIL(err, WK_ERR_INPUT, "the effective radius is %g um; expected 0.1 to 1000 um",
                       radius_um);
    return WK_OK;
}

wk_status wk_volume_check_desc(const wk_volume_desc *desc, wk_error *err)
{
    WK_TRY(wk_volume_check_size((double[]){desc->size[0], desc->size[1], desc->size[2]}, err));
    for (int axis = 0; axis < 2; axis++) {
        const double from_m = desc->corner_m[axis], cell_m = desc->cell_m[axis];
        if (!(cell_m >= WK_VOLUME_MIN_CELL_M && from_m >= -WK_VOLUME_FARTHEST_M &&
              from_m + desc->size[axis] * cell_m <= WK_VOLUME_FARTHEST_M))
            return WK_FAIL(err, WK_ERR_INPUT,
                           "%c has cells of %g m from %g m; expected cells of at least %g m, "
                           "within %g km of 0",
                           'x' + axis, cell_m, from_m, WK_VOLUME_MIN_CELL_M,
                           WK_VOLUME_FARTHEST_M / 1000);
    }
    WK_TRY(wk_volume_check_radius(desc->radius_um, err));
    if (!isfinite(desc->turn_deg) ||
        (desc->has_place && !(fabs(desc->lat_deg) <= 90.0 && fabs(desc->lon_deg) <= 360.0)))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the grid lies at %g,%g, turned by %g degrees; expected a place on Earth",
                       desc->lat_deg, desc->lon_deg, desc->turn_deg);
    return check_levels(desc, err);
}

/* Most of a volume is clear air, which is passed over many cells at a time. */
static int next_cloudy(const float *row, int i, int count)
{
    static const uint32_t clear[16];
    while (i + WK_COUNT(clear) <= count &&
           memcmp((const char *)(row + i), clear, sizeof clear) == 0)
        i += WK_COUNT(clear);
    while (i < count && row[i] == 0.0f)
        i++;
    return i;
}

static void widen_bounds(wk_volume *volume, const int first[3], const int last[3])
{
    for (int a = 0; a < 3; a++) {
        volume->first[a] = first[a] < volume->first[a] ? first[a] : volume->first[a];
        volume->last[a] = last[a] > volume->last[a] ? last[a] : volume->last[a];
    }
}

typedef struct tally {
    double sum_per_m;
    float most_per_m;
    int count;
    uint64_t hash;
} tally;

static wk_status measure_row(wk_volume *volume, int j, int k, tally *all, wk_error *err)
{
    const int *size = volume->desc.size, start = (k * size[1] + j) * size[0];
    const float *row = volume->extinction_per_m + start;
    const int first = next_cloudy(row, 0, size[0]);
    if (first == size[0])
        return WK_OK;
    const double height_m =
        wk_volume_face_m(&volume->desc, k + 1) - wk_volume_face_m(&volume->desc, k);
    double *depths = volume->column_depths + (size_t)j * size[0];
    tally t = *all;
    int end = first;
    for (int i = first; i < size[0]; i = next_cloudy(row, i, size[0])) {
        t.hash = wk_hash_words(t.hash, &(int){start + i}, 1);
        for (; i < size[0] && row[i] != 0.0f; i++) {
            if (!(row[i] > 0.0f && row[i] <= WK_VOLUME_MAX_PER_M))
                return WK_FAIL(err, WK_ERR_INPUT,
                               "the extinction of cell %d,%d,%d is %g; expected 0 to %g per metre",
                               i, j, k, row[i], WK_VOLUME_MAX_PER_M);
            depths[i] += row[i] * height_m;
            t.most_per_m = wk_larger(row[i], t.most_per_m);
            t.sum_per_m += row[i];
            t.count++;
            t.hash = wk_hash_words(t.hash, row + i, 1);
        }
        end = i;
    }
    *all = t;
    widen_bounds(volume, (int[]){first, j, k}, (int[]){end - 1, j, k});
    return WK_OK;
}

static wk_status measure(wk_volume *volume, wk_error *err)
{
    const wk_volume_desc *desc = &volume->desc;
    const int *size = desc->size;
    tally all = {.hash = WK_HASH(WK_HASH_START, desc->size)};
    all.hash = WK_HASH(WK_HASH(all.hash, desc->cell_m), desc->corner_m[2]);
    all.hash = wk_hash(all.hash, volume->levels_m, sizeof(double) * size[2]);
    memcpy(volume->first, size, sizeof volume->first);
    for (int k = 0; k < size[2]; k++)
        for (int j = 0; j < size[1]; j++)
            WK_TRY(measure_row(volume, j, k, &all, err));
    if (all.count == 0)
        widen_bounds(volume, (int[3]){0}, (int[]){size[0] - 1, size[1] - 1, size[2] - 1});
    volume->most_per_m = all.most_per_m;
    volume->mean_per_m = all.sum_per_m / fmax(all.count, 1.0);
    volume->fingerprint = all.hash;
    return WK_OK;
}

static wk_status fill(wk_volume *volume, const wk_volume_desc *desc, wk_error *err)
{
    WK_TRY(wk_volume_check_desc(desc, err));
    volume->column_depths = calloc((size_t)desc->size[0] * desc->size[1], sizeof(double));
    volume->levels_m = malloc(sizeof(double) * desc->size[2]);
    if (!volume->column_depths || !volume->levels_m || !volume->extinction_per_m)
        return WK_FAIL_MEMORY(err);
    for (int k = 0; k < desc->size[2]; k++)
        volume->levels_m[k] = wk_volume_level_m(desc, k);
    volume->desc = *desc;
    volume->desc.levels_m = desc->levels_m ? volume->levels_m : NULL;
    volume->desc.extinction_per_m = volume->extinction_per_m;
    return measure(volume, err);
}

wk_status wk_volume_adopt(const wk_volume_desc *desc, float *extinction_per_m, wk_volume **out,
                          wk_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out) {
        free(extinction_per_m);
        return WK_FAIL_MEMORY(err);
    }
    (*out)->extinction_per_m = extinction_per_m;
    const wk_status status = fill(*out, desc, err);
    if (status != WK_OK) {
        wk_volume_destroy(*out);
        *out = NULL;
    }
    return status;
}

wk_status wk_volume_create(const wk_volume_desc *desc, wk_volume **out, wk_error *err)
{
    *out = NULL;
    WK_TRY(wk_volume_check_desc(desc, err));
    if (!desc->extinction_per_m)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the volume's extinction is NULL; expected an array");
    const size_t bytes = sizeof(float) * wk_volume_cell_count(desc->size);
    float *copy = malloc(bytes);
    if (!copy)
        return WK_FAIL_MEMORY(err);
    return wk_volume_adopt(desc, memcpy(copy, desc->extinction_per_m, bytes), out, err);
}

static void *copy_of(const void *items, size_t bytes)
{
    void *copy = items ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, items, bytes) : NULL;
}

wk_status wk_volume_copy(const wk_volume *volume, wk_volume **out, wk_error *err)
{
    const int *size = volume->desc.size;
    wk_volume *copy = *out = copy_of(volume, sizeof *volume);
    if (!copy)
        return WK_FAIL_MEMORY(err);
    copy->desc.extinction_per_m = copy->extinction_per_m =
        copy_of(volume->extinction_per_m, sizeof(float) * wk_volume_cell_count(size));
    copy->desc.levels_m = copy->levels_m = copy_of(volume->levels_m, sizeof(double) * size[2]);
    copy->column_depths = copy_of(volume->column_depths, sizeof(double) * size[0] * size[1]);
    if (copy->extinction_per_m && copy->column_depths && (copy->levels_m || !volume->levels_m))
        return WK_OK;
    wk_volume_destroy(copy);
    *out = NULL;
    return WK_FAIL_MEMORY(err);
}

uint64_t wk_volume_fingerprint(const wk_volume *volume)
{
    return volume->fingerprint;
}

void wk_volume_destroy(wk_volume *volume)
{
    if (!volume)
        return;
    free(volume->extinction_per_m);
    free(volume->levels_m);
    free(volume->column_depths);
    free(volume);
}

const wk_volume_desc *wk_volume_contents(const wk_volume *volume)
{
    return &volume->desc;
}

double wk_volume_cover(const wk_volume *volume, double depth, double *mean_depth)
{
    const int columns = volume->desc.size[0] * volume->desc.size[1];
    double sums[2] = {0.0}, counts[2] = {0.0};
    for (int i = 0; i < columns; i++) {
        const double here = volume->column_depths[i];
        sums[here > depth] += here;
        counts[here > depth] += here > 0.0;
    }
    *mean_depth = counts[1] > 0.0 ? sums[1] / counts[1] : sums[0] / fmax(counts[0], 1.0);
    return counts[1] / columns;
}

/* The columns that count as covered depend on the factor, so it is found by iteration. */
double wk_volume_factor_for_depth(const wk_volume *volume, double optical_depth)
{
    if (volume->most_per_m == 0.0)
        return 1.0;
    double factor = INFINITY, mean_depth;
    for (int i = 0; i < 20; i++) {
        wk_volume_cover(volume, WK_COVERED_DEPTH / factor, &mean_depth);
        factor = optical_depth / mean_depth;
    }
    return factor;
}
