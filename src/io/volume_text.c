/* Simulated and retrieved cloud fields as text: the tables of AT3D, the two-parameter LWC files of
 * the I3RC community model, and the I3RC radar cloud. None says where it lies, so each is centred
 * on x = y = 0. */
#include "base/error.h"
#include "base/quantity.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX_LINE 32768

/* The radar cloud has no header. Its grid is part of the definition of I3RC case 2. */
#define RADAR_COLUMNS 640
#define RADAR_LEVELS 54
#define RADAR_CELL_M 50.0
#define RADAR_LEVEL_M 45.0

#define FORMATS "expected NetCDF, an AT3D table, an I3RC LWC file or the I3RC radar cloud"

typedef struct text {
    wk_volume_reader *reader;
    const char *next, *end;
    int number; /* of the line */
    char line[MAX_LINE];
    int count; /* of the numbers that the line starts with */
    double values[WK_VOLUME_MAX_LEVELS + 2];
    const char *rest; /* what follows them */
} text;

static void scan_numbers(text *t)
{
    t->count = 0;
    t->rest = t->line;
    for (const char *after; t->count < WK_VOLUME_MAX_LEVELS + 2; t->count++, t->rest = after) {
        t->rest += strspn(t->rest, " \t,;");
        if (!(after = wk_scan_number(t->rest, &t->values[t->count])) || !strchr(" \t,;", *after))
            break;
    }
}

/* Skips blank lines and comments. False at the end. */
static bool next_line(text *t)
{
    while (t->next < t->end) {
        size_t length = 0;
        for (; t->next < t->end && *t->next != '\n' && *t->next != '\r'; t->next++)
            if (length < MAX_LINE - 1)
                t->line[length++] = (char)(*t->next ? *t->next : '?');
        t->next += t->end - t->next > 1 && t->next[0] == '\r' && t->next[1] == '\n';
        t->next += t->next < t->end;
        t->number++;
        t->line[length] = '\0';
        t->line[strcspn(t->line, "#!")] = '\0';
        scan_numbers(t);
        if (t->count > 0 || *t->rest)
            return true;
    }
    t->count = 0;
    t->rest = NULL;
    return false;
}

static wk_status fail_line(const text *t, const char *expected)
{
    if (!t->rest)
        return WK_FAIL(t->reader->err, WK_ERR_INPUT, "ends after line %d; expected %s", t->number,
                       expected);
    return WK_FAIL(t->reader->err, WK_ERR_INPUT, "line %d is \"%.60s\"; expected %s", t->number,
                   t->line, expected);
}

/* Fortran may wrap a list over several lines. */
static wk_status read_list(text *t, int count, double factor, double *to, const char *what)
{
    for (int have = 0; have < count;) {
        if (!next_line(t) || t->count == 0 || t->count > count - have) {
            char expected[96];
            snprintf(expected, sizeof expected, "%d %s", count, what);
            return fail_line(t, expected);
        }
        for (int i = 0; i < t->count; i++)
            to[have++] = factor * t->values[i];
    }
    return WK_OK;
}

static bool are_whole(const double values[3])
{
    return values[0] == floor(values[0]) && values[1] == floor(values[1]) &&
           values[2] == floor(values[2]);
}

/* The line with the size has been read. */
static wk_status read_grid(text *t)
{
    if (t->count != 3 || !are_whole(t->values))
        return fail_line(t, "the numbers of cells, nx ny nz");
    WK_TRY(wk_volume_reader_allocate(t->reader, t->values));
    return read_list(t, 2, 1000.0, t->reader->desc.cell_m, "cell sizes in km");
}

/* Rows of i, j, k, LWC in g/m3 and the effective radius in um; the first has been read. */
static wk_status read_cells(text *t, int first_index)
{
    const int *size = t->reader->desc.size;
    const double *row = t->values;
    for (; t->rest; next_line(t)) {
        if (t->count != 5 || *t->rest || !are_whole(row))
            return fail_line(t, "three indices, the water content and the effective radius");
        size_t cell = 0;
        for (int axis = 2; axis >= 0; axis--) {
            if (row[axis] < first_index || row[axis] >= size[axis] + first_index)
                return fail_line(t, first_index ? "indices within the grid, from 1"
                                                : "indices within the grid, from 0");
            cell = cell * size[axis] + (size_t)(row[axis] - first_index);
        }
        if (row[3] < 0.0 || (row[3] > 0.0 && row[4] <= 0.0))
            return fail_line(t, "a water content of 0 or more, and a radius above 0");
        if (row[3] > 0.0)
            t->reader->extinction_per_m[cell] =
                wk_volume_reader_droplets(t->reader, row[3], row[4]);
    }
    return WK_OK;
}

