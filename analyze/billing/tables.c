#include "analyze/billing/tables.h"

#include "analyze/billing/lines.h"

#define LINE_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "project", N_("Project"), line->project || line->kind == ITEM_USAGE ? line->project : payer)          \
    COLUMN(TEXT, "cluster", N_("Cluster"), line->cluster)                                                              \
    COLUMN(TEXT, "queue", N_("Queue"), line->queue)                                                                    \
    COLUMN(TEXT, "resource", N_("Resource"), line_subject(line))                                                       \
    COLUMN(HOURS, "hours", N_("Hours"), decimal_to_double(line_hours(line)))                                           \
    COLUMN(DECIMAL, "price", N_("Price"), DECIMAL_TEXT(price, decimals))                                               \
    COLUMN(DECIMAL, "amount", N_("Amount"), DECIMAL_TEXT(line->amount, decimals))                                      \
    COLUMN(TEXT, "note", N_("Note"), note)                                                                             \
    COLUMN(TEXT, "payer", N_("Payer"), g_strcmp0(payer, line->payer) == 0 ? payer : NULL, COLUMN_DETAIL)               \
    COLUMN(TEXT, "kind", N_("Kind"), line->adjustment ? "adjustment" : item_kind_names[line->kind], COLUMN_DETAIL)     \
    COLUMN(TEXT, "period", N_("Period"), period_label(line->period, bill->scope->zone), COLUMN_DETAIL)

static const char *line_subject(const Line *line) {
    if (line->kind == ITEM_USAGE || (line->kind == ITEM_ONE_OFF && line->resource))
        return line->resource;
    if (line->kind == ITEM_ONE_OFF)
        return line->amount < 0 ? "credit" : "charge";
    return item_kind_names[line->kind == ITEM_PREPAID_HOURS ? ITEM_PREPAID_MONEY : line->kind];
}

static char *line_note(const Line *line, const Zone *zone) {
    static const char *const doubts[DOUBT_COUNT] = {NULL, "no price", "quantity unknown", "unit or scope assumed"};
    GString *note = g_string_new(NULL);
    if (line->adjustment)
        g_string_append_printf(note, line->brought_forward ? ", brought forward from %s" : ", adjustment to %s",
                               period_label(line->period, zone));
    if (line->kind == ITEM_DISCOUNT || line->kind == ITEM_TAX)
        g_string_append_printf(note, ", %s%%", decimal_format(line->price, 0).text);
    if (line->kind == ITEM_PREPAID_HOURS)
        g_string_append_printf(note, ", hours of %s", line->resource);
    if (line->id)
        g_string_append_printf(note, ", %s: %s", line->id, line->reason);
    else if (line->reason)
        g_string_append_printf(note, ", unused time of reservation %s", line->reason);
    if (line->qos)
        g_string_append_printf(note, ", QOS %s", line->qos);
    char day[TIME_TEXT_SIZE];
    if (line->price_from > 0)
        g_string_append_printf(note, ", price from %s", calendar_label(zone, BY_DAY, line->price_from, day));
    if (line->reserved)
        g_string_append(note, ", reserved");
    if (line->doubt != DOUBT_NONE)
        g_string_append_printf(note, ", %s", doubts[line->doubt]);
    return g_string_free(g_string_erase(note, 0, note->len ? 2 : 0), false);
}

Table *bill_lines_table(const Bill *bill, const GArray *lines) {
    Table *table = TABLE_NEW(LINE_COLUMNS);
    const int decimals = bill->tariff->terms.decimals;
    /* Under --project, a payer's name may be another project's. */
    const char *only_project = filter_value(bill->scope->filter, "project");
    g_autoptr(GArray) folded = lines_folded(lines);
    for (size_t i = 0; i < folded->len; i++) {
        const Line *line = &g_array_index(folded, Line, i);
        g_autofree char *note = line_note(line, bill->scope->zone);
        const Decimal price = line->kind == ITEM_DISCOUNT || line->kind == ITEM_TAX ? NO_DECIMAL : line->price;
        const char *payer = only_project ? only_project : line->payer;
        TABLE_ADD(table, LINE_COLUMNS);
    }
    return table;
}

#define RECONCILIATION_COLUMNS(COLUMN)                                                                                 \
    COLUMN(TEXT, "project", N_("Project"), account->project)                                                           \
    COLUMN(TEXT, "cluster", N_("Cluster"), account->cluster)                                                           \
    COLUMN(HOURS, "imported_cpu_hours", N_("Imported"), decimal_to_double(hours.imported))                             \
    COLUMN(HOURS, "billed_cpu_hours", N_("Billed"), decimal_to_double(hours.billed))                                   \
    COLUMN(HOURS, "waived_cpu_hours", N_("Waived"), decimal_to_double(hours.waived))                                   \
    COLUMN(HOURS, "unpriced_cpu_hours", N_("Unpriced"), decimal_to_double(hours.unpriced))                             \
    COLUMN(HOURS, "held_cpu_hours", N_("Held"), decimal_to_double(hours.held))                                         \
    COLUMN(HOURS, "prepaid_cpu_hours", N_("Prepaid"), decimal_to_double(hours.prepaid))

