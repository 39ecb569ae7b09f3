/* The strip's layout. Columns stand at fixed shares of the width, so that nothing shifts in a film
 * as the words change. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/room.h"
#include "io/caption_text.h"
#include "scene/scene.h"

#include <stdio.h>
#include <string.h>
#include <welkin/caption.h>
#include <welkin/lettering.h>

#define LEAST_EM_PX 10.5
#define LOW_EM_PX 9.0
#define LOW_PX 240 /* a lower picture gets a tighter strip */
#define LEAST_SMALL_PX 8.0
#define SMALL_LEADING 1.35
#define FOOTER_GAP 0.3 /* of a row */
#define WIDE_EMS 56.0  /* from this width on, the source has a column of its own */
#define MOST_EMS 72.0  /* that the columns take, in a panorama */
#define TIGHTEST 0.8   /* a long line shrinks to this before it is cut */

static const wk_ink backing = {{10, 15, 24}, 0.74}, rule = {{255, 255, 255}, 0.2};
static const wk_ink bright = {{255, 255, 255}, 1.0}, quiet = {{208, 217, 228}, 1.0};

struct wk_caption {
    const wk_scene *scene;
    wk_lettering *lettering;
    wk_room pixels;
};

typedef struct layout {
    wk_lettering *lettering;
    wk_canvas canvas;
    double em_px, margin_px;
    double step_px, footer_gap; /* between small rows, and before them as a share of that */
    wk_text_style small;
    double columns_px[4]; /* where place, temperature and conditions start, and the last ends */
    int footer_rows;      /* for the source and the credit, unless they have a column */
    char footer[sizeof(wk_caption_text)];
    double top_px, upper_px, lower_px; /* of the strip, and its two baselines */
} layout;

wk_status wk_caption_create(const wk_scene *scene, wk_caption **out, wk_error *err)
{
    *out = NULL;
    if (!wk_scene_settings(scene).has_caption)
        return WK_OK;
    wk_caption *caption = calloc(1, sizeof *caption);
    const wk_status status =
        caption ? wk_lettering_create(&caption->lettering, err) : WK_FAIL_MEMORY(err);
    if (status != WK_OK) {
        free(caption);
        return status;
    }
    caption->scene = scene;
    *out = caption;
    return WK_OK;
}

void wk_caption_destroy(wk_caption *caption)
{
    if (!caption)
        return;
    wk_lettering_destroy(caption->lettering);
    free(caption->pixels.items);
    free(caption);
}

static double width_px(const layout *l, const char *text, const wk_text_style *style)
{
    return wk_lettering_measure(l->lettering, text, style).width_px;
}

/* Ends each row at a space, which becomes a zero. The last row takes whatever is left. */
static void wrap_footer(layout *l, const wk_caption_text *text, double room_px)
{
    snprintf(l->footer, sizeof l->footer, "%s%s%s", text->source, *text->credit ? " · " : "",
             text->credit);
    const int most_rows = (int)wk_clamp(l->canvas.height / (5.5 * l->small.size_px), 1, 8);
    char *row = l->footer;
    for (l->footer_rows = 1; l->footer_rows < most_rows; l->footer_rows++) {
        char *cut = NULL;
        for (char *space; width_px(l, row, &l->small) > room_px && (space = strrchr(row, ' '));) {
            if (cut)
                *cut = ' ';
            *(cut = space) = '\0';
        }
        if (!cut)
            return;
        row = cut + 1;
    }
}

static void plan(layout *l, const wk_caption_text *text)
{
    const double width = l->canvas.width, height = l->canvas.height;
    const bool is_low = height < LOW_PX;
    const double em_px = l->em_px =
        fmax(fmin(fmax(width, height * 0.9) / 64, height / 30), is_low ? LOW_EM_PX : LEAST_EM_PX);
    l->margin_px = round(fmin(1.3 * em_px, width / 45));
    l->small = (wk_text_style){.size_px = fmax(0.6 * em_px, LEAST_SMALL_PX), .ink = quiet};
    l->step_px = (is_low ? 1.125 : SMALL_LEADING) * l->small.size_px;
    l->footer_gap = is_low ? 0.1 : FOOTER_GAP;

    const double inner_px = width - 2 * l->margin_px, span_px = fmin(inner_px, MOST_EMS * em_px);
    const double source_px =
        fmax(width_px(l, text->source, &l->small), width_px(l, text->credit, &l->small));
    const bool is_wide = width >= WIDE_EMS * em_px;
    const double used_px = is_wide ? 0.64 * span_px : fmin(span_px, 42 * em_px);
    if (!is_wide || 0.9 * source_px > inner_px - used_px)
        wrap_footer(l, text, is_low ? inner_px / 0.9 : inner_px);
    l->columns_px[0] = l->margin_px;
    l->columns_px[1] = round(l->margin_px + 0.41 * used_px);
    l->columns_px[2] = round(l->margin_px + (*text->temperature ? 0.565 : 0.41) * used_px);
    l->columns_px[3] = l->footer_rows ? width - l->margin_px : l->margin_px + used_px;

    const double padding_px = (is_low ? 0.2 : is_wide ? 0.7 : 0.42) * em_px;
    const double footer_px = l->footer_rows ? (l->footer_rows + l->footer_gap) * l->step_px : 0;
    l->lower_px = round(height - padding_px - 0.15 * em_px - footer_px);
    l->upper_px = round(l->lower_px - 1.2 * em_px);
    l->top_px = round(l->upper_px - 0.75 * em_px - padding_px - 0.1 * em_px);
}

