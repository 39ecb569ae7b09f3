/* From a feature's attributes to its look. */
#ifndef WK_IO_FEATURE_STYLE_H
#define WK_IO_FEATURE_STYLE_H

#include "io/feature_tags.h"

#include <welkin/map.h>

typedef struct wk_feature_facts {
    const wk_tags *tags;
    const char *layer; /* its name */
    int dimension;     /* 0, 1 or 2 */
    double area_m2;
    uint64_t seed; /* the same for it on every read */
} wk_feature_facts;

typedef struct wk_feature_style {
    wk_feature_look look; /* its texts point into the tags, and into `detail` */
    bool is_kind_assumed, is_height_assumed;
    char detail[24];
} wk_feature_style;

/* False for what is not to be seen: a tunnel, a border, a point with no name. */
bool wk_style_feature(const wk_feature_facts *facts, wk_feature_style *style);

#endif
