/* The dome's mesh as one glTF 2.0 file, with its numbers embedded. */
#include "base/error.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/formats.h>
#include <welkin/welkin.h>

/* glTF takes these from OpenGL. */
enum {
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

/* glTF has y up and z toward the viewer, who faces north; and no colour above 1. */
static void convert_vertices(wk_dome_mesh *mesh)
{
    for (wk_dome_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        const float north = v->position[1];
        v->position[1] = v->position[2];
        v->position[2] = -north;
        for (int c = 0; c < 3; c++)
            v->colour[c] = fminf(v->colour[c], 1.0f);
    }
}

static json_t *buffer_json(const void *bytes, int size)
{
    char *text = CPLBase64Encode(size, bytes);
    json_t *buffer = json_pack("{si ss+}", "byteLength", size, "uri",
                               "data:application/octet-stream;base64,", text);
    CPLFree(text);
    return buffer;
}

/* clang-format off */
static json_t *gltf_json(const wk_dome_mesh *mesh)
{
    const int stride = (int)sizeof *mesh->vertices, vertex_bytes = stride * mesh->vertex_count;
    const int index_bytes = (int)sizeof *mesh->triangles * mesh->triangle_count;
    return json_pack(
        "{s{ss ss} s[s] si s[{s[i]}] s[{ss si}] s[{s[{s{si si} si si}]}] s[{s{s{}} s{sf}}]"
        " s[o o] s[{si si si si} {si si si}]"
        " s[{si si si ss s[fff] s[fff]} {si si si si ss} {si si si ss}]}",
        "asset", "version", "2.0", "generator", "welkin " WK_VERSION,
        "extensionsUsed", "KHR_materials_unlit",
        "scene", 0,
        "scenes", "nodes", 0,
        "nodes", "name", "sky dome", "mesh", 0,
        "meshes", "primitives", "attributes", "POSITION", 0, "COLOR_0", 1, "indices", 2, "material", 0,
        "materials", "extensions", "KHR_materials_unlit", "pbrMetallicRoughness", "metallicFactor", 0.0,
        "buffers", buffer_json(mesh->vertices, vertex_bytes), buffer_json(mesh->triangles, index_bytes),
        "bufferViews",
            "buffer", 0, "byteLength", vertex_bytes, "byteStride", stride, "target", ARRAY_BUFFER,
            "buffer", 1, "byteLength", index_bytes, "target", ELEMENT_ARRAY_BUFFER,
        "accessors",
            "bufferView", 0, "componentType", FLOAT, "count", mesh->vertex_count, "type", "VEC3",
            "min", -1.0, 0.0, -1.0, "max", 1.0, 1.0, 1.0,
            "bufferView", 0, "byteOffset", (int)offsetof(wk_dome_vertex, colour),
            "componentType", FLOAT, "count", mesh->vertex_count, "type", "VEC3",
            "bufferView", 1, "componentType", UNSIGNED_INT, "count", 3 * mesh->triangle_count,
            "type", "SCALAR");
}
/* clang-format on */

wk_status wk_dome_write(const char *path, const wk_world *world, wk_error *err)
{
    wk_dome_mesh mesh;
    WK_TRY(wk_dome_mesh_create(world, &mesh, err));
    convert_vertices(&mesh);
    json_t *gltf = gltf_json(&mesh);
    wk_dome_mesh_destroy(&mesh);
    char *text = json_dumps(gltf, JSON_INDENT(1));
    json_decref(gltf);
    const wk_status status =
        text ? wk_file_write(path, text, strlen(text), err) : WK_FAIL_MEMORY(err);
    free(text);
    return status;
}
