#include "io/csv_line.h"

#include <cpl_string.h>
#include <string.h>

#define LONGEST_LINE 65536
#define NO_BREAK_SPACE "\xc2\xa0"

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
    for (char *space = line; (space = strstr(space, NO_BREAK_SPACE));)
        space[0] = space[1] = ' ';
    *text += length + strspn(*text + length, "\r\n");
    char **cells = CSLTokenizeString2(line, (char[]){separator, '\0'},
                                      CSLT_HONOURSTRINGS | CSLT_ALLOWEMPTYTOKENS |
                                          CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES);
    for (char **cell = cells; *cell; cell++)
        point_decimal_comma(*cell, separator);
    return cells;
}
