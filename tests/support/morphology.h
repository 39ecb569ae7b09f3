/* Measures of square maps of optical depth, as they are taken from satellite pictures. */
#ifndef WK_TESTS_MORPHOLOGY_H
#define WK_TESTS_MORPHOLOGY_H

#include "base/numbers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COVERED_DEPTH 0.1f

typedef struct depth_map {
    const float *depths;
    int side;
} depth_map;

static inline void *zeros(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

static inline double cover_of(depth_map map)
{
    int covered = 0;
    for (int i = 0; i < map.side * map.side; i++)
        covered += map.depths[i] > COVERED_DEPTH;
    return (double)covered / (map.side * map.side);
}

static inline float depth_at_rank(depth_map map, double rank)
{
    const size_t count = (size_t)map.side * map.side;
    float *sorted = memcpy(zeros(count, sizeof(float)), map.depths, count * sizeof(float));
    qsort(sorted, count, sizeof(float), wk_compare_floats);
    const float depth = sorted[(size_t)(rank * (double)(count - 1))];
    free(sorted);
    return depth;
}

/* In pixels. */
typedef struct blob {
    double area, perimeter;
    bool is_cut; /* by the map's edge */
} blob;

static inline blob flood(depth_map map, float least, int start, bool *seen, int *queue)
{
    blob found = {0};
    int count = 1;
    queue[0] = start;
    seen[start] = true;
    for (int next = 0; next < count; next++) {
        for (int way = 0; way < 4; way++) {
            const int x = queue[next] % map.side + (way == 0) - (way == 1);
            const int y = queue[next] / map.side + (way == 2) - (way == 3), i = y * map.side + x;
            if (x < 0 || y < 0 || x == map.side || y == map.side) {
                found.is_cut = true;
            } else if (!(map.depths[i] > least)) {
                found.perimeter++;
            } else if (!seen[i]) {
                seen[i] = true;
                queue[count++] = i;
            }
        }
    }
    found.area = count;
    return found;
}

/* The whole clouds that are deeper than `least`, for the caller to free. */
static inline blob *blobs_of(depth_map map, float least, int *count)
{
    const size_t pixels = (size_t)map.side * map.side;
    bool *seen = zeros(pixels, sizeof *seen);
    int *queue = zeros(pixels, sizeof *queue);
    blob *blobs = zeros(pixels / 2 + 1, sizeof *blobs);
    *count = 0;
    for (int i = 0; i < (int)pixels; i++) {
        if (!seen[i] && map.depths[i] > least) {
            blobs[*count] = flood(map, least, i, seen, queue);
            *count += !blobs[*count].is_cut;
        }
    }
    free(seen);
    free(queue);
    return blobs;
}

typedef struct line_fit {
    double n, x, y, xx, xy, yy;
} line_fit;

static inline void fit_point(line_fit *fit, double x, double y)
{
    *fit = (line_fit){fit->n + 1,      fit->x + x,      fit->y + y,
                      fit->xx + x * x, fit->xy + x * y, fit->yy + y * y};
}

static inline double slope_of(line_fit f)
{
    return (f.n * f.xy - f.x * f.y) / (f.n * f.xx - f.x * f.x);
}

static inline double r_squared_of(line_fit f)
{
    return slope_of(f) * (f.n * f.xy - f.x * f.y) / (f.n * f.yy - f.y * f.y);
}

/* The perimeter goes as the area to half this power (Lovejoy 1982). */
static inline double outline_dimension(const blob *blobs, int count)
{
    line_fit fit = {0};
    for (int i = 0; i < count; i++)
        if (blobs[i].area >= 16)
            fit_point(&fit, log(blobs[i].area), log(blobs[i].perimeter));
    return 2.0 * slope_of(fit);
}

/* The number of clouds for each unit of width against that width, in logarithms: from 3 pixels up,
 * by factors of the root of 2, as long as there are five or more. */
static inline line_fit size_law(const blob *blobs, int count)
{
    line_fit fit = {0};
    for (int step = 0;; step++) {
        const double width = 3.0 * pow(2.0, 0.5 * step);
        int number = 0;
        for (int i = 0; i < count; i++)
            number += blobs[i].area >= width * width && blobs[i].area < 2.0 * width * width;
        if (number < 5)
            return fit;
        fit_point(&fit, log(width), log(number / width));
    }
}

/* How wide, in pixels, the elements of a sheet are: the cores that make up its deepest quarter
 * within each square of `window` pixels. It is the median by area. */
static inline double element_width(depth_map map, int window)
{
    float *part = zeros((size_t)window * window, sizeof *part);
    float *areas = zeros((size_t)map.side * map.side, sizeof *areas);
    size_t pixels = 0;
    const int across = map.side / window;
    for (int square = 0; square < across * across; square++) {
        for (int y = 0; y < window; y++)
            memcpy(part + y * window,
                   map.depths + (square / across * window + y) * map.side +
                       square % across * window,
                   window * sizeof *part);
        const depth_map local = {part, window};
        int count;
        blob *blobs = blobs_of(local, fmaxf(depth_at_rank(local, 0.75), COVERED_DEPTH), &count);
        for (int i = 0; i < count; i++)
            for (int k = 0; k < blobs[i].area; k++)
                areas[pixels++] = (float)blobs[i].area;
        free(blobs);
    }
    qsort(areas, pixels, sizeof(float), wk_compare_floats);
    const double width = 2.0 * sqrt(areas[pixels / 2] / WK_PI);
    free(part);
    free(areas);
    return width;
}

/* Of where there is cloud in one map, and in another moved by whole pixels right and down. */
static inline double likeness(depth_map first, depth_map second, int right, int down)
{
    line_fit fit = {0};
    const int side = first.side;
    for (int y = down < 0 ? -down : 0; y < side - (down > 0 ? down : 0); y++)
        for (int x = right < 0 ? -right : 0; x < side - (right > 0 ? right : 0); x++)
            fit_point(&fit, first.depths[y * side + x] > COVERED_DEPTH,
                      second.depths[(y + down) * side + x + right] > COVERED_DEPTH);
    return copysign(sqrt(r_squared_of(fit)), slope_of(fit));
}

/* The largest autocorrelation from `nearest` pixels away out to half the map. */
static inline double strongest_repeat(depth_map map, int nearest)
{
    double most = -1.0;
    for (int down = 0; down <= map.side / 2; down++)
        for (int right = -map.side / 2; right <= map.side / 2; right++)
            if (hypot(right, down) >= nearest)
                most = fmax(most, likeness(map, map, right, down));
    return most;
}

#endif
