/* Flights for live frames, and how near those come to frames drawn from scratch. */
#ifndef WK_TESTS_SUPPORT_COURSE_H
#define WK_TESTS_SUPPORT_COURSE_H

#include <math.h>
#include <welkin/motion.h>
#include <welkin/welkin.h>

#define COURSE_FPS 30.0

/* Level and straight along the first heading, while the camera turns. */
typedef struct course {
    double altitude_m; /* above sea level; 0 keeps the scene's */
    double pitch_deg;
    double speed_m_s, turn_deg_s;
    double lapse; /* seconds of weather for each of video */
} course;

static inline wk_status fly(wk_scene *scene, wk_camera start, course way, int frame,
                            const wk_world **world, wk_error *err)
{
    const double video_s = frame / COURSE_FPS, rad_per_deg = M_PI / 180.0;
    const double flown_deg = way.speed_m_s * video_s / 111.2e3;
    wk_camera camera = start;
    camera.lat_deg += flown_deg * cos(start.heading_deg * rad_per_deg);
    camera.lon_deg +=
        flown_deg * sin(start.heading_deg * rad_per_deg) / cos(start.lat_deg * rad_per_deg);
    camera.altitude_m = way.altitude_m != 0.0 ? way.altitude_m : start.altitude_m;
    camera.heading_deg = fmod(start.heading_deg + way.turn_deg_s * video_s, 360.0);
    camera.pitch_deg = way.pitch_deg;
    wk_scene_seek_clocks(scene, way.lapse * video_s, video_s);
    const wk_status status = wk_scene_move_camera(scene, &camera, err);
    return status == WK_OK ? wk_scene_resolve(scene, world, err) : status;
}

/* Of two colour passes, from a column to their right edge. */
static inline double psnr_from_db(wk_image a, wk_image b, int column)
{
    const uint8_t *first = a.pixels, *second = b.pixels;
    double sum = 0.0;
    for (size_t row = 0; row < (size_t)a.height; row++)
        for (size_t i = 3 * (row * a.width + column); i < 3 * (row + 1) * a.width; i++)
            sum += (first[i] - second[i]) * (first[i] - second[i]);
    return 10.0 * log10(255.0 * 255.0 * 3.0 * (a.width - column) * a.height / sum);
}

static inline double psnr_db(wk_image a, wk_image b)
{
    return psnr_from_db(a, b, 0);
}

#endif
