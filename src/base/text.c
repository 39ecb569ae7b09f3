#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

void wk_format_line(char *line, size_t size, const char *format, va_list args)
{
    vsnprintf(line, size, format, args);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = ' ';
}

bool wk_is_listed(const char *word, const char *list)
{
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' '))
        if (length == strlen(word) && strncasecmp(word, list, length) == 0)
            return true;
    return false;
}
