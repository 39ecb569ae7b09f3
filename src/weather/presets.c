#include "weather/presets.h"

#include "base/numbers.h"
#include "base/quantity.h"
#include "weather/weather.h"
#include "weather/words.h"

/* Presets are reports, so that one set of rules serves both. 3CU040 is three oktas of cumulus at
 * 4,000 ft. */
#define PRESETS(FIRST, NEXT)                                                                       \
    FIRST("clear", "27006KT SKC")                                                                  \
    NEXT("fair", "27010KT 3CU040")                                                                 \
    NEXT("cloudy", "27012KT 6SC040")                                                               \
    NEXT("overcast", "27010KT 30KM 8SC025")                                                        \
    NEXT("high", "27010KT 4CI260")                                                                 \
    NEXT("mackerel", "27010KT 5AC120")                                                             \
    NEXT("towering", "27010KT 3TCU035")                                                            \
    NEXT("haze", "27004KT 8000 HZ SKC")                                                            \
    NEXT("smoke", "27004KT 4000 FU SKC")                                                           \
    NEXT("dust", "27020KT 3000 DU SKC")                                                            \
    NEXT("mist", "27002KT 2500 BR SKC")                                                            \
    NEXT("fog", "00000KT 0200 FG VV001")

#define ENTRY(name, report) {name, report},
#define NAME(name, report) name
#define COMMA_AND_NAME(name, report) ", " name

static const wk_preset presets[] = {PRESETS(ENTRY, ENTRY)};

const char *wk_preset_names(void)
{
    return PRESETS(NAME, COMMA_AND_NAME);
}

const wk_preset *wk_find_preset(const char *text)
{
    int unused;
    for (int i = 0; i < WK_COUNT(presets); i++)
        if (wk_parse_choice("", wk_skip_blanks(text), &presets[i].name, 1, &unused, NULL) == WK_OK)
            return &presets[i];
    return NULL;
}
