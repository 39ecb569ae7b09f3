/* Areas, lines or buildings, packed into the tree of kernels/map/params.h. */
#ifndef WK_MAP_SHAPES_H
#define WK_MAP_SHAPES_H

#include "base/room.h"
#include "device/device.h"

typedef union wk_word {
    int32_t whole;
    float number;
} wk_word;

/* All zeros is empty. */
typedef struct wk_shapes {
    wk_room words;
    size_t word_count;
    wk_room entries; /* until they are sorted */
    size_t shape_count;
} wk_shapes;

/* West, south, east and north. */
void wk_feature_box_m(const wk_feature *feature, double box_m[4]);

wk_status wk_shapes_add(wk_shapes *shapes, const wk_feature *feature, wk_error *err);

/* Turns the words from a list into the tree. No shape may be added afterward. */
wk_status wk_shapes_sort(wk_shapes *shapes, wk_error *err);

void wk_shapes_release(wk_shapes *shapes);

#endif
