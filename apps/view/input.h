/* What keys and the mouse mean. It reads SDL's events, but calls nothing of SDL. */
#ifndef WELKIN_VIEW_INPUT_H
#define WELKIN_VIEW_INPUT_H

#include "desk.h"
#include "layout.h"
#include "sdl.h"

typedef struct controls {
    layout layout;
    bool shows_panel, shows_help, is_full_screen;
    dial selected, listed; /* for the arrow keys, and with its list open; or NO_DIAL */
    spot hovered, pressed; /* the second is SPOT_NOTHING while no button is down */
    bool is_down[SDL_NUM_SCANCODES];
    double gear;     /* multiplies the speed of flight */
    double geared_s; /* when that last changed */
    bool needs_drawing;
} controls;

controls controls_for(int width, int height);

/* The news's readings, as they will be once the orders are carried out. */
readings expected_readings(const news *n, const orders *o);

/* Raises the orders' serial if the painter has anything to do. */
void take_event(controls *c, const SDL_Event *event, const news *n, orders *o, double time_s);

/* For the help: pairs of keys and what they do, in groups under a heading with no keys. Ends with
 * NULL. */
extern const char *const key_help[][2];

#endif
