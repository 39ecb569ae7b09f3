#include "overlay.h"

#define STATUS_GAP_S 0.25
#define NOTICE_S 4.0
#define GREETING_S 6.0
#define SLOW_FRAME_S 0.7
#define MOST_LINES 6
#define HELP_ROWS 13 /* in a column */

static pen small_pen(const layout *l, SDL_Color colour)
{
    return (pen){.size_px = fmax(l->unit * SMALL_SIZE, 9.5), .colour = colour};
}

/* A line on a backing, of which x and y are a point as `align` says. Gives its height. */
static int draw_tag(brush *b, int x, int y, double align, const char *text, pen p)
{
    const int pad = (int)(0.8 * p.size_px), height = (int)(2.0 * p.size_px);
    const int width = brush_width(b, text, p) + 2 * pad, left = x - (int)(align * width);
    brush_box(b, (box){left, y, width, height}, height / 4, BACKING);
    brush_text(b, left + pad, y + height / 2, text, p);
    return height;
}

/* How much of a text goes on a line of about that many letters. */
static int line_length(const char *text, int most)
{
    int length = (int)strnlen(text, (size_t)most + 1);
    if (length <= most)
        return length;
    while (length > most / 2 && text[length] != ' ')
        length--;
    if (text[length] != ' ')
        for (length = most; (text[length] & 0xc0) == 0x80 && length > 1;)
            length--;
    return length;
}

/* Wrapped to a width, about its middle. Gives the y beneath it. */
static int draw_message(brush *b, box room, const char *text, pen p)
{
    char lines[MOST_LINES][200];
    const int pad = (int)(0.9 * p.size_px), leading = (int)(1.45 * p.size_px);
    const int most = (int)clamp((room.width - 2 * pad) / (0.56 * p.size_px), 8.0, 110.0);
    int count = 0, width = 0;
    for (; *text && count < MOST_LINES; count++) {
        const int length = line_length(text, most);
        WRITE(lines[count], "%.*s", length, text);
        width = (int)fmax(width, brush_width(b, lines[count], p));
        text += length + (text[length] == ' ');
    }
    const box area = {room.x + (room.width - width) / 2 - pad, room.y, width + 2 * pad,
                      count * leading + pad};
    brush_box(b, area, pad / 2 + 1, BACKING);
    for (int i = 0; i < count; i++)
        brush_text(b, area.x + pad, area.y + (pad + leading) / 2 + i * leading, lines[i], p);
    return area.y + area.height + pad / 2;
}

static phrase progress_phrase(const controls *c, const sight *s)
{
    const news *n = &s->news;
    phrase said = {""};
    if (n->task)
        WRITE(said.text, "%s", n->task);
    else if (s->orders.refines && n->samples > 0 && n->samples == n->wanted)
        WRITE(said.text, "Path traced, with %d samples", n->samples);
    else if (s->orders.refines && n->wanted > 0)
        WRITE(said.text, "Tracing paths: %.1f of %d · Esc cancels", n->traced, n->wanted);
    else if (s->orders.refines)
        WRITE(said.text, "Tracing paths… Esc cancels");
    else if (s->picture_width == 0 || s->busy_s > SLOW_FRAME_S)
        WRITE(said.text, "Making the weather…");
    else if (s->time_s - c->geared_s < 1.5)
        WRITE(said.text, "Flying speed %.2g×", c->gear);
    else if (s->time_s - s->first_picture_s < GREETING_S && c->selected == NO_DIAL)
        WRITE(said.text, "Drag to look · W A S D to fly · H for help");
    else if (c->selected != NO_DIAL)
        WRITE(said.text, "Arrows work the panel · Esc ends that");
    return said;
}

