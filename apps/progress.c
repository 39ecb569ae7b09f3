#include "cli.h"

#include <math.h>
#include <unistd.h>

/* The first few set up and meter ahead, so their time says little of the rest. */
#define WARMING 2

void show_count(progress_line *line, int done, int to_do)
{
    if (!isatty(STDERR_FILENO))
        return;
    if (done <= WARMING)
        clock_gettime(CLOCK_MONOTONIC, &line->warmed);
    fprintf(stderr, "\rwelkin: %d of %d %s", done, to_do, line->things);
    if (done > WARMING && done < to_do) {
        const long left_s =
            lround(1e-3 * ms_since(line->warmed) / (done - WARMING) * (to_do - done));
        fprintf(stderr, ", %ld:%02ld:%02ld left", left_s / 3600, left_s / 60 % 60, left_s % 60);
    }
    fputs("\033[K", stderr);
}

void clear_count(void)
{
    fputs(isatty(STDERR_FILENO) ? "\r\033[K" : "", stderr);
}

void end_count(void)
{
    fputs(isatty(STDERR_FILENO) ? "\n" : "", stderr);
}
