/* Weather that was saved from a browser, with the page around it. */
#ifndef WK_IO_WEB_PAGE_H
#define WK_IO_WEB_PAGE_H

#include <stdbool.h>
#include <stddef.h>

/* By the start of a text. */
bool wk_is_web_page(const char *text);

/* Leaves what a browser would show, in the same lines, and returns its length. */
size_t wk_strip_web_page(char *text);

#endif
