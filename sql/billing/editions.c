#include "sql/billing/editions.h"

#include "sql/billing/rows.h"

static const char *const REACHES[EDITION_REACH_COUNT] = {"everyone", "payers", "unlisted"};

static void read_edition(Row *row, void *editions) {
    Edition edition = {row_int(row, 0), (EditionReach)row_choice(row, 1, REACHES, EDITION_REACH_COUNT),
                       g_ptr_array_new(), terms_empty()};
    Terms *terms = &edition.terms;
    terms->rules = (BillingRules)row_int(row, 2);
    terms->currency = row_name(row, 3);
    terms->decimals = (int)row_int(row, 4);
    terms->waived_states = row_name(row, 5);
    terms->runaway_hours = row_int(row, 6);
    terms->longest_run_days = row_int(row, 7);
    terms->charges_reservations = row_int(row, 8) != 0;
    g_array_append_val(editions, edition);
}

static void read_rate(Row *row, void *rates) {
    const Rate rate = {row_name(row, 0), row_name(row, 1), row_name(row, 2),    row_name(row, 3),
                       row_name(row, 4), row_int(row, 5),  row_decimal(row, 6), row_int(row, 7)};
    g_array_append_val(rates, rate);
}

static void read_project(Row *row, void *list) {
    const Membership member = {row_text(row, 0), row_text(row, 1), row_text(row, 2),
                               .line = project_list_members(list)->len};
    Payer *payer = project_list_add(list, member, row_text(row, 3));
    if (payer) {
        payer->discount = row_decimal(row, 4);
        payer->billable = row_int(row, 5) != 0;
    }
}

static void read_fund(Row *row, void *funds) {
    const Fund fund = {row_name(row, 0),
                       row_int(row, 1) != 0,
                       row_name(row, 2),
                       row_decimal(row, 3),
                       {row_int(row, 4), row_int(row, 5)}};
    g_array_append_val(funds, fund);
}

static void read_allocation(Row *row, void *list) {
    allocation_list_add(list, (Allocation){.key = row_name(row, 0),
                                           .name = row_name(row, 1),
                                           .of_payer = row_int(row, 2) != 0,
                                           .cluster = row_name(row, 3),
                                           .queue = row_name(row, 4),
                                           .kind = ALLOCATION_PREPAID,
                                           .unit = row_name(row, 5),
                                           .currency = row_name(row, 6),
                                           .amount = row_decimal(row, 7),
                                           .owned = row_int(row, 8) != 0,
                                           .period = {row_int(row, 9), row_int(row, 10)},
                                           .every = (int)row_int(row, 11)});
}

static void read_setting(Row *row, void *settings) {
    const ClusterSetting setting = {row_name(row, 0), row_name(row, 1), row_name(row, 2)};
    g_array_append_val(settings, setting);
}

static bool read_lists(Ledger *ledger, int64_t period, Edition *edition, GError **error) {
    const Arg *id = ARGS(ARG_INT(edition->id));
    Terms *terms = &edition->terms;
    g_autoptr(GArray) funds = rows_read(ledger, SQL_INVOICE_FUNDS, id, read_fund, sizeof(Fund), error);
    GArray *rates = funds ? rows_read(ledger, SQL_INVOICE_RATES, id, read_rate, sizeof(Rate), error) : NULL;
    if (!rates)
        return false;
    fund_list_free(terms->funds);
    terms->funds = fund_list_new(g_steal_pointer(&funds));
    rate_card_free(terms->rates);
    terms->rates = rate_card_new("the frozen rate card", rates);
    return query_each(ledger, SQL_INVOICE_PROJECTS, id, read_project, terms->projects, error) &&
           query_each(ledger, SQL_INVOICE_ALLOCATIONS, id, read_allocation, terms->allocations, error) &&
           query_each(ledger, SQL_INVOICE_SETTINGS, id, read_setting, terms->cluster_settings, error) &&
           query_each(ledger, SQL_INVOICE_RELEASED, ARGS(ARG_INT(period), ARG_INT(edition->id)), row_add_name,
                      edition->payers, error);
}

bool periods_read_editions(Ledger *ledger, IssuedPeriod *issued, const Terms *today, GError **error) {
    if (issued->editions)
        return true;
    g_autoptr(GArray) editions = editions_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    if (!query_each(ledger, SQL_INVOICE_EDITIONS, ARGS(ARG_INT(issued->id)), read_edition, editions, error) ||
        !query_each(ledger, SQL_INVOICE_RELEASED, ARGS(ARG_INT(issued->id), ARG_INT(UNKNOWN)), row_add_name, waiting,
                    error))
        return false;
    for (guint i = 0; i < editions->len; i++)
        if (!read_lists(ledger, issued->id, &g_array_index(editions, Edition, i), error))
            return false;
    if (waiting->len) {
        const bool everyone = g_ptr_array_find(waiting, NULL, NULL);
        const Edition next = {UNKNOWN, everyone ? EDITION_FOR_EVERYONE : EDITION_FOR_PAYERS, g_steal_pointer(&waiting),
                              *today};
        g_array_append_val(editions, next);
    }
    issued->editions = g_steal_pointer(&editions);
    return true;
}

