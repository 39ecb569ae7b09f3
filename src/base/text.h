/* Text for people. */
#ifndef WK_BASE_TEXT_H
#define WK_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* vsnprintf that turns control characters into spaces: messages quote input, which must neither
 * break the line nor drive a terminal. Too long a line loses its middle, so that the cause after a
 * long path is kept. size is at least 16. */
void wk_format_line(char *line, size_t size, const char *format, va_list args)
    __attribute__((format(printf, 3, 0)));

typedef struct wk_decimal {
    char text[48];
} wk_decimal;

/* With a point in any locale, and up to that many places after it. For values under 1e15. */
wk_decimal wk_format_decimal(double value, int places);

/* Whether a word is in a list like "x xt east", in any letter case. */
bool wk_is_listed(const char *word, const char *list);

#endif
