/* What a caption says. */
#ifndef WK_IO_CAPTION_TEXT_H
#define WK_IO_CAPTION_TEXT_H

#include <welkin/scene.h>

/* What is unknown is empty. */
typedef struct wk_caption_text {
    char place[256], time[64];
    char temperature[16], conditions[64], wind[96]; /* wind has the visibility, if that is poor */
    char source[192], credit[512];
} wk_caption_text;

/* For a scene that is resolved. */
wk_caption_text wk_caption_text_of(const wk_scene *scene);

#endif
