#include "base/error.h"
#include "base/hash.h"
#include "io/batch_record.h"
#include "io/fingerprint.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <welkin/io.h>

struct wk_batch {
    const wk_scene *common;
    const char *folder;
    wk_table table;
    wk_studio *studio;
    wk_known_files known;
    wk_row_files files; /* of the row in hand */
};

/* Those that lead to a path, like mkdir -p on its folder. */
static wk_status make_folders(const char *path, wk_error *err)
{
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        struct stat facts;
        const int code = mkdir(folder, 0777) == 0 ? 0 : errno;
        if (code && !(stat(folder, &facts) == 0 && S_ISDIR(facts.st_mode)))
            return WK_FAIL(err, WK_ERR_OUTPUT, "%.300s: the folder cannot be made: %s", folder,
                           code == EEXIST ? "a file has that name" : strerror(code));
    }
    return WK_OK;
}

static wk_status open_batch(wk_batch *batch, const char *path, const char *text, wk_error *err)
{
    const wk_scene *common = batch->common;
    if (!batch->folder)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "batch needs a folder to write, like -o pictures");
    if (strlen(batch->folder) > PATH_MAX - 2 * WK_MAX_ROW_NAME)
        return WK_FAIL(err, WK_ERR_OUTPUT, "%.80s...: the name is too long", batch->folder);
    for (int i = 0; i < common->entry_count; i++)
        WK_TRY(wk_table_check_option(common->entries[i].row->option.name, err));
    WK_TRY(wk_table_read(path, text, &batch->table, err));
    char probe[PATH_MAX];
    snprintf(probe, sizeof probe, "%s/.welkin", batch->folder);
    WK_TRY(make_folders(probe, err));
    WK_TRY(wk_file_check_path(probe, err));
    return wk_studio_create(&batch->studio, err);
}

wk_status wk_batch_create(const char *path, const char *text, const wk_scene *common,
                          wk_batch **out, wk_error *err)
{
    *out = NULL;
    wk_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return WK_FAIL_MEMORY(err);
    batch->common = common;
    batch->folder = wk_scene_get(common, "output", 0);
    const wk_status status = open_batch(batch, path, text, err);
    if (status == WK_OK)
        *out = batch;
    else
        wk_batch_destroy(batch);
    return status;
}

void wk_batch_destroy(wk_batch *batch)
{
    if (!batch)
        return;
    wk_studio_destroy(batch->studio);
    wk_table_release(&batch->table);
    free(batch);
}

int wk_batch_count(const wk_batch *batch)
{
    return batch->table.row_count;
}

static wk_status copy_options(const wk_scene *from, wk_scene *to, wk_error *err)
{
    for (const wk_entry *e = from->entries; e < from->entries + from->entry_count; e++) {
        if (e->volume && e->is_given_data) {
            wk_volume *volume;
            WK_TRY(wk_volume_create(wk_volume_contents(e->volume), &volume, err));
            WK_TRY(wk_scene_add_volume(to, volume, strchr(e->value, ':') + 1, err));
        } else {
            WK_TRY(wk_scene_set(to, e->row->option.name, e->value, err));
        }
    }
    return WK_OK;
}

/* The name is never taken for a pattern. */
static void name_files(wk_batch *batch, const wk_table_row *row, const wk_scene *scene)
{
    wk_row_files *files = &batch->files;
    files->passes = wk_scene_settings(scene).passes;
    files->folder_length = strlen(batch->folder) + 1;
    snprintf(files->record, PATH_MAX, "%s/%s.json", batch->folder, row->name);
    int count = 0;
    for (int pass = 0; pass < WK_PASS_COUNT; pass++) {
        char *path = files->pictures.names[pass];
        if (pass == WK_PASS_COLOR)
            snprintf(path, PATH_MAX, "%s/%s%s", batch->folder, row->name, row->extension);
        else
            snprintf(path, PATH_MAX, "%s/%s.%s.%s", batch->folder, row->name,
                     wk_pass_name((wk_pass)pass), pass == WK_PASS_CLASS ? "png" : "tif");
        if (files->passes >> pass & 1u)
            files->pictures.list[count++] = path;
    }
    files->pictures.list[count] = NULL;
}

