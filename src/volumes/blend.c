#include "volumes/blend.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>

#define FASTEST_M_S 60.0
#define PROBES_A_SIDE 48
#define SEARCH_STEPS 16
/* A shift is believed if it leaves less than this share of the difference. */
#define CLEAR_MATCH 0.8

/* The cell that stands for one that may lie beyond a side. */
static int cell_within(int cell, int count, bool wraps)
{
    if (wraps)
        return (cell % count + count) % count;
    return cell < 0 ? 0 : cell < count ? cell : count - 1;
}

/* to[i] += weight * from[i + shift] */
static void add_row(float *restrict to, const float *restrict from, int count, int shift,
                    float weight, bool wraps)
{
    if (wraps)
        shift = cell_within(shift, count, true);
    const int first = (int)wk_clamp(-shift, 0, count), end = (int)wk_clamp(count - shift, 0, count);
    for (int i = 0; i < first; i++)
        to[i] += weight * from[0];
    for (int i = first; i < end; i++)
        to[i] += weight * from[i + shift];
    for (int i = end; i < count; i++)
        to[i] += weight * from[wraps ? i + shift - count : count - 1];
}

/* Adds one level, read bilinearly at an offset in cells. */
static void add_level(float *to, const wk_volume *volume, int level, const double cells[2],
                      double weight, bool wraps)
{
    if (level < volume->first[2] || level > volume->last[2])
        return;
    const int *size = volume->desc.size;
    const float *from = volume->extinction_per_m + (size_t)level * size[0] * size[1];
    int whole[2];
    double part[2];
    for (int a = 0; a < 2; a++) {
        /* Rounded, so that a shift of whole cells smears nothing. */
        const double shift = round(wk_clamp(cells[a], -1e9, 1e9) * 1024.0) / 1024.0;
        whole[a] = (int)floor(shift);
        part[a] = shift - whole[a];
    }
    for (int j = 0; j < size[1]; j++)
        for (int corner = 0; corner < 4; corner++) {
            const int di = corner % 2, dj = corner / 2;
            const double share = (di ? part[0] : 1.0 - part[0]) * (dj ? part[1] : 1.0 - part[1]);
            const size_t row = (size_t)cell_within(j + whole[1] + dj, size[1], wraps);
            if (share > 0.0)
                add_row(to + (size_t)j * size[0], from + row * size[0], size[0], whole[0] + di,
                        (float)(weight * share), wraps);
        }
}

wk_status wk_blend_stills(const wk_blend *blend, wk_still *out, wk_error *err)
{
    const wk_volume *before = blend->before->volume, *after = blend->after->volume;
    double grid_moved_m[2];
    for (int a = 0; a < 2; a++) {
        grid_moved_m[a] = blend->after->offset_m[a] - blend->before->offset_m[a];
        out->offset_m[a] = blend->before->offset_m[a] + blend->share * grid_moved_m[a];
    }
    out->volume = NULL;
    wk_volume_desc desc = before->desc;
    float *mixed = calloc(wk_volume_cell_count(desc.size), sizeof(float));
    if (!mixed)
        return WK_FAIL_MEMORY(err);
    double guess_m_s[2];
    if (!blend->flow_m_s)
        wk_guess_flow(before, after, blend->gap_s, blend->wraps, guess_m_s);
    const size_t columns = (size_t)desc.size[0] * desc.size[1];
    for (int k = 0; k < desc.size[2]; k++) {
        const double *flow_m_s = blend->flow_m_s ? &blend->flow_m_s[2 * k] : guess_m_s;
        double back[2], ahead[2];
        for (int a = 0; a < 2; a++) {
            const double cells = (flow_m_s[a] * blend->gap_s - grid_moved_m[a]) / desc.cell_m[a];
            back[a] = -blend->share * cells;
            ahead[a] = cells + back[a];
        }
        float *level = mixed + k * columns;
        add_level(level, before, k, back, 1.0 - blend->share, blend->wraps);
        add_level(level, after, k, ahead, blend->share, blend->wraps);
    }
    /* The sum of rounded parts may pass the limit. */
    if (fmax(before->most_per_m, after->most_per_m) > 0.99 * WK_VOLUME_MAX_PER_M)
        for (size_t i = 0; i < columns * desc.size[2]; i++)
            mixed[i] = fminf(mixed[i], (float)WK_VOLUME_MAX_PER_M);
    const double after_um = after->desc.radius_um;
    if (desc.radius_um > 0.0 && after_um > 0.0)
        desc.radius_um += blend->share * (after_um - desc.radius_um);
    return wk_volume_adopt(&desc, mixed, &out->volume, err);
}

