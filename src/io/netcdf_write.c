/* Volumes as CF NetCDF. */
#include "io/netcdf_write.h"

#include "base/error.h"
#include "io/hdf5_guard.h"
#include "io/netcdf_lock.h"
#include "io/output_file.h"
#include "io/volume_file.h"

#include <netcdf.h>
#include <string.h>
#include <welkin/formats.h>
#include <welkin/welkin.h>

#define KEEP(call) wk_netcdf_keep(w, call)

bool wk_netcdf_create(wk_netcdf_writer *w, const char *path)
{
    errno = 0;
    KEEP(nc_create(path, NC_NETCDF4, &w->id));
    if (w->result != NC_NOERR)
        wk_hdf5_abandon();
    return w->result == NC_NOERR;
}

void wk_netcdf_finish(wk_netcdf_writer *w)
{
    KEEP(nc_close(w->id));
    if (w->result != NC_NOERR)
        wk_hdf5_abandon();
}

const char *wk_netcdf_failure(const wk_netcdf_writer *w)
{
    const int code = w->system_error;
    if (w->result == NC_NOERR)
        return NULL;
    return code == ENOSPC || code == EDQUOT || code == EFBIG ? strerror(code)
                                                             : nc_strerror(w->result);
}

void wk_netcdf_put_texts(wk_netcdf_writer *w, int variable, const char *const *pairs)
{
    for (; *pairs; pairs += 2)
        KEEP(nc_put_att_text(w->id, variable, pairs[0], strlen(pairs[1]), pairs[1]));
}

static int put_axis(wk_netcdf_writer *w, const wk_volume_desc *desc, int axis)
{
    static const struct {
        const char *name, *bounds, *letter, *standard_name, *long_name;
    } axes[3] = {
        {"x", "x_bounds", "X", "projection_x_coordinate", "distance east"},
        {"y", "y_bounds", "Y", "projection_y_coordinate", "distance north"},
        {"z", "z_bounds", "Z", "altitude", "height above sea level"},
    };
    int dimensions[2] = {-1, w->ends}, centres = -1, bounds = -1;
    KEEP(nc_def_dim(w->id, axes[axis].name, (size_t)desc->size[axis], &dimensions[0]));
    KEEP(nc_def_var(w->id, axes[axis].name, NC_DOUBLE, 1, dimensions, &centres));
    KEEP(nc_def_var(w->id, axes[axis].bounds, NC_DOUBLE, 2, dimensions, &bounds));
    WK_PUT_TEXTS(w, centres, "units", "m", "axis", axes[axis].letter, "standard_name",
                 axes[axis].standard_name, "long_name",
                 axis < 2 && desc->turn_deg != 0.0 ? "distance along the turned grid"
                                                   : axes[axis].long_name,
                 "bounds", axes[axis].bounds);
    if (axis == 2)
        WK_PUT_TEXTS(w, centres, "positive", "up");
    double centres_m[WK_VOLUME_MAX_SIDE], bounds_m[2 * WK_VOLUME_MAX_SIDE];
    for (int i = 0; i < desc->size[axis]; i++) {
        const double from_m = desc->corner_m[axis] + i * desc->cell_m[axis];
        centres_m[i] = axis == 2 ? wk_volume_level_m(desc, i) : from_m + 0.5 * desc->cell_m[axis];
        for (int end = 0; end < 2; end++)
            bounds_m[2 * i + end] =
                axis == 2 ? wk_volume_face_m(desc, i + end) : from_m + end * desc->cell_m[axis];
    }
    KEEP(nc_put_var_double(w->id, centres, centres_m));
    KEEP(nc_put_var_double(w->id, bounds, bounds_m));
    return dimensions[0];
}

static void put_radius(wk_netcdf_writer *w, double radius_um)
{
    int variable = -1;
    KEEP(nc_def_var(w->id, "reff", NC_DOUBLE, 0, NULL, &variable));
    WK_PUT_TEXTS(w, variable, "units", "um", "long_name", "mean effective radius");
    KEEP(nc_put_var_double(w->id, variable, &radius_um));
}

int wk_netcdf_put_grid(wk_netcdf_writer *w, const wk_volume_desc *desc, int times)
{
    static const char source[] = "welkin " WK_VERSION;
    const int skipped = times < 0, format = skipped ? WK_VOLUME_FORMAT : WK_SERIES_FORMAT;
    int dimensions[4] = {times}, variable = -1;
    WK_PUT_TEXTS(w, NC_GLOBAL, "Conventions", "CF-1.8", "title", "Cloud extinction", "source",
                 source);
    KEEP(nc_put_att_int(w->id, NC_GLOBAL, "welkin_format", NC_INT, 1, &format));
    KEEP(nc_def_dim(w->id, "ends", 2, &w->ends));
    for (int axis = 0; axis < 3; axis++)
        dimensions[3 - axis] = put_axis(w, desc, axis);
    w->levels = dimensions[1];
    if (desc->radius_um > 0.0)
        put_radius(w, desc->radius_um);
    KEEP(nc_def_var(w->id, "extinction", NC_FLOAT, 4 - skipped, dimensions + skipped, &variable));
    const size_t level[4] = {1, 1, (size_t)desc->size[1], (size_t)desc->size[0]};
    KEEP(nc_def_var_chunking(w->id, variable, NC_CHUNKED, level + skipped));
    KEEP(nc_def_var_deflate(w->id, variable, 0, 1, 1));
    WK_PUT_TEXTS(w, variable, "units", "m-1", "long_name", "extinction by cloud at 550 nm",
                 "standard_name", "volume_extinction_coefficient_in_air_due_to_cloud_particles");
    return variable;
}

/* On disk, since a file that netCDF-C makes in memory can never be edited. */
static const char *make_file(const char *path, const void *user)
{
    const wk_volume_desc *desc = user;
    wk_netcdf_writer w = {0};
    if (wk_netcdf_create(&w, path)) {
        const int variable = wk_netcdf_put_grid(&w, desc, -1);
        wk_netcdf_keep(&w, nc_put_var_float(w.id, variable, desc->extinction_per_m));
        wk_netcdf_finish(&w);
    }
    return wk_netcdf_failure(&w);
}

wk_status wk_write_netcdf_volume(const char *path, const wk_volume *volume, wk_error *err)
{
    return WK_NETCDF_LOCKED(wk_file_make(path, make_file, &volume->desc, err));
}
