#include "cli/command.h"
#include "core/base/new_file.h"

static bool run_backup(Session *session, GError **error) {
    const char *path = session->operands[0];
    if (!path || session->operands[1])
        return fail_usage(error, "name the one file to write");
    /* A very large import keeps readers out until it ends. */
    if (!settings_set(session->settings, "ledger.lock_wait_seconds", "3600", error) ||
        !session_open(session, LEDGER_READ, error))
        return false;
    /* It could be the ledger itself, or the only good backup. */
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, "%s exists; remove it or choose another name", path);
    g_autoptr(NewFile) copy = new_file_open(path, error);
    return copy && ledger_backup(session->scope.ledger, new_file_temporary_path(copy), error) &&
           new_file_commit(copy, error);
}

const Command backup_command = {
    .name = "backup",
    .place = 190,
    .operands = "FILE",
    .summary = "Write a consistent copy of the ledger, even during an import",
    .example = "jobledger backup ledger-2026-12-01.db",
    .shared = TAKES_OPERANDS,
    .run = run_backup,
};
