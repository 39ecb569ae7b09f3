/* The values in a YAML scene file. Each is turned back into the text that a flag would take, so
 * that there is one reader of values. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/scene_file.h"
#include "models/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A flag's value, while it is put together from a list or a mapping. */
typedef struct {
    char text[32768];
    bool has_overflowed;
} flag_text;

static void append(flag_text *flag, const char *separator, const char *piece)
{
    const size_t used = strlen(flag->text), room = sizeof flag->text - used;
    if ((size_t)snprintf(flag->text + used, room, "%s%s", used ? separator : "", piece) >= room)
        flag->has_overflowed = true;
}

bool wk_yaml_is_null(const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const char *text = (const char *)node->data.scalar.value;
    return !*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
}

wk_status wk_yaml_scalar(wk_scene_reader *reader, const char *what, const yaml_node_t *node,
                         const char **text)
{
    if (node->type != YAML_SCALAR_NODE)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "%s is a %s; expected a single value", what,
                       node->type == YAML_MAPPING_NODE ? "mapping" : "list");
    *text = wk_yaml_is_null(node) ? "" : (const char *)node->data.scalar.value;
    if (**text && strlen(*text) != node->data.scalar.length)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "%s holds a zero byte; expected text", what);
    return WK_OK;
}

/* A model's value, with a folder put before each file that its keys name. NULL without memory. */
static char *with_folder_in_keys(const char *value, const char *folder, int folder_length)
{
    const wk_model *model = wk_cloud_model(value);
    const size_t file_length = wk_cloud_file_length(value);
    size_t length = file_length ? file_length : strcspn(value, ":"), size;
    char *text = NULL;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "%.*s%.*s", file_length && *value != '/' ? folder_length : 0, folder, (int)length,
            value);
    for (value += length; *value; value += length) {
        length = 1 + strcspn(value + 1, ",");
        const size_t name_length = strcspn(value + 1, "=,");
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)name_length, value + 1);
        const wk_key *key = wk_key_named(model->keys, model->key_count, name);
        const char *path = value + name_length + 2;
        if (key && wk_key_is_file(key) && path < value + length && *path != '/')
            fprintf(out, "%c%s=%.*s%.*s", *value, name, folder_length, folder,
                    (int)(value + length - path), path);
        else
            fprintf(out, "%.*s", (int)length, value);
    }
    const bool is_whole = !ferror(out);
    if (fclose(out) == 0 && is_whole)
        return text;
    free(text);
    return NULL;
}

char *wk_value_in_folder(const wk_option_row *row, const char *value, const char *folder,
                         int folder_length)
{
    if (row->parts[0].type == WK_PART_CLOUD && wk_cloud_model(value))
        return with_folder_in_keys(value, folder, folder_length);
    const bool is_relative = *value && *value != '/' && wk_option_names_file(row, value);
    char *path;
    return asprintf(&path, "%.*s%s", is_relative ? folder_length : 0, folder, value) < 0 ? NULL
                                                                                         : path;
}

wk_status wk_yaml_set_text(wk_scene_reader *reader, const wk_option_row *row, const char *value)
{
    const char *slash = strrchr(reader->path, '/');
    char *path =
        wk_value_in_folder(row, value, reader->path, slash ? (int)(slash + 1 - reader->path) : 0);
    if (!path)
        return WK_FAIL_MEMORY(reader->err);
    const wk_status status = wk_scene_set(reader->scene, row->option.name, path, reader->err);
    free(path);
    return status;
}

static wk_status set_flag(wk_scene_reader *reader, const wk_option_row *row, const flag_text *flag)
{
    if (flag->has_overflowed)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "%s is too long; expected %s", row->option.name,
                       row->option.form);
    return wk_yaml_set_text(reader, row, flag->text);
}

/* at: [46.9, -121.5] */
static wk_status set_from_part_list(wk_scene_reader *reader, const wk_option_row *row,
                                    const yaml_node_t *list)
{
    flag_text flag = {0};
    for (const yaml_node_item_t *item = list->data.sequence.items.start;
         item < list->data.sequence.items.top; item++) {
        const char *text;
        WK_TRY(wk_yaml_scalar(reader, "an item", wk_yaml_node(reader, *item), &text));
        append(&flag, ",", *text ? text : " ");
    }
    return set_flag(reader, row, &flag);
}

