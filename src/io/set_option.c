/* Options with values as a scene file has them, for tables and for other languages. */
#include "base/error.h"
#include "io/scene_file.h"

#include <string.h>
#include <welkin/io.h>

typedef struct {
    const wk_option_row *row;
    wk_error *err;
    wk_status status;
} setting;

wk_status wk_scene_set_beside(wk_scene *scene, const char *path, const char *name,
                              const char *value, wk_error *err)
{
    const wk_option_row *row;
    WK_TRY(wk_option_row_find(name, &row, err));
    return wk_yaml_set_text(&(wk_scene_reader){.scene = scene, .path = path, .err = err}, row,
                            value);
}

/* A failure is kept from the reader, which would give it a file and a line. */
static wk_status set_root(wk_scene_reader *reader, const yaml_node_t *root)
{
    setting *s = reader->user;
    s->status = wk_yaml_set_option(reader, s->row, root);
    if (s->status != WK_OK)
        wk_error_format(s->err, "%s", reader->err->message);
    return WK_OK;
}

wk_status wk_scene_set_yaml(wk_scene *scene, const char *path, const char *name, const char *yaml,
                            wk_error *err)
{
    setting s = {.err = err};
    WK_TRY(wk_option_row_find(name, &s.row, err));
    const wk_scene_reader reader = {
        .scene = scene, .path = path, .read_root = set_root, .user = &s};
    WK_TRY(wk_yaml_read(reader, yaml, strlen(yaml), err));
    return s.status == WK_ERR_INPUT ? WK_ERR_ARGUMENT : s.status;
}
