#include "io/batch_table.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/room.h"
#include "base/text.h"
#include "io/gdal_guard.h"
#include "io/load.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/batch.h>

#define LIMIT_MB 256

static void note_data(wk_table_row *row, const wk_table_column *column, const char *cell)
{
    const wk_option_row *option = column->option;
    if (option ? !wk_option_names_file(option, cell) : column->kind != WK_COLUMN_SCENE)
        return;
    uint64_t *data = &row->data[option && wk_is_listed(option->option.name, "weather cloud")];
    *data = wk_hash(*data, cell, strlen(cell));
}

static wk_status name_row(const wk_table *table, wk_table_row *row, wk_error *err)
{
    char number[16];
    snprintf(number, sizeof number, "%06d", row->number);
    const char *name = number, *cell = row->record.cells;
    for (int i = 0; i < row->record.count && i < table->column_count;
         i++, cell = wk_csv_after(cell)) {
        name = *cell && table->columns[i].kind == WK_COLUMN_NAME ? cell : name;
        note_data(row, &table->columns[i], cell);
    }
    const char *dot = strrchr(name, '.');
    const bool has_extension = dot && wk_is_listed(dot, ".png .jpg .jpeg .tif .tiff .exr");
    row->extension = has_extension ? dot : ".png";
    row->name = strndup(name, has_extension ? (size_t)(dot - name) : strlen(name));
    return row->name ? WK_OK : WK_FAIL_MEMORY(err);
}

static wk_status read_rows(wk_table *table, wk_csv *csv, wk_error *err)
{
    wk_room room = {0};
    for (wk_csv_record record; wk_csv_read(csv, &record);) {
        if (record.has_open_quote)
            return WK_FAIL(err, WK_ERR_INPUT,
                           "%.300s:%d: a quote is never closed; expected \"\" for one in a value",
                           table->path, record.line);
        if (strncmp(record.cells, "# ", 2) == 0)
            continue;
        if (table->row_count == WK_BATCH_MAX_ROWS)
            return WK_FAIL(err, WK_ERR_INPUT, "%.300s has too many rows; expected at most %d",
                           table->path, WK_BATCH_MAX_ROWS);
        if (!wk_room_for(&room, (size_t)table->row_count + 1, sizeof *table->rows))
            return WK_FAIL_MEMORY(err);
        table->rows = room.items;
        wk_table_row *row = &table->rows[table->row_count++];
        *row = (wk_table_row){.record = record, .number = table->row_count};
        WK_TRY(name_row(table, row, err));
    }
    return table->row_count > 0
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT,
                         "%.300s has only headings; expected a row for each picture", table->path);
}

static int compare_names(const void *first, const void *second)
{
    const wk_table_row *a = first, *b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : a->number - b->number;
}

static int compare_data(const void *first, const void *second)
{
    const wk_table_row *a = first, *b = second;
    const int order = memcmp(a->data, b->data, sizeof a->data);
    return order ? order : a->number - b->number;
}

static void sort_rows(wk_table *table)
{
    wk_table_row *rows = table->rows;
    qsort(rows, (size_t)table->row_count, sizeof *rows, compare_names);
    for (int i = 1; i < table->row_count; i++)
        if (strcmp(rows[i].name, rows[i - 1].name) == 0)
            rows[i].namesake_line = rows[i - 1].record.line;
    qsort(rows, (size_t)table->row_count, sizeof *rows, compare_data);
}

static wk_status load_text(const char *path, char **text, wk_error *err)
{
    size_t size;
    WK_TRY(wk_load_text(path, LIMIT_MB, text, &size, err));
    if (strlen(*text) < size)
        return WK_FAIL(err, WK_ERR_INPUT, "%.300s is %s; expected a table saved as CSV", path,
                       strncmp(*text, "PK", 2) == 0 ? "a workbook or a zip" : "not text");
    if (CPLIsUTF8(*text, -1))
        return WK_OK;
    /* Excel's plain CSV, in western Europe and the Americas. */
    wk_gdal_enter();
    char *recoded = CPLRecode(*text, "CP1252", CPL_ENC_UTF8);
    wk_gdal_leave();
    free(*text);
    *text = strdup(recoded);
    CPLFree(recoded);
    return WK_OK;
}

wk_status wk_table_read(const char *path, const char *text, wk_table *table, wk_error *err)
{
    *table = (wk_table){.path = strdup(path), .text = text ? strdup(text) : NULL};
    if (!text)
        WK_TRY(load_text(path, &table->text, err));
    if (!table->path || !table->text)
        return WK_FAIL_MEMORY(err);
    wk_csv csv;
    WK_TRY(wk_table_read_columns(table, &csv, err));
    WK_TRY(read_rows(table, &csv, err));
    sort_rows(table);
    return WK_OK;
}

void wk_table_release(wk_table *table)
{
    for (int i = 0; i < table->row_count; i++)
        free(table->rows[i].name);
    free(table->rows);
    free(table->text);
    free(table->path);
}
