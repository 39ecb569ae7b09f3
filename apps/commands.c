#include "commands.h"

#include <stddef.h>

const command_row command_rows[COMMAND_HELP] = {
    [COMMAND_RENDER] = {"render", "[SCENE.yaml] [options] -o OUT", "draw a picture or a film"},
    [COMMAND_VIEW] = {"view", "[SCENE.yaml] [options]",
                      "fly through the same scene, live in a window"},
    [COMMAND_DESCRIBE] = {"describe", "[SCENE.yaml] [options] [--json]",
                          "say what was understood and what was assumed"},
    [COMMAND_EXPORT] = {"export", "[SCENE.yaml] [options] -o OUT",
                        "write the clouds (.nc, .vdb, .ply) or the dome (.gltf)"},
    [COMMAND_SIMULATE] = {"simulate", "automaton|lattice[:KEY=VALUE,...] [options] -o OUT.nc",
                          "save a cloud model as a time series"},
    [COMMAND_BATCH] = {"batch", "TABLE.csv [SCENE.yaml] [options] -o DIR",
                       "draw a picture for each row of a table, whose columns are options"},
};

const char program_summary[] = "draws a true-to-life picture of real weather";

const char *const example_commands[] = {
    "welkin render -o sky.png",
    "welkin render --weather \"KSEA 211953Z 24012KT 10SM SCT040 21/11\" -o sea.png",
    "welkin render --terrain N46W122.hgt --cloud cumulus:base=2500 -o peak.jpg",
    "welkin render --weather fair --duration 10 --speed 60 -o clouds.mp4",
    NULL,
};

const char about_options[] =
    "A scene file holds the same options as YAML keys; flags override it. Units may\n"
    "be typed (3000ft, 12km, 15kt); bare numbers are metres, seconds and degrees.";

const char about_isa[] =
    "WELKIN_ISA=baseline|avx2|avx512 in the environment caps the instruction set.";

const char about_status[] = "0 done, 1 bad input or failure, 2 bad usage.";
