/* The shape of a channel from a cloud to the ground. */
#ifndef WK_LIGHTNING_CHANNEL_H
#define WK_LIGHTNING_CHANNEL_H

#include <math.h>
#include <stdint.h>

#define WK_TRUNK_JOINTS 513
#define WK_MOST_JOINTS 8192

typedef struct wk_joint {
    float position_m[3]; /* east and north of the foot, and above it */
    int before;          /* the joint that the way from the cloud reaches it from; -1 for none */
    float brightness;    /* of that stretch, over the trunk's */
} wk_joint;

/* The trunk's joints come first, from the top to the foot. Each branch's follow one another. */
typedef struct wk_channel {
    int count;
    wk_joint joints[WK_MOST_JOINTS];
} wk_channel;

static inline double wk_span_m(const float a[3], const float b[3])
{
    return hypotf(hypotf(b[0] - a[0], b[1] - a[1]), b[2] - a[2]);
}

/* The top is given from the foot. */
void wk_channel_grow(uint64_t key, const double top_m[3], wk_channel *channel);

#endif
