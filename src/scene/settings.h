/* The values of the options, once read. A number that was not given and has no default is NaN, and
 * such a text is NULL. */
#ifndef WK_SCENE_SETTINGS_H
#define WK_SCENE_SETTINGS_H

#include "base/geodesy.h"
#include "lightning/choice.h"
#include "weather/weather.h"

#include <welkin/world.h>

#define WK_MAX_ALTITUDE_M 100e3
#define WK_MAX_SIDE 16384
#define WK_MAX_PIXELS (8192.0 * 8192.0)
#define WK_MOST_FEATURE_FILES 64

/* Stands in where nothing gives a place: mid-latitudes, in the Alps. */
#define WK_DEFAULT_PLACE ((wk_place){46.0, 8.0})

typedef struct wk_height {
    double m;
    bool is_above_sea; /* else above the ground */
} wk_height;

typedef struct wk_point {
    wk_place place;
    wk_height height;
} wk_point;

typedef struct wk_cloud_list {
    int count;
    wk_cloud_spec specs[WK_MAX_LAYERS];
} wk_cloud_list;

typedef struct wk_route wk_route;

typedef struct wk_settings {
    const char *weather; /* the last of them */
    const char *station;
    wk_cloud_list clouds;
    wk_stated_fall fall;
    wk_lightning_spec lightning;
    double cover, visibility_m;
    wk_aerosol aerosol;
    double wind_from_deg, wind_speed_m_s;

    wk_point at, look_at;
    /* With an origin, all that follows the camera's place is to follow that. So `at` is then the
     * origin, until the weather is laid out, and `eye` is what the option "at" says. */
    wk_place origin;
    double origin_heading_deg;
    wk_point eye;
    double heading_deg, pitch_deg, roll_deg;
    int projection;
    double fov_deg, extent_m;
    double cell_m, level_m;

    double time_s, elapsed_s;
    double sun_azimuth_deg, sun_elevation_deg;

    double duration_s, interval_s, fps, speed, first_frame, last_frame;
    int resumes;
    int taf_is_worst;
    const char *flight;
    const wk_route *route; /* once that is loaded; `at` is then its first place */

    struct {
        const char *name, *crs, *unit, *encoding, *tile;
        double size_m[2], range_m[2];
        wk_place centre;
    } terrain;
    wk_ground_state ground;
    const char *imagery, *features; /* the last of them */

    double width, height;
    int quality, lighting;
    double samples, orders;
    int sky, has_labels;
    double ground_albedo;
    wk_phase_choice phase;
    wk_dome dome;
    double dome_rings;
    double exposure_ev, shutter_s, aperture_m, drop_contrast;
    const char *title;
    int has_caption;
    unsigned passes;
    double seed;

    int device;
    double threads;
    const char *stats, *output;
} wk_settings;

#endif
