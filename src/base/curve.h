/* A smooth curve through points at given times, which never overshoots them. */
#ifndef WK_BASE_CURVE_H
#define WK_BASE_CURVE_H

#define WK_CURVE_PARTS 2

typedef struct wk_curve_point {
    double time_s;
    double parts[WK_CURVE_PARTS]; /* of a vector; a scalar leaves the second 0 */
} wk_curve_point;

/* The curve between the middle two of four points in a row. At either end of the row, the point
 * that is missing repeats its neighbour. A time outside the middle two gives the nearer. */
wk_curve_point wk_curve_at(const wk_curve_point points[4], double time_s);

#endif
