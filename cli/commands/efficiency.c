#include "analyze/usage/usage.h"
#include "cli/command.h"

static bool run(Session *session, GError **error) {
    const Scope *scope = view_scope(session, error);
    g_autoptr(Table) table = scope ? usage_efficiency_table(scope, view_keys(session, "user"), error) : NULL;
    return view_print(session, table);
}

const Command efficiency_command = {
    .name = "efficiency",
    .place = 50,
    .operands = "[FILE...]",
    .summary = "Show how much of the CPUs, memory and time that jobs were given they used",
    .example = "jobledger efficiency --month last --by project",
    .shared = TAKES_VIEW,
    .options = (const Option[]){VIEW_BY_OPTION("user"), {NULL}},
    .run = run,
};
