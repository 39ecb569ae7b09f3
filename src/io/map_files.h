/* The files of --imagery and --features. */
#ifndef WK_IO_MAP_FILES_H
#define WK_IO_MAP_FILES_H

#include "base/notes.h"

#include <ogr_srs_api.h>
#include <welkin/scene.h>

/* Opens those that the scene's options name, and gives it their sources. */
wk_status wk_load_imagery(wk_scene *scene, wk_error *err);
wk_status wk_load_features(wk_scene *scene, wk_error *err);

/* On failure *out is all zeros. */
wk_status wk_imagery_open(const char *path, wk_imagery_source *out, wk_notes *notes, wk_error *err);
wk_status wk_features_open(const char *const *paths, int count, wk_feature_source *out,
                           wk_notes *notes, wk_error *err);

/* Between a file's coordinates, x first, and longitude and latitude on WGS 84. */
typedef struct wk_placing {
    OGRCoordinateTransformationH to_globe, from_globe;
    bool is_in_degrees;
} wk_placing;

/* For a file whose data spans west, south, east and north in its own coordinates. crs is NULL if it
 * has none. Release *placing even after a failure. */
wk_status wk_placing_open(const char *path, OGRSpatialReferenceH crs, const double extent[4],
                          wk_placing *placing, wk_geo_box *bounds, wk_notes *notes, wk_error *err);
void wk_placing_release(wk_placing *placing);

#endif
