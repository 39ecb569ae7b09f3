#include "impostors/store.h"

#include <string.h>

/* Where in `housed` the first impostor at or after a word is. */
static size_t rank_of(const wk_impostor_store *store, size_t first)
{
    wk_impostor *const *housed = store->housed.items;
    size_t low = 0, high = store->housed_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (housed[middle]->first < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void wk_store_vacate(wk_impostor_store *store, wk_impostor *impostor)
{
    wk_impostor **housed = store->housed.items;
    if (impostor->words > 0) {
        const size_t rank = rank_of(store, impostor->first);
        memmove((void *)(housed + rank), (void *)(housed + rank + 1),
                sizeof(wk_impostor *) * (--store->housed_count - rank));
        store->used_words -= impostor->words;
    }
    impostor->words = 0;
    impostor->slice_count = 0;
    impostor->density = 0.0f;
    impostor->is_handed = false;
}

/* Without the memory to note them, the host merely keeps some images that are never drawn. */
void wk_store_drop_images(wk_impostor_store *store, wk_impostor *impostor, int first_slice)
{
    for (; impostor->handed_slices > first_slice; impostor->handed_slices--) {
        uint64_t *ids = wk_room_for(&store->dropped, (size_t)store->dropped_count + 1, sizeof *ids);
        if (ids)
            ids[store->dropped_count++] = wk_image_id(impostor, impostor->handed_slices - 1);
    }
}

static void drop(wk_impostor_store *store, wk_impostor *impostor)
{
    wk_store_vacate(store, impostor);
    wk_store_drop_images(store, impostor, 0);
    store->layers[impostor->layer].places[impostor->place] = NULL;
    free(impostor);
}

void wk_store_vacate_all(wk_impostor_store *store)
{
    while (store->housed_count > 0) {
        wk_impostor *last = ((wk_impostor **)store->housed.items)[store->housed_count - 1];
        if (last->last_seen == store->frame) {
            wk_store_vacate(store, last);
        } else {
            drop(store, last);
            store->evicted++;
        }
    }
}

static bool evict_one(wk_impostor_store *store)
{
    wk_impostor **housed = store->housed.items, *oldest = NULL;
    for (size_t i = 0; i < store->housed_count; i++)
        if (housed[i]->last_seen < (oldest ? oldest->last_seen : store->frame))
            oldest = housed[i];
    if (!oldest)
        return false;
    drop(store, oldest);
    store->evicted++;
    return true;
}

/* Takes the last gap that is large enough. */
static bool fit(wk_impostor_store *store, wk_impostor *impostor)
{
    wk_impostor **housed = store->housed.items;
    for (size_t rank = store->housed_count + 1; rank-- > 0;) {
        const size_t from = rank > 0 ? housed[rank - 1]->first + housed[rank - 1]->words : 0;
        const size_t to = rank < store->housed_count ? housed[rank]->first : store->budget_words;
        if (to - from < impostor->words)
            continue;
        memmove((void *)(housed + rank + 1), (void *)(housed + rank),
                sizeof(wk_impostor *) * (store->housed_count++ - rank));
        housed[rank] = impostor;
        impostor->first = from;
        store->used_words += impostor->words;
        return true;
    }
    return false;
}

bool wk_store_house(wk_impostor_store *store, wk_impostor *impostor)
{
    if (impostor->words == 0)
        return true;
    if (wk_room_for(&store->housed, store->housed_count + 1, sizeof(wk_impostor *))) {
        do {
            if (fit(store, impostor))
                return true;
        } while (evict_one(store));
    }
    impostor->words = 0;
    wk_store_vacate(store, impostor);
    return false;
}

static void clear_layer(wk_impostor_store *store, int index)
{
    for (int place = 0; place < store->layers[index].count; place++)
        if (store->layers[index].places[place])
            drop(store, store->layers[index].places[place]);
    free((void *)store->layers[index].places);
    memset(&store->layers[index], 0, sizeof store->layers[index]);
}

bool wk_store_follow(wk_impostor_store *store, int index, const wk_splatted_layer *layer)
{
    const int count = wk_splatted_layer_places(layer);
    if (store->layers[index].digest == layer->digest && store->layers[index].count == count)
        return true;
    clear_layer(store, index);
    store->layers[index].places = (wk_impostor **)calloc((size_t)count + 1, sizeof(wk_impostor *));
    if (!store->layers[index].places)
        return false;
    store->layers[index].digest = layer->digest;
    store->layers[index].count = count;
    return true;
}

wk_impostor *wk_store_find(wk_impostor_store *store, const wk_seen_cluster *seen)
{
    wk_impostor **place = &store->layers[seen->layer->index].places[seen->place];
    if (!*place) {
        *place = malloc(sizeof **place);
        if (!*place)
            return NULL;
        **place = (wk_impostor){
            .id = ++store->last_id, .layer = seen->layer->index, .place = seen->place};
    }
    (*place)->last_seen = store->frame;
    return *place;
}

void wk_store_clear(wk_impostor_store *store)
{
    for (int i = 0; i < WK_MAX_LAYERS; i++)
        clear_layer(store, i);
}

void wk_store_release(wk_impostor_store *store)
{
    wk_store_clear(store);
    free(store->housed.items);
    free(store->dropped.items);
}
