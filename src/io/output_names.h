/* The marks in the name of an output: {pass}, and a frame's number as printf would write it. */
#ifndef WK_IO_OUTPUT_NAMES_H
#define WK_IO_OUTPUT_NAMES_H

#include <limits.h>
#include <welkin/scene.h>

#define WK_NO_FRAME (-1)

/* Whether a name has {pass} in it, or a form of %d. */
bool wk_names_pass(const char *pattern);
bool wk_names_frame(const char *pattern);

/* Fills those in. With WK_NO_FRAME, a % is an ordinary character. */
wk_status wk_output_path(const char *pattern, wk_pass pass, int frame, char path[PATH_MAX],
                         wk_error *err);

/* A hidden file beside the frames. */
void wk_frame_log_path(const char *pattern, char path[PATH_MAX]);

#endif
