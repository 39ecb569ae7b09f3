/* The Copernicus DEM as it lies on AWS: a cloud-optimised GeoTIFF for each square degree that has
 * land. GLO-30 lacks some countries; GLO-90 lacks only open sea. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/mosaic.h"

/* An arc second of latitude. */
#define GLO30_CELL_M 30.9

/* Article 6 of the licence fixes these words. */
const char wk_copernicus_credit[] =
    "Produced using Copernicus WorldDEM-30 and WorldDEM-90 © DLR e.V. 2010-2014 and © Airbus "
    "Defence and Space GmbH 2014-2018 provided under COPERNICUS by the European Union and ESA; all "
    "rights reserved. The organisations in charge of the Copernicus programme by law or by "
    "delegation do not incur any liability for any use of the Copernicus WorldDEM-30 or "
    "WorldDEM-90. Licence: https://registry.opendata.aws/copernicus-dem/";

static const struct {
    const char *variable, *address;
    int tenths; /* of an arc second between rows */
} stores[] = {
    {"WELKIN_GLO30_URL", "https://copernicus-dem-30m.s3.amazonaws.com", 10},
    {"WELKIN_GLO90_URL", "https://copernicus-dem-90m.s3.amazonaws.com", 30},
};

/* Another tile in its place would leave a hole, and put land where there may be none. */
static wk_status check_place(const wk_mosaic_part *part, const wk_terrain_source *extent,
                             wk_error *err)
{
    if (fabs(extent->south_deg - part->box.south_deg) < 0.1 &&
        fabs(remainder(extent->west_deg - part->box.west_deg, 360.0)) < 0.1)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT, "%s: its corner is at %.3f,%.3f; expected that in its name",
                   part->dem->path, extent->south_deg, extent->west_deg);
}

static wk_status open_tile(wk_mosaic *mosaic, wk_mosaic_part *part, wk_error *err)
{
    const int lat_deg = (int)part->box.south_deg, lon_deg = (int)part->box.west_deg;
    for (int i = 0; i < WK_COUNT(stores); i++) {
        char address[512], name[96], url[1024];
        wk_service_address(stores[i].variable, stores[i].address, address, sizeof address);
        snprintf(name, sizeof name, "Copernicus_DSM_COG_%d_%c%02d_00_%c%03d_00_DEM",
                 stores[i].tenths, lat_deg < 0 ? 'S' : 'N', abs(lat_deg), lon_deg < 0 ? 'W' : 'E',
                 abs(lon_deg));
        snprintf(url, sizeof url, "%s/%s/%s.tif", address, name, name);
        bool exists;
        WK_TRY(wk_remote_exists(&mosaic->remote, url, &exists, err));
        if (!exists)
            continue;
        const wk_dem how = {
            .path = url, .remote = &mosaic->remote, .role = WK_DEM_SURFACE, .desc = &mosaic->desc};
        wk_terrain_source extent;
        WK_TRY(wk_dem_open(how, &part->dem, &extent, err));
        return check_place(part, &extent, err);
    }
    part->is_sea = true;
    return WK_OK;
}

wk_status wk_mosaic_add_copernicus(wk_mosaic *mosaic, wk_error *err)
{
    mosaic->open = open_tile;
    mosaic->cells = INFINITY;
    for (int lat_deg = -90; lat_deg < 90; lat_deg++)
        for (int lon_deg = -180; lon_deg < 180; lon_deg++)
            WK_TRY(
                wk_mosaic_add(mosaic,
                              (wk_mosaic_part){.box = {lat_deg, lat_deg + 1, lon_deg, lon_deg + 1},
                                               .resolution_m = GLO30_CELL_M},
                              err));
    return WK_OK;
}
