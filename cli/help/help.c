#include "cli/help/help.h"

enum { HELP_WIDTH = 100, HELP_INDENT = 28, BRIEF_INDENT = 18 };

/* A term, and beside it its explanation. */
static void append_entry(GString *text, const char *term, const char *explanation, size_t indent) {
    g_autofree char *margin = g_strnfill(indent, ' ');
    const bool fits = strlen(term) + 4 <= indent;
    if (!fits)
        g_string_append_printf(text, "  %s\n", term);
    const size_t start = text->len;
    text_append_wrapped(text, explanation, margin, HELP_WIDTH);
    if (fits)
        g_string_overwrite(text, start + 2, term);
}

void help_print_overview(void) {
    g_autoptr(GString) text =
        g_string_new("jobledger: efficiency, fairshare and bills from Slurm and LSF accounting\n\n"
                     "Usage: jobledger COMMAND [OPTION...] [FILE...]\n\nCommands:\n");
    for (const Command *const *command = command_list(); *command; command++)
        append_entry(text, (*command)->name, (*command)->summary, BRIEF_INDENT);
    printf("%s\nExample:\n  jobledger report --out review export.txt\n\n"
           "`jobledger COMMAND --help` explains a command, and `jobledger --version` gives the version.\n",
           text->str);
}

static void append_option(GString *text, const Option *option) {
    g_autofree char *term = g_strjoin(" ", option->name, option->value, NULL);
    g_autofree char *dashed = g_strconcat("--", term, NULL);
    append_entry(text, dashed, option->help, HELP_INDENT);
}

/* A line for each group. */
static void append_briefly(GString *text, const GPtrArray *options) {
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        const char *group = command_option_group(option);
        g_string_append_printf(names, " --%s", option->name);
        if (i + 1 == options->len || !g_str_equal(command_option_group(options->pdata[i + 1]), group)) {
            append_entry(text, group, names->str, BRIEF_INDENT);
            g_string_truncate(names, 0);
        }
    }
}

/* A command that is no view shares few options, and they are what it is about. */
static bool is_explained(const Command *command, const Option *option) {
    if (!command_option_group(option))
        return true;
    g_autoptr(GPtrArray) universal = command_options(&(Command){0});
    return !(command->shared & (TAKES_PERIOD | TAKES_FILTER)) && !g_ptr_array_find(universal, option, NULL);
}

void help_print_shared_options(void) {
    g_autoptr(GString) text = g_string_new("The options that commands share. A command's help says which it takes.\n");
    g_autoptr(GPtrArray) options = command_shared_options();
    const char *group = "";
    for (guint i = 0; i < options->len; i++) {
        if (!g_str_equal(command_option_group(options->pdata[i]), group)) {
            group = command_option_group(options->pdata[i]);
            g_string_append_printf(text, "\n%s:\n", group);
        }
        append_option(text, options->pdata[i]);
    }
    fputs(text->str, stdout);
}

void help_print_command(const Command *command) {
    g_autoptr(GString) text = g_string_new("");
    g_autofree char *usage = g_strjoin(" ", command->name, "[OPTION...]", command->operands, NULL);
    g_string_printf(text, "Usage: jobledger %s\n\n", usage);
    text_append_wrapped(text, command->summary, "", HELP_WIDTH);
    if (command->details)
        text_append_wrapped(g_string_append_c(text, '\n'), command->details, "", HELP_WIDTH);
    g_string_append_printf(text, "\nExample:\n  %s\n", command->example);
    g_autoptr(GPtrArray) options = command_options(command), others = g_ptr_array_new();
    g_autoptr(GString) explained = g_string_new("");
    for (guint i = 0; i < options->len; i++)
        if (is_explained(command, options->pdata[i]))
            append_option(explained, options->pdata[i]);
        else
            g_ptr_array_add(others, options->pdata[i]);
    if (explained->len > 0)
        g_string_append_printf(text, "\nOptions:\n%s", explained->str);
    g_string_append(text, "\nShared options, which `jobledger help --options` explains:\n");
    append_briefly(text, others);
    fputs(text->str, stdout);
}
