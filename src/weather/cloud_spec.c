/* The --cloud option: KIND[:key=value,...]. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "weather/genera.h"
#include "weather/rules.h"

#include <stdio.h>
#include <string.h>

#define MAX_SPEC 256
#define MIN_ALTITUDE_M (-500.0)
#define MAX_ALTITUDE_M 25000.0
#define MIN_DEPTH_M 10.0

enum {
    BASE,
    TOP,
    COVER,
    OPTICAL_DEPTH,
    KEY_COUNT
};

static wk_status parse_kind(const char *text, wk_genus *genus, wk_error *err)
{
    const char *names[WK_GENUS_COUNT], *rest = text;
    const wk_word word = wk_next_word(&rest);
    for (int i = 0; i < WK_GENUS_COUNT; i++) {
        names[i] = wk_genus_name(i);
        if (strcmp(word.text, wk_genus_traits_of(i)->code) == 0 && !rest[strspn(rest, " ")])
            text = names[i];
    }
    int index;
    WK_TRY(wk_parse_choice("cloud", text, names, WK_GENUS_COUNT, &index, err));
    *genus = (wk_genus)index;
    return WK_OK;
}

static wk_status parse_setting(char *text, double values[KEY_COUNT], wk_error *err)
{
    static const char *const keys[KEY_COUNT] = {"base", "top", "cover", "optical-depth"};
    static const struct {
        wk_dimension dimension;
        double low, high;
    } ranges[KEY_COUNT] = {
        {WK_LENGTH, MIN_ALTITUDE_M, MAX_ALTITUDE_M - MIN_DEPTH_M},
        {WK_LENGTH, MIN_ALTITUDE_M + MIN_DEPTH_M, MAX_ALTITUDE_M},
        {WK_FRACTION, 0, 1},
        {WK_NUMBER, 0.125, 2000}, /* cover counts only what is deeper than 0.1 */
    };
    char *equals = strchr(text, '=');
    if (!equals)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud has %.80s; expected key=value, as in cover=0.4",
                       text);
    *equals = '\0';
    for (char *c = text; (c = strchr(c, '_'));)
        *c = '-';
    int key;
    WK_TRY(wk_parse_choice("cloud key", text, keys, KEY_COUNT, &key, err));
    if (!isnan(values[key]))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud has %s twice; expected it once", keys[key]);
    char what[32];
    snprintf(what, sizeof what, "cloud %s", keys[key]);
    return wk_parse_quantity(what, equals + 1, ranges[key].dimension, ranges[key].low,
                             ranges[key].high, &values[key], err);
}

wk_status wk_cloud_spec_parse(const char *text, wk_cloud_spec *spec, wk_error *err)
{
    char copy[MAX_SPEC], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= MAX_SPEC)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "cloud is %.40s...; expected under %d characters",
                       text, MAX_SPEC);
    wk_genus genus;
    WK_TRY(parse_kind(strsep(&rest, ":"), &genus, err));
    double values[KEY_COUNT] = {NAN, NAN, NAN, NAN};
    for (char *setting; (setting = strsep(&rest, ","));)
        if (*wk_skip_blanks(setting))
            WK_TRY(parse_setting(setting, values, err));

    if (values[TOP] < values[BASE] + MIN_DEPTH_M)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud top is %.0f m; expected at least %.0f m above its base of %.0f m",
                       values[TOP], MIN_DEPTH_M, values[BASE]);
    if (genus == WK_FOG && values[COVER] < 1)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "cloud is %s; expected no cover, as fog is unbroken (stratus can have gaps)",
                       text);
    *spec = (wk_cloud_spec){genus, values[BASE], values[TOP], values[COVER], values[OPTICAL_DEPTH]};
    return WK_OK;
}

/* Under a given top, a cloud is as deep as is typical, or reaches down to its typical height if
 * that is nearer. Fog always reaches the ground. */
static double typical_base_m(const wk_cloud_spec *spec, double surface_m)
{
    const wk_genus_traits *traits = wk_genus_traits_of(spec->genus);
    const double usual_m = surface_m + traits->height_m, hanging_m = spec->top_m - traits->depth_m;
    if (spec->top_m < usual_m + MIN_DEPTH_M)
        return spec->top_m - fmin(traits->depth_m, 1000);
    return spec->genus == WK_FOG ? usual_m : fmax(usual_m, hanging_m);
}

wk_layer wk_cloud_spec_layer(const wk_cloud_spec *spec, double surface_m, wk_note_list *assumed)
{
    const wk_genus_traits *traits = wk_genus_traits_of(spec->genus);
    wk_layer layer = {spec->genus, spec->cover, spec->base_m, spec->top_m, spec->optical_depth};
    const bool is_left_out[KEY_COUNT] = {isnan(layer.base_m), isnan(layer.top_m),
                                         isnan(layer.cover), isnan(layer.optical_depth)};
    if (is_left_out[BASE])
        layer.base_m = typical_base_m(spec, surface_m);
    if (is_left_out[TOP])
        layer.top_m = fmin(layer.base_m + traits->depth_m, MAX_ALTITUDE_M);
    if (is_left_out[COVER])
        layer.cover = traits->cover;
    if (is_left_out[OPTICAL_DEPTH])
        layer.optical_depth = wk_typical_optical_depth(spec->genus, layer.top_m - layer.base_m);

    static const char *const names[KEY_COUNT] = {"base", "top", "cover", "optical depth"};
    char list[64] = "";
    for (int key = 0; key < KEY_COUNT; key++) {
        const size_t used = strlen(list);
        if (is_left_out[key])
            snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", names[key]);
    }
    if (*list)
        wk_note(assumed, "%s of the added %s: typical for its kind", list, traits->name);
    return layer;
}
