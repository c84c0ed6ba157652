#include "analyze/billing/names.h"

#include "analyze/measure/totals.h"

typedef enum { NAME_CLUSTER, NAME_QUEUE, NAME_QOS, NAME_PROJECT, NAME_USER, NAME_KIND_COUNT } NameKind;

static const char *const KIND_WORDS[NAME_KIND_COUNT] = {"cluster", "queue", "QOS", "project", "user"};

typedef struct {
    const Bill *bill;
    GArray *objections;
    GHashTable *known[NAME_KIND_COUNT];  /* sets: what the runs and the configuration have */
    GHashTable *folded[NAME_KIND_COUNT]; /* the same without letter case */
    GHashTable *said;                    /* a set, so that each name of a list is brought up once */
    GError *error;
} NameCheck;

typedef struct {
    const char *title; /* of the list */
    const char *place; /* "FILE:LINE" */
    bool matters;      /* some usage could be what a name that matches nothing was meant for */
} ListRow;

static void learn(const NameCheck *check, NameKind kind, const char *name) {
    if (name && !g_hash_table_contains(check->known[kind], name)) {
        g_hash_table_add(check->known[kind], (void *)name);
        g_hash_table_add(check->folded[kind], g_utf8_casefold(name, -1));
    }
}

static NameCheck check_begin(const Bill *bill, GArray *objections) {
    NameCheck check = {bill, objections, .said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        check.known[kind] = g_hash_table_new(g_str_hash, g_str_equal);
        check.folded[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    const GPtrArray *owners = runs_owners(bill->scope->runs), *clusters = runs_clusters(bill->scope->runs);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        learn(&check, NAME_QUEUE, owner->queue);
        learn(&check, NAME_QOS, owner->qos);
        learn(&check, NAME_PROJECT, owner->project);
        learn(&check, NAME_USER, owner->user);
    }
    for (guint i = 0; i < clusters->len; i++)
        learn(&check, NAME_CLUSTER, ((const Cluster *)clusters->pdata[i])->name);
    queue_limits_add_names(bill->history->queue_limits, check.known[NAME_QUEUE]);
    return check;
}

static void check_clear(NameCheck *check) {
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        g_hash_table_unref(check->known[kind]);
        g_hash_table_unref(check->folded[kind]);
    }
    g_hash_table_unref(check->said);
    g_clear_error(&check->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameCheck, check_clear)

/* The ledger keeps it without its place, so that it stays accepted when rows move. */
static void object_to_name(const NameCheck *check, ListRow row, const char *word, const char *name) {
    Objection *objection =
        objections_add(check->objections, OBJECTION_NAMES,
                       "%s: the %s names %s \"%s\", which no run has. Correct it, or accept it once.", row.place,
                       row.title, word, name);
    objection->record = objection->text + strlen(row.place) + strlen(": ");
}

static gboolean fits_pattern(void *name, G_GNUC_UNUSED void *value, void *pattern) {
    return g_pattern_match_simple(pattern, name);
}

static bool set_has(GHashTable *set, const char *name, bool is_pattern) {
    return is_pattern ? g_hash_table_find(set, fits_pattern, (void *)name) != NULL : g_hash_table_contains(set, name);
}

static void check_text(NameCheck *check, ListRow row, NameKind kind, const char *name, bool is_pattern) {
    if (!name || check->error || set_has(check->known[kind], name, is_pattern))
        return;
    g_autofree char *folded = g_utf8_casefold(name, -1), *renamed = NULL;
    const bool is_miscased = set_has(check->folded[kind], folded, is_pattern);
    if ((!row.matters && !is_miscased && kind != NAME_CLUSTER) ||
        !g_hash_table_add(check->said, g_strdup_printf("%s %d %s", row.title, kind, name)))
        return;
    if (kind == NAME_CLUSTER && !periods_renamed_cluster(check->bill->scope->ledger, name, &renamed, &check->error))
        return;
    if (renamed)
        objections_add(check->objections, OBJECTION_UNKNOWN,
                       "%s: the %s names cluster %s, which is now called %s. Rename it there too.", row.place,
                       row.title, name, renamed);
    else if (is_miscased)
        objections_add(check->objections, OBJECTION_UNKNOWN,
                       "%s: a name here differs from the runs' only in letter case, so the row does not apply: %s.",
                       row.place, name);
    else if (row.matters)
        object_to_name(check, row, KIND_WORDS[kind], name);
}

static void check_name(NameCheck *check, ListRow row, NameKind kind, const char *name) {
    check_text(check, row, kind, name, false);
}

/* A project that has not run yet is no slip if the project list has it too. */
static void check_project(NameCheck *check, ListRow row, const char *name, bool of_payer) {
    const ProjectList *list = check->bill->tariff->terms.projects;
    if (!name || (of_payer && project_list_payer(list, name)))
        return;
    if (of_payer && project_list_members(list)->len > 0) {
        object_to_name(check, row, "payer", name);
        return;
    }
    row.matters = row.matters && !project_list_named(list, name);
    check_name(check, row, NAME_PROJECT, name);
}

static void check_rates(NameCheck *check) {
    const RateCard *card = check->bill->tariff->terms.rates;
    for (guint i = 0; i < card->rates->len; i++) {
        const Rate *rate = &g_array_index(card->rates, Rate, i);
        const ListRow row = {"rate card", text_place(card->file, rate->line),
                             rate->from < check->bill->usage->period.to};
        check_name(check, row, NAME_CLUSTER, rate->cluster);
        check_name(check, row, NAME_QUEUE, rate->queue);
        check_name(check, row, NAME_QOS, rate->qos);
        check_project(check, row, rate->project, false);
    }
}

/* A listed project that has not run is harmless, unless some usage has found no row of its own. */
static void check_projects(NameCheck *check) {
    const Bill *bill = check->bill;
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    bool project_lacks_row = false, user_lacks_row = false;
    for (guint i = 0; i < bill->usage->slices->len; i++) {
        const Membership *member = ((const AccountSlice *)bill->usage->slices->pdata[i])->account->member;
        g_hash_table_add(used, (void *)member);
        project_lacks_row |= !member || membership_is_pattern(member);
        user_lacks_row |= !member || !member->user;
    }
    const GPtrArray *members = project_list_members(bill->tariff->terms.projects);
    for (guint i = 0; i < members->len; i++) {
        const Membership *member = members->pdata[i];
        if (g_hash_table_contains(used, member))
            continue;
        ListRow row = {"project list",
                       text_place(settings_text(bill->scope->settings, "billing.projects"), member->line), true};
        check_name(check, row, NAME_CLUSTER, member->cluster);
        row.matters = user_lacks_row;
        check_name(check, row, NAME_USER, member->user);
        row.matters = member->user ? user_lacks_row : project_lacks_row;
        if (!g_str_equal(member->project, "*"))
            check_text(check, row, NAME_PROJECT, member->project, membership_is_pattern(member));
    }
}

static bool card_prices(const RateCard *card, const char *unit) {
    return resource_is_whole_job(unit) || rate_card_prices(card, g_str_has_prefix(unit, "gpu") ? "gpu" : unit);
}

static void check_allocations(NameCheck *check) {
    const Terms *terms = &check->bill->tariff->terms;
    for (guint i = 0; i < terms->allocations->rows->len; i++) {
        const Allocation *allocation = terms->allocations->rows->pdata[i];
        const ListRow row = {"allocations list", allocation->place,
                             period_overlap(allocation->period, check->bill->usage->period) > 0};
        check_project(check, row, allocation->name, allocation->of_payer);
        check_name(check, row, NAME_CLUSTER, allocation->cluster);
        check_name(check, row, NAME_QUEUE, allocation->queue);
        if (row.matters && allocation->kind == ALLOCATION_PREPAID && !allocation_is_money(allocation) &&
            terms->rates->rates->len > 0 && !card_prices(terms->rates, allocation->unit))
            objections_add(check->objections, OBJECTION_UNKNOWN,
                           "%s: the rate card does not price %s, so these prepaid hours would pay for nothing.",
                           allocation->place, allocation->unit);
    }
}

static void check_funds_and_moves(NameCheck *check) {
    const Bill *bill = check->bill;
    const GArray *funds = fund_list_rows(bill->tariff->terms.funds);
    for (guint i = 0; i < funds->len; i++) {
        const Fund *fund = &g_array_index(funds, Fund, i);
        const ListRow row = {"funds list", fund->place, period_overlap(fund->period, bill->usage->period) > 0};
        check_project(check, row, fund->name, fund->of_payer);
    }
    for (guint i = 0; i < bill->tariff->credits->len; i++) {
        const Credit *credit = &g_array_index(bill->tariff->credits, Credit, i);
        const ListRow row = {"credits list", credit->place, credit->date < bill->usage->period.to};
        check_project(check, row, credit->move_to, false);
        check_name(check, row, NAME_CLUSTER, credit->cluster);
    }
}

static bool some_type_has_no_row(const Bill *bill) {
    for (guint i = 0; i < bill->assessment->items->len; i++) {
        const Charge *charge = &g_array_index(bill->assessment->items, BillItem, i).charge;
        if (charge->gpu_type && charge->rate && rate_specificity(charge->rate) == 0 &&
            g_str_equal(charge->resource, "gpu"))
            return true;
    }
    return false;
}

/* A slip in a licence's name leaves the real one unpriced. One in a GPU's type leaves it to the price of `gpu`. */
static void check_gpu_types(NameCheck *check) {
    const Bill *bill = check->bill;
    const RateCard *card = bill->tariff->terms.rates;
    if (check->error || !some_type_has_no_row(bill))
        return;
    Scope all = scope_with_filter(bill->scope, NULL);
    all.period = runs_extent(all.runs, NULL);
    g_autoptr(Totals) totals =
        totals_scan(&all, &(TotalsQuery){.groups = {.keys = "resource"}, .resources = "gpu:*"}, &check->error);
    g_autoptr(GHashTable) types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; totals && i < totals_count(totals); i++)
        g_hash_table_add(types, g_ascii_strdown(grouping_group(totals_grouping(totals), i)->resource, -1));
    for (guint i = 0; totals && i < card->rates->len; i++) {
        const Rate *rate = &g_array_index(card->rates, Rate, i);
        if (g_str_has_prefix(rate->resource, "gpu:") && rate->from < bill->usage->period.to &&
            g_hash_table_add(types, g_strdup(rate->resource)))
            object_to_name(check, (ListRow){"rate card", text_place(card->file, rate->line)}, "resource",
                           rate->resource);
    }
}

bool names_object(const Bill *bill, GArray *objections, GError **error) {
    if (bill->usage->cells->len == 0 && runs_owners(bill->scope->runs)->len == 0)
        return true;
    g_auto(NameCheck) check = check_begin(bill, objections);
    check_rates(&check);
    check_gpu_types(&check);
    check_projects(&check);
    check_allocations(&check);
    check_funds_and_moves(&check);
    if (!check.error)
        return true;
    g_propagate_error(error, g_steal_pointer(&check.error));
    return false;
}
