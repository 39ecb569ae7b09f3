/* For libraries that insist on writing a file themselves. */
#ifndef WK_IO_OUTPUT_FILE_H
#define WK_IO_OUTPUT_FILE_H

#include <welkin/status.h>

/* Overwrites an empty file, given by its absolute path. Returns NULL, or why it failed. */
typedef const char *(*wk_file_maker)(const char *path, const void *user);

/* As wk_file_write, but not to a device or a pipe. */
wk_status wk_file_make(const char *path, wk_file_maker make, const void *user, wk_error *err);

#endif
