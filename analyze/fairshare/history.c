#include "analyze/fairshare/history.h"

#include "analyze/fairshare/verdict.h"

enum { MONTHS_MAX = 12 };

struct ShareHistory {
    const Scope *scope;
    size_t count;
    Time starts[MONTHS_MAX];
    GPtrArray *rosters[MONTHS_MAX];
};

void history_months(const Scope *scope, Period period, GArray *periods) {
    const Period data = runs_extent(scope->runs, NULL);
    const guint first = periods->len;
    for (Time end = period.to; end > data.from && data.to > 0 && periods->len - first < MONTHS_MAX;) {
        const Period month = {calendar_period(scope->zone, BY_MONTH, end - 1).from, end};
        g_array_insert_val(periods, first, month);
        end = month.from;
    }
}

bool history_may_end_early(const Scope *scope) {
    const Period period = scope->period, data = runs_extent(scope->runs, NULL);
    if (!scope->period_given)
        return true;
    const Time month_end = calendar_period(scope->zone, BY_MONTH, MAX(period.to - 1, 0)).to;
    return data.to > period.from && month_end - MIN(period.to, data.to) > DAY;
}

/* An export reaches before its first month and after its last by the few jobs that cross the edge. Shares of those
 * would mean nothing, so months at either end with under a quarter of the busiest month's usage are left out. */
static void trim(const Rules *rules, const Window **months, size_t *count) {
    double allocated[MONTHS_MAX], busiest = 0;
    for (size_t i = 0; i < *count; i++) {
        allocated[i] = window_allocated(&(*months)[i], rules->scope, rules->cluster);
        busiest = MAX(busiest, allocated[i]);
    }
    size_t first = 0, end = *count;
    while (first < end && allocated[first] <= busiest / 4)
        first++;
    const bool may_end_early = history_may_end_early(rules->scope);
    while (may_end_early && end > first && allocated[end - 1] <= busiest / 4)
        end--;
    *months += first;
    *count = end - first;
}

ShareHistory *history_new(const Rules *rules, const Window *months, size_t count, GError **error) {
    trim(rules, &months, &count);
    g_autoptr(ShareHistory) history = g_new0(ShareHistory, 1);
    history->scope = rules->scope;
    for (; history->count < count; history->count++) {
        const Window *month = &months[history->count];
        history->starts[history->count] = month->period.from;
        history->rosters[history->count] = rosters_new(rules, month->period.to - 1, month, NULL, error);
        if (!history->rosters[history->count])
            return NULL;
    }
    return g_steal_pointer(&history);
}

void history_free(ShareHistory *history) {
    for (size_t i = 0; history && i < history->count; i++)
        g_ptr_array_unref(history->rosters[i]);
    g_free(history);
}

int64_t history_months_held(const ShareHistory *history) {
    return (int64_t)history->count;
}

int64_t history_months_needed(const Settings *settings) {
    return CLAMP(settings_count(settings, "fairshare.sustained_months"), 1, MONTHS_MAX);
}

/* Both tables begin by saying whom a row is about. */
#define WHO_COLUMNS(COLUMN)                                                                                            \
    COLUMN(TEXT, "cluster", N_("Cluster"), roster->cluster->name)                                                      \
    COLUMN(TEXT, "queue", N_("Queue"), roster->queue)                                                                  \
    COLUMN(TEXT, "account", N_("Account"), entry->member->account, COLUMN_DETAIL)                                      \
    COLUMN(TEXT, "user", N_("User"), entry->member->user, COLUMN_DETAIL)                                               \
    COLUMN(TEXT, "name", N_("Account or user"), name)

#define TREND_COLUMNS(COLUMN)                                                                                          \
    WHO_COLUMNS(COLUMN)                                                                                                \
    COLUMN(TEXT, "month", N_("Month"), calendar_label(history->scope->zone, BY_MONTH, history->starts[i], month))      \
    COLUMN(RATIO, "entitled_share", N_("Entitled"), member->entitled)                                                  \
    COLUMN(RATIO, "allocated_share", N_("Allocated"), judgement.allocated)                                             \
    COLUMN(RATIO, "consumed_share", N_("Consumed"), judgement.consumed)                                                \
    COLUMN(HOURS, "alloc_cpu_hours", N_("CPU-hours"), member->tally.allocated / HOUR)                                  \
    COLUMN(HOURS, "wait_hours", N_("Hours waited"), member->tally.waited / HOUR)                                       \
    COLUMN(TEXT, "verdict", N_("Verdict"), verdict_titles[judgement.verdict].word, 0, verdict_titles)                  \
    COLUMN(COUNT, "node", "", entry->node, COLUMN_DETAIL)

