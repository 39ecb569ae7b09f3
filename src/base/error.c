#include "base/error.h"

#include "base/text.h"

void wk_error_format(wk_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    wk_format_line(err->message, sizeof err->message, format, args);
    va_end(args);
}
