/* The JSON file beside each picture of an image set. It is written last, and so tells what is done.
 */
#ifndef WK_IO_BATCH_RECORD_H
#define WK_IO_BATCH_RECORD_H

#include "io/batch_table.h"
#include "io/outputs.h"

typedef struct wk_row_files {
    unsigned passes;
    wk_pass_files pictures;
    char record[PATH_MAX];
    size_t folder_length; /* of each path, before the row's name */
    uint64_t source;      /* the fingerprint of all that they come from */
} wk_row_files;

/* Whether the record is from that source, and the pictures are as they were written. */
bool wk_row_is_done(const wk_row_files *files);

/* description is that of wk_scene_describe_json. */
wk_status wk_row_write_record(const wk_table *table, const wk_table_row *row, const wk_scene *scene,
                              const char *description, const wk_row_files *files, wk_error *err);

#endif
