/* Puts things in order of distance. */
#ifndef WK_SPLATS_SORT_H
#define WK_SPLATS_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct wk_ranked {
    float key; /* not negative */
    uint32_t index;
} wk_ranked;

/* By rising key; equals keep their order. `spare` is room for as many. */
void wk_sort_ranked(wk_ranked *items, wk_ranked *spare, size_t count);

#endif
