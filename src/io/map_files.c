#include "io/map_files.h"

#include "base/error.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>

#define EDGE_POINTS 21

static bool could_be_degrees(const double extent[4])
{
    return extent[0] >= -361.0 && extent[2] <= 361.0 && extent[1] >= -91.0 && extent[3] <= 91.0;
}

static void connect_to_globe(OGRSpatialReferenceH crs, wk_placing *placing)
{
    OGRSpatialReferenceH globe = OSRNewSpatialReference(NULL);
    OSRSetWellKnownGeogCS(globe, "WGS84");
    OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    crs = crs ? crs : globe;
    *placing = (wk_placing){OCTNewCoordinateTransformation(crs, globe),
                            OCTNewCoordinateTransformation(globe, crs), OSRIsGeographic(crs)};
    OSRRelease(globe);
}

wk_status wk_placing_open(const char *path, OGRSpatialReferenceH crs, const double extent[4],
                          wk_placing *placing, wk_geo_box *bounds, wk_notes *notes, wk_error *err)
{
    connect_to_globe(crs, placing);
    if (placing->is_in_degrees && !could_be_degrees(extent))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: its coordinates reach x %.7g, y %.7g, but it names no projection; "
                       "expected longitude and latitude, or a CRS, as GDAL's -a_srs gives",
                       path, extent[2], extent[3]);
    if (!crs)
        wk_note(&notes->assumed, "%s: longitude and latitude on WGS 84, as it names no CRS", path);
    if (!placing->to_globe || !placing->from_globe)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: its CRS, %s, is not tied to the Earth; expected one like EPSG:32632",
                       path, OSRGetName(crs) ? OSRGetName(crs) : "unnamed");
    wk_geo_box b = {extent[1], extent[3], extent[0], extent[2]};
    if (!placing->is_in_degrees &&
        (!OCTTransformBounds(placing->to_globe, extent[0], extent[1], extent[2], extent[3],
                             &b.west_deg, &b.south_deg, &b.east_deg, &b.north_deg, EDGE_POINTS) ||
         !isfinite(b.west_deg + b.south_deg + b.east_deg + b.north_deg)))
        b = (wk_geo_box){-90.0, 90.0, -180.0, 180.0};
    const double wide_deg = b.east_deg - b.west_deg + (b.east_deg < b.west_deg ? 360.0 : 0.0);
    b.west_deg = remainder(b.west_deg, 360.0);
    b.east_deg = b.west_deg + wide_deg;
    *bounds = b;
    return WK_OK;
}

void wk_placing_release(wk_placing *placing)
{
    OCTDestroyCoordinateTransformation(placing->to_globe);
    OCTDestroyCoordinateTransformation(placing->from_globe);
    *placing = (wk_placing){0};
}

wk_status wk_load_imagery(wk_scene *scene, wk_error *err)
{
    const char *path = wk_scene_get(scene, "imagery", 0);
    if (!path)
        return WK_OK;
    wk_notes notes = {0};
    wk_imagery_source source;
    WK_TRY(wk_imagery_open(path, &source, &notes, err));
    wk_scene_set_imagery(scene, &source);
    scene->imagery_notes = notes;
    return WK_OK;
}

wk_status wk_load_features(wk_scene *scene, wk_error *err)
{
    const char *paths[WK_MOST_FEATURE_FILES];
    int count = 0;
    while (count < WK_MOST_FEATURE_FILES && (paths[count] = wk_scene_get(scene, "features", count)))
        count++;
    if (count == 0)
        return WK_OK;
    wk_notes notes = {0};
    wk_feature_source source;
    WK_TRY(wk_features_open(paths, count, &source, &notes, err));
    wk_scene_set_features(scene, &source);
    scene->feature_notes = notes;
    return WK_OK;
}
