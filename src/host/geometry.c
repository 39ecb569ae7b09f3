#include "host/geometry.h"

#include "base/error.h"
#include "base/numbers.h"
#include "scene/settings.h"

#include <erfa.h>
#include <erfam.h>
#include <string.h>

#define LOWEST_M (-1000.0)
#define MOST_GEOID_M 200.0 /* the Earth's is from -106 to 85 */
#define MOST_TANGENT 100.0
#define LEAST_TANGENT 1e-4
#define MOST_SPEED_M_S 1e6

static wk_status uncentre(const wk_host_point *point, const char *what, wk_site *site,
                          wk_error *err)
{
    if (!(fabs(point->geoid_m) <= MOST_GEOID_M))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the %s has a geoid_m of %g; expected %g to %g", what,
                       point->geoid_m, -MOST_GEOID_M, MOST_GEOID_M);
    double at_m[3], lon = 0.0, lat = 0.0, height_m = NAN;
    memcpy(at_m, point->centred_m, sizeof at_m);
    if (isfinite(eraPm(at_m)))
        eraGc2gd(ERFA_WGS84, at_m, &lon, &lat, &height_m);
    site->place = (wk_place){lat / WK_RAD_PER_DEG, lon / WK_RAD_PER_DEG};
    site->altitude_m = height_m - point->geoid_m;
    eraRz(lon + 0.5 * WK_PI, site->axes);
    eraRx(0.5 * WK_PI - lat, site->axes);
    return WK_OK;
}

wk_status wk_site_of(const wk_host_point *point, const char *what, wk_site *site, wk_error *err)
{
    *site = (wk_site){.place = {point->lat_deg, point->lon_deg}, .altitude_m = point->altitude_m};
    eraIr(site->axes);
    if (point->system == WK_EARTH_CENTRED)
        WK_TRY(uncentre(point, what, site, err));
    else if (point->system != WK_GEODETIC)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the %s has the system %d; expected a wk_host_system",
                       what, (int)point->system);
    if (!(fabs(site->place.lat_deg) <= 90.0 && fabs(site->place.lon_deg) <= 360.0))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the %s is at %g,%g; expected a latitude and a longitude in degrees", what,
                       site->place.lat_deg, site->place.lon_deg);
    if (!(site->altitude_m >= LOWEST_M && site->altitude_m <= WK_MAX_ALTITUDE_M))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the %s is %.7g m above sea level; expected %g to %g",
                       what, site->altitude_m, LOWEST_M, WK_MAX_ALTITUDE_M);
    site->place.lon_deg = remainder(site->place.lon_deg, 360.0);
    return WK_OK;
}

/* ERFA takes no const. */
static void to_local(wk_site site, const double given[3], double local[3])
{
    eraRxp(site.axes, (double[3]){given[0], given[1], given[2]}, local);
}

void wk_site_give_vector(const wk_site *site, const double local[3], double given[3])
{
    wk_site copy = *site;
    eraTrxp(copy.axes, (double[3]){local[0], local[1], local[2]}, given);
}

wk_status wk_site_take_direction(const wk_site *site, const double given[3], const char *what,
                                 double local[3], wk_error *err)
{
    double length;
    to_local(*site, given, local);
    eraPn(local, &length, local);
    if (!(length > 0.0 && isfinite(length)))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the %s is %g,%g,%g; expected a direction", what,
                       given[0], given[1], given[2]);
    return WK_OK;
}

static wk_status take_axes(const wk_host_camera *given, const wk_site *site, wk_hosting *hosting,
                           wk_error *err)
{
    WK_TRY(wk_site_take_direction(site, given->forward, "camera's forward", hosting->forward, err));
    WK_TRY(wk_site_take_direction(site, given->up, "camera's up", hosting->up, err));
    double sine;
    eraPxp(hosting->forward, hosting->up, hosting->right);
    eraPn(hosting->right, &sine, hosting->right);
    if (sine < 1e-9)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the camera's up is along its forward; expected another direction");
    eraPxp(hosting->right, hosting->forward, hosting->up);
    return WK_OK;
}

