#include "cli/command.h"
#include "cli/import/importer.h"

static bool run_import(Session *session, GError **error) {
    if (!session->operands[0])
        return fail_usage(error, "name the files to import, or - for standard input");
    return session_open(session, LEDGER_CREATE, error) && importer_operands(session, error);
}

const Command import_command = {
    .name = "import",
    .place = 10,
    .operands = "FILE...",
    .summary = "Read exports into the ledger",
    .example = "jobledger import --covers 2026-11-01,2026-12-01 november.txt.gz",
    .shared = TAKES_INPUT,
    .run = run_import,
    .details =
        "The kind of each file, plain or compressed with gzip, xz, zstd or bzip2, is told from its content; - is "
        "standard input. Jobs: sacct (delimited, fixed-width or --json), lsb.acct, bacct -l and bhist -l. Shares and "
        "settings: sshare, sacctmgr, scontrol, sinfo, bqueues, bugroup, bhosts, bresources, bsla, LSF's lsb.* files, "
        "or a CSV of shares. The queue: squeue and bjobs. Each file goes in whole or not at all, and a run counts once "
        "however often it is imported.",
};
