/* Pango shapes the text, and FreeType draws it: unhinted and enlarged, so that it can lie between
 * pixels and glide in a film. */
#include "base/error.h"
#include "base/numbers.h"

#include <pango/pangoft2.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/lettering.h>

#define FAMILIES "Noto Sans,DejaVu Sans,sans-serif"
#define LONGEST_TEXT_BYTES 4096
#define HALO_RADIUS_EM 0.09

struct wk_lettering {
    PangoFontMap *fonts;
    PangoContext *context;
    PangoLayout *layout;
};

/* How much of each pixel of a rectangle of the canvas is inked. */
typedef struct {
    int left, top, width, height;
    float *shares;
} stencil;

static void leave_unhinted(FcPattern *pattern, gpointer unused)
{
    (void)unused;
    const char *const switches[] = {FC_HINTING, FC_EMBEDDED_BITMAP, FC_ANTIALIAS};
    for (int i = 0; i < WK_COUNT(switches); i++) {
        FcPatternDel(pattern, switches[i]);
        FcPatternAddBool(pattern, switches[i], strcmp(switches[i], FC_ANTIALIAS) == 0);
    }
}

wk_status wk_lettering_create(wk_lettering **out, wk_error *err)
{
    *out = NULL;
    const FcFontSet *installed = FcConfigGetFonts(NULL, FcSetSystem);
    if (!installed || installed->nfont == 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "this system has no font for text; expected one, such as fonts-noto-core");
    wk_lettering *lettering = *out = calloc(1, sizeof *lettering);
    if (!lettering)
        return WK_FAIL_MEMORY(err);
    lettering->fonts = pango_ft2_font_map_new();
    pango_fc_font_map_set_default_substitute(PANGO_FC_FONT_MAP(lettering->fonts), leave_unhinted,
                                             NULL, NULL);
    lettering->context = pango_font_map_create_context(lettering->fonts);
    pango_context_set_language(lettering->context, pango_language_from_string("en"));
    pango_context_set_round_glyph_positions(lettering->context, FALSE);
    lettering->layout = pango_layout_new(lettering->context);
    pango_layout_set_single_paragraph_mode(lettering->layout, TRUE);
    pango_layout_set_ellipsize(lettering->layout, PANGO_ELLIPSIZE_END);
    return WK_OK;
}

void wk_lettering_destroy(wk_lettering *lettering)
{
    if (!lettering)
        return;
    g_object_unref(lettering->layout);
    g_object_unref(lettering->context);
    pango_fc_font_map_shutdown(PANGO_FC_FONT_MAP(lettering->fonts));
    g_object_unref(lettering->fonts);
    free(lettering);
}

static double size_px_of(const wk_text_style *style)
{
    return wk_clamp(style->size_px, 1.0, 1000.0);
}

static int enlargement_of(const wk_text_style *style)
{
    return (int)wk_clamp(160.0 / size_px_of(style), 1.0, 4.0);
}

/* Valid until the next line. */
static PangoLayoutLine *shape_line(wk_lettering *lettering, const char *text,
                                   const wk_text_style *style)
{
    const double units_per_px = enlargement_of(style) * PANGO_SCALE, size_px = size_px_of(style);
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, FAMILIES);
    pango_font_description_set_absolute_size(font, size_px * units_per_px);
    pango_font_description_set_weight(font,
                                      style->is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_style(font,
                                     style->is_italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
    pango_layout_set_font_description(lettering->layout, font);
    pango_font_description_free(font);

    const double most_px = style->most_width_px > 0.0 ? style->most_width_px : INFINITY;
    pango_layout_set_width(lettering->layout, (int)(fmin(most_px, 200.0 * size_px) * units_per_px));
    char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, LONGEST_TEXT_BYTES));
    for (char *c = valid; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    pango_layout_set_text(lettering->layout, valid, -1);
    g_free(valid);
    return pango_layout_get_line_readonly(lettering->layout, 0);
}

wk_text_extent wk_lettering_measure(wk_lettering *lettering, const char *text,
                                    const wk_text_style *style)
{
    const double px_per_unit = 1.0 / (enlargement_of(style) * PANGO_SCALE);
    PangoRectangle box;
    pango_layout_line_get_extents(shape_line(lettering, text, style), NULL, &box);
    return (wk_text_extent){box.width * px_per_unit, -box.y * px_per_unit,
                            (box.y + box.height) * px_per_unit,
                            pango_layout_get_unknown_glyphs_count(lettering->layout) > 0};
}

static void blend(uint8_t pixel[3], wk_ink ink, double share)
{
    share = wk_clamp(share * ink.opacity, 0.0, 1.0);
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)(pixel[c] + share * (ink.colour[c] - pixel[c]) + 0.5);
}

