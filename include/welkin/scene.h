/* A scene is a set of options, each with a default. */
#ifndef WELKIN_SCENE_H
#define WELKIN_SCENE_H

#include <welkin/world.h>

typedef struct wk_scene wk_scene;

WK_API wk_status wk_scene_create(wk_scene **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_scene_destroy(wk_scene *scene);

/* Sets an option by its name without dashes, to a value as it is typed on the command line. An
 * option that may repeat gains the value. On failure the scene is unchanged. */
WK_API wk_status wk_scene_set(wk_scene *scene, const char *name, const char *value, wk_error *err);

/* Copies *source, and calls its release when the scene is destroyed or given other terrain. */
WK_API void wk_scene_set_terrain(wk_scene *scene, const wk_terrain_source *source);

/* Applies defaults and understands the weather. *world belongs to the scene, and is valid until
 * the scene is changed or destroyed. */
WK_API wk_status wk_scene_resolve(wk_scene *scene, const wk_world **world, wk_error *err);

#endif
