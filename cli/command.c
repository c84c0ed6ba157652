#include "cli/command.h"

/* The Makefile lists the files of cli/commands/. */
#define COMMAND(name) extern const Command name##_command;
#include "commands.def"
#undef COMMAND

static int by_place(const void *a, const void *b) {
    return (*(const Command *const *)a)->place - (*(const Command *const *)b)->place;
}

const Command *const *command_list(void) {
    static const Command *all[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
        NULL};
    qsort(all, G_N_ELEMENTS(all) - 1, sizeof *all, by_place);
    return all;
}

const Command *command_find(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = command_list(); *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        g_ptr_array_add(names, (void *)(*command)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = text_suggestion(name, (const char *const *)names->pdata);
    fail_usage(error, "unknown command \"%s\"%s", name, suggestion);
    return NULL;
}

static const struct {
    unsigned takers; /* SharedOptions bits; 0 for every command */
    Option option;
} shared[] = {
    {TAKES_PERIOD, {"month", "YYYY-MM", "The period is a month: YYYY-MM, \"this\" or \"last\". Default: all data"}},
    {TAKES_PERIOD, {"quarter", "YYYY-QN", "The period is a quarter, such as 2026-Q1, \"this\" or \"last\""}},
    {TAKES_PERIOD, {"year", "YYYY", "The period is a year, \"this\" or \"last\"; fiscal_year_start moves it"}},
    {TAKES_PERIOD, {"last", "TIME", "The period is the time up to now, such as 12h, 7d or 4w"}},
    {TAKES_PERIOD, {"from", "TIME", "The period starts here: a date, an ISO date and time, or Unix seconds"}},
    {TAKES_PERIOD, {"to", "TIME", "The period ends just before this"}},
    {TAKES_FILTER | TAKES_INPUT,
     {"cluster", "NAME", "Only this cluster. It is also the cluster of a file that names none"}},
    {TAKES_FILTER, {"user", "NAME", "Only this user"}},
    {TAKES_FILTER, {"project", "NAME", "Only this project (Slurm's account)"}},
    {TAKES_FILTER, {"queue", "NAME", "Only this queue (Slurm's partition)"}},
    {TAKES_FILTER,
     {"where", "KEY=A,B", "Only runs with one of these values; KEY!=A leaves them out. May be repeated",
      .repeats = true}},
    {TAKES_RUN_FILTER, {"job", "ID", "Only this job, or all tasks of this array"}},
    {TAKES_FILTER, {"projects", "FILE", "The project list", "billing.projects"}},
    {TAKES_ORDER, {"sort", "COLUMN", "Order the rows by this column, as CSV names it, the largest first"}},
    {TAKES_ORDER, {"top", "N", "Show only the first N rows"}},
    {TAKES_FORMAT, {"format", "table|csv|json", "How to print the result. Default: table"}},
    {TAKES_FORMAT, {"lang", "en|zh_CN|zh_TW", "The language of a table. CSV and JSON are the same in all"}},
    {TAKES_INPUT, {"tz", "ZONE", "The zone that exports were printed in, and where days begin. Default: the ledger's"}},
    {TAKES_INPUT, {"at", "TIME", "When the export or snapshot was made. Default: now"}},
    {TAKES_INPUT, {"covers", "FROM,TO", "The export holds all users' jobs for this time"}},
    {TAKES_INPUT, {"fields", "LIST", "The columns of a sacct export that has no header, as given to --format"}},
    {TAKES_INPUT, {"delimiter", "TEXT", "The delimiter of such an export. Default: |"}},
    {TAKES_INPUT, {"encoding", "NAME", "The encoding of files that are not UTF-8, such as GB18030 or BIG5"}},
    {0, {"db", "FILE", "The ledger. Default: $JOBLEDGER_DB, the settings, then jobledger.db"}},
    {0, {"config", "FILE", "The settings. Default: $JOBLEDGER_CONFIG, then jobledger.conf if there is one"}},
    {0, {"help", NULL, "Show this help"}},
};

static bool has_option(const Command *command, const char *name) {
    for (const Option *option = command->options; option && option->name; option++)
        if (g_str_equal(option->name, name))
            return true;
    return false;
}

GPtrArray *command_options(const Command *command) {
    GPtrArray *options = g_ptr_array_new();
    for (const Option *option = command->options; option && option->name; option++)
        g_ptr_array_add(options, (void *)option);
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if ((!shared[i].takers || shared[i].takers & command->shared) && !has_option(command, shared[i].option.name))
            g_ptr_array_add(options, (void *)&shared[i].option);
    return options;
}

GPtrArray *command_shared_options(void) {
    return command_options(&(Command){.shared = ~0U});
}

const char *command_option_group(const Option *option) {
    static const struct {
        unsigned takers;
        const char *name;
    } GROUPS[] = {{TAKES_PERIOD, "Period"},
                  {TAKES_FILTER | TAKES_RUN_FILTER, "Which runs"},
                  {TAKES_ORDER | TAKES_FORMAT, "Output"},
                  {TAKES_INPUT, "Reading files"}};
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
        if (&shared[i].option != option)
            continue;
        for (size_t group = 0; group < G_N_ELEMENTS(GROUPS); group++)
            if (shared[i].takers & GROUPS[group].takers)
                return GROUPS[group].name;
        return "Every command";
    }
    return NULL;
}
