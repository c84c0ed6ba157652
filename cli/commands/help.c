/* jobledger help: the help of a command, the man page, or bash completion. */
#include "cli/help/help.h"
#include "cli/help/manual.h"

static bool run(Session *session, GError **error) {
    const bool man = session_flag(session, "man"), completion = session_flag(session, "completion");
    const bool options = session_flag(session, "options");
    if (g_strv_length(session->operands) + man + completion + options > 1)
        return fail_usage(error, "give only one command, --options, --man or --completion");
    if (options) {
        help_print_shared_options();
    } else if (man || completion) {
        g_autofree char *text = man ? manual_page() : manual_completion();
        fputs(text, stdout);
    } else if (session->operands[0]) {
        const Command *command = command_find(session->operands[0], error);
        if (!command)
            return false;
        help_print_command(command);
    } else {
        help_print_overview();
    }
    return true;
}

const Command help_command = {
    .name = "help",
    .place = 210,
    .operands = "[COMMAND]",
    .summary = "List the commands, or explain one",
    .example = "jobledger help report",
    .shared = TAKES_OPERANDS,
    .options = (const Option[]){{"options", NULL, "Explain the options that commands share"},
                                {"man", NULL, "Print the man page"},
                                {"completion", NULL, "Print the script for bash completion"},
                                {NULL}},
    .run = run,
};
