/* Present-weather groups (WMO code table 4678): an intensity, then codes of two letters. */
#include "weather/metar.h"

#include "base/numbers.h"

#include <string.h>

/* Codes that qualify the others, in bits above those of the weather. */
enum {
    SHALLOW = 1 << 24,
    PATCHY = 1 << 25,
    PARTIAL = 1 << 26,
    BLOWING = 1 << 27,
    DRIFTING = 1 << 28, /* below eye level */
    NEARBY = 1 << 29,
    RECENT = 1 << 30,
    QUALIFIERS = 127 << 24,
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
    {"GS", WK_WX_SMALL_HAIL},
    {"UP", WK_WX_UNNAMED_FALL},
    {"IC", WK_WX_ICE_IN_AIR},
    {"FG", WK_WX_FOG},
    {"BR", WK_WX_MIST},
    {"PY", WK_WX_ICE_IN_AIR},
    {"HZ", WK_WX_HAZE},
    {"FU", WK_WX_SMOKE},
    {"VA", WK_WX_ASH},
    {"DU", WK_WX_DUST},
    {"SA", WK_WX_DUST},
    {"DS", WK_WX_DUST | BLOWING},
    {"SS", WK_WX_DUST | BLOWING},
    {"SH", WK_WX_SHOWERS},
    {"TS", WK_WX_THUNDER},
    {"PO", WK_WX_DUST | DRIFTING},
    {"SQ", 0},
    {"FC", 0},
    {"MI", SHALLOW},
    {"BC", PATCHY},
    {"PR", PARTIAL},
    {"BL", BLOWING},
    {"DR", DRIFTING},
    {"FZ", WK_WX_FREEZING},
    {"VC", NEARBY},
    {"RE", RECENT},
};

/* What a qualifier makes of a kind of weather. */
static const struct {
    unsigned qualifier, from, to;
} changes[] = {
    {SHALLOW, WK_WX_FOG, WK_WX_SHALLOW_FOG},
    {PATCHY, WK_WX_FOG, WK_WX_FOG_PATCHES},
    {PARTIAL, WK_WX_FOG, WK_WX_FOG_BANK},
    {DRIFTING, WK_WX_SNOW, WK_WX_DRIFTING_SNOW},
    {DRIFTING, WK_WX_DUST, WK_WX_DRIFTING_DUST},
    {BLOWING, WK_WX_SNOW, WK_WX_BLOWING_SNOW},
    {BLOWING, WK_WX_DUST, WK_WX_DUST | WK_WX_BLOWING_DUST},
};

typedef struct group {
    bool is_weather; /* all of it is codes, none is repeated, and not all only qualify */
    unsigned bits;
    unsigned first_falling;
} group;

static group read_codes(const char *text)
{
    group read = {0};
    for (bool seen[WK_COUNT(codes)] = {false}; *text; text += 2) {
        int i = 0;
        while (i < WK_COUNT(codes) && strncmp(text, codes[i].code, 2) != 0)
            i++;
        if (i == WK_COUNT(codes) || seen[i])
            return (group){0};
        seen[i] = true;
        read.bits |= codes[i].bits;
        read.is_weather |= !codes[i].bits || (codes[i].bits & ~(QUALIFIERS | WK_WX_FREEZING));
        if (!read.first_falling)
            read.first_falling = codes[i].bits & WK_WX_FALLING;
    }
    for (int i = 0; i < WK_COUNT(changes); i++)
        if ((read.bits & changes[i].qualifier) && (read.bits & changes[i].from))
            read.bits = (read.bits & ~changes[i].from) | changes[i].to;
    if (!(read.bits & WK_WX_FALLING))
        read.bits &= ~(unsigned)WK_WX_FREEZING;
    return read;
}

bool wk_metar_read_weather(const char *word, wk_metar *metar)
{
    const int intensity = (*word == '+') - (*word == '-');
    const group read = read_codes(word + (intensity != 0));
    if (!read.is_weather)
        return false;
    unsigned here = read.bits & ~(unsigned)QUALIFIERS;
    if (read.bits & RECENT) {
        metar->weather_recent |= here;
        return true;
    }
    if (read.bits & NEARBY) {
        metar->weather_nearby |= here;
        /* In VCTSRA, only the thunder is at a distance. */
        here &= here & WK_WX_THUNDER ? WK_WX_FALLING : 0;
    }
    if ((here & WK_WX_SHOWERS) && !(here & WK_WX_FALLING))
        here |= WK_WX_UNNAMED_FALL;
    if ((here & WK_WX_FALLING) && !(metar->weather & WK_WX_FALLING)) {
        metar->intensity = intensity;
        metar->prevailing = read.first_falling;
    }
    metar->weather |= here;
    return true;
}

/* Inches in the United States (4/012, or SNINCR 2/10), and centimetres in Canada (SOG 25). */
static double snow_depth_m(const char *word, const char *next)
{
    const double m_per_inch = WK_M_PER_FT / 12;
    if (wk_matches(word, "4/###"))
        return wk_digits(word + 2, 3) * m_per_inch;
    if (wk_matches(word, "SNINCR") && wk_matches(next, "#(#|)/#(#|##|)")) {
        const char *total = strchr(next, '/') + 1;
        return wk_digits(total, (int)strlen(total)) * m_per_inch;
    }
    if (wk_matches(word, "SOG") && wk_matches(next, "#(#|##|)"))
        return wk_digits(next, (int)strlen(next)) / 100;
    return NAN;
}

void wk_metar_read_remarked_weather(const char *remarks, wk_metar *metar)
{
    for (wk_word word = wk_next_word(&remarks), next; *word.text; word = next) {
        next = wk_next_word(&remarks);
        metar->snow_depth_m = wk_given_or(snow_depth_m(word.text, next.text), metar->snow_depth_m);
        metar->has_virga |= wk_matches(word.text, "VIRGA");
        if (wk_matches(word.text, "VC(SH|FG)"))
            wk_metar_read_weather(word.text, metar);
        if (wk_matches(word.text, "(FG|FOG)") && wk_matches(next.text, "(BANK|BNK)"))
            metar->weather_nearby |= WK_WX_FOG;
        /* RAB05E30: rain began at five past, and ended at half past. */
        if (wk_matches(word.text, "(RA|SN|DZ)(B##|B####|)E##(##|)")) {
            word.text[2] = '\0';
            metar->weather_recent |= read_codes(word.text).bits;
        }
    }
}
