#include "weather/species.h"

#include "base/error.h"
#include "base/numbers.h"
#include "weather/cloud_keys.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const names[WK_SPECIES_COUNT] = {
    "none",     "humilis", "mediocris", "congestus",    "fractus",
    "fibratus", "uncinus", "undulatus", "lenticularis", "valley"};

/* The first row of a species has its usual genus. */
static const struct {
    wk_genus genus;
    wk_species species;
    wk_genus_traits traits;
} kinds[] = {
    {WK_CUMULUS, WK_HUMILIS, {"cumulus humilis", "", 0.3, 1200, 450, 27, 8}},
    {WK_CUMULUS, WK_MEDIOCRIS, {"cumulus mediocris", "", 0.3, 1200, 1200, 108, 10}},
    {WK_CUMULUS, WK_CONGESTUS, {"cumulus congestus", "", 0.25, 1100, 3500, 315, 12}},
    {WK_CUMULUS, WK_FRACTUS, {"cumulus fractus", "", 0.2, 800, 300, 7, 6}},
    {WK_STRATUS, WK_FRACTUS, {"stratus fractus", "", 0.35, 250, 200, 6, 6}},
    {WK_CIRRUS, WK_FIBRATUS, {"cirrus fibratus", "", 0.45, 8000, 800, 0.45, 30}},
    {WK_CIRRUS, WK_UNCINUS, {"cirrus uncinus", "", 0.15, 8000, 1500, 0.4, 40}},
    {WK_ALTOCUMULUS, WK_UNDULATUS, {"altocumulus undulatus", "", 0.7, 3500, 300, 7, 7}},
    {WK_CIRROCUMULUS, WK_UNDULATUS, {"cirrocumulus undulatus", "", 0.5, 7500, 200, 0.65, 15}},
    {WK_ALTOSTRATUS, WK_UNDULATUS, {"altostratus undulatus", "", 1.0, 2500, 900, 22, 10}},
    {WK_STRATOCUMULUS, WK_UNDULATUS, {"stratocumulus undulatus", "", 0.85, 1000, 500, 20, 10}},
    {WK_STRATUS, WK_UNDULATUS, {"stratus undulatus", "", 1.0, 350, 350, 14, 8}},
    {WK_ALTOCUMULUS, WK_LENTICULARIS, {"altocumulus lenticularis", "", 0.2, 3500, 1000, 28, 6}},
    {WK_STRATOCUMULUS, WK_LENTICULARIS, {"stratocumulus lenticularis", "", 0.2, 1700, 1000, 30, 7}},
    {WK_CIRROCUMULUS, WK_LENTICULARIS, {"cirrocumulus lenticularis", "", 0.2, 7500, 600, 1.2, 15}},
    {WK_FOG, WK_VALLEY, {"valley fog", "", 1.0, 0, 250, 10, 7}},
};

const char *wk_species_name(wk_species species)
{
    return (unsigned)species < WK_SPECIES_COUNT ? names[species] : "unknown";
}

const wk_genus_traits *wk_species_traits_of(wk_genus genus, wk_species species)
{
    for (int i = 0; i < WK_COUNT(kinds); i++)
        if (kinds[i].genus == genus && kinds[i].species == species)
            return &kinds[i].traits;
    return species == WK_NO_SPECIES ? wk_genus_traits_of(genus) : NULL;
}

wk_status wk_read_species(const char *what, const char *text, double *value, wk_error *err)
{
    int index;
    WK_TRY(wk_parse_choice(what, text, names, WK_SPECIES_COUNT, &index, err));
    *value = index;
    return WK_OK;
}

wk_status wk_species_check(wk_genus genus, wk_species species, wk_error *err)
{
    if (wk_species_traits_of(genus, species))
        return WK_OK;
    char list[96] = "";
    for (int i = 0; i < WK_COUNT(kinds); i++)
        if (kinds[i].genus == genus)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s, ",
                     names[kinds[i].species]);
    return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud species is %s; expected %s%snone for %s",
                   names[species], list, *list ? "or " : "", wk_genus_name(genus));
}

wk_status wk_kind_parse(const char *what, const char *text, wk_genus *genus, wk_species *species,
                        wk_error *err)
{
    char first[96] = "", second[96] = "";
    sscanf(text, " %95[^ -]%*[ -]%95[^\n]", first, second);
    *species = WK_NO_SPECIES;
    const char *near = wk_nearest_word(first, names + 1, WK_SPECIES_COUNT - 1);
    const bool starts_with_genus = wk_genus_parse(what, first, genus, NULL) == WK_OK;
    if (!starts_with_genus && !near)
        return wk_genus_parse(what, *second ? first : text, genus, err);
    if (starts_with_genus && !*second)
        return WK_OK;

    double index;
    WK_TRY(wk_read_species("cloud species", starts_with_genus ? second : first, &index, err));
    *species = (wk_species)index;
    if (!starts_with_genus && *second)
        return wk_genus_parse(what, second, genus, err);
    for (int i = WK_COUNT(kinds) - 1; i >= 0 && !starts_with_genus; i--)
        if (kinds[i].species == *species)
            *genus = kinds[i].genus;
    return WK_OK;
}

wk_species wk_cumulus_species(double depth_m)
{
    return depth_m < 700.0 ? WK_HUMILIS : depth_m < 1800.0 ? WK_MEDIOCRIS : WK_CONGESTUS;
}
