#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define LONGEST_LINE 8192

static bool is_within_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

void wk_format_line(char *line, size_t size, const char *format, va_list args)
{
    char whole[LONGEST_LINE];
    vsnprintf(whole, sizeof whole, format, args);
    const size_t length = strlen(whole);
    if (length < size) {
        memcpy(line, whole, length + 1);
    } else {
        size_t head = size / 4, tail = length - (size - head - sizeof "...");
        while (head > 0 && is_within_character(whole[head]))
            head--;
        while (is_within_character(whole[tail]))
            tail++;
        snprintf(line, size, "%.*s...%s", (int)head, whole, whole + tail);
    }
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

wk_decimal wk_format_decimal(double value, int places)
{
    const double scale = pow(10.0, places), units = round(fabs(value) * scale);
    wk_decimal written;
    snprintf(written.text, sizeof written.text, "%s%.0f.%0*.0f",
             value < 0.0 && units > 0.0 ? "-" : "", floor(units / scale), places,
             fmod(units, scale));
    char *end = written.text + strlen(written.text);
    while (end[-1] == '0')
        end--;
    *(end - (end[-1] == '.')) = '\0';
    return written;
}
