#include "io/batch_record.h"

#include "base/error.h"
#include "base/text.h"
#include "io/fingerprint.h"
#include "io/json_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <welkin/formats.h>

static json_t *fingerprint_json(const wk_row_files *files)
{
    return json_sprintf("%016" PRIx64 "-%016" PRIx64, files->source,
                        wk_files_fingerprint(files->pictures.list));
}

bool wk_row_is_done(const wk_row_files *files)
{
    struct stat facts;
    if (stat(files->record, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    json_t *record = json_load_file(files->record, 0, NULL), *now = fingerprint_json(files);
    const bool is_done = json_equal(json_object_get(record, "fingerprint"), now);
    json_decref(now);
    json_decref(record);
    return is_done;
}

static json_t *files_json(const wk_row_files *files)
{
    json_t *names = json_object();
    for (int pass = 0; pass < WK_PASS_COUNT; pass++)
        if (files->passes >> pass & 1u)
            json_object_set_new(names, wk_pass_name((wk_pass)pass),
                                wk_json_string(files->pictures.names[pass] + files->folder_length));
    return names;
}

static json_t *cells_json(const wk_table *table, const wk_table_row *row)
{
    json_t *notes = json_object();
    const char *cell = row->record.cells;
    for (int i = 0; i < row->record.count; i++, cell = wk_csv_after(cell))
        if (*cell && table->columns[i].kind == WK_COLUMN_NOTE)
            json_object_set_new(notes, table->columns[i].heading, wk_json_string(cell));
    return notes;
}

/* Without the folders of files, so that a record is the same wherever it is drawn. */
static json_t *options_json(const wk_scene *scene)
{
    json_t *options = json_object();
    const wk_option_row *row;
    for (int i = 0; (row = wk_option_row_at(i)); i++) {
        const char *name = row->option.name, *value;
        if (!wk_option_shapes_picture(scene, &row->option) || !wk_scene_get(scene, name, 0))
            continue;
        json_t *values = json_array();
        for (int k = 0; (value = wk_scene_get(scene, name, k)); k++)
            json_array_append_new(values, wk_json_string(wk_value_without_folder(row, value)));
        json_object_set(options, name,
                        row->option.max_repeats ? values : json_array_get(values, 0));
        json_decref(values);
    }
    return options;
}

wk_status wk_row_write_record(const wk_table *table, const wk_table_row *row, const wk_scene *scene,
                              const char *description, const wk_row_files *files, wk_error *err)
{
    json_t *record = json_pack("{so so so so so}", "name", wk_json_string(row->name), "files",
                               files_json(files), "options", options_json(scene), "notes",
                               cells_json(table, row), "fingerprint", fingerprint_json(files));
    json_t *described = json_loads(description, 0, NULL);
    if (json_object_update_missing(record, described) != 0) {
        json_decref(record);
        record = NULL;
    }
    json_decref(described);
    char *text;
    WK_TRY(wk_json_dump(record, &text, err));
    const wk_status status = wk_file_write(files->record, text, strlen(text), err);
    free(text);
    return status;
}
