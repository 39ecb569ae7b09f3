/* What an outlook holds at the nodes of a lattice that is fixed to the anchor. Each is read once.
 */
#ifndef WK_FORECAST_NODES_H
#define WK_FORECAST_NODES_H

#include "forecast/source.h"
#include "forecast/tracks.h"

#define WK_MOST_NODES_SIDE 129

/* A film meters its exposure a little ahead, so more than two are in use. */
#define WK_KEPT_TIMES 3

/* A tier's optical depth is a mean here, and its fall is an extinction per metre, as liquid. */
typedef struct wk_node {
    int column, row, time; /* the last from 1; 0 if nothing is kept here */
    bool is_known;
    wk_tiers sky;
} wk_node;

typedef struct wk_nodes {
    int side; /* of the square about the camera; odd */
    double spacing_m;
    wk_node *kept;
    wk_node at_start[WK_KEPT_TIMES]; /* beneath the camera */
} wk_nodes;

/* Spaces them for the source's cells and its reach. Free `kept` afterwards. */
wk_status wk_nodes_create(const wk_source *source, wk_nodes *nodes, wk_error *err);

/* Outside the data, the first node toward `centre` that has any. Valid until one is asked for that
 * is a whole side or three times away. */
const wk_tiers *wk_node_at(wk_nodes *nodes, const wk_source *source, int time, const int place[2],
                           const int centre[2]);

/* Whether a weather's visibility was seen or stated, rather than worked out. */
bool wk_is_observed(const wk_source *source, const wk_weather *weather);

#endif
