/* For programs that take words of their own, and answer a mistyped one as welkin does. */
#ifndef WELKIN_WORDS_H
#define WELKIN_WORDS_H

#include <welkin/status.h>

typedef struct wk_suggestion {
    char text[64]; /* " (did you mean render?)", to end a message with; else empty */
} wk_suggestion;

/* The nearest of some words, which stand between spaces or commas, if any is close. */
WK_API wk_suggestion wk_suggest(const char *typed, const char *words);

#endif
