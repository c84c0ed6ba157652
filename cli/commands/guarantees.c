#include "analyze/guarantees.h"
#include "cli/command.h"

static bool run(Session *session, GError **error) {
    const Scope *scope = session_scope(session, error);
    g_autoptr(Table) table = scope ? guarantees_table(scope, error) : NULL;
    return session_print(session, table);
}

const Command guarantees_command = {
    .name = "guarantees",
    .operands = "[FILE...]",
    .summary = "Show how much of LSF's guaranteed pools was used, lent or left idle",
    .example = "jobledger guarantees --month last",
    .shared = TAKES_VIEW,
    .run = run,
};
