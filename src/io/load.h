/* Reading the text files that a scene names. */
#ifndef WK_IO_LOAD_H
#define WK_IO_LOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <welkin/scene.h>

/* Reads a whole file or pipe of at most limit_mb, and ends it with a zero byte that *size leaves
 * out. The caller frees *bytes. */
wk_status wk_load_file(const char *path, int limit_mb, char **bytes, size_t *size, wk_error *err);

/* The same, and then wk_text_to_utf8. */
wk_status wk_load_text(const char *path, int limit_mb, char **bytes, size_t *size, wk_error *err);

/* By its byte order mark. Windows saves "Unicode text" so, and PowerShell all that it redirects. */
bool wk_is_utf16(const char *bytes);

/* Takes the byte order mark off such bytes, and replaces UTF-16 by UTF-8. They stay the caller's to
 * free, also after a failure. */
wk_status wk_text_to_utf8(const char *name, char **bytes, size_t *size, wk_error *err);

typedef enum wk_data_kind {
    WK_DATA_TERRAIN,
    WK_DATA_IMAGERY,
    WK_DATA_FEATURES,
    WK_DATA_WEATHER,
    WK_DATA_CLOUDS,
    WK_DATA_KINDS,
} wk_data_kind;

/* As wk_scene_load, but for the kinds whose bit, 1 << kind, is set in kept. */
wk_status wk_scene_load_rest(wk_scene *scene, unsigned kept, wk_error *err);

#endif
