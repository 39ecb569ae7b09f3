/* What all JSON that welkin writes has in common. Jansson's json_pack and *_new calls take over
 * their values and pass on a NULL one, so a lack of memory shows at the root. */
#ifndef WK_IO_JSON_TEXT_H
#define WK_IO_JSON_TEXT_H

#include <jansson.h>
#include <welkin/status.h>

/* null unless it is finite. */
json_t *wk_json_number(double value);

/* Also of text that is not UTF-8. */
json_t *wk_json_string(const char *text);

/* Takes over root, which is NULL if memory ran out. The caller frees *text. */
wk_status wk_json_dump(json_t *root, char **text, wk_error *err);

#endif
