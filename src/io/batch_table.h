/* The table of an image set: its columns, and the name and the scene of each row. */
#ifndef WK_IO_BATCH_TABLE_H
#define WK_IO_BATCH_TABLE_H

#include "io/csv.h"
#include "scene/scene.h"

#define WK_MAX_ROW_NAME 200

typedef enum wk_column_kind {
    WK_COLUMN_UNNAMED,
    WK_COLUMN_OPTION,
    WK_COLUMN_NAME,
    WK_COLUMN_SCENE,
    WK_COLUMN_NOTE, /* only copied to the metadata */
} wk_column_kind;

typedef struct wk_table_column {
    wk_column_kind kind;
    const wk_option_row *option;
    const char *heading;
} wk_table_column;

typedef struct wk_table_row {
    wk_csv_record record;
    int number;
    char *name;            /* without its extension; it may be unfit for a file */
    const char *extension; /* of the picture */
    int namesake_line;     /* of an earlier row with that name, or 0 */
    uint64_t data[2];      /* equal for rows that name the same files of ground, and of sky */
} wk_table_row;

typedef struct wk_table {
    char *path, *text;
    char separator;
    wk_table_column columns[WK_CSV_MAX_CELLS];
    int column_count;
    wk_table_row *rows; /* those with the same data together */
    int row_count;
} wk_table;

/* From text, or with NULL from the path. Release the table even after a failure. */
wk_status wk_table_read(const char *path, const char *text, wk_table *table, wk_error *err);
void wk_table_release(wk_table *table);

/* batch_columns.c. Finds the separator and the headings, and leaves *csv after them. */
wk_status wk_table_read_columns(wk_table *table, wk_csv *csv, wk_error *err);

/* Fails for an option that makes no sense in an image set. */
wk_status wk_table_check_option(const char *name, wk_error *err);

/* batch_row.c. Whether a row's name makes files of its own, inside the folder. */
wk_status wk_table_check_name(const wk_table_row *row, wk_error *err);

/* Lays a row's cells over a scene's options. */
wk_status wk_table_apply(const wk_table *table, const wk_table_row *row, wk_scene *scene,
                         wk_error *err);

#endif