/* A key may be the start of a part's name, as lat is of latitude. */
static wk_status find_part(wk_scene_reader *reader, const wk_option_row *row, const char *key,
                           int *index)
{
    const char *names[WK_MAX_PARTS];
    const int count = wk_option_part_count(row);
    for (int i = 0; i < count; i++) {
        names[i] = row->parts[i].name;
        if (strlen(key) >= 3 && strncmp(key, names[i], strlen(key)) == 0) {
            *index = i;
            return WK_OK;
        }
    }
    char what[64];
    snprintf(what, sizeof what, "a key of %s", row->option.name);
    return wk_parse_choice(what, key, names, count, index, reader->err);
}

/* at: {lat: 46.9, lon: -121.5} */
static wk_status set_from_part_mapping(wk_scene_reader *reader, const wk_option_row *row,
                                       const yaml_node_t *mapping)
{
    const char *parts[WK_MAX_PARTS] = {0};
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const char *key;
        int index;
        WK_TRY(wk_yaml_scalar(reader, "a key", wk_yaml_node(reader, pair->key), &key));
        WK_TRY(find_part(reader, row, key, &index));
        if (parts[index])
            return WK_FAIL(reader->err, WK_ERR_INPUT, "%s: %s is given twice", row->option.name,
                           key);
        WK_TRY(wk_yaml_scalar(reader, key, wk_yaml_node(reader, pair->value), &parts[index]));
    }
    flag_text flag = {0};
    const int count = wk_option_part_count(row);
    for (int i = 0; i < count; i++) {
        if (parts[i] && *parts[i])
            append(&flag, ",", parts[i]);
        else if (i < count - row->last_part_is_optional)
            return WK_FAIL(reader->err, WK_ERR_INPUT, "%s has no %s; expected %s", row->option.name,
                           row->parts[i].name, row->option.form);
    }
    return set_flag(reader, row, &flag);
}

static bool has_key(wk_scene_reader *reader, const yaml_node_t *mapping, const char *name)
{
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = wk_yaml_node(reader, pair->key);
        if (key->type == YAML_SCALAR_NODE &&
            strcasecmp((const char *)key->data.scalar.value, name) == 0)
            return true;
    }
    return false;
}

/* box: [0, 3km, 1500] and box: {east: 0, north: 3km} become box=0/3km/1500 and the like. */
static wk_status append_item(wk_scene_reader *reader, const char *key, const yaml_node_t *node,
                             flag_text *keys)
{
    const char *name, *value, *separator = "=";
    append(keys, ",", key);
    if (node->type == YAML_SEQUENCE_NODE) {
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++, separator = "/") {
            WK_TRY(wk_yaml_scalar(reader, "a part", wk_yaml_node(reader, *item), &value));
            append(keys, separator, value);
        }
    } else if (node->type == YAML_MAPPING_NODE) {
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++, separator = "/") {
            WK_TRY(wk_yaml_scalar(reader, "a key", wk_yaml_node(reader, pair->key), &name));
            WK_TRY(wk_yaml_scalar(reader, name, wk_yaml_node(reader, pair->value), &value));
            append(keys, separator, name);
            append(keys, "=", value);
        }
    } else {
        WK_TRY(wk_yaml_scalar(reader, key, node, &value));
        append(keys, separator, value);
    }
    return WK_OK;
}

/* A list of lists, of mappings or of texts like 0/3km/1500 gives the key once for each. */
static wk_status append_key(wk_scene_reader *reader, const char *key, const yaml_node_t *node,
                            flag_text *keys)
{
    if (node->type != YAML_SEQUENCE_NODE)
        return append_item(reader, key, node, keys);
    const yaml_node_item_t *item = node->data.sequence.items.start;
    const yaml_node_t *first =
        item < node->data.sequence.items.top ? wk_yaml_node(reader, *item) : NULL;
    if (first && first->type == YAML_SCALAR_NODE &&
        !strchr((const char *)first->data.scalar.value, '/'))
        return append_item(reader, key, node, keys);
    for (; item < node->data.sequence.items.top; item++)
        WK_TRY(append_item(reader, key, wk_yaml_node(reader, *item), keys));
    return WK_OK;
}

/* Reads the pairs of a mapping as a cloud's keys. *genus is NULL unless one was given outside the
 * mapping; inside, it is the value of the first of kind_keys that is there, or a key with no
 * value. */
