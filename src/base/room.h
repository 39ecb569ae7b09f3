/* Working memory that is kept from one use to the next. */
#ifndef WK_BASE_ROOM_H
#define WK_BASE_ROOM_H

#include <stdlib.h>

/* All zeros is empty. Free `items` at the end. */
typedef struct wk_room {
    void *items;
    size_t bytes;
} wk_room;

/* Room for at least so many items, with those that were there. NULL if memory runs out. */
static inline void *wk_room_for(wk_room *room, size_t count, size_t item_bytes)
{
    if (count * item_bytes >= room->bytes) {
        const size_t bytes = (count + count / 2 + 1) * item_bytes;
        void *items = realloc(room->items, bytes);
        if (!items)
            return NULL;
        *room = (wk_room){items, bytes};
    }
    return room->items;
}

#endif
