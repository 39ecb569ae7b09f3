#include "base/geodesy.h"

#include "base/numbers.h"

#include <welkin/terrain.h>

static const double semi_major_m = 6378137.0;
static const double eccentricity2 = 6.69437999014e-3;

typedef struct {
    double x, y, z;
} vector;

/* A point of the ellipsoid with its local axes, Earth-centred. */
typedef struct {
    vector origin, east, north, up;
    double prime_radius_m, meridian_radius_m;
} local_frame;

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector along(vector from, vector direction, double distance)
{
    return (vector){from.x + direction.x * distance, from.y + direction.y * distance,
                    from.z + direction.z * distance};
}

static local_frame frame_at(wk_place place)
{
    const double lat = place.lat_deg * WK_RAD_PER_DEG, lon = place.lon_deg * WK_RAD_PER_DEG;
    const double w2 = 1.0 - eccentricity2 * sin(lat) * sin(lat);
    const double n = semi_major_m / sqrt(w2);
    const vector up = {cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)};
    return (local_frame){
        .origin = {n * up.x, n * up.y, n * (1.0 - eccentricity2) * up.z},
        .east = {-sin(lon), cos(lon), 0.0},
        .north = {-sin(lat) * cos(lon), -sin(lat) * sin(lon), cos(lat)},
        .up = up,
        .prime_radius_m = n,
        .meridian_radius_m = n * (1.0 - eccentricity2) / w2,
    };
}

/* Euler's radius of the normal section at a bearing. Both directions of the projection treat
 * that section as a circle, which holds at the poles and across the antimeridian alike. */
static double section_radius_m(const local_frame *frame, double bearing)
{
    const double s = sin(bearing), c = cos(bearing);
    return 1.0 / (s * s / frame->prime_radius_m + c * c / frame->meridian_radius_m);
}

wk_offset wk_project(wk_place anchor, wk_place place)
{
    const local_frame frame = frame_at(anchor);
    const vector chord = along(frame_at(place).origin, frame.origin, -1.0);
    const double east_m = dot(chord, frame.east), north_m = dot(chord, frame.north);
    const double bearing = atan2(east_m, north_m);
    const double radius_m = section_radius_m(&frame, bearing);
    const double arc_m = radius_m * atan2(hypot(east_m, north_m), radius_m + dot(chord, frame.up));
    return (wk_offset){arc_m * sin(bearing), arc_m * cos(bearing)};
}

wk_place wk_unproject(wk_place anchor, wk_offset offset)
{
    const local_frame frame = frame_at(anchor);
    const double bearing = atan2(offset.east_m, offset.north_m);
    const double radius_m = section_radius_m(&frame, bearing);
    const double angle = hypot(offset.east_m, offset.north_m) / radius_m;
    vector p = along(frame.origin, frame.up, radius_m * (cos(angle) - 1.0));
    p = along(p, frame.east, radius_m * sin(angle) * sin(bearing));
    p = along(p, frame.north, radius_m * sin(angle) * cos(bearing));
    return (wk_place){atan2(p.z, (1.0 - eccentricity2) * hypot(p.x, p.y)) / WK_RAD_PER_DEG,
                      atan2(p.y, p.x) / WK_RAD_PER_DEG};
}

double wk_plane_turn_deg(wk_place anchor, wk_place place)
{
    const wk_offset here = wk_project(anchor, place);
    const wk_offset ahead = wk_project(anchor, wk_unproject(place, (wk_offset){0.0, 100.0}));
    return atan2(ahead.east_m - here.east_m, ahead.north_m - here.north_m) / WK_RAD_PER_DEG;
}

double wk_distance_m(wk_place a, wk_place b)
{
    const wk_offset offset = wk_project(a, b);
    return hypot(offset.east_m, offset.north_m);
}

double wk_horizon_m(double height_m)
{
    return sqrt(2.0 * WK_EARTH_RADIUS_M / (1.0 - WK_REFRACTION) * fmax(height_m, 0.0));
}

double wk_ring_area_m2(const double *points_m, int edges)
{
    double area_m2 = 0.0;
    for (const double *a = points_m; a < points_m + 2 * edges; a += 2)
        area_m2 += (a[0] - a[2]) * (0.5 * (a[1] + a[3]) - points_m[1]);
    return area_m2;
}

void wk_grid_position(const wk_grid *grid, double column, double row, double *lat_deg,
                      double *lon_deg)
{
    const wk_place anchor = {grid->anchor_lat_deg, grid->anchor_lon_deg};
    const wk_offset offset = {grid->x_m + column * grid->cell_m, grid->y_m + row * grid->cell_m};
    const wk_place place = wk_unproject(anchor, offset);
    *lat_deg = place.lat_deg;
    *lon_deg = place.lon_deg;
}
