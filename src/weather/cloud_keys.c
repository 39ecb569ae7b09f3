#include "weather/cloud_keys.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/genera.h"
#include "weather/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAME 96
#define MAX_KEYS 80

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

static void *field_of(const wk_key *key, void *record)
{
    return (char *)record + key->offset;
}

static int *count_of(const wk_key *key, void *record)
{
    return (int *)((char *)record + key->count_offset);
}

wk_status wk_read_switch(const char *what, const char *text, double *value, wk_error *err)
{
    static const char *const words[] = {"0", "1", "no", "yes", "false", "true"};
    int index;
    WK_TRY(wk_parse_choice(what, text, words, WK_COUNT(words), &index, err));
    *value = index % 2;
    return WK_OK;
}

static void clear(const wk_key_table *table)
{
    for (const wk_key *key = table->keys; key < table->keys + table->count; key++) {
        if (key->type == WK_KEY_NUMBER)
            *(double *)field_of(key, table->record) = NAN;
        else if (key->type == WK_KEY_LIST)
            *count_of(key, table->record) = 0;
        else if (key->type == WK_KEY_NAME)
            *(char *)field_of(key, table->record) = '\0';
        else
            *(wk_key_file *)field_of(key, table->record) = (wk_key_file){0};
    }
}

static wk_status find_key(const char *option, const char *typed, const wk_key_table *tables,
                          int table_count, const wk_key **key, void **record, wk_error *err)
{
    const char *names[MAX_KEYS] = {0};
    int count = 0, index = 0;
    for (int t = 0; t < table_count; t++)
        for (int i = 0; i < tables[t].count && count < MAX_KEYS; i++)
            names[count++] = tables[t].keys[i].name;
    char name[MAX_NAME], what[MAX_NAME];
    snprintf(name, sizeof name, "%s", typed);
    for (char *c = name; (c = strchr(c, '_'));)
        *c = '-';
    snprintf(what, sizeof what, "%s key", option);
    WK_TRY(wk_parse_choice(what, name, names, count, &index, err));
    for (; --table_count > 0 && index >= tables->count; tables++)
        index -= tables->count;
    *key = &tables->keys[index];
    *record = tables->record;
    return WK_OK;
}

const wk_key *wk_key_named(const wk_key *keys, int count, const char *name)
{
    const wk_key *key = NULL;
    void *record;
    find_key("", name, &(wk_key_table){keys, count, NULL}, 1, &key, &record, NULL);
    return key;
}

static wk_status fail_twice(const char *option, const wk_key *key, wk_error *err)
{
    return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has %s twice; expected it once", option, key->name);
}

static wk_status parse_number(const char *option, const wk_key *key, const char *text, void *record,
                              wk_error *err)
{
    double *value = field_of(key, record);
    if (!isnan(*value))
        return fail_twice(option, key, err);
    char what[MAX_NAME];
    snprintf(what, sizeof what, "%s %s", option, key->name);
    if (key->read_word)
        return key->read_word(what, text, value, err);
    if (!key->words)
        return wk_parse_quantity(what, text, key->dimension, key->low, key->high, value, err);
    int count = 0, index;
    while (key->words[count])
        count++;
    WK_TRY(wk_parse_choice(what, text, key->words, count, &index, err));
    *value = index;
    return WK_OK;
}

static wk_status parse_name(const char *option, const wk_key *key, const char *text, void *record,
                            wk_error *err)
{
    const bool is_file = wk_key_is_file(key);
    char *name = is_file ? ((wk_key_file *)field_of(key, record))->path : field_of(key, record);
    const size_t size = is_file ? WK_MAX_KEY_PATH : key->item_size;
    if (*name)
        return fail_twice(option, key, err);
    text = wk_skip_blanks(text);
    if (!*text || (size_t)snprintf(name, size, "%s", text) >= size)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s %s is %s; expected a %sname", option, key->name,
                       *text ? "too long" : "empty", is_file ? "file's " : "");
    return WK_OK;
}

static wk_status fail_parts(const char *what, const wk_key *key, const char *problem, wk_error *err)
{
    char form[256] = "";
    for (int i = 0; i < key->part_count; i++) {
        const size_t used = strlen(form);
        snprintf(form + used, sizeof form - used, i < key->needed_parts ? "%s%s" : "[%s%s]",
                 i ? "/" : "", key->parts[i].name);
    }
    return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has too %s parts; expected %s", what, problem, form);
}

