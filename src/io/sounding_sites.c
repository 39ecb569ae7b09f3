#include "io/sounding_sites.h"

#include "base/numbers.h"
#include "weather/stations.h"

#include <string.h>

/* The American sites that are not the airport of that code, to 0.01 degrees. All but TWC and UNR
 * are from SHARPpy's list of the SPC's sites. */
static const struct {
    char code[4];
    wk_place place;
} sites[] = {
    {"1Y7", {32.85, -114.40}}, {"ADQ", {57.76, -152.50}}, {"AKN", {58.68, -156.65}},
    {"ANC", {61.17, -150.00}}, {"ANN", {55.04, -131.57}}, {"APX", {44.90, -84.72}},
    {"BET", {60.78, -161.80}}, {"BMX", {33.17, -86.77}},  {"BRW", {71.29, -156.77}},
    {"CDB", {55.21, -162.72}}, {"CHH", {41.68, -69.97}},  {"DNR", {39.75, -104.87}},
    {"DTX", {42.71, -83.47}},  {"EPZ", {31.87, -106.70}}, {"FAI", {64.82, -147.87}},
    {"FGZ", {35.23, -111.82}}, {"FWD", {32.82, -97.28}},  {"GYX", {43.90, -70.25}},
    {"ILX", {40.15, -89.33}},  {"ITO", {19.72, -155.07}}, {"KEY", {24.55, -81.75}},
    {"LIH", {21.98, -159.35}}, {"LIX", {30.33, -89.83}},  {"LKN", {40.87, -115.72}},
    {"LMN", {36.68, -97.47}},  {"LZK", {34.84, -92.25}},  {"MCG", {62.95, -155.61}},
    {"MFL", {25.75, -80.37}},  {"MHX", {34.77, -76.87}},  {"MPX", {44.85, -93.57}},
    {"OAX", {41.32, -96.37}},  {"OKX", {40.87, -72.87}},  {"OME", {64.50, -165.44}},
    {"OTX", {47.68, -117.63}}, {"OTZ", {66.87, -162.64}}, {"PSR", {33.43, -112.02}},
    {"REV", {39.57, -119.80}}, {"RNK", {37.20, -80.40}},  {"SJU", {18.43, -66.00}},
    {"SNP", {57.15, -170.22}}, {"SYA", {52.72, 174.12}},  {"TBW", {27.70, -82.40}},
    {"TFX", {47.47, -111.38}}, {"TWC", {32.23, -110.96}}, {"UNR", {44.07, -103.21}},
    {"VEF", {36.05, -115.18}}, {"YAK", {59.52, -139.67}},
};

wk_place wk_launch_site(const char *code)
{
    const size_t length = strlen(code);
    for (int i = 0; i < WK_COUNT(sites); i++)
        if (strcmp(code + (length == 4 && *code == 'K'), sites[i].code) == 0)
            return sites[i].place;
    /* Canada's codes lack their C, and start with W or Y. */
    char canadian[5] = "C";
    if (length == 3 && strchr("WY", *code))
        memcpy(canadian + 1, code, 4);
    wk_station station;
    return wk_find_typed_station(code, &station) || wk_find_station(canadian, &station)
               ? station.place
               : (wk_place){NAN, NAN};
}
