/* From points to pixels: the inverse of the kernels' camera_ray. */
#ifndef WK_DEVICE_SCREEN_H
#define WK_DEVICE_SCREEN_H

#include "device/device.h"

typedef struct wk_spot {
    float x, y;         /* from the picture's top left corner */
    float distance_m;   /* along the ray */
    float pixels_per_m; /* there; its square is right for areas where the projection stretches */
} wk_spot;

/* For a point that lies east, north and up from the eye. False if it is behind the camera. */
bool wk_screen_spot(const wk_view_params *view, const float offset_m[3], wk_spot *spot);

/* The inward normals of the planes through the eye that bound the view. Gives their number. */
int wk_screen_sides(const wk_view_params *view, double sides[4][3]);

/* The solid angle of the view; 0 for a map. */
double wk_screen_sr(const wk_view_params *view);

#endif