static void draw_messages(brush *b, const controls *c, const sight *s)
{
    const layout *l = &c->layout;
    const news *n = &s->news;
    const int margin = units(l, 12.0), beside = l->panel.x + l->panel.width + margin;
    const int left = c->shows_panel ? beside : margin;
    box room = {left, margin, l->width - left - (l->width > 4 * left ? left : margin), 0};
    pen p = {.size_px = fmax(l->unit * TEXT_SIZE, 10.0), .colour = ALARM};
    if (*n->trouble)
        room.y = draw_message(b, room, n->trouble, p);
    p.colour = n->is_bad_notice ? ALARM : BRIGHT;
    if (s->time_s - n->notice_s < NOTICE_S + 0.03 * (double)strlen(n->notice))
        room.y = draw_message(b, room, n->notice, p);
    p.colour = QUIET;
    const phrase progress = progress_phrase(c, s);
    if (*progress.text)
        room.y = draw_message(b, room, progress.text, p);
    if (!isnan(n->recorded_s)) {
        char text[64];
        WRITE(text, "Recording %d:%02d · F saves", (int)n->recorded_s / 60,
              (int)n->recorded_s % 60);
        p.colour = ALARM;
        draw_message(b, room, text, p);
    }
}

static void write_status(sight *s)
{
    const wk_camera *c = &s->news.camera;
    char rate[64] = "";
    if (s->news.fps > 0.0)
        WRITE(rate, " · %.*f fps at %d×%d", s->news.fps < 10.0, s->news.fps, s->picture_width,
              s->picture_height);
    WRITE(s->status, "%.4f°%c %.4f°%c · %.0f m, %.0f m above ground · heading %.0f°%s",
          fabs(c->lat_deg), c->lat_deg < 0.0 ? 'S' : 'N', fabs(c->lon_deg),
          c->lon_deg < 0.0 ? 'W' : 'E', c->altitude_m, c->altitude_m - c->ground_m,
          compass_deg(round(c->heading_deg)), rate);
    s->status_s = s->time_s;
}

/* A provider's credit stays even when all else is hidden. */
static void draw_foot(brush *b, const controls *c, sight *s)
{
    const layout *l = &c->layout;
    pen p = small_pen(l, QUIET);
    const int margin = units(l, 12.0), height = (int)(2.0 * p.size_px);
    int y = l->height - margin - height;
    p.most_width_px = (int)fmax(l->width - 2 * margin - 1.6 * p.size_px, 1.0);
    if (s->time_s - s->status_s >= STATUS_GAP_S)
        write_status(s);
    if (c->shows_panel && y > l->panel.y + l->panel.height)
        y -= draw_tag(b, l->width - margin, y, 1.0, s->status, p) + margin / 3;
    if (*s->news.credit)
        draw_tag(b, l->width - margin, y, 1.0, s->news.credit, p);
}

static void draw_help(brush *b, const layout *window)
{
    const double across = 620.0, row = 21.0, tall = HELP_ROWS * row + 36.0;
    const layout l = {.unit = fmin(window->unit, fmin((window->width - 4) / across,
                                                      (window->height - 4) / tall))};
    const box card = {(window->width - units(&l, across)) / 2,
                      (window->height - units(&l, tall)) / 2, units(&l, across), units(&l, tall)};
    brush_box(b, card, units(&l, 12.0), (SDL_Color){16, 22, 33, 255});
    const pen keys = {.size_px = l.unit * TEXT_SIZE, .colour = BRIGHT, .is_bold = true};
    const pen words = {.size_px = keys.size_px, .colour = QUIET};
    const pen heading = {.size_px = keys.size_px, .colour = ACCENT, .is_bold = true};
    double y = 0.0;
    for (int i = 0, groups = 0; key_help[i][0]; i++) {
        const bool is_heading = !*key_help[i][0];
        groups += is_heading;
        y = is_heading && groups % 2 ? 28.0 : y + (is_heading ? 1.6 : 1.0) * row;
        const int x = card.x + units(&l, groups > 2 ? 340.0 : 24.0), at = card.y + units(&l, y);
        brush_text(b, x, at, key_help[i][is_heading], is_heading ? heading : keys);
        if (!is_heading)
            brush_text(b, x + units(&l, groups > 2 ? 64.0 : 104.0), at, key_help[i][1], words);
    }
}

void draw_overlay(brush *b, const controls *c, sight *s)
{
    if (c->shows_panel)
        draw_panel(b, c, s);
    draw_foot(b, c, s);
    draw_messages(b, c, s);
    if (c->shows_help)
        draw_help(b, &c->layout);
}
