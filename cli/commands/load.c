#include "analyze/usage/load.h"
#include "analyze/waiting/waiting.h"
#include "cli/command.h"

static bool show_finding(Session *session, GError **error) {
    static const WaitingTable NAMED[] = {WAITING_FULL_IDLE, WAITING_HOLDERS, WAITING_STRANDED};
    int place = 0;
    if (!session_choice(session, "finding", "full-but-idle|holders|stranded", &place, error))
        return false;
    if (session_flag(session, "by") || session_flag(session, "resource"))
        return fail_usage(error, "--finding takes neither --by nor --resource");
    session->whole_owners = NAMED[place] == WAITING_STRANDED;
    const Scope *scope = view_scope(session, error);
    g_autoptr(WaitScan) waits = scope ? wait_scan_new(scope) : NULL;
    g_autoptr(WaitingSums) sums = scope ? waiting_begin(scope, waits, error) : NULL;
    g_auto(WaitingTables) waiting = {0};
    if (!sums || !waiting_finish(sums, &waiting, error))
        return false;
    if (NAMED[place] == WAITING_STRANDED && waiting.inference_step == 0)
        table_note(waiting.tables[WAITING_STRANDED], "The nodes are not known. Import `scontrol show node`.");
    return view_print(session, waiting.tables[NAMED[place]]);
}

static bool run(Session *session, GError **error) {
    if (session_flag(session, "finding"))
        return show_finding(session, error);
    const Scope *scope = view_scope(session, error);
    if (!scope)
        return false;
    g_autoptr(Table) table = load_view(scope, view_keys(session, "day"), session_option(session, "resource"), error);
    return view_print(session, table);
}

const Command load_command = {
    .name = "load",
    .place = 90,
    .operands = "[FILE...]",
    .summary = "Show how full the CPUs, or any resource, were over time",
    .example = "jobledger load --month last --by day,queue",
    .shared = TAKES_VIEW,
    .options =
        (const Option[]){
            VIEW_BY_OPTION("day"),
            {"resource", "LIST",
             "Capacity, down, reserved, allocated, used and peak of these, named as for usage: gpu, license:*"},
            {"finding", "NAME", "Show instead: full-but-idle queues, the holders of those idle CPUs, or stranded CPUs"},
            {NULL},
        },
    .run = run,
};
