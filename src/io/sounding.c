#include "io/sounding.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/quantity.h"
#include "base/room.h"
#include "base/timestamp.h"
#include "forecast/column_series.h"
#include "io/sounding_sites.h"
#include "io/sounding_table.h"
#include "weather/words.h"

#include <stdio.h>
#include <string.h>

#define MOST_LINE 512
#define MOST_ROWS 100000
#define NO_BREAK_SPACE "\xC2\xA0" /* in a table copied from a browser */
#define HOLD_S (6 * 3600.0)       /* half of the time to the next launch */

typedef struct ascent {
    wk_place place;
    double time_s;
    int row_count;
} ascent;

typedef struct reader {
    const char *name;
    wk_sonde_heading heading;
    ascent ascent;
    wk_room rows;
    char station[40];
    int count, undated_count;
    wk_column_series *series;
    wk_notes *notes;
} reader;

static const ascent no_ascent = {{NAN, NAN}, NAN, 0};

/* Copies the next line, and moves past it. False at the end. */
static bool next_line(const char **text, char line[MOST_LINE])
{
    if (!**text)
        return false;
    const char *end = *text + strcspn(*text, "\r\n");
    int length = 0;
    for (const char *c = *text; c < end && length < MOST_LINE - 1; c++) {
        if (strncmp(c, NO_BREAK_SPACE, 2) == 0) {
            line[length++] = ' ';
            c++;
        } else {
            line[length++] = *c;
        }
    }
    line[length] = '\0';
    *text = end + (end[0] == '\r' && end[1] == '\n') + (*end != '\0');
    return true;
}

bool wk_is_sounding(const wk_weather_file *file)
{
    if (strstr(file->bytes, "%RAW%") || strstr(file->bytes, "SNPARM") ||
        strstr(file->bytes, "University of Wyoming"))
        return true;
    const char *text = file->bytes;
    char line[MOST_LINE];
    wk_sonde_heading heading;
    for (int i = 0; i < 200 && next_line(&text, line); i++)
        if (wk_sonde_read_heading(line, &heading))
            return true;
    return false;
}

static wk_status finish_ascent(reader *r, wk_error *err)
{
    const ascent done = r->ascent;
    if (done.row_count == 0)
        return WK_OK;
    r->ascent = no_ascent;
    wk_column column;
    wk_sonde_column(r->rows.items, done.row_count, &column);
    int humid_count = 0;
    double top_pa = 0;
    for (int i = 0; i < column.level_count; i++) {
        humid_count += !isnan(column.levels[i].humidity);
        top_pa = isnan(column.levels[i].humidity) ? top_pa : column.levels[i].pressure_pa;
    }
    if (humid_count == 0)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s has no dewpoint above the ground; expected some, to find cloud by",
                       r->name);
    if (top_pa > 35e3)
        wk_note(&r->notes->warnings,
                "%s has no humidity above %.0f hPa, so no cloud is drawn there", r->name,
                top_pa / 100);
    r->count++;
    r->undated_count += isnan(done.time_s);
    if (r->count > 1 && r->undated_count > 0)
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "%s: a sounding has no date, so it cannot join others; expected it alone, or "
            "with its title",
            r->name);
    return wk_column_series_add(r->series, done.place, done.time_s, &column, err);
}

/* 140616/1900. Soundings began in the 1940s. */
static double short_time_s(const char *text)
{
    if (!wk_matches(text, "######/####"))
        return NAN;
    const int year = (int)wk_digits(text, 2);
    return wk_midnight_s(year + (year < 45 ? 2000 : 1900), (int)wk_digits(text + 2, 2),
                         (int)wk_digits(text + 4, 2)) +
           3600 * wk_digits(text + 7, 2) + 60 * wk_digits(text + 9, 2);
}

