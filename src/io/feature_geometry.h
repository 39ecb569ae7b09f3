/* From one of OGR's features to welkin's. */
#ifndef WK_IO_FEATURE_GEOMETRY_H
#define WK_IO_FEATURE_GEOMETRY_H

#include "base/geodesy.h"
#include "base/room.h"
#include "io/feature_style.h"
#include "io/map_files.h"

/* The owner frees the items of both rooms. */
typedef struct wk_feature_walk {
    wk_place anchor;
    wk_feature_visitor visit;
    void *context;
    wk_feature_style style; /* of the feature being visited */
    long unplaced;          /* counts the features that have no geometry */
    wk_tags tags;
    wk_room points, part_ends;
} wk_feature_walk;

/* Visits each point, line and polygon of a feature that is to be seen. One that is far larger than
 * `region`, a rectangle in its own coordinates or NULL, is first cut to that. */
wk_status wk_feature_walk_through(wk_feature_walk *walk, OGRFeatureH feature, const char *layer,
                                  const wk_placing *placing, OGRGeometryH region, wk_error *err);

#endif
