#include "lightning/flash.h"

#include "base/numbers.h"
#include "particles/chance.h"

/* Round figures of observed lightning. */
#define GROUND_SHARE 0.3
#define STROKE_GAP_S 0.06
#define LONGEST_S 0.6
#define AFTERGLOW_S 0.015
#define CONTINUING_SHARE 0.03 /* of the first stroke's light, in each frame between strokes */

#define RECOVERY_S 0.9

static double log_normal(uint64_t key, int salt, double spread)
{
    return exp(spread * wk_chance_normal(wk_chance(key, salt)));
}

/* Strokes are timed from the first. A flash to the ground has three or four in the mean, and one in
 * five has only one. Within the cloud they are more, and more alike. */
static void beat_strokes(wk_flash *flash)
{
    const double more = flash->reaches_ground ? 0.76 : 0.9;
    flash->stroke_shares[0] = 1.0;
    for (flash->stroke_count = 1; flash->stroke_count < WK_MOST_STROKES; flash->stroke_count++) {
        const int k = flash->stroke_count;
        const uint64_t key = wk_chance(flash->key, -k);
        flash->stroke_s[k] = flash->stroke_s[k - 1] + STROKE_GAP_S * log_normal(key, 0, 0.55);
        flash->stroke_shares[k] =
            fmin((flash->reaches_ground ? 0.35 : 0.5) * log_normal(key, 1, 0.6), 1.2);
        if (wk_chance_part(key, 0) > more || flash->stroke_s[k] > LONGEST_S)
            break;
    }
}

/* Each second after the first holds a flash or none. The first is kept for the strike that a scene
 * asks for, so that no still has one by chance. */
static bool flash_in_second(const wk_lightning *lightning, double second, wk_flash *flash)
{
    const uint64_t key = wk_chance(lightning->key, (int64_t)second);
    const bool is_asked = second == 0.0;
    if (is_asked ? lightning->strike == WK_STRIKE_NONE
                 : wk_chance_part(key, 0) * WK_MOST_FLASHES_PER_MIN >= lightning->flashes_per_min)
        return false;
    *flash = (wk_flash){.key = key,
                        .reaches_ground = is_asked ? lightning->strike == WK_STRIKE_GROUND
                                                   : wk_chance_part(key, 1) < GROUND_SHARE,
                        .is_asked = is_asked,
                        .strength = is_asked ? 1.0 : log_normal(key, -WK_MOST_STROKES, 0.7)};
    beat_strokes(flash);
    const double room_s = 1.0 - flash->stroke_s[flash->stroke_count - 1] - 4.0 * WK_SHUTTER_S;
    const double start_s = is_asked ? -WK_SHUTTER_S : second + room_s * wk_chance_part(key, 2);
    for (int k = 0; k < flash->stroke_count; k++)
        flash->stroke_s[k] += start_s;
    return true;
}

bool wk_flash_at(const wk_lightning *lightning, double video_s, wk_flash *flash)
{
    for (int back = 0; back < 2 && video_s >= back; back++)
        if (flash_in_second(lightning, floor(video_s) - back, flash) &&
            flash->stroke_s[0] < video_s)
            return wk_flash_shine(flash, video_s).dazzle > 0.0;
    return false;
}

/* The share of a stroke's light that is still to come. It ends, so that dark frames cost nothing.
 */
static double still_to_come(double age_s)
{
    return fmax(1.001 * exp(-fmax(age_s, 0.0) / AFTERGLOW_S) - 0.001, 0.0);
}

wk_shine wk_flash_shine(const wk_flash *flash, double video_s)
{
    const double end_s = flash->stroke_s[flash->stroke_count - 1];
    const double lasting_s =
        fmin(video_s, end_s) - fmax(video_s - WK_SHUTTER_S, flash->stroke_s[0]);
    wk_shine shine = {.channel = CONTINUING_SHARE * fmax(lasting_s, 0.0) / WK_SHUTTER_S,
                      .dazzle = wk_smooth_step(RECOVERY_S, 3.0 * WK_SHUTTER_S, video_s - end_s)};
    for (int k = 0; k < flash->stroke_count; k++) {
        const double age_s = video_s - flash->stroke_s[k];
        const double gathered = still_to_come(age_s - WK_SHUTTER_S) - still_to_come(age_s);
        shine.channel += flash->stroke_shares[k] * gathered;
        shine.branches += k == 0 ? gathered : 0.0;
    }
    return shine;
}
