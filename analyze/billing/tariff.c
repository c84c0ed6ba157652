#include "analyze/billing/tariff.h"

#include "sql/billing/periods.h"

enum { DECIMALS_MAX = 6 };

static GArray *cluster_settings(const Scope *scope) {
    static const char *const KEYS[] = {"lsf_mem_unit", "lsf_mem_scope", "lsf_gpu_scope", "lsf_license_scope",
                                       "lsf_license_hours"};
    GArray *settings = g_array_new(false, false, sizeof(ClusterSetting));
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        for (size_t key = 0; key < G_N_ELEMENTS(KEYS) && cluster_traits(cluster)->reserves_resources; key++) {
            const ClusterSetting setting = {
                g_intern_string(cluster->name), KEYS[key],
                g_intern_string(settings_cluster_text(scope->settings, cluster->name, KEYS[key]))};
            if (setting.value)
                g_array_append_val(settings, setting);
        }
    }
    return settings;
}

bool tariff_read_settings(Tariff *tariff, const Scope *scope, GError **error) {
    const Settings *settings = scope->settings;
    const int64_t decimals = settings_count(settings, "billing.decimals");
    if (decimals > DECIMALS_MAX)
        return fail(error, "decimals under [billing] must be from 0 to 6");
    if (!decimal_parse(span_of(settings_text(settings, "billing.tax_percent")), &tariff->tax_percent) ||
        tariff->tax_percent > ALL_PERCENT)
        return fail(error, "tax_percent under [billing] must be a number from 0 to 100");
    if (!decimal_parse(span_of(settings_text(settings, "billing.minimum_charge")), &tariff->minimum_charge))
        return fail(error, "minimum_charge under [billing] must be an amount, such as 5.00");
    tariff->terms = (Terms){.cluster_settings = cluster_settings(scope),
                            .rules = RULES_TODAY,
                            .waived_states = settings_text(settings, "billing.waived_states"),
                            .runaway_hours = settings_count(settings, "billing.runaway_hours"),
                            .longest_run_days = settings_count(settings, "billing.longest_run_days"),
                            .charges_reservations = settings_switch(settings, "billing.charge_unused_reservations"),
                            .currency = g_intern_string(settings_text(settings, "billing.currency")),
                            .decimals = (int)decimals};
    return true;
}

bool tariff_without_lists(Tariff *tariff, const Scope *scope, GError **error) {
    if (!tariff_read_settings(tariff, scope, error))
        return false;
    tariff->terms.rates = rate_card_new(NULL, NULL);
    tariff->terms.projects = project_list_new();
    tariff->terms.funds = fund_list_new(NULL);
    tariff->terms.allocations = allocation_list_new();
    tariff->credits = g_array_new(false, false, sizeof(Credit));
    return true;
}

/* Under `project`, the other lists may also name a payer. */
static bool is_only_a_payer(const ProjectList *projects, const char *name) {
    return project_list_payer(projects, name) && !project_list_named(projects, name);
}

static void add_payers_budgets(Terms *terms, const char *path) {
    const GPtrArray *members = project_list_members(terms->projects);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < members->len; i++) {
        const Membership *member = members->pdata[i];
        const Payer *payer = member->payer;
        if (payer->budget == NO_DECIMAL || !g_hash_table_add(seen, (void *)payer))
            continue;
        allocation_list_add(terms->allocations, (Allocation){.name = g_intern_string(payer->id),
                                                             .of_payer = true,
                                                             .unit = g_intern_string(UNIT_MONEY),
                                                             .currency = terms->currency,
                                                             .amount = payer->budget,
                                                             .period = payer->budget_period,
                                                             .place = text_place(path, member->line)});
    }
}

bool tariff_set_allocations(Tariff *tariff, const Scope *scope, const GArray *rows, GError **error) {
    Terms *terms = &tariff->terms;
    terms->allocations = allocation_list_new();
    for (guint i = 0; i < rows->len; i++) {
        Allocation row = g_array_index(rows, Allocation, i);
        if (allocation_is_money(&row) && decimal_round(row.amount, terms->decimals) != row.amount)
            return fail(error, "%s: the amount has more than the currency's %d decimals", row.place, terms->decimals);
        row.of_payer |= is_only_a_payer(terms->projects, row.name);
        allocation_list_add(terms->allocations, row);
    }
    add_payers_budgets(terms, settings_text(scope->settings, "billing.projects"));
    g_autoptr(AllocationList) known = periods_known_allocations(scope->ledger, error);
    if (known)
        allocation_list_identify(terms->allocations, known);
    return known != NULL;
}

void tariff_set_funds(Tariff *tariff, GArray *rows) {
    for (guint i = 0; i < rows->len; i++) {
        Fund *fund = &g_array_index(rows, Fund, i);
        fund->of_payer |= is_only_a_payer(tariff->terms.projects, fund->name);
    }
    tariff->terms.funds = fund_list_new(rows);
}

void tariff_clear(Tariff *tariff) {
    terms_clear(&tariff->terms);
    g_clear_pointer(&tariff->credits, g_array_unref);
}

const char *tariff_payer_of(const Tariff *tariff, const char *name, bool *several) {
    static const Cluster ANYWHERE = {0};
    const ProjectList *list = tariff->terms.projects;
    *several = false;
    if (project_list_members(list)->len == 0 || project_list_payer(list, name))
        return g_intern_string(name);
    const GPtrArray *rows = project_list_named(list, name);
    const Payer *payer = NULL;
    for (guint i = 0; rows && i < rows->len; i++) {
        const Membership *member = rows->pdata[i];
        if (member->user)
            continue;
        *several |= payer && payer != member->payer;
        payer = member->payer;
    }
    if (!payer)
        payer = project_list_find(list, &(Owner){&ANYWHERE, .project = name});
    return payer && !*several ? g_intern_string(payer->id) : NULL;
}
