#include "forecast/nodes.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/fall_laws.h"

#include <stdlib.h>

#define NODES_PER_CELL 3.0
#define FINEST_M 500.0
#define COARSEST_M 8e3 /* cover is evened out on them, over not much more */
#define HORIZON_M 250e3

/* The mean optical depth of heaps, over that through a full-grown one. */
#define HEAP_MEAN_SHARE 0.4

wk_status wk_nodes_create(const wk_source *source, wk_nodes *nodes, wk_error *err)
{
    const double cell_m = source->outlook->cell_m, most = (WK_MOST_NODES_SIDE - 1) / 2.0;
    const double wanted_m =
        cell_m > 0.0 ? wk_clamp(cell_m / NODES_PER_CELL, FINEST_M, COARSEST_M) : COARSEST_M;
    nodes->spacing_m = fmax(wanted_m, source->reach_m / most);
    const double reach_m = cell_m > 0.0 ? fmax(source->reach_m, HORIZON_M) : source->reach_m;
    nodes->side = 2 * (int)fmin(ceil(reach_m / nodes->spacing_m), most) + 1;
    nodes->kept = calloc((size_t)WK_KEPT_TIMES * nodes->side * nodes->side, sizeof *nodes->kept);
    return nodes->kept ? WK_OK : WK_FAIL_MEMORY(err);
}

bool wk_is_observed(const wk_source *source, const wk_weather *weather)
{
    return *weather->station || !isnan(source->setting.visibility_m);
}

/* An observed visibility says how much the fall really dims the view. */
static double fall_per_m(const wk_source *source, const wk_weather *weather, int index)
{
    const wk_fall *fall = &weather->fall;
    const double rate_mm_h = weather->layers[index].fall_mm_h;
    if (!(rate_mm_h > 0.0) || (fall->manner == WK_FALL_VIRGA && index == fall->layer))
        return 0.0;
    const double per_m =
        wk_extinction_per_m(fall->kind == WK_DRIZZLE ? WK_DRIZZLE : WK_RAIN, rate_mm_h);
    if (!wk_is_observed(source, weather) || index != fall->layer)
        return per_m;
    const double lawful_per_m = wk_mixed_extinction_per_m(fall, weather->precipitation_mm_h);
    return lawful_per_m > 0.0 ? per_m * fall->extinction_per_m / lawful_per_m : per_m;
}

static void read_node(const wk_source *source, int time, wk_place place, wk_node *node)
{
    wk_weather weather;
    node->sky.count = 0;
    node->is_known = wk_source_read(source, time, place, &weather, NULL, NULL) == WK_OK;
    if (!node->is_known)
        return;
    node->sky = wk_tiers_of(&weather);
    for (int i = 0; i < weather.layer_count; i++) {
        const wk_layer *layer = &weather.layers[i];
        wk_tier *tier = &node->sky.tiers[i];
        if (!(layer->cover > 0.0 && layer->optical_depth > 0.0 && layer->top_m > layer->base_m))
            *tier = (wk_tier){.track = layer->track};
        tier->fall = (float)fall_per_m(source, &weather, i);
        if (!layer->has_water && (layer->genus == WK_CUMULUS || layer->genus == WK_CUMULONIMBUS))
            tier->optical_depth *= (float)HEAP_MEAN_SHARE;
    }
}

static int wrapped(int index, int side)
{
    return (index % side + side) % side;
}

static wk_node *kept_node(wk_nodes *nodes, const wk_source *source, int time, int column, int row)
{
    const int side = nodes->side;
    wk_node *node = &nodes->kept[(time % WK_KEPT_TIMES * side + wrapped(row, side)) * side +
                                 wrapped(column, side)];
    if (node->time == time + 1 && node->column == column && node->row == row)
        return node;
    *node = (wk_node){.column = column, .row = row, .time = time + 1};
    const wk_offset offset = {column * nodes->spacing_m, row * nodes->spacing_m};
    read_node(source, time, wk_unproject(source->setting.anchor, offset), node);
    return node;
}

const wk_tiers *wk_node_at(wk_nodes *nodes, const wk_source *source, int time, const int place[2],
                           const int centre[2])
{
    const int east = place[0] - centre[0], north = place[1] - centre[1];
    const int steps = source->outlook->cell_m > 0.0 ? (int)fmax(abs(east), abs(north)) : 0;
    for (int step = steps; step > 0; step--) {
        const wk_node *node = kept_node(nodes, source, time, centre[0] + east * step / steps,
                                        centre[1] + north * step / steps);
        if (node->is_known)
            return &node->sky;
    }
    const wk_node *node = kept_node(nodes, source, time, centre[0], centre[1]);
    if (node->is_known)
        return &node->sky;
    /* The data is so small, or the camera so near its edge, that the nearest node misses it. */
    wk_node *at_start = &nodes->at_start[time % WK_KEPT_TIMES];
    if (at_start->time != time + 1)
        read_node(source, time, source->setting.place, at_start);
    at_start->time = time + 1;
    return &at_start->sky;
}
