/* The impostors that are kept, and their share of a budget of memory. */
#ifndef WK_IMPOSTORS_STORE_H
#define WK_IMPOSTORS_STORE_H

#include "impostors/impostor.h"

/* All zeros is empty, but needs a budget. */
typedef struct wk_impostor_store {
    size_t budget_words, used_words;
    uint64_t frame, last_id;
    int evicted;
    struct {
        uint64_t digest;
        wk_impostor **places;
        int count;
    } layers[WK_MAX_LAYERS];
    wk_room housed; /* pointers to those that have memory, in its order */
    size_t housed_count;
    wk_room dropped; /* ids of images that a host has yet to be told of */
    int dropped_count;
} wk_impostor_store;

/* Drops a layer's impostors unless they are of its present particles. False if memory runs out. */
bool wk_store_follow(wk_impostor_store *store, int index, const wk_splatted_layer *layer);

/* A cluster's impostor, which is then safe for this frame. A new one has a density of 0, so it
 * never holds. NULL if memory runs out. */
wk_impostor *wk_store_find(wk_impostor_store *store, const wk_seen_cluster *seen);

/* Takes back an impostor's memory. It then no longer holds. */
void wk_store_vacate(wk_impostor_store *store, wk_impostor *impostor);
void wk_store_vacate_all(wk_impostor_store *store);

/* Finds room for a vacated impostor's words, by evicting those that have been out of view longest.
 * False if there is none. */
bool wk_store_house(wk_impostor_store *store, wk_impostor *impostor);

/* Notes that a host may free an impostor's images, from one slice on. */
void wk_store_drop_images(wk_impostor_store *store, wk_impostor *impostor, int first_slice);

static inline uint64_t wk_image_id(const wk_impostor *impostor, int slice)
{
    return impostor->id * WK_MOST_SLICES + (uint64_t)slice;
}

/* Drops every impostor. */
void wk_store_clear(wk_impostor_store *store);
void wk_store_release(wk_impostor_store *store);

#endif
