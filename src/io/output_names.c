#include "io/output_names.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char pass_mark[] = "{pass}";

/* Of %d, %04d, %5d or %.3d at the start of a text; else 0. */
static size_t number_length(const char *text)
{
    if (*text != '%')
        return 0;
    const size_t length = 1 + strspn(text + 1, "0123456789.");
    return text[length] == 'd' && length < 8 ? length + 1 : 0;
}

bool wk_names_pass(const char *pattern)
{
    return strstr(pattern, pass_mark) != NULL;
}

bool wk_names_frame(const char *pattern)
{
    for (const char *c = pattern; *c; c += strncmp(c, "%%", 2) == 0 ? 2 : 1)
        if (number_length(c))
            return true;
    return false;
}

static int print_number(char *to, size_t room, const char *mark, int frame)
{
    char *rest;
    const int width = (int)strtol(mark + 1, &rest, 10);
    const int digits = *rest == '.' ? (int)strtol(rest + 1, NULL, 10) : mark[1] == '0' ? width : 1;
    return snprintf(to, room, "%*.*d", width, digits > 1 ? digits : 1, frame);
}

wk_status wk_output_path(const char *pattern, wk_pass pass, int frame, char path[PATH_MAX],
                         wk_error *err)
{
    const bool is_numbered = frame != WK_NO_FRAME && wk_names_frame(pattern);
    *path = '\0';
    int used = 0;
    for (const char *c = pattern; *c && used < PATH_MAX;) {
        const size_t room = (size_t)(PATH_MAX - used);
        if (strncmp(c, pass_mark, strlen(pass_mark)) == 0) {
            used += snprintf(path + used, room, "%s", wk_pass_name(pass));
            c += strlen(pass_mark);
        } else if (is_numbered && number_length(c)) {
            used += print_number(path + used, room, c, frame);
            c += number_length(c);
        } else {
            used += snprintf(path + used, room, "%c", *c);
            c += is_numbered && strncmp(c, "%%", 2) == 0 ? 2 : 1;
        }
    }
    return used < PATH_MAX ? WK_OK
                           : WK_FAIL(err, WK_ERR_OUTPUT, "%.80s...: the name is too long", pattern);
}

void wk_frame_log_path(const char *pattern, char path[PATH_MAX])
{
    size_t folder = 0;
    for (const char *c = pattern; *c && *c != '%' && *c != '{'; c++)
        folder = *c == '/' ? (size_t)(c - pattern) + 1 : folder;
    snprintf(path, PATH_MAX, "%.*s.%.200s.welkin", (int)folder, pattern, pattern + folder);
    for (char *c = path + folder; (c = strchr(c, '/'));)
        *c = '-';
}
