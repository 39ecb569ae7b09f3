/* All that is drawn over the picture. */
#ifndef WELKIN_VIEW_OVERLAY_H
#define WELKIN_VIEW_OVERLAY_H

#include "brush.h"
#include "input.h"

#define BACKING ((SDL_Color){12, 17, 26, 200})
#define BRIGHT ((SDL_Color){255, 255, 255, 255})
#define QUIET ((SDL_Color){190, 201, 215, 255})
#define ACCENT ((SDL_Color){125, 196, 255, 255})
#define ALARM ((SDL_Color){255, 138, 122, 255})
#define GLINT(opacity) ((SDL_Color){255, 255, 255, opacity})

#define TEXT_SIZE 13.0
#define SMALL_SIZE 11.5

/* What the overlay shows, copied from the desk. */
typedef struct sight {
    news news;
    orders orders;
    double time_s, first_picture_s;
    double busy_s; /* for which the painter has been at one frame */
    int picture_width, picture_height;
    char status[200]; /* changes only a few times a second, so that it can be read */
    double status_s;
} sight;

void draw_panel(brush *b, const controls *c, const sight *s);

/* The panel, the help, the status line and messages. */
void draw_overlay(brush *b, const controls *c, sight *s);

#endif
