/* A host with no window: it draws a balloon, and welkin the light on it and all the rest. */
#include <math.h>
#include <stdio.h>
#include <welkin/io.h>
#include <welkin/welkin.h>

#define WIDTH 480
#define PIXELS (WIDTH * 270)
static float depths[PIXELS], radiance[PIXELS][3], transmittance[PIXELS][3];
static double normals[PIXELS][3];
static unsigned char picture[PIXELS][3];

int main(void)
{
    /* The eye, forward and up; the frustum's left, right, bottom and top; the size; no motion. */
    const wk_host_point eye = {.lat_deg = 47.46, .lon_deg = 8.55, .altitude_m = 1500};
    wk_host_view view = {.camera = {eye, {0, 1, 0}, {0, 0, 1}, -.64, .64, -.27, .45, 480, 270, {0}},
                         .depth = {.form = WK_DEPTH_LINEAR, .values = depths},
                         .radiance.pixels = *radiance,
                         .transmittance.pixels = *transmittance};
    for (int i = 0; i < PIXELS; i++) { /* a sphere of radius 10 m, 80 m to the north */
        const int row = i / WIDTH;
        const double x = (i % WIDTH + 0.5) / 375 - 0.64, z = 0.45 - (row + 0.5) / 375;
        const double a = 1 + x * x + z * z, inside = 80 * 80 - a * (80 * 80 - 10 * 10);
        depths[i] = inside > 0 ? (float)((80 - sqrt(inside)) / a) : 0;
        for (int k = 0; k < 3; k++)
            normals[i][k] = (double[]){x * depths[i], depths[i] - 80, z * depths[i]}[k] / 10;
    }
    wk_error err;
    wk_scene *scene = NULL;
    wk_host *host = NULL;
    wk_host_light light;
    int failed = wk_scene_create(&scene, &err) || wk_host_create(&(wk_host_desc){0}, &host, &err) ||
                 wk_scene_set(scene, "weather", "LSZH 211420Z 24012KT 9999 SCT040 21/11", &err) ||
                 wk_scene_set(scene, "sun", "240,35", &err) ||
                 wk_host_draw(host, scene, &view, &err) ||
                 wk_host_light_at(host, &eye, &light, &err);
    double gain[3];
    for (int i = 0; i < PIXELS && !failed; i++) {
        wk_host_exposure(host, gain);
        const double *n = normals[i], *sun = light.to_sun;
        const double sunny = n[0] * sun[0] + n[1] * sun[1] + n[2] * sun[2];
        for (int c = 0; c < 3; c++) {
            const double lit = light.sun_lx[c] * fmax(sunny, 0) / 3.1416 + light.ambient_cd_m2[c];
            const double ours = depths[i] > 0 ? (c == 0 ? 0.6 : 0.04) * lit : 0;
            const double seen = ours * transmittance[i][c] + radiance[i][c];
            picture[i][c] = (unsigned char)(255 * pow(1 - exp(-seen * gain[c]), 1 / 2.2) + 0.5);
        }
    }
    const wk_image image = {WIDTH, PIXELS / WIDTH, 3, false, picture};
    if (failed || (failed = wk_image_write("balloon.png", &image, &err)))
        fprintf(stderr, "%s\n", err.message);
    wk_host_destroy(host);
    wk_scene_destroy(scene);
    return failed != 0;
}
