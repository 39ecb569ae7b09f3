/* Camera paths: keyframes in YAML or JSON, GPX tracks and routes, and GeoJSON lines. */
#include "io/flight_file.h"

#include "base/error.h"
#include "base/numbers.h"
#include "io/gdal_guard.h"
#include "io/load.h"
#include "io/scene_file.h"

#include <cpl_error.h>
#include <cpl_minixml.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define LIMIT_MB 32
#define MOST_KEYFRAMES 50000

static wk_status append(wk_route **route, wk_keyframe key, wk_error *err)
{
    const int count = (*route)->count;
    if (!(count & (count - 1))) {
        wk_route *grown = realloc(*route, sizeof *grown + (2 * (size_t)count + 1) * sizeof key);
        if (!grown)
            return WK_FAIL_MEMORY(err);
        *route = grown;
    }
    (*route)->keys[(*route)->count++] = key;
    return WK_OK;
}

static wk_status append_point(wk_route **route, double lat_deg, double lon_deg, double altitude_m,
                              wk_error *err)
{
    const int number = (*route)->count + 1;
    if (!(fabs(lat_deg) <= 90.0 && fabs(lon_deg) <= 360.0))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "point %d has latitude %.9g and longitude %.9g; expected degrees on WGS 84",
                       number, lat_deg, lon_deg);
    if (altitude_m < -12e3 || altitude_m > WK_MAX_ALTITUDE_M)
        return WK_FAIL(err, WK_ERR_INPUT, "point %d is %.9g m high; expected -12 km to 100 km",
                       number, altitude_m);
    const wk_point at = {{lat_deg, lon_deg}, {altitude_m, true}};
    (*route)->is_line = true;
    return append(route, (wk_keyframe){NAN, at, {{NAN, NAN}, {NAN, false}}, NAN, NAN, NAN, NAN},
                  err);
}

/* A receiver now and then loses its height, and such a point takes its neighbour's. */
static void fill_heights(wk_route *route)
{
    double height_m = NAN;
    for (int i = route->count - 1; i >= 0; i--)
        height_m = wk_given_or(route->keys[i].at.height.m, height_m);
    for (int i = 0; i < route->count; i++)
        height_m = route->keys[i].at.height.m = wk_given_or(route->keys[i].at.height.m, height_m);
}

/* NaN if the point has no such value. */
static wk_status read_gpx_number(const CPLXMLNode *point, const char *name, int number,
                                 double *value, wk_error *err)
{
    char what[64];
    snprintf(what, sizeof what, "%s of point %d", name, number);
    const char *text = CPLGetXMLValue(point, name, "");
    *value = NAN;
    return *text ? wk_parse_quantity(what, text, WK_NUMBER, -1e6, 1e6, value, err) : WK_OK;
}

static wk_status gather_gpx(const CPLXMLNode *node, const char *name, int depth, wk_route **route,
                            wk_error *err)
{
    for (; node && depth > 0; node = node->psNext) {
        if (node->eType != CXT_Element || strcasecmp(node->pszValue, name) != 0) {
            WK_TRY(gather_gpx(node->psChild, name, depth - 1, route, err));
            continue;
        }
        static const char *const parts[] = {"lat", "lon", "ele"};
        double values[3];
        for (int k = 0; k < 3; k++)
            WK_TRY(read_gpx_number(node, parts[k], (*route)->count + 1, &values[k], err));
        WK_TRY(append_point(route, values[0], values[1], values[2], err));
    }
    return WK_OK;
}

static wk_status read_gpx(const char *text, wk_route **route, wk_error *err)
{
    static const char *const kinds[] = {"trkpt", "rtept", "wpt"};
    const int depth = 4; /* gpx, trk, trkseg, trkpt */
    wk_gdal_enter();
    CPLXMLNode *root = CPLParseXMLString(text);
    wk_status status =
        root ? WK_OK : WK_FAIL(err, WK_ERR_INPUT, "not valid GPX: %s", CPLGetLastErrorMsg());
    CPLStripXMLNamespace(root, NULL, TRUE);
    for (int i = 0; i < WK_COUNT(kinds) && status == WK_OK && (*route)->count == 0; i++)
        status = gather_gpx(root, kinds[i], depth, route, err);
    CPLDestroyXMLNode(root);
    wk_gdal_leave();
    return status;
}

static double number_in(const json_t *array, size_t index)
{
    const json_t *value = json_array_get(array, index);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The parts of a MultiLineString follow one another. */
static wk_status gather_positions(const json_t *array, wk_route **route, wk_error *err)
{
    if (!json_is_array(json_array_get(array, 0)))
        return append_point(route, number_in(array, 1), number_in(array, 0), number_in(array, 2),
                            err);
    for (size_t i = 0; i < json_array_size(array); i++)
        WK_TRY(gather_positions(json_array_get(array, i), route, err));
    return WK_OK;
}

/* The first line in a geometry, a feature or a collection of either. */
static const json_t *find_line(const json_t *object)
{
    const char *type = json_string_value(json_object_get(object, "type"));
    if (!type)
        return NULL;
    if (strcasestr(type, "LineString"))
        return json_object_get(object, "coordinates");
    const json_t *line = find_line(json_object_get(object, "geometry"));
    const json_t *members =
        json_object_get(object, strcasestr(type, "Geometry") ? "geometries" : "features");
    for (size_t i = 0; !line && i < json_array_size(members); i++)
        line = find_line(json_array_get(members, i));
    return line;
}

static wk_status read_geojson(const char *text, wk_route **route, wk_error *err)
{
    json_error_t fault;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root)
        return WK_FAIL(err, WK_ERR_INPUT, "not valid GeoJSON: %s, on line %d", fault.text,
                       fault.line);
    const json_t *line = find_line(root);
    const wk_status status = json_array_size(line)
                                 ? gather_positions(line, route, err)
                                 : WK_FAIL(err, WK_ERR_INPUT, "no line; expected a LineString");
    json_decref(root);
    return status;
}

