/* Image sets: a picture, passes and JSON metadata for each row of a table, as docs/data-sets.md
 * describes them. Part of libwelkin-io. */
#ifndef WELKIN_BATCH_H
#define WELKIN_BATCH_H

#include <welkin/scene.h>

#define WK_BATCH_MAX_ROWS 1000000

typedef struct wk_batch wk_batch;

/* Reads a table from CSV text, or with NULL from the path. Either way messages name the path, and
 * the paths in cells are relative to it.
 *
 * The options and volumes of `common` hold for every row, and its "output" is the folder to write,
 * which is made if need be. Borrows it until the batch is destroyed. On failure *out is NULL. */
WK_API wk_status wk_batch_create(const char *path, const char *text, const wk_scene *common,
                                 wk_batch **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_batch_destroy(wk_batch *batch);

WK_API int wk_batch_count(const wk_batch *batch);

/* Valid until the next row is drawn. */
typedef struct wk_batch_row {
    int number;            /* in the table, from 1 */
    const char *name;      /* of its files, within the folder and without their extensions */
    bool was_kept;         /* an earlier run had drawn it */
    const wk_scene *scene; /* for its warnings and credits; NULL unless it was drawn now */
} wk_batch_row;

/* Draws and writes one row, unless it is done. Indices run from 0, in an order that puts rows with
 * the same data together. Sets *row also on failure, after which other rows may still be drawn.
 * Several processes may draw one table into one folder at once. */
WK_API wk_status wk_batch_draw(wk_batch *batch, int index, wk_batch_row *row, wk_error *err);

#endif
