#include "cli/import/amendment.h"
#include "sql/imports/imports.h"

static bool run_undo(Session *session, GError **error) {
    int64_t mark = UNKNOWN;
    if (!session_open(session, LEDGER_WRITE, error) || !ledger_begin(session->scope.ledger, error) ||
        !imports_change_mark(session->scope.ledger, &mark, error))
        return false;
    g_autofree char *file = imports_undo(session->scope.ledger, error);
    if (!file)
        return false;
    g_autofree char *what = g_strconcat("taking back ", file, NULL);
    if (!amendment_commit(session, mark, what, error))
        return false;
    console_say("Took back the import of %s.", file);
    return true;
}

const Command undo_command = {
    .name = "undo",
    .place = 170,
    .summary = "Take back the latest import of one file",
    .example = "jobledger undo",
    .options = (const Option[]){FORCE_OPTION, {NULL}},
    .run = run_undo,
    .details =
        "Runs that the file added are removed, and runs that it changed are put back. Repeat it to go further back, "
        "up to 50 files. It refuses to change an invoiced period without --force.",
};
