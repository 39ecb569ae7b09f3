/* Chooses the names that a picture shows. */
#ifndef WK_MAP_LABELS_H
#define WK_MAP_LABELS_H

#include "base/room.h"
#include "device/device.h"

/* All zeros is empty. */
typedef struct wk_labels {
    wk_room names;
    size_t count;
} wk_labels;

/* Of the widest pixel at which a label still shows. */
double wk_label_pixel_m(const wk_feature_look *look, const wk_camera *camera);

wk_status wk_labels_add(wk_labels *labels, const wk_feature *feature, wk_error *err);

/* Needs the terrain, the air and the medium. */
wk_status wk_labels_draw(const wk_labels *labels, wk_device *device, const wk_world *world,
                         const wk_params *params, uint8_t *pixels, wk_error *err);

void wk_labels_release(wk_labels *labels);

#endif
