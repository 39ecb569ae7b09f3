/* Completion of commands, options, their words and files, for three shells. */
#include "manual.h"

#include <string.h>

static bool takes_file(const wk_option *option)
{
    return option->reads_file || option->writes_file;
}

/* The option's own words, or else those in small letters that its form has, as in auto|EV. */
static void put_words(const wk_option *option)
{
    for (int i = 0; i < option->word_count; i++)
        printf("%s ", option->words[i]);
    for (const char *word = option->form; option->word_count == 0 && *word;) {
        const size_t length = strcspn(word, "|");
        if (strspn(word, "abcdefghijklmnopqrstuvwxyz") == length)
            printf("%.*s ", (int)length, word);
        word += length + (word[length] == '|');
    }
}

/* The first sentence, for use between single quotes, with a backslash before each special. */
static void put_summary(const char *text, const char *specials)
{
    for (; *text && !(text[0] == '.' && (text[1] == ' ' || !text[1])); text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(specials, *text) ? "\\" : "", *text);
    }
}

void print_bash_completion(void)
{
    fputs("_welkin() {\n"
          "    local now=$2 before=$3 words= files=1\n"
          "    # Bash splits --name=value at its sign.\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    if ((COMP_CWORD == 1)); then\n"
          "        files= words='",
          stdout);
    for (int i = 0; i < COMMAND_HELP; i++)
        printf("%s ", command_rows[i].name);
    fputs("--help --version'\n    elif [[ $now == -* ]]; then\n        files= words='", stdout);
    for (int i = 0; wk_option_at(i); i++)
        printf("--%s ", wk_option_at(i)->name);
    puts("--help'\n"
         "        [[ ${COMP_WORDS[1]} == describe ]] && words+=' --json'\n"
         "    else\n"
         "        case $before in\n"
         "        simulate) words='automaton lattice' ;;");
    for (int i = 0; wk_option_at(i); i++) {
        const wk_option *option = wk_option_at(i);
        printf("        --%s) %swords='", option->name, takes_file(option) ? "" : "files= ");
        put_words(option);
        puts("' ;;");
    }
    puts("        esac\n"
         "    fi\n"
         "    mapfile -t COMPREPLY < <(\n"
         "        compgen -W \"$words\" -- \"$now\"\n"
         "        [[ $files ]] && compgen -f -- \"$now\"\n"
         "    )\n"
         "    [[ -z $files ]] || compopt -o filenames 2>/dev/null || :\n"
         "}\n"
         "complete -F _welkin welkin");
}

static void print_zsh_option(const wk_option *option, const char *flag, const char *name)
{
    printf("    '%s%s%s%s[", option->max_repeats ? "*" : "", flag, name,
           option->is_switch ? ""
           : flag[1]         ? "="
                             : "+");
    put_summary(option->help, "[]\\");
    if (option->is_switch) {
        puts("]' \\");
        return;
    }
    fputs("]:", stdout);
    put_summary(option->form, ":\\");
    fputs(takes_file(option) ? ":{_files; compadd -- " : ":(", stdout);
    put_words(option);
    printf("%c' \\\n", takes_file(option) ? '}' : ')');
}

void print_zsh_completion(void)
{
    puts("#compdef welkin\n\nif ((CURRENT == 2)); then\n    local -a subcommands=(");
    for (int i = 0; i < COMMAND_HELP; i++) {
        printf("        '%s:", command_rows[i].name);
        put_summary(command_rows[i].summary, "");
        puts("'");
    }
    puts("    )\n"
         "    _describe command subcommands\n"
         "    compadd -- --help --version\n"
         "    return\n"
         "fi\n"
         "local -a own\n"
         "[[ $words[2] == describe ]] && own=('--json[Describe as JSON]')\n"
         "[[ $words[2] == simulate ]] && own=('1:model:(automaton lattice)')\n"
         "shift words\n"
         "((CURRENT--))\n"
         "_arguments $own \\");
    for (int i = 0; wk_option_at(i); i++) {
        const wk_option *option = wk_option_at(i);
        print_zsh_option(option, "--", option->name);
        if (option->letter)
            print_zsh_option(option, "-", (char[]){option->letter, '\0'});
    }
    puts("    '--help[List the options]' '*:file:_files'");
}

void print_fish_completion(void)
{
    for (int i = 0; i < COMMAND_HELP; i++) {
        printf("complete -c welkin -n __fish_use_subcommand -f -a %s -d '", command_rows[i].name);
        put_summary(command_rows[i].summary, "\\");
        puts("'");
    }
    puts("complete -c welkin -l help -d 'List the options'\n"
         "complete -c welkin -n __fish_use_subcommand -l version -d 'Print the version'\n"
         "complete -c welkin -n '__fish_seen_subcommand_from describe' -l json -d 'As JSON'\n"
         "complete -c welkin -n '__fish_seen_subcommand_from simulate' -a 'automaton lattice'");
    for (int i = 0; wk_option_at(i); i++) {
        const wk_option *option = wk_option_at(i);
        printf("complete -c welkin -l %s", option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        if (!option->is_switch) {
            printf(" %s -a '", takes_file(option) ? "-r -F" : "-x");
            put_words(option);
            putchar('\'');
        }
        fputs(" -d '", stdout);
        put_summary(option->help, "\\");
        puts("'");
    }
}
