/* For other JSON that welkin writes. */
#ifndef WK_IO_DESCRIBE_JSON_H
#define WK_IO_DESCRIBE_JSON_H

#include <jansson.h>
#include <welkin/status.h>

/* Also of text that is not UTF-8. */
json_t *wk_json_string(const char *text);

/* Takes over root, which is NULL if memory ran out. The caller frees *text. */
wk_status wk_json_dump(json_t *root, char **text, wk_error *err);

#endif
