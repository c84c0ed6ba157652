/* The review's pages on cost, revenue and allocations. */
#include "analyze/billing/cost.h"
#include "analyze/billing/tables.h"
#include "cli/section.h"
#include "report/invoice/words.h"
#include "report/text/human.h"

enum { CHART_ROWS = 12, TABLE_ROWS = 25, OWN_ROWS = 8 };

#define FAMILIES "cpu,gpu,memory,licenses,other"

/* What every reader's pages are drawn from. */
typedef struct {
    Tariff tariff;
    Scope scope_before;
    Cost *cost, *before; /* NULL without a rate card, and without an earlier period */
    GArray *balances;    /* at the period's end, of the allocations that hold in it */
} CostFigures;

static void figures_free(void *data) {
    CostFigures *figures = data;
    cost_free(figures->cost);
    cost_free(figures->before);
    g_clear_pointer(&figures->balances, g_array_unref);
    tariff_clear(&figures->tariff);
    g_free(figures);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CostFigures, figures_free)

static CostFigures *figures_new(const Scope *scope, Period before, GError **error) {
    g_autoptr(CostFigures) figures = g_new0(CostFigures, 1);
    if (!lists_tariff(scope, &figures->tariff, error))
        return NULL;
    figures->balances = balances_of_filter(scope, &figures->tariff, MAX(scope->period.to - 1, 0), error);
    if (!figures->balances)
        return NULL;
    if (!settings_text(scope->settings, "billing.rates"))
        return g_steal_pointer(&figures);
    figures->cost = cost_new(scope, &figures->tariff, error);
    if (!figures->cost)
        return NULL;
    if (before.from >= before.to)
        return g_steal_pointer(&figures);
    figures->scope_before = scope_with_period(scope, before);
    figures->before = cost_new(&figures->scope_before, &figures->tariff, error);
    return figures->before ? g_steal_pointer(&figures) : NULL;
}

/* Those that the filter shows whole. A payer that is another project would give away that project's spending. */
static GArray *shown_balances(const CostFigures *figures, const Scope *scope) {
    const ProjectList *projects = figures->tariff.terms.projects;
    g_autoptr(GArray) chosen = balances_chosen(figures->balances, scope, projects);
    GArray *shown = g_array_new(false, false, sizeof(Balance));
    for (guint i = 0; i < chosen->len; i++) {
        const Balance *balance = &g_array_index(chosen, Balance, i);
        const bool is_anothers =
            project_list_named(projects, balance->name) && !filter_allows(scope->filter, "project", balance->name);
        if (period_overlap(balance->period, scope->period) > 0 && !is_anothers)
            g_array_append_vals(shown, balance, 1);
    }
    return shown;
}

static Table *balances_for_document(const Review *review, const CostFigures *figures, const GArray *balances) {
    const Terms *terms = &figures->tariff.terms;
    return billing_balances_table(balances, terms->currency, terms->decimals, review_zone(review),
                                  review_language(review));
}

static char *money(const CostFigures *figures, Decimal amount) {
    return billing_money_text(amount, figures->tariff.terms.currency, figures->tariff.terms.decimals);
}

/* One that renews is meant to be used up. */
static bool is_at_risk(const Balance *balance) {
    if (balance->kind == ALLOCATION_PREPAID && balance->renews)
        return false;
    return balance->state == BALANCE_RUNS_OUT || balance->state == BALANCE_OVERSPENT;
}

