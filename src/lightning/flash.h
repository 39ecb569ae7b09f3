/* When lightning flashes, and how brightly: a function of the video's clock and a key alone. */
#ifndef WK_LIGHTNING_FLASH_H
#define WK_LIGHTNING_FLASH_H

#include <welkin/world.h>

/* A frame gathers the light of this long before its time, at any frame rate. */
#define WK_SHUTTER_S (1.0 / 24.0)

#define WK_MOST_FLASHES_PER_MIN 60.0
#define WK_MOST_STROKES 8

typedef struct wk_flash {
    uint64_t key;
    bool reaches_ground;
    bool is_asked;   /* it is the strike at the start, and not a matter of chance */
    double strength; /* of its first stroke, over a typical one */
    int stroke_count;
    double stroke_s[WK_MOST_STROKES], stroke_shares[WK_MOST_STROKES]; /* of the first's light */
} wk_flash;

/* Over the light of the whole first stroke. */
typedef struct wk_shine {
    double channel;  /* of all strokes */
    double branches; /* which only the first has */
    double dazzle;   /* 1 while the flash lasts, and falling to 0 as the exposure recovers */
} wk_shine;

/* The latest flash, unless it has ceased to dazzle. Flashes never overlap. */
bool wk_flash_at(const wk_lightning *lightning, double video_s, wk_flash *flash);

wk_shine wk_flash_shine(const wk_flash *flash, double video_s);

#endif
