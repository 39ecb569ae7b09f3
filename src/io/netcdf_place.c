/* Where on Earth a NetCDF volume lies. Its map is taken to be linear about its middle. */
#include "base/error.h"
#include "base/geodesy.h"
#include "base/numbers.h"
#include "io/gdal_guard.h"
#include "io/netcdf_grid.h"

#include <cpl_string.h>
#include <ogr_srs_api.h>
#include <stdio.h>
#include <stdlib.h>

/* The middle, then points to its east and north on the grid; and a corner, to test the fit. */
enum {
    MIDDLE,
    EAST,
    NORTH,
    CORNER,
    POINTS
};

/* CF states these in the unit of the coordinates, which GDAL does not always see. */
static void set_false_origin(const wk_netcdf *file, int variable, double unit_m,
                             OGRSpatialReferenceH map)
{
    static const char *const names[] = {"false_easting", "false_northing"};
    const int mapping =
        wk_netcdf_find(file, wk_netcdf_attribute(file, variable, "grid_mapping").text);
    for (int i = 0; i < 2; i++) {
        const double offset = wk_netcdf_number(file, mapping, names[i], 0.0);
        if (offset != 0.0)
            OSRSetNormProjParm(map, names[i], offset * unit_m);
    }
}

/* GDAL knows the CF grid mappings. */
static bool unproject(const wk_netcdf *file, const char *path, int variable, double unit_m,
                      double x[POINTS], double y[POINTS])
{
    char *name;
    if (asprintf(&name, "NETCDF:\"%s\":%s", path, wk_netcdf_name(file, variable).text) < 0)
        return false;
    if (!GDALGetDriverByName("netCDF"))
        GDALAllRegister();
    OSRSetPROJEnableNetwork(FALSE);
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY,
                                      (const char *const[]){"netCDF", NULL}, NULL, NULL);
    free(name);
    OGRSpatialReferenceH stated = dataset ? GDALGetSpatialRef(dataset) : NULL;
    bool is_done = false;
    if (stated && OSRIsProjected(stated)) {
        OGRSpatialReferenceH map = OSRClone(stated), globe = OSRNewSpatialReference(NULL);
        set_false_origin(file, variable, unit_m, map);
        OSRSetWellKnownGeogCS(globe, "WGS84");
        OSRSetAxisMappingStrategy(map, OAMS_TRADITIONAL_GIS_ORDER);
        OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
        for (int i = 0; i < POINTS; i++) {
            x[i] /= OSRGetLinearUnits(map, NULL);
            y[i] /= OSRGetLinearUnits(map, NULL);
        }
        OGRCoordinateTransformationH transform = OCTNewCoordinateTransformation(map, globe);
        is_done = transform && OCTTransform(transform, POINTS, x, y, NULL);
        OCTDestroyCoordinateTransformation(transform);
        OSRRelease(map);
        OSRRelease(globe);
    }
    if (dataset)
        GDALClose(dataset);
    return is_done;
}

static void fit_to_points(const double lon_deg[POINTS], const double lat_deg[POINTS],
                          wk_volume_reader *reader)
{
    wk_volume_desc *desc = &reader->desc;
    const wk_place middle = {lat_deg[MIDDLE], remainder(lon_deg[MIDDLE], 360.0)};
    wk_offset to[POINTS];
    for (int i = EAST; i < POINTS; i++)
        to[i] = wk_project(middle, (wk_place){lat_deg[i], lon_deg[i]});
    desc->has_place = true;
    desc->lat_deg = middle.lat_deg;
    desc->lon_deg = middle.lon_deg;
    const double turn = atan2(to[NORTH].east_m, to[NORTH].north_m);
    desc->turn_deg = turn / WK_RAD_PER_DEG;
    for (int axis = 0; axis < 2; axis++) {
        desc->cell_m[axis] = hypot(to[EAST + axis].east_m, to[EAST + axis].north_m);
        desc->corner_m[axis] = -0.5 * desc->size[axis] * desc->cell_m[axis];
    }
    const double *corner_m = desc->corner_m;
    const double error_m =
        hypot(corner_m[0] * cos(turn) + corner_m[1] * sin(turn) - to[CORNER].east_m,
              corner_m[1] * cos(turn) - corner_m[0] * sin(turn) - to[CORNER].north_m);
    if (error_m > fmin(desc->cell_m[0], desc->cell_m[1]))
        wk_note(&reader->notes.warnings,
                "it is drawn as a rectangle, whose corners are %.0f m from their places", error_m);
}

wk_status wk_netcdf_place_grid(const wk_netcdf *file, int variable, double unit_m,
                               wk_volume_reader *reader)
{
    const wk_volume_desc *desc = &reader->desc;
    const double x0 = desc->corner_m[0] + 0.5 * desc->size[0] * desc->cell_m[0];
    const double y0 = desc->corner_m[1] + 0.5 * desc->size[1] * desc->cell_m[1];
    double x[POINTS] = {x0, x0 + desc->cell_m[0], x0, desc->corner_m[0]};
    double y[POINTS] = {y0, y0, y0 + desc->cell_m[1], desc->corner_m[1]};
    if (unit_m > 0.0) {
        wk_gdal_enter();
        const bool is_known = unproject(file, reader->path, variable, unit_m, x, y);
        wk_gdal_leave();
        if (!is_known)
            return WK_FAIL(file->err, WK_ERR_INPUT,
                           "its grid mapping %s does not place x = %g, y = %g; expected a map "
                           "projection of the CF conventions",
                           wk_netcdf_attribute(file, variable, "grid_mapping").text, x0, y0);
    }
    fit_to_points(x, y, reader);
    return WK_OK;
}
