/* The dials and the buttons. */
#include "overlay.h"

static pen pen_of(const layout *l, SDL_Color colour, double align)
{
    return (pen){.size_px = l->unit * TEXT_SIZE, .colour = colour, .align = align};
}

static int middle_of(box b)
{
    return b.y + b.height / 2;
}

static void draw_slider(brush *b, const layout *l, dial d, double share, bool is_active)
{
    box bar = l->controls[d];
    const int radius = units(l, is_active ? 6.0 : 4.5), at = (int)lround(share * bar.width);
    const box knob = {bar.x + at - radius, middle_of(bar) - radius, 2 * radius + bar.height % 2,
                      2 * radius + bar.height % 2};
    brush_box(b, bar, bar.height, GLINT(56));
    bar.width = at;
    if (d != DIAL_WIND_FROM)
        brush_box(b, bar, bar.height, ACCENT);
    brush_box(b, knob, radius, BRIGHT);
}

static void draw_choice(brush *b, const controls *c, dial d, const char *text, SDL_Color colour)
{
    const layout *l = &c->layout;
    const box field = l->controls[d];
    const spot_kind hovered = c->hovered.dial == d ? c->hovered.kind : SPOT_NOTHING;
    brush_box(b, field, units(l, 5.0), GLINT(hovered == SPOT_LIST || c->listed == d ? 52 : 24));
    brush_text(b, field.x + field.width / 2, middle_of(field), text, pen_of(l, colour, 0.5));
    for (int is_more = 0; is_more < 2; is_more++) {
        pen arrow = pen_of(l, hovered == (is_more ? SPOT_MORE : SPOT_LESS) ? ACCENT : QUIET, 0.5);
        arrow.size_px *= 1.6;
        brush_text(b, is_more ? field.x + field.width + units(l, 12.0) : field.x - units(l, 12.0),
                   middle_of(field) - units(l, 2.0), is_more ? "›" : "‹", arrow);
    }
}

static void draw_row(brush *b, const controls *c, const readings *r, dial d, bool is_paused)
{
    const layout *l = &c->layout;
    const box row = l->rows[d];
    const bool is_choice = dial_choice_count(d) > 0;
    const int y = is_choice ? middle_of(row) : row.y + units(l, 12.0), indent = units(l, 8.0);
    if (c->selected == d)
        brush_box(b, row, units(l, 6.0), (SDL_Color){125, 196, 255, 56});
    brush_text(b, row.x + indent, y, dial_name(r, d), pen_of(l, QUIET, 0.0));

    phrase value = dial_phrase(r, d, r->values[d]);
    if (d == DIAL_SPEED && is_paused)
        WRITE(value.text, "Paused");
    const SDL_Color colour = r->is_edited[d] ? ACCENT : BRIGHT;
    if (is_choice) {
        draw_choice(b, c, d, value.text, colour);
        return;
    }
    brush_text(b, row.x + row.width - indent, y, value.text, pen_of(l, colour, 1.0));
    draw_slider(b, l, d, dial_share(r, d), c->hovered.dial == d && c->hovered.kind == SPOT_SLIDER);
}

static void draw_list(brush *b, const controls *c, const readings *r, dial d)
{
    const layout *l = &c->layout;
    brush_box(b, list_box(l, d), units(l, 10.0), BACKING);
    for (int i = 0; i < dial_choice_count(d); i++) {
        const box item = choice_box(l, d, i);
        if (c->hovered.kind == SPOT_CHOICE && c->hovered.index == i)
            brush_box(b, item, units(l, 5.0), GLINT(44));
        brush_text(b, item.x + units(l, 8.0), middle_of(item), dial_phrase(r, d, i).text,
                   pen_of(l, r->values[d] == i ? ACCENT : BRIGHT, 0.0));
    }
}

static void draw_buttons(brush *b, const controls *c, const sight *s)
{
    const bool is_recording = !isnan(s->news.recorded_s);
    const char *const names[BUTTON_COUNT] = {"Refine", "Picture", "Scene",
                                             is_recording ? "Stop" : "Record", "?"};
    const bool is_on[BUTTON_COUNT] = {s->orders.refines, false, false, is_recording, c->shows_help};
    const layout *l = &c->layout;
    for (int i = 0; i < BUTTON_COUNT; i++) {
        const box area = l->buttons[i];
        const bool is_hovered = c->hovered.kind == SPOT_BUTTON && c->hovered.index == i;
        brush_box(b, area, units(l, 5.0),
                  !is_on[i]            ? GLINT(is_hovered ? 60 : 30)
                  : i == BUTTON_RECORD ? ALARM
                                       : ACCENT);
        pen name = pen_of(l, is_on[i] ? (SDL_Color){12, 17, 26, 255} : BRIGHT, 0.5);
        name.size_px = l->unit * SMALL_SIZE;
        brush_text(b, area.x + area.width / 2, middle_of(area), names[i], name);
    }
}

void draw_panel(brush *b, const controls *c, const sight *s)
{
    const readings r = expected_readings(&s->news, &s->orders);
    brush_box(b, c->layout.panel, units(&c->layout, 10.0), BACKING);
    for (int d = 0; d < DIAL_COUNT; d++)
        draw_row(b, c, &r, (dial)d, s->orders.is_paused);
    draw_buttons(b, c, s);
    if (c->listed != NO_DIAL)
        draw_list(b, c, &r, c->listed);
}
