#include "light/keys.h"

#include "light/field.h"

#include <math.h>

/* Clouds drift across several finer cells between keys, and would be lit twice. */
#define FINEST_CELL_M 64.0f

/* A forecast's layers rise and sink all the time, and their nodes with them. */
#define NODE_SLACK_M 2.0f

static wk_buffer store_of(const wk_light_keys *keys, int which, wk_buffer field)
{
    return (wk_buffer)(WK_BUFFER_LIGHT_KEYS + 2 * keys->slots[which] +
                       (field == WK_BUFFER_sun_depths));
}

static bool recall(wk_device *device, const wk_light_keys *keys, int which, wk_light_params *light)
{
    return wk_device_recall(device, store_of(keys, which, WK_BUFFER_light_field),
                            keys->names[which], light, sizeof *light);
}

bool wk_light_key_is_kept(wk_device *device, const wk_light_keys *keys, int which)
{
    wk_light_params light;
    return recall(device, keys, which, &light);
}

static void put_by(wk_device *device, wk_buffer field, wk_buffer store)
{
    wk_device_swap(device, field, store);
    wk_device_reserve(device, field, device->words[store]);
}

void wk_light_key_keep(wk_device *device, const wk_light_keys *keys, int which,
                       const wk_params *params)
{
    const wk_buffer store = store_of(keys, which, WK_BUFFER_light_field);
    put_by(device, WK_BUFFER_light_field, store);
    put_by(device, WK_BUFFER_sun_depths, store_of(keys, which, WK_BUFFER_sun_depths));
    /* So that the field, when it is swapped back, is not taken for its world's. */
    wk_device_remember(device, store_of(keys, which, WK_BUFFER_sun_depths), keys->names[which],
                       NULL, 0);
    /* Without clouds there is no beam, and the diffuse light costs next to nothing. */
    const wk_light_params light =
        params->medium.layer_count > 0 ? params->light : (wk_light_params){0};
    wk_device_remember(device, store, keys->names[which], &light, sizeof light);
}

static bool suit(wk_device *device, const wk_light_keys *keys, const wk_params *params,
                 wk_light_params lights[2])
{
    const wk_light_params *own = &params->light;
    if (!(keys->share > 0.0) || own->diffuse_nest.cell_m < FINEST_CELL_M)
        return false;
    for (int which = 0; which < 2; which++) {
        wk_light_params *key = &lights[which];
        if (!recall(device, keys, which, key))
            return false;
        for (int i = 0; i < own->node_count; i++)
            if (fabsf(key->node_m[i] - own->node_m[i]) < NODE_SLACK_M)
                key->node_m[i] = own->node_m[i];
        if (!wk_light_has_same_points(key, own))
            return false;
    }
    return true;
}

static int points_of(const wk_nest *nest, const wk_light_params *light)
{
    return nest->levels * light->node_count * nest->size * nest->size;
}

static void swap_in(wk_device *device, const wk_light_keys *keys, wk_buffer field)
{
    wk_device_swap(device, WK_BUFFER_picture, store_of(keys, 0, field));
    wk_device_swap(device, WK_BUFFER_hosted, store_of(keys, 1, field));
    wk_device_swap(device, WK_BUFFER_scratch, field);
}

static void blend(wk_device *device, const wk_light_keys *keys, wk_buffer field, wk_params *params,
                  wk_light_blend job)
{
    job.share = (float)keys->share;
    params->light.blend = job;
    wk_device_reserve(device, field, (size_t)job.words);
    swap_in(device, keys, field);
    wk_device_run(device, WK_KERNEL_blend_light, params, BLEND_ROW,
                  (job.words + BLEND_ROW - 1) / BLEND_ROW);
    swap_in(device, keys, field);
}

bool wk_light_blend_beam(wk_device *device, const wk_light_keys *keys, wk_params *params)
{
    wk_light_params lights[2];
    if (!suit(device, keys, params, lights))
        return false;
    blend(device, keys, WK_BUFFER_sun_depths, params,
          (wk_light_blend){.words = points_of(&params->light.beam_nest, &params->light)});
    return true;
}

bool wk_light_blend_diffuse(wk_device *device, const wk_light_keys *keys, wk_params *params)
{
    wk_light_params lights[2], *own = &params->light;
    if (!suit(device, keys, params, lights))
        return false;
    const int points = points_of(&own->diffuse_nest, own), end = DIFFUSE_WORDS * points;
    blend(
        device, keys, WK_BUFFER_light_field, params,
        (wk_light_blend){.words = end + own->node_count, .bytes_first = points, .bytes_end = end});
    own->open_sky_mean = (float)((1.0 - keys->share) * lights[0].open_sky_mean +
                                 keys->share * lights[1].open_sky_mean);
    return true;
}
