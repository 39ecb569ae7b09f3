/* A scene with every default applied and every input understood: all that a picture depends on. */
#ifndef WELKIN_WORLD_H
#define WELKIN_WORLD_H

#include <stdint.h>
#include <welkin/map.h>
#include <welkin/terrain.h>
#include <welkin/weather.h>

typedef enum wk_projection {
    WK_PERSPECTIVE,
    WK_PANORAMA, /* equirectangular, 360 by 180 degrees, with the heading in the middle */
    WK_FISHEYE,  /* equidistant over 180 degrees, in a circle as wide as the shorter side */
    WK_MAP,      /* orthographic, straight down from above all cloud, north up */
} wk_projection;

typedef struct wk_camera {
    double lat_deg, lon_deg;
    double altitude_m, ground_m; /* both above sea level */
    /* Heading clockwise from true north, pitch up, roll right side down. A fisheye at the zenith
     * with north up and east left has heading 180 and pitch 90. */
    double heading_deg, pitch_deg, roll_deg;
    wk_projection projection;
    double fov_deg;         /* perspective: from the left edge to the right */
    double extent_m;        /* map: from the left edge to the right; pixels are square */
    int width, height;      /* pixels */
    double velocity_m_s[3]; /* east, north and up, in metres a second of video */
} wk_camera;

typedef struct wk_sun {
    double azimuth_deg;   /* clockwise from true north */
    double elevation_deg; /* geometric, without refraction */
    double distance_au;
} wk_sun;

/* From the camera's place, without refraction. */
typedef struct wk_moon {
    double azimuth_deg, elevation_deg;
    double distance_m;
    double phase_angle_deg; /* 0 when full, 180 when new */
    double lit_fraction;    /* of the disc */
    double illuminance_lx;  /* across its beam, above the air */
} wk_moon;

typedef enum wk_quality {
    WK_QUALITY_DRAFT,
    WK_QUALITY_NORMAL,
    WK_QUALITY_HIGH,
    WK_QUALITY_LIVE, /* for real time: a frame reuses the work of earlier ones */
} wk_quality;

typedef enum wk_lighting {
    WK_LIGHTING_SINGLE,
    WK_LIGHTING_FORWARD,
    WK_LIGHTING_MULTIPLE,
    WK_LIGHTING_PATH, /* path tracing: slow and noisy, but the reference for the others */
} wk_lighting;

typedef enum wk_sky {
    WK_SKY_PHYSICAL,
    WK_SKY_NONE, /* vacuum; the sun has an irradiance of 1 in each channel, and no disc */
    WK_SKY_DOME, /* painted with wk_dome */
} wk_sky;

typedef enum wk_dome_period {
    WK_DOME_NIGHT,
    WK_DOME_DAWN,
    WK_DOME_DAY,
    WK_DOME_DUSK,
    WK_DOME_PERIODS,
} wk_dome_period;

/* A sky in the user's colours, which are linear Rec. 709 with white as 1. */
typedef struct wk_dome {
    struct {
        double zenith[3], horizon[3];
    } colours[WK_DOME_PERIODS];
    double sun_min, sun_max; /* factors at 90 degrees or more from the sun, and toward it */
    double night_luminance, day_luminance; /* factors too */
    int rings;                             /* of its mesh, not counting the zenith */
} wk_dome;

/* How cloud scatters. All zeros is by its own droplets or ice. */
typedef struct wk_phase_choice {
    bool is_hg; /* instead by Henyey and Greenstein's function, with the asymmetry g */
    double g;
} wk_phase_choice;

/* What the user states of the ground. NaN leaves a value to the weather and the season. */
typedef struct wk_ground_state {
    double snow_depth_m; /* of fresh snow; 0 takes away the season's too */
    double snow_line_m;  /* snow lies above this altitude */
    double wetness;      /* from 0, dry, through 0.5, soaked, to 1, with many puddles */
} wk_ground_state;

