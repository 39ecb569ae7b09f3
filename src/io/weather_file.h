/* The files that --weather names. Each one's format is found from its content. */
#ifndef WK_IO_WEATHER_FILE_H
#define WK_IO_WEATHER_FILE_H

#include "forecast/outlook.h"

#include <stddef.h>
#include <welkin/scene.h>

typedef struct wk_weather_file {
    const char *name; /* as given, for messages */
    char *bytes;      /* unzipped, in UTF-8 without markup if text, and followed by a zero */
    size_t size;
    bool is_whole; /* else bytes are only the start; so only for a format that reads in place */
} wk_weather_file;

/* The scene's weather files, which are all of one format. */
typedef struct wk_weather_files {
    wk_weather_file *items; /* freed after the call, but a reader may take bytes and leave NULL */
    int count;
    const wk_scene *scene; /* for its settings */
    wk_notes *notes;
} wk_weather_files;

/* Has one of open and to_reports. */
typedef struct wk_weather_format {
    const char *name;                            /* "a sounding" */
    bool (*recognises)(const wk_weather_file *); /* from the first 64 kB */
    wk_status (*open)(const wk_weather_files *files, wk_outlook *outlook, wk_error *err);
    /* Makes lines of METAR or TAF, which the caller frees. */
    wk_status (*to_reports)(const wk_weather_file *file, char **text, wk_error *err);
    bool reads_in_place; /* its files may be of any size */
} wk_weather_format;

/* Whether JSON opens on one of the first lines. Its parser then complains of any title. */
bool wk_holds_json(const char *text);

/* Reads them all. Reports become their entries' content, and anything else the scene's outlook. */
wk_status wk_load_weather_files(wk_scene *scene, wk_error *err);

#endif
