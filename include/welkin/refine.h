/* Watching a path-traced picture converge. */
#ifndef WELKIN_REFINE_H
#define WELKIN_REFINE_H

#include <welkin/render.h>

/* Called often from within wk_render, on its thread. `samples` is how many each pixel has so far,
 * of the `wanted` ones. Once it is above 0, wk_renderer_image gives that picture, but for its
 * labels. Return false to stop: wk_render then succeeds with the picture as it is. */
typedef bool (*wk_refine_function)(void *context, int samples, int wanted);

/* Makes the renderer trace paths in rounds over the whole picture, and develop it after each. The
 * noise is then another, of the same size. NULL ends that. */
WK_API void wk_renderer_set_refinement(wk_renderer *renderer, wk_refine_function watch,
                                       void *context);

#endif