/* "at 12Z 22 Dec 2018", or "at 12 UTC 22 Dec 2018". */
static double titled_time_s(const char *text)
{
    static const char months[] = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC";
    const wk_word hour = wk_next_word(&text);
    wk_word day = wk_next_word(&text);
    if (strcmp(day.text, "UTC") == 0)
        day = wk_next_word(&text);
    const wk_word month = wk_next_word(&text), year = wk_next_word(&text);
    const char *found = wk_matches(month.text, "@@@") ? strstr(months, month.text) : NULL;
    if (!found || !wk_matches(hour.text, "##(Z|)") || !wk_matches(day.text, "(#|##)") ||
        !wk_matches(year.text, "(19|20|21)##"))
        return NAN;
    return wk_midnight_s((int)wk_digits(year.text, 4), (int)(found - months) / 4 + 1,
                         (int)wk_digits(day.text, (int)strlen(day.text))) +
           3600 * wk_digits(hour.text, 2);
}

/* Wyoming's "72357 OUN Norman Observations at ..." or "Observations for Station 72357 at ...". */
static double read_wyoming_title(const char *line, reader *r, wk_place *place)
{
    const char *word = strcasestr(line, "Observations "),
               *at = word ? strcasestr(word, " at ") : NULL;
    const double time_s = at ? titled_time_s(at + 4) : NAN;
    if (!at || isnan(time_s))
        return NAN;
    const char *start = wk_skip_blanks(line), *number = strcasestr(word, "Station ");
    if (number && number + 8 < at)
        snprintf(r->station, sizeof r->station, "%.*s", (int)(at - number - 8), number + 8);
    else if (start < word)
        snprintf(r->station, sizeof r->station, "%.*s", (int)(word - start - 1), start);
    if (wk_matches(wk_next_word(&start).text, "#####"))
        *place = wk_launch_site(wk_next_word(&start).text);
    return time_s;
}

/* The SPC's " OAX   140616/1900", perhaps with "41.32,-96.37". */
static double read_spc_title(const char *line, reader *r, wk_place *place)
{
    const wk_word station = wk_next_word(&line), time = wk_next_word(&line);
    const double time_s = short_time_s(time.text);
    if (isnan(time_s))
        return NAN;
    snprintf(r->station, sizeof r->station, "%s", station.text);
    *place = wk_launch_site(station.text);
    wk_place stated;
    line = wk_scan_number(wk_skip_blanks(line), &stated.lat_deg);
    if (line && wk_scan_number(line + strspn(line, ", "), &stated.lon_deg) &&
        fabs(stated.lat_deg) <= 90 && fabs(stated.lon_deg) <= 360)
        *place = stated;
    return time_s;
}

/* Empty if the line has no such label. */
static const char *after_label(const char *line, const char *label)
{
    const char *found = strcasestr(line, label);
    return found ? wk_skip_blanks(found + strlen(label)) : "";
}

static void read_labelled(const char *line, const char *label, double most, double *value)
{
    double number;
    if (wk_scan_number(after_label(line, label), &number) && fabs(number) <= most)
        *value = number;
}

static wk_status add_row(reader *r, const wk_sonde_row *row, wk_error *err)
{
    const double *values = row->values;
    /* Levels under the ground have only a height. */
    if (!(values[WK_SONDE_PRESSURE_HPA] > 0) || isnan(values[WK_SONDE_TEMPERATURE_C]))
        return WK_OK;
    /* A flight takes two hours, so a later time is another's. */
    if (fabs(values[WK_SONDE_TIME_S] - r->ascent.time_s) > 2.9 * 3600)
        WK_TRY(finish_ascent(r, err));
    ascent *a = &r->ascent;
    a->time_s = wk_given_or(a->time_s, values[WK_SONDE_TIME_S]);
    a->place.lat_deg = wk_given_or(a->place.lat_deg, values[WK_SONDE_LAT_DEG]);
    a->place.lon_deg = wk_given_or(a->place.lon_deg, values[WK_SONDE_LON_DEG]);
    if (a->row_count == MOST_ROWS)
        return WK_FAIL(err, WK_ERR_INPUT, "%s has too long a sounding; expected at most %d rows",
                       r->name, MOST_ROWS);
    wk_sonde_row *rows = wk_room_for(&r->rows, a->row_count + 1, sizeof *rows);
    if (!rows)
        return WK_FAIL_MEMORY(err);
    rows[a->row_count++] = *row;
    return WK_OK;
}