static void lay_ink(const wk_canvas *canvas, const stencil *s, wk_ink ink)
{
    for (int row = 0; row < s->height; row++) {
        for (int column = 0; column < s->width; column++) {
            const int x = s->left + column, y = s->top + row;
            const float share = s->shares[(size_t)row * s->width + column];
            if (share > 0.0f && x >= 0 && x < canvas->width && y >= 0 && y < canvas->height)
                blend(canvas->pixels + 3 * ((size_t)y * canvas->width + x), ink, share);
        }
    }
}

/* By a tent filter, in steps of `stride`. The stencil's margin keeps rows from mixing. */
static void blur(const float *from, float *to, ptrdiff_t count, ptrdiff_t stride, double radius_px)
{
    const int reach = (int)radius_px;
    float sum = 0.0f;
    memset(to, 0, sizeof *to * (size_t)count);
    for (int k = -reach; k <= reach; k++)
        sum += (float)radius_px - (float)abs(k);
    for (int k = -reach; k <= reach; k++) {
        const float weight = ((float)radius_px - (float)abs(k)) / sum;
        for (ptrdiff_t i = reach * stride; i < count - reach * stride; i++)
            to[i] += weight * from[i + k * stride];
    }
}

/* `room` is twice as large as the stencil. */
static void lay_halo(const wk_canvas *canvas, stencil s, float *room, double radius_px, wk_ink ink)
{
    const ptrdiff_t count = (ptrdiff_t)s.width * s.height;
    blur(s.shares, room + count, count, 1, radius_px);
    blur(room + count, room, count, s.width, radius_px);
    for (ptrdiff_t i = 0; i < count; i++)
        room[i] = 1.0f - expf(-6.0f * room[i]);
    s.shares = room;
    lay_ink(canvas, &s, ink);
}

static void shrink(const FT_Bitmap *large, int factor, const stencil *s)
{
    const float weight = 1.0f / (float)(255 * factor * factor);
    for (int row = 0; row < s->height * factor; row++) {
        const unsigned char *from = large->buffer + (size_t)row * large->pitch;
        float *to = s->shares + (size_t)(row / factor) * s->width;
        for (int column = 0; column < s->width; column++)
            for (int k = 0; k < factor; k++)
                to[column] += weight * (float)*from++;
    }
}

wk_status wk_lettering_draw(wk_lettering *lettering, const wk_canvas *canvas, double x_px,
                            double y_px, const char *text, const wk_text_style *style,
                            wk_error *err)
{
    const int factor = enlargement_of(style);
    const double px_per_unit = 1.0 / (factor * PANGO_SCALE);
    const double radius_px = 1.2 + HALO_RADIUS_EM * size_px_of(style);
    const double margin_px = 2.0 * ceil(radius_px);
    PangoLayoutLine *line = shape_line(lettering, text, style);
    PangoRectangle box;
    pango_layout_line_get_extents(line, &box, NULL);
    const double left = floor(fmax(x_px + box.x * px_per_unit, 0.0) - margin_px);
    const double top = floor(fmax(y_px + box.y * px_per_unit, 0.0) - margin_px);
    const double right = fmin(x_px + (box.x + box.width) * px_per_unit, canvas->width) + margin_px;
    const double bottom =
        fmin(y_px + (box.y + box.height) * px_per_unit, canvas->height) + margin_px;
    if (!(left < right && top < bottom) || isnan(x_px + y_px))
        return WK_OK;

    stencil s = {(int)left, (int)top, (int)ceil(right - left), (int)ceil(bottom - top), NULL};
    const size_t count = (size_t)s.width * s.height;
    s.shares = calloc(count, 3 * sizeof(float) + (size_t)factor * factor);
    if (!s.shares)
        return WK_FAIL_MEMORY(err);
    FT_Bitmap large = {.rows = (unsigned)(s.height * factor),
                       .width = (unsigned)(s.width * factor),
                       .pitch = s.width * factor,
                       .buffer = (unsigned char *)(s.shares + 3 * count),
                       .num_grays = 256,
                       .pixel_mode = FT_PIXEL_MODE_GRAY};
    pango_ft2_render_layout_line(&large, line, (int)lround((x_px - left) * factor),
                                 (int)lround((y_px - top) * factor));
    shrink(&large, factor, &s);
    if (style->halo.opacity > 0.0)
        lay_halo(canvas, s, s.shares + count, radius_px, style->halo);
    lay_ink(canvas, &s, style->ink);
    free(s.shares);
    return WK_OK;
}

void wk_canvas_fill(const wk_canvas *canvas, double left_px, double top_px, double right_px,
                    double bottom_px, wk_ink ink)
{
    const int first_column = (int)wk_clamp(left_px, 0.0, canvas->width);
    const int first_row = (int)wk_clamp(top_px, 0.0, canvas->height);
    for (int y = first_row; y < canvas->height && y < bottom_px; y++) {
        const double tall = fmin(y + 1.0, bottom_px) - fmax(y, top_px);
        for (int x = first_column; x < canvas->width && x < right_px; x++)
            blend(canvas->pixels + 3 * ((size_t)y * canvas->width + x), ink,
                  tall * (fmin(x + 1.0, right_px) - fmax(x, left_px)));
    }
}
