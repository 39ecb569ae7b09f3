#include "weather/presets.h"

#include "base/numbers.h"
#include "base/quantity.h"
#include "weather/weather.h"
#include "weather/words.h"

#include <welkin/presets.h>

/* Presets are reports, so that one set of rules serves both. 3CU040 is three oktas of cumulus at
 * 4,000 ft. */
#define PRESETS(FIRST, NEXT)                                                                       \
    FIRST("clear", "27006KT SKC")                                                                  \
    NEXT("fair", "27010KT 3CU040")                                                                 \
    NEXT("cloudy", "27012KT 6SC040")                                                               \
    NEXT("overcast", "27010KT 30KM 8SC025")                                                        \
    NEXT("high", "27010KT 4CI260")                                                                 \
    NEXT("mackerel", "27010KT 5AC120")                                                             \
    NEXT("mares-tails", "27010KT 2CI250 RMK 8/004")                                                \
    NEXT("billows", "27014KT 6AC120 RMK 8/050")                                                    \
    NEXT("wave", "27020KT 2AC110 RMK ACSL")                                                        \
    NEXT("towering", "27010KT 3TCU035")                                                            \
    NEXT("haze", "27004KT 8000 HZ SKC")                                                            \
    NEXT("smoke", "27004KT 4000 FU SKC")                                                           \
    NEXT("dust", "27020KT 3000 DU SKC")                                                            \
    NEXT("mist", "27002KT 2500 BR SKC")                                                            \
    NEXT("fog", "00000KT 0200 FG VV001")                                                           \
    NEXT("fog-patches", "00000KT 9999 BCFG SKC")                                                   \
    NEXT("sandstorm", "27035KT 0600 SS SKC")                                                       \
    NEXT("drizzle", "24006KT 3000 DZ BR 8ST007")                                                   \
    NEXT("rain", "24012KT RA 4ST008 8NS025")                                                       \
    NEXT("downpour", "24016KT +RA 8NS015")                                                         \
    NEXT("showers", "27014KT SHRA 3TCU035")                                                        \
    NEXT("distant-showers", "27012KT VCSH 3TCU040")                                                \
    NEXT("virga", "27010KT 3CU085 RMK VIRGA")                                                      \
    NEXT("storm", "24022KT +TSRA 5CB030")                                                          \
    NEXT("distant-storm", "24012KT VCTS 2CB040")                                                   \
    NEXT("hail", "24022KT +TSRAGR 5CB030")                                                         \
    NEXT("freezing-rain", "06008KT FZRA 8NS012 M02/M03")                                           \
    NEXT("sleet", "27010KT RASN 8NS012 01/00")                                                     \
    NEXT("snow", "32006KT SN 8NS015 M03/M04")                                                      \
    NEXT("snow-showers", "32014KT SHSN 4TCU025 M02/M06")                                           \
    NEXT("blizzard", "34035KT 0400 +SN BLSN 8NS008 M10/M11")

#define ENTRY(name, report) {name, report},
#define NAME(name, report) name
#define COMMA_AND_NAME(name, report) ", " name

static const wk_preset presets[] = {PRESETS(ENTRY, ENTRY)};

const char *wk_preset_names(void)
{
    return PRESETS(NAME, COMMA_AND_NAME);
}

const char *wk_preset_name(int index)
{
    return index >= 0 && index < WK_COUNT(presets) ? presets[index].name : NULL;
}

const wk_preset *wk_find_preset(const char *text)
{
    int unused;
    for (int i = 0; i < WK_COUNT(presets); i++)
        if (wk_parse_choice("", wk_skip_blanks(text), &presets[i].name, 1, &unused, NULL) == WK_OK)
            return &presets[i];
    return NULL;
}
