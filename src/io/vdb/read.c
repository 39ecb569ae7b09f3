/* From a grid of an OpenVDB file to a volume. The format states no unit and no upward axis. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/vdb/vdb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Anything smaller is a model of a cloud, and is drawn at the size and height of a cumulus. */
#define LEAST_CLOUD_M 100.0
#define USUAL_CLOUD_M 2000.0
#define USUAL_BASE_M 1000.0

bool wk_is_vdb(const char *bytes, size_t size)
{
    return size >= 8 && memcmp(bytes, " BDV\0\0\0\0", 8) == 0;
}

static bool is_fog(const wk_vdb_grid *grid)
{
    return grid->is_scalar && !grid->is_level_set;
}

/* -1 if there is none. */
static int find_fog(const wk_vdb_file *file, const char *names)
{
    for (int i = 0; i < file->grid_count; i++) {
        const char *name = file->grids[i].name;
        if (is_fog(&file->grids[i]) && *name &&
            (strcmp(name, names) == 0 || wk_is_listed(name, names)))
            return i;
    }
    return -1;
}

static wk_status refuse_grids(const wk_vdb_file *file, const char *asked, wk_error *err)
{
    char names[160] = "";
    for (int i = 0; i < file->grid_count; i++) {
        const wk_vdb_grid *grid = &file->grids[i];
        const char *fault = grid->is_level_set ? " (a level set)" : " (not of floats)";
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s'%.40s'%s", i ? ", " : "", grid->name,
                 is_fog(grid) ? "" : fault);
    }
    return WK_FAIL(err, WK_ERR_INPUT, "holds %s; expected a fog volume named %.60s",
                   *names ? names : "no grid", asked ? asked : "density, or by grid=NAME");
}

static wk_status choose_grid(const wk_vdb_file *file, wk_volume_reader *reader, int *index)
{
    const char *asked = reader->vdb.grid;
    *index = find_fog(file, asked ? asked : "density");
    if (*index >= 0)
        return WK_OK;
    if (!asked && reader->variable)
        *index = find_fog(file, reader->variable);
    if (!asked && *index < 0)
        *index = find_fog(file, "extinction cloud clouds smoke fog");
    int fogs = 0, last = -1;
    for (int i = 0; i < file->grid_count; i++)
        if (is_fog(&file->grids[i]))
            fogs++, last = i;
    if (!asked && *index < 0 && fogs == 1)
        *index = last;
    if (*index < 0)
        return refuse_grids(file, asked, reader->err);
    wk_note(&reader->notes.assumed, "the grid '%s' is the cloud; grid= names another",
            file->grids[*index].name);
    return WK_OK;
}

static bool choose_y_up(const wk_vdb_file *file, const wk_vdb_grid *grid, wk_volume_reader *reader)
{
    if (reader->vdb.up || grid->format > 0)
        return reader->vdb.up == 'y';
    const bool is_y_up = strcasestr(file->creator, "houdini") || strcasestr(file->creator, "maya");
    wk_note(&reader->notes.assumed, "%s",
            is_y_up ? "y is up, as in the program that wrote it; up=z changes that"
                    : "z is up; up=y changes that");
    return is_y_up;
}

static double choose_unit_m(const wk_vdb_grid *grid, wk_volume_reader *reader)
{
    if (reader->vdb.unit_m > 0.0 || grid->format > 0)
        return reader->vdb.unit_m > 0.0 ? reader->vdb.unit_m : 1.0;
    double across = 0.0;
    for (int axis = 0; axis < 3; axis++)
        across = fmax(across, grid->box.size[axis] * grid->box.cell[axis]);
    if (across >= LEAST_CLOUD_M || reader->vdb.keeps_size) {
        wk_note(&reader->notes.assumed, "lengths are metres, and values are extinction per metre");
        return 1.0;
    }
    wk_note(&reader->notes.warnings,
            "it is only %.3g units across, and is enlarged to %g km; unit= sets its size", across,
            USUAL_CLOUD_M / 1000.0);
    return USUAL_CLOUD_M / across;
}

