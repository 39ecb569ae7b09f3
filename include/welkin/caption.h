/* A forecast strip along the foot of a picture. Part of libwelkin-io. */
#ifndef WELKIN_CAPTION_H
#define WELKIN_CAPTION_H

#include <welkin/scene.h>

typedef struct wk_caption wk_caption;

/* *out is NULL unless the scene's option "caption" is on. Keeps a pointer to the scene. */
WK_API wk_status wk_caption_create(const wk_scene *scene, wk_caption **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_caption_destroy(wk_caption *caption);

/* Replaces a color pass with a copy that has the strip for the scene as it was last resolved. The
 * copy lasts until the next call. With NULL for the caption, leaves the image alone. */
WK_API wk_status wk_caption_add(wk_caption *caption, wk_image *image, wk_error *err);

#endif
