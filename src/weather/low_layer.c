/* What lies or streams along the ground: blown snow and dust, and fog that leaves the station
 * clear. */
#include "base/numbers.h"
#include "weather/rules.h"

/* The first that is reported is drawn. Drifting and shallow mean under 2 m (WMO code table 4678).
 */
static const struct {
    wk_low_kind kind;
    unsigned here, nearby;
    const char *name;
    double depth_m;
    double visibility_m; /* within it, where the report's does not tell */
    double share;        /* of the station's extinction, at most */
} kinds[] = {
    {WK_BLOWING_SNOW, WK_WX_BLOWING_SNOW, WK_WX_BLOWING_SNOW, "blowing snow", 30, 600, 0.8},
    {WK_BLOWING_DUST, WK_WX_BLOWING_DUST, WK_WX_DUST, "blowing dust", 60, 1500, 0.5},
    {WK_FOG_BANK, WK_WX_FOG_BANK, WK_WX_FOG, "fog bank", 70, 250, 0},
    {WK_FOG_PATCHES, WK_WX_FOG_PATCHES, WK_WX_FOG_PATCHES, "fog patches", 18, 300, 0},
    {WK_SHALLOW_FOG, WK_WX_SHALLOW_FOG, WK_WX_SHALLOW_FOG, "shallow fog", 1.6, 150, 0},
    {WK_DRIFTING_SNOW, WK_WX_DRIFTING_SNOW, 0, "drifting snow", 0.7, 60, 0},
    {WK_DRIFTING_DUST, WK_WX_DRIFTING_DUST, WK_WX_DRIFTING_DUST, "drifting dust", 0.7, 100, 0},
};

const char *wk_low_kind_name(wk_low_kind kind)
{
    for (int i = 0; i < WK_COUNT(kinds); i++)
        if (kinds[i].kind == kind)
            return kinds[i].name;
    return kind == WK_LOW_NONE ? "none" : "unknown";
}

wk_low_layer wk_infer_low_layer(const wk_metar *metar, double spare_per_m, wk_note_list *assumed)
{
    for (int i = 0; i < WK_COUNT(kinds); i++) {
        const bool is_here = metar->weather & kinds[i].here;
        if (!is_here && !(metar->weather_nearby & kinds[i].nearby))
            continue;
        wk_low_layer low = {kinds[i].kind, kinds[i].depth_m,
                            WK_VISIBILITY_DEPTH / kinds[i].visibility_m,
                            .is_at_eye = is_here && kinds[i].share > 0};
        if (low.is_at_eye)
            low.extinction_per_m = kinds[i].share * spare_per_m;
        wk_note(assumed, "depth of the %s: %g m, as is typical", kinds[i].name, low.depth_m);
        return low;
    }
    return (wk_low_layer){.kind = WK_LOW_NONE};
}