static wk_status read_at3d(text *t)
{
    WK_TRY(read_grid(t));
    WK_TRY(read_list(t, t->reader->desc.size[2], 1000.0, t->reader->levels_m, "altitudes in km"));
    next_line(t);
    const char *water = strcasestr(t->line, "lwc");
    if (!t->rest || t->count > 0 || !water || !strcasestr(water, "reff"))
        return fail_line(t, "the heading i,j,k,lwc,reff");
    next_line(t);
    return read_cells(t, 0);
}

static void centre_levels(wk_volume_reader *reader)
{
    reader->has_faces = true;
    for (int k = 0; k < reader->desc.size[2]; k++)
        reader->levels_m[k] = 0.5 * (reader->faces_m[k] + reader->faces_m[k + 1]);
}

static wk_status read_i3rc(text *t)
{
    next_line(t);
    WK_TRY(read_grid(t));
    const int faces = t->reader->desc.size[2] + 1;
    double temperatures[WK_VOLUME_MAX_LEVELS + 1];
    WK_TRY(read_list(t, faces, 1000.0, t->reader->faces_m, "bounds of levels in km"));
    WK_TRY(read_list(t, faces, 1.0, temperatures, "temperatures"));
    centre_levels(t->reader);
    next_line(t);
    return read_cells(t, 1);
}

/* Each line holds the optical depths of a level's cells, from the top level down. */
static wk_status read_radar(text *t)
{
    wk_volume_reader *reader = t->reader;
    WK_TRY(wk_volume_reader_allocate(reader, (double[]){RADAR_COLUMNS, 1, RADAR_LEVELS}));
    for (int k = RADAR_LEVELS - 1; k >= 0; k--, next_line(t)) {
        if (t->count != RADAR_COLUMNS || *t->rest)
            return fail_line(t, "54 lines of 640 optical depths");
        for (int i = 0; i < RADAR_COLUMNS; i++)
            reader->extinction_per_m[k * RADAR_COLUMNS + i] = (float)(t->values[i] / RADAR_LEVEL_M);
    }
    if (t->rest)
        return fail_line(t, "no more than 54 lines of optical depths");
    reader->desc.cell_m[0] = RADAR_CELL_M;
    reader->desc.cell_m[1] = RADAR_CELL_M * RADAR_COLUMNS;
    for (int k = 0; k <= RADAR_LEVELS; k++)
        reader->faces_m[k] = k * RADAR_LEVEL_M;
    centre_levels(reader);
    wk_note(
        &reader->notes.assumed,
        "the I3RC radar cloud, by its 640 by 54 numbers: cells of %g by %g m, from sea level up",
        RADAR_CELL_M, RADAR_LEVEL_M);
    return WK_OK;
}

static wk_status read_by_first_numbers(text *t)
{
    /* There may be a title. */
    for (int i = 0; i < 4 && next_line(t) && t->count == 0;)
        i++;
    if (t->count == 3)
        return read_at3d(t);
    if (t->count == 1 && t->values[0] == 2.0)
        return read_i3rc(t);
    if (t->count == RADAR_COLUMNS)
        return read_radar(t);
    return WK_FAIL(t->reader->err, WK_ERR_INPUT, "is not a cloud volume; " FORMATS);
}

wk_status wk_read_text_volume(wk_volume_reader *reader)
{
    if (memchr(reader->bytes, 0, reader->size < 256 ? reader->size : 256))
        return WK_FAIL(reader->err, WK_ERR_INPUT, "is compressed, binary or UTF-16; " FORMATS);
    if (reader->time != 0)
        return WK_FAIL(reader->err, WK_ERR_INPUT, "holds one time; expected time=0");
    text t = {.reader = reader, .next = reader->bytes, .end = reader->bytes + reader->size};
    if (reader->size >= 3 && memcmp(t.next, "\357\273\277", 3) == 0)
        t.next += 3;
    WK_TRY(read_by_first_numbers(&t));
    for (int axis = 0; axis < 2; axis++)
        reader->desc.corner_m[axis] = -0.5 * reader->desc.size[axis] * reader->desc.cell_m[axis];
    return WK_OK;
}
