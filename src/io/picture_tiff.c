#include "io/gdal_guard.h"
#include "io/picture.h"

#include <cpl_vsi.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

static void georeference(GDALDatasetH dataset, const wk_camera *map)
{
    const double pixel_m = map->extent_m / map->width;
    double cells[6] = {-0.5 * map->extent_m,        pixel_m, 0.0,
                       0.5 * pixel_m * map->height, 0.0,     -pixel_m};
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    OSRSetProjCS(crs, "Azimuthal equidistant");
    OSRSetWellKnownGeogCS(crs, "WGS84");
    OSRSetAE(crs, map->lat_deg, map->lon_deg, 0.0, 0.0);
    GDALSetSpatialRef(dataset, crs);
    GDALSetGeoTransform(dataset, cells);
    OSRRelease(crs);
}

static bool write_tiff(const char *name, const wk_image *image, const wk_camera *map)
{
    /* Floats hardly shrink, and take long over it. */
    const char *options[] = {image->channels == 3 ? "PHOTOMETRIC=RGB" : "PHOTOMETRIC=MINISBLACK",
                             "BLOCKYSIZE=16",
                             "BIGTIFF=IF_SAFER",
                             image->is_float ? NULL : "COMPRESS=DEFLATE",
                             "ZLEVEL=1",
                             "PREDICTOR=2",
                             NULL};
    const GDALDataType type = image->is_float ? GDT_Float32 : GDT_Byte;
    GDALRegister_GTiff();
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), name, image->width,
                                      image->height, image->channels, type, (char **)options);
    if (!dataset)
        return false;
    if (map)
        georeference(dataset, map);
    const int value = GDALGetDataTypeSizeBytes(type), pixel = value * image->channels;
    const CPLErr result = GDALDatasetRasterIO(
        dataset, GF_Write, 0, 0, image->width, image->height, (void *)image->pixels, image->width,
        image->height, type, image->channels, NULL, pixel, pixel * image->width, value);
    GDALClose(dataset);
    return result == CE_None && CPLGetLastErrorType() < CE_Failure;
}

bool wk_encode_tiff(const wk_image *image, wk_encoded *out)
{
    return wk_encode_geotiff(image, NULL, out);
}

bool wk_encode_geotiff(const wk_image *image, const wk_camera *map, wk_encoded *out)
{
    char name[64];
    snprintf(name, sizeof name, "/vsimem/welkin-%p.tif", (void *)out);
    wk_gdal_enter();
    bool done = write_tiff(name, image, map);
    vsi_l_offset size = 0;
    const GByte *bytes = VSIGetMemFileBuffer(name, &size, FALSE);
    done = done && bytes && wk_encoded_put(out, 0, bytes, size);
    VSIUnlink(name);
    wk_gdal_leave();
    return done;
}
