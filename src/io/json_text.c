#include "io/json_text.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *wk_json_number(double value)
{
    return isfinite(value) ? json_real(value + 0.0) : json_null();
}

/* File names and reports need not be valid UTF-8, as JSON must be. */
json_t *wk_json_string(const char *text)
{
    if (!text || !*text)
        return json_null();
    json_t *valid = json_string(text);
    if (valid)
        return valid;
    char ascii[512];
    snprintf(ascii, sizeof ascii, "%s", text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 0x7f)
            *c = '?';
    return json_string(ascii);
}

wk_status wk_json_dump(json_t *root, char **text, wk_error *err)
{
    char *body = root ? json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) : NULL;
    json_decref(root);
    if (!body || asprintf(text, "%s\n", body) < 0)
        *text = NULL;
    free(body);
    return *text ? WK_OK : WK_FAIL_MEMORY(err);
}