static int compare_projects(gconstpointer left, gconstpointer right) {
    const BillingAccount *a = (*(const UsageCell *const *)left)->slice->account;
    const BillingAccount *b = (*(const UsageCell *const *)right)->slice->account;
    const int order = g_strcmp0(a->project, b->project);
    return order ? order : g_strcmp0(a->cluster, b->cluster);
}

Table *bill_reconciliation_table(const Bill *bill) {
    Table *table = TABLE_NEW(RECONCILIATION_COLUMNS);
    g_autoptr(GPtrArray) cells = bill_usage_cells(bill->usage, compare_projects);
    for (size_t first = 0, next = 0; first < cells->len; first = next) {
        const BillingAccount *account = ((const UsageCell *)cells->pdata[first])->slice->account;
        CpuTime time = {0};
        for (; next < cells->len && compare_projects(&cells->pdata[first], &cells->pdata[next]) == 0; next++)
            cpu_time_add(&time, &((const UsageCell *)cells->pdata[next])->cpu_time);
        const Reconciliation hours = cpu_time_reconcile(&time, 6);
        TABLE_ADD(table, RECONCILIATION_COLUMNS);
    }
    return table;
}

#define BALANCE_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "project", N_("Project"), balance->name)                                                              \
    COLUMN(TEXT, "kind", N_("Kind"), allocation_kinds[balance->kind].word, 0, allocation_kinds)                        \
    COLUMN(TEXT, "unit", N_("Unit"), balance->unit)                                                                    \
    COLUMN(TEXT, "from", N_("First day"), term.from > 0 ? calendar_label(zone, BY_DAY, term.from, from) : NULL)        \
    COLUMN(TEXT, "to", N_("Last day"), term.to < TIME_MAX ? calendar_label(zone, BY_DAY, term.to - 1, to) : NULL)      \
    COLUMN(DECIMAL, "amount", N_("Awarded"), DECIMAL_TEXT(decimal_round(balance->amount, places), places))             \
    COLUMN(DECIMAL, "used", N_("Used"), is_known ? DECIMAL_TEXT(used, places) : NULL)                                  \
    COLUMN(DECIMAL, "left", N_("Left"),                                                                                \
           is_known ? DECIMAL_TEXT(decimal_round(balance->amount, places) - used, places) : NULL)                      \
    COLUMN(RATIO, "used_share", N_("Share used"), is_known ? balance_used_share(balance) : NAN)                        \
    COLUMN(TEXT, "runs_out", N_("Runs out on"),                                                                        \
           balance->runs_out != UNKNOWN ? calendar_label(zone, BY_DAY, balance->runs_out, out) : NULL)                 \
    COLUMN(TEXT, "outlook", N_("Outlook"), is_known ? balance_states[balance->state].word : NULL, 0, balance_states)   \
    COLUMN(TEXT, "payer", N_("Payer"), balance->payer, COLUMN_DETAIL)                                                  \
    COLUMN(TEXT, "cluster", N_("Cluster"), balance->cluster, COLUMN_DETAIL)                                            \
    COLUMN(TEXT, "queue", N_("Queue"), balance->queue, COLUMN_DETAIL)                                                  \
    COLUMN(DECIMAL, "owns", N_("Owns"), DECIMAL_TEXT(balance->owned, 0), COLUMN_DETAIL)

Table *balances_table(const GArray *balances, int decimals, const Zone *zone) {
    Table *table = TABLE_NEW(BALANCE_COLUMNS);
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        const Period term = balance->period;
        const int places = g_str_equal(balance->unit, UNIT_MONEY) ? decimals : 2;
        const Decimal used = decimal_round(balance->used, places);
        const bool is_known = balance_is_known(balance);
        char from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE], out[TIME_TEXT_SIZE];
        TABLE_ADD(table, BALANCE_COLUMNS);
        if (balance->omitted & OMITTED_UNKNOWN)
            table_note(table,
                       "%s, %s: some usage is not counted, because it has no price or its export has no quantity.",
                       balance->name, balance->unit);
        if (balance->omitted & OMITTED_CURRENCY)
            table_note(table, "%s: what was invoiced in another currency is not counted.", balance->name);
    }
    return table;
}
