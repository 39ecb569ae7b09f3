#include "base/text.h"

#include <stdio.h>

void wk_format_line(char *line, size_t size, const char *format, va_list args)
{
    vsnprintf(line, size, format, args);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = ' ';
}
