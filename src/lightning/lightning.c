#include "lightning/lightning.h"

#include "base/error.h"
#include "base/numbers.h"
#include "device/loans.h"
#include "particles/chance.h"
#include "sky/sun.h"

#include <stdlib.h>

#define OPEN_LAMPS 3
#define CLOUD_LAMPS (MOST_LAMPS - OPEN_LAMPS)

/* The trunk starts this far up in the cloud. */
#define ROOT_M 500.0

/* Chosen by eye. The first is of the storm's depth. */
#define CLEFT_SHARE 0.06
#define CLEFT_GAIN 2.0f

typedef struct {
    float position_m[3], radius_m, intensity_cd;
} lamp;
_Static_assert(sizeof(lamp) == sizeof(float) * LAMP_WORDS, "kernels step by LAMP_WORDS");

static float intensity_cd(const wk_flash *flash, double length_m)
{
    return (float)(flash->strength * WK_CHANNEL_LM_S_PER_M * length_m /
                   (4.0 * WK_PI * WK_SHUTTER_S));
}

/* Along the trunk, from its foot up to the cloud. Its branches and bends add half to its length. */
static void hang_open_lamps(const wk_flash *flash, const wk_site *site, const wk_channel *channel,
                            lamp *lamps)
{
    const double part_m = (site->base_m - site->ground_m) / OPEN_LAMPS;
    const wk_joint *joint = &channel->joints[WK_TRUNK_JOINTS - 1];
    for (int i = 0; i < OPEN_LAMPS; i++) {
        while (joint->before > 0 && joint->position_m[2] < (i + 0.5) * part_m)
            joint--;
        lamps[i] = (lamp){{(float)site->x_m + joint->position_m[0],
                           (float)site->y_m + joint->position_m[1],
                           (float)site->ground_m + joint->position_m[2]},
                          (float)(0.6 * part_m),
                          intensity_cd(flash, 1.5 * part_m)};
    }
}

/* The hidden channel climbs from above the base to the charge at half the cloud's height, and
 * wanders sideways. A stretch of it that would leave the cloud stays where the last one was. */
static void hang_cloud_lamps(wk_device *device, const wk_params *params, const wk_flash *flash,
                             const wk_site *site, const double start_m[2], lamp *lamps)
{
    const double depth_m = site->top_m - site->base_m;
    const double low_m = fmin(flash->reaches_ground ? ROOT_M : 2.0 * ROOT_M, 0.3 * depth_m);
    wk_sight_point points[CLOUD_LAMPS] = {0};
    for (int i = 0; i < CLOUD_LAMPS; i++) {
        const double climb = (double)i / (CLOUD_LAMPS - 1);
        for (int k = 0; k < 2; k++)
            points[i].position_m[k] =
                (float)(start_m[k] + 0.17 * depth_m * sqrt(climb) *
                                         wk_chance_normal(wk_chance(flash->key, 100 + 2 * i + k)));
        points[i].position_m[2] =
            (float)(site->base_m + low_m + pow(climb, 1.5) * (0.6 * depth_m - low_m));
    }
    wk_ask_about_points(device, WK_KERNEL_sound_storm, params, points, CLOUD_LAMPS);
    const float *kept_m = points[0].position_m;
    for (int i = 0; i < CLOUD_LAMPS; i++) {
        if (points[i].column_depth > 0.7f * points[0].column_depth)
            kept_m = points[i].position_m;
        lamps[i] = (lamp){{kept_m[0], kept_m[1], points[i].position_m[2]},
                          (float)(0.05 * depth_m),
                          intensity_cd(flash, WK_HIDDEN_CHANNEL_M * (i ? 0.225 : 0.1))};
    }
}

