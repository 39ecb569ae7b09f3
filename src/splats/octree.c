/* A box belongs to the octant that holds its centre, and a node's bounds grow to hold its boxes. */
#include "splats/octree.h"

#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

/* A leaf is one box, and has no children. */
typedef struct node {
    wk_bounds bounds;
    int first_box, box_count; /* in `order` */
    int first_child, child_count;
} node;

struct wk_octree {
    node *nodes; /* the root is first */
    int node_count;
    wk_ranked *order;
    wk_ranked *heap, *found; /* room for a walk */
};

wk_bounds wk_bounds_empty(void)
{
    return (wk_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void wk_bounds_enclose(wk_bounds *bounds, const float low_m[3], const float high_m[3])
{
    for (int a = 0; a < 3; a++) {
        bounds->low_m[a] = wk_least(bounds->low_m[a], low_m[a]);
        bounds->high_m[a] = wk_most(bounds->high_m[a], high_m[a]);
    }
}

/* The square of the least distance along an axis from a point to a box. */
static float gap_m2(const wk_bounds *bounds, const float point_m[3], int a)
{
    const float gap_m =
        wk_most(wk_most(bounds->low_m[a] - point_m[a], point_m[a] - bounds->high_m[a]), 0.0f);
    return gap_m * gap_m;
}

/* Every step is monotonic, rounding and all. So a box within one that fails fails too, and the tree
 * loses nothing. */
bool wk_frustum_meets(const wk_frustum *frustum, const wk_bounds *bounds)
{
    const float *eye_m = frustum->eye_m;
    const float nearest_m2 = gap_m2(bounds, eye_m, 0) + gap_m2(bounds, eye_m, 1);
    if (nearest_m2 + gap_m2(bounds, eye_m, 2) > frustum->reach_m * frustum->reach_m)
        return false;
    float low_m[3], high_m[3], farthest_m2 = 0.0f;
    for (int a = 0; a < 3; a++) {
        low_m[a] = bounds->low_m[a] - eye_m[a];
        high_m[a] = bounds->high_m[a] - eye_m[a];
        farthest_m2 += a < 2 ? wk_most(low_m[a] * low_m[a], high_m[a] * high_m[a]) : 0.0f;
    }
    low_m[2] -= frustum->drop_per_m * farthest_m2;
    high_m[2] -= frustum->drop_per_m * nearest_m2;
    for (int i = 0; i < frustum->plane_count; i++) {
        const float *plane = frustum->planes[i];
        float inside_m = plane[3];
        for (int a = 0; a < 3; a++)
            inside_m += wk_most(plane[a] * low_m[a], plane[a] * high_m[a]);
        if (inside_m < 0.0f)
            return false;
    }
    return true;
}

void wk_bounds_centre(const wk_bounds *bounds, float centre_m[3])
{
    for (int a = 0; a < 3; a++)
        centre_m[a] = 0.5f * (bounds->low_m[a] + bounds->high_m[a]);
}

/* Keys each of a node's boxes by its octant. Boxes with one centre are dealt out in turn. */
static void find_octants(const wk_bounds *boxes, wk_ranked *order, int count)
{
    wk_bounds centres = wk_bounds_empty();
    float centre_m[3], middle_m[3];
    for (int i = 0; i < count; i++) {
        wk_bounds_centre(&boxes[order[i].index], centre_m);
        wk_bounds_enclose(&centres, centre_m, centre_m);
    }
    wk_bounds_centre(&centres, middle_m);
    bool are_apart = false;
    for (int i = 0; i < count; i++) {
        wk_bounds_centre(&boxes[order[i].index], centre_m);
        order[i].key = (float)((centre_m[0] > middle_m[0]) + 2 * (centre_m[1] > middle_m[1]) +
                               4 * (centre_m[2] > middle_m[2]));
        are_apart |= order[i].key != order[0].key;
    }
    for (int i = 0; i < count && !are_apart; i++)
        order[i].key = (float)(i % 8);
}

static void grow(wk_octree *tree, node *parent, const wk_bounds *boxes)
{
    wk_ranked *order = tree->order + parent->first_box;
    parent->bounds = wk_bounds_empty();
    for (int i = 0; i < parent->box_count; i++)
        wk_bounds_enclose(&parent->bounds, boxes[order[i].index].low_m,
                          boxes[order[i].index].high_m);
    if (parent->box_count == 1)
        return;
    find_octants(boxes, order, parent->box_count);
    wk_sort_ranked(order, tree->found, (size_t)parent->box_count);
    parent->first_child = tree->node_count;
    for (int i = 0; i < parent->box_count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key)
            tree->nodes[tree->node_count++].first_box = parent->first_box + i;
        tree->nodes[tree->node_count - 1].box_count++;
    }
    parent->child_count = tree->node_count - parent->first_child;
}

wk_octree *wk_octree_create(const wk_bounds *boxes, int count)
{
    wk_octree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    const size_t room = (size_t)count + 1;
    tree->nodes = calloc(2 * room, sizeof *tree->nodes);
    tree->order = calloc(3 * room, sizeof *tree->order);
    if (!tree->nodes || !tree->order) {
        wk_octree_destroy(tree);
        return NULL;
    }
    tree->heap = tree->order + room;
    tree->found = tree->heap + room;
    for (int i = 0; i < count; i++)
        tree->order[i].index = (uint32_t)i;
    tree->nodes[0].box_count = count;
    tree->node_count = count > 0;
    for (int i = 0; i < tree->node_count; i++)
        grow(tree, &tree->nodes[i], boxes);
    return tree;
}

void wk_octree_destroy(wk_octree *tree)
{
    if (tree) {
        free(tree->nodes);
        free(tree->order);
    }
    free(tree);
}

/* Queues a node that is in view: a leaf by the distance to its centre, and any other by the least
 * that a centre within it can have. */
static void offer(wk_octree *tree, const wk_frustum *frustum, int index, int *size)
{
    wk_bounds bounds = tree->nodes[index].bounds;
    if (!wk_frustum_meets(frustum, &bounds))
        return;
    if (tree->nodes[index].child_count == 0) {
        wk_bounds_centre(&bounds, bounds.low_m);
        memcpy(bounds.high_m, bounds.low_m, sizeof bounds.high_m);
    }
    const float *eye_m = frustum->eye_m;
    const float key =
        sqrtf(gap_m2(&bounds, eye_m, 0) + gap_m2(&bounds, eye_m, 1) + gap_m2(&bounds, eye_m, 2));
    int at = (*size)++;
    for (; at > 0 && key < tree->heap[(at - 1) / 2].key; at = (at - 1) / 2)
        tree->heap[at] = tree->heap[(at - 1) / 2];
    tree->heap[at] = (wk_ranked){key, (uint32_t)index};
}

static wk_ranked take_nearest(wk_ranked *heap, int *size)
{
    const wk_ranked nearest = heap[0], last = heap[--*size];
    int at = 0;
    for (int child = 1; child < *size; at = child, child = 2 * at + 1) {
        child += child + 1 < *size && heap[child + 1].key < heap[child].key;
        if (last.key <= heap[child].key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

/* A walk by nearest first (Hjaltason and Samet 1999). Taking octants in a fixed order would put a
 * far box before a near one that reaches over from the next octant. */
const wk_ranked *wk_octree_cull(wk_octree *tree, const wk_frustum *frustum, int *count)
{
    int size = 0;
    *count = 0;
    if (tree->node_count > 0)
        offer(tree, frustum, 0, &size);
    while (size > 0) {
        const wk_ranked next = take_nearest(tree->heap, &size);
        const node *n = &tree->nodes[next.index];
        if (n->child_count == 0)
            tree->found[(*count)++] = (wk_ranked){next.key, tree->order[n->first_box].index};
        for (int i = 0; i < n->child_count; i++)
            offer(tree, frustum, n->first_child + i, &size);
    }
    return tree->found;
}
