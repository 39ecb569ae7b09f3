/* One scene after another, without reading again what they share. Part of libwelkin-io. */
#ifndef WELKIN_STUDIO_H
#define WELKIN_STUDIO_H

#include <welkin/scene.h>

typedef struct wk_studio wk_studio;

/* On failure *out is NULL. Use a studio from one thread at a time. */
WK_API wk_status wk_studio_create(wk_studio **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_studio_destroy(wk_studio *studio);

/* As wk_scene_load, but takes terrain, imagery, features, weather and clouds over from the last
 * scene where their options and files are unchanged. That changes no picture. Destroys the last
 * scene, and keeps this one, even after a failure. */
WK_API wk_status wk_studio_load(wk_studio *studio, wk_scene *scene, wk_error *err);

/* A renderer for the scene that is loaded, valid until the next is. */
WK_API wk_status wk_studio_renderer(wk_studio *studio, wk_renderer **out, wk_error *err);

#endif
