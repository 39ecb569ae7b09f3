#include "cli.h"

#include <string.h>

#define INDENT 8
#define WIDTH 79

static const char introduction[] =
    "welkin draws a true-to-life picture of real weather.\n"
    "\n"
    "Usage:\n"
    "  welkin render   [SCENE.yaml] [options] -o OUT   draw a picture or a film\n"
    "  welkin describe [SCENE.yaml] [options] [--json] say what was understood\n"
    "  welkin export   [SCENE.yaml] [options] -o OUT   write clouds (.nc, .ply) or dome (.gltf)\n"
    "  welkin simulate automaton|lattice[:KEY=VALUE,...] [options] -o OUT.nc\n"
    "  welkin --help | --version\n"
    "\n"
    "Examples:\n"
    "  welkin render -o sky.png\n"
    "  welkin render --weather \"KSEA 211953Z 24012KT 10SM SCT040 21/11\" -o sea.png\n"
    "  welkin render --terrain N46W122.hgt --cloud cumulus:base=2500 -o peak.jpg\n"
    "  welkin render --weather fair --duration 10 --speed 60 -o clouds.mp4\n"
    "\n"
    "A scene file holds the same options as YAML keys; flags override it. Units may\n"
    "be typed (3000ft, 12km, 15kt); bare numbers are metres, seconds and degrees.\n"
    "\n"
    "Options:\n";

static const char conclusion[] =
    "\n"
    "WELKIN_ISA=baseline|avx2|avx512 in the environment caps the instruction set.\n"
    "Exit status: 0 done, 1 bad input or failure, 2 bad usage.\n";

static void print_wrapped(FILE *out, const char *text)
{
    while (*text) {
        int length = (int)strlen(text);
        if (length > WIDTH - INDENT)
            for (length = WIDTH - INDENT; length > 1 && text[length] != ' ';)
                length--;
        fprintf(out, "%*s%.*s\n", INDENT, "", length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_option(FILE *out, const wk_option *option)
{
    fputs("  ", out);
    if (option->letter)
        fprintf(out, "-%c, ", option->letter);
    fprintf(out, "--%s %s", option->name, option->form);
    if (option->max_repeats)
        fputs("  (may repeat)", out);
    if (option->default_value)
        fprintf(out, "  (default: %s)", option->default_value);
    fputc('\n', out);
    print_wrapped(out, option->help);
}

void print_help(FILE *out)
{
    fputs(introduction, out);
    for (int i = 0; wk_option_at(i); i++)
        print_option(out, wk_option_at(i));
    fputs(conclusion, out);
}
