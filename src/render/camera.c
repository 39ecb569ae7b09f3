#include "render/camera.h"

#include "base/geodesy.h"
#include "base/numbers.h"
#include "sky/heavens.h"

_Static_assert(WK_PERSPECTIVE == VIEW_PERSPECTIVE && WK_PANORAMA == VIEW_PANORAMA &&
                   WK_FISHEYE == VIEW_FISHEYE && WK_MAP == VIEW_MAP,
               "kernels and the API number projections alike");

static void point_toward(double bearing_deg, double elevation_deg, float direction[3])
{
    const double bearing = bearing_deg * WK_RAD_PER_DEG, elevation = elevation_deg * WK_RAD_PER_DEG;
    direction[0] = (float)(sin(bearing) * cos(elevation));
    direction[1] = (float)(cos(bearing) * cos(elevation));
    direction[2] = (float)sin(elevation);
}

static void orient(wk_view_params *view, double heading_deg, double pitch_deg, double roll_deg)
{
    float right[3], up[3];
    point_toward(heading_deg, pitch_deg, view->forward);
    point_toward(heading_deg + 90.0, 0.0, right);
    point_toward(heading_deg, pitch_deg + 90.0, up);
    const double c = cos(roll_deg * WK_RAD_PER_DEG), s = sin(roll_deg * WK_RAD_PER_DEG);
    for (int i = 0; i < 3; i++) {
        view->right[i] = (float)(c * right[i] - s * up[i]);
        view->up[i] = (float)(s * right[i] + c * up[i]);
    }
}

/* Widens the footprint to the bearings on the rim of a perspective picture. */
static void measure_frustum(const wk_view_params *view, wk_footprint *footprint)
{
    const int steps = 16;
    const double half_width = 0.5 * view->width * view->scale;
    const double half_height = 0.5 * view->height * view->scale_y;
    footprint->east = footprint->west = footprint->north = footprint->south = 0.0;
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i <= steps; i++) {
            const double along = 2.0 * i / steps - 1.0, across = side & 1 ? 1.0 : -1.0;
            const double x = view->centre[0] + half_width * (side & 2 ? along : across);
            const double y = view->centre[1] + half_height * (side & 2 ? across : along);
            const double bearing = atan2(view->forward[0] + x * view->right[0] + y * view->up[0],
                                         view->forward[1] + x * view->right[1] + y * view->up[1]);
            footprint->east = fmax(footprint->east, sin(bearing));
            footprint->west = fmax(footprint->west, -sin(bearing));
            footprint->north = fmax(footprint->north, cos(bearing));
            footprint->south = fmax(footprint->south, -cos(bearing));
        }
    }
}

static void take_host_camera(const wk_hosting *hosting, double turn_deg, wk_view_params *view)
{
    wk_turn_into_plane(hosting->right, turn_deg, view->right);
    wk_turn_into_plane(hosting->up, turn_deg, view->up);
    wk_turn_into_plane(hosting->forward, turn_deg, view->forward);
    view->scale = (float)((hosting->high[0] - hosting->low[0]) / view->width);
    view->scale_y = (float)((hosting->high[1] - hosting->low[1]) / view->height);
    for (int a = 0; a < 2; a++)
        view->centre[a] = (float)(0.5 * (hosting->low[a] + hosting->high[a]));
}

void wk_turn_into_plane(const double way[3], double turn_deg, float turned[3])
{
    const double c = cos(turn_deg * WK_RAD_PER_DEG), s = sin(turn_deg * WK_RAD_PER_DEG);
    turned[0] = (float)(c * way[0] + s * way[1]);
    turned[1] = (float)(c * way[1] - s * way[0]);
    turned[2] = (float)way[2];
}

wk_footprint wk_camera_place(const wk_world *world, wk_params *params)
{
    return wk_camera_place_hosted(world, NULL, params);
}

wk_footprint wk_camera_place_hosted(const wk_world *world, const wk_hosting *hosting,
                                    wk_params *params)
{
    const wk_camera *camera = &world->camera;
    const wk_place anchor = {world->anchor_lat_deg, world->anchor_lon_deg};
    const wk_place place = {camera->lat_deg, camera->lon_deg};
    const wk_offset eye = wk_project(anchor, place);
    wk_footprint footprint = {.eye_x_m = eye.east_m,
                              .eye_y_m = eye.north_m,
                              .altitude_m = camera->altitude_m,
                              .turn_deg = wk_plane_turn_deg(anchor, place),
                              .east = 1.0,
                              .west = 1.0,
                              .north = 1.0,
                              .south = 1.0};

    wk_view_params *view = &params->view;
    view->projection = (int)camera->projection;
    view->width = camera->width;
    view->height = camera->height;
    view->eye_altitude_m = (float)camera->altitude_m;
    if (hosting) {
        params->features |= FEATURE_HOSTED;
        params->host = hosting->planes;
        view->hosting = hosting->switches | HOST_FRAME;
    }
    const bool has_air = world->sky != WK_SKY_NONE && !(view->hosting & HOST_STRAIGHT);
    /* Rays from high up spend less of their length in dense air, and bend less. */
    const double refraction = has_air * WK_REFRACTION * exp(-fmax(camera->altitude_m, 0.0) / 25e3);
    view->half_curvature_per_m = (float)(0.5 * (1.0 - refraction) / WK_EARTH_RADIUS_M);
    orient(view, camera->heading_deg + footprint.turn_deg, camera->pitch_deg, camera->roll_deg);

    switch (camera->projection) {
    case WK_PERSPECTIVE:
        footprint.pixel_rad = 2.0 * tan(0.5 * camera->fov_deg * WK_RAD_PER_DEG) / camera->width;
        view->scale = view->scale_y = (float)footprint.pixel_rad;
        if (hosting)
            take_host_camera(hosting, footprint.turn_deg, view);
        /* The wide pixels at the centre of a very wide picture do not stand for the rest. */
        footprint.pixel_rad = fmin(footprint.pixel_rad, 2.0 / camera->width);
        measure_frustum(view, &footprint);
        break;
    case WK_PANORAMA:
        view->scale = 1.0f / (float)camera->width;
        footprint.pixel_rad = 2.0 * WK_PI * view->scale;
        break;
    case WK_FISHEYE:
        view->scale = (float)(0.5 / fmin(camera->width, camera->height));
        footprint.pixel_rad = 2.0 * WK_PI * view->scale;
        break;
    case WK_MAP:
        orient(view, footprint.turn_deg, -90.0, 0.0);
        footprint.pixel_m = camera->extent_m / camera->width;
        footprint.map_radius_m = 0.5 * footprint.pixel_m * fmax(camera->width, camera->height);
        view->scale = (float)footprint.pixel_m;
        break;
    }
    if (camera->projection != WK_PERSPECTIVE)
        view->scale_y = view->scale;
    view->pixel_m = (float)footprint.pixel_m;
    view->pixel_rad = (float)footprint.pixel_rad;

    wk_heavens_place(world, footprint.turn_deg, params);
    return footprint;
}

void wk_camera_resize(wk_view_params *view, int width, int height)
{
    view->scale *= (float)view->width / (float)width;
    view->scale_y *= (float)view->width / (float)width;
    view->width = width;
    view->height = height;
}
