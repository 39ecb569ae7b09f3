/* Present-weather groups (WMO code table 4678): an intensity, then codes of two letters. */
#include "weather/metar.h"

#include "base/numbers.h"

#include <string.h>

/* Codes that qualify the others, in bits above those of the weather. */
enum {
    PATCHY = 1 << 20,
    BLOWING = 1 << 21,
    DRIFTING = 1 << 22, /* below eye level */
    NEARBY = 1 << 23,
    RECENT = 1 << 24,
    FREEZING = 1 << 25,
    QUALIFIERS = 63 << 20,
    UNSEEN = 1 << 26, /* weather that changes nothing here */
};

static const struct {
    char code[3];
    unsigned bits;
} codes[] = {
    {"DZ", WK_WX_DRIZZLE},
    {"RA", WK_WX_RAIN},
    {"SN", WK_WX_SNOW},
    {"SG", WK_WX_SNOW},
    {"PL", WK_WX_ICE_PELLETS},
    {"GR", WK_WX_HAIL},
    {"GS", WK_WX_HAIL},
    {"UP", WK_WX_UNNAMED_FALL},
    {"IC", WK_WX_ICE_IN_AIR},
    {"FG", WK_WX_FOG},
    {"BR", WK_WX_MIST},
    {"PY", WK_WX_ICE_IN_AIR},
    {"HZ", WK_WX_HAZE},
    {"FU", WK_WX_SMOKE},
    {"VA", WK_WX_SMOKE},
    {"DU", WK_WX_DUST},
    {"SA", WK_WX_DUST},
    {"DS", WK_WX_DUST},
    {"SS", WK_WX_DUST},
    {"SH", WK_WX_SHOWERS},
    {"TS", WK_WX_THUNDER},
    {"PO", UNSEEN},
    {"SQ", UNSEEN},
    {"FC", UNSEEN},
    {"MI", PATCHY},
    {"BC", PATCHY},
    {"PR", PATCHY},
    {"BL", BLOWING},
    {"DR", DRIFTING},
    {"FZ", FREEZING},
    {"VC", NEARBY},
    {"RE", RECENT},
};

/* 0 unless all of text is codes, none of them repeated. */
static unsigned read_codes(const char *text)
{
    unsigned bits = 0;
    for (bool seen[WK_COUNT(codes)] = {false}; *text; text += 2) {
        int i = 0;
        while (i < WK_COUNT(codes) && strncmp(text, codes[i].code, 2) != 0)
            i++;
        if (i == WK_COUNT(codes) || seen[i])
            return 0;
        seen[i] = true;
        bits |= codes[i].bits;
    }
    return bits;
}

static unsigned exchange(unsigned bits, unsigned from, unsigned to)
{
    return bits & from ? (bits & ~from) | to : bits;
}

bool wk_metar_read_weather(const char *word, wk_metar *metar)
{
    const int intensity = (*word == '+') - (*word == '-');
    unsigned bits = read_codes(word + (intensity != 0));
    if (!(bits & ~(unsigned)QUALIFIERS))
        return false;
    if (bits & (RECENT | DRIFTING))
        return true;
    if (bits & PATCHY)
        bits = exchange(bits, WK_WX_FOG, WK_WX_FOG_PATCHES);
    if (bits & BLOWING)
        bits = exchange(bits, WK_WX_SNOW, WK_WX_ICE_IN_AIR);

    unsigned here = bits & ~(unsigned)(QUALIFIERS | UNSEEN);
    if (bits & NEARBY) {
        metar->weather_nearby |= here;
        /* In VCTSRA, only the thunder is at a distance. */
        here &= bits & WK_WX_THUNDER ? WK_WX_FALLING : 0;
    }
    if ((here & WK_WX_SHOWERS) && !(here & WK_WX_FALLING))
        here |= WK_WX_UNNAMED_FALL;
    if ((here & WK_WX_FALLING) && !(metar->weather & WK_WX_FALLING))
        metar->intensity = intensity;
    metar->weather |= here;
    return true;
}
