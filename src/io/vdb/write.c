/* A volume as an OpenVDB fog volume: metres, z up, and extinction per metre as its density. */
#include "base/error.h"
#include "io/output_file.h"
#include "io/vdb/vdb.h"

#include <math.h>
#include <stdlib.h>

typedef struct writing {
    const wk_vdb_calls *vdb;
    wk_vdb_grid grid;
    const float *values;
    wk_error *cause;
} writing;

static const char *make_file(const char *path, const void *user)
{
    const writing *w = user;
    return w->vdb->write(path, &w->grid, w->values, w->cause) ? NULL : w->cause->message;
}

/* As many as make them as thin as the thinnest, within the limits on a volume. */
static int count_even_levels(const wk_volume_desc *desc)
{
    double thinnest_m = INFINITY;
    for (int k = 0; k < desc->size[2]; k++)
        thinnest_m = fmin(thinnest_m, wk_volume_face_m(desc, k + 1) - wk_volume_face_m(desc, k));
    const double most =
        fmin(WK_VOLUME_MAX_LEVELS, (double)WK_VOLUME_MAX_CELLS / desc->size[0] / desc->size[1]);
    return (int)fmin(round(desc->size[2] * desc->cell_m[2] / thinnest_m), most);
}

/* Voxels are all of one height. Each takes the mean of the levels that it overlaps. */
static float *even_out(const wk_volume_desc *desc, int levels, double level_m)
{
    const size_t columns = (size_t)desc->size[0] * desc->size[1];
    float *values = calloc(columns * levels, sizeof(float));
    for (int to = 0; values && to < levels; to++) {
        const double bottom_m = desc->corner_m[2] + to * level_m;
        for (int k = 0; k < desc->size[2]; k++) {
            const double overlap_m = fmin(bottom_m + level_m, wk_volume_face_m(desc, k + 1)) -
                                     fmax(bottom_m, wk_volume_face_m(desc, k));
            for (size_t i = 0; overlap_m > 1e-6 * level_m && i < columns; i++)
                values[to * columns + i] +=
                    (float)(overlap_m / level_m) * desc->extinction_per_m[k * columns + i];
        }
    }
    return values;
}

wk_status wk_write_vdb_volume(const char *path, const wk_volume *volume, wk_error *err)
{
    const wk_volume_desc *desc = &volume->desc;
    wk_error cause;
    writing w = {.grid = {"density", .format = WK_VOLUME_FORMAT, .radius_um = desc->radius_um},
                 .values = desc->extinction_per_m,
                 .cause = &cause};
    if (wk_vdb_load(&w.vdb, &cause) != WK_OK)
        return WK_FAIL(err, WK_ERR_OUTPUT, "%.200s: %s", path, cause.message);
    wk_vdb_box *box = &w.grid.box;
    for (int axis = 0; axis < 3; axis++) {
        box->corner[axis] = desc->corner_m[axis];
        box->cell[axis] = desc->cell_m[axis];
        box->size[axis] = desc->size[axis];
    }
    float *evened = NULL;
    if (desc->levels_m) {
        const int levels = count_even_levels(desc);
        box->cell[2] *= box->size[2] / levels;
        box->size[2] = levels;
        w.values = evened = even_out(desc, levels, box->cell[2]);
    }
    const wk_status status =
        w.values ? wk_file_make(path, make_file, &w, err) : WK_FAIL_MEMORY(err);
    free(evened);
    return status;
}
