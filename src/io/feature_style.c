/* The words are OpenStreetMap's, which its extracts and most other maps follow. Widths, heights and
 * colours are typical ones, chosen by eye. */
#include "io/feature_style.h"

#include "base/numbers.h"
#include "base/quantity.h"
#include "base/random.h"
#include "base/text.h"

#include <string.h>

/* Other maps put the same words under these keys. */
#define CLASS_KEYS "fclass class subtype type kind category featurecla"

#define STOREY_M 3.0
#define LANE_M 3.3
#define LARGEST_BARE_FOOTPRINT_M2 3000.0
#define ASPHALT 0x767472

typedef struct {
    const char *keys;
    const char *values; /* if they end in *, any value of those keys */
    const char *layers; /* parts of a layer's name that stand for it */
    wk_finish finish;
    uint32_t colour;
    double number; /* a line's width, an area's opacity or a label's rank; 0 hides it */
} rule;

/* clang-format off */
static const rule lines[] = {
    {"highway", "motorway trunk", "", WK_FINISH_MARKED, ASPHALT, 12.0},
    {"highway", "primary", "", WK_FINISH_MARKED, ASPHALT, 9.0},
    {"highway", "secondary tertiary", "", WK_FINISH_MARKED, ASPHALT, 7.0},
    {"highway", "service living_street", "", WK_FINISH_PAVED, ASPHALT, 3.5},
    {"highway", "track", "", WK_FINISH_PAVED, 0x968872, 3.0},
    {"highway", "path footway cycleway bridleway steps trail", "trail path", WK_FINISH_TINT, 0x968872, 1.5},
    {"highway railway", "proposed abandoned razed subway", "", .number = 0.0},
    {"highway", "residential unclassified road street *", "road street highway", WK_FINISH_PAVED, ASPHALT, 5.5},
    {"railway", "rail narrow_gauge light_rail tram *", "rail", WK_FINISH_PAVED, 0x62564c, 4.0},
    {"aeroway", "runway", "", WK_FINISH_MARKED, ASPHALT, 45.0},
    {"aeroway", "taxiway", "", WK_FINISH_PAVED, ASPHALT, 18.0},
    {"waterway", "river canal", "river", WK_FINISH_WATER, 0, 18.0},
    {"waterway", "stream ditch drain", "stream water", WK_FINISH_WATER, 0, 3.0},
    {"boundary route power barrier aerialway natural man_made waterway admin_level", "*", "", .number = 0.0},
};

static const rule areas[] = {
    {"natural landuse waterway", "water lake pond reservoir basin riverbank river dock", "water lake river", WK_FINISH_WATER, 0, 1.0},
    {"water", "*", "", WK_FINISH_WATER, 0, 1.0},
    {"leisure", "swimming_pool", "", WK_FINISH_OPEN, 0x58b0c8, 1.0},
    {"natural landuse", "wood forest", "wood forest", WK_FINISH_WOOD, 0, 1.0},
    {"natural", "glacier", "glacier", WK_FINISH_OPEN, 0xd8dee6, 0.95},
    {"natural", "beach sand dune", "", WK_FINISH_OPEN, 0xb4a282, 0.95},
    {"natural landuse", "bare_rock scree shingle quarry", "", WK_FINISH_OPEN, 0x767068, 0.85},
    {"natural landuse", "scrub heath wetland orchard vineyard", "", WK_FINISH_OPEN, 0x48522e, 0.7},
    {"landuse", "farmland farm allotments", "", WK_FINISH_OPEN, 0x787444, 0.7},
    {"leisure landuse", "park garden golf_course cemetery recreation_ground", "", WK_FINISH_TINT, 0x445c2a, 0.85},
    {"natural landuse leisure", "grass grassland meadow pitch", "", WK_FINISH_OPEN, 0x4c622e, 0.85},
    {"landuse", "residential farmyard", "", WK_FINISH_OPEN, 0x62645a, 0.6},
    {"landuse", "industrial commercial retail railway", "", WK_FINISH_PAVED, 0x7a7874, 0.8},
    {"amenity aeroway highway man_made", "parking apron runway pedestrian pier breakwater", "", WK_FINISH_PAVED, 0x7a7874, 1.0},
    {"boundary place natural landuse leisure amenity tourism aeroway man_made military admin_level", "*", "", .number = 0.0},
};

