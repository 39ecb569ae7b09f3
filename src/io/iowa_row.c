/* The columns are in Fahrenheit, knots, statute miles and feet, and M is a missing value. */
#include "io/iowa_row.h"

#include "base/quantity.h"
#include "weather/metar.h"

#include <cpl_string.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APPEND(report, ...)                                                                        \
    snprintf((report) + strlen(report), WK_MAX_REPORT - strlen(report), __VA_ARGS__)

static const char *cell(char **header, char **row, const char *name)
{
    return CSLGetField(row, CSLFindString(header, name));
}

/* NaN unless it is within a limit, so that it may become an integer. */
static double number(char **header, char **row, const char *name, double most)
{
    double value;
    return wk_scan_number(cell(header, row, name), &value) && fabs(value) <= most ? value : NAN;
}

static void append_visibility(char *report, double miles)
{
    const int sixteenths = (int)lround(16 * miles);
    if (sixteenths % 16 == 0 || miles >= 10)
        APPEND(report, " %dSM", (sixteenths + 8) / 16);
    else if (sixteenths < 16)
        APPEND(report, " %d/16SM", sixteenths);
    else
        APPEND(report, " %d %d/16SM", sixteenths / 16, sixteenths % 16);
}

static void append_sky(char **header, char **row, char *report)
{
    for (int layer = 1; layer <= 4; layer++) {
        const char name[] = {'s', 'k', 'y', 'c', (char)('0' + layer), '\0'};
        const char level[] = {'s', 'k', 'y', 'l', (char)('0' + layer), '\0'};
        const char *amount = cell(header, row, name);
        const double height_ft = number(header, row, level, 99900);
        if (wk_matches(amount, "(CLR|SKC|NSC|NCD)"))
            APPEND(report, " %s", amount);
        else if (wk_matches(amount, "(FEW|SCT|BKN|OVC|VV)") && height_ft >= 0)
            APPEND(report, " %s%03ld", amount, lround(height_ft / 100));
        else if (wk_matches(amount, "(FEW|SCT|BKN|OVC|VV)"))
            APPEND(report, " %s///", amount);
    }
}

static void append_celsius(char *report, double fahrenheit)
{
    const int degrees_c = (int)lround((fahrenheit - 32) / 1.8);
    APPEND(report, "%s%02d", degrees_c < 0 ? "M" : "", abs(degrees_c));
}

void wk_iowa_report(char **header, char **row, char report[WK_MAX_REPORT])
{
    for (char **text = row; *text; text++)
        for (char *c = *text; *c; c++)
            *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    const char *station = cell(header, row, "station"), *valid = cell(header, row, "valid");
    *report = '\0';
    if (!wk_matches(station, "&&&(&|)"))
        return;
    APPEND(report, "%s%s", station[3] ? "" : "K", station);
    if (strlen(valid) >= 16)
        APPEND(report, " %.2s%.2s%.2sZ", valid + 8, valid + 11, valid + 14);
    const double from_deg = number(header, row, "drct", 360), kt = number(header, row, "sknt", 250);
    if (kt >= 0 && from_deg >= 0)
        APPEND(report, " %03ld%02ldKT", lround(from_deg), lround(kt));
    else if (kt >= 0)
        APPEND(report, " VRB%02ldKT", lround(kt));
    if (number(header, row, "vsby", 200) >= 0)
        append_visibility(report, number(header, row, "vsby", 200));
    if (strcmp(cell(header, row, "wxcodes"), "NULL") != 0)
        APPEND(report, " %.60s", cell(header, row, "wxcodes"));
    append_sky(header, row, report);
    if (isnan(number(header, row, "tmpf", 140)))
        return;
    APPEND(report, " ");
    append_celsius(report, number(header, row, "tmpf", 140));
    APPEND(report, "/");
    if (!isnan(number(header, row, "dwpf", 140)))
        append_celsius(report, number(header, row, "dwpf", 140));
}
