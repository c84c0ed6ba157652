#include "analyze/billing/balances.h"

#include "analyze/billing/one_offs.h"
#include "core/base/multimap.h"

/* The recent rate is that of the months, or invoiced periods, that reach into this many days. */
#define RECENT (28 * DAY)

typedef struct {
    const BillHistory *history;
    Period period;     /* for Balance.recent */
    Period window;     /* of the recent rate; it ends where the data does */
    GHashTable *draws; /* an allocation's key to a GPtrArray of Draw * */
    Meters *one_offs;  /* counted against budgets */
} Reckoning;

static void count_one_off(const Reckoning *reckoning, const Line *line, const char *currency) {
    const BillHistory *history = reckoning->history;
    for (int of_payer = false; of_payer <= true && line->date < history->reached; of_payer++) {
        const GPtrArray *rows =
            allocation_list_named(history->tariff->terms.allocations, of_payer ? line->payer : line->project);
        for (guint i = 0; rows && i < rows->len; i++) {
            const Allocation *budget = rows->pdata[i];
            if (budget->kind == ALLOCATION_BUDGET && budget->of_payer == of_payer && allocation_is_money(budget) &&
                !budget->cluster && !budget->queue && period_holds(budget->period, line->date) &&
                currency_continues(currency, budget->currency))
                meters_count(reckoning->one_offs, budget, allocation_term(budget, history->scope->zone, line->date),
                             (Period){line->date, line->date + 1}, (MeterCount){line->amount});
        }
    }
}

static void index_draws(GHashTable *by_key, const Meters *meters) {
    const GArray *log = meters_log(meters);
    for (guint i = 0; i < log->len; i++) {
        Draw *draw = &g_array_index(log, Draw, i);
        multimap_add(by_key, draw->key, draw);
    }
}

static Period recent_window(const BillHistory *history) {
    const Period extent = runs_extent(history->scope->runs, NULL);
    const Time end = MIN(history->reached, extent.to), start = MAX(end - RECENT, 0);
    const IssuedPeriod *issued = periods_overlapping(history->issued, (Period){start, start + 1});
    const Period holding = issued ? issued->period : calendar_period(history->scope->zone, BY_MONTH, start);
    return (Period){MAX(holding.from, extent.from), end};
}

static Reckoning reckoning_begin(const BillHistory *history, Period period, const GArray *pending) {
    const Reckoning reckoning = {history, period, recent_window(history), multimap_new(NULL, NULL), meters_new()};
    for (guint i = 0; i < history->one_offs->len; i++) {
        const IssuedLine *issued = &g_array_index(history->one_offs, IssuedLine, i);
        if (!issued->rebilled && !issued->written_off)
            count_one_off(&reckoning, &issued->line, issued->currency);
    }
    for (guint i = 0; i < pending->len; i++)
        if (g_array_index(pending, Line, i).kind == ITEM_ONE_OFF)
            count_one_off(&reckoning, &g_array_index(pending, Line, i), NULL);
    /* Like the usage of that time, they are spent although nobody is invoiced for them. */
    const IssuedPeriod *first = periods_overlapping(history->issued, (Period){0, history->reached});
    g_autoptr(GArray) early = one_offs_left_out(history, first ? first->period.from : period.from);
    for (guint i = 0; i < early->len; i++)
        count_one_off(&reckoning, &g_array_index(early, Line, i), NULL);
    index_draws(reckoning.draws, history->meters);
    index_draws(reckoning.draws, reckoning.one_offs);
    return reckoning;
}

