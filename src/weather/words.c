#include "weather/words.h"

#include <math.h>
#include <string.h>

static int blank_length(const char *text)
{
    switch (*text) {
    case ' ':
    case '\t':
    case ',': /* from spreadsheets, and from typing */
    case ';':
        return 1;
    case '\xc2':
        return text[1] == '\xa0' ? 2 : 0;
    case '\xef':
        return text[1] == '\xbb' && text[2] == '\xbf' ? 3 : 0;
    default:
        return 0;
    }
}

const char *wk_skip_blanks(const char *text)
{
    while (blank_length(text) > 0)
        text += blank_length(text);
    return text;
}

wk_word wk_next_word(const char **text)
{
    wk_word word = {""};
    const char *c = wk_skip_blanks(*text);
    for (int length = 0; (unsigned char)*c > ' ' && *c != '=' && *c != '"' && !blank_length(c); c++)
        if (length < WK_MAX_WORD - 1)
            word.text[length++] = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    *text = c;
    return word;
}

static bool fits(char c, char symbol)
{
    const bool is_digit = c >= '0' && c <= '9', is_capital = c >= 'A' && c <= 'Z';
    switch (symbol) {
    case '#':
        return is_digit;
    case '%':
        return is_digit || c == '/';
    case '@':
        return is_capital;
    case '&':
        return is_digit || is_capital;
    default:
        return c == symbol;
    }
}

bool wk_matches(const char *word, const char *pattern)
{
    for (; *pattern && *pattern != '('; pattern++, word++)
        if (!fits(*word, *pattern))
            return false;
    if (!*pattern)
        return !*word;

    /* Few alternatives fit, so the group's end is sought only for those. */
    while (*pattern != ')') {
        const char *rest = word;
        for (pattern++; *pattern != '|' && *pattern != ')' && fits(*rest, *pattern); pattern++)
            rest++;
        if ((*pattern == '|' || *pattern == ')') && wk_matches(rest, strchr(pattern, ')') + 1))
            return true;
        while (*pattern != '|' && *pattern != ')')
            pattern++;
    }
    return false;
}

double wk_digits(const char *text, int count)
{
    double value = 0;
    for (int i = 0; i < count; i++) {
        if (!fits(text[i], '#'))
            return NAN;
        value = value * 10 + (text[i] - '0');
    }
    return value;
}
