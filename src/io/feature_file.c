/* Vector files as one source of features. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/feature_geometry.h"
#include "io/gdal_guard.h"
#include "io/label_ink.h"

#include <cpl_conv.h>
#include <string.h>

/* On opening a file, so many of its features are looked at for the notes. */
#define SURVEYED_FEATURES 5000
#define REGION_STEPS 8

typedef struct {
    OGRLayerH handle;
    wk_placing placing;
    OGRGeometryH region; /* being read, in the layer's coordinates; NULL for everywhere */
} layer;

typedef struct {
    char *path;
    GDALDatasetH dataset;
    layer *layers; /* those that have geometry */
    int layer_count;
} vector_file;

typedef struct {
    wk_feature_walk walk;
    wk_lettering *lettering; /* once it is needed */
    int file_count;
    vector_file files[];
} features;

typedef struct {
    features *all;
    int kinds[WK_FEATURE_LABEL + 1];
    int assumed_kinds, assumed_heights;
    char unwritable[64]; /* the first name that no font has */
} tally;

/* In the file's own order, which is the only one that OpenStreetMap's formats allow. Counts *most
 * down. */
static wk_status walk_file(wk_feature_walk *walk, const vector_file *file, long *most,
                           wk_error *err)
{
    GDALDatasetResetReading(file->dataset);
    wk_status status = WK_OK;
    for (; status == WK_OK && *most > 0; --*most) {
        OGRLayerH owner = NULL;
        CPLErrorReset();
        OGRFeatureH feature = GDALDatasetGetNextFeature(file->dataset, &owner, NULL, NULL, NULL);
        if (!feature && CPLGetLastErrorType() >= CE_Failure)
            return WK_FAIL(err, WK_ERR_INPUT, "%s: is damaged or cut short: %s", file->path,
                           CPLGetLastErrorMsg());
        if (!feature)
            break;
        for (const layer *l = file->layers; l < file->layers + file->layer_count; l++)
            if (l->handle == owner)
                status = wk_feature_walk_through(walk, feature, OGR_L_GetName(owner), &l->placing,
                                                 l->region, err);
        OGR_F_Destroy(feature);
    }
    return status;
}

/* NULL where no rectangle will do: across the antimeridian, by a pole, or beyond the CRS. */
static OGRGeometryH rectangle_around(const wk_grid *grid, const wk_placing *placing)
{
    OGRGeometryH points = OGR_G_CreateGeometry(wkbLineString);
    bool fits = true;
    for (int row = 0; row <= REGION_STEPS; row++) {
        for (int column = 0; column <= REGION_STEPS; column++) {
            double x, y;
            wk_grid_position(grid, column * (grid->columns - 1.0) / REGION_STEPS,
                             row * (grid->rows - 1.0) / REGION_STEPS, &y, &x);
            fits = fits && fabs(y) < 85.0 && fabs(x - grid->anchor_lon_deg) < 90.0 &&
                   OCTTransform(placing->from_globe, 1, &x, &y, NULL);
            OGR_G_AddPoint_2D(points, x, y);
        }
    }
    OGREnvelope box;
    OGR_G_GetEnvelope(points, &box);
    OGR_G_DestroyGeometry(points);
    if (!fits)
        return NULL;
    OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
    for (int i = 0; i <= 4; i++)
        OGR_G_AddPoint_2D(ring, (i + 1) & 2 ? box.MaxX : box.MinX, i & 2 ? box.MaxY : box.MinY);
    OGRGeometryH rectangle = OGR_G_CreateGeometry(wkbPolygon);
    OGR_G_AddGeometryDirectly(rectangle, ring);
    return rectangle;
}

static wk_status read_region(void *user, const wk_grid *region, wk_feature_visitor visit,
                             void *context, wk_error *err)
{
    features *all = user;
    all->walk.anchor = (wk_place){region->anchor_lat_deg, region->anchor_lon_deg};
    all->walk.visit = visit;
    all->walk.context = context;
    wk_status status = WK_OK;
    wk_gdal_enter();
    for (vector_file *file = all->files; file < all->files + all->file_count && status == WK_OK;
         file++) {
        for (layer *l = file->layers; l < file->layers + file->layer_count; l++) {
            OGR_G_DestroyGeometry(l->region);
            l->region = rectangle_around(region, &l->placing);
            OGR_L_SetSpatialFilter(l->handle, l->region);
        }
        status = walk_file(&all->walk, file, &(long){LONG_MAX}, err);
    }
    wk_gdal_leave();
    return status;
}

static wk_status find_fonts(features *all, wk_error *err)
{
    return all->lettering ? WK_OK : wk_lettering_create(&all->lettering, err);
}

static wk_status measure_label(void *user, const wk_label *label, double size_px[2], wk_error *err)
{
    features *all = user;
    WK_TRY(find_fonts(all, err));
    wk_label_measure(all->lettering, label, size_px);
    return WK_OK;
}

static wk_status draw_label(void *user, const wk_label *label, uint8_t *pixels, int width,
                            int height, wk_error *err)
{
    features *all = user;
    WK_TRY(find_fonts(all, err));
    return wk_label_draw(all->lettering, &(wk_canvas){width, height, pixels}, label, err);
}

static void release(void *user)
{
    features *all = user;
    wk_gdal_enter();
    for (vector_file *file = all->files; file < all->files + all->file_count; file++) {
        for (int i = 0; i < file->layer_count; i++) {
            wk_placing_release(&file->layers[i].placing);
            OGR_G_DestroyGeometry(file->layers[i].region);
        }
        if (file->dataset)
            GDALClose(file->dataset);
        free(file->layers);
        free(file->path);
    }
    wk_gdal_leave();
    wk_lettering_destroy(all->lettering);
    free(all->walk.points.items);
    free(all->walk.part_ends.items);
    free(all);
}

