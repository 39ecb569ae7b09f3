/* From a camera on the globe to rays on the anchor's plane. */
#ifndef WK_RENDER_CAMERA_H
#define WK_RENDER_CAMERA_H

#include "base/footprint.h"
#include "render/hosting.h"

/* Fills the camera's part of params->view, params->sun and params->sky. */
wk_footprint wk_camera_place(const wk_world *world, wk_params *params);

/* With a host's axes, frustum and switches, unless hosting is NULL. */
wk_footprint wk_camera_place_hosted(const wk_world *world, const wk_hosting *hosting,
                                    wk_params *params);

/* From true east, north and up to the anchor's plane, by a footprint's turn. */
void wk_turn_into_plane(const double way[3], double turn_deg, float turned[3]);

/* The same view in fewer or more pixels. */
void wk_camera_resize(wk_view_params *view, int width, int height);

#endif
