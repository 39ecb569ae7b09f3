/* Tables as spreadsheets save them: RFC 4180, with any separator and any line ends. */
#ifndef WK_IO_CSV_H
#define WK_IO_CSV_H

#include <stdbool.h>

#define WK_CSV_MAX_CELLS 256

/* Cuts UTF-8 text into cells, in place. */
typedef struct wk_csv {
    char *next;
    char separator;
    int line; /* of next, from 1 */
} wk_csv;

/* Cells have no spaces around them, and lie one after another, each ending with a zero. */
typedef struct wk_csv_record {
    const char *cells;
    int count; /* up to the last that is not empty */
    int line;  /* on which it starts */
    bool has_open_quote;
} wk_csv_record;

/* Skips records with nothing in them. False at the end of the text. */
bool wk_csv_read(wk_csv *csv, wk_csv_record *record);

/* The cell after this one. */
const char *wk_csv_after(const char *cell);

/* The rest is for tables of numbers from services, whose records are single lines. */

/* The line's first comma, semicolon or tab; a comma if it has none. */
char wk_csv_separator(const char *line);

/* Copies out a line's cells, the empty ones too, and moves to the next line that is not empty. The
 * caller frees them with CSLDestroy. A decimal comma becomes a point. Only 64 kB of a line count.
 */
char **wk_csv_next_cells(const char **text, char separator);

#endif
