/* Which species each genus has, and what is typical of them. */
#ifndef WK_WEATHER_SPECIES_H
#define WK_WEATHER_SPECIES_H

#include "weather/genera.h"

/* Those of the genus for WK_NO_SPECIES; NULL if the genus has no such species. */
const wk_genus_traits *wk_species_traits_of(wk_genus genus, wk_species species);

/* A genus, a species of its usual genus, or both: "cumulus", "humilis", "cumulus-humilis". */
wk_status wk_kind_parse(const char *what, const char *text, wk_genus *genus, wk_species *species,
                        wk_error *err);

/* As a key's read_word. */
wk_status wk_read_species(const char *what, const char *text, double *value, wk_error *err);

/* Fails, naming the genus's own species, if it does not have this one. */
wk_status wk_species_check(wk_genus genus, wk_species species, wk_error *err);

/* The WMO tells humilis, mediocris and congestus apart by their depth. */
wk_species wk_cumulus_species(double depth_m);

#endif
