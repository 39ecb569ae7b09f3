#include "io/web_page.h"

#include "base/numbers.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE 0xa0

/* The tags that do not break a line. */
#define INLINE_TAGS "a abbr b big em font i kbd mark nobr samp small span strong sub sup tt u wbr"

typedef struct page {
    const char *from;
    char *to; /* never past from */
    const char *line;
    bool keeps_spaces;
} page;

/* A name must end there: the <precip_in> of a table in XML is no <pre>. */
static bool has_mark(const char *text, const char *mark)
{
    const size_t length = strlen(mark);
    for (; (text = strcasestr(text, mark)); text += length)
        if (mark[length - 1] == '>' || !isalpha((unsigned char)text[length]))
            return true;
    return false;
}

bool wk_is_web_page(const char *text)
{
    static const char *const marks[] = {"<!doctype html", "<html", "<body", "<pre",
                                        "<code",          "<br",   "</p>",  "</div>"};
    const char first = text[strspn(text, " \t\r\n")];
    for (int i = 0; i < WK_COUNT(marks) && first != '{' && first != '['; i++)
        if (has_mark(text, marks[i]))
            return true;
    return false;
}

static const char *past(const char *text, const char *end)
{
    const char *found = strcasestr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

static void end_line(page *p)
{
    if (p->to > p->line || p->keeps_spaces)
        *p->to++ = '\n';
    p->line = p->to;
}

/* A value in quotes may hold a >. */
static const char *past_tag(const char *at)
{
    while (*(at += strcspn(at, "=>")) == '=') {
        at++;
        if (*at == '"' || *at == '\'')
            at = past(at + 1, (char[]){*at, '\0'});
    }
    return at + (*at != '\0');
}

static void take_tag(page *p)
{
    if (strncmp(p->from, "<!--", 4) == 0) {
        p->from = past(p->from + 4, "-->");
        return;
    }
    const bool closes = p->from[1] == '/';
    char name[12] = "", closing[16];
    for (size_t i = 0; i + 1 < sizeof name && isalnum((unsigned char)p->from[1 + closes + i]); i++)
        name[i] = p->from[1 + closes + i];
    p->from = past_tag(p->from);
    snprintf(closing, sizeof closing, "</%s>", name);
    if (!closes && wk_is_listed(name, "script style"))
        p->from = past(p->from, closing);
    if (wk_is_listed(name, "pre textarea"))
        p->keeps_spaces = !closes;
    if (!wk_is_listed(name, INLINE_TAGS) && p->to > p->line)
        end_line(p);
}

/* Only ASCII and the degree sign can mean anything to a reader. 0 leaves the text as it is. */
static long entity_at(const char *text, const char **end)
{
    static const struct {
        const char *name;
        long code;
    } named[] = {{"&nbsp;", NO_BREAK_SPACE},
                 {"&amp;", '&'},
                 {"&lt;", '<'},
                 {"&gt;", '>'},
                 {"&quot;", '"'},
                 {"&deg;", 0xb0},
                 {"&apos;", '\''}};
    for (int i = 0; i < WK_COUNT(named); i++) {
        if (strncasecmp(text, named[i].name, strlen(named[i].name)) == 0) {
            *end = text + strlen(named[i].name);
            return named[i].code;
        }
    }
    if (text[1] != '#')
        return 0;
    const bool is_hexadecimal = text[2] == 'x' || text[2] == 'X';
    char *rest;
    const long code = strtol(text + 2 + is_hexadecimal, &rest, is_hexadecimal ? 16 : 10);
    *end = rest + 1;
    return *rest == ';' && code > 0 && code <= 0xb0 ? code : 0;
}

static void take_character(page *p)
{
    const char *end;
    const long code = *p->from == '&' ? entity_at(p->from, &end) : 0;
    if (code) {
        p->from = end;
        if (code > 0x7f && code != NO_BREAK_SPACE)
            *p->to++ = '\xc2';
        *p->to++ = (char)(code == NO_BREAK_SPACE ? ' ' : code);
        return;
    }
    const char c = *p->from++;
    /* The indentation of the markup must not join a line to the report before it. */
    if (c == '\n' || (c == '\r' && *p->from != '\n'))
        end_line(p);
    else if (c != '\r' && (p->keeps_spaces || p->to > p->line || (c != ' ' && c != '\t')))
        *p->to++ = c;
}

size_t wk_strip_web_page(char *text)
{
    page p = {text, text, text, false};
    while (*p.from) {
        const unsigned char next = (unsigned char)p.from[1];
        if (*p.from == '<' && (isalpha(next) || next == '/' || next == '!' || next == '?'))
            take_tag(&p);
        else
            take_character(&p);
    }
    *p.to = '\0';
    return (size_t)(p.to - text);
}