static void reckoning_clear(Reckoning *reckoning) {
    g_hash_table_unref(reckoning->draws);
    meters_free(reckoning->one_offs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reckoning, reckoning_clear)

static Wide recent_demand(const Reckoning *reckoning, const Allocation *allocation) {
    const GPtrArray *draws = g_hash_table_lookup(reckoning->draws, allocation->key);
    Wide demand = 0;
    for (guint i = 0; draws && i < draws->len; i++) {
        const Draw *draw = draws->pdata[i];
        if (draw->when.to > reckoning->window.from)
            demand += draw->demand;
    }
    return demand;
}

/* In the allocation's measure, each second. Allocations that are drawn in turn, or that follow each other, share one
 * rate: all their demand, over the time since the first of them began. */
static double recent_rate(const Reckoning *reckoning, const Allocation *allocation, const GPtrArray *rows) {
    Wide demand = 0;
    Time since = reckoning->window.to;
    for (guint i = 0; i < rows->len; i++) {
        const Allocation *row = rows->pdata[i];
        const Period held = period_within(reckoning->window, row->period);
        if (held.from >= held.to || (row != allocation && !allocation_is_drawn_in_turn(allocation, row)))
            continue;
        demand += recent_demand(reckoning, row);
        since = MIN(since, held.from);
    }
    const int64_t seconds = reckoning->window.to - since;
    return seconds >= DAY ? (double)demand / (double)seconds : 0;
}

static Wide left_in(const Reckoning *reckoning, const Allocation *allocation, Period term) {
    return allocation_size(allocation, term) - meters_used(reckoning->history->meters, allocation, term) -
           meters_used(reckoning->one_offs, allocation, term);
}

/* Of prepaid allocations that are drawn in turn, those that end sooner are used first. */
static Time runs_out(const Reckoning *reckoning, const Allocation *allocation, Period term) {
    const BillHistory *history = reckoning->history;
    const Time now = MAX(reckoning->window.to, term.from);
    const GPtrArray *rows = allocation_list_named(history->tariff->terms.allocations, allocation->name);
    const double rate = recent_rate(reckoning, allocation, rows);
    if (rate <= 0)
        return UNKNOWN;
    double left = (double)left_in(reckoning, allocation, term);
    for (guint i = 0; i < rows->len; i++) {
        const Allocation *other = rows->pdata[i];
        const Period its = allocation_term(other, history->scope->zone, now);
        if (allocation_is_drawn_in_turn(allocation, other) && period_holds(its, now) && its.to < term.to)
            left += CLAMP((double)left_in(reckoning, other, its), 0, rate * (double)(its.to - now));
    }
    const double time = (double)now + rint(left / rate);
    return time < (double)term.to ? (Time)time : UNKNOWN;
}

static Decimal shown(const Allocation *allocation, Wide measure, int decimals) {
    if (allocation_is_money(allocation))
        return decimal_round(measure, decimals);
    return quantity_hours(allocation->unit, measure);
}

static BalanceState state_of(const Balance *balance, Time at) {
    if (at < balance->period.from)
        return BALANCE_NOT_BEGUN;
    if (at >= balance->period.to)
        return BALANCE_EXPIRED;
    if (balance->left <= 0)
        return balance->left < 0 ? BALANCE_OVERSPENT : BALANCE_USED_UP;
    /* One without an end runs out some day, which is news only if that is within a year. */
    const bool is_soon = balance->period.to < TIME_MAX || balance->runs_out < at + 365 * DAY;
    return balance->runs_out != UNKNOWN && is_soon ? BALANCE_RUNS_OUT : BALANCE_LASTS;
}

static Balance balance_of(const Reckoning *reckoning, const Allocation *allocation, Period term) {
    const BillHistory *history = reckoning->history;
    const int decimals = history->tariff->terms.decimals;
    const Wide size = allocation_size(allocation, term);
    g_autofree char *key = g_strdup_printf("%s @%" G_GINT64_FORMAT " =%s", allocation->key, term.from,
                                           decimal_format(allocation->amount, 0).text);
    Balance balance = {.name = allocation->name,
                       .of_payer = allocation->of_payer,
                       .payer = tariff_payer_of(history->tariff, allocation->name, &(bool){false}),
                       .key = g_intern_string(key),
                       .cluster = allocation->cluster,
                       .queue = allocation->queue,
                       .kind = allocation->kind,
                       .unit = allocation->unit,
                       .owned = allocation->owned ? allocation->amount : NO_DECIMAL,
                       .renews = allocation->every > 0,
                       .period = term,
                       .amount = shown(allocation, size, decimals),
                       .used = shown(allocation, size - left_in(reckoning, allocation, term), decimals),
                       .runs_out = UNKNOWN};
    balance.left = balance.amount - balance.used;
    const GPtrArray *draws = g_hash_table_lookup(reckoning->draws, allocation->key);
    Wide recent = 0;
    for (guint i = 0; draws && i < draws->len; i++) {
        const Draw *draw = draws->pdata[i];
        if (draw->term != meters_term_id(allocation, term))
            continue;
        balance.omitted |= draw->omitted;
        if (period_holds(reckoning->period, draw->when.from))
            recent += draw->used;
    }
    balance.recent = shown(allocation, recent, decimals);
    const Time at = history->reached - 1;
    if (balance.left > 0 && period_holds(term, at))
        balance.runs_out = runs_out(reckoning, allocation, term);
    balance.state = state_of(&balance, at);
    return balance;
}

static int compare_balances(gconstpointer left, gconstpointer right) {
    const Balance *a = left, *b = right;
    if (a->name != b->name)
        return strcmp(a->name, b->name);
    return COMPARE(a->period.to, b->period.to);
}

GArray *balances_after(const BillHistory *history, Period period, const GArray *one_offs) {
    g_auto(Reckoning) reckoning = reckoning_begin(history, period, one_offs);
    GArray *balances = g_array_new(false, false, sizeof(Balance));
    const GPtrArray *rows = history->tariff->terms.allocations->rows;
    for (guint i = 0; i < rows->len; i++) {
        const Allocation *allocation = rows->pdata[i];
        const Period shared = period_within(period, allocation->period);
        for (Period term = {0, shared.from}; term.to < shared.to;) {
            term = allocation_term(allocation, history->scope->zone, term.to);
            const Balance balance = balance_of(&reckoning, allocation, term);
            g_array_append_val(balances, balance);
        }
    }
    g_array_sort(balances, compare_balances);
    return balances;
}

static bool is_among(GHashTable *names, const char *name) {
    return name && g_hash_table_contains(names, name);
}

/* Returns whether that adds to `names`: if one of the two is among them, so is the other. */
static bool join_names(GHashTable *names, const char *first, const char *second) {
    if (!first || !second || is_among(names, first) == is_among(names, second))
        return false;
    g_hash_table_add(names, (void *)first);
    g_hash_table_add(names, (void *)second);
    return true;
}

/* By Owner.index: those that pass the filter, and all that share a project or payer with them, however indirectly. */
static bool *owners_sharing(const BillHistory *history) {
    const Filter *filter = history->scope->filter;
    const GPtrArray *owners = runs_owners(history->scope->runs);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    bool *wanted = g_new0(bool, owners->len + 1);
    const GPtrArray *rows = history->tariff->terms.allocations->rows;
    for (guint i = 0; i < rows->len && !filter_goes_beyond(filter, "project"); i++)
        if (filter_allows(filter, "project", ((const Allocation *)rows->pdata[i])->name))
            g_hash_table_add(names, (void *)((const Allocation *)rows->pdata[i])->name);
    for (bool grew = true; grew;) {
        grew = false;
        for (guint i = 0; i < owners->len; i++) {
            const Owner *owner = owners->pdata[i];
            const Payer *payer = project_list_find(history->tariff->terms.projects, owner);
            const char *name = payer ? payer->id : owner->project;
            if (name && filter_passes_owner(filter, owner))
                grew |= g_hash_table_add(names, (void *)name);
            grew |= join_names(names, owner->project, name);
            wanted[i] = is_among(names, name);
        }
    }
    return wanted;
}

/* A job that was moved draws on allocations that are not its owner's, so with any of those all owners are read. */
static bool *owners_to_read(const BillHistory *history) {
    for (guint i = 0; i < history->job_credits->len; i++)
        if (g_array_index(history->job_credits, JobCredit, i).move_to)
            return NULL;
    return filter_goes_beyond(history->scope->filter, "") ? owners_sharing(history) : NULL;
}

/* Only those that the scope's filter chooses are right. */
static GArray *balances_at(const Scope *scope, const Tariff *tariff, Time at, GError **error) {
    g_autoptr(GArray) balances = g_array_new(false, false, sizeof(Balance));
    const GPtrArray *rows = tariff->terms.allocations->rows;
    if (rows->len == 0)
        return g_steal_pointer(&balances);
    g_autoptr(BillHistory) history = bill_history_new(scope, tariff, HISTORY_BUDGETS, at + 1, error);
    if (!history)
        return NULL;
    g_autofree bool *owners = owners_to_read(history);
    history->owners = owners;
    const IssuedPeriod *first = periods_overlapping(history->issued, (Period){0, at + 1});
    history->pending_one_offs = one_offs_due(history, (Period){first ? first->period.from : 0, at + 1}, error);
    if (!history->pending_one_offs || !bill_history_catch_up(history, at + 1, error))
        return NULL;
    g_auto(Reckoning) reckoning = reckoning_begin(history, (Period){0, 0}, history->pending_one_offs);
    for (guint i = 0; i < rows->len; i++) {
        const Balance balance =
            balance_of(&reckoning, rows->pdata[i], allocation_term(rows->pdata[i], scope->zone, at));
        g_array_append_val(balances, balance);
    }
    g_array_sort(balances, compare_balances);
    return g_steal_pointer(&balances);
}

GArray *balances_new(const Scope *scope, const Tariff *tariff, Time at, GError **error) {
    const Scope all = scope_with_filter(scope, NULL);
    return balances_at(&all, tariff, at, error);
}

GArray *balances_of_filter(const Scope *scope, const Tariff *tariff, Time at, GError **error) {
    g_autoptr(GArray) balances = balances_at(scope, tariff, at, error);
    return balances ? balances_chosen(balances, scope, tariff->terms.projects) : NULL;
}

GArray *balances_chosen(const GArray *balances, const Scope *scope, const ProjectList *projects) {
    const Filter *filter = scope->filter;
    g_autoptr(GHashTable) of_projects = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) of_payers = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *owners = runs_owners(scope->runs);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (!filter_passes_owner(filter, owner))
            continue;
        const Payer *payer = project_list_find(projects, owner);
        if (owner->project)
            g_hash_table_add(of_projects, (void *)owner->project);
        if (payer)
            g_hash_table_add(of_payers, (void *)payer->id);
    }
    GArray *chosen = g_array_new(false, false, sizeof(Balance));
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        const bool is_named = !filter_goes_beyond(filter, "project") && filter_allows(filter, "project", balance->name);
        if (is_named || g_hash_table_contains(balance->of_payer ? of_payers : of_projects, balance->name))
            g_array_append_vals(chosen, balance, 1);
    }
    return chosen;
}
