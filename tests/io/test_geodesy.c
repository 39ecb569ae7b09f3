/* The scene's plane against PROJ's azimuthal equidistant projection. */
#include "support/check.h"

#include "base/geodesy.h"
#include "base/numbers.h"

#include <ogr_srs_api.h>

static OGRCoordinateTransformationH from_plane(wk_place anchor)
{
    char text[128];
    snprintf(text, sizeof text,
             "+proj=pipeline +step +inv +proj=aeqd +lat_0=%.12f +lon_0=%.12f +ellps=WGS84",
             anchor.lat_deg, anchor.lon_deg);
    OGRCoordinateTransformationOptionsH options = OCTNewCoordinateTransformationOptions();
    OCTCoordinateTransformationOptionsSetOperation(options, text, 0);
    OGRCoordinateTransformationH transform = OCTNewCoordinateTransformationEx(NULL, NULL, options);
    OCTDestroyCoordinateTransformationOptions(options);
    assert_non_null(transform);
    return transform;
}

/* The worst error of either direction, at one distance from anchors all over the Earth. */
static double worst_error_m(double distance_m)
{
    uint64_t seed = 7;
    double worst_m = 0.0;
    for (int lat_deg = -90; lat_deg <= 90; lat_deg += 15) {
        const wk_place anchor = {lat_deg, lat_deg % 2 ? 180.0 : 360.0 * test_random(&seed) - 180.0};
        OGRCoordinateTransformationH transform = from_plane(anchor);
        for (int i = 0; i < 100; i++) {
            const double bearing = 2.0 * WK_PI * test_random(&seed);
            const wk_offset offset = {distance_m * sin(bearing), distance_m * cos(bearing)};
            double lon = offset.east_m, lat = offset.north_m;
            assert_true(OCTTransform(transform, 1, &lon, &lat, NULL));
            const wk_place place = {lat / WK_RAD_PER_DEG, lon / WK_RAD_PER_DEG};
            const wk_offset back = wk_project(anchor, place);
            worst_m =
                fmax(worst_m, hypot(back.east_m - offset.east_m, back.north_m - offset.north_m));
            worst_m = fmax(worst_m, wk_distance_m(place, wk_unproject(anchor, offset)));
        }
        OCTDestroyCoordinateTransformation(transform);
    }
    return worst_m;
}

static void the_plane_follows_the_geodesic(void **state)
{
    (void)state;
    CHECK_BETWEEN(worst_error_m(100e3), 0.0, 0.02);
    CHECK_BETWEEN(worst_error_m(700e3), 0.0, 5.0);
    CHECK_BETWEEN(worst_error_m(10000e3), 0.0, 0.002 * 10000e3);
    CHECK_BETWEEN(worst_error_m(19000e3), 0.0, 0.06 * 19000e3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_plane_follows_the_geodesic)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
