/* Lines of values between commas, semicolons or tabs, as services and spreadsheets write them. */
#ifndef WK_IO_CSV_LINE_H
#define WK_IO_CSV_LINE_H

/* The first of those three in the line; a comma if there is none. */
char wk_csv_separator(const char *line);

/* Splits a line, and moves to the next that is not empty. The caller frees the cells with
 * CSLDestroy. A decimal comma becomes a point. Only the first 64 kB of a line count. */
char **wk_csv_next_cells(const char **text, char separator);

#endif
