/* The manual page, in the macros of man(7). */
#include "manual.h"

/* Text that roff takes as it stands. */
static void put(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        switch (*text) {
        case '-':
            fputs("\\-", stdout);
            break;
        case '\\':
            fputs("\\e", stdout);
            break;
        case '\'':
            fputs("\\(aq", stdout);
            break;
        case '\n':
            putchar(' ');
            break;
        default:
            putchar(*text);
        }
    }
}

static void put_line(const char *before, const char *text)
{
    fputs(before, stdout);
    put(text);
    putchar('\n');
}

static void print_option(const wk_option *option)
{
    fputs(".TP\n\\fB", stdout);
    if (option->letter)
        printf("\\-%c\\fR, \\fB", option->letter);
    fputs("\\-\\-", stdout);
    put(option->name);
    put_line("\\fR ", option->form);
    put_line("", option->help);
    if (option->max_repeats)
        puts("May repeat.");
    if (option->default_value)
        put_line("Default: ", option->default_value);
}

void print_manual_page(void)
{
    puts(".TH WELKIN 1 \"\" \"welkin " WK_VERSION "\" \"User Commands\"\n.nh\n.ad l");
    put_line(".SH NAME\nwelkin \\- ", program_summary);
    puts(".SH SYNOPSIS");
    for (int i = 0; i < COMMAND_HELP; i++) {
        printf(".TP\n.B welkin %s \\c\n", command_rows[i].name);
        put_line("", command_rows[i].arguments);
        put_line("", command_rows[i].summary);
    }
    puts(".PP\n.BR \"welkin \\-\\-help\" \" | \" \\-\\-version");
    put_line(".SH OPTIONS\n", about_options);
    for (int i = 0; wk_option_at(i); i++)
        print_option(wk_option_at(i));
    put_line(".SH ENVIRONMENT\n", about_isa);
    put_line(".SH EXIT STATUS\n", about_status);
    puts(".SH EXAMPLES\n.nf");
    for (int i = 0; example_commands[i]; i++)
        put_line("", example_commands[i]);
    puts(".fi\n.SH SEE ALSO\nThe full manual, in\n.I share/doc/welkin\n"
         "under the prefix where welkin is installed.");
}
