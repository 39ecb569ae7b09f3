/* From a camera on the globe to rays on the anchor's plane. */
#ifndef WK_RENDER_CAMERA_H
#define WK_RENDER_CAMERA_H

#include "base/footprint.h"
#include "device/device.h"

/* Fills the camera's part of params->view, params->sun and params->sky. */
wk_footprint wk_camera_place(const wk_world *world, wk_params *params);

/* The same view in fewer or more pixels. */
void wk_camera_resize(wk_view_params *view, int width, int height);

#endif