typedef enum wk_pass {
    WK_PASS_COLOR,               /* 3 bytes a pixel: sRGB */
    WK_PASS_CLASS,               /* 1 byte: wk_class */
    WK_PASS_RADIANCE,            /* 3 floats: linear Rec. 709, luminance in cd/m2 */
    WK_PASS_DEPTH,               /* 1 float: metres along the ray to the surface; sky is infinite */
    WK_PASS_CLOUD_DEPTH,         /* 1 float: metres to a cloud optical depth of 1, else infinite */
    WK_PASS_CLOUD_OPTICAL_DEPTH, /* 1 float: from the eye to the surface */
    WK_PASS_TRANSMITTANCE,       /* 1 float: at 550 nm, eye to surface, through air and cloud */
    WK_PASS_SUN_VISIBILITY,      /* 1 float: the share of the sun's beam that terrain and cloud
                                    let reach the surface; 0 for sky */
    WK_PASS_COUNT,
} wk_pass;

typedef enum wk_class {
    WK_CLASS_SKY = 0,
    WK_CLASS_LAND = 1,
    WK_CLASS_WATER = 2,
    WK_CLASS_BUILDING = 3,
    WK_CLASS_CLOUD = 10, /* plus the layer's index */
    WK_CLASS_NONE = 255, /* outside a fisheye's circle */
} wk_class;

typedef enum wk_strike {
    WK_STRIKE_NONE,
    WK_STRIKE_GROUND,
    WK_STRIKE_SHEET, /* within the cloud */
} wk_strike;

/* All zeros is none. Flashes come by the video's clock. */
typedef struct wk_lightning {
    double flashes_per_min;  /* within 40 km of the camera, from 1 s of video on */
    wk_strike strike;        /* at the scene's start */
    double lat_deg, lon_deg; /* of that; NaN: beneath a cell in the view */
    wk_camera view;          /* at the start */
    int layer;               /* of the storm */
    uint64_t key;            /* from the seed and the start's time */
} wk_lightning;

#define WK_LONGEST_SHUTTER_S 0.25
#define WK_WIDEST_APERTURE_M 0.1
#define WK_MOST_DROP_CONTRAST 8.0

/* The forecast or series that the weather comes from. All zeros is none. */
typedef struct wk_weather_source {
    char name[96], credit[256];             /* the credit, if any, must be shown with a picture */
    double issued_s;                        /* NaN if unknown */
    double first_s, last_s;                 /* the times that it has */
    const struct wk_cloudscape *cloudscape; /* its clouds and rain, all around the camera */
} wk_weather_source;

typedef struct wk_world {
    double time_s;    /* UTC, as seconds since 1970 without leap seconds */
    double elapsed_s; /* of weather, since the scene's start: 0 in a still */
    double video_s;   /* of video since the start; rain falls by this clock, at any speed */
    int day_of_year;  /* from 1, at the start: the season does not jump at midnight */
    wk_camera camera;
    wk_sun sun;
    wk_moon moon;
    wk_weather weather;
    wk_weather_source source;
    wk_lightning lightning;
    const wk_terrain_source *terrain; /* NULL: flat land at camera.ground_m */
    const wk_imagery_source *imagery; /* these two may be NULL */
    const wk_feature_source *features;
    wk_ground_state ground;
    /* The origin of the plane in which clouds and ground detail are laid out. It does not follow
     * small moves of the camera, so that they change no cloud. */
    double anchor_lat_deg, anchor_lon_deg;
    uint64_t seed;

    wk_quality quality;
    wk_lighting lighting;
    int samples; /* paths for each pixel; 0: by the quality */
    int orders;  /* the most scatterings and reflections in a path; 0: no limit */
    wk_phase_choice phase;
    wk_sky sky;
    wk_dome dome;
    double ground_albedo; /* of grey, matt ground in place of land and water; NaN: natural */
    double exposure_ev;   /* stops brighter than the exposure for sunny daylight; NaN: automatic */
    double shutter_s, aperture_m; /* these streak and blur particles, and nothing else */
    double drop_contrast; /* of the weather's near drops and flakes: 1 is true, and 0 draws none */
    const struct wk_emitter *emitters; /* of particles, besides those of the weather */
    int emitter_count;
    wk_labelling labels;
    unsigned passes; /* bit 1 << pass for each one wanted */
} wk_world;

#endif
