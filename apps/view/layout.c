#include "layout.h"

#define MARGIN 12.0
#define PANEL_WIDTH 256.0
#define PANEL_HEIGHT 348.0
#define PADDING 6.0
#define INDENT 8.0
#define SLIDER_ROW 36.0
#define CHOICE_ROW 28.0
#define ARROW_WIDTH 22.0
#define CHOICE_WIDTH 116.0
#define CHOICE_HEIGHT 24.0
#define CHOICES_A_COLUMN 12

static box scaled(const layout *l, double x, double y, double width, double height)
{
    return (box){units(l, x), units(l, y), units(l, x + width) - units(l, x),
                 units(l, y + height) - units(l, y)};
}

layout lay_out(int width, int height)
{
    const double fitting = fmin(height / (PANEL_HEIGHT + 2.0 * MARGIN), width / 640.0);
    layout l = {.width = width,
                .height = height,
                .unit = fmax(fmin(clamp(height / 900.0, 1.0, 4.0), fitting), 0.45)};
    const double left = MARGIN + PADDING, across = PANEL_WIDTH - 2.0 * PADDING;
    double y = MARGIN + PADDING;
    for (int d = 0; d < DIAL_COUNT; d++) {
        const bool is_choice = dial_choice_count((dial)d) > 0;
        const double tall = is_choice ? CHOICE_ROW : SLIDER_ROW;
        l.rows[d] = scaled(&l, left, y, across, tall);
        l.controls[d] = is_choice ? scaled(&l, left + across - ARROW_WIDTH - 4.0 - CHOICE_WIDTH,
                                           y + 3.0, CHOICE_WIDTH, tall - 6.0)
                                  : scaled(&l, left + INDENT, y + 25.0, across - 2.0 * INDENT, 3.0);
        y += tall;
    }
    for (int b = 0; b < BUTTON_COUNT; b++)
        l.buttons[b] = scaled(&l, left + 3.0 + 54.0 * b, y + 7.0, b == BUTTON_HELP ? 22 : 51, 25.0);
    l.panel = scaled(&l, MARGIN, MARGIN, PANEL_WIDTH, PANEL_HEIGHT);
    return l;
}

static int rows_of(dial d)
{
    const int count = dial_choice_count(d), columns = (count - 1) / CHOICES_A_COLUMN + 1;
    return (count - 1) / columns + 1;
}

static double list_top(const layout *l, dial d)
{
    const double tall = rows_of(d) * CHOICE_HEIGHT + 2.0 * PADDING;
    return fmin(l->rows[d].y / l->unit - PADDING, MARGIN + PANEL_HEIGHT - tall);
}

box list_box(const layout *l, dial d)
{
    const int rows = rows_of(d), columns = (dial_choice_count(d) - 1) / rows + 1;
    return scaled(l, MARGIN + PANEL_WIDTH + 4.0, list_top(l, d),
                  columns * CHOICE_WIDTH + 2.0 * PADDING, rows * CHOICE_HEIGHT + 2.0 * PADDING);
}

box choice_box(const layout *l, dial d, int choice)
{
    const int column = choice / rows_of(d), row = choice % rows_of(d);
    return scaled(l, MARGIN + PANEL_WIDTH + 4.0 + PADDING + column * CHOICE_WIDTH,
                  list_top(l, d) + PADDING + row * CHOICE_HEIGHT, CHOICE_WIDTH, CHOICE_HEIGHT);
}

static bool holds(box b, int x, int y)
{
    return x >= b.x && x < b.x + b.width && y >= b.y && y < b.y + b.height;
}

static spot_kind kind_in_row(const layout *l, dial d, int x, int y)
{
    const box control = l->controls[d];
    if (!dial_choice_count(d))
        return y >= control.y - units(l, 9.0) ? SPOT_SLIDER : SPOT_ROW;
    if (x < control.x)
        return x < control.x - units(l, ARROW_WIDTH) ? SPOT_ROW : SPOT_LESS;
    return x < control.x + control.width ? SPOT_LIST : SPOT_MORE;
}

spot spot_at(const layout *l, dial listed, int x, int y)
{
    for (int i = 0; listed != NO_DIAL && i < dial_choice_count(listed); i++)
        if (holds(choice_box(l, listed, i), x, y))
            return (spot){SPOT_CHOICE, listed, i};
    for (int d = 0; d < DIAL_COUNT; d++)
        if (holds(l->rows[d], x, y))
            return (spot){kind_in_row(l, (dial)d, x, y), (dial)d, 0};
    for (int b = 0; b < BUTTON_COUNT; b++)
        if (holds(l->buttons[b], x, y))
            return (spot){SPOT_BUTTON, NO_DIAL, b};
    const bool is_covered =
        holds(l->panel, x, y) || (listed != NO_DIAL && holds(list_box(l, listed), x, y));
    return (spot){is_covered ? SPOT_NOTHING : SPOT_SKY, NO_DIAL, 0};
}