/* The mean over all directions of what lamps.h would let out of the cloud. */
static double escaping_share(wk_device *device, int number)
{
    float shares[SHELL_SIDE][SHELL_SIDE];
    wk_device_read(device, WK_BUFFER_flash,
                   SHELLS_FIRST + ((number + 1) * SHELLS - 1) * SHELL_WORDS, SHELL_WORDS, shares);
    double sum = 0.0, weights = 0.0;
    for (int row = 0; row < SHELL_SIDE; row++) {
        for (int column = 0; column < SHELL_SIDE; column++) {
            const double x = fabs(2.0 * column / (SHELL_SIDE - 1) - 1.0);
            const double y = fabs(2.0 * row / (SHELL_SIDE - 1) - 1.0);
            const double z = x + y - 1.0, over = fmax(z, 0.0);
            const double sr = pow(hypot(hypot(x - over, y - over), z), -3.0);
            sum += sr * pow(shares[row][column], 2.0);
            weights += sr;
        }
    }
    return fmax(sum / weights, 1e-8);
}

static void light_lamps(wk_device *device, wk_params *params, lamp lamps[MOST_LAMPS])
{
    const wk_flash_params *flash = &params->flash;
    wk_device_reserve(device, WK_BUFFER_flash, SHELLS_FIRST + MOST_LAMPS * SHELLS * SHELL_WORDS);
    wk_device_write(device, WK_BUFFER_flash, 0, SHELLS_FIRST, lamps);
    for (params->job.step = 0; params->job.step < flash->lamp_count; params->job.step++)
        wk_device_run(device, WK_KERNEL_shade_lamp, params, SHELL_SIDE, SHELL_SIDE);
    for (int i = flash->open_count; i < flash->lamp_count; i++)
        lamps[i].intensity_cd /= (float)escaping_share(device, i);
    wk_device_write(device, WK_BUFFER_flash, 0, SHELLS_FIRST, lamps);
    wk_lightning_dim(params, 1.0);
}

/* The trunk leans a little, from where it leaves the cloud. */
static wk_status strike_ground(wk_device *device, const wk_params *params, const wk_flash *flash,
                               const wk_site *site, wk_shine shine, wk_splats *splats, lamp *lamps,
                               double start_m[2], wk_error *err)
{
    wk_channel *channel = wk_device_borrow(device, sizeof *channel);
    if (!channel)
        return WK_FAIL_MEMORY(err);
    double top_m[3] = {[2] = fmin(site->base_m + ROOT_M, site->top_m) - site->ground_m};
    for (int k = 0; k < 2; k++) {
        top_m[k] = 0.4 * top_m[2] * (wk_chance_part(wk_chance(flash->key, 99), k) - 0.5);
        start_m[k] += top_m[k];
    }
    wk_channel_grow(flash->key, top_m, channel);
    hang_open_lamps(flash, site, channel, lamps);
    shine.channel *= flash->strength;
    shine.branches *= flash->strength;
    const wk_status status =
        shine.channel > 0.0 ? wk_channel_draw(device, params, site, channel, shine, splats, err)
                            : WK_OK;
    wk_device_give_back(device, channel);
    return status;
}

wk_status wk_lightning_build(wk_device *device, const wk_world *world, const wk_footprint *view,
                             const wk_flash *flash, wk_params *params, wk_splats *splats,
                             wk_error *err)
{
    wk_site site;
    WK_TRY(wk_site_find(device, world, view, params, flash, &site, err));
    if (!site.is_found)
        return WK_OK;
    lamp lamps[MOST_LAMPS] = {0};
    double start_m[2] = {site.x_m, site.y_m};
    if (flash->reaches_ground) {
        WK_TRY(strike_ground(device, params, flash, &site, wk_flash_shine(flash, world->video_s),
                             splats, lamps, start_m, err));
        params->flash.open_count = OPEN_LAMPS;
    }
    hang_cloud_lamps(device, params, flash, &site, start_m, lamps + params->flash.open_count);
    params->flash.lamp_count = params->flash.open_count + CLOUD_LAMPS;
    params->flash.cleft_m = (float)(CLEFT_SHARE * (site.top_m - site.base_m));
    params->flash.cleft_gain = CLEFT_GAIN;
    light_lamps(device, params, lamps);
    return wk_device_finish(device, err);
}

void wk_lightning_dim(wk_params *params, double shine)
{
    for (int c = 0; c < 3; c++)
        params->flash.colour[c] = (float)(shine * WK_FLASH_TINT[c] / WK_SUN_LUX);
    params->features &= ~FEATURE_LIGHTNING;
    if (shine > 0.0)
        params->features |= FEATURE_LIGHTNING;
}
