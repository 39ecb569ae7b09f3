#include "base/error.h"
#include "base/hash.h"
#include "io/elevation.h"
#include "io/fingerprint.h"
#include "io/load.h"
#include "models/run.h"
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>
#include <welkin/studio.h>

#define SWAP(a, b, member) swap(&(a)->member, &(b)->member, sizeof((a)->member))

struct wk_studio {
    wk_scene *scene;
    uint64_t keys[WK_DATA_KINDS]; /* of what that has loaded; 0 for nothing to take over */
    wk_renderer *renderer;
    wk_renderer_desc desc;
};

static void swap(void *a, void *b, size_t size)
{
    for (char *x = a, *y = b; size > 0; size--, x++, y++) {
        const char kept = *x;
        *x = *y;
        *y = kept;
    }
}

static bool is_cloud_data(const wk_entry *entry)
{
    return wk_entry_is(entry, "cloud") &&
           (entry->run || wk_option_names_file(entry->row, entry->value));
}

/* The options of a kind of data are those whose names begin with its own. */
static bool belongs_to(const wk_entry *entry, wk_data_kind kind)
{
    static const char *const names[WK_DATA_KINDS] = {[WK_DATA_TERRAIN] = "terrain",
                                                     [WK_DATA_IMAGERY] = "imagery",
                                                     [WK_DATA_FEATURES] = "features",
                                                     [WK_DATA_WEATHER] = "weather"};
    return kind == WK_DATA_CLOUDS
               ? is_cloud_data(entry)
               : strncmp(entry->row->option.name, names[kind], strlen(names[kind])) == 0;
}

static uint64_t key_of(const wk_scene *scene, wk_data_kind kind)
{
    uint64_t key = WK_HASH_START;
    bool has_data = false;
    for (const wk_entry *e = scene->entries; e < scene->entries + scene->entry_count; e++) {
        if (!belongs_to(e, kind))
            continue;
        if (e->is_given_data)
            return 0;
        key = wk_hash(WK_HASH(key, e->row->parts[0].offset), e->value, strlen(e->value) + 1);
        has_data |= e->run != NULL;
        char path[PATH_MAX];
        for (int i = 0; wk_entry_file(e, i, path); i++) {
            const uint64_t stamp = wk_file_stamp(path);
            key = WK_HASH(key, stamp);
            has_data = true;
        }
    }
    return has_data ? key : 0;
}

static bool agree_on(const wk_scene *a, const wk_scene *b, const char *option)
{
    const char *first = wk_scene_get(a, option, 0), *second = wk_scene_get(b, option, 0);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

/* A height map is laid beneath the camera, and a simulation's cells are read about it. */
static bool lies_elsewhere(const wk_scene *last, const wk_scene *scene, wk_data_kind kind)
{
    const bool stays = agree_on(last, scene, "at") && agree_on(last, scene, "origin") &&
                       !wk_scene_get(last, "flight", 0) && !wk_scene_get(scene, "flight", 0);
    if (kind == WK_DATA_WEATHER)
        return last->outlook.volumes && !(stays && agree_on(last, scene, "terrain"));
    if (kind != WK_DATA_TERRAIN || stays || wk_scene_get(scene, "terrain-centre", 0))
        return false;
    const wk_note_list *assumed = &last->terrain_notes.assumed;
    for (int i = 0; i < assumed->count; i++)
        if (strstr(assumed->lines[i], WK_DEM_CENTRED))
            return true;
    return false;
}

/* Equal keys mean that the entries of a kind pair up. */
static void swap_entries(wk_scene *a, wk_scene *b, wk_data_kind kind)
{
    wk_entry *other = b->entries;
    for (wk_entry *entry = a->entries; entry < a->entries + a->entry_count; entry++) {
        if (!belongs_to(entry, kind))
            continue;
        while (!belongs_to(other, kind))
            other++;
        swap(entry, other++, sizeof *entry);
    }
}

static void take_over(wk_scene *last, wk_scene *scene, wk_data_kind kind)
{
    swap_entries(last, scene, kind);
    if (kind == WK_DATA_TERRAIN) {
        SWAP(last, scene, terrain);
        SWAP(last, scene, terrain_notes);
    } else if (kind == WK_DATA_IMAGERY) {
        SWAP(last, scene, imagery);
        SWAP(last, scene, imagery_notes);
    } else if (kind == WK_DATA_FEATURES) {
        SWAP(last, scene, features);
        SWAP(last, scene, feature_notes);
    } else if (kind == WK_DATA_WEATHER) {
        SWAP(last, scene, outlook);
        SWAP(last, scene, outlook_notes);
    }
}

wk_status wk_studio_load(wk_studio *studio, wk_scene *scene, wk_error *err)
{
    wk_scene *last = studio->scene;
    uint64_t keys[WK_DATA_KINDS];
    unsigned kept = 0;
    for (wk_data_kind kind = 0; kind < WK_DATA_KINDS; kind++) {
        keys[kind] = key_of(scene, kind);
        if (keys[kind] && keys[kind] == studio->keys[kind] && !lies_elsewhere(last, scene, kind))
            kept |= 1u << kind;
        else
            studio->keys[kind] = 0;
    }
    if (last) {
        wk_scene_forget_start(last);
        SWAP(last, scene, builtin);
        SWAP(last, scene, builtin_views);
        for (wk_data_kind kind = 0; kind < WK_DATA_KINDS; kind++)
            if (kept >> kind & 1u)
                take_over(last, scene, kind);
        /* At this quality a renderer would remember the last picture. */
        if (last->world.quality == WK_QUALITY_LIVE) {
            wk_renderer_destroy(studio->renderer);
            studio->renderer = NULL;
        }
    }
    wk_scene_destroy(last);
    studio->scene = scene;
    WK_TRY(wk_scene_load_rest(scene, kept, err));
    memcpy(studio->keys, keys, sizeof keys);
    return WK_OK;
}

wk_status wk_studio_renderer(wk_studio *studio, wk_renderer **out, wk_error *err)
{
    *out = NULL;
    if (!studio->scene)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the studio is empty; call wk_studio_load first");
    const wk_renderer_desc desc = wk_scene_renderer_desc(studio->scene);
    if (!studio->renderer || desc.device != studio->desc.device ||
        desc.threads != studio->desc.threads) {
        wk_renderer_destroy(studio->renderer);
        WK_TRY(wk_renderer_create(&desc, &studio->renderer, err));
        studio->desc = desc;
    }
    wk_renderer_keep_tables(studio->renderer);
    *out = studio->renderer;
    return WK_OK;
}

wk_status wk_studio_create(wk_studio **out, wk_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out ? WK_OK : WK_FAIL_MEMORY(err);
}

void wk_studio_destroy(wk_studio *studio)
{
    if (!studio)
        return;
    wk_renderer_destroy(studio->renderer);
    wk_scene_destroy(studio->scene);
    free(studio);
}
