/* The table of commands, from which their names, the help, the manual page and completion come. */
#ifndef WELKIN_COMMANDS_H
#define WELKIN_COMMANDS_H

typedef enum command {
    COMMAND_RENDER,
    COMMAND_VIEW,
    COMMAND_DESCRIBE,
    COMMAND_EXPORT,
    COMMAND_SIMULATE,
    COMMAND_BATCH,
    COMMAND_HELP, /* this and the next have no row */
    COMMAND_VERSION,
} command;

typedef struct command_row {
    const char *name, *arguments;
    const char *summary; /* a phrase of up to 70 letters */
} command_row;

extern const command_row command_rows[COMMAND_HELP];

/* The rest of what both the help and the manual page say. */
extern const char program_summary[], about_options[], about_isa[], about_status[];
extern const char *const example_commands[]; /* ends with NULL */

#endif