static uint64_t fingerprint_of(wk_batch *batch, const wk_table_row *row, const wk_scene *scene)
{
    uint64_t hash = wk_scene_fingerprint(scene, &batch->known);
    hash = wk_hash(hash, row->extension, strlen(row->extension));
    const char *cell = row->record.cells;
    for (int i = 0; i < row->record.count; i++, cell = wk_csv_after(cell)) {
        const char *heading = batch->table.columns[i].heading;
        if (*cell && batch->table.columns[i].kind == WK_COLUMN_NOTE)
            hash = wk_hash(wk_hash(hash, heading, strlen(heading) + 1), cell, strlen(cell) + 1);
    }
    return hash;
}

static wk_status plan_row(wk_batch *batch, const wk_table_row *row, wk_scene *scene, bool *is_done,
                          wk_error *err)
{
    WK_TRY(wk_table_check_name(row, err));
    WK_TRY(copy_options(batch->common, scene, err));
    WK_TRY(wk_table_apply(&batch->table, row, scene, err));
    name_files(batch, row, scene);
    batch->files.source = fingerprint_of(batch, row, scene);
    const bool resumes = !wk_scene_get(scene, "resume", 0) || wk_scene_film(scene).resumes;
    *is_done = resumes && wk_row_is_done(&batch->files);
    return WK_OK;
}

static wk_status write_pictures(wk_batch *batch, const wk_scene *scene, wk_error *err)
{
    const wk_row_files *files = &batch->files;
    WK_TRY(make_folders(files->record, err));
    WK_TRY(wk_scene_check_output(scene, batch->table.path, files->record, err));
    for (const char *const *path = files->pictures.list; *path; path++)
        WK_TRY(wk_scene_check_output(scene, batch->table.path, *path, err));
    wk_renderer *renderer;
    WK_TRY(wk_studio_renderer(batch->studio, &renderer, err));
    WK_TRY(wk_render(renderer, &scene->world, err));
    wk_caption *caption;
    WK_TRY(wk_caption_create(scene, &caption, err));
    const wk_status status =
        wk_write_passes(renderer, caption, files->passes, &files->pictures, err);
    wk_caption_destroy(caption);
    return status;
}

static wk_status draw_row(wk_batch *batch, const wk_table_row *row, wk_batch_row *result,
                          wk_error *err)
{
    wk_scene *scene;
    WK_TRY(wk_scene_create(&scene, err));
    wk_status status = plan_row(batch, row, scene, &result->was_kept, err);
    if (status != WK_OK || result->was_kept) {
        wk_scene_destroy(scene);
        return status;
    }
    WK_TRY(wk_studio_load(batch->studio, scene, err));
    char *description;
    WK_TRY(wk_scene_describe_json(scene, &description, err));
    status = write_pictures(batch, scene, err);
    if (status == WK_OK)
        status = wk_row_write_record(&batch->table, row, scene, description, &batch->files, err);
    free(description);
    result->scene = status == WK_OK ? scene : NULL;
    return status;
}

wk_status wk_batch_draw(wk_batch *batch, int index, wk_batch_row *result, wk_error *err)
{
    *result = (wk_batch_row){.name = ""};
    if (index < 0 || index >= batch->table.row_count)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the index is %d; expected 0 to %d", index,
                       batch->table.row_count - 1);
    const wk_table_row *row = &batch->table.rows[index];
    *result = (wk_batch_row){.number = row->number, .name = row->name};
    wk_error cause;
    const wk_status status = draw_row(batch, row, result, &cause);
    return status == WK_OK ? WK_OK
                           : WK_FAIL(err, status, "%.150s:%d: %s", batch->table.path,
                                     row->record.line, cause.message);
}
