#include "io/feature_tags.h"

#include "base/numbers.h"
#include "base/quantity.h"
#include "base/text.h"

#include <cpl_conv.h>
#include <string.h>

#define LONGEST_VALUE 255

static void add_tag(wk_tags *tags, const char *key, const char *value)
{
    if (key && value && *value && tags->count < WK_MOST_TAGS) {
        tags->keys[tags->count] = key;
        tags->values[tags->count++] = value;
    }
}

/* NULL if there is no room. */
static const char *keep(wk_tags *tags, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--)
        text++;
    length = MIN(length, LONGEST_VALUE);
    while (length > 0 && strchr(" \r\n", text[length - 1]))
        length--;
    if (tags->used + length >= sizeof tags->text)
        return NULL;
    char *copy = memcpy(tags->text + tags->used, text, length);
    copy[length] = '\0';
    tags->used += length + 1;
    return copy;
}

/* From "key"=>"value","key"=>"value". */
static const char *keep_quoted(wk_tags *tags, const char **rest)
{
    const char *at = strchr(*rest, '"');
    char text[LONGEST_VALUE];
    size_t length = 0;
    for (at = at ? at + 1 : ""; *at && *at != '"'; at++) {
        at += *at == '\\' && at[1];
        if (length < sizeof text)
            text[length++] = *at;
    }
    *rest = at + (*at != '\0');
    return keep(tags, text, length);
}

void wk_tags_read(OGRFeatureH feature, wk_tags *tags)
{
    tags->count = 0;
    tags->used = 0;
    for (int i = 0; i < OGR_F_GetFieldCount(feature); i++) {
        if (!OGR_F_IsFieldSetAndNotNull(feature, i))
            continue;
        const char *key = OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, i));
        const char *value = OGR_F_GetFieldAsString(feature, i);
        if (!EQUAL(key, "other_tags")) {
            add_tag(tags, key, keep(tags, value, strlen(value)));
            continue;
        }
        while (*value) {
            key = keep_quoted(tags, &value);
            add_tag(tags, key, keep_quoted(tags, &value));
        }
    }
}

const char *wk_tag(const wk_tags *tags, const char *keys)
{
    for (size_t length; (length = strcspn(keys, " ")); keys += length + (keys[length] == ' '))
        for (int i = 0; i < tags->count; i++)
            if (EQUALN(tags->keys[i], keys, length) && tags->keys[i][length] == '\0' &&
                !wk_is_listed(tags->values[i], "no false F"))
                return tags->values[i];
    return NULL;
}

double wk_tag_number(const wk_tags *tags, const char *keys, double low, double high)
{
    const char *value = wk_tag(tags, keys);
    if (!value)
        return NAN;
    char text[64];
    const size_t length = strcspn(value, "';");
    snprintf(text, sizeof text, "%.*s%s", (int)MIN(length, 40), value,
             value[length] == '\'' ? "ft" : "");
    char *comma = strchr(text, ',');
    if (comma && strspn(comma + 1, "0123456789") == 3 && comma - text <= 2)
        memmove(comma, comma + 1, strlen(comma));
    else if (comma)
        *comma = '.';
    double number = NAN;
    wk_parse_quantity("", text, WK_LENGTH, low, high, &number, NULL);
    return number;
}
