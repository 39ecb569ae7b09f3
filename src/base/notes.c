#include "base/notes.h"

#include "base/text.h"

#include <stdio.h>

void wk_note(wk_note_list *list, const char *format, ...)
{
    if (!list)
        return;
    if (list->count == WK_MAX_NOTES) {
        snprintf(list->lines[WK_MAX_NOTES - 1], sizeof list->lines[0], "and more");
        return;
    }
    va_list args;
    va_start(args, format);
    wk_format_line(list->lines[list->count++], sizeof list->lines[0], format, args);
    va_end(args);
}

void wk_notes_add(wk_notes *notes, const wk_notes *more)
{
    for (int i = 0; i < more->assumed.count; i++)
        wk_note(&notes->assumed, "%s", more->assumed.lines[i]);
    for (int i = 0; i < more->warnings.count; i++)
        wk_note(&notes->warnings, "%s", more->warnings.lines[i]);
}
