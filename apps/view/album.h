/* Saving pictures, scenes and flights, each under a new name. No file is ever replaced. */
#ifndef WELKIN_VIEW_ALBUM_H
#define WELKIN_VIEW_ALBUM_H

#include "stage.h"
#include "track.h"

typedef struct saved {
    char path[PATH_MAX];
} saved;

/* How a saved scene is to be drawn. */
typedef struct framing {
    int width, height;
    bool is_path_traced;
} framing;

/* Rounds the stage's moment to what a scene file holds, and gives the world that `welkin render`
 * draws from that file. It lasts until the stage is next resolved. */
wk_status album_compose(stage *s, framing frame, wk_world *world, wk_error *err);

/* Adds the caption, if the scene asks for one. */
wk_status album_add_picture(const stage *s, wk_image image, saved *out, wk_error *err);

wk_status album_add_scene(const stage *s, framing frame, saved *out, wk_error *err);

/* The keyframes, and a scene that flies them. */
wk_status album_add_flight(const stage *s, framing frame, const track *flown, saved *flight,
                           saved *scene, wk_error *err);

#endif
