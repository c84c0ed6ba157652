#include "analyze/advice/advice.h"

#include "analyze/advice/rules.h"
#include "analyze/billing/prices.h"

/* At list price, by the rates of the finding's example. Booked time and stranded CPUs are charged to nobody. */
static double amount_of(const Finding *finding, HourlyCost cost) {
    switch (finding->kind) {
    case FINDING_SPARE_MEMORY:
        return finding->wasted_hours * cost.mem_gib;
    case FINDING_IDLE_GPUS:
        return finding->wasted_hours * cost.gpu;
    case FINDING_LONG_TIME_LIMIT:
    case FINDING_STRANDED_CPUS:
        return NAN;
    default:
        return finding->wasted_hours * cost.cpu;
    }
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    int order = larger_first(a->worth, b->worth);
    order = order ? order : larger_first(a->weight, b->weight);
    order = order ? order : larger_first(a->wasted_hours, b->wasted_hours);
    /* Runs lie in order of cluster and job id, which does not depend on the order of imports. */
    return order ? order : (a->example > b->example) - (a->example < b->example);
}

static void describe(Advice *advice, guint first, RunGroup family, const Prices *prices) {
    char *name = family_name(family);
    g_ptr_array_add(advice->names, name);
    for (guint i = first; i < advice->findings->len; i++) {
        Finding *finding = &g_array_index(advice->findings, Finding, i);
        finding->name = name;
        if (!prices)
            continue;
        const HourlyCost cost = prices_hourly(prices, finding->example);
        finding->amount = amount_of(finding, cost);
        finding->worth = isnan(finding->amount) ? finding->weight * cost.cpu : finding->amount;
    }
}

static double elapsed_hours(RunGroup family, Period period) {
    double seconds = 0;
    for (size_t i = 0; i < family.count; i++)
        seconds += (double)family.at[i]->elapsed * run_fraction(family.at[i], period);
    return seconds / HOUR;
}

static void find_all(Advice *advice, const Scope *scope, const Prices *prices) {
    const Thresholds limits = thresholds_from(scope->settings);
    g_autofree bool *passes = scope_passing_owners(scope);
    for (size_t i = 0; i < families_kin_count(advice->families); i++) {
        RunGroup kin = families_kin(advice->families, i);
        const History history = kin_history(kin);
        while (kin.count > 0) {
            const RunGroup family = families_take(advice->families, &kin);
            if (!passes[family.at[0]->owner->index])
                continue;
            const double hours = elapsed_hours(family, scope->period);
            advice->cpu_hours += hours * (double)MAX(family.at[0]->shape->cpus, 0);
            if (!rules_may_apply(&limits, family, hours))
                continue;
            Profile profile;
            profile_init(&profile, family, history, advice->waste, scope->period);
            const guint first = advice->findings->len;
            rules_apply(&limits, &profile, advice->waste, advice->findings);
            if (advice->findings->len > first)
                describe(advice, first, family, prices);
        }
    }
}

Advice *advice_new(const Scope *scope, const RateCard *card, GError **error) {
    g_autoptr(Advice) advice = g_new0(Advice, 1);
    advice->findings = g_array_new(false, false, sizeof(Finding));
    advice->names = g_ptr_array_new_with_free_func(g_free);
    advice->waste = waste_new(scope, error);
    advice->families = advice->waste ? families_new(scope, error) : NULL;
    if (!advice->families)
        return NULL;
    g_autoptr(Prices) prices = card ? prices_new(card, scope->runs) : NULL;
    find_all(advice, scope, prices);
    g_array_sort(advice->findings, compare_findings);
    return g_steal_pointer(&advice);
}

void advice_free(Advice *advice) {
    if (!advice)
        return;
    g_array_unref(advice->findings);
    g_ptr_array_unref(advice->names);
    families_free(advice->families);
    waste_free(advice->waste);
    g_free(advice);
}

double advice_idle_share(const Advice *advice) {
    double idle = 0;
    for (guint i = 0; i < advice->findings->len; i++) {
        const Finding *finding = &g_array_index(advice->findings, Finding, i);
        idle += finding->kind == FINDING_IDLE_CPUS ? finding->wasted_hours : 0;
    }
    return idle > 0 ? idle / advice->cpu_hours : 0;
}

static void add_total(Table *table, const Advice *advice, FindingKind kind, const Settings *settings) {
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    int64_t families = 0;
    int64_t jobs = 0;
    double hours = 0;
    double amount = NAN;
    for (guint i = 0; i < advice->findings->len; i++) {
        const Finding *finding = &g_array_index(advice->findings, Finding, i);
        if (finding->kind != kind)
            continue;
        if (finding->example->owner->user)
            g_hash_table_add(users, (void *)finding->example->owner->user);
        families++;
        jobs += finding->jobs;
        hours += finding->wasted_hours;
        if (!isnan(finding->amount))
            amount = finding->amount + (isnan(amount) ? 0 : amount);
    }
    const int64_t named = g_hash_table_size(users);
    const Estimate money = estimate_text(amount, settings);
    if (families > 0)
        table_add(table, (Cell[]){{.text = finding_titles[kind].word},
                                  {.integer = named > 0 ? named : UNKNOWN},
                                  {.integer = families},
                                  {.integer = jobs},
                                  {.real = hours},
                                  {.text = finding_units[kind].word},
                                  {.text = isnan(amount) ? NULL : money.text}});
}

Table *advice_totals(const Advice *advice, const Settings *settings) {
    static const Column COLUMNS[] = {
        {"finding", N_("Finding"), COLUMN_TEXT, 0, finding_titles},
        {"users", N_("Users"), COLUMN_COUNT},
        {"families", N_("Job families"), COLUMN_COUNT},
        {"jobs", N_("Jobs"), COLUMN_COUNT},
        {"wasted_hours", N_("Wasted"), COLUMN_HOURS},
        {"unit", N_("Unit"), COLUMN_TEXT, 0, finding_units},
        {"amount", N_("At list price"), COLUMN_DECIMAL},
    };
    Table *table = table_new(COLUMNS, G_N_ELEMENTS(COLUMNS));
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++)
        add_total(table, advice, kind, settings);
    return table;
}
