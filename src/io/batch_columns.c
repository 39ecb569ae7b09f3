/* The headings of an image set's table. */
#include "base/error.h"
#include "base/text.h"
#include "io/batch_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LINES_BEFORE_HEADINGS 20
#define HEAD_BYTES (1 << 16)

wk_status wk_table_check_option(const char *name, wk_error *err)
{
    if (!wk_is_listed(name, "duration frames interval stats"))
        return WK_OK;
    return WK_FAIL(err, WK_ERR_ARGUMENT,
                   "%s has no place in a batch; expected the options of one picture", name);
}

/* Takes "Look at", "--fov" and "# seed"; and "cloud 2" or "cloud.1" for a further value. */
static wk_status find_column(const char *heading, wk_table_column *column, wk_error *err)
{
    *column = (wk_table_column){.heading = heading};
    char name[80];
    snprintf(name, sizeof name, "%s", heading + strspn(heading, "#- "));
    size_t length = strlen(name);
    while (length > 1 && strchr("0123456789 ._-", name[length - 1]))
        name[--length] = '\0';
    for (char *c = name; (c = strchr(c, ' '));)
        *c = '-';
    if (length == 0)
        return WK_OK;
    if (wk_is_listed(name, "name output"))
        column->kind = WK_COLUMN_NAME;
    else if (wk_is_listed(name, "scene"))
        column->kind = WK_COLUMN_SCENE;
    else if (strncasecmp(name, "note", 4) == 0)
        column->kind = WK_COLUMN_NOTE;
    else
        column->kind = WK_COLUMN_OPTION;
    return column->kind == WK_COLUMN_OPTION ? wk_option_row_find(name, &column->option, err)
                                            : WK_OK;
}

/* A mistyped heading counts too, so that it is reported rather than taken for a title. */
static int count_headings(const wk_csv_record *record)
{
    int count = 0;
    const char *cell = record->cells;
    for (int i = 0; i < record->count && i < WK_CSV_MAX_CELLS; i++, cell = wk_csv_after(cell)) {
        wk_table_column column;
        wk_error cause;
        count += find_column(cell, &column, &cause) == WK_OK
                     ? column.kind != WK_COLUMN_UNNAMED
                     : strstr(cause.message, "did you mean") != NULL;
    }
    return count;
}

/* They are the first line that has the most of them, by whichever separator gives most. */
static wk_status find_headings(wk_table *table, int *line, wk_error *err)
{
    int most = -1;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        char *head = strndup(table->text, HEAD_BYTES);
        if (!head)
            return WK_FAIL_MEMORY(err);
        wk_csv csv = {head, *separator, 1};
        wk_csv_record record;
        for (int i = 0; i <= MOST_LINES_BEFORE_HEADINGS && wk_csv_read(&csv, &record); i++) {
            const int count = count_headings(&record);
            if (count > most) {
                most = count;
                *line = record.line;
                table->separator = *separator;
            }
        }
        free(head);
    }
    return most >= 0
               ? WK_OK
               : WK_FAIL(err, WK_ERR_INPUT,
                         "%.300s is empty; expected headings like weather,time,seed, and rows",
                         table->path);
}

static wk_status add_column(wk_table *table, const char *heading, wk_error *err)
{
    if (table->column_count == WK_CSV_MAX_CELLS)
        return WK_FAIL(err, WK_ERR_INPUT, "too many columns; expected at most %d",
                       WK_CSV_MAX_CELLS);
    wk_table_column *column = &table->columns[table->column_count++];
    wk_error cause;
    if (find_column(heading, column, &cause) != WK_OK)
        return WK_FAIL(err, WK_ERR_INPUT, "the heading %.300s%s", cause.message,
                       strchr(cause.message, '?') ? "" : ". One of your own begins with note");
    if (column->option)
        WK_TRY(wk_table_check_option(column->option->option.name, err));
    const bool may_repeat =
        column->option ? column->option->option.max_repeats > 0 : column->kind != WK_COLUMN_NAME;
    for (const wk_table_column *other = table->columns; other < column && !may_repeat; other++)
        if (other->kind == column->kind && other->option == column->option)
            return WK_FAIL(err, WK_ERR_INPUT,
                           "the columns %.80s and %.80s say the same; expected one of them",
                           other->heading, heading);
    return WK_OK;
}

wk_status wk_table_read_columns(wk_table *table, wk_csv *csv, wk_error *err)
{
    int line = 1;
    WK_TRY(find_headings(table, &line, err));
    *csv = (wk_csv){table->text, table->separator, 1};
    wk_csv_record record = {0};
    for (bool has_more = true; has_more && record.line < line;)
        has_more = wk_csv_read(csv, &record);
    const char *cell = record.cells;
    for (int i = 0; i < record.count; i++, cell = wk_csv_after(cell)) {
        wk_error cause;
        if (add_column(table, cell, &cause) != WK_OK)
            return WK_FAIL(err, WK_ERR_INPUT, "%.200s:%d: %s", table->path, line, cause.message);
    }
    return WK_OK;
}