/* Names the allocation of which most is used, of those at risk. */
static void report_risk(Review *review, const CostFigures *figures, const GArray *balances) {
    const Language *language = review_language(review);
    g_autoptr(GHashTable) payers = g_hash_table_new(NULL, NULL);
    const Balance *worst = NULL;
    int64_t count = 0;
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        if (!is_at_risk(balance))
            continue;
        count++;
        g_hash_table_add(payers, (void *)balance->payer);
        if (!worst || !(balance_used_share(balance) <= balance_used_share(worst)))
            worst = balance;
    }
    if (!worst)
        return;
    Decimal at_risk = 0;
    for (guint i = 0; figures->cost && i < figures->cost->shares->len; i++) {
        const CostShare *share = figures->cost->shares->pdata[i];
        at_risk += g_hash_table_contains(payers, share->payer) ? share->amount : 0;
    }
    const double stake = review_stake_of_money(review, decimal_to_double(at_risk));
    g_autofree char *first =
        worst->state == BALANCE_OVERSPENT
            ? g_strdup_printf(tr(language, "%s has overspent its budget."), worst->name)
            : g_strdup_printf(tr(language, "At the recent rate, %s will use up its allocation early, on %s."),
                              worst->name, human_date(worst->runs_out, review_zone(review)).text);
    if (count == 1)
        review_finding(review, stake, "%s", first);
    else
        review_finding(review, stake, tr(language, "%s In all, %s allocations are at risk."), first,
                       human_count(count).text);
}

static void draw_balances(Review *review, const CostFigures *figures, const GArray *balances) {
    const Language *language = review_language(review);
    g_autoptr(Table) table = balances_for_document(review, figures, balances);
    table_sort(table, "used_share", LARGEST_FIRST);
    document_heading(review_body(review), figures->cost ? 2 : 1, tr(language, "Allocations"));
    document_table(review_body(review), table, "project,allocation,amount,used_share,last,runs_out,outlook",
                   review_reader(review) == READER_DIRECTOR ? OWN_ROWS : TABLE_ROWS);
    review_method(review, "%s",
                  tr(language, "Invoiced time counts against an allocation at its own prices, and other time at "
                               "today's. The day on which one runs out assumes the rate of the last month or two."));
    report_risk(review, figures, balances);
}

/* With the resources in words. */
static Table *resources_for_document(const Table *resources, const Language *language) {
    Table *table = table_copy(resources);
    for (size_t row = 0; row < table_row_count(table); row++) {
        g_autofree char *title = billing_resource_text(table_text(table, row, "resource"), language);
        table_set_text(table, row, "resource", title);
    }
    return table;
}

static void draw_headline(Review *review, const CostFigures *figures, Decimal avoidable) {
    const Language *language = review_language(review);
    const Cost *cost = figures->cost;
    g_autofree char *total = money(figures, cost->total), *prepaid = money(figures, cost->prepaid);
    g_autofree char *invoiced = money(figures, cost->invoiced), *idle = money(figures, avoidable);
    const Human share = human_ratio(cost->total > 0 ? (double)avoidable / (double)cost->total : NAN);
    g_autofree char *of_cost = g_strdup_printf(tr(language, "%s of the cost"), share.text);
    Figure shown[4] = {{tr(language, "Cost of usage"), total}};
    size_t count = 1;
    if (cost->prepaid > 0)
        shown[count++] = (Figure){tr(language, "Paid from allocations"), prepaid};
    if (cost->invoiced != NO_DECIMAL)
        shown[count++] = (Figure){tr(language, "Invoiced, before tax"), invoiced};
    if (avoidable > 0 && review_reader(review) != READER_DIRECTOR) {
        shown[count++] = (Figure){tr(language, "Avoidable idle CPUs"), idle, of_cost};
        review_idle_remark(review, tr(language, "The avoidable part cost %s, or %s of all charges."), idle, share.text);
    }
    document_figures(review_body(review), shown, count);

    const char *currency = figures->tariff.terms.currency;
    g_autofree char *label = currency ? g_strdup_printf(tr(language, "Cost of usage, %s"), currency)
                                      : g_strdup(tr(language, "Cost of usage"));
    review_tile(review, (Tile){TILE_MONEY, label, decimal_to_double(cost->total),
                               figures->before ? decimal_to_double(figures->before->total) : NAN, 1});
}

