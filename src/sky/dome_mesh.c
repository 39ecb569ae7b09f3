#include "base/error.h"
#include "sky/dome.h"
#include "sky/observer.h"

#include <stdlib.h>
#include <welkin/dome.h>

#define SECTORS 8

/* Ring 0 is the zenith. A place may be a whole turn on. */
static uint32_t vertex_index(int ring, int place)
{
    return ring == 0 ? 0u
                     : (uint32_t)(1 + SECTORS * ring * (ring - 1) / 2 + place % (SECTORS * ring));
}

static void paint_ring(wk_dome_mesh *mesh, const wk_dome_params *dome, int ring, int rings)
{
    const int count = ring == 0 ? 1 : SECTORS * ring;
    for (int place = 0; place < count; place++) {
        double direction[3], colour[3];
        wk_direction_of(360.0 * place / count, 90.0 * (rings - ring) / rings, direction);
        wk_dome_colour(dome, direction, colour);
        wk_dome_vertex *vertex = &mesh->vertices[mesh->vertex_count++];
        for (int i = 0; i < 3; i++) {
            vertex->position[i] = (float)direction[i];
            vertex->colour[i] = (float)colour[i];
        }
    }
}

static void add_triangle(wk_dome_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = mesh->triangles[mesh->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

/* In each sector a ring has one more edge than the ring above it. */
static void join_to_ring_above(wk_dome_mesh *mesh, int ring)
{
    for (int place = 0; place < SECTORS * ring; place++) {
        const int above = place - place / ring;
        const uint32_t next = vertex_index(ring, place + 1), apex = vertex_index(ring - 1, above);
        add_triangle(mesh, vertex_index(ring, place), next, apex);
        if ((place + 1) % ring != 0)
            add_triangle(mesh, next, vertex_index(ring - 1, above + 1), apex);
    }
}

wk_status wk_dome_mesh_create(const wk_world *world, wk_dome_mesh *out, wk_error *err)
{
    *out = (wk_dome_mesh){0};
    const int rings = world->dome.rings;
    if (rings < 1 || rings > WK_MAX_DOME_RINGS)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the dome has %d rings; expected 1 to %d", rings,
                       WK_MAX_DOME_RINGS);
    out->vertices = malloc(sizeof *out->vertices * vertex_index(rings + 1, 0));
    out->triangles = malloc(sizeof *out->triangles * SECTORS * rings * rings);
    if (!out->vertices || !out->triangles) {
        wk_dome_mesh_destroy(out);
        return WK_FAIL_MEMORY(err);
    }
    const wk_dome_params dome = wk_dome_at(world, 0.0);
    for (int ring = 0; ring <= rings; ring++) {
        paint_ring(out, &dome, ring, rings);
        join_to_ring_above(out, ring);
    }
    return WK_OK;
}

void wk_dome_mesh_destroy(wk_dome_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (wk_dome_mesh){0};
}
