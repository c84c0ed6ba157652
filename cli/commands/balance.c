#include "analyze/billing/balances.h"
#include "analyze/billing/enforcement.h"
#include "analyze/billing/tables.h"
#include "cli/command.h"
#include "cli/lists.h"

static bool print_limits(const Scope *scope, const GArray *balances, GError **error) {
    g_autofree char *script = enforcement_script(scope, balances, error);
    if (script)
        fputs(script, stdout);
    return script != NULL;
}

static bool run(Session *session, GError **error) {
    const Scope *scope = view_scope(session, error);
    g_auto(Tariff) tariff = {0};
    Time at;
    if (!scope || !session_time(session, "at", &at, error) || !lists_tariff(scope, &tariff, error))
        return false;
    if (at == UNKNOWN)
        at = scope->now;
    g_autoptr(GArray) balances = balances_of_filter(scope, &tariff, at, error);
    if (!balances)
        return false;
    if (session_flag(session, "limits"))
        return print_limits(scope, balances, error);
    g_autoptr(Table) table = balances_table(balances, tariff.terms.decimals, scope->zone);
    const Time seen = runs_extent(scope->runs, NULL).to;
    char text[TIME_TEXT_SIZE];
    if (tariff.terms.allocations->rows->len == 0)
        table_note(table, "There are no allocations. Name a list with --allocations; `jobledger init` writes one to "
                          "start from.");
    else if (seen > 0 && seen + DAY < at)
        table_note(table, "The last run in the ledger is from %s. Anything later is not counted.",
                   calendar_label(scope->zone, BY_DAY, seen - 1, text));
    return view_print(session, table);
}

const Command balance_command = {
    .name = "balance",
    .place = 130,
    .operands = "[FILE...]",
    .summary = "Show what is left of each allocation, and when it runs out",
    .example = "jobledger balance --project chem",
    .shared = TAKES_INPUT | TAKES_FILTER | TAKES_FORMAT | TAKES_ORDER,
    .options =
        (const Option[]){
            {"at", "TIME", "As of this moment. Default: now"},
            {"limits", NULL, "Print the sacctmgr commands that would enforce the allocations, and change nothing"},
            ALLOCATIONS_OPTION,
            RATES_OPTION,
            CREDITS_OPTION,
            {NULL},
        },
    .run = run,
    .details = "A filter picks the allocations that those jobs can draw on. Each is always shown with all its use.",
};
