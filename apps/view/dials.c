#include "dials.h"

#include <ctype.h>

#define MINUTE_S 60.0

static const cloud_model models[] = {
    {"Ellipsoids", "ellipsoids", false},
    {"Sheet", "sheet", false},
    {"Boxes", "boxes", false},
    {"Automaton", "automaton", true},
    {"Lattice", "lattice", true},
    {"Lattice cells", "lattice:preset=stratocumulus", true},
    {"Lattice storm", "lattice:preset=cumulonimbus", true},
};

static const char *const lightings[] = {[WK_LIGHTING_SINGLE] = "Single",
                                        [WK_LIGHTING_FORWARD] = "Forward",
                                        [WK_LIGHTING_MULTIPLE] = "Multiple",
                                        [WK_LIGHTING_PATH] = "Path traced"};

static const double speeds[] = {0, 1, 3, 10, 30, 60, 120, 300, 600, 1200, 3600};
static const double winds_m_s[] = {0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 21, 25, 30, 40};
static const double rains_mm_h[] = {0, 0.2, 0.5, 1, 2, 3, 5, 8, 12, 20, 30, 50, 80};

/* A slider has either stops, evenly spaced along it, or an end and a step. */
static const struct {
    const char *name;
    const double *stops;
    int stop_count;
    double end, step;
} dials[DIAL_COUNT] = {
    [DIAL_TIME] = {.name = "Time"},
    [DIAL_SPEED] = {.name = "Time-lapse", .stops = speeds, .stop_count = COUNT(speeds)},
    [DIAL_WEATHER] = {.name = "Weather"},
    [DIAL_COVER] = {.name = "Cover", .end = 1.0, .step = 0.05},
    [DIAL_WIND_SPEED] = {.name = "Wind", .stops = winds_m_s, .stop_count = COUNT(winds_m_s)},
    [DIAL_WIND_FROM] = {.name = "Wind from", .end = 360.0, .step = 15.0},
    [DIAL_RAIN] = {.name = "Rain", .stops = rains_mm_h, .stop_count = COUNT(rains_mm_h)},
    [DIAL_MODEL] = {.name = "Clouds"},
    [DIAL_LIGHTING] = {.name = "Lighting"},
};

const cloud_model *cloud_model_at(int choice)
{
    return &models[choice - 1];
}

const char *dial_name(const readings *r, dial d)
{
    return d == DIAL_TIME && r->is_forecast ? "Forecast" : dials[d].name;
}

int dial_choice_count(dial d)
{
    int presets = 0;
    while (d == DIAL_WEATHER && wk_preset_name(presets))
        presets++;
    return d == DIAL_WEATHER    ? 1 + presets
           : d == DIAL_MODEL    ? 1 + COUNT(models)
           : d == DIAL_LIGHTING ? COUNT(lightings)
                                : 0;
}

static phrase time_phrase(const readings *r, double time_s)
{
    const time_t local = (time_t)floor(time_s + r->zone_s + 1e-3);
    const int ahead_min = (int)(fabs(r->zone_s) / MINUTE_S);
    struct tm date;
    char clock[32], zone[24] = "";
    strftime(clock, sizeof clock, "%-d %b %H:%M", gmtime_r(&local, &date));
    if (ahead_min)
        WRITE(zone, ahead_min % 60 ? "%s%d:%02d" : "%s%d", r->zone_s > 0.0 ? "+" : "−",
              ahead_min / 60, ahead_min % 60);
    phrase said;
    WRITE(said.text, "%s UTC%s", clock, zone);
    return said;
}

static phrase preset_phrase(int choice)
{
    phrase said;
    WRITE(said.text, "%s", wk_preset_name(choice - 1));
    for (char *c = said.text; (c = strchr(c, '-'));)
        *c = ' ';
    *said.text = (char)toupper(*said.text);
    return said;
}

phrase dial_phrase(const readings *r, dial d, double value)
{
    static const char *const points[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    const int choice = dial_choice_count(d) ? (int)value : 0;
    phrase said = {""};
    switch (d) {
    case DIAL_TIME:
        return time_phrase(r, value);
    case DIAL_SPEED:
        WRITE(said.text, value > 0.0 ? "%.6g×" : "Held", value);
        break;
    case DIAL_WEATHER:
        WRITE(said.text, "%s", choice ? preset_phrase(choice).text : "As given");
        break;
    case DIAL_COVER:
        WRITE(said.text, "%.0f%%", 100.0 * value);
        break;
    case DIAL_WIND_SPEED:
        WRITE(said.text, value >= 0.5 ? "%.0f m/s" : "Calm", value);
        break;
    case DIAL_WIND_FROM:
        WRITE(said.text, "%s, %.0f°", points[lround(compass_deg(value) / 45.0) % 8], value);
        break;
    case DIAL_RAIN:
        WRITE(said.text, value < 0.05 ? "None" : value < 10.0 ? "%.1f mm/h" : "%.0f mm/h", value);
        break;
    case DIAL_MODEL:
        WRITE(said.text, "%s",
              choice                ? cloud_model_at(choice)->name
              : r->has_given_clouds ? "As given"
                                    : "The weather’s");
        break;
    default:
        WRITE(said.text, "%s", lightings[choice]);
    }
    return said;
}

/* Counted in steps or stops from the slider's start, and between them. */
static double position_of(dial d, double value)
{
    const double *stops = dials[d].stops;
    if (!stops)
        return value / dials[d].step;
    int i = 0;
    while (i < dials[d].stop_count - 2 && stops[i + 1] <= value)
        i++;
    return i + (value - stops[i]) / (stops[i + 1] - stops[i]);
}

static double last_position(dial d)
{
    return dials[d].stops ? dials[d].stop_count - 1 : round(dials[d].end / dials[d].step);
}

static double value_of(dial d, double position)
{
    position = clamp(position, 0.0, last_position(d));
    return dials[d].stops ? dials[d].stops[(int)position] : position * dials[d].step;
}

double dial_share(const readings *r, dial d)
{
    const double value = r->values[d];
    return clamp(d == DIAL_TIME ? (value - r->first_s) / (r->last_s - r->first_s)
                                : position_of(d, value) / last_position(d),
                 0.0, 1.0);
}

double dial_value_at(const readings *r, dial d, double share)
{
    if (d != DIAL_TIME)
        return value_of(d, round(share * last_position(d)));
    const double time_s = r->first_s + share * (r->last_s - r->first_s);
    return clamp(MINUTE_S * round(time_s / MINUTE_S), r->first_s, r->last_s);
}

/* The next whole number that way. One that is only just ahead would seem to be no change. */
static double next_whole(double position, int direction)
{
    return direction > 0 ? floor(position + 0.1) + 1.0 : ceil(position - 0.1) - 1.0;
}

double dial_stepped(const readings *r, dial d, int direction)
{
    const double value = r->values[d];
    const int choices = dial_choice_count(d);
    if (choices)
        return ((int)value + direction + choices) % choices;
    if (d == DIAL_TIME) {
        const double step_s = (r->last_s - r->first_s > 2 * 86400.0 ? 60.0 : 15.0) * MINUTE_S;
        const double time_s = step_s * next_whole(value / step_s, direction);
        return r->is_forecast ? clamp(time_s, r->first_s, r->last_s) : time_s;
    }
    const double position = next_whole(position_of(d, value), direction);
    return d == DIAL_WIND_FROM ? compass_deg(position * dials[d].step) : value_of(d, position);
}
