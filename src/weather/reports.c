#include "weather/reports.h"

#include "weather/metar.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define STATION "@&&&"
#define VALIDITY "####/####"

/* What may come before the station: the kind of report, or an archive's date. */
static bool is_preamble(const char *word)
{
    return wk_matches(word, "(METAR|SPECI|TAF|AMD|COR|METAR:|SPECI:|TAF:)") ||
           wk_matches(word, "(############|####/##/##|####-##-##|##:##|##:##:##)");
}

static bool read_time(const char *word, wk_report *report)
{
    if (!wk_matches(word, "######(Z|)"))
        return false;
    const double day = wk_digits(word, 2), hour = wk_digits(word + 2, 2);
    const double minute = wk_digits(word + 4, 2);
    if (day < 1 || day > 31 || hour > 23 || minute > 59)
        return false;
    report->day = (int)day;
    report->hour = (int)hour;
    report->minute = (int)minute;
    return true;
}

/* Until November 2008 a validity was like 101812: a day, and the first and last hours. */
static bool is_old_validity(const char *word)
{
    return wk_matches(word, "######") && wk_digits(word + 2, 2) <= 24 &&
           wk_digits(word + 4, 2) <= 24;
}

/* Some codes spell weather (SASA), so only a time makes those sure. A time that is missing or
 * mistyped must not let a report run into the one before it. */
static bool is_station(const char *word, const char *next)
{
    if (!wk_matches(word, STATION))
        return false;
    if (wk_matches(next, "######Z") || wk_matches(next, "(######|NIL|" VALIDITY ")"))
        return true;
    const bool opens_body = wk_matches(next, "####(#|###|)Z") ||
                            (wk_metar_is_group(next) && !wk_matches(next, "(####|METAR|SPECI)"));
    return opens_body && !wk_metar_is_group(word);
}

bool wk_read_heading(const char *text, wk_report *report)
{
    *report = (wk_report){.start = text, .body = text};
    bool is_forecast = false;
    wk_word word = wk_next_word(&text);
    while (!wk_matches(word.text, STATION) && is_preamble(word.text)) {
        is_forecast |= *word.text == 'T';
        word = wk_next_word(&text);
    }
    const char *body = text;
    wk_word next = wk_next_word(&text);
    if (wk_matches(next.text, "(COR|AMD)"))
        next = wk_next_word(&text);
    if (!is_station(word.text, next.text))
        return false;

    const char *ahead = text;
    const wk_word third = wk_next_word(&ahead);
    const bool opens_with_validity = is_forecast && is_old_validity(next.text) &&
                                     !wk_matches(third.text, "(######|" VALIDITY ")");
    if (!opens_with_validity && read_time(next.text, report)) {
        body = text;
        next = wk_next_word(&text);
    }
    memcpy(report->station, word.text, sizeof report->station);
    report->body = body;
    const double day = is_old_validity(next.text) ? wk_digits(next.text, 2) : NAN;
    const bool is_next_day = day == report->day + 1 || (day == 1 && report->day >= 28);
    if (is_forecast || wk_matches(next.text, VALIDITY) ||
        (report->day > 0 && (day == report->day || is_next_day)))
        report->kind = WK_REPORT_FORECAST;
    if (report->day == 0 && (opens_with_validity || wk_matches(next.text, VALIDITY))) {
        const bool is_midnight = wk_matches(next.text, "##24(/####|##)");
        memcpy(next.text + (is_midnight ? 2 : 4), is_midnight ? "2359" : "00", is_midnight ? 5 : 3);
        report->lacks_issue_time = read_time(next.text, report);
    }
    return true;
}

/* The line end, the = or quotation mark that closes a report, or a bulletin's control character. */
static const char *end_of_words(const char *text)
{
    while (((unsigned char)*text >= ' ' || *text == '\t') && *text != '=' && *text != '"')
        text++;
    return text;
}

static const char *next_filled_line(const char *end)
{
    const char *line = end;
    while (*end == '\n' || *end == '\r') {
        line = end + 1;
        end = wk_skip_blanks(line);
    }
    return line;
}

/* Titles, dates and comments between reports do not go on with them. */
static bool goes_on(const char *line)
{
    wk_report unused;
    if (wk_read_heading(line, &unused))
        return false;
    if (*line == ' ' || *line == '\t')
        return *wk_skip_blanks(line) != '#';
    const wk_word first = wk_next_word(&line), second = wk_next_word(&line);
    return wk_metar_is_group(first.text) || wk_matches(first.text, "T(X|N)(M|)##/####Z") ||
           (strpbrk(first.text, "0123456789") && wk_metar_is_group(second.text));
}

wk_word wk_next_word_before(const char **at, const char *end)
{
    for (; *at < end; *at += *at < end) {
        const wk_word word = wk_next_word(at);
        if (*word.text)
            return word;
    }
    return (wk_word){""};
}

static bool is_nil(const wk_report *report)
{
    const char *at = report->body;
    wk_word word = wk_next_word_before(&at, report->end);
    while (wk_matches(word.text, "(AUTO|COR|RMK|" VALIDITY ")"))
        word = wk_next_word_before(&at, report->end);
    return wk_matches(word.text, "(NIL|)");
}

bool wk_next_report(const char **text, wk_report *report)
{
    const char *at = *text, *label = NULL;
    while (!wk_read_heading(at, report)) {
        const char *end = end_of_words(at);
        if (!*end)
            return false;
        label = end > at ? at : label;
        at = end + 1;
    }
    report->label = label;
    const char *end = end_of_words(at);
    for (const char *line; (line = next_filled_line(end)) != end && goes_on(line);)
        end = end_of_words(line);
    *text = report->end = end;
    if (is_nil(report))
        report->kind = WK_REPORT_NIL;
    return true;
}

static const char *after(const char *text, const char *opening)
{
    return text && strncmp(text, opening, strlen(opening)) == 0 ? text + strlen(opening) : NULL;
}

const char *wk_report_label(const wk_report *report)
{
    return after(report->label, WK_REPORT_LABEL);
}

void wk_read_credit(const char *text, char *credit, size_t size)
{
    const char *words = after(text, WK_REPORT_CREDIT);
    if (words)
        snprintf(credit, size, "%.*s", (int)(end_of_words(words) - words), words);
}

bool wk_read_bare_report(const char *text, wk_report *report)
{
    *report = (wk_report){.start = text, .body = text, .end = text + strnlen(text, WK_MAX_REPORT)};
    char line[WK_MAX_REPORT];
    if (*report->end || !wk_join_report(report, line))
        return false;
    wk_metar metar;
    wk_metar_decode(line, &metar);
    const bool gives_air = !isnan(metar.visibility_m) && metar.known_count > 1;
    return (wk_metar_gives_sky(&metar) || gives_air) && metar.known_count > metar.unknown_count;
}

bool wk_report_gives_sky(const char *line)
{
    wk_report report;
    wk_metar metar;
    wk_read_heading(line, &report);
    wk_metar_decode(report.body, &metar);
    return wk_metar_gives_sky(&metar);
}

bool wk_join_report(const wk_report *report, char line[WK_MAX_REPORT])
{
    int length = 0;
    *line = '\0';
    const char *at = report->start;
    wk_word word = wk_next_word_before(&at, report->end);
    for (; *word.text && length < WK_MAX_REPORT; word = wk_next_word_before(&at, report->end))
        length += snprintf(line + length, (size_t)(WK_MAX_REPORT - length), "%s%s",
                           length ? " " : "", word.text);
    return length < WK_MAX_REPORT;
}