/* With y up, the file's z runs south. */
static wk_status lay_out(const wk_vdb_box *box, bool is_y_up, double unit_m,
                         wk_volume_reader *reader, wk_vdb_array *array)
{
    const int north = is_y_up ? 2 : 1, up = 3 - north, axes[3] = {0, north, up};
    wk_volume_desc *desc = &reader->desc;
    WK_TRY(wk_volume_reader_allocate(reader,
                                     (double[]){box->size[0], box->size[north], box->size[up]}));
    *array = (wk_vdb_array){.values = reader->extinction_per_m};
    long stride = 1;
    for (int a = 0; a < 3; a++) {
        desc->corner_m[a] = unit_m * box->corner[axes[a]];
        desc->cell_m[a] = unit_m * box->cell[axes[a]];
        array->strides[axes[a]] = stride;
        stride *= desc->size[a];
        if (!(desc->cell_m[a] >= WK_VOLUME_MIN_CELL_M))
            return WK_FAIL(
                reader->err, WK_ERR_INPUT,
                "its voxels are %.3g m wide; expected at least %g m, which unit= can give",
                desc->cell_m[a], WK_VOLUME_MIN_CELL_M);
    }
    if (is_y_up) {
        desc->corner_m[1] = -desc->corner_m[1] - desc->size[1] * desc->cell_m[1];
        array->values += (desc->size[1] - 1) * array->strides[north];
        array->strides[north] *= -1;
    }
    return WK_OK;
}

/* A cloud that is modelled about the origin has no altitude of its own. */
static void set_levels(wk_volume_reader *reader, bool may_lift, bool is_enlarged)
{
    wk_volume_desc *desc = &reader->desc;
    if (may_lift && (is_enlarged || desc->corner_m[2] < -desc->cell_m[2])) {
        desc->corner_m[2] = USUAL_BASE_M;
        wk_note(&reader->notes.assumed,
                "it has no altitude, and starts at %g m unless base= is set", USUAL_BASE_M);
    }
    reader->has_faces = true;
    for (int k = 0; k <= desc->size[2]; k++)
        reader->faces_m[k] = wk_volume_face_m(desc, k);
    for (int k = 0; k < desc->size[2]; k++)
        reader->levels_m[k] = wk_volume_level_m(desc, k);
}

/* Values are per unit of length, so the optical depth is the same at any size. */
static void convert_values(wk_volume_reader *reader, double unit_m)
{
    const size_t count = wk_volume_cell_count(reader->desc.size);
    const float per_m = (float)(1.0 / unit_m);
    size_t strays = 0;
    for (float *value = reader->extinction_per_m; value < reader->extinction_per_m + count;
         value++) {
        strays += !(*value >= 0.0f);
        if (*value != 0.0f)
            *value = *value > 0.0f ? *value * per_m : 0.0f;
    }
    if (strays > 0)
        wk_note(&reader->notes.warnings,
                "%zu values are negative or NaN, and are taken as clear air", strays);
}

static wk_status read_grid(const wk_vdb_calls *vdb, const wk_vdb_file *file,
                           wk_volume_reader *reader)
{
    int index;
    WK_TRY(choose_grid(file, reader, &index));
    const wk_vdb_grid *grid = &file->grids[index];
    if (grid->format > WK_VOLUME_FORMAT)
        return WK_FAIL(reader->err, WK_ERR_INPUT,
                       "welkin_format is %d, from a newer welkin; expected at most %d",
                       grid->format, WK_VOLUME_FORMAT);
    const bool is_y_up = choose_y_up(file, grid, reader);
    const double unit_m = choose_unit_m(grid, reader);
    wk_vdb_array array;
    WK_TRY(lay_out(&grid->box, is_y_up, unit_m, reader, &array));
    if (!vdb->sample(file, index, array, reader->err))
        return WK_ERR_INPUT;
    if (!grid->is_aligned)
        wk_note(&reader->notes.assumed,
                "its voxels are askew, and are resampled to cells of %.3g m",
                reader->desc.cell_m[0]);
    convert_values(reader, unit_m);
    set_levels(reader, grid->format == 0, unit_m != 1.0 && reader->vdb.unit_m == 0.0);
    reader->desc.radius_um = grid->radius_um;
    return WK_OK;
}

wk_status wk_read_vdb_volume(wk_volume_reader *reader)
{
    if (reader->time > 0)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "has one time; expected time=0, not %d",
                       reader->time);
    const wk_vdb_calls *vdb;
    WK_TRY(wk_vdb_load(&vdb, reader->err));
    wk_vdb_file file = {0};
    wk_error cause;
    if (!vdb->open(reader->path, &file, &cause))
        return WK_FAIL(reader->err, WK_ERR_INPUT, "cannot be read as OpenVDB: %.200s",
                       cause.message);
    const wk_status status = read_grid(vdb, &file, reader);
    vdb->close(&file);
    return status;
}
