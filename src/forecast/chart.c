#include "forecast/chart.h"

#include "base/error.h"
#include "forecast/planes.h"

#include <math.h>
#include <stdlib.h>

/* Projections are slow and smooth, so only one node in so many goes through one. */
#define STRIDE 8
#define MOST_POSTS (WK_MOST_NODES_SIDE / STRIDE + 3)

void wk_chart_release(wk_chart *chart)
{
    free(chart->skies);
    free(chart->indices[0]);
    *chart = (wk_chart){0};
}

static void locate_nodes(wk_chart *chart, const wk_samples *samples)
{
    const wk_chart_place *place = &chart->place;
    const int side = samples->side, post_side = side / STRIDE + 3;
    const double spacing_m = samples->spacing_m;
    if (samples->cell_m[0] == 0.0) {
        for (int n = 0; n < side * side; n++)
            for (int a = 0; a < 2; a++)
                chart->indices[a][n] = (float)(place->first[a] + (a ? n / side : n % side)) -
                                       (float)(place->moved_m[a] / spacing_m);
        return;
    }
    int first[2];
    for (int a = 0; a < 2; a++)
        first[a] = STRIDE * (int)floor((double)place->first[a] / STRIDE);
    float posts[2][MOST_POSTS * MOST_POSTS];
    for (int n = 0; n < post_side * post_side; n++) {
        const int column = first[0] + n % post_side * STRIDE;
        const int row = first[1] + n / post_side * STRIDE;
        float index[2];
        wk_samples_locate(samples, place->time,
                          (wk_offset){column * spacing_m - place->moved_m[0],
                                      row * spacing_m - place->moved_m[1]},
                          index);
        posts[0][n] = index[0];
        posts[1][n] = index[1];
    }
    for (int n = 0; n < side * side; n++) {
        const int column = place->first[0] - first[0] + n % side;
        const int row = place->first[1] - first[1] + n / side;
        for (int a = 0; a < 2; a++)
            chart->indices[a][n] =
                wk_plane_at(posts[a], post_side, (float)column / STRIDE, (float)row / STRIDE);
    }
}

static bool is_same(wk_chart_place a, wk_chart_place b)
{
    return a.time == b.time && a.first[0] == b.first[0] && a.first[1] == b.first[1] &&
           a.moved_m[0] == b.moved_m[0] && a.moved_m[1] == b.moved_m[1];
}

static wk_status fill(wk_chart *chart, wk_samples *samples, wk_error *err)
{
    const wk_chart_place *place = &chart->place;
    const int count = samples->side * samples->side, half = samples->side / 2;
    if (!chart->skies) {
        chart->skies = calloc((size_t)count, sizeof *chart->skies);
        chart->indices[0] = calloc(2 * (size_t)count, sizeof(float));
    }
    if (!chart->skies || !chart->indices[0])
        return WK_FAIL_MEMORY(err);
    chart->indices[1] = chart->indices[0] + count;
    float middle[2];
    wk_samples_locate(samples, place->time,
                      (wk_offset){(place->first[0] + half) * samples->spacing_m,
                                  (place->first[1] + half) * samples->spacing_m},
                      middle);
    for (int a = 0; a < 2; a++)
        chart->centre[a] = (int)lroundf(middle[a]);
    locate_nodes(chart, samples);
    for (int n = 0; n < count; n++)
        wk_samples_mix(samples, place->time, (float[2]){chart->indices[0][n], chart->indices[1][n]},
                       chart->centre, &chart->skies[n]);
    return samples->cell_m[0] > 0.0 ? wk_restore_cell_means(chart, samples, err) : WK_OK;
}

wk_status wk_chart_fill(wk_chart *chart, wk_samples *samples, wk_chart_place place, wk_error *err)
{
    if (chart->skies && is_same(chart->place, place))
        return WK_OK;
    chart->place = place;
    const wk_status status = fill(chart, samples, err);
    if (status != WK_OK)
        wk_chart_release(chart);
    return status;
}
