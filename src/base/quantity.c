#include "base/quantity.h"

#include "base/error.h"
#include "base/numbers.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define M_PER_MILE 1609.344
#define M_PER_NAUTICAL_MILE 1852.0
#define MAX_WORD 40

static const struct {
    wk_dimension dimension;
    const char *spellings; /* each between spaces */
    double factor;
} units[] = {
    {WK_FRACTION, " % ", 0.01},
    {WK_LENGTH, " m metres meters ", 1.0},
    {WK_LENGTH, " km ", 1000.0},
    {WK_LENGTH, " cm ", 0.01},
    {WK_LENGTH, " mm ", 0.001},
    {WK_LENGTH, " in inch inches ", WK_M_PER_FT / 12.0},
    {WK_LENGTH, " ft feet ", WK_M_PER_FT},
    {WK_LENGTH, " mi sm mile miles ", M_PER_MILE},
    {WK_LENGTH, " nm nmi ", M_PER_NAUTICAL_MILE},
    {WK_MICRONS, " um \xc2\xb5m \xce\xbcm microns ", 1.0},
    {WK_WATER, " g/m3 g/m^3 g/m\xc2\xb3 ", 1.0},
    {WK_WATER, " mg/m3 mg/m^3 mg/m\xc2\xb3 ", 0.001},
    {WK_SPEED, " m/s mps ", 1.0},
    {WK_SPEED, " kt kts kn knots ", M_PER_NAUTICAL_MILE / 3600.0},
    {WK_SPEED, " km/h kmh kph ", 1000.0 / 3600.0},
    {WK_SPEED, " mph ", M_PER_MILE / 3600.0},
    {WK_RATE, " mm/h mm/hr mmh ", 1.0},
    {WK_RATE, " in/h in/hr ", 25.4},
    {WK_ANGLE, " deg degrees \xc2\xb0 ", 1.0},
    {WK_ANGLE, " rad ", 1.0 / WK_RAD_PER_DEG},
    {WK_DURATION, " s sec second seconds ", 1.0},
    {WK_DURATION, " ms ", 1e-3},
    {WK_DURATION, " min minute minutes ", 60.0},
    {WK_DURATION, " h hr hour hours ", 3600.0},
    {WK_DURATION, " d day days ", 86400.0},
};

static const struct {
    const char *before, *after;
} expectations[] = {
    [WK_NUMBER] = {"a number from ", ""},
    [WK_INTEGER] = {"a whole number from ", ""},
    [WK_FRACTION] = {"a fraction from ", ", or a percentage with %"},
    [WK_LENGTH] = {"", " m (units: m, km, ft, mi, nm)"},
    [WK_MICRONS] = {"", " um"},
    [WK_WATER] = {"", " g/m3"},
    [WK_SPEED] = {"", " m/s (units: m/s, kt, km/h, mph)"},
    [WK_RATE] = {"", " mm/h (units: mm/h, in/h)"},
    [WK_ANGLE] = {"", " degrees"},
    [WK_DURATION] = {"", " s (units: s, ms, min, h, d)"},
};

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Trims text and puts it in lower case, whatever the locale. False if it is too long. */
static bool fold_word(const char *text, char word[MAX_WORD])
{
    text = skip_spaces(text);
    size_t length = 0;
    for (; *skip_spaces(text); text++) {
        if (length == MAX_WORD - 1)
            return false;
        word[length++] = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
    }
    word[length] = '\0';
    return true;
}

const char *wk_scan_number(const char *text, double *value)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    const bool is_decimal = end > text && end <= text + strspn(text, "+-.0123456789eE");
    return is_decimal && isfinite(*value) ? end : NULL;
}

/* NaN for a unit that the dimension lacks. */
static double unit_factor(const char *text, wk_dimension dimension)
{
    char word[MAX_WORD], spaced[MAX_WORD + 2];
    if (!fold_word(text, word) || strchr(word, ' '))
        return NAN;
    if (!*word)
        return 1.0;
    snprintf(spaced, sizeof spaced, " %s ", word);
    for (int i = 0; i < WK_COUNT(units); i++)
        if (units[i].dimension == dimension && strstr(units[i].spellings, spaced))
            return units[i].factor;
    return NAN;
}

