#include "io/csv.h"

#include <string.h>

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
