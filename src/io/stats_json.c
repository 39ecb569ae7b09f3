/* The JSON of --stats. */
#include "io/json_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <welkin/io.h>

/* getrusage would not do: its peak is inherited from the program that started this one. */
static double peak_rss_mb(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return NAN;
    static const char key[] = "VmHWM:";
    double peak_kb = NAN;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            peak_kb = (double)strtol(line + strlen(key), NULL, 10);
    fclose(status);
    return peak_kb / 1024.0;
}

static json_t *hundredths(double value)
{
    return wk_json_number(round(value * 100.0) / 100.0);
}

static json_t *noise_json(wk_noise noise)
{
    if (noise.samples == 0)
        return json_null();
    return json_pack("{si so so}", "samples", noise.samples, "pixel_error",
                     wk_json_number(noise.pixel_error), "mean_error",
                     wk_json_number(noise.mean_error));
}

wk_status wk_stats_json(const wk_stats *stats, double load_ms, char **text, wk_error *err)
{
    json_t *stages = json_pack("{so}", "load", hundredths(load_ms));
    for (int i = 0; i < stats->stage_count; i++)
        json_object_set_new(stages, stats->stages[i].name, hundredths(stats->stages[i].ms));
    /* clang-format off */
    return wk_json_dump(json_pack("{so so so si si so so so so so}",
        "device", wk_json_string(stats->device),
        "device_name", wk_json_string(stats->device_name),
        "isa", wk_json_string(stats->isa),
        "threads", stats->threads,
        "frames", stats->frames,
        "setup_ms", hundredths(load_ms + stats->setup_ms),
        "frame_ms_median", hundredths(stats->frame_ms),
        "stage_ms", stages,
        "noise", noise_json(stats->noise),
        "peak_rss_mb", hundredths(peak_rss_mb())), text, err);
    /* clang-format on */
}
