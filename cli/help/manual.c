#include "cli/help/manual.h"

#include "cli/command.h"

static const char page_head[] =
    ".TH JOBLEDGER 1 \"\" \"jobledger " JOBLEDGER_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "jobledger \\- fairshare reviews, efficiency mails and bills for Slurm and LSF clusters\n"
    ".SH SYNOPSIS\n"
    ".B jobledger\n.I COMMAND\n.RI [ OPTION ...]\n.RI [ FILE ...]\n"
    ".SH DESCRIPTION\n"
    "jobledger imports the output of sacct, bacct and bhist, and lsb.acct, into one SQLite file, the ledger.\n"
    "From it come views for the terminal, a monthly review, mails to users and invoices to projects.\n"
    "A view or report that is given files reads them into a temporary ledger and leaves the stored one alone.\n"
    ".SH COMMANDS\n";

static const char page_foot[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone.\n.TP\n1\nFailed, and nothing changed.\n.TP\n2\nWrong usage.\n"
    ".TP\n3\nDone, but some rows, files or deliveries failed.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B JOBLEDGER_DB\nThe ledger, unless \\-\\-db is given.\n"
    ".TP\n.B JOBLEDGER_CONFIG\nThe settings file, unless \\-\\-config is given.\n"
    ".TP\n.B JOBLEDGER_NOW\nA time that stands in for the clock.\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH FILES\n"
    ".TP\n.I jobledger.conf\nThe settings.\n.B jobledger init\nwrites one with every key explained.\n"
    ".TP\n.I jobledger.db\nThe ledger, unless another is named.\n"
    ".SH SEE ALSO\n"
    ".BR sacct (1),\n.BR bacct (1),\n.BR bhist (1),\n"
    "and the manual in\n.I share/doc/jobledger\nunder the installation's prefix.\n";

/* Appends `markup`, then `text` so that roff prints it as it is and a command can be pasted. */
static void append_roff(GString *page, const char *markup, const char *text) {
    g_string_append_printf(page, "%s\\&", markup);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (c == '-')
            g_string_append(page, "\\-");
        else if (c == '\'')
            g_string_append(page, "\\(aq");
        else if (c == '\\')
            g_string_append(page, "\\e");
        else if (c > 127)
            g_string_append_printf(page, "\\[u%04X]", c);
        else
            g_string_append_c(page, *at);
    }
}

static void append_option(GString *page, const Option *option) {
    append_roff(page, ".TP\n\\fB\\-\\-", option->name);
    if (option->value)
        append_roff(page, " \\fI", option->value);
    append_roff(page, "\\fR\n", option->help);
    g_string_append_c(page, '\n');
}

/* Options that it shares with other commands are only named here. */
static void append_command(GString *page, const Command *command) {
    append_roff(page, ".SS jobledger ", command->name);
    append_roff(page, " ", command->operands ? command->operands : "");
    append_roff(page, "\n", command->summary);
    if (command->details)
        append_roff(page, "\n.PP\n", command->details);
    append_roff(page, "\n.IP\n.EX\n", command->example);
    g_string_append(page, "\n.EE\n");
    g_autoptr(GPtrArray) options = command_options(command);
    const char *before = ".PP\nShared options: \\-\\-";
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        if (!command_option_group(option)) {
            append_option(page, option);
            continue;
        }
        append_roff(page, before, option->name);
        before = ", \\-\\-";
    }
    g_string_append_c(page, '\n');
}

char *manual_page(void) {
    GString *page = g_string_new(page_head);
    g_autoptr(GPtrArray) shared = command_shared_options();
    for (const Command *const *command = command_list(); *command; command++)
        append_command(page, *command);
    g_string_append(page, ".SH SHARED OPTIONS\n");
    for (guint i = 0; i < shared->len; i++)
        append_option(page, shared->pdata[i]);
    g_string_append(page, page_foot);
    return g_string_free(page, FALSE);
}

/* With nothing offered, `-o default` completes file names. */
static const char completion[] = "# bash completion for jobledger, written by `jobledger help --completion`.\n"
                                 "_jobledger() {\n"
                                 "    local commands='%s' options= words=\n"
                                 "    case ${COMP_WORDS[1]} in\n%s"
                                 "    esac\n"
                                 "    case $COMP_CWORD,$3,$2 in\n"
                                 "    1,*,-*) words='--help --version' ;;\n"
                                 "    *,*,-*) words=$options ;;\n"
                                 "    1,* | 2,help,*) words=$commands ;;\n%s"
                                 "    esac\n"
                                 "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
                                 "}\n"
                                 "complete -o default -F _jobledger jobledger\n";

/* An option whose value is spelled "a|b|c" offers those words. */
static void append_choices(GString *cases, const Option *option) {
    if (!option->value || !strchr(option->value, '|'))
        return;
    g_autofree char *words = g_strdelimit(g_strdup(option->value), "|", ' ');
    g_autofree char *line = g_strdup_printf("    *,--%s,*) words='%s' ;;\n", option->name, words);
    if (!strstr(cases->str, line))
        g_string_append(cases, line);
}

char *manual_completion(void) {
    g_autoptr(GString) names = g_string_new(NULL), option_cases = g_string_new(NULL), value_cases = g_string_new(NULL);
    for (const Command *const *command = command_list(); *command; command++) {
        g_autoptr(GPtrArray) options = command_options(*command);
        g_string_append_printf(names, " %s", (*command)->name);
        g_string_append_printf(option_cases, "    %s) options='", (*command)->name);
        for (guint i = 0; i < options->len; i++) {
            const Option *option = options->pdata[i];
            g_string_append_printf(option_cases, " --%s", option->name);
            append_choices(value_cases, option);
        }
        g_string_append(option_cases, "' ;;\n");
    }
    return g_strdup_printf(completion, names->str, option_cases->str, value_cases->str);
}
