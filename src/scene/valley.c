#include "scene/valley.h"

#include "base/error.h"
#include "base/numbers.h"
#include "scene/survey.h"

#include <stdlib.h>

#define CELL_M 400.0
#define REACH 40
#define LEAST_DEPTH_M 80.0

static bool wants_valleys(const wk_weather_setting *setting)
{
    for (int i = 0; i < setting->cloud_count; i++)
        if (setting->clouds[i].species == WK_VALLEY)
            return true;
    return false;
}

/* Cold air fills the lowest two fifths of the land, but stops short of a camera that is well up. */
wk_status wk_find_valleys(const wk_terrain_source *terrain, wk_weather_setting *setting,
                          wk_error *err)
{
    setting->valley_floor_m = setting->ground_m;
    setting->valley_top_m = setting->ground_m + LEAST_DEPTH_M;
    if (!terrain || !wants_valleys(setting))
        return WK_OK;
    wk_survey survey;
    WK_TRY(wk_survey_read(terrain, setting->place, CELL_M, REACH, &survey, err));
    size_t count = 0;
    for (int i = 0; i < (2 * REACH + 1) * (2 * REACH + 1); i++)
        if (!isnan(survey.heights_m[i]))
            survey.heights_m[count++] = survey.heights_m[i];
    qsort(survey.heights_m, count, sizeof(float), wk_compare_floats);
    if (count > 0) {
        const double floor_m = 10.0 * floor(survey.heights_m[count / 50] / 10.0);
        double top_m = survey.heights_m[2 * count / 5];
        if (setting->ground_m > floor_m + 3.0 * LEAST_DEPTH_M)
            top_m = fmin(top_m, setting->ground_m - 1.5 * LEAST_DEPTH_M);
        setting->valley_floor_m = floor_m;
        setting->valley_top_m = fmax(25.0 * round(top_m / 25.0), floor_m + LEAST_DEPTH_M);
    }
    free(survey.heights_m);
    return WK_OK;
}