/* Draws a line between two edges. `align` is 0 for the left, 0.5 for the middle, 1 for the right.
 */
static wk_status write_line(const layout *l, const char *text, wk_text_style style,
                            const double edges_px[2], double align, double baseline_px,
                            wk_error *err)
{
    const double room_px = edges_px[1] - edges_px[0];
    if (!*text || room_px < 1)
        return WK_OK;
    style.size_px *= wk_clamp(0.98 * room_px / width_px(l, text, &style), TIGHTEST, 1);
    style.most_width_px = room_px;
    const double x_px = round(edges_px[0] + align * (room_px - width_px(l, text, &style)));
    return wk_lettering_draw(l->lettering, &l->canvas, x_px, round(baseline_px), text, &style, err);
}

static wk_status write_source(const layout *l, const wk_caption_text *text, wk_error *err)
{
    const double edges_px[2] = {l->columns_px[l->footer_rows ? 0 : 3],
                                l->canvas.width - l->margin_px};
    const double step_px = l->step_px;
    const char *row = l->footer;
    for (int i = 1; i <= l->footer_rows; i++, row += strlen(row) + 1)
        WK_TRY(write_line(l, row, l->small, edges_px, 0,
                          l->lower_px + (i + l->footer_gap) * step_px, err));
    if (l->footer_rows > 0)
        return WK_OK;
    const double source_px = l->lower_px - (*text->credit ? step_px : 0);
    WK_TRY(write_line(l, text->source, l->small, edges_px, 1, source_px, err));
    return write_line(l, text->credit, l->small, edges_px, 1, l->lower_px, err);
}

static wk_status write_weather(const layout *l, const wk_caption_text *text, wk_error *err)
{
    const double em_px = l->em_px, gap_px = 0.5 * em_px, *at_px = l->columns_px;
    const double line_px = fmax(round(em_px / 20), 1);
    const double inset_px =
        round(at_px[1] + (l->canvas.width >= WIDE_EMS * em_px ? 1.0 : 0.5) * em_px);
    const double place_px[2] = {at_px[0], at_px[1] - gap_px};
    const double temperature_px[2] = {at_px[1] + 0.5 * gap_px, at_px[2] - 0.25 * gap_px};
    const double conditions_px[2] = {fmax(at_px[2] + 0.5 * gap_px, inset_px), at_px[3]};
    const wk_text_style first = {em_px, .is_bold = true, .ink = bright};
    const wk_text_style second = {fmax(0.76 * em_px, LEAST_SMALL_PX + 0.5 * (em_px > LOW_EM_PX)),
                                  .ink = quiet};
    const wk_text_style large = {1.7 * em_px, .ink = bright};

    wk_canvas_fill(&l->canvas, 0, l->top_px, l->canvas.width, l->canvas.height, backing);
    wk_canvas_fill(&l->canvas, at_px[1], round(l->upper_px - 0.8 * em_px), at_px[1] + line_px,
                   round(l->lower_px + 0.1 * em_px), rule);
    WK_TRY(write_line(l, text->place, first, place_px, 0, l->upper_px, err));
    WK_TRY(write_line(l, text->time, second, place_px, 0, l->lower_px, err));
    WK_TRY(write_line(l, text->temperature, large, temperature_px, 0.5, l->lower_px - 0.38 * em_px,
                      err));
    WK_TRY(write_line(l, text->conditions, first, conditions_px, 0, l->upper_px, err));
    return write_line(l, text->wind, second, conditions_px, 0, l->lower_px, err);
}

wk_status wk_caption_add(wk_caption *caption, wk_image *image, wk_error *err)
{
    if (!caption)
        return WK_OK;
    if (!image->pixels || image->channels != 3 || image->is_float || !caption->scene->start)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "caption has no picture; expected the color pass of a resolved scene");
    const size_t size = (size_t)image->width * (size_t)image->height * 3;
    uint8_t *pixels = wk_room_for(&caption->pixels, size, 1);
    if (!pixels)
        return WK_FAIL_MEMORY(err);
    image->pixels = memcpy(pixels, image->pixels, size);

    const wk_caption_text text = wk_caption_text_of(caption->scene);
    layout l = {.lettering = caption->lettering, .canvas = {image->width, image->height, pixels}};
    plan(&l, &text);
    WK_TRY(write_weather(&l, &text, err));
    return write_source(&l, &text, err);
}
