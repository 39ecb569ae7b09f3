#include "cli.h"

#include <string.h>

#define INDENT 8
#define WIDTH 79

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
    fprintf(out, "welkin %s.\n\nUsage:\n", program_summary);
    for (int i = 0; i < COMMAND_HELP; i++) {
        fprintf(out, "  welkin %s %s\n", command_rows[i].name, command_rows[i].arguments);
        print_wrapped(out, command_rows[i].summary);
    }
    fputs("  welkin --help | --version\n\nExamples:\n", out);
    for (int i = 0; example_commands[i]; i++)
        fprintf(out, "  %s\n", example_commands[i]);
    fprintf(out, "\n%s\n\nOptions:\n", about_options);
    for (int i = 0; wk_option_at(i); i++)
        print_option(out, wk_option_at(i));
    fprintf(out, "\n%s\nExit status: %s\n", about_isa, about_status);
}