Table *history_trend_table(void) {
    return TABLE_NEW(TREND_COLUMNS);
}

typedef enum {
    SUGGEST_RAISE,
    SUGGEST_LOWER,
    SUGGEST_CHECK_QUEUE,
    SUGGEST_CHECK_LIMITS,
    SUGGEST_CUT_WASTE,
    SUGGEST_NOTHING
} Suggestion;

static const Label suggestion_titles[] = {
    [SUGGEST_RAISE] = {"raise", N_("raise: over its share and still waiting")},
    [SUGGEST_LOWER] = {"lower", N_("lower: no demand for its share")},
    [SUGGEST_CHECK_QUEUE] = {"check_queue", N_("keep, and find what delays its jobs")},
    [SUGGEST_CHECK_LIMITS] = {"check_limits", N_("keep, and review its limits")},
    [SUGGEST_CUT_WASTE] = {"cut_waste", N_("keep, and have it ask for fewer CPUs")},
    [SUGGEST_NOTHING] = {NULL, NULL},
};

/* Those from `wait_hours` on are left for share_effects_predict(). */
#define SUGGESTIONS_COLUMNS(COLUMN)                                                                                    \
    WHO_COLUMNS(COLUMN)                                                                                                \
    COLUMN(COUNT, "months", N_("Months"), months)                                                                      \
    COLUMN(RATIO, "entitled_share", N_("Entitled"), demand.entitled)                                                   \
    COLUMN(RATIO, "allocated_share", N_("Allocated"), demand.allocated)                                                \
    COLUMN(RATIO, "gap", N_("Gap"), fabs(demand.allocated - demand.entitled), COLUMN_DETAIL)                           \
    COLUMN(COUNT, "current_shares", N_("Shares"), member->shares)                                                      \
    COLUMN(COUNT, "shares", N_("Suggested"), shares)                                                                   \
    COLUMN(TEXT, "suggestion", N_("Suggestion"), suggestion_titles[demand.suggestion].word, 0, suggestion_titles)      \
    COLUMN(HOURS, "wait_hours", N_("Mean wait (h)"), NAN)                                                              \
    COLUMN(HOURS, "wait_change_hours", N_("Predicted change (h)"), NAN)                                                \
    COLUMN(HOURS, "wait_change_low_hours", N_("At least (h)"), NAN, COLUMN_DETAIL)                                     \
    COLUMN(HOURS, "wait_change_high_hours", N_("At most (h)"), NAN, COLUMN_DETAIL)                                     \
    COLUMN(HOURS, "others_change_hours", N_("For others (h)"), NAN)                                                    \
    COLUMN(TEXT, "most_affected", N_("Most affected"), NULL, COLUMN_DETAIL)                                            \
    COLUMN(HOURS, "most_affected_change_hours", N_("Its change (h)"), NAN, COLUMN_DETAIL)

/* The names are those of a CSV of shares, so that the table can be given to `fairshare --shares`. */
Table *history_suggestions_table(void) {
    return TABLE_NEW(SUGGESTIONS_COLUMNS);
}

static void add_trend(const ShareHistory *history, const Roster *roster, const LineupEntry *entry, Table *table) {
    g_autofree char *name = lineup_entry_name(entry, true);
    for (size_t i = 0; i < history->count; i++) {
        const Roster *then = rosters_find(history->rosters[i], roster->queue);
        if (!then)
            continue;
        const ShareMember *member = roster_find_or_absent(then, entry->member->key);
        const Judgement judgement = verdict_judge(then, member, history->scope->settings);
        char month[TIME_TEXT_SIZE];
        TABLE_ADD(table, TREND_COLUMNS);
    }
}

/* Whether any that compete under `parent` fell short while their jobs waited. */
static bool any_short_changed(const Roster *roster, const ShareMember *parent, const Settings *settings) {
    for (int32_t i = parent->first_child; i != UNKNOWN; i = roster_member(roster, i)->next_sibling) {
        const ShareMember *child = roster_member(roster, i);
        if (child->shares == SHARES_PARENT ? any_short_changed(roster, child, settings)
                                           : verdict_judge(roster, child, settings).verdict == VERDICT_UNDER_WAITING)
            return true;
    }
    return false;
}

/* More shares would not help an account that waits while under its share, for it does not get those it has; and they
 * are not the cure for one that leaves most of what it gets idle. */
static Suggestion suggestion_for(const Judgement *judgement) {
    switch (judgement->verdict) {
    case VERDICT_OVER:
        return judgement->wants_more ? SUGGEST_RAISE : SUGGEST_NOTHING;
    case VERDICT_OVER_IDLE:
        return SUGGEST_CUT_WASTE;
    case VERDICT_UNDER_NO_DEMAND:
        return SUGGEST_LOWER;
    case VERDICT_UNDER_WAITING:
    case VERDICT_UNDER_UNEXPLAINED:
        return SUGGEST_CHECK_QUEUE;
    case VERDICT_UNDER_LIMITED:
        return SUGGEST_CHECK_LIMITS;
    default:
        return SUGGEST_NOTHING;
    }
}

