/* The painted sky as a mesh, for a renderer of one's own. */
#ifndef WELKIN_DOME_H
#define WELKIN_DOME_H

#include <welkin/world.h>

#define WK_MAX_DOME_RINGS 256

typedef struct wk_dome_vertex {
    float position[3]; /* east, north and up, on a hemisphere of radius 1 */
    float colour[3];   /* linear Rec. 709, where white is 1; may exceed it */
} wk_dome_vertex;

/* A vertex at the zenith, then evenly spaced rings of 8, 16, 24 ... down to the horizon. Each ring
 * starts at north and runs through east. */
typedef struct wk_dome_mesh {
    int vertex_count, triangle_count;
    wk_dome_vertex *vertices;
    uint32_t (*triangles)[3]; /* anticlockwise, as seen from inside */
} wk_dome_mesh;

/* The mesh of world->dome under world->sun, whatever world->sky is. On failure *out is all zeros.
 */
WK_API wk_status wk_dome_mesh_create(const wk_world *world, wk_dome_mesh *out, wk_error *err);

/* Accepts a mesh of all zeros. */
WK_API void wk_dome_mesh_destroy(wk_dome_mesh *mesh);

#endif
