/* The command line. getopt_long would not do: --weather takes several values, and it would accept
 * abbreviations that a later option could break. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char **next;
    request *out;
    wk_error *err;
} parser;

static bool is(const char *argument, const char *word)
{
    return strcmp(argument, word) == 0;
}

/* -33.9,151.2 and a lone - are values. */
static bool is_flag(const char *argument)
{
    return argument[0] == '-' && argument[1] && !strchr("0123456789.", argument[1]);
}

static bool is_scene_name(const char *argument)
{
    const char *dot = strrchr(argument, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0);
}

/* The library names options without dashes. */
static wk_status with_dashes(wk_status status, const char *name, wk_error *err)
{
    const wk_error plain = *err;
    if (status == WK_OK || strncmp(plain.message, name, strnlen(name, 80)) != 0)
        return status;
    return FAIL(err, status, "--%.500s", plain.message);
}

/* Finds the option of --name, --name=value, -o or -ovalue. *value is NULL if none is attached. */
static wk_status find_option(const char *argument, const wk_option **option, const char **value,
                             wk_error *err)
{
    const bool is_long = argument[1] == '-';
    const char *start = argument + 1 + is_long;
    char name[96];
    const size_t length = strcspn(start, "=");
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    *value = start[length] ? start + length + 1 : NULL;
    const wk_status status = wk_option_find(name, option, err);
    const wk_suggestion own = wk_suggest(argument, "--json --help --version");
    if (status != WK_OK && *own.text && !strstr(err->message, "did you mean"))
        return FAIL(err, status, "%.80s is not an option%s", argument, own.text);
    if (is_long)
        return with_dashes(status, name, err);
    if (status == WK_OK)
        return FAIL(err, WK_ERR_ARGUMENT, "-%s is not an option; did you mean --%s?", name,
                    (*option)->name);

    for (int i = 0; (*option = wk_option_at(i)); i++) {
        if ((*option)->letter == *start) {
            *value = start[1] ? start + 1 + (start[1] == '=') : NULL;
            return WK_OK;
        }
    }
    return FAIL(err, WK_ERR_ARGUMENT, "-%s is not an option; welkin --help lists them", name);
}

static void add_flag(parser *p, const wk_option *option, const char *value)
{
    p->out->flags[p->out->flag_count++] = (flag){option, value};
}

/* Even a mistyped one, which the scene then refuses with a suggestion. */
static bool is_truth(const char *argument)
{
    return !strpbrk(argument, "./-") && *wk_suggest(argument, "true false yes no on off").text;
}

static wk_status take_option(parser *p, const char *argument)
{
    const wk_option *option;
    const char *value;
    const wk_status status = find_option(argument, &option, &value, p->err);
    if (status != WK_OK)
        return status;
    if (!value && option->is_switch && !(*p->next && is_truth(*p->next)))
        value = "true";
    if (!value && (!*p->next || is_flag(*p->next)))
        return FAIL(p->err, WK_ERR_ARGUMENT, "--%s has no value; expected %s", option->name,
                    option->form);
    add_flag(p, option, value ? value : *p->next++);
    while (option->max_repeats && *p->next && !is_flag(*p->next) && !is_scene_name(*p->next))
        add_flag(p, option, *p->next++);
    return WK_OK;
}

/* After a flag, a bare word is more often the rest of an unquoted value than a scene file. */
static wk_status take_scene_path(parser *p, const char *argument)
{
    const flag *last = p->out->flag_count ? &p->out->flags[p->out->flag_count - 1] : NULL;
    const char *kind = strrchr(argument, '.'),
               *last_kind = last && last->value ? strrchr(last->value, '.') : NULL;
    if (kind && last_kind && is(kind, last_kind) && !is_scene_name(argument) && !is(kind, ".json"))
        return FAIL(p->err, WK_ERR_ARGUMENT, "--%s is given %.100s and %.100s; expected one value",
                    last->option->name, last->value, argument);
    FILE *file = NULL;
    const bool is_plausible =
        !p->out->flag_count || is_scene_name(argument) || (file = fopen(argument, "re"));
    if (file)
        fclose(file);
    if (p->out->scene_path || !is_plausible)
        return FAIL(p->err, WK_ERR_ARGUMENT,
                    "unexpected argument %.200s; expected one scene file at most, and quotes "
                    "around a value with spaces",
                    argument);
    p->out->scene_path = argument;
    return WK_OK;
}

static wk_status take_argument(parser *p)
{
    const char *argument = *p->next++;
    if (is(argument, "--json")) {
        p->out->wants_json = true;
        return p->out->command == COMMAND_DESCRIBE
                   ? WK_OK
                   : FAIL(p->err, WK_ERR_ARGUMENT, "--json belongs to welkin describe");
    }
    const bool has_subject =
        p->out->command == COMMAND_SIMULATE || p->out->command == COMMAND_BATCH;
    if (has_subject && !p->out->subject && !is_flag(argument) && !is_scene_name(argument)) {
        p->out->subject = argument;
        return WK_OK;
    }
    return is_flag(argument) ? take_option(p, argument) : take_scene_path(p, argument);
}

static bool asks_about_program(char **arguments, command *asked)
{
    for (char **argument = arguments; *argument; argument++) {
        const bool is_help = is(*argument, "--help") || is(*argument, "-h") ||
                             (argument == arguments && is(*argument, "help"));
        if (is_help || is(*argument, "--version")) {
            *asked = is_help ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
    }
    return false;
}

static wk_status refuse_command(const char *word, wk_error *err)
{
    char names[128] = "", words[128] = "--help --version";
    for (int i = 0; i < COMMAND_HELP; i++) {
        const size_t used = strlen(names);
        const char *joint = i + 1 < COMMAND_HELP ? ", " : " or ";
        snprintf(names + used, sizeof names - used, "%s%s", i ? joint : "", command_rows[i].name);
        snprintf(words + strlen(words), sizeof words - strlen(words), " %s", command_rows[i].name);
    }
    return FAIL(err, WK_ERR_ARGUMENT, "the command is %.80s; expected %s%s", word, names,
                wk_suggest(word, words).text);
}

wk_status parse_arguments(int argc, char **argv, request *out, wk_error *err)
{
    *out = (request){0};
    if (argc < 2)
        return FAIL(err, WK_ERR_ARGUMENT,
                    "expected a command: try welkin render -o sky.png, or welkin --help");
    if (asks_about_program(argv + 1, &out->command))
        return WK_OK;
    while (out->command < COMMAND_HELP && !is(argv[1], command_rows[out->command].name))
        out->command++;
    if (out->command == COMMAND_HELP)
        return refuse_command(argv[1], err);
    out->flags = calloc((size_t)argc, sizeof *out->flags);
    if (!out->flags)
        return FAIL(err, WK_ERR_MEMORY, "out of memory");

    parser p = {argv + 2, out, err};
    wk_status status = WK_OK;
    while (*p.next && status == WK_OK)
        status = take_argument(&p);
    return status;
}

wk_status apply_request(const request *asked, wk_scene *scene, wk_error *err)
{
    wk_status status = asked->scene_path ? wk_scene_read(scene, asked->scene_path, err) : WK_OK;
    wk_scene_begin_overrides(scene);
    for (int i = 0; i < asked->flag_count && status == WK_OK; i++) {
        const char *name = asked->flags[i].option->name;
        status = with_dashes(wk_scene_set(scene, name, asked->flags[i].value, err), name, err);
    }
    return status;
}
