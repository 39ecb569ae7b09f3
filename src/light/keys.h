/* Light that is solved at a film's key times, and blended for the frames between them. */
#ifndef WK_LIGHT_KEYS_H
#define WK_LIGHT_KEYS_H

#include "device/device.h"

/* The keys before and after a frame. All zeros for a frame that solves its own light. */
typedef struct wk_light_keys {
    uint64_t names[2]; /* hashes of all that each depends on */
    int slots[2];      /* 0 and 1, in either order */
    double share;      /* of the later */
} wk_light_keys;

/* Whether the device still has key 0 or 1. */
bool wk_light_key_is_kept(wk_device *device, const wk_light_keys *keys, int which);

/* Takes the fields that were just solved for that key. */
void wk_light_key_keep(wk_device *device, const wk_light_keys *keys, int which,
                       const wk_params *params);

/* Each fills a field that has been laid out. False if the keys do not suit that layout. */
bool wk_light_blend_beam(wk_device *device, const wk_light_keys *keys, wk_params *params);
bool wk_light_blend_diffuse(wk_device *device, const wk_light_keys *keys, wk_params *params);

#endif
