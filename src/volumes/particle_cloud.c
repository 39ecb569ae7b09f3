#include "volumes/particle_cloud.h"

#include "base/error.h"
#include "base/hash.h"
#include "volumes/volume.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

wk_status wk_particle_cloud_check_count(double count, wk_error *err)
{
    if (count >= 0 && count <= WK_PARTICLE_CLOUD_MAX_COUNT)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_INPUT, "there are %.12g particles; expected 0 to %d million", count,
                   WK_PARTICLE_CLOUD_MAX_COUNT / 1000000);
}

static wk_status check_particle(const wk_cloud_particle *p, int index, wk_error *err)
{
    const struct {
        const char *name;
        float value, low, high;
    } fields[] = {
        {"x", p->centre_m[0], (float)-WK_VOLUME_FARTHEST_M, WK_VOLUME_FARTHEST_M},
        {"y", p->centre_m[1], (float)-WK_VOLUME_FARTHEST_M, WK_VOLUME_FARTHEST_M},
        {"z", p->centre_m[2], WK_VOLUME_LOWEST_M, WK_VOLUME_HIGHEST_M},
        {"radius", p->radius_m, (float)WK_PARTICLE_MIN_RADIUS_M, WK_PARTICLE_MAX_RADIUS_M},
        {"density", p->density_per_m, 0.0f, WK_VOLUME_MAX_PER_M},
        {"red", p->colour[0], 0.0f, 1.0f},
        {"green", p->colour[1], 0.0f, 1.0f},
        {"blue", p->colour[2], 0.0f, 1.0f},
        {"cloud", (float)p->cloud, 0.0f, (float)INT32_MAX},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (!(fields[i].value >= fields[i].low && fields[i].value <= fields[i].high))
            return WK_FAIL(err, WK_ERR_INPUT, "the %s of particle %d is %g; expected %g to %g",
                           fields[i].name, index, fields[i].value, fields[i].low, fields[i].high);
    return WK_OK;
}

static int compare_keys(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* qsort is not stable, so it sorts keys that end with each particle's index. */
static wk_status sort_by_cloud(wk_particle_cloud *cloud, size_t count, wk_error *err)
{
    uint64_t *keys = malloc(sizeof *keys * count);
    wk_cloud_particle *sorted = keys ? malloc(sizeof *sorted * count) : NULL;
    if (sorted) {
        for (size_t i = 0; i < count; i++)
            keys[i] = (uint64_t)cloud->particles[i].cloud << 32 | i;
        qsort(keys, count, sizeof *keys, compare_keys);
        for (size_t i = 0; i < count; i++)
            sorted[i] = cloud->particles[(uint32_t)keys[i]];
        free(cloud->particles);
        cloud->particles = sorted;
    }
    free(keys);
    return sorted ? WK_OK : WK_FAIL_MEMORY(err);
}

static void enclose(wk_particle_group *group, const wk_cloud_particle *particle)
{
    const float reach_m = (float)WK_PARTICLE_CLOUD_REACH * particle->radius_m;
    for (int a = 0; a < 3; a++) {
        const float low_m = particle->centre_m[a] - reach_m;
        const float high_m = particle->centre_m[a] + reach_m;
        if (group->count == 0 || low_m < group->low_m[a])
            group->low_m[a] = low_m;
        if (group->count == 0 || high_m > group->high_m[a])
            group->high_m[a] = high_m;
    }
    group->count++;
}

static wk_status find_groups(wk_particle_cloud *cloud, int count, wk_error *err)
{
    const wk_cloud_particle *p = cloud->particles;
    size_t room = 1;
    for (int i = 1; i < count; i++)
        room += p[i].cloud != p[i - 1].cloud;
    cloud->groups = calloc(room, sizeof *cloud->groups);
    if (!cloud->groups)
        return WK_FAIL_MEMORY(err);
    for (int i = 0; i < count; i++) {
        if (i == 0 || p[i].cloud != p[i - 1].cloud)
            cloud->groups[cloud->group_count++].first = i;
        enclose(&cloud->groups[cloud->group_count - 1], &p[i]);
        enclose(&cloud->all, &p[i]);
    }
    return WK_OK;
}

static wk_status fill(wk_particle_cloud *cloud, const wk_particle_cloud_desc *desc, wk_error *err)
{
    WK_TRY(wk_particle_cloud_check_count(desc->count, err));
    WK_TRY(wk_volume_check_radius(desc->radius_um, err));
    bool is_sorted = true;
    cloud->has_one_colour = true;
    for (int i = 0; i < desc->count; i++) {
        WK_TRY(check_particle(&cloud->particles[i], i, err));
        is_sorted &= i == 0 || cloud->particles[i - 1].cloud <= cloud->particles[i].cloud;
        for (int c = 0; c < 3; c++)
            cloud->has_one_colour &= cloud->particles[i].colour[c] == cloud->particles[0].colour[c];
    }
    if (!is_sorted)
        WK_TRY(sort_by_cloud(cloud, (size_t)desc->count, err));
    cloud->desc = *desc;
    cloud->desc.particles = cloud->particles;
    cloud->digest = wk_hash_words(WK_HASH_START, cloud->particles,
                                  (size_t)desc->count * sizeof *cloud->particles / 4);
    return find_groups(cloud, desc->count, err);
}

wk_status wk_particle_cloud_adopt(const wk_particle_cloud_desc *desc, wk_cloud_particle *particles,
                                  wk_particle_cloud **out, wk_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out) {
        free(particles);
        return WK_FAIL_MEMORY(err);
    }
    (*out)->particles = particles;
    const wk_status status = fill(*out, desc, err);
    if (status != WK_OK) {
        wk_particle_cloud_destroy(*out);
        *out = NULL;
    }
    return status;
}

wk_status wk_particle_cloud_create(const wk_particle_cloud_desc *desc, wk_particle_cloud **out,
                                   wk_error *err)
{
    *out = NULL;
    WK_TRY(wk_particle_cloud_check_count(desc->count, err));
    if (desc->count > 0 && !desc->particles)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the particles are NULL; expected an array");
    wk_cloud_particle *copy = calloc((size_t)desc->count + 1, sizeof *copy);
    if (!copy)
        return WK_FAIL_MEMORY(err);
    if (desc->count > 0)
        memcpy(copy, desc->particles, sizeof *copy * (size_t)desc->count);
    return wk_particle_cloud_adopt(desc, copy, out, err);
}

void wk_particle_cloud_destroy(wk_particle_cloud *cloud)
{
    if (!cloud)
        return;
    free(cloud->particles);
    free(cloud->groups);
    free(cloud);
}

const wk_particle_cloud_desc *wk_particle_cloud_contents(const wk_particle_cloud *cloud)
{
    return &cloud->desc;
}

const wk_particle_group *wk_particle_cloud_groups(const wk_particle_cloud *cloud, int *count)
{
    *count = cloud->group_count;
    return cloud->groups;
}

wk_status wk_particle_list_reserve(wk_particle_list *list, double count, wk_error *err)
{
    WK_TRY(wk_particle_cloud_check_count(list->count + count, err));
    if (list->count + count <= list->room)
        return WK_OK;
    const int room = (int)fmax(list->count + count, 2.0 * list->room);
    wk_cloud_particle *grown = realloc(list->particles, sizeof *grown * (size_t)room);
    if (!grown)
        return WK_FAIL_MEMORY(err);
    list->particles = grown;
    list->room = room;
    return WK_OK;
}

wk_status wk_particle_list_finish(const wk_particle_list *list, double radius_um, wk_status status,
                                  wk_particle_cloud **out, wk_error *err)
{
    const wk_particle_cloud_desc desc = {.count = list->count, .radius_um = radius_um};
    if (status == WK_OK)
        return wk_particle_cloud_adopt(&desc, list->particles, out, err);
    free(list->particles);
    return status;
}
