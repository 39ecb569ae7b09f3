/* What the tests of weather share. */
#ifndef WK_TESTS_REPORTS_H
#define WK_TESTS_REPORTS_H

#include "base/numbers.h"
#include "support/check.h"
#include "weather/weather.h"

#include <string.h>

#define TEST_GROUND_M 500.0

/* A June day at 47 N, with nothing overridden. */
static inline wk_weather_setting plain_setting(void)
{
    return (wk_weather_setting){.place = {47, 8},
                                .ground_m = TEST_GROUND_M,
                                .station_ground_m = NAN,
                                .month = 6,
                                .visibility_m = NAN,
                                .wind_from_deg = NAN,
                                .wind_speed_m_s = NAN};
}

/* text may be NULL. Clears notes first. */
static inline wk_status try_weather(const char *text, const wk_weather_setting *setting,
                                    wk_weather *weather, wk_notes *notes, wk_error *err)
{
    const wk_weather_text source = {text, NULL};
    const wk_weather_query query = {.texts = &source, .text_count = text != NULL};
    wk_weather_choice choice;
    notes->assumed.count = notes->warnings.count = 0;
    const wk_status status = wk_weather_choose(&query, &choice, notes, err);
    wk_outlook_release(&choice.outlook);
    return status == WK_OK ? wk_weather_build(&choice, setting, weather, notes, err) : status;
}

static inline wk_weather weather_in(const char *text, wk_weather_setting setting, wk_notes *notes)
{
    wk_weather weather;
    wk_error err;
    CHECK_OK(try_weather(text, &setting, &weather, notes, &err), &err);
    return weather;
}

static inline wk_weather weather_of(const char *text, wk_notes *notes)
{
    return weather_in(text, plain_setting(), notes);
}

static inline bool mentions(const wk_note_list *list, const char *words)
{
    for (int i = 0; i < list->count; i++)
        if (strstr(list->lines[i], words))
            return true;
    return false;
}

static inline double height_ft(const wk_weather *weather, int layer)
{
    return (weather->layers[layer].base_m - weather->surface_m) / WK_M_PER_FT;
}

/* Koschmieder's law, for the air and all else at eye level. */
static inline double level_visibility_m(const wk_weather *weather)
{
    const double eye_m = weather->surface_m + 2;
    double extinction_per_m = WK_VISIBILITY_DEPTH / weather->air_visibility_m +
                              weather->fall.extinction_per_m +
                              (weather->low.is_at_eye ? weather->low.extinction_per_m : 0);
    for (int i = 0; i < weather->layer_count; i++) {
        const wk_layer *layer = &weather->layers[i];
        if (layer->base_m < eye_m && eye_m < layer->top_m)
            extinction_per_m += layer->optical_depth / (layer->top_m - layer->base_m);
    }
    return WK_VISIBILITY_DEPTH / extinction_per_m;
}

/* All of a file of real data, for the caller to free. */
static inline char *read_test_text(const char *name)
{
    FILE *file = fopen(test_data(name), "rb");
    char *text = NULL;
    size_t size = 0;
    if (!file || getdelim(&text, &size, '\0', file) < 0) {
        fail_msg("cannot read %s", name);
        abort();
    }
    fclose(file);
    return text;
}

#endif
