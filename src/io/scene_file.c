/* YAML scene files. */
#include "io/scene_file.h"

#include "base/error.h"
#include "io/load.h"

#include <stdlib.h>
#include <string.h>
#include <welkin/io.h>

#define LIMIT_MB 1
#define DEEPEST 32
#define MOST_VALUES 2000000
#define MOST_ANCHORS 10000 /* with their aliases */
#define LONGEST_ANCHORED 4096

/* libyaml takes a time that grows as the square of the first and of the last. */
typedef struct tally {
    int depth, values, anchors;
} tally;

static wk_status find_option(wk_scene_reader *reader, const yaml_node_pair_t *pair,
                             const wk_option_row **row)
{
    const char *key;
    WK_TRY(wk_yaml_scalar(reader, "a key", wk_yaml_node(reader, pair->key), &key));
    return wk_option_row_find(key, row, reader->err);
}

static wk_status set_options(wk_scene_reader *reader, const yaml_node_t *root)
{
    if (root->type != YAML_MAPPING_NODE)
        return WK_FAIL(reader->err, WK_ERR_INPUT,
                       "not a scene file; expected options as YAML keys, like weather: fair");
    const yaml_node_pair_t *first = root->data.mapping.pairs.start;
    for (const yaml_node_pair_t *pair = first; pair < root->data.mapping.pairs.top; pair++) {
        reader->line = wk_yaml_node(reader, pair->key)->start_mark.line;
        const wk_option_row *row, *earlier;
        WK_TRY(find_option(reader, pair, &row));
        for (const yaml_node_pair_t *before = first; before < pair; before++)
            if (find_option(reader, before, &earlier) == WK_OK && earlier == row)
                return WK_FAIL(reader->err, WK_ERR_INPUT, "%s is given twice; expected it once%s",
                               row->option.name, row->option.max_repeats ? ", with a list" : "");
        WK_TRY(wk_yaml_set_option(reader, row, wk_yaml_node(reader, pair->value)));
    }
    return WK_OK;
}

static wk_status fail_to_parse(wk_scene_reader *reader, const yaml_parser_t *parser,
                               const char *bytes)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return WK_FAIL_MEMORY(reader->err);
    if (parser->error != YAML_READER_ERROR) {
        reader->line = parser->problem_mark.line;
        return WK_FAIL(reader->err, WK_ERR_INPUT,
                       "not valid YAML: %s (indent with spaces, and quote values that hold "
                       "brackets or colons)",
                       parser->problem);
    }
    reader->line = 0;
    for (size_t i = 0; i < parser->problem_offset; i++)
        reader->line += bytes[i] == '\n';
    return WK_FAIL(reader->err, WK_ERR_INPUT, "%s; expected YAML saved as UTF-8", parser->problem);
}

static wk_status read_documents(wk_scene_reader *reader, yaml_parser_t *parser, const char *bytes)
{
    wk_status status = WK_OK;
    for (int scenes = 0; status == WK_OK;) {
        if (!yaml_parser_load(parser, &reader->document))
            return fail_to_parse(reader, parser, bytes);
        const yaml_node_t *root = yaml_document_get_root_node(&reader->document);
        if (root && !wk_yaml_is_null(root)) {
            reader->line = root->start_mark.line;
            status = scenes++ ? WK_FAIL(reader->err, WK_ERR_INPUT,
                                        "a second document starts; expected one scene in a file")
                              : reader->read_root(reader, root);
        }
        yaml_document_delete(&reader->document);
        if (!root)
            break;
    }
    return status;
}

static wk_status count_event(const yaml_event_t *event, tally *sum, wk_error *err)
{
    const yaml_event_type_t type = event->type;
    const bool is_text = type == YAML_SCALAR_EVENT, is_list = type == YAML_SEQUENCE_START_EVENT,
               is_mapping = type == YAML_MAPPING_START_EVENT;
    const bool is_anchored_text = is_text && event->data.scalar.anchor;
    sum->depth += is_list || is_mapping;
    sum->depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
    sum->values += is_text || is_list || is_mapping;
    sum->anchors += type == YAML_ALIAS_EVENT || is_anchored_text ||
                    (is_list && event->data.sequence_start.anchor) ||
                    (is_mapping && event->data.mapping_start.anchor);
    if (sum->depth > DEEPEST)
        return WK_FAIL(err, WK_ERR_INPUT, "nested too deeply; expected at most %d levels", DEEPEST);
    if (sum->values > MOST_VALUES)
        return WK_FAIL(err, WK_ERR_INPUT, "too many values; expected at most %d", MOST_VALUES);
    if (sum->anchors > MOST_ANCHORS ||
        (is_anchored_text && event->data.scalar.length > LONGEST_ANCHORED))
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "too much is repeated; expected at most %d anchors and aliases, of %d bytes each",
            MOST_ANCHORS, LONGEST_ANCHORED);
    return WK_OK;
}

static wk_status check_limits(wk_scene_reader *reader, yaml_parser_t *parser, const char *bytes)
{
    tally sum = {0};
    wk_status status = WK_OK;
    for (bool has_more = true; has_more && status == WK_OK;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return fail_to_parse(reader, parser, bytes);
        has_more = event.type != YAML_STREAM_END_EVENT;
        reader->line = event.start_mark.line;
        status = count_event(&event, &sum, reader->err);
        yaml_event_delete(&event);
    }
    return status;
}

static wk_status parse_with(wk_status (*pass)(wk_scene_reader *, yaml_parser_t *, const char *),
                            wk_scene_reader *reader, const char *bytes, size_t size)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return WK_FAIL_MEMORY(reader->err);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    const wk_status status = pass(reader, &parser, bytes);
    yaml_parser_delete(&parser);
    return status;
}

wk_status wk_yaml_read(wk_scene_reader reader, const char *bytes, size_t size, wk_error *err)
{
    wk_error cause;
    reader.err = &cause;
    wk_status status = parse_with(check_limits, &reader, bytes, size);
    if (status == WK_OK)
        status = parse_with(read_documents, &reader, bytes, size);
    if (status == WK_OK)
        return WK_OK;
    return WK_FAIL(err, status == WK_ERR_MEMORY ? status : WK_ERR_INPUT, "%s:%zu: %s", reader.path,
                   reader.line + 1, cause.message);
}

wk_status wk_scene_read(wk_scene *scene, const char *path, wk_error *err)
{
    char *bytes;
    size_t size;
    WK_TRY(wk_load_text(path, LIMIT_MB, &bytes, &size, err));
    const wk_scene_reader reader = {.scene = scene, .path = path, .read_root = set_options};
    const wk_status status = wk_yaml_read(reader, bytes, size, err);
    free(bytes);
    return status;
}