/* All but the time are options, and go to the reader's scene. */
static wk_status read_keys(wk_scene_reader *reader, const yaml_node_t *mapping, double *video_s)
{
    static const char *const keys[] = {"time", "at", "look", "look-at", "look_at", "fov"};
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&reader->document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(&reader->document, pair->value);
        const wk_option_row *row;
        const char *text;
        int index;
        reader->line = key->start_mark.line;
        WK_TRY(wk_yaml_scalar(reader, "a key", key, &text));
        WK_TRY(
            wk_parse_choice("a keyframe's key", text, keys, WK_COUNT(keys), &index, reader->err));
        if (index > 0) {
            WK_TRY(wk_option_row_find(keys[index], &row, reader->err));
            WK_TRY(wk_yaml_set_option(reader, row, value));
        } else {
            WK_TRY(wk_yaml_scalar(reader, "time", value, &text));
            WK_TRY(wk_parse_quantity("time", text, WK_DURATION, 0.0, 1e6, video_s, reader->err));
        }
    }
    return WK_OK;
}

static wk_status read_keyframe(wk_scene_reader *reader, const yaml_node_t *node, wk_route **route)
{
    wk_error *err = reader->err;
    if (node->type != YAML_MAPPING_NODE)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "not a keyframe; expected keys such as time, at and look");
    double video_s = NAN;
    WK_TRY(read_keys(reader, node, &video_s));
    reader->line = node->start_mark.line;
    const wk_settings set = wk_scene_settings(reader->scene);
    wk_keyframe key = {video_s,
                       set.at,
                       set.look_at,
                       set.heading_deg,
                       set.pitch_deg,
                       set.roll_deg,
                       wk_scene_get(reader->scene, "fov", 0) ? set.fov_deg : NAN};
    const wk_keyframe *last = (*route)->count ? &(*route)->keys[(*route)->count - 1] : NULL;
    if (last && isnan(key.at.place.lat_deg))
        key.at = last->at;
    if (isnan(key.at.place.lat_deg))
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the first keyframe has no at; expected LAT,LON[,HEIGHT]");
    if (last && isnan(last->video_s) != isnan(video_s))
        return WK_FAIL(err, WK_ERR_INPUT, "only some keyframes have a time; expected all or none");
    if (last && video_s <= last->video_s)
        return WK_FAIL(err, WK_ERR_INPUT, "time is %g s; expected one after the last, %g s",
                       video_s, last->video_s);
    return append(route, key, err);
}

static wk_status read_keyframes(wk_scene_reader *reader, const yaml_node_t *list)
{
    /* The list may stand under a key of any name. */
    if (list->type == YAML_MAPPING_NODE &&
        list->data.mapping.pairs.top == list->data.mapping.pairs.start + 1)
        list = yaml_document_get_node(&reader->document, list->data.mapping.pairs.start->value);
    if (list->type != YAML_SEQUENCE_NODE)
        return WK_FAIL(reader->err, WK_ERR_INPUT,
                       "not a flight; expected GPX, a GeoJSON line, or a YAML list of keyframes "
                       "like - {time: 0, at: [46.9, -121.5, 300], look: [245, 0]}");
    if (list->data.sequence.items.top - list->data.sequence.items.start > MOST_KEYFRAMES)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "too many keyframes; expected at most %d",
                       MOST_KEYFRAMES);
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++) {
        const yaml_node_t *node = yaml_document_get_node(&reader->document, *item);
        reader->line = node->start_mark.line;
        WK_TRY(wk_scene_create(&reader->scene, reader->err));
        const wk_status status = read_keyframe(reader, node, reader->user);
        wk_scene_destroy(reader->scene);
        WK_TRY(status);
    }
    return WK_OK;
}

static wk_status read_any(const char *path, const char *text, size_t size, wk_route **route,
                          wk_error *err)
{
    const char first = text[strspn(text, " \t\r\n")];
    if (first != '<' && !(first == '{' && strstr(text, "\"type\"")))
        return wk_yaml_read(
            (wk_scene_reader){.path = path, .read_root = read_keyframes, .user = route}, text, size,
            err);
    wk_error cause;
    const wk_status status = (first == '<' ? read_gpx : read_geojson)(text, route, &cause);
    if (status != WK_OK)
        return WK_FAIL(err, status == WK_ERR_MEMORY ? status : WK_ERR_INPUT, "%s: %s", path,
                       cause.message);
    fill_heights(*route);
    return WK_OK;
}

wk_status wk_route_read(const char *path, wk_route **out, wk_error *err)
{
    char *bytes;
    size_t size;
    *out = NULL;
    WK_TRY(wk_load_text(path, LIMIT_MB, &bytes, &size, err));
    wk_route *route = calloc(1, sizeof *route);
    wk_status status = route ? read_any(path, bytes, size, &route, err) : WK_FAIL_MEMORY(err);
    free(bytes);
    if (status == WK_OK && route->count < 2)
        status = WK_FAIL(err, WK_ERR_INPUT,
                         "%s has %s; expected two or more, as keyframes, GPX or a GeoJSON line",
                         path, route->count ? "one point" : "no points");
    if (status == WK_OK)
        *out = route;
    else
        free(route);
    return status;
}
