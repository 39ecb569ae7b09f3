#include "weather/stations.h"

#include "base/numbers.h"
#include "weather/words.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS_PER_DEG 10000.0
#define X INT16_MIN /* an unknown elevation */

typedef struct row {
    char code[5];
    int16_t elevation_m;
    int32_t lat_steps, lon_steps;
} row;

static const row rows[] = {
#include "weather/stations.inc"
};

static int compare_codes(const void *code, const void *entry)
{
    return strcmp(code, ((const row *)entry)->code);
}

bool wk_find_station(const char *code, wk_station *station)
{
    const row *found = bsearch(code, rows, WK_COUNT(rows), sizeof *rows, compare_codes);
    if (!found)
        return false;
    station->place = (wk_place){found->lat_steps / STEPS_PER_DEG, found->lon_steps / STEPS_PER_DEG};
    station->elevation_m = found->elevation_m == X ? NAN : (double)found->elevation_m;
    return true;
}

bool wk_find_typed_station(const char *typed, wk_station *station)
{
    const wk_word word = wk_next_word(&typed);
    char code[WK_MAX_WORD + 1];
    snprintf(code, sizeof code, "%s%s", strlen(word.text) == 3 ? "K" : "", word.text);
    return !*wk_skip_blanks(typed) && wk_find_station(code, station);
}
