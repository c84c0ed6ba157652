/* A command of the program. cli/commands/NAME.c defines NAME_command. Help, the man page and
 * shell completion are made from these tables. */
#pragma once

#include "cli/view.h"

typedef struct {
    const char *name;  /* without "--" */
    const char *value; /* what help calls its value, such as "FILE"; NULL for a flag */
    const char *help;
    const char *setting; /* the "section.key" that it overrides, or NULL */
    bool repeats;        /* it may be given several times; see session_values() */
} Option;

/* Options that several commands share. Every command takes --db and --config. */
typedef enum {
    TAKES_INPUT = 1 << 0,      /* FILE operands, --tz --at --covers --cluster --fields --delimiter --encoding */
    TAKES_PERIOD = 1 << 1,     /* --month --quarter --year --last --from --to */
    TAKES_FILTER = 1 << 2,     /* --cluster --user --project --queue --where --projects */
    TAKES_FORMAT = 1 << 3,     /* --format --lang */
    TAKES_OPERANDS = 1 << 4,   /* operands that are not input files */
    TAKES_RUN_FILTER = 1 << 5, /* --job, and --where on keys of single runs */
    TAKES_ORDER = 1 << 6,      /* --sort --top */
    TAKES_OWNER_VIEW = TAKES_INPUT | TAKES_PERIOD | TAKES_FILTER | TAKES_FORMAT | TAKES_ORDER,
    TAKES_VIEW = TAKES_OWNER_VIEW | TAKES_RUN_FILTER,
} SharedOptions;

typedef struct {
    const char *name;
    int place;             /* the help lists commands in this order */
    const char *operands;  /* for the usage line, such as "[FILE...]"; may be NULL */
    const char *summary;   /* one line */
    const char *example;   /* one command line */
    unsigned shared;       /* SharedOptions bits */
    const Option *options; /* its own, ending with a NULL name; may be NULL */
    bool (*run)(Session *session, GError **error);
    const char *details; /* a paragraph for its help; may be NULL */
} Command;

/* In the order of the help; ends with NULL. */
const Command *const *command_list(void);

/* A usage error, with the nearest name, if there is none. */
const Command *command_find(const char *name, GError **error);

/* Every option of `command`, shared ones last unless it has its own of that name, as a GPtrArray of const Option *. */
GPtrArray *command_options(const Command *command);
/* Every shared option, as a GPtrArray of const Option *. Those of one group stand together. */
GPtrArray *command_shared_options(void);
/* What a shared option is about, such as "Period"; NULL for one of a command's own. */
const char *command_option_group(const Option *option);
