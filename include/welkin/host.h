/* welkin's weather in another program's picture. That program, the host, gives its camera and its
 * depth, and composites each channel as
 *
 *     host * transmittance + radiance
 *
 * Colours are linear Rec. 709. Radiance has luminance in cd/m2, and irradiance has it in lux; with
 * the option sky=none they are those under a sun of irradiance 1. */
#ifndef WELKIN_HOST_H
#define WELKIN_HOST_H

#include <welkin/scene.h>

#define WK_HOST_VIEWS 8
#define WK_HOST_MOST_PIXELS (1 << 23) /* of one view: a little over 3840 by 2160 */

typedef struct wk_host wk_host;

/* All zeros is valid. */
typedef struct wk_host_desc {
    wk_renderer_desc renderer;
    /* Allows textures. The host's context, of desktop OpenGL 3.0 or later, must then be current in
     * every call, wk_host_destroy too, and each leaves its state as it was. A GPU works in that
     * context, which takes OpenGL 4.3. */
    bool shares_opengl;
} wk_host_desc;

/* Keeps no pointer to desc. On failure *out is NULL. Use each from one thread at a time. */
WK_API wk_status wk_host_create(const wk_host_desc *desc, wk_host **out, wk_error *err);

/* Accepts NULL. */
WK_API void wk_host_destroy(wk_host *host);

/* As wk_renderer_set_live_effort. */
WK_API void wk_host_set_live_effort(wk_host *host, double effort);

/* Directions that go with a point are in its system. */
typedef enum wk_host_system {
    WK_GEODETIC = 0,  /* directions are true east, north and up at the point */
    WK_EARTH_CENTRED, /* WGS 84: x through 0 N 0 E, and z through the north pole */
} wk_host_system;

/* From 1 km below sea level to 100 km above. */
typedef struct wk_host_point {
    wk_host_system system;
    double lat_deg, lon_deg, altitude_m; /* if geodetic; above sea level */
    double centred_m[3];                 /* if Earth-centred, */
    double geoid_m;                      /* with the height of sea level over the ellipsoid there */
} wk_host_point;

typedef struct wk_host_camera {
    wk_host_point eye;
    double forward[3], up[3]; /* of any length; up is made square to forward, as by gluLookAt */
    /* The picture's edges, 1 m ahead: glFrustum's over its near. It need not be centred, nor its
     * pixels square. */
    double left, right, bottom, top;
    int width, height;
    double velocity_m_s[3]; /* streaks rain and snow */
} wk_host_camera;

/* The perspective camera with this place, angles, field of view and size. */
WK_API wk_host_camera wk_host_camera_like(const wk_camera *camera);

/* What a value v of the host's depth means, where z is metres along the camera's axis. The host has
 * drawn nothing where v is negative, infinite or NaN, or as given last. */
typedef enum wk_depth_form {
    WK_DEPTH_NONE = 0,
    WK_DEPTH_LINEAR,      /* v = z; nothing at 0 */
    WK_DEPTH_DISTANCE,    /* v is metres from the eye; nothing at 0 */
    WK_DEPTH_STANDARD,    /* v = (1/near - 1/z) / (1/near - 1/far); nothing at 1 */
    WK_DEPTH_REVERSED,    /* 1 less that; nothing at 0 */
    WK_DEPTH_LOGARITHMIC, /* v = log(1 + z - near) / log(1 + far - near); nothing at 1 */
} wk_depth_form;

/* As large as the camera's picture. Give the values or a texture. */
typedef struct wk_host_depth {
    wk_depth_form form;
    double near_m, far_m; /* far_m may be infinite, or for a logarithm near_m 0 */
    const float *values;
    unsigned texture; /* a GL_TEXTURE_2D of depth, or of floats in red */
} wk_host_depth;

/* Where a picture is to go: to either, to both or nowhere. Both belong to the host. */
typedef struct wk_host_image {
    float *pixels; /* without padding; channels are interleaved */
    /* A GL_TEXTURE_2D of the picture's size, in GL_RGBA32F or GL_RGBA16F; or a name with no
     * storage, which gets the first. Its rows run from the bottom, and its alpha is 1. */
    unsigned texture;
} wk_host_image;

