/* Plain text in any script, shaped and antialiased, on a picture's 8-bit colour. Text is UTF-8 and
 * never markup; a broken byte shows as U+FFFD, and a control character as a space.
 * Part of libwelkin-io. */
#ifndef WELKIN_LETTERING_H
#define WELKIN_LETTERING_H

#include <stdbool.h>
#include <stdint.h>
#include <welkin/status.h>

/* The system's fonts, which take a while to find: keep one, and use it from one thread. */
typedef struct wk_lettering wk_lettering;

/* Three bytes of sRGB a pixel, in rows from the top. */
typedef struct wk_canvas {
    int width, height;
    uint8_t *pixels;
} wk_canvas;

typedef struct wk_ink {
    uint8_t colour[3];
    double opacity;
} wk_ink;

typedef struct wk_text_style {
    double size_px; /* of the em; from 1 to 1,000 */
    bool is_bold, is_italic;
    double most_width_px; /* a longer line ends in an ellipsis; 0 for 200 ems */
    wk_ink ink;
    wk_ink halo; /* a soft rim that keeps it legible on any picture; may be all zeros */
} wk_text_style;

typedef struct wk_text_extent {
    double width_px;
    double ascent_px, descent_px; /* of the line, above and below its baseline */
    bool lacks_glyphs;            /* no font has some of its characters */
} wk_text_extent;

/* Fails if the system has no font. On failure *out is NULL. */
WK_API wk_status wk_lettering_create(wk_lettering **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_lettering_destroy(wk_lettering *lettering);

WK_API wk_text_extent wk_lettering_measure(wk_lettering *lettering, const char *text,
                                           const wk_text_style *style);

/* Draws one line whose baseline begins at x and y from the top left corner. They need not be whole,
 * nor on the canvas. */
WK_API wk_status wk_lettering_draw(wk_lettering *lettering, const wk_canvas *canvas, double x_px,
                                   double y_px, const char *text, const wk_text_style *style,
                                   wk_error *err);

/* Lays ink over a rectangle, whose edges need not be whole. */
WK_API void wk_canvas_fill(const wk_canvas *canvas, double left_px, double top_px, double right_px,
                           double bottom_px, wk_ink ink);

#endif
