#include "analyze/waiting/pending.h"
#include "analyze/waiting/percentiles.h"
#include "cli/command.h"

static bool run(Session *session, GError **error) {
    const char *category = session_option(session, "category");
    const PendingQuery query = {view_keys(session, "user"), category || session_flag(session, "reasons"), category};
    const bool percentiles = session_flag(session, "percentiles");
    if (percentiles && (session_flag(session, "by") || query.reasons))
        return fail_usage(error,
                          "--percentiles is always by queue and job size; leave out --by, --reasons and --category");
    const Scope *scope = view_scope(session, error);
    if (!scope)
        return false;
    g_autoptr(Table) table = percentiles ? percentiles_view(scope, error) : pending_view(scope, query, error);
    return view_print(session, table);
}

const Command pending_command = {
    .name = "pending",
    .place = 80,
    .operands = "[FILE...]",
    .summary = "Show how long jobs waited and why",
    .example = "jobledger pending --month last --by queue --category limit",
    .shared = TAKES_VIEW,
    .options =
        (const Option[]){
            VIEW_BY_OPTION("user"),
            {"reasons", NULL, "Break each category down by the scheduler's own text"},
            {"category", "NAME", "Show only this category, broken down in that way"},
            {"percentiles", NULL, "Show the median and 95th-percentile wait by queue and job size instead"},
            {NULL},
        },
    .run = run,
};
