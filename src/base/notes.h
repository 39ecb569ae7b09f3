/* What was assumed, and what the user should be warned of, while a scene was understood. */
#ifndef WK_BASE_NOTES_H
#define WK_BASE_NOTES_H

#define WK_MAX_NOTES 48

/* All zeros is empty. Past WK_MAX_NOTES, the last line says that there were more. */
typedef struct wk_note_list {
    int count;
    char lines[WK_MAX_NOTES][256];
} wk_note_list;

typedef struct wk_notes {
    wk_note_list assumed;  /* "top of layer 1: typical for cumulonimbus" */
    wk_note_list warnings; /* "KSEA: skipped the unknown group 31020KY" */
} wk_notes;

/* Does nothing, and quickly, if list is NULL. */
void wk_note(wk_note_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));

void wk_notes_add(wk_notes *notes, const wk_notes *more);

#endif
