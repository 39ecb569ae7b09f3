/* Text and rounded boxes over the picture. */
#ifndef WELKIN_VIEW_BRUSH_H
#define WELKIN_VIEW_BRUSH_H

#include "layout.h"
#include "sdl.h"

#define STAMPS 160

typedef struct pen {
    double size_px;
    SDL_Color colour;
    double align; /* 0: x is the text's left edge; 0.5: its middle; 1: its right edge */
    bool is_bold;
    int most_width_px; /* 0 for any */
} pen;

/* A line of text or a disc, in white. Shaping text is slow, so each is kept while it is in use. */
typedef struct stamp {
    SDL_Texture *texture; /* NULL if there is none */
    int width, height;
    char text[256]; /* empty for a disc */
    pen pen;
    unsigned long used;
} stamp;

typedef struct brush {
    SDL_Renderer *renderer;
    wk_lettering *lettering;
    stamp stamps[STAMPS];
    unsigned long strokes;
} brush;

/* Call brush_close also after a failure. */
wk_status brush_open(brush *b, SDL_Renderer *renderer, wk_error *err);
void brush_close(brush *b);

int brush_width(brush *b, const char *text, pen p);

/* y is that of the line's middle. */
void brush_text(brush *b, int x, int y, const char *text, pen p);

void brush_box(brush *b, box area, int radius, SDL_Color colour);

#endif