static void draw_months(Review *review, const Cost *cost) {
    const Language *language = review_language(review);
    g_autoptr(GString) columns = g_string_new("month,amount");
    if (cost->prepaid > 0)
        g_string_append(columns, ",prepaid");
    if (cost->invoiced != NO_DECIMAL)
        g_string_append(columns, ",invoiced");
    document_chart(review_body(review), cost->months,
                   (Chart){CHART_STACKED_COLUMNS, tr(language, "Cost of usage by month"), "month", FAMILIES});
    document_table(review_body(review), cost->months, columns->str, 0);
}

static void draw_cost(Review *review, const CostFigures *figures, const Table *payers, const Table *resources,
                      Decimal avoidable) {
    const Language *language = review_language(review);
    const Cost *cost = figures->cost;
    Document *document = review_body(review);
    const bool for_director = review_reader(review) == READER_DIRECTOR;
    document_heading(document, 1, for_director ? tr(language, "Cost and revenue") : tr(language, "Cost"));
    draw_headline(review, figures, avoidable);
    review_method(review, "%s",
                  tr(language, "Cost is usage at today's rate card, after discounts, and without tax, credits or "
                               "adjustments. A resource's idle hours are those that were measured, at its mean price. "
                               "Avoidable idle CPUs are those that their users chose."));
    if (cost->total <= 0)
        return;
    if (table_row_count(cost->months) > 1)
        draw_months(review, cost);
    g_autoptr(Table) in_words = resources_for_document(resources, language);
    document_table(document, in_words, "resource,hours,amount,share,before,idle_amount",
                   for_director ? OWN_ROWS : TABLE_ROWS);
    if (for_director)
        return;
    document_chart(document, payers,
                   (Chart){CHART_STACKED_BARS, tr(language, "Cost by project"), "project", FAMILIES, CHART_ROWS});
    document_table(document, payers, "project,name,amount,idle_amount", TABLE_ROWS);
}

static bool add(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    g_autoptr(CostFigures) figures = figures_new(scope, review_subject(review)->before, error);
    if (!figures)
        return false;
    g_autoptr(GArray) balances = shown_balances(figures, scope);
    /* Any other filter hides part of what was used. */
    if (filter_goes_beyond(scope->filter, "project"))
        g_array_set_size(balances, 0);
    g_autoptr(Table) payers = NULL, resources = NULL, no_months = cost_months_table_new();
    if (figures->cost) {
        Decimal avoidable;
        g_autoptr(GHashTable) idle = cost_idle_shares(scope, error);
        payers = idle ? cost_by_payer(figures->cost, balances, &avoidable, error) : NULL;
        if (!payers)
            return false;
        resources = cost_by_resource(figures->cost, figures->before, NULL, idle, (Decimal[2]){0});
        draw_cost(review, figures, payers, resources, avoidable);
        if (review_reader(review) != READER_DIRECTOR) {
            g_autofree char *hours = billing_reconciliation_text(&figures->cost->cpu_hours, language);
            document_note(review_body(review), "%s", hours);
        }
    } else {
        payers = cost_payers_table_new();
        resources = cost_resources_table_new();
    }
    if (balances->len > 0)
        draw_balances(review, figures, balances);
    g_autoptr(Table) plain = balances_table(balances, figures->tariff.terms.decimals, scope->zone);
    review_table(review, "cost", tr(language, "Cost by project"), payers);
    review_table(review, "cost-by-resource", tr(language, "Cost by resource"), resources);
    review_table(review, "cost-by-month", tr(language, "Cost of usage by month"),
                 figures->cost ? figures->cost->months : no_months);
    review_table(review, "balances", tr(language, "Allocations"), plain);
    return true;
}

static void *gather(const Readership *readership, GError **error) {
    return figures_new(readership->scope, readership->before, error);
}

static bool is_tighter(const Balance *balance, const Balance *other) {
    if (is_at_risk(balance) != is_at_risk(other))
        return is_at_risk(balance);
    if (balance->renews != other->renews)
        return !balance->renews;
    return balance_used_share(balance) > balance_used_share(other);
}

