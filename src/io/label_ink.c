#include "io/label_ink.h"

#include <math.h>

/* In units. */
#define STEM 1.3
#define DETAIL_LINE 0.95
#define WIDEST_NAME 16.0

#define TOWN_RANK 50.0

static wk_text_style style_of(const wk_label *label, double units)
{
    const wk_ink white = {{255, 255, 255}, label->opacity},
                 cream = {{255, 243, 208}, label->opacity};
    return (wk_text_style){.size_px = units * label->unit_px,
                           .most_width_px = WIDEST_NAME * label->unit_px,
                           .ink = label->look.is_peak ? white : cream,
                           .halo = {{14, 22, 34}, 0.85 * label->opacity}};
}

static wk_text_style name_style(const wk_label *label)
{
    const bool is_town = !label->look.is_peak && label->look.rank > TOWN_RANK;
    wk_text_style style = style_of(label, is_town ? 1.08 : 1.0);
    style.is_bold = is_town;
    return style;
}

/* Of the name, above its point. */
static double baseline_px(const wk_label *label)
{
    return label->unit_px * (STEM + 0.4 + (label->look.detail ? DETAIL_LINE : 0.0));
}

void wk_label_measure(wk_lettering *lettering, const wk_label *label, double size_px[2])
{
    const wk_text_style style = name_style(label);
    size_px[0] = fmax(wk_lettering_measure(lettering, label->look.name, &style).width_px,
                      label->look.detail ? 3.0 * label->unit_px : 0.0);
    size_px[1] = baseline_px(label) + style.size_px;
}

static wk_status draw_centred(wk_lettering *lettering, const wk_canvas *canvas, double x_px,
                              double y_px, const char *text, wk_text_style style, wk_error *err)
{
    const double width_px = wk_lettering_measure(lettering, text, &style).width_px;
    return wk_lettering_draw(lettering, canvas, x_px - 0.5 * width_px, y_px, text, &style, err);
}

/* Its foot is a little wider. */
static void draw_stem(const wk_canvas *canvas, const wk_label *label, double rim_px, wk_ink ink)
{
    const double x = label->x_px, y = label->y_px;
    const double half_px = 0.04 * label->unit_px + rim_px, foot_px = 0.11 * label->unit_px + rim_px;
    wk_canvas_fill(canvas, x - half_px, y - STEM * label->unit_px, x + half_px, y - foot_px, ink);
    wk_canvas_fill(canvas, x - foot_px, y - foot_px, x + foot_px, y + foot_px, ink);
}

wk_status wk_label_draw(wk_lettering *lettering, const wk_canvas *canvas, const wk_label *label,
                        wk_error *err)
{
    const wk_text_style style = name_style(label);
    wk_ink rim = style.halo;
    rim.opacity *= 0.6;
    draw_stem(canvas, label, 0.07 * label->unit_px, rim);
    draw_stem(canvas, label, 0.0, style.ink);
    const double y_px = label->y_px - baseline_px(label);
    const wk_status status =
        draw_centred(lettering, canvas, label->x_px, y_px, label->look.name, style, err);
    if (status != WK_OK || !label->look.detail)
        return status;
    return draw_centred(lettering, canvas, label->x_px, y_px + DETAIL_LINE * label->unit_px,
                        label->look.detail, style_of(label, 0.78), err);
}
