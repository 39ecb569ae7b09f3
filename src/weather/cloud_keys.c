#include "weather/cloud_keys.h"

#include "base/error.h"
#include "weather/genera.h"
#include "weather/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX_TEXT 256
#define MAX_KEYS 24

wk_status wk_genus_parse(const char *what, const char *text, wk_genus *genus, wk_error *err)
{
    const char *names[WK_GENUS_COUNT], *rest = text;
    const wk_word word = wk_next_word(&rest);
    for (int i = 0; i < WK_GENUS_COUNT; i++) {
        names[i] = wk_genus_name(i);
        if (strcmp(word.text, wk_genus_traits_of(i)->code) == 0 && !rest[strspn(rest, " ")])
            text = names[i];
    }
    int index;
    WK_TRY(wk_parse_choice(what, text, names, WK_GENUS_COUNT, &index, err));
    *genus = (wk_genus)index;
    return WK_OK;
}

static double *value_of(const wk_key *key, void *record)
{
    return (double *)((char *)record + key->offset);
}

static wk_status parse_setting(const char *option, char *text, const wk_key *keys, int count,
                               void *record, wk_error *err)
{
    char *equals = strchr(text, '=');
    if (!equals)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has %.80s; expected key=value", option, text);
    *equals = '\0';
    for (char *c = text; (c = strchr(c, '_'));)
        *c = '-';
    const char *names[MAX_KEYS] = {0};
    for (int i = 0; i < count; i++)
        names[i] = keys[i].name;
    int index;
    char what[32];
    snprintf(what, sizeof what, "%s key", option);
    WK_TRY(wk_parse_choice(what, text, names, count, &index, err));
    const wk_key *key = &keys[index];
    double *value = value_of(key, record);
    if (!isnan(*value))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has %s twice; expected it once", option,
                       key->name);
    snprintf(what, sizeof what, "%s %s", option, key->name);
    if (key->read_word)
        return key->read_word(what, equals + 1, value, err);
    return wk_parse_quantity(what, equals + 1, key->dimension, key->low, key->high, value, err);
}

wk_status wk_keys_parse(const char *option, const char *text, const wk_key *keys, int count,
                        void *record, wk_error *err)
{
    char copy[MAX_TEXT], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= MAX_TEXT)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has %.40s...; expected under %d characters",
                       option, text, MAX_TEXT);
    for (int i = 0; i < count; i++)
        *value_of(&keys[i], record) = NAN;
    for (char *setting; (setting = strsep(&rest, ","));)
        if (*wk_skip_blanks(setting))
            WK_TRY(parse_setting(option, setting, keys, count, record, err));
    return WK_OK;
}