/* Means over the last months, which all point the same way. */
typedef struct {
    Suggestion suggestion;
    double entitled, allocated;
    double of_parent; /* its part of what its parent was allocated */
} Demand;

/* Whatever the cause was in each month, it was under its share and its jobs waited. */
static bool keeps_waiting(Suggestion latest, ShareVerdict earlier) {
    return (latest == SUGGEST_CHECK_QUEUE || latest == SUGGEST_CHECK_LIMITS) &&
           (earlier == VERDICT_UNDER_WAITING || earlier == VERDICT_UNDER_LIMITED ||
            earlier == VERDICT_UNDER_UNEXPLAINED || earlier == VERDICT_UNDER_LITTLE_DEMAND);
}

static Demand sustained(const ShareHistory *history, const Roster *roster, const ShareMember *now,
                        const ShareMember *parent) {
    const size_t months = (size_t)history_months_needed(history->scope->settings);
    const Demand none = {SUGGEST_NOTHING};
    Demand demand = none;
    for (size_t ago = 0; ago < months; ago++) {
        const Roster *then = rosters_find(history->rosters[history->count - 1 - ago], roster->queue);
        const ShareMember *member = roster_find(then, now->key), *above = roster_find(then, parent->key);
        /* Shares that have been changed are given time to work. */
        if (!member || !above || member->shares != now->shares)
            return none;
        const Judgement judgement = verdict_judge(then, member, history->scope->settings);
        if (ago == 0)
            demand.suggestion = suggestion_for(&judgement);
        if (suggestion_for(&judgement) != demand.suggestion && !keeps_waiting(demand.suggestion, judgement.verdict))
            return none;
        /* A raise is paid for by the siblings. */
        if (ago == 0 && demand.suggestion == SUGGEST_RAISE && any_short_changed(then, above, history->scope->settings))
            return none;
        demand.entitled += member->entitled / (double)months;
        demand.allocated += judgement.allocated / (double)months;
        demand.of_parent += member->tally.charged / above->tally.charged / (double)months;
    }
    return demand;
}

static bool applies_lower_down(const ShareHistory *history, const Roster *roster, const ShareMember *member,
                               Suggestion suggestion) {
    for (int32_t i = member->first_child; i != UNKNOWN; i = roster_member(roster, i)->next_sibling) {
        const ShareMember *child = roster_member(roster, i);
        if (!child->user && child->shares > 0 && sustained(history, roster, child, member).suggestion == suggestion)
            return true;
    }
    return false;
}

/* Goes halfway from the member's part of its siblings' shares to its part of their usage. */
static void add_suggestion(const ShareHistory *history, const Roster *roster, const LineupEntry *entry,
                           const ShareLevel *level, Table *table) {
    const ShareMember *member = entry->member;
    const int64_t months = history_months_needed(history->scope->settings);
    if (history->count < (size_t)months || member->shares <= 0)
        return;
    const Demand demand = sustained(history, roster, member, roster_member(roster, level->parent));
    if (demand.suggestion == SUGGEST_NOTHING)
        return;
    const bool raise = demand.suggestion == SUGGEST_RAISE, lower = demand.suggestion == SUGGEST_LOWER;
    int64_t shares = member->shares;
    if ((raise || lower) && !isnan(demand.of_parent))
        shares = MAX(llround((double)level->total * (level->fraction + demand.of_parent) / 2), 1);
    if ((raise && shares <= member->shares) || (lower && shares >= member->shares))
        return;
    if (!raise && !lower && applies_lower_down(history, roster, member, demand.suggestion))
        return;
    g_autofree char *name = lineup_entry_name(entry, true);
    TABLE_ADD(table, SUGGESTIONS_COLUMNS);
}

void history_add(const ShareHistory *history, const Roster *roster, const GArray *entries, Table *trend,
                 Table *suggestions) {
    g_autofree ShareLevel *levels = roster->tree ? factors_levels(roster->tree) : NULL;
    for (guint i = 0; i < entries->len; i++) {
        const LineupEntry *entry = &g_array_index(entries, LineupEntry, i);
        if (entry->member->parent == UNKNOWN || (entry->member->user && !entry->headline))
            continue;
        add_trend(history, roster, entry, trend);
        if (levels && entry->member->in_tree)
            add_suggestion(history, roster, entry, &levels[entry->node], suggestions);
    }
}
