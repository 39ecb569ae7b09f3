/* From the cells of a row to its options. */
#include "base/error.h"
#include "io/batch_table.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <welkin/io.h>

static bool ends_in_pass(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (int pass = 0; dot && pass < WK_PASS_COUNT; pass++)
        if (strcmp(dot + 1, wk_pass_name((wk_pass)pass)) == 0)
            return true;
    return false;
}

static const char *flaw_of(const char *name)
{
    if (strlen(name) > WK_MAX_ROW_NAME)
        return "at most 200 bytes";
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\\')
            return "one line, with / between folders";
    for (const char *part = name; part; part = strchr(part, '/') ? strchr(part, '/') + 1 : NULL)
        if (!*part || *part == '/' || *part == '.')
            return "a name inside the folder, with no part that is empty or begins with a dot";
    return ends_in_pass(name) ? "one that does not end in the name of a pass" : NULL;
}

wk_status wk_table_check_name(const wk_table_row *row, wk_error *err)
{
    const char *expected = flaw_of(row->name);
    if (expected)
        return WK_FAIL(err, WK_ERR_INPUT, "the name is %.200s; expected %s", row->name, expected);
    if (row->namesake_line)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the name %s is also that of line %d; expected one for each row", row->name,
                       row->namesake_line);
    return WK_OK;
}

static bool takes_one_number(const wk_option_row *option)
{
    const wk_part_type type = option->parts[0].type;
    return wk_option_part_count(option) == 1 &&
           (type == WK_PART_QUANTITY || type == WK_PART_QUANTITY_OR_AUTO);
}

/* Semicolons part the cells where a comma is the decimal mark, and a point parts thousands.
 * Elsewhere 10,000 is left to be refused. */
static wk_status mend_number(char separator, const char *name, char *cell, wk_error *err)
{
    char *mark = cell + strspn(cell, "+-0123456789");
    const bool may_be_thousands = *mark && *cell != '0' && strspn(mark + 1, "0123456789") == 3;
    if (*mark == '.' && separator == ';' && may_be_thousands && strncmp(mark + 2, "00", 2) == 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s is %.40s, which may mean thousands; expected a number like 1500 or 1,5",
                       name, cell);
    if (*mark == ',' && (separator == ';' || !may_be_thousands))
        *mark = '.';
    return WK_OK;
}

static wk_status set_cell(const wk_table *table, const wk_option_row *option, const char *cell,
                          wk_scene *scene, wk_error *err)
{
    const char *name = option->option.name;
    char copy[256], *rest = copy;
    if (strlen(cell) >= sizeof copy)
        return wk_scene_set_beside(scene, table->path, name, cell, err);
    snprintf(copy, sizeof copy, "%s", cell);
    if (option->parts[0].type == WK_PART_WORD_SET) {
        for (const char *word; (word = strtok_r(NULL, " ,;\n", &rest));)
            WK_TRY(wk_scene_set(scene, name, word, err));
        return WK_OK;
    }
    if (takes_one_number(option))
        WK_TRY(mend_number(table->separator, name, copy, err));
    return wk_scene_set_beside(scene, table->path, name, copy, err);
}

static wk_status read_scene(const wk_table *table, const char *cell, wk_scene *scene, wk_error *err)
{
    const char *slash = strrchr(table->path, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s",
             slash && *cell != '/' ? (int)(slash + 1 - table->path) : 0, table->path, cell);
    return wk_scene_read(scene, path, err);
}

static wk_status apply_kind(const wk_table *table, const wk_table_row *row, wk_column_kind kind,
                            wk_scene *scene, wk_error *err)
{
    wk_scene_begin_overrides(scene);
    const char *cell = row->record.cells;
    for (int i = 0; i < row->record.count; i++, cell = wk_csv_after(cell)) {
        const wk_table_column *column = &table->columns[i];
        /* Data frames are saved with their index first, under no heading. */
        if (*cell && column->kind == WK_COLUMN_UNNAMED && i > 0)
            return WK_FAIL(err, WK_ERR_INPUT, "%.80s is in column %d, which has no heading", cell,
                           i + 1);
        if (*cell && column->kind == kind)
            WK_TRY(column->option ? set_cell(table, column->option, cell, scene, err)
                                  : read_scene(table, cell, scene, err));
    }
    return WK_OK;
}

wk_status wk_table_apply(const wk_table *table, const wk_table_row *row, wk_scene *scene,
                         wk_error *err)
{
    if (row->record.count > table->column_count)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "the row has %d cells; expected %d, and quotes around a value with '%c'",
                       row->record.count, table->column_count, table->separator);
    WK_TRY(apply_kind(table, row, WK_COLUMN_SCENE, scene, err));
    return apply_kind(table, row, WK_COLUMN_OPTION, scene, err);
}
