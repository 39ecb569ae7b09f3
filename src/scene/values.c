/* Reads an option's value into the settings, as its row of the table directs. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "lightning/flash.h"
#include "scene/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PART 96

static const char *const north_south[] = {"n", "s"}, *const east_west[] = {"e", "w"};

static void *field_of(wk_settings *settings, const wk_option_part *part)
{
    return (char *)settings + part->offset;
}

wk_settings wk_settings_blank(void)
{
    wk_settings settings = {.aerosol = {NAN, NAN, NAN, NAN}};
    const wk_option_row *row;
    for (int i = 0; (row = wk_option_row_at(i)); i++)
        for (int k = 0; k < wk_option_part_count(row); k++)
            if (row->parts[k].type < WK_PART_TEXT)
                *(double *)field_of(&settings, &row->parts[k]) = NAN;
    return settings;
}

/* Copies text without one of the endings, in any letter case. Returns that one's index, or -1. */
static int strip_ending(const char *text, const char *const *endings, int count,
                        char rest[MAX_PART])
{
    snprintf(rest, MAX_PART, "%s", text);
    for (char *tail = rest; *tail; tail++) {
        int index;
        if (wk_parse_choice("", tail, endings, count, &index, NULL) == WK_OK) {
            *tail = '\0';
            return index;
        }
    }
    return -1;
}

/* Takes a sign or a hemisphere's letter, but not both. */
static wk_status read_coordinate(const char *what, const char *text, const char *const letters[2],
                                 double limit_deg, double *value_deg, wk_error *err)
{
    char number[MAX_PART];
    const int hemisphere = strip_ending(text, letters, 2, number);
    double degrees;
    if (hemisphere >= 0 &&
        wk_parse_quantity(what, number, WK_ANGLE, 0.0, limit_deg, &degrees, NULL) == WK_OK)
        degrees = hemisphere == 1 ? -degrees : degrees;
    else
        WK_TRY(wk_parse_quantity(what, text, WK_ANGLE, -limit_deg, limit_deg, &degrees, err));
    /* Rounded to 0.1 mm, so that -180.1 and 179.9 are the very same number. */
    *value_deg = round(remainder(degrees, 360.0) * 1e9) / 1e9;
    return WK_OK;
}

static wk_status read_height(const char *what, const char *text, wk_height *height, wk_error *err)
{
    static const char *const datums[] = {"agl", "msl", "amsl", "asl"};
    char number[MAX_PART];
    height->is_above_sea = strip_ending(text, datums, WK_COUNT(datums), number) > 0;
    const double low_m = height->is_above_sea ? -12e3 : 0.0;
    if (wk_parse_quantity(what, number, WK_LENGTH, low_m, WK_MAX_ALTITUDE_M, &height->m, NULL))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s is %s; expected 0 to 100 km above the ground, like 30 or 100ft, or "
                       "above mean sea level, like 2500msl%s",
                       what, *text ? text : "empty",
                       wk_suggest(text + strspn(text, "+-.0123456789 "), "msl agl").text);
    return WK_OK;
}

static wk_status read_quantity_or_auto(const char *what, const char *text,
                                       const wk_option_part *part, double *value, wk_error *err)
{
    static const char *const automatic[] = {"auto"};
    int index;
    *value = NAN;
    if (wk_parse_choice(what, text, automatic, 1, &index, NULL) == WK_OK ||
        wk_parse_quantity(what, text, part->dimension, part->low, part->high, value, NULL) == WK_OK)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is %.80s; expected auto, or a number from %g to %g%s",
                   what, text, part->low, part->high, wk_suggest(text, "auto").text);
}

static wk_status read_phase(const char *text, wk_phase_choice *phase, wk_error *err)
{
    static const char *const names[] = {"mie", "hg"};
    const char *colon = strchr(text, ':');
    char name[MAX_PART];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ":"), text);
    int index;
    *phase = (wk_phase_choice){.is_hg = colon != NULL};
    const bool is_named = wk_parse_choice("", name, names, 2, &index, NULL) == WK_OK;
    if (!is_named || index != phase->is_hg ||
        (colon && wk_parse_quantity("", colon + 1, WK_NUMBER, -0.95, 0.95, &phase->g, NULL)))
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "phase is %.80s; expected mie, or hg:G with G from -0.95 to 0.95%s", text,
                       is_named ? "" : wk_suggest(name, "mie hg").text);
    return WK_OK;
}

static wk_status read_colour(const char *what, const char *text, double linear[3], wk_error *err)
{
    double colour;
    WK_TRY(wk_parse_colour(what, text, &colour, err));
    for (int c = 0; c < 3; c++)
        linear[c] = wk_colour_channel(colour, c);
    return WK_OK;
}