typedef struct match {
    const wk_volume *before, *after;
    bool wraps;
    int shift[2]; /* the best so far, in cells */
    double misfit;
} match;

/* Thick columns count for little more than thin ones. */
static double opacity(const wk_volume *volume, int i, int j)
{
    const double depth = volume->column_depths[j * volume->desc.size[0] + i];
    return depth / (depth + 5.0);
}

/* From 0, if the shifted columns are the same, to 1 if they have no cloud in common. */
static double misfit_at(const match *m, int di, int dj)
{
    const int *size = m->before->desc.size;
    const int stride[2] = {1 + size[0] / (2 * PROBES_A_SIDE), 1 + size[1] / (2 * PROBES_A_SIDE)};
    double apart = 1e-9, all = 1e-9;
    for (int j = 0; j < size[1]; j += stride[1]) {
        const int to_j = cell_within(j + dj, size[1], m->wraps);
        for (int i = 0; i < size[0]; i += stride[0]) {
            const int to_i = cell_within(i + di, size[0], m->wraps);
            const double a = opacity(m->before, i, j), b = opacity(m->after, to_i, to_j);
            apart += (a - b) * (a - b);
            all += a * a + b * b;
        }
    }
    return apart / all;
}

static void search(match *m, const int reach[2], int step)
{
    const int around[2] = {m->shift[0], m->shift[1]};
    for (int dj = -reach[1] / step * step; dj <= reach[1]; dj += step)
        for (int di = -reach[0] / step * step; di <= reach[0]; di += step) {
            const double misfit = misfit_at(m, around[0] + di, around[1] + dj);
            if (misfit < m->misfit)
                *m = (match){
                    m->before, m->after, m->wraps, {around[0] + di, around[1] + dj}, misfit};
        }
}

void wk_guess_flow(const wk_volume *before, const wk_volume *after, double gap_s, bool wraps,
                   double flow_m_s[2])
{
    const wk_volume_desc *desc = &before->desc;
    match m = {before, after, wraps, {0, 0}, 0.0};
    const double unshifted = m.misfit = misfit_at(&m, 0, 0);
    int reach[2];
    for (int a = 0; a < 2; a++)
        reach[a] = (int)fmin(ceil(FASTEST_M_S * gap_s / desc->cell_m[a]), desc->size[a] / 3.0);
    int step = 1 + (reach[0] > reach[1] ? reach[0] : reach[1]) / SEARCH_STEPS;
    search(&m, reach, step);
    for (; step > 1; step = (step + 1) / 2)
        search(&m, (int[]){reach[0] ? step : 0, reach[1] ? step : 0}, (step + 1) / 2);
    if (m.misfit > CLEAR_MATCH * unshifted)
        m = (match){before, after, wraps, {0, 0}, unshifted};

    /* The least of a parabola through the best shift and its neighbours. */
    for (int a = 0; a < 2; a++) {
        const double less = misfit_at(&m, m.shift[0] - (a == 0), m.shift[1] - (a == 1));
        const double more = misfit_at(&m, m.shift[0] + (a == 0), m.shift[1] + (a == 1));
        const double bend = less + more - 2.0 * m.misfit;
        const double part = bend > 1e-9 ? wk_clamp(0.5 * (less - more) / bend, -0.5, 0.5) : 0.0;
        flow_m_s[a] = (m.shift[a] + part) * desc->cell_m[a] / gap_s;
    }
}
