/* Reading the text files that a scene names. */
#ifndef WK_IO_LOAD_H
#define WK_IO_LOAD_H

#include <stddef.h>
#include <welkin/status.h>

/* Reads a whole file or pipe of at most limit_mb, and ends it with a zero byte that *size leaves
 * out. The caller frees *bytes. */
wk_status wk_load_file(const char *path, int limit_mb, char **bytes, size_t *size, wk_error *err);

#endif