typedef struct wk_host_view {
    int number; /* under WK_HOST_VIEWS; at quality=live each builds on its own last frames */
    wk_host_camera camera;
    wk_host_depth depth;
    bool is_bottom_up; /* rows in memory, as glReadPixels has them; else they run from the top */

    bool hides_terrain;    /* all ground is the host's */
    bool hides_sky;        /* the host's own clear sky, sun and stars show between the clouds */
    bool hides_refraction; /* rays are straight, as the host's are */

    wk_host_image radiance, transmittance; /* three channels each */
} wk_host_view;

/* Draws a scene at the time to which it was sought, and leaves its camera at the view's. The
 * scene's own size, projection and passes play no part. Keeps no pointer. */
WK_API wk_status wk_host_draw(wk_host *host, wk_scene *scene, const wk_host_view *view,
                              wk_error *err);

/* What welkin's own camera would multiply the last view's radiance by, with its white balance,
 * before a tone curve on which 1 is a light tone. It follows the option "exposure". At
 * quality=live it changes in steps, for the host to ease. */
WK_API void wk_host_exposure(const wk_host *host, double gain[3]);

/* Where the last view's time went. */
WK_API const wk_stats *wk_host_stats(const wk_host *host);

/* The rest ask about the sky that was last drawn, within 1000 km of its camera. Like the picture,
 * they are finest near the camera and before it. */

typedef struct wk_host_light {
    double to_sun[3];        /* a unit vector; by night, to the moon */
    double sun_lx[3];        /* across the beam, in the shade of air, cloud and terrain */
    double sky_lx[3];        /* all other light on a surface that faces up */
    double ambient_cd_m2[3]; /* the mean over all directions of that other light */
} wk_host_light;

WK_API wk_status wk_host_light_at(wk_host *host, const wk_host_point *point, wk_host_light *light,
                                  wk_error *err);

typedef struct wk_host_weather {
    /* Extinction at 550 nm: by cloud and fog, by what falls or blows, and by the air and haze. */
    double cloud_per_m, fall_per_m, air_per_m;
    double visibility_m; /* to a transmittance of 5%, were it the same all round */
    double precipitation_mm_h, snow_share;
    double wind_m_s[3];   /* the air's velocity */
    double temperature_c; /* from the surface's, at the standard lapse rate; NaN if unknown */
} wk_host_weather;

WK_API wk_status wk_host_weather_at(wk_host *host, const wk_host_point *point,
                                    wk_host_weather *weather, wk_error *err);

/* A distance is infinite if the ray ends first. */
typedef struct wk_host_visibility {
    double visibility_m;     /* to where the transmittance at 550 nm is 5% */
    double ground_m;         /* to welkin's bare terrain, unless that is hidden */
    double transmittance[3]; /* to the ray's end, or to that ground */
    double cloud_depth;      /* optical, likewise */
} wk_host_visibility;

/* For a ray of up to 1000 km. */
WK_API wk_status wk_host_visibility_along(wk_host *host, const wk_host_point *from,
                                          const double direction[3], double length_m,
                                          wk_host_visibility *visibility, wk_error *err);

/* The share of the sun's beam that cloud lets reach a level square, with north at its top: one
 * channel, of up to 2048 texels a side. Its texture may also be GL_R32F or GL_R16F. Rows in memory
 * run as the last view's. */
WK_API wk_status wk_host_shadow_map(wk_host *host, const wk_host_point *centre, double side_m,
                                    int texels, wk_host_image image, wk_error *err);

/* The radiance all round the camera, with welkin's sky and ground but no sun, moon or stars. It is
 * equirectangular, with north in the middle, east to its right and the zenith at the top. The width
 * is even and up to 1024, and the height is half of it. Rows in memory run as the last view's. */
WK_API wk_status wk_host_environment_map(wk_host *host, int width, wk_host_image image,
                                         wk_error *err);

#endif
