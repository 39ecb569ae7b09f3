#include "splats/clusters.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/room.h"
#include "base/vector.h"

/* Clouds of fewer particles than this, on average, are not worth keeping apart. */
#define FEWEST_PARTICLES 16

typedef struct builder {
    const wk_cloud_particle *particles;
    const float *scale;
    wk_clusters *clusters;
    wk_ranked *spare;
    wk_room items;
} builder;

static bool add_cluster(builder *b, int first, int count)
{
    wk_clusters *clusters = b->clusters;
    wk_cluster *items = wk_room_for(&b->items, (size_t)clusters->count + 1, sizeof *items);
    if (!items)
        return false;
    clusters->items = items;
    items[clusters->count++] = (wk_cluster){.first = first, .count = count};
    return true;
}

/* Gives its bounds. */
static wk_bounds measure(const builder *b, wk_cluster *cluster)
{
    wk_bounds bounds = cluster->centres = wk_bounds_empty();
    double sum_m2 = 0.0;
    for (int i = 0; i < cluster->count; i++) {
        const wk_cloud_particle *p = &b->particles[b->clusters->order[cluster->first + i].index];
        float centre_m[3], low_m[3], high_m[3];
        for (int a = 0; a < 3; a++) {
            const float reach_m = (float)WK_PARTICLE_CLOUD_REACH * p->radius_m * b->scale[a];
            centre_m[a] = p->centre_m[a] * b->scale[a];
            low_m[a] = centre_m[a] - reach_m;
            high_m[a] = centre_m[a] + reach_m;
        }
        wk_bounds_enclose(&cluster->centres, centre_m, centre_m);
        wk_bounds_enclose(&bounds, low_m, high_m);
        sum_m2 += p->radius_m * p->radius_m;
    }
    cluster->sigma_m = WK_SIGMA_PER_RADIUS * wk_least(b->scale[0], b->scale[2]) *
                       (float)sqrt(sum_m2 / cluster->count);
    return bounds;
}

/* Cuts a cluster across its longest side, and adds one half as a new cluster. */
static bool halve(builder *b, int index)
{
    wk_cluster *cluster = &b->clusters->items[index];
    measure(b, cluster);
    const float *low_m = cluster->centres.low_m, *high_m = cluster->centres.high_m;
    int axis = 0;
    for (int a = 1; a < 3; a++)
        axis = high_m[a] - low_m[a] > high_m[axis] - low_m[axis] ? a : axis;
    wk_ranked *order = b->clusters->order + cluster->first;
    for (int i = 0; i < cluster->count; i++)
        order[i].key = b->particles[order[i].index].centre_m[axis] * b->scale[axis] - low_m[axis];
    wk_sort_ranked(order, b->spare, (size_t)cluster->count);
    const int half = cluster->count / 2;
    cluster->count -= half;
    return add_cluster(b, cluster->first + cluster->count, half);
}

static bool part(builder *b, const wk_particle_cloud *cloud)
{
    wk_clusters *clusters = b->clusters;
    for (int i = 0; i < cloud->desc.count; i++)
        clusters->order[i].index = (uint32_t)i;
    const bool keeps_groups = cloud->desc.count >= FEWEST_PARTICLES * cloud->group_count;
    const wk_particle_group *groups = keeps_groups ? cloud->groups : &cloud->all;
    for (int i = 0; i < (keeps_groups ? cloud->group_count : 1); i++)
        if (!add_cluster(b, groups[i].first, groups[i].count))
            return false;
    for (int i = 0; i < clusters->count; i++)
        while (clusters->items[i].count > WK_CLUSTER_MOST_PARTICLES)
            if (!halve(b, i))
                return false;
    clusters->bounds = calloc((size_t)clusters->count + 1, sizeof *clusters->bounds);
    if (!clusters->bounds)
        return false;
    for (int i = 0; i < clusters->count; i++)
        clusters->bounds[i] = measure(b, &clusters->items[i]);
    clusters->octree = wk_octree_create(clusters->bounds, clusters->count);
    return clusters->octree != NULL;
}

wk_status wk_clusters_build(const wk_particle_cloud *cloud, const float scale[3], wk_clusters *out,
                            wk_error *err)
{
    const size_t room = (size_t)cloud->desc.count + 1;
    *out = (wk_clusters){.order = calloc(room, sizeof *out->order)};
    builder b = {cloud->particles, scale, out, calloc(room, sizeof *b.spare), {0}};
    const bool is_built = out->order && b.spare && part(&b, cloud);
    free(b.spare);
    return is_built ? WK_OK : WK_FAIL_MEMORY(err);
}

void wk_clusters_release(wk_clusters *clusters)
{
    free(clusters->order);
    free(clusters->items);
    free(clusters->bounds);
    wk_octree_destroy(clusters->octree);
    *clusters = (wk_clusters){0};
}