static wk_suggestion suggest_unit(const char *text, wk_dimension dimension)
{
    char list[256] = "";
    for (int i = 0; i < WK_COUNT(units); i++)
        if (units[i].dimension == dimension)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s", units[i].spellings);
    return text && strlen(text) > 2 && isnan(unit_factor(text, dimension)) ? wk_suggest(text, list)
                                                                           : (wk_suggestion){""};
}

wk_status wk_parse_quantity(const char *what, const char *text, wk_dimension dimension, double low,
                            double high, double *value, wk_error *err)
{
    text = skip_spaces(text);
    double number;
    const char *unit = wk_scan_number(text, &number);
    double divisor;
    if (unit && *unit == '/' && dimension == WK_DURATION &&
        (unit = wk_scan_number(unit + 1, &divisor)))
        number /= divisor;
    number = unit ? number * unit_factor(unit, dimension) : NAN;
    if (number >= low && number <= high && (dimension != WK_INTEGER || number == floor(number))) {
        *value = number;
        return WK_OK;
    }
    return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is %.80s; expected %s%.16g to %.16g%s%s", what,
                   *text ? text : "empty", expectations[dimension].before, low, high,
                   expectations[dimension].after, suggest_unit(unit, dimension).text);
}

/* Insertions, deletions, changes and swaps of neighbours (Damerau 1964). */
static int edit_distance(const char *a, const char *b)
{
    const int rows = (int)strnlen(a, MAX_WORD - 1), columns = (int)strnlen(b, MAX_WORD - 1);
    int edits[MAX_WORD][MAX_WORD] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                const int gap = 1 + MIN(edits[i - 1][j], edits[i][j - 1]);
                best = MIN(gap, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

const char *wk_nearest_word(const char *text, const char *const *words, int count)
{
    char word[MAX_WORD];
    if (!fold_word(text, word))
        return NULL;
    const size_t length = strlen(word);
    const char *nearest = NULL;
    int fewest = length > 4 ? 3 : 2;
    for (int i = 0; i < count; i++) {
        const bool is_start = length >= 3 && strncmp(words[i], word, length) == 0;
        int edits = edit_distance(word, words[i]);
        if (is_start && edits > 1)
            edits = 1;
        if (edits < fewest) {
            fewest = edits;
            nearest = words[i];
        }
    }
    return nearest;
}

wk_suggestion wk_suggest(const char *typed, const char *words)
{
    char list[512], *rest = list;
    snprintf(list, sizeof list, "%s", words);
    const char *split[64];
    int count = 0;
    while (count < WK_COUNT(split) && (split[count] = strtok_r(NULL, ", ", &rest)))
        count++;
    const char *nearest = wk_nearest_word(typed, split, count);
    wk_suggestion suggestion = {""};
    if (nearest)
        snprintf(suggestion.text, sizeof suggestion.text, " (did you mean %.40s?)", nearest);
    return suggestion;
}

wk_status wk_parse_choice(const char *what, const char *text, const char *const *words, int count,
                          int *index, wk_error *err)
{
    char word[MAX_WORD], list[320] = "";
    const bool fits = fold_word(text, word);
    for (int i = 0; i < count && fits; i++) {
        if (strcmp(word, words[i]) == 0) {
            *index = i;
            return WK_OK;
        }
    }
    if (!err)
        return WK_ERR_ARGUMENT;
    for (int i = 0; i < count; i++) {
        const size_t used = strlen(list);
        const char *separator = i == 0 ? "" : i == count - 1 ? " or " : ", ";
        snprintf(list + used, sizeof list - used, "%s%s", separator, words[i]);
    }
    const char *nearest = wk_nearest_word(text, words, count);
    if (nearest)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is %.80s; expected %s (did you mean %s?)", what,
                       text, list, nearest);
    return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is %.80s; expected %s", what, *text ? text : "empty",
                   list);
}

wk_status wk_parse_colour(const char *what, const char *text, double *colour, wk_error *err)
{
    const char *digits = text + (*text == '#');
    if (strspn(digits, "0123456789abcdefABCDEF") != 6 || digits[6 + strspn(digits + 6, " ")])
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s is %s; expected six hexadecimal digits, like 2a64c8", what,
                       *text ? text : "empty");
    *colour = (double)strtoul(digits, NULL, 16);
    return WK_OK;
}

double wk_colour_channel(double colour, int channel)
{
    return wk_linear_from_srgb(((unsigned)colour >> (16 - 8 * channel) & 255) / 255.0);
}