static wk_status read_lightning(const char *text, wk_lightning_spec *spec, wk_error *err)
{
    static const char *const words[] = {"auto", "off", "now", "sheet"};
    static const wk_lightning_spec meanings[] = {
        {0}, {.has_rate = true}, {.strike = WK_STRIKE_GROUND}, {.strike = WK_STRIKE_SHEET}};
    const char *comma = strchr(text, ',');
    if (comma) {
        char latitude[MAX_PART];
        snprintf(latitude, sizeof latitude, "%.*s", (int)(comma - text), text);
        *spec = (wk_lightning_spec){.has_place = true, .strike = WK_STRIKE_GROUND};
        WK_TRY(read_coordinate("lightning: latitude", latitude, north_south, 90.0,
                               &spec->place.lat_deg, err));
        return read_coordinate("lightning: longitude", comma + 1, east_west, 360.0,
                               &spec->place.lon_deg, err);
    }
    int index = 1;
    double rate = 0.0;
    if (wk_parse_choice("", text, words, WK_COUNT(words), &index, NULL) != WK_OK &&
        wk_parse_quantity("", text, WK_NUMBER, 0.0, WK_MOST_FLASHES_PER_MIN, &rate, NULL) != WK_OK)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "lightning is %.80s; expected auto, off, now, sheet, LAT,LON, or 0 to %g "
                       "flashes a minute%s",
                       text, WK_MOST_FLASHES_PER_MIN, wk_suggest(text, "auto off now sheet").text);
    *spec = meanings[index];
    spec->flashes_per_min = rate;
    return WK_OK;
}

static wk_status read_word_into_set(const wk_option *option, const char *text, unsigned *set,
                                    wk_error *err)
{
    int index;
    WK_TRY(wk_parse_choice(option->name, text, option->words, option->word_count, &index, err));
    *set |= 1u << index;
    return WK_OK;
}

/* As YAML 1.1 and spreadsheets spell them. */
static const char *plain_truth(const char *text)
{
    return wk_is_listed(text, "yes on 1")   ? "true"
           : wk_is_listed(text, "no off 0") ? "false"
                                            : text;
}

static wk_status read_part(const wk_option *option, const wk_option_part *part, const char *text,
                           wk_settings *settings, wk_error *err)
{
    char what[64];
    snprintf(what, sizeof what, "%s%s%s", option->name, part->name ? ": " : "",
             part->name ? part->name : "");
    void *field = field_of(settings, part);
    switch (part->type) {
    case WK_PART_QUANTITY:
        return wk_parse_quantity(what, text, part->dimension, part->low, part->high, field, err);
    case WK_PART_QUANTITY_OR_AUTO:
        return read_quantity_or_auto(what, text, part, field, err);
    case WK_PART_LATITUDE:
        return read_coordinate(what, text, north_south, 90.0, field, err);
    case WK_PART_LONGITUDE:
        return read_coordinate(what, text, east_west, 360.0, field, err);
    case WK_PART_HEIGHT:
        return read_height(what, text, field, err);
    case WK_PART_TIME:
        return wk_parse_timestamp(what, text, field, err);
    case WK_PART_WORD:
        text = strcmp(*option->words, "false") == 0 ? plain_truth(text) : text;
        return wk_parse_choice(what, text, option->words, option->word_count, field, err);
    case WK_PART_WORD_SET:
        return read_word_into_set(option, text, field, err);
    case WK_PART_COLOUR:
        return read_colour(what, text, field, err);
    case WK_PART_AEROSOL:
        return wk_aerosol_parse(text, field, err);
    case WK_PART_LIGHTNING:
        return read_lightning(text, field, err);
    case WK_PART_PHASE:
        return read_phase(text, field, err);
    case WK_PART_CLOUD: {
        wk_cloud_list *clouds = field;
        return wk_cloud_spec_parse(text, &clouds->specs[clouds->count++], err);
    }
    case WK_PART_TEXT:
        *(const char **)field = text;
        break;
    case WK_PART_NONE:
        break;
    }
    return WK_OK;
}

/* Returns how many parts there are, or 0 if they do not fit. */
static int split(const wk_option_row *row, const char *value, char parts[WK_MAX_PARTS][MAX_PART])
{
    for (int count = 0; count < WK_MAX_PARTS; count++) {
        value += strspn(value, " ");
        const size_t length = strcspn(value, row->separators ? row->separators : ",");
        if (length >= MAX_PART)
            break;
        snprintf(parts[count], MAX_PART, "%.*s", (int)length, value);
        if (!value[length])
            return count + 1;
        value += length + 1;
    }
    return 0;
}

wk_status wk_option_parse(const wk_option_row *row, const char *value, wk_settings *settings,
                          wk_error *err)
{
    const wk_option *option = &row->option;
    if (!*value)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is empty; expected %s", option->name,
                       option->form);
    const int most = wk_option_part_count(row);
    if (most == 1)
        return read_part(option, &row->parts[0], value, settings, err);

    char parts[WK_MAX_PARTS][MAX_PART];
    const int count = split(row, value, parts);
    const char *expected = option->form;
    if (count <= most && count >= most - row->last_part_is_optional) {
        for (int i = 0; i < count; i++)
            WK_TRY(read_part(option, &row->parts[i], parts[i], settings, err));
        expected = row->check ? row->check(settings) : NULL;
    }
    if (expected)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s is %.80s; expected %s", option->name, value,
                       expected);
    return WK_OK;
}