/* The first is for peaks. */
static const rule points[] = {
    {"natural", "peak volcano summit mountain hill", "peak summit", .number = 30.0},
    {"place", "city national_capital", "", .number = 75.0},
    {"place", "town", "", .number = 52.0},
    {"place", "village suburb island", "", .number = 30.0},
    {"place", "continent country state region county", "", .number = 0.0},
    {"place natural tourism historic", "hamlet neighbourhood locality *", "", .number = 8.0},
    {"amenity shop highway railway office craft leisure public_transport power man_made", "*", "", .number = 0.0},
};
/* clang-format on */

static const struct {
    const char *kinds;
    double height_m;
} buildings[] = {
    {"garage garages shed hut cabin carport roof kiosk greenhouse bungalow", 3.5},
    {"house detached semidetached_house terrace farm barn", 7.0},
    {"industrial warehouse retail hangar supermarket", 8.0},
    {"church cathedral mosque temple", 18.0},
};

static const uint32_t wall_colours[] = {0xbcb098, 0xc0baac, 0xb89c74, 0xb89884,
                                        0xa8a49c, 0xc4b89c, 0xac8864, 0xc4c0b8};
static const uint32_t tile_colours[] = {0x9a6246, 0xa46e50, 0x8c5a44, 0xa87c60};
static const uint32_t slab_colours[] = {0x848078, 0x948a7c, 0x706e6c, 0x987c68};

static bool names_layer(const char *layer, const char *parts)
{
    char list[64], *rest = list;
    snprintf(list, sizeof list, "%s", parts);
    for (const char *part; (part = strtok_r(NULL, " ", &rest));)
        if (strcasestr(layer, part))
            return true;
    return false;
}

static bool has_listed_tag(const wk_tags *tags, const char *keys, const char *values)
{
    for (int i = 0; i < tags->count; i++)
        if (wk_is_listed(tags->keys[i], keys) && wk_is_listed(tags->values[i], values))
            return true;
    return false;
}

/* By its own keys, else by a class, else by its layer's name; NULL for none. */
static const rule *find_rule(const wk_feature_facts *facts, const rule *rules, int count)
{
    for (const rule *r = rules; r < rules + count; r++)
        if (strchr(r->values, '*') ? wk_tag(facts->tags, r->keys) != NULL
                                   : has_listed_tag(facts->tags, r->keys, r->values))
            return r;
    for (const rule *r = rules; r < rules + count; r++)
        if (has_listed_tag(facts->tags, CLASS_KEYS, r->values))
            return r;
    for (const rule *r = rules; r < rules + count; r++)
        if (names_layer(facts->layer, r->layers))
            return r;
    return NULL;
}

/* False, with *colour unchanged, unless there is one like #2a64c8 or #26c. */
static bool read_colour(const wk_tags *tags, const char *keys, uint32_t *colour)
{
    const char *text = wk_tag(tags, keys);
    char doubled[8];
    if (text && *text == '#' && strlen(text) == 4) {
        for (int i = 0; i < 7; i++)
            doubled[i] = text[(i + 1) / 2];
        doubled[7] = '\0';
        text = doubled;
    }
    double value;
    if (!text || wk_parse_colour("", text, &value, NULL) != WK_OK)
        return false;
    *colour = (uint32_t)value;
    return true;
}

static bool style_label(const wk_feature_facts *facts, wk_feature_style *style)
{
    const rule *r = find_rule(facts, points, WK_COUNT(points));
    const double height_m = wk_tag_number(facts->tags, "ele elevation", -500.0, 9000.0);
    const double people = wk_tag_number(facts->tags, "population pop_max", 1.0, 1e8);
    wk_feature_look *look = &style->look;
    look->kind = WK_FEATURE_LABEL;
    look->name = wk_tag(facts->tags, "name name:en name_en label title");
    look->is_peak = r == points;
    look->rank = (r ? r->number : 52.0) + log10(wk_given_or(people, 1.0));
    if (look->is_peak && !isnan(height_m)) {
        look->rank += height_m / 200.0;
        snprintf(style->detail, sizeof style->detail, "%.0f m", height_m);
        look->detail = style->detail;
    }
    return look->name && (!r || r->number > 0.0);
}

static bool style_line(const wk_feature_facts *facts, wk_feature_style *style)
{
    static const rule plain = {.finish = WK_FINISH_PAVED, .colour = ASPHALT, .number = 6.0};
    const rule *r = find_rule(facts, lines, WK_COUNT(lines));
    style->is_kind_assumed = !r;
    r = r ? r : &plain;
    const double lanes = wk_tag_number(facts->tags, "lanes", 1.0, 20.0);
    style->look = (wk_feature_look){
        WK_FEATURE_LINE, r->finish, r->colour, 1.0,
        .width_m = wk_given_or(wk_tag_number(facts->tags, "width width_m", 0.1, 2000.0),
                               wk_given_or(1.0 + LANE_M * lanes, r->number))};
    if (read_colour(facts->tags, r->finish == WK_FINISH_WATER ? "stroke" : "stroke colour color",
                    &style->look.colour))
        style->look.finish = WK_FINISH_PAVED;
    const char *tunnel = wk_tag(facts->tags, "tunnel");
    return r->number > 0.0 && (!tunnel || strcmp(tunnel, "0") == 0);
}