/* Like strsep, but passes over the slashes of m/s and km/h. */
static char *next_part(char **rest)
{
    char *part = *rest, *slash = part;
    while (slash && (slash = strchr(slash, '/')) && slash > part && tolower(slash[-1]) == 'm' &&
           slash[1] && strchr("sShH", slash[1]) && !isalpha((unsigned char)slash[2]))
        slash++;
    if (slash)
        *slash++ = '\0';
    *rest = slash;
    return part;
}

static wk_status parse_item(const char *option, const wk_key *key, char *text, void *record,
                            wk_error *err)
{
    int *count = count_of(key, record);
    if (*count == key->most_items)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has %s too often; expected it at most %d times",
                       option, key->name, key->most_items);
    void *item = (char *)field_of(key, record) + key->item_size * (size_t)(*count)++;
    const wk_key_table parts = {key->parts, key->part_count, item};
    clear(&parts);
    char what[MAX_NAME / 2];
    snprintf(what, sizeof what, "%s %s %d", option, key->name, *count);
    char *value;
    for (int position = 0; (value = next_part(&text)); position++) {
        if (position == key->part_count)
            return fail_parts(what, key, "many", err);
        const wk_key *part = &key->parts[position];
        if (strchr(value, '='))
            WK_TRY(find_key(what, strsep(&value, "="), &parts, 1, &part, &item, err));
        if (*wk_skip_blanks(value))
            WK_TRY(parse_number(what, part, value, item, err));
    }
    for (int i = 0; i < key->needed_parts; i++)
        if (isnan(*(double *)field_of(&key->parts[i], item)))
            return fail_parts(what, key, "few", err);
    return WK_OK;
}

static wk_status parse_setting(const char *option, char *text, const wk_key_table *tables,
                               int table_count, wk_error *err)
{
    if (!strchr(text, '='))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s has %.80s; expected key=value", option, text);
    const wk_key *key;
    void *record;
    WK_TRY(find_key(option, strsep(&text, "="), tables, table_count, &key, &record, err));
    if (key->type == WK_KEY_NUMBER)
        return parse_number(option, key, text, record, err);
    if (key->type == WK_KEY_LIST)
        return parse_item(option, key, text, record, err);
    return parse_name(option, key, text, record, err);
}

/* NULL unless the text starts with a key and its equals sign. */
static const wk_key *key_at(const char *text, const wk_key_table *tables, int table_count)
{
    const size_t length = strcspn(text, "=,");
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    const wk_key *key = NULL;
    void *record;
    if (text[length] == '=')
        find_key("", name, tables, table_count, &key, &record, NULL);
    return key;
}

/* Like strsep at commas, but passes over those in the folders of a file. */
static char *next_setting(char **rest, const wk_key_table *tables, int table_count)
{
    char *setting = *rest;
    if (!setting)
        return NULL;
    char *end = strchrnul(setting, ',');
    const wk_key *key = key_at(setting, tables, table_count);
    for (char *comma = end;
         key && wk_key_is_file(key) && *comma && !key_at(comma + 1, tables, table_count);) {
        char *next = strchrnul(comma + 1, ',');
        end = memchr(comma, '/', (size_t)(next - comma)) ? next : end;
        comma = next;
    }
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return setting;
}

wk_status wk_key_tables_parse(const char *option, const char *text, const wk_key_table *tables,
                              int table_count, wk_error *err)
{
    char *copy = strdup(text), *rest = copy;
    if (!copy)
        return WK_FAIL_MEMORY(err);
    for (int t = 0; t < table_count; t++)
        clear(&tables[t]);
    wk_status status = WK_OK;
    for (char *setting; status == WK_OK && (setting = next_setting(&rest, tables, table_count));)
        if (*wk_skip_blanks(setting))
            status = parse_setting(option, setting, tables, table_count, err);
    free(copy);
    return status;
}

wk_status wk_keys_parse(const char *option, const char *text, const wk_key *keys, int count,
                        void *record, wk_error *err)
{
    return wk_key_tables_parse(option, text, &(wk_key_table){keys, count, record}, 1, err);
}
