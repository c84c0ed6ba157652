#include "analyze/usage/load.h"
#include "analyze/waiting/waiting.h"
#include "cli/command.h"

static bool show_finding(Session *session, const char *name, GError **error) {
    static const struct {
        const char *name;
        WaitingTable table;
    } findings[] = {{"full-but-idle", WAITING_FULL_IDLE}, {"holders", WAITING_HOLDERS}, {"stranded", WAITING_STRANDED}};
    size_t i = 0;
    while (i < G_N_ELEMENTS(findings) && !g_str_equal(name, findings[i].name))
        i++;
    if (i == G_N_ELEMENTS(findings) || session_option(session, "by") || session_option(session, "resource"))
        return fail_usage(error, "--finding takes full-but-idle, holders or stranded, and neither --by nor --resource");
    session->whole_owners = findings[i].table == WAITING_STRANDED;
    const Scope *scope = view_scope(session, error);
    g_autoptr(WaitScan) waits = scope ? wait_scan_new(scope) : NULL;
    g_autoptr(WaitingSums) sums = scope ? waiting_begin(scope, waits, error) : NULL;
    g_auto(WaitingTables) waiting = {0};
    if (!sums || !waiting_finish(sums, &waiting, error))
        return false;
    if (findings[i].table == WAITING_STRANDED && waiting.inference_step == 0)
        table_note(waiting.tables[WAITING_STRANDED], "The nodes are not known. Import `scontrol show node`.");
    return view_print(session, waiting.tables[findings[i].table]);
}

static bool run(Session *session, GError **error) {
    if (session_option(session, "finding"))
        return show_finding(session, session_option(session, "finding"), error);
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
