/* What an outlook holds at the points of a lattice: the middles of a model's own cells, or else the
 * nodes of the cloudscape, which are fixed to the anchor. Each is read once. */
#ifndef WK_FORECAST_SAMPLES_H
#define WK_FORECAST_SAMPLES_H

#include "forecast/source.h"
#include "forecast/tracks.h"

#define WK_MOST_NODES_SIDE 129

/* A film meters its exposure a little ahead, so more than two are in use. */
#define WK_KEPT_TIMES 3

/* A tier's optical depth is a mean here, and its fall is an extinction per metre, as liquid. */
typedef struct wk_sample {
    int column, row, time; /* the last from 1; 0 if nothing is kept here */
    bool is_known;
    bool is_own; /* rather than that of the data's edge */
    wk_tiers sky;
} wk_sample;

typedef struct wk_samples {
    const wk_source *source;
    int side;         /* of the square of nodes about the camera; odd */
    double spacing_m; /* of those */
    double cell_m[2]; /* along the axes of the model's cells, near the anchor; 0 without them */
    double origin[2]; /* where the anchor is among them */
    wk_sample *kept;
    wk_sample at_start[WK_KEPT_TIMES]; /* beneath the camera */
} wk_samples;

/* Spaces the nodes for the source's cells and its reach. Free `kept` afterwards. */
wk_status wk_samples_create(const wk_source *source, wk_samples *samples, wk_error *err);

/* Where a place lies in the lattice, whose points are at whole numbers. */
void wk_samples_locate(const wk_samples *samples, int time, wk_offset at, float index[2]);

/* Where there are no data, the first toward `centre` that has any. Valid until the next call. */
const wk_sample *wk_sample_at(wk_samples *samples, int time, const int point[2],
                              const int centre[2]);

/* Between the points. Returns the share of it that is the data's own. */
float wk_samples_mix(wk_samples *samples, int time, const float index[2], const int centre[2],
                     wk_tiers *sky);

/* Whether a weather's visibility was seen or stated, rather than worked out. */
bool wk_is_observed(const wk_source *source, const wk_weather *weather);

#endif