static wk_status read_line(reader *r, const char *line, int number, bool is_ended, wk_error *err)
{
    wk_place place = no_ascent.place;
    const double time_s =
        wk_given_or(read_wyoming_title(line, r, &place), read_spc_title(line, r, &place));
    if (!isnan(time_s)) {
        WK_TRY(finish_ascent(r, err));
        r->ascent = (ascent){place, time_s, 0};
        return WK_OK;
    }
    if (wk_sonde_read_heading(line, &r->heading))
        return finish_ascent(r, err);
    if (strstr(line, "%RAW%") && r->heading.count == 0)
        wk_sonde_read_heading("LEVEL,HGHT,TEMP,DWPT,WDIR,WSPD", &r->heading);
    /* What follows a table has numbers too. */
    if (strstr(line, "%END%") || strstr(line, "Station information"))
        r->heading.count = 0;
    read_labelled(line, "latitude:", 90, &r->ascent.place.lat_deg);
    read_labelled(line, "longitude:", 360, &r->ascent.place.lon_deg);
    const char *stamp = after_label(line, "Observation time:");
    r->ascent.time_s = wk_given_or(r->ascent.time_s, short_time_s(wk_next_word(&stamp).text));
    if (r->heading.count == 0)
        return WK_OK;
    char where[200];
    snprintf(where, sizeof where, "%.180s:%d", r->name, number);
    wk_sonde_row row;
    WK_TRY(wk_sonde_read_row(where, line, &r->heading, &row, err));
    if (row.is_short && !is_ended)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s: the file is cut short; expected %d values in the row", where,
                       r->heading.count);
    return add_row(r, &row, err);
}

static wk_status read_file(reader *r, const wk_weather_file *file, wk_error *err)
{
    if (strstr(file->bytes, "SNPARM"))
        return WK_FAIL(
            err, WK_ERR_INPUT,
            "%s is a BUFKIT or GEMPAK file; expected a sounding as Wyoming or the SPC saves it",
            file->name);
    r->name = file->name;
    r->heading.count = 0;
    r->ascent = no_ascent;
    const int before = r->count;
    const char *text = file->bytes;
    char line[MOST_LINE];
    for (int number = 1; next_line(&text, line); number++)
        WK_TRY(read_line(r, line, number, *text || strchr("\r\n", text[-1]), err));
    WK_TRY(finish_ascent(r, err));
    if (r->count == before)
        return WK_FAIL(err, WK_ERR_INPUT,
                       "%s holds no sounding; expected rows with a pressure and a temperature",
                       file->name);
    return WK_OK;
}

wk_status wk_sounding_open(const wk_weather_files *files, wk_outlook *outlook, wk_error *err)
{
    reader r = {.series = wk_column_series_create(0), .notes = files->notes};
    wk_status status = r.series ? WK_OK : WK_FAIL_MEMORY(err);
    for (int i = 0; i < files->count && status == WK_OK; i++)
        status = read_file(&r, &files->items[i], err);
    free(r.rows.items);
    if (status == WK_OK)
        status = wk_column_series_outlook(r.series, outlook, err);
    if (status != WK_OK) {
        wk_column_series_destroy(r.series);
        return status;
    }
    const bool is_named = *r.station && outlook->cell_m == 0;
    snprintf(outlook->name, sizeof outlook->name, "Sounding%s%s", is_named ? " " : "",
             is_named ? r.station : "");
    outlook->hold_s = HOLD_S;
    if (r.undated_count > 0)
        wk_note(&files->notes->assumed, "time of the sounding: the scene's, since it gives none");
    if (!outlook->has_place)
        wk_note(&files->notes->assumed, "place of the sounding: the scene's, since it gives none");
    return WK_OK;
}