static wk_status count_feature(void *context, const wk_feature *feature, wk_error *err)
{
    (void)err;
    tally *t = context;
    t->kinds[feature->look.kind]++;
    t->assumed_kinds += t->all->walk.style.is_kind_assumed;
    t->assumed_heights += t->all->walk.style.is_height_assumed;
    const char *name = feature->look.name;
    /* Any font has the letters before U+0400, whose first bytes are under 0xd0. */
    for (const char *c = name; c && *c && !*t->unwritable; c++) {
        if ((unsigned char)*c < 0xd0)
            continue;
        if (find_fonts(t->all, NULL) == WK_OK &&
            wk_lettering_measure(t->all->lettering, name, &(wk_text_style){.size_px = 14.0})
                .lacks_glyphs)
            snprintf(t->unwritable, sizeof t->unwritable, "%s", name);
        break;
    }
    return WK_OK;
}

static wk_status survey(features *all, const vector_file *file, wk_notes *notes, wk_error *err)
{
    tally t = {.all = all};
    long left = SURVEYED_FEATURES;
    all->walk.visit = count_feature;
    all->walk.context = &t;
    all->walk.unplaced = 0;
    WK_TRY(walk_file(&all->walk, file, &left, err));
    const char *name = CPLGetFilename(file->path), *part = left > 0 ? "" : " at its start";
    if (t.assumed_heights > 0)
        wk_note(&notes->assumed, "%s: the heights of %d of %d buildings%s, by their kind and size",
                name, t.assumed_heights, t.kinds[WK_FEATURE_BUILDING], part);
    if (t.assumed_kinds > 0)
        wk_note(
            &notes->assumed,
            "%s: %d features%s are of no known kind; lines are roads, small polygons buildings, "
            "and large ones tinted",
            name, t.assumed_kinds, part);
    if (all->walk.unplaced > 0)
        wk_note(&notes->warnings, "%s: left out %ld features%s with no position that can be read",
                name, all->walk.unplaced, part);
    if (*t.unwritable)
        wk_note(&notes->warnings, "%s: no installed font has all the letters of %s", name,
                t.unwritable);
    if (left > 0 && memcmp(t.kinds, (tally){0}.kinds, sizeof t.kinds) == 0)
        wk_note(&notes->warnings,
                "%s has nothing to draw; expected lines, polygons, or points with a name", name);
    return WK_OK;
}

static wk_status open_layer(vector_file *file, OGRLayerH handle, wk_geo_box *bounds,
                            wk_notes *notes, wk_error *err)
{
    OGREnvelope box;
    if (OGR_L_GetGeomType(handle) == wkbNone)
        return WK_OK;
    /* An OpenStreetMap file that states no bounds would have to be read once for each layer. */
    const bool is_streamed = GDALDatasetTestCapability(file->dataset, ODsCRandomLayerRead);
    if (OGR_L_GetExtent(handle, &box, !is_streamed) != OGRERR_NONE) {
        if (!is_streamed)
            return WK_OK;
        box = (OGREnvelope){-180.0, 180.0, -90.0, 90.0};
    }
    layer *added = &file->layers[file->layer_count++];
    added->handle = handle;
    wk_geo_box b;
    WK_TRY(wk_placing_open(file->path, OGR_L_GetSpatialRef(handle),
                           (double[]){box.MinX, box.MinY, box.MaxX, box.MaxY}, &added->placing, &b,
                           notes, err));
    *bounds =
        (wk_geo_box){fmin(bounds->south_deg, b.south_deg), fmax(bounds->north_deg, b.north_deg),
                     fmin(bounds->west_deg, b.west_deg), fmax(bounds->east_deg, b.east_deg)};
    return WK_OK;
}

static wk_status open_file(features *all, const char *path, wk_geo_box *bounds, wk_notes *notes,
                           wk_error *err)
{
    vector_file *file = &all->files[all->file_count++];
    WK_TRY(wk_gdal_open_vectors(path, &file->dataset, err));
    const int count = GDALDatasetGetLayerCount(file->dataset);
    file->path = strdup(path);
    file->layers = calloc((size_t)count + 1, sizeof *file->layers);
    if (!file->path || !file->layers)
        return WK_FAIL_MEMORY(err);
    for (int i = 0; i < count; i++)
        WK_TRY(open_layer(file, GDALDatasetGetLayer(file->dataset, i), bounds, notes, err));
    if (file->layer_count == 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: has no geometry; expected points, lines or polygons, or in a table the "
                       "columns lat and lon",
                       path);
    all->walk.anchor = (wk_place){0.5 * (bounds->south_deg + bounds->north_deg),
                                  0.5 * (bounds->west_deg + bounds->east_deg)};
    return survey(all, file, notes, err);
}

wk_status wk_features_open(const char *const *paths, int count, wk_feature_source *out,
                           wk_notes *notes, wk_error *err)
{
    *out = (wk_feature_source){0};
    features *all = calloc(1, sizeof *all + sizeof *all->files * (size_t)count);
    if (!all)
        return WK_FAIL_MEMORY(err);
    wk_geo_box bounds = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    wk_status status = WK_OK;
    wk_gdal_enter();
    for (int i = 0; i < count && status == WK_OK; i++)
        status = open_file(all, paths[i], &bounds, notes, err);
    wk_gdal_leave();
    if (status == WK_OK)
        *out = (wk_feature_source){read_region, measure_label, draw_label, release, all, bounds};
    else
        release(all);
    return status;
}
