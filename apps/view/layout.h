/* Where the parts of the panel lie, for drawing them and for the mouse. */
#ifndef WELKIN_VIEW_LAYOUT_H
#define WELKIN_VIEW_LAYOUT_H

#include "dials.h"

#define NO_DIAL DIAL_COUNT

typedef struct box {
    int x, y, width, height; /* in pixels */
} box;

typedef enum button {
    BUTTON_REFINE,
    BUTTON_PICTURE,
    BUTTON_SCENE,
    BUTTON_RECORD,
    BUTTON_HELP,
    BUTTON_COUNT,
} button;

typedef struct layout {
    int width, height; /* of the window */
    double unit;       /* pixels for each one of a window of the usual size */
    box panel, buttons[BUTTON_COUNT];
    box rows[DIAL_COUNT];
    box controls[DIAL_COUNT]; /* in those: a slider's track, or a choice between its arrows */
} layout;

layout lay_out(int width, int height);

/* The list of a dial's choices, and one of them. */
box list_box(const layout *l, dial d);
box choice_box(const layout *l, dial d, int choice);

typedef enum spot_kind {
    SPOT_SKY, /* outside the panel */
    SPOT_NOTHING,
    SPOT_ROW,
    SPOT_SLIDER,
    SPOT_LESS,
    SPOT_MORE,
    SPOT_LIST,   /* opens it */
    SPOT_CHOICE, /* in the open list */
    SPOT_BUTTON,
} spot_kind;

typedef struct spot {
    spot_kind kind;
    dial dial; /* or NO_DIAL */
    int index; /* of a choice or a button */
} spot;

spot spot_at(const layout *l, dial listed, int x, int y);

static inline int units(const layout *l, double length)
{
    return (int)lround(l->unit * length);
}

#endif