static wk_status take_frustum(const wk_host_camera *given, wk_hosting *hosting, wk_error *err)
{
    const int width = given->width, height = given->height;
    if (width < 1 || height < 1 || width > WK_MAX_SIDE || height > WK_MAX_SIDE ||
        width * height > WK_HOST_MOST_PIXELS)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "the camera's picture is %dx%d; expected sides of 1 to %d, and at most %d "
                       "pixels",
                       width, height, WK_MAX_SIDE, WK_HOST_MOST_PIXELS);
    memcpy(hosting->low, (double[2]){given->left, given->bottom}, sizeof hosting->low);
    memcpy(hosting->high, (double[2]){given->right, given->top}, sizeof hosting->high);
    for (int a = 0; a < 2; a++) {
        const double low = hosting->low[a], high = hosting->high[a];
        if (!(low >= -MOST_TANGENT && high <= MOST_TANGENT && high - low >= LEAST_TANGENT))
            return WK_FAIL(err, WK_ERR_ARGUMENT,
                           "the camera's %s are %g and %g; expected tangents from %g to %g, of "
                           "which the second is larger by at least %g",
                           a ? "bottom and top" : "left and right", low, high, -MOST_TANGENT,
                           MOST_TANGENT, LEAST_TANGENT);
    }
    return WK_OK;
}

/* The rows are right, up and backward, for a camera of these angles. */
static void axes_of(const wk_camera *camera, double axes[3][3])
{
    eraIr(axes);
    eraRz(-camera->heading_deg * WK_RAD_PER_DEG, axes);
    eraRx((90.0 + camera->pitch_deg) * WK_RAD_PER_DEG, axes);
    eraRz(-camera->roll_deg * WK_RAD_PER_DEG, axes);
}

static void find_angles(wk_hosting *hosting, wk_camera *camera)
{
    const double *forward = hosting->forward;
    camera->heading_deg = eraAnp(atan2(forward[0], forward[1])) / WK_RAD_PER_DEG;
    camera->pitch_deg = atan2(forward[2], hypot(forward[0], forward[1])) / WK_RAD_PER_DEG;
    double level[3][3];
    axes_of(camera, level);
    camera->roll_deg =
        atan2(eraPdp(hosting->up, level[0]), eraPdp(hosting->up, level[1])) / WK_RAD_PER_DEG;
}

wk_status wk_host_camera_take(const wk_host_camera *given, wk_camera *camera, wk_hosting *hosting,
                              wk_error *err)
{
    wk_site site;
    WK_TRY(wk_site_of(&given->eye, "camera", &site, err));
    WK_TRY(take_axes(given, &site, hosting, err));
    WK_TRY(take_frustum(given, hosting, err));
    *camera =
        (wk_camera){.lat_deg = site.place.lat_deg,
                    .lon_deg = site.place.lon_deg,
                    .altitude_m = site.altitude_m,
                    .projection = WK_PERSPECTIVE,
                    .fov_deg = 2.0 * atan(0.5 * (given->right - given->left)) / WK_RAD_PER_DEG,
                    .width = given->width,
                    .height = given->height};
    find_angles(hosting, camera);
    to_local(site, given->velocity_m_s, camera->velocity_m_s);
    if (!(eraPm(camera->velocity_m_s) <= MOST_SPEED_M_S))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "the camera's speed is %g m/s; expected at most %g",
                       eraPm(camera->velocity_m_s), MOST_SPEED_M_S);
    return WK_OK;
}

wk_host_camera wk_host_camera_like(const wk_camera *camera)
{
    const double right = tan(0.5 * camera->fov_deg * WK_RAD_PER_DEG);
    const double top = right * camera->height / camera->width;
    wk_host_camera like = {.eye = {.lat_deg = camera->lat_deg,
                                   .lon_deg = camera->lon_deg,
                                   .altitude_m = camera->altitude_m},
                           .left = -right,
                           .right = right,
                           .bottom = -top,
                           .top = top,
                           .width = camera->width,
                           .height = camera->height};
    double axes[3][3];
    axes_of(camera, axes);
    eraCp(axes[1], like.up);
    eraSxp(-1.0, axes[2], like.forward);
    memcpy(like.velocity_m_s, camera->velocity_m_s, sizeof like.velocity_m_s);
    return like;
}
