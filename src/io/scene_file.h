/* For other YAML files that hold options. */
#ifndef WK_IO_SCENE_FILE_H
#define WK_IO_SCENE_FILE_H

#include "scene/scene.h"

#include <yaml.h>

typedef struct wk_scene_reader wk_scene_reader;
struct wk_scene_reader {
    wk_scene *scene;
    const char *path;
    wk_status (*read_root)(wk_scene_reader *reader, const yaml_node_t *root);
    void *user;
    yaml_document_t document;
    size_t line;   /* of the node being read, from 0 */
    wk_error *err; /* for a message without the file and the line */
};

/* Calls read_root, unless the file is empty. Needs the reader's first four members. */
wk_status wk_yaml_read(wk_scene_reader reader, const char *bytes, size_t size, wk_error *err);

static inline yaml_node_t *wk_yaml_node(wk_scene_reader *reader, int index)
{
    return yaml_document_get_node(&reader->document, index);
}

bool wk_yaml_is_null(const yaml_node_t *node);

/* A null is "". */
wk_status wk_yaml_scalar(wk_scene_reader *reader, const char *what, const yaml_node_t *node,
                         const char **text);

/* A flag's value, with the paths in it relative to the reader's. */
wk_status wk_yaml_set_text(wk_scene_reader *reader, const wk_option_row *row, const char *value);

/* The value, with a folder put before each relative path in it. From malloc; NULL without memory.
 */
char *wk_value_in_folder(const wk_option_row *row, const char *value, const char *folder,
                         int folder_length);

wk_status wk_yaml_set_option(wk_scene_reader *reader, const wk_option_row *row,
                             const yaml_node_t *node);

#endif