/* Larger footprints are taller, up to the size of a hall. */
static double usual_height_m(const wk_feature_facts *facts, uint64_t *chance)
{
    for (int i = 0; i < WK_COUNT(buildings); i++)
        if (has_listed_tag(facts->tags, "building " CLASS_KEYS, buildings[i].kinds))
            return buildings[i].height_m;
    const double storeys = facts->area_m2 > 4000.0 ? 5.0 : fmin(0.24 * sqrt(facts->area_m2), 8.0);
    return 0.5 + STOREY_M * fmax(round(storeys * (0.7 + 0.7 * wk_random(chance))), 1.0);
}

static double stated_height_m(const wk_tags *tags)
{
    const char *const levels =
        "building:levels building_levels building_l levels num_floors floors storeys";
    return wk_given_or(
        wk_tag_number(tags, "height building:height height_m render_height", 0.5, 1000.0),
        STOREY_M * wk_tag_number(tags, levels, 0.5, 200.0));
}

static void style_building(const wk_feature_facts *facts, wk_feature_style *style)
{
    uint64_t chance = facts->seed;
    wk_feature_look *look = &style->look;
    look->kind = WK_FEATURE_BUILDING;
    look->height_m = stated_height_m(facts->tags);
    style->is_height_assumed = isnan(look->height_m);
    if (style->is_height_assumed)
        look->height_m = usual_height_m(facts, &chance);
    const char *roof = wk_tag(facts->tags, "roof:shape roof_shape");
    look->is_roof_pitched =
        roof ? !wk_is_listed(roof, "flat")
             : look->height_m < 12.0 + 16.0 * wk_random(&chance) && facts->area_m2 < 2500.0;
    look->colour = wall_colours[wk_random_bits(&chance) % WK_COUNT(wall_colours)];
    look->roof_colour =
        (look->is_roof_pitched ? tile_colours : slab_colours)[wk_random_bits(&chance) % 4];
    read_colour(facts->tags, "building:colour facade_color colour color fill", &look->colour);
    read_colour(facts->tags, "roof:colour roof_color colour color fill", &look->roof_colour);
}

static bool style_area(const wk_feature_facts *facts, wk_feature_style *style)
{
    static const rule plain = {.finish = WK_FINISH_TINT, .colour = 0xa09878, .number = 0.5};
    const wk_tags *tags = facts->tags;
    const rule *r = find_rule(facts, areas, WK_COUNT(areas));
    uint32_t fill;
    const bool is_filled = read_colour(tags, "fill colour color", &fill);
    const bool is_building =
        wk_tag(tags, "building building:part") || names_layer(facts->layer, "building") ||
        has_listed_tag(tags, CLASS_KEYS, "building") || (!r && !isnan(stated_height_m(tags)));
    style->is_kind_assumed = !r && !is_building && !is_filled;
    if (is_building || (style->is_kind_assumed && facts->area_m2 < LARGEST_BARE_FOOTPRINT_M2)) {
        style_building(facts, style);
        return !has_listed_tag(tags, "location", "underground");
    }
    r = r ? r : &plain;
    style->look = (wk_feature_look){WK_FEATURE_AREA, r->finish, r->colour, .opacity = r->number};
    if (is_filled)
        style->look = (wk_feature_look){
            WK_FEATURE_AREA, WK_FINISH_OPEN, fill,
            .opacity = wk_given_or(wk_tag_number(tags, "fill-opacity", 0.0, 1.0), 1.0)};
    return style->look.opacity > 0.0;
}

bool wk_style_feature(const wk_feature_facts *facts, wk_feature_style *style)
{
    *style = (wk_feature_style){0};
    const bool is_seen = facts->dimension == 0   ? style_label(facts, style)
                         : facts->dimension == 1 ? style_line(facts, style)
                                                 : style_area(facts, style);
    /* OpenStreetMap holds much that is not to be seen, so nothing is guessed of its own features.
     */
    return is_seen && !(style->is_kind_assumed && wk_tag(facts->tags, "osm_id osm_way_id"));
}