AllocationList *periods_known_allocations(Ledger *ledger, GError **error) {
    g_autoptr(AllocationList) list = allocation_list_new();
    if (!query_each(ledger, SQL_INVOICE_ALLOCATIONS_KNOWN, NULL, read_allocation, list, error))
        return NULL;
    return g_steal_pointer(&list);
}

static bool store_rates(Ledger *ledger, int64_t id, const GArray *rates, GError **error) {
    for (guint i = 0; i < rates->len; i++) {
        const Rate *rate = &g_array_index(rates, Rate, i);
        if (!query_run(ledger, SQL_INVOICE_INSERT_RATE,
                       ARGS(ARG_INT(id), ARG_TEXT(rate->resource), ARG_TEXT(rate->cluster), ARG_TEXT(rate->queue),
                            ARG_TEXT(rate->qos), ARG_TEXT(rate->project), ARG_INT(rate->from),
                            ARG_DECIMAL(rate->price, 0), ARG_INT(rate->line)),
                       error))
            return false;
    }
    return true;
}

static bool store_projects(Ledger *ledger, int64_t id, const GPtrArray *members, GError **error) {
    for (guint i = 0; i < members->len; i++) {
        const Membership *member = members->pdata[i];
        if (!query_run(ledger, SQL_INVOICE_INSERT_PROJECT,
                       ARGS(ARG_INT(id), ARG_TEXT(member->cluster), ARG_TEXT(member->project), ARG_TEXT(member->user),
                            ARG_TEXT(member->payer->id), ARG_DECIMAL(member->payer->discount, 0),
                            ARG_INT(member->payer->billable)),
                       error))
            return false;
    }
    return true;
}

static bool store_funds(Ledger *ledger, int64_t id, const GArray *funds, GError **error) {
    for (guint i = 0; i < funds->len; i++) {
        const Fund *fund = &g_array_index(funds, Fund, i);
        if (!query_run(ledger, SQL_INVOICE_INSERT_FUND,
                       ARGS(ARG_INT(id), ARG_TEXT(fund->name), ARG_INT(fund->of_payer), ARG_TEXT(fund->code),
                            ARG_DECIMAL(fund->percent, 0), ARG_INT(fund->period.from), ARG_INT(fund->period.to)),
                       error))
            return false;
    }
    return true;
}

static bool store_prepaid(Ledger *ledger, int64_t id, const GPtrArray *allocations, GError **error) {
    for (guint i = 0; i < allocations->len; i++) {
        const Allocation *row = allocations->pdata[i];
        if (row->kind == ALLOCATION_PREPAID &&
            !query_run(ledger, SQL_INVOICE_INSERT_ALLOCATION,
                       ARGS(ARG_INT(id), ARG_TEXT(row->key), ARG_TEXT(row->name), ARG_INT(row->of_payer),
                            ARG_TEXT(row->cluster), ARG_TEXT(row->queue), ARG_TEXT(row->unit), ARG_TEXT(row->currency),
                            ARG_DECIMAL(row->amount, 0), ARG_INT(row->owned), ARG_INT(row->period.from),
                            ARG_INT(row->period.to), ARG_INT(row->every)),
                       error))
            return false;
    }
    return true;
}

static bool store_settings(Ledger *ledger, int64_t id, const GArray *settings, GError **error) {
    for (guint i = 0; i < settings->len; i++) {
        const ClusterSetting *setting = &g_array_index(settings, ClusterSetting, i);
        if (!query_run(ledger, SQL_INVOICE_INSERT_SETTING,
                       ARGS(ARG_INT(id), ARG_TEXT(setting->cluster), ARG_TEXT(setting->key), ARG_TEXT(setting->value)),
                       error))
            return false;
    }
    return true;
}

bool editions_store(Ledger *ledger, int64_t period, const Edition *edition, GError **error) {
    const Terms *terms = &edition->terms;
    if (!query_run(ledger, SQL_INVOICE_INSERT_EDITION,
                   ARGS(ARG_INT(period), ARG_TEXT(REACHES[edition->reach]), ARG_INT(terms->rules),
                        ARG_TEXT(terms->currency), ARG_INT(terms->decimals), ARG_TEXT(terms->waived_states),
                        ARG_INT(terms->runaway_hours), ARG_INT(terms->longest_run_days),
                        ARG_INT(terms->charges_reservations)),
                   error))
        return false;
    const int64_t id = query_last_id(ledger);
    if (edition->payers && !query_run(ledger, SQL_INVOICE_RELEASES_FROZEN, ARGS(ARG_INT(period), ARG_INT(id)), error))
        return false;
    return store_rates(ledger, id, terms->rates->rates, error) &&
           store_projects(ledger, id, project_list_members(terms->projects), error) &&
           store_funds(ledger, id, fund_list_rows(terms->funds), error) &&
           store_prepaid(ledger, id, terms->allocations->rows, error) &&
           store_settings(ledger, id, terms->cluster_settings, error);
}
