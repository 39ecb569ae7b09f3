/* libwelkin-io: scene files, the files that options name, and descriptions of a scene. */
#ifndef WELKIN_IO_H
#define WELKIN_IO_H

#include <welkin/batch.h>
#include <welkin/caption.h>
#include <welkin/formats.h>
#include <welkin/lettering.h>
#include <welkin/save.h>
#include <welkin/scene.h>
#include <welkin/shoot.h>
#include <welkin/simulation.h>
#include <welkin/studio.h>
#include <welkin/video.h>

/* Sets the options of a YAML scene file, with paths taken relative to it. After a failure the
 * scene holds those before the line that the message names. */
WK_API wk_status wk_scene_read(wk_scene *scene, const char *path, wk_error *err);

/* As wk_scene_set, with the paths in a value relative to the folder of `path`. */
WK_API wk_status wk_scene_set_beside(wk_scene *scene, const char *path, const char *name,
                                     const char *value, wk_error *err);

/* Likewise to a value as a scene file has it, in YAML or JSON: "[46.9, -121.5]". */
WK_API wk_status wk_scene_set_yaml(wk_scene *scene, const char *path, const char *name,
                                   const char *yaml, wk_error *err);

/* Reads the weather and volume files and opens the terrain file that the options name. Call it
 * between setting those and wk_scene_resolve. */
WK_API wk_status wk_scene_load(wk_scene *scene, wk_error *err);

/* Resolve the scene and say what was understood and assumed. The caller frees *text with free. */
WK_API wk_status wk_scene_describe_text(wk_scene *scene, char **text, wk_error *err);
WK_API wk_status wk_scene_describe_json(wk_scene *scene, char **text, wk_error *err);

/* Resolves the scene, and writes its clouds (.nc, .vdb, .ply) or its dome (.gltf). */
WK_API wk_status wk_scene_export(wk_scene *scene, const char *path, wk_error *err);

/* Resolves the scene, and gives the heights of its ground as its terrain source's read does; flat
 * ground has its one height. */
WK_API wk_status wk_scene_heights(wk_scene *scene, const wk_grid *grid, float *heights_m,
                                  wk_error *err);

/* Whether wk_scene_export knows that extension. holds_clouds may be NULL. */
WK_API wk_status wk_export_check_name(const char *path, bool *holds_clouds, wk_error *err);

/* A frame's statistics and this process's peak memory, as JSON. load_ms, the caller's time before
 * it made the renderer, counts as set-up. The caller frees *text with free. */
WK_API wk_status wk_stats_json(const wk_stats *stats, double load_ms, char **text, wk_error *err);

#endif
