/* Cloud groups, and the remarks that name their genera. */
#include "weather/metar.h"

#include "base/numbers.h"
#include "weather/genera.h"

#include <stdio.h>
#include <string.h>

#define M_PER_STEP (100 * WK_M_PER_FT)
#define GENUS_CODES "(CI|CC|CS|AC|AS|NS|SC|ST|CU|CB|TCU)"

/* The type whose code text starts with. Canada adds SF and CF for ragged cloud. */
static wk_cloud_type type_of_code(const char *text)
{
    if (strncmp(text, "TCU", 3) == 0)
        return (wk_cloud_type){WK_CUMULUS, WK_CONGESTUS};
    if (strncmp(text, "SF", 2) == 0)
        return (wk_cloud_type){WK_STRATUS, WK_FRACTUS};
    if (strncmp(text, "CF", 2) == 0)
        return (wk_cloud_type){WK_CUMULUS, WK_FRACTUS};
    int genus = 0;
    while (genus < WK_FOG && strncmp(text, wk_genus_traits_of(genus)->code, 2) != 0)
        genus++;
    return (wk_cloud_type){genus < WK_FOG ? (wk_genus)genus : WK_NO_GENUS, WK_NO_SPECIES};
}

/* SCT040, FEW020CB, BKN///, ///031///, //////CB, and Morocco's SCTCB030. */
static bool read_cloud(const char *word, wk_cloud_group *cloud)
{
    static const char amounts[][4] = {"///", "FEW", "SCT", "BKN", "OVC"};
    const char *height = word + 3, *type = word + 6;
    if (wk_matches(word, "(FEW|SCT|BKN|OVC|///)(CB|TCU)(###|)")) {
        type = word + 3;
        height = type + strcspn(type, "0123456789");
    } else if (!wk_matches(word, "(FEW|SCT|BKN|OVC|///)(###|///)(CB|TCU|CU|///|)")) {
        return false;
    }
    while (strncmp(word, amounts[cloud->amount], 3) != 0)
        cloud->amount++;
    cloud->height_m = wk_digits(height, 3) * M_PER_STEP;
    cloud->type = type_of_code(type);
    return true;
}

/* 3CU040: oktas, genus and height, as Nicaragua reports and Japan remarks. */
static bool read_cloud_in_oktas(const char *word, wk_cloud_group *cloud)
{
    if (!wk_matches(word, "(1|2|3|4|5|6|7|8)" GENUS_CODES "###"))
        return false;
    const double oktas = wk_digits(word, 1);
    cloud->oktas = oktas;
    cloud->amount = oktas < 3   ? WK_FEW
                    : oktas < 5 ? WK_SCATTERED
                    : oktas < 8 ? WK_BROKEN
                                : WK_OVERCAST;
    cloud->height_m = wk_digits(word + strlen(word) - 3, 3) * M_PER_STEP;
    cloud->type = type_of_code(word + 1);
    return true;
}

/* CB or TCU by itself. */
static bool read_heap(const char *word, wk_metar *metar)
{
    if (!wk_matches(word, "(CB|TCU)"))
        return false;
    if (metar->remarked_heap.genus != WK_CUMULONIMBUS)
        metar->remarked_heap = type_of_code(word);
    return true;
}

bool wk_metar_read_sky(const char *word, wk_metar *metar)
{
    if (wk_matches(word, "(SKC|CLR|NSC|NCD|CAVOK)")) {
        snprintf(metar->no_cloud.text, WK_MAX_WORD, "%s", word);
        return true;
    }
    if (wk_matches(word, "VV(0##|///|//)")) {
        metar->is_obscured = true;
        metar->vertical_visibility_m = wk_digits(word + 2, 3) * M_PER_STEP;
        return true;
    }
    wk_cloud_group cloud = {.oktas = NAN};
    if (!read_cloud(word, &cloud) && !read_cloud_in_oktas(word, &cloud))
        return read_heap(word, metar);
    if (!word[strspn(word, "/")])
        return true; /* the sensor saw nothing */
    snprintf(cloud.name.text, WK_MAX_WORD, "%s", word);
    if (metar->cloud_count < WK_MAX_REPORTED_LAYERS)
        metar->clouds[metar->cloud_count++] = cloud;
    else
        metar->has_more_clouds = true;
    return true;
}

static void name_cloud(wk_cloud_group *cloud, wk_cloud_type type)
{
    if (cloud->type.genus == WK_NO_GENUS)
        cloud->type = type;
}

/* Canada's SC5AC2: a code and oktas for each layer in turn, and for what hides the sky (FG2). */
static void read_layer_types(const char *word, wk_metar *metar)
{
    wk_cloud_type types[WK_MAX_WORD];
    int count = 0;
    while (*word) {
        const size_t letters = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        if (letters < 2 || letters > 4 || isnan(wk_digits(word + letters, 1)))
            return;
        types[count] = type_of_code(word);
        count += types[count].genus != WK_NO_GENUS;
        word += letters + 1;
    }
    for (int i = 0; i < count && count == metar->cloud_count; i++)
        name_cloud(&metar->clouds[i], types[i]);
}

/* 8/578: the low, middle and high cloud, in WMO code tables 0513, 0515 and 0509. */
static void read_level_types(const char *word, wk_metar *metar)
{
    static const char codes[3][10][4] = {
        {"", "CU", "CU", "CB", "SC", "SC", "ST", "ST", "CU", "CB"},
        {"", "AS", "AS", "AC", "AC", "AC", "AC", "AC", "AC", "AC"},
        {"", "CI", "CI", "CI", "CI", "CS", "CS", "CS", "CS", "CC"},
    };
    static const wk_species species[3][10] = {
        {[1] = WK_HUMILIS, [2] = WK_MEDIOCRIS, [7] = WK_FRACTUS},
        {[4] = WK_LENTICULARIS, [5] = WK_UNDULATUS},
        {[1] = WK_FIBRATUS, [4] = WK_UNCINUS}};
    for (int level = 0; level < 3; level++) {
        const int figure = word[2 + level] - '0';
        if (word[2 + level] != '/')
            metar->remarked_levels[level] =
                (wk_cloud_type){type_of_code(codes[level][figure]).genus, species[level][figure]};
    }
}

/* SCSL, ACSL and CCSL: standing lenticular cloud of each level. */
static bool read_lenses(const char *word, wk_metar *metar)
{
    if (!wk_matches(word, "(SC|AC|CC)SL"))
        return false;
    metar->remarked_levels[(*word != 'S') + (*word == 'C')] =
        (wk_cloud_type){type_of_code(word).genus, WK_LENTICULARIS};
    return true;
}

void wk_metar_read_remarks(const char *remarks, wk_metar *metar)
{
    wk_word previous = {""}, word = wk_next_word(&remarks);
    while (*word.text) {
        const wk_word next = wk_next_word(&remarks);
        const bool is_distant = wk_matches(previous.text, "DSNT") || wk_matches(next.text, "DSNT");
        wk_cloud_group remarked = {0};
        if (wk_matches(word.text, "8/%%%")) {
            read_level_types(word.text, metar);
        } else if (read_cloud_in_oktas(word.text, &remarked)) {
            for (int i = 0; i < metar->cloud_count; i++)
                if (metar->clouds[i].height_m == remarked.height_m)
                    name_cloud(&metar->clouds[i], remarked.type);
        } else if (is_distant || !(read_heap(word.text, metar) || read_lenses(word.text, metar))) {
            read_layer_types(word.text, metar);
        }
        previous = word;
        word = next;
    }
}
