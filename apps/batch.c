/* welkin batch. */
#include "cli.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define MOST_WARNINGS 20

typedef struct {
    char lines[MOST_WARNINGS][256];
    size_t count;
} said_lines;

static int compare_lines(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Rows mostly have the same ones, and their JSON files have them all. */
static void say_once(said_lines *said, const char *kind, const char *name, const char *text)
{
    char line[sizeof *said->lines];
    snprintf(line, sizeof line, "%s", text);
    const size_t before = said->count;
    if (before < MOST_WARNINGS)
        lsearch(line, said->lines, &said->count, sizeof line, compare_lines);
    if (said->count == before)
        return;
    clear_count();
    fprintf(stderr, "welkin: %s: %s: %s\n", kind, name, text);
}

static wk_status draw_rows(wk_batch *rows, wk_error *err)
{
    const int count = wk_batch_count(rows);
    said_lines warnings = {0}, credits = {0};
    progress_line line = {.things = "rows to draw"};
    int bad = 0, kept = 0;
    for (int i = 0; i < count && !is_interrupted(); i++) {
        wk_batch_row row;
        if (wk_batch_draw(rows, i, &row, err) != WK_OK) {
            clear_count();
            fprintf(stderr, "welkin: %s\n", err->message);
            bad++;
        }
        for (int k = 0; row.scene && wk_scene_warning(row.scene, k); k++)
            say_once(&warnings, "warning", row.name, wk_scene_warning(row.scene, k));
        for (int k = 0; row.scene && wk_scene_credit(row.scene, k); k++)
            say_once(&credits, "credit", row.name, wk_scene_credit(row.scene, k));
        kept += row.was_kept;
        show_count(&line, i + 1 - kept, count - kept);
    }
    end_count();
    return bad ? FAIL(err, WK_ERR_INPUT, "%d of %d rows failed", bad, count) : WK_OK;
}

wk_status batch(const request *asked, wk_scene *scene, wk_error *err)
{
    if (!asked->subject)
        return FAIL(err, WK_ERR_ARGUMENT,
                    "batch needs a table, like welkin batch scenes.csv -o pictures");
    wk_batch *rows;
    wk_status status = wk_batch_create(asked->subject, NULL, scene, &rows, err);
    if (status != WK_OK)
        return status;
    defer_signals();
    status = draw_rows(rows, err);
    wk_batch_destroy(rows);
    raise_deferred_signal();
    return status;
}
