/* The words of a report, which its standards call groups. */
#ifndef WK_WEATHER_WORDS_H
#define WK_WEATHER_WORDS_H

#include <stdbool.h>

#define WK_MAX_WORD 32

/* A word in capitals. A longer one is cut short, and then matches no group. */
typedef struct wk_word {
    char text[WK_MAX_WORD];
} wk_word;

/* Skips spaces, tabs, byte-order marks and no-break spaces, but no line ends. */
const char *wk_skip_blanks(const char *text);

/* Reads the next word on the line and moves past it. It is empty at a line end, at any other
 * control character, and at the marks that close a report: = and ". */
wk_word wk_next_word(const char **text);

/* Whether all of word fits a pattern, in which # is a digit, % a digit or a slash, @ a capital,
 * & a digit or a capital, and (a|b|) a choice that holds no further choice. */
bool wk_matches(const char *word, const char *pattern);

/* The value of the first count characters, or NaN unless all are digits. */
double wk_digits(const char *text, int count);

#endif