static wk_status gather_cloud_keys(wk_scene_reader *reader, const yaml_node_t *mapping,
                                   const char **genus, flag_text *keys)
{
    static const char *const kind_keys[] = {"model", "kind", "type", "file", "genus"};
    int kind = 0;
    while (kind < WK_COUNT(kind_keys) - 1 && !has_key(reader, mapping, kind_keys[kind]))
        kind++;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const char *key;
        const yaml_node_t *value = wk_yaml_node(reader, pair->value);
        WK_TRY(wk_yaml_scalar(reader, "a key", wk_yaml_node(reader, pair->key), &key));
        if (!*genus && strcasecmp(key, kind_keys[kind]) == 0)
            WK_TRY(wk_yaml_scalar(reader, key, value, genus));
        else if (!*genus && wk_yaml_is_null(value) && pair == mapping->data.mapping.pairs.start)
            *genus = key;
        else
            WK_TRY(append_key(reader, key, value, keys));
    }
    return WK_OK;
}

/* keys is a mapping, or text like base=1200,cover=0.3. */
static wk_status set_cloud(wk_scene_reader *reader, const wk_option_row *row, const char *genus,
                           const yaml_node_t *keys)
{
    flag_text pairs = {0};
    if (keys->type == YAML_MAPPING_NODE) {
        WK_TRY(gather_cloud_keys(reader, keys, &genus, &pairs));
    } else {
        const char *text;
        WK_TRY(wk_yaml_scalar(reader, "cloud", keys, &text));
        append(&pairs, "", text);
    }
    if (!genus || !*genus)
        return WK_FAIL(reader->err, WK_ERR_INPUT,
                       "cloud has no genus; expected a key like genus: cumulus");
    flag_text flag = {.has_overflowed = pairs.has_overflowed};
    append(&flag, "", genus);
    if (*pairs.text)
        append(&flag, ":", pairs.text);
    return set_flag(reader, row, &flag);
}

/* Whether the mapping is {cumulus: {base: 1200}, ...} rather than {genus: cumulus, base: 1200}. */
static bool is_keyed_by_genus(wk_scene_reader *reader, const yaml_node_t *mapping)
{
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *value = wk_yaml_node(reader, pair->value);
        if (value->type == YAML_SCALAR_NODE && !wk_yaml_is_null(value) &&
            !strchr((const char *)value->data.scalar.value, '='))
            return false;
    }
    return true;
}

static wk_status set_from_cloud_mapping(wk_scene_reader *reader, const wk_option_row *row,
                                        const yaml_node_t *mapping)
{
    if (!is_keyed_by_genus(reader, mapping))
        return set_cloud(reader, row, NULL, mapping);
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = wk_yaml_node(reader, pair->key);
        const char *genus;
        reader->line = key->start_mark.line;
        WK_TRY(wk_yaml_scalar(reader, "a key", key, &genus));
        WK_TRY(set_cloud(reader, row, genus, wk_yaml_node(reader, pair->value)));
    }
    return WK_OK;
}

static wk_status set_from_keys(wk_scene_reader *reader, const wk_option_row *row,
                               const yaml_node_t *mapping)
{
    const char *no_genus_wanted = row->option.name;
    flag_text pairs = {0};
    WK_TRY(gather_cloud_keys(reader, mapping, &no_genus_wanted, &pairs));
    return set_flag(reader, row, &pairs);
}

static wk_status set_one_value(wk_scene_reader *reader, const wk_option_row *row,
                               const yaml_node_t *node)
{
    const bool has_parts = wk_option_part_count(row) > 1;
    if (node->type == YAML_SEQUENCE_NODE && has_parts)
        return set_from_part_list(reader, row, node);
    if (node->type == YAML_MAPPING_NODE && has_parts)
        return set_from_part_mapping(reader, row, node);
    if (node->type == YAML_MAPPING_NODE && row->parts[0].type == WK_PART_AEROSOL)
        return set_from_keys(reader, row, node);
    if (node->type == YAML_MAPPING_NODE && row->parts[0].type == WK_PART_CLOUD)
        return set_from_cloud_mapping(reader, row, node);
    const char *text;
    WK_TRY(wk_yaml_scalar(reader, row->option.name, node, &text));
    return wk_yaml_set_text(reader, row, text);
}

wk_status wk_yaml_set_option(wk_scene_reader *reader, const wk_option_row *row,
                             const yaml_node_t *node)
{
    if (node->type != YAML_SEQUENCE_NODE || !row->option.max_repeats)
        return set_one_value(reader, row, node);
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++) {
        const yaml_node_t *value = wk_yaml_node(reader, *item);
        reader->line = value->start_mark.line;
        WK_TRY(set_one_value(reader, row, value));
    }
    return WK_OK;
}
