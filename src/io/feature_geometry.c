#include "io/feature_geometry.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/numbers.h"

#include <math.h>

/* An edge is straight in the file's CRS, so a long one is bent on the plane. */
#define LONGEST_EDGE_M 3000.0
#define LONGEST_EDGE_DEG 0.03
#define MOST_STEPS 1e4 /* across one feature */

#define DEEPEST_COLLECTION 8

/* Adds a point, line or ring as a part. Leaves it out if a point is not on the Earth. */
static wk_status add_part(wk_feature_walk *walk, OGRGeometryH part, bool closes,
                          wk_feature *feature, wk_error *err)
{
    const int first = feature->part_count > 0 ? feature->part_ends[feature->part_count - 1] : 0;
    const int count = OGR_G_GetPointCount(part);
    double *points_m = wk_room_for(&walk->points, (size_t)first + count + 1, 2 * sizeof *points_m);
    int *ends = wk_room_for(&walk->part_ends, (size_t)feature->part_count + 1, sizeof *ends);
    if (!points_m || !ends)
        return WK_FAIL_MEMORY(err);
    feature->points_m = points_m;
    feature->part_ends = ends;
    if (count == 0)
        return WK_OK;
    for (int i = 0; i < count + closes; i++) {
        const wk_place place = {OGR_G_GetY(part, i % count), OGR_G_GetX(part, i % count)};
        if (!(fabs(place.lat_deg) <= 90.0 && fabs(place.lon_deg) <= 720.0))
            return WK_OK;
        const wk_offset at = wk_project(walk->anchor, place);
        points_m[2 * (size_t)(first + i)] = at.east_m;
        points_m[2 * (size_t)(first + i) + 1] = at.north_m;
    }
    const bool is_open = OGR_G_GetX(part, 0) != OGR_G_GetX(part, count - 1) ||
                         OGR_G_GetY(part, 0) != OGR_G_GetY(part, count - 1);
    ends[feature->part_count++] = first + count + (closes && is_open);
    return WK_OK;
}

static wk_status visit_simple(wk_feature_walk *walk, OGRGeometryH geometry, const char *layer,
                              wk_error *err)
{
    wk_feature_facts facts = {&walk->tags, layer, .dimension = OGR_G_GetDimension(geometry)};
    wk_feature feature = {0};
    const bool is_area = facts.dimension == 2;
    for (int i = 0; i < (is_area ? OGR_G_GetGeometryCount(geometry) : 1); i++) {
        WK_TRY(add_part(walk, is_area ? OGR_G_GetGeometryRef(geometry, i) : geometry, is_area,
                        &feature, err));
        if (feature.part_count == 0)
            return WK_OK;
    }
    if (feature.part_count == 0)
        return WK_OK;
    if (is_area) {
        /* Rounded to about 10 m, so that a building looks the same from any format and CRS. */
        OGREnvelope box;
        OGR_G_GetEnvelope(geometry, &box);
        const double place[2] = {round(1e4 * box.MinX) + 0.0, round(1e4 * box.MinY) + 0.0};
        facts.seed = wk_hash_words(WK_HASH_START, place, 2 * (size_t)WK_COUNT(place));
        facts.area_m2 = fabs(wk_ring_area_m2(feature.points_m, feature.part_ends[0] - 1));
    }
    if (!wk_style_feature(&facts, &walk->style))
        return WK_OK;
    feature.look = walk->style.look;
    return walk->visit(walk->context, &feature, err);
}

static wk_status visit_members(wk_feature_walk *walk, OGRGeometryH geometry, const char *layer,
                               int depth, wk_error *err)
{
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbPoint || type == wkbLineString || type == wkbPolygon)
        return visit_simple(walk, geometry, layer, err);
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) && depth < DEEPEST_COLLECTION)
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++)
            WK_TRY(visit_members(walk, OGR_G_GetGeometryRef(geometry, i), layer, depth + 1, err));
    return WK_OK;
}

static double span_of(OGRGeometryH geometry)
{
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    return fmax(box.MaxX - box.MinX, box.MaxY - box.MinY);
}

/* Destroys the old one, unless there is no new one. */
static OGRGeometryH replace(OGRGeometryH old, OGRGeometryH better)
{
    if (better)
        OGR_G_DestroyGeometry(old);
    return better ? better : old;
}

wk_status wk_feature_walk_through(wk_feature_walk *walk, OGRFeatureH feature, const char *layer,
                                  const wk_placing *placing, OGRGeometryH region, wk_error *err)
{
    OGRGeometryH geometry = OGR_F_StealGeometry(feature);
    walk->unplaced += !geometry;
    if (!geometry)
        return WK_OK;
    if (OGR_G_HasCurveGeometry(geometry, FALSE))
        geometry = replace(geometry, OGR_G_GetLinearGeometry(geometry, 0.0, NULL));
    if (region && span_of(geometry) > 10.0 * span_of(region))
        geometry = replace(geometry, OGR_G_Intersection(geometry, region));
    const double span = span_of(geometry),
                 step = placing->is_in_degrees ? LONGEST_EDGE_DEG : LONGEST_EDGE_M;
    if (span > step && isfinite(span))
        OGR_G_Segmentize(geometry, fmax(step, span / MOST_STEPS));
    wk_tags_read(feature, &walk->tags);
    const wk_status status = OGR_G_Transform(geometry, placing->to_globe) == OGRERR_NONE
                                 ? visit_members(walk, geometry, layer, 0, err)
                                 : WK_OK;
    OGR_G_DestroyGeometry(geometry);
    return status;
}
