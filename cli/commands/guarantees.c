#include "analyze/guarantees/guarantees.h"
#include "cli/command.h"

static bool run(Session *session, GError **error) {
    const Scope *scope = view_scope(session, error);
    g_autoptr(Table) table = scope ? guarantees_table(scope, error) : NULL;
    return view_print(session, table);
}

const Command guarantees_command = {
    .name = "guarantees",
    .place = 70,
    .operands = "[FILE...]",
    .summary = "Show how much of LSF's guaranteed pools was used, lent or left unused",
    .example = "jobledger guarantees --month last",
    .shared = TAKES_OWNER_VIEW,
    .run = run,
};