/* The allocation that needs the leader's attention most: one at risk, then one that does not renew, then the one of
 * which the largest share is gone. */
static const Balance *tightest(const GArray *balances) {
    const Balance *best = NULL;
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        if (balance_is_known(balance) && balance->state != BALANCE_EXPIRED && (!best || is_tighter(balance, best)))
            best = balance;
    }
    return best;
}

static void draw_own_figures(Review *review, const CostFigures *figures, const Balance *balance) {
    const Language *language = review_language(review);
    const Terms *terms = &figures->tariff.terms;
    g_autofree char *left =
        billing_quantity_text(ABS(balance->left), balance->unit, terms->currency, terms->decimals, language);
    g_autofree char *whole =
        billing_quantity_text(balance->amount, balance->unit, terms->currency, terms->decimals, language);
    g_autofree char *of_whole = g_strdup_printf(tr(language, "of %s"), whole);
    const Human share = human_ratio(balance_used_share(balance));
    const Human day = human_date(balance->runs_out, review_zone(review));
    const bool runs_out = balance->state == BALANCE_RUNS_OUT;
    const Figure shown[] = {{balance->left < 0 ? tr(language, "Overspent by") : tr(language, "Left"), left},
                            {tr(language, "Share used"), share.text, of_whole},
                            {runs_out ? tr(language, "Runs out on") : tr(language, "Outlook"),
                             runs_out ? day.text : tr(language, balance_states[balance->state].title),
                             balance->left > 0 ? tr(language, "at the recent rate") : NULL}};
    document_figures(review_body(review), shown, G_N_ELEMENTS(shown));
}

static void draw_own_balances(Review *review, const CostFigures *figures, const GArray *balances) {
    const Balance *first = &g_array_index(balances, Balance, 0), *main = tightest(balances);
    const bool has_one_name = first->name == g_array_index(balances, Balance, balances->len - 1).name;
    document_heading(review_body(review), 1, tr(review_language(review), "Balance"));
    if (main && has_one_name)
        draw_own_figures(review, figures, main);
    g_autoptr(Table) table = balances_for_document(review, figures, balances);
    document_table(review_body(review), table,
                   has_one_name ? "allocation,last,amount,used,left,outlook"
                                : "project,allocation,last,amount,left,runs_out,outlook",
                   OWN_ROWS);
}

static void add_own(const void *gathered, const Scope *own, Review *review) {
    const CostFigures *figures = gathered;
    const Language *language = review_language(review);
    g_autoptr(GArray) balances = shown_balances(figures, own);
    /* One user's jobs, or one queue's, say nothing of a whole project's allocation. */
    if (balances->len > 0 && filter_allows(own->filter, "user", NULL) && filter_allows(own->filter, "queue", NULL))
        draw_own_balances(review, figures, balances);
    Decimal totals[2] = {0};
    g_autoptr(Table) resources =
        figures->cost ? cost_by_resource(figures->cost, figures->before, own->filter, NULL, totals) : NULL;
    if (totals[0] == 0)
        return;
    g_autoptr(Table) in_words = resources_for_document(resources, language);
    g_autofree char *now = money(figures, totals[0]);
    document_heading(review_body(review), 1, tr(language, "Cost"));
    if (figures->before) {
        g_autofree char *then = money(figures, totals[1]);
        document_paragraph(review_body(review),
                           tr(language, "Usage cost %s before tax and prepaid allocations, against %s in the period "
                                        "before."),
                           now, then);
    } else {
        document_paragraph(review_body(review), tr(language, "Usage cost %s before tax and prepaid allocations."), now);
    }
    document_table(review_body(review), in_words, "resource,hours,amount,before", OWN_ROWS);
    review_table(review, "cost-by-resource", tr(language, "Cost by resource"), resources);
}

const Section cost_section = {N_("Cost"), .place = 600, .readers = READER_COMMITTEE | READER_DIRECTOR | READER_LEADER,
                              .add = add, .own = {10, gather, add_own, figures_free}};
