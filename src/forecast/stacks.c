#include "forecast/stacks.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/derived.h"

#include <stdlib.h>

/* Fog forms all over at once, and then thickens. */
#define FOG_SPREAD 3.0f

/* A cell has only a storm or two, whose anvils come and go. So its towers hold more of its cover
 * than they do in a whole sky of storms, and its anvils less of its water. */
#define TOWERS_GAIN 0.4
#define ANVILS_WATER 0.7

wk_stacks *wk_stacks_create(const wk_samples *samples)
{
    return calloc(1, sizeof(wk_stacks) + sizeof(wk_stack) * samples->side * samples->side);
}

void wk_stacks_destroy(wk_stacks *stacks)
{
    for (int k = 0; stacks && k < 2; k++) {
        wk_chart_release(&stacks->still[k]);
        wk_chart_release(&stacks->carried[k]);
    }
    free(stacks);
}

/* The two together keep the storm's water and its rain. The anvils' cover is that of both. */
static wk_tier part_storm(wk_tier *tier)
{
    const wk_layer storm = {.cover = tier->cover,
                            .base_m = tier->base_m,
                            .top_m = tier->top_m,
                            .optical_depth = tier->optical_depth,
                            .track = tier->track + WK_MAX_LAYERS};
    wk_layer tower = storm, anvil = storm;
    wk_part_storm(&storm, &tower, &anvil);
    tower.cover = wk_mix(tower.cover, storm.cover, TOWERS_GAIN);
    anvil.optical_depth *= ANVILS_WATER;
    anvil.cover = storm.cover;
    const double water = storm.cover * storm.optical_depth - anvil.cover * anvil.optical_depth;
    tier->optical_depth = (float)(water / tower.cover);
    tier->fall *= (float)fmin(storm.cover / tower.cover, 2.0);
    tier->cover = (float)tower.cover;
    return wk_tier_of(&anvil);
}

static void fill_stack(const wk_tiers *a, const wk_tiers *b, double share, wk_stack *stack)
{
    stack->count = wk_mix_tiers(a, b, (float)share, stack->tiers);
    for (int i = 0, count = stack->count; i < count; i++) {
        wk_tier *tier = &stack->tiers[i];
        const wk_kind kind = wk_track_kind(tier->track);
        if (kind == WK_KIND_STORMS && tier->cover > 0.0f && stack->count < WK_COUNT(stack->tiers))
            stack->tiers[stack->count++] = part_storm(tier);
        if (kind == WK_KIND_FOG && tier->cover > 0.0f) {
            const float cover = fminf(FOG_SPREAD * tier->cover, 1.0f);
            tier->optical_depth *= tier->cover / cover;
            tier->cover = cover;
        }
    }
}

/* A sky that has come from elsewhere takes the fog and the condensation level of the place. */
static const wk_tiers *settled(const wk_tiers *carried, const wk_tiers *here, wk_tiers *sky)
{
    if (carried == here)
        return here;
    sky->count = 0;
    sky->condensation_m = here->condensation_m;
    for (int i = 0; i < here->count; i++)
        if (wk_track_kind(here->tiers[i].track) == WK_KIND_FOG)
            sky->tiers[sky->count++] = here->tiers[i];
    for (int i = 0; i < carried->count && sky->count < WK_MOST_TIERS; i++) {
        wk_tier tier = carried->tiers[i];
        const float lift_m = wk_tier_lift_m(&tier, carried->condensation_m, here->condensation_m);
        tier.base_m += lift_m;
        tier.top_m += lift_m;
        if (wk_track_kind(tier.track) != WK_KIND_FOG)
            sky->tiers[sky->count++] = tier;
    }
    return sky;
}

wk_status wk_stacks_fill(wk_stacks *stacks, wk_samples *samples, wk_when when, wk_offset motion,
                         const int first[2], wk_error *err)
{
    const wk_chart *still[2], *carried[2];
    for (int k = 0; k < 2; k++) {
        wk_chart_place place = {when.time + (k && when.share > 0.0), {first[0], first[1]}, {0, 0}};
        carried[k] = still[k] = &stacks->still[place.time % 2];
        WK_TRY(wk_chart_fill(&stacks->still[place.time % 2], samples, place, err));
        if (motion.east_m == 0.0 && motion.north_m == 0.0)
            continue;
        place.moved_m[0] = (when.share - k) * motion.east_m;
        place.moved_m[1] = (when.share - k) * motion.north_m;
        carried[k] = &stacks->carried[k];
        WK_TRY(wk_chart_fill(&stacks->carried[k], samples, place, err));
    }
    for (int n = 0; n < samples->side * samples->side; n++) {
        wk_tiers skies[2];
        fill_stack(settled(&carried[0]->skies[n], &still[0]->skies[n], &skies[0]),
                   settled(&carried[1]->skies[n], &still[1]->skies[n], &skies[1]), when.share,
                   &stacks->at_nodes[n]);
    }
    return WK_OK;
}
