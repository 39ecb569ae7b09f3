#include "io/csv.h"

#include <cpl_string.h>
#include <string.h>

#define LONGEST_LINE 65536

/* Spreadsheets keep the no-break spaces of pasted text. */
static size_t space_length(const wk_csv *csv, const char *at)
{
    if (*at == ' ' || (*at == '\t' && csv->separator != '\t'))
        return 1;
    return strncmp(at, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

/* Steps over CRLF, LF or CR. */
static bool take_line_end(wk_csv *csv)
{
    if (*csv->next != '\r' && *csv->next != '\n')
        return false;
    csv->next += strncmp(csv->next, "\r\n", 2) == 0 ? 2 : 1;
    csv->line++;
    return true;
}

/* Writes a cell at *to, which is never past its source. Returns whether another follows it. */
static bool read_cell(wk_csv *csv, char **to, bool *is_quoted)
{
    for (size_t length; (length = space_length(csv, csv->next));)
        csv->next += length;
    *is_quoted = *csv->next == '"';
    csv->next += *is_quoted;
    char *const start = *to, *at = start, *end = start;
    while (*csv->next && (*is_quoted || *csv->next != csv->separator)) {
        const size_t spaces = space_length(csv, csv->next);
        if (spaces || (*is_quoted && take_line_end(csv))) {
            csv->next += spaces;
            *at = spaces ? ' ' : '\n';
            at += at > start;
        } else if (*csv->next == '\r' || *csv->next == '\n') {
            break;
        } else if (*is_quoted && *csv->next == '"' && *++csv->next != '"') {
            *is_quoted = false;
        } else {
            *at++ = *csv->next++;
            end = at;
        }
    }
    const bool has_more = *csv->next == csv->separator;
    if (has_more)
        csv->next++;
    else
        take_line_end(csv);
    *end = '\0';
    *to = end + 1;
    return has_more;
}

bool wk_csv_read(wk_csv *csv, wk_csv_record *record)
{
    while (*csv->next) {
        char *to = csv->next;
        *record = (wk_csv_record){.cells = to, .line = csv->line};
        bool has_more = true;
        for (int count = 1; has_more; count++) {
            const char *cell = to;
            has_more = read_cell(csv, &to, &record->has_open_quote);
            record->count = *cell ? count : record->count;
        }
        if (record->count > 0)
            return true;
    }
    return false;
}

const char *wk_csv_after(const char *cell)
{
    return cell + strlen(cell) + 1;
}

char wk_csv_separator(const char *line)
{
    const char mark = line[strcspn(line, ",;\t\r\n")];
    return (char)(mark == ';' || mark == '\t' ? mark : ',');
}

/* Where commas part the cells, "24,140" more likely groups thousands, and is left to be refused. */
static void point_decimal_comma(char *cell, char separator)
{
    char *comma = cell + strspn(cell, "+-0123456789");
    if (separator == ',' && *cell != '0' && strlen(comma) == 4)
        return;
    if (*comma == ',' && comma[1] && !comma[1 + strspn(comma + 1, "0123456789eE+-")])
        *comma = '.';
}

char **wk_csv_next_cells(const char **text, char separator)
{
    char line[LONGEST_LINE];
    const size_t length = strcspn(*text, "\r\n"), kept = MIN(length, sizeof line - 1);
    memcpy(line, *text, kept);
    line[kept] = '\0';
    *text += length + strspn(*text + length, "\r\n");
    wk_csv csv = {line, separator, 1};
    char *cell = line, *to = line;
    int count = 0;
    for (bool has_more = kept > 0, is_quoted; has_more; count++)
        has_more = read_cell(&csv, &to, &is_quoted);
    char **cells = CPLCalloc((size_t)count + 1, sizeof *cells);
    for (int i = 0; i < count; i++, cell += strlen(cell) + 1) {
        point_decimal_comma(cell, separator);
        cells[i] = CPLStrdup(cell);
    }
    return cells;
}
