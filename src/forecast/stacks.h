/* The tiers over each node at one moment, between the charts of the times before and after. */
#ifndef WK_FORECAST_STACKS_H
#define WK_FORECAST_STACKS_H

#include "forecast/chart.h"

/* The tiers at one node, with an anvil for each storm. */
typedef struct wk_stack {
    int count;
    wk_tier tiers[3 * WK_MOST_TIERS];
} wk_stack;

typedef struct wk_stacks {
    wk_chart still[2], carried[2]; /* as they are, and as they have been carried */
    wk_stack at_nodes[];
} wk_stacks;

/* NULL if there is no room. */
wk_stacks *wk_stacks_create(const wk_samples *samples);

/* Accepts NULL. */
void wk_stacks_destroy(wk_stacks *stacks);

/* The earlier sky is carried forward along the motion, and the later one back, to where both are
 * now. Afterwards still[when.time % 2] is the earlier. */
wk_status wk_stacks_fill(wk_stacks *stacks, wk_samples *samples, wk_when when, wk_offset motion,
                         const int first[2], wk_error *err);

#endif
