#include "analyze/usage/usage.h"
#include "cli/command.h"
#include "cli/lists.h"

static bool run(Session *session, GError **error) {
    const Scope *scope = view_scope(session, error);
    const Pricer *pricer;
    if (!scope || !lists_pricer(scope, &pricer, error))
        return false;
    const UsageQuery query = {view_keys(session, "user"), session_option(session, "resource"), pricer};
    g_autoptr(Table) table = usage_table(scope, query, error);
    return view_print(session, table);
}

const Command usage_command = {
    .name = "usage",
    .place = 45,
    .operands = "[FILE...]",
    .summary = "Show what was allocated and used of each resource, by any key",
    .example = "jobledger usage --month last --by project --resource cpu,gpu",
    .shared = TAKES_VIEW,
    .options =
        (const Option[]){
            VIEW_BY_OPTION("user"),
            {"resource", "LIST",
             "Only these: cpu, mem_gib, gpu, gpu:TYPE, shard, mps, license:NAME, gres:NAME, node or billing; gpu:* is "
             "every type"},
            RATES_OPTION,
            {NULL},
        },
    .run = run,
};
