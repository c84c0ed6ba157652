#include "analyze/advice/advice.h"

#include "analyze/advice/names.h"
#include "analyze/advice/rules.h"
#include "analyze/advice/suggestions.h"

static const Run *copy_example(Advice *advice, const Family *sums) {
    Run run = NO_RUN;
    run.owner = sums->example.owner;
    run.shape = sums->example.shape;
    run.job = sums->example.job;
    run.task = sums->example.task;
    run.outcome = &NO_OUTCOME;
    run.extra = &NO_EXTRA;
    return arena_copy(advice->arena, &run, sizeof run);
}

static int64_t requested_by(const FaultyFamily *family) {
    switch (family->kind) {
    case FINDING_TIMEOUTS:
        return family->sums.example.shape->time_limit;
    case FINDING_LONG_TIME_LIMIT:
        return family->sums.time_limit.least;
    case FINDING_IDLE_SESSION:
    case FINDING_REPEATED_FAILURES:
        return UNKNOWN;
    default:
        return family->request;
    }
}

static Finding finding_of(Advice *advice, const FaultyFamily *family) {
    const Family *sums = &family->sums;
    const Owner *owner = sums->example.owner;
    const char *name = arena_text(advice->arena, family->name);
    Finding finding = {
        .kind = family->kind,
        .example = copy_example(advice, sums),
        .name = name,
        .script = family->stem == STEM_GENERIC ? arena_text(advice->arena, family->script) : name,
        .project = sums->several_projects ? NULL : owner->project,
        .queue = sums->several_queues ? NULL : owner->queue,
        .app = family->app,
        .is_scattered = family->is_scattered,
        .jobs = sums->jobs,
        .family_jobs = sums->runs,
        .requested = requested_by(family),
        .suggested = UNKNOWN,
        .mean_used = sums_share(sums->used_hours, sums->job_hours),
        .most_used = sums->most_used,
        .wasted_hours = sums->wasted,
        .freed_hours = NAN,
        .stake = sums->stake,
        .change = NO_CHANGE,
    };
    /* Their use is a peak where one was recorded. */
    if (family->kind == FINDING_IDLE_CPUS || family->kind == FINDING_IDLE_GPUS)
        finding.mean_used = sums_share(sums->held - sums->wasted, sums->job_hours);
    if (family->is_scattered || family->kind == FINDING_OUT_OF_MEMORY)
        finding.mean_used = finding.most_used = NAN;
    return finding;
}

/* One change frees both the memory and the CPUs that it strands, so they are one finding. */
static void add_stranded_cpus(const Advice *advice, Appraiser *appraiser, const FaultyFamily *family,
                              Finding *finding) {
    const Thresholds *limits = &advice->context->limits;
    const double hours = rules_stranded_hours(advice->context, family->request, &family->sums);
    if (!rules_reach(hours, limits->idle_cpu_hours))
        return;
    const FindingStake stake = appraiser_stake(appraiser, FINDING_STRANDED_CPUS, finding->example, hours);
    finding->stranded_hours = hours;
    finding->stake.share = MAX(finding->stake.share, stake.share);
    finding->stake.worth = MAX(finding->stake.worth, stake.worth);
    if (!rules_reach(finding->wasted_hours, limits->spare_gib_hours)) {
        finding->kind = FINDING_STRANDED_CPUS;
        finding->wasted_hours = hours;
    }
}

/* Appends the family's finding, if it has one, to a GArray of Finding. */
static void make_finding(Advice *advice, Appraiser *appraiser, const FindingGrounds *grounds, GArray *findings) {
    const FaultyFamily *family = grounds->family;
    const bool is_spare = family->kind == FINDING_SPARE_MEMORY;
    /* Someone who ran out last month and then asked for more must not be sent back. */
    if (is_spare && grounds->script && rules_often_killed(grounds->script->recent_kills, family->sums.runs))
        return;
    Finding finding = finding_of(advice, family);
    if (is_spare)
        add_stranded_cpus(advice, appraiser, family, &finding);
    suggestions_make(grounds, &finding);
    g_array_append_val(findings, finding);
}

/* `findings` are those of a whole group, and then of its names. */
static bool whole_is_better(const FaultyFamily *whole, const GArray *findings) {
    const Finding *first = &g_array_index(findings, Finding, 0);
    /* A name has lost its finding, and so must not come back in the whole. */
    if (findings->len <= whole->stands_for)
        return false;
    /* A program's number of threads belongs to its script. Any other number holds for all jobs with the request. */
    if (first->suggested != UNKNOWN && (first->kind != FINDING_IDLE_CPUS || (first->hints & HINT_FIRST_STEP)))
        return true;
    for (guint i = 1; i < findings->len && first->suggested == UNKNOWN; i++)
        if (g_array_index(findings, Finding, i).suggested != UNKNOWN)
            return false;
    return whole->names_come_and_go;
}

static void add_findings(Advice *advice, Appraiser *appraiser, const AdvicePast *history, const GArray *families,
                         const ScriptPast *const *scripts) {
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(Finding));
    for (guint i = 0; i < families->len;) {
        const FaultyFamily *first = &g_array_index(families, FaultyFamily, i);
        g_array_set_size(findings, 0);
        for (const guint end = i + 1 + first->stands_for; i < end; i++) {
            const FindingGrounds grounds = {advice->context, history, &g_array_index(families, FaultyFamily, i),
                                            scripts[i]};
            make_finding(advice, appraiser, &grounds, findings);
        }
        if (first->stands_for > 0 && whole_is_better(first, findings))
            g_array_set_size(findings, 1);
        else if (first->stands_for > 0)
            g_array_remove_index(findings, 0);
        for (guint n = 0; n < findings->len; n++)
            g_ptr_array_add(advice->findings,
                            arena_copy(advice->arena, &g_array_index(findings, Finding, n), sizeof(Finding)));
    }
}

static const ScriptPast *want_history(AdvicePast *history, const AdviceContext *context, const FaultyFamily *family) {
    const bool needs_it = family->kind < FINDING_CUT_COUNT || family->kind == FINDING_OUT_OF_MEMORY;
    if (!needs_it || family->is_scattered)
        return NULL;
    return past_want(history, context->people[family->sums.example.owner->index], family->stem);
}

/* What lasts from one lot to the next. */
typedef struct {
    Appraiser *appraiser;
    FamilyScan *families;
    AdvicePast *history;
    bool tests;
} Advisers;

static bool add_lot(Advice *advice, const Advisers *advisers, AdviceLot lot, GError **error) {
    const GArray *families = families_find(advisers->families, lot, error);
    if (!families)
        return false;
    past_forget(advisers->history);
    g_autofree const ScriptPast **scripts = g_new0(const ScriptPast *, families->len + 1);
    for (guint i = 0; i < families->len; i++)
        scripts[i] = want_history(advisers->history, advice->context, &g_array_index(families, FaultyFamily, i));
    if (!past_read(advisers->history, lot, error))
        return false;
    add_findings(advice, advisers->appraiser, advisers->history, families, scripts);
    return !advisers->tests || backtest_add(advice->context, advisers->history, lot, &advice->backtest, error);
}

/* With one month alone, there is nothing to test. */
static bool has_earlier_month(const Scope *scope) {
    const Time last_second = MAX(scope->period.to - 1, 0);
    return runs_extent(scope->runs, NULL).from < calendar_period(scope->zone, BY_MONTH, last_second).from;
}

static bool find_all(Advice *advice, const AdviceQuery *query, GError **error) {
    const AdviceContext *context = advice->context;
    const bool tests = query->with_backtest && has_earlier_month(&context->scope);
    g_autoptr(AdvicePast) history = past_new(context, tests);
    g_autoptr(Appraiser) appraiser = appraiser_new(&context->scope, query->card, error);
    g_autoptr(RunPiles) piles = appraiser ? advice_deal(context, past_period(history), error) : NULL;
    if (!piles)
        return false;
    g_autoptr(FamilyScan) families = families_new(context, appraiser, query->parts);
    if (tests)
        advice->backtest = backtest_begin(history);
    for (size_t lot = 0; lot < ADVICE_LOTS; lot++)
        if (!add_lot(advice, &(Advisers){appraiser, families, history, tests}, (AdviceLot){piles, lot}, error))
            return false;
    advice->any_measured = families_any_measured(families);
    return true;
}

int advice_stake_order(FindingStake a, FindingStake b) {
    const int order = advice_larger_first(a.worth, b.worth);
    return order ? order : advice_larger_first(a.share, b.share);
}

/* The sort is stable, and families come in an order that does not depend on the order of imports. */
static int compare_findings(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left;
    const Finding *b = *(const Finding *const *)right;
    const int order = advice_stake_order(a->stake, b->stake);
    return order ? order : advice_larger_first(a->wasted_hours, b->wasted_hours);
}

Advice *advice_ask(const Scope *scope, const AdviceQuery *query, GError **error) {
    g_autoptr(Advice) advice = g_new0(Advice, 1);
    advice->findings = g_ptr_array_new();
    advice->arena = arena_new();
    advice->context = advice_context_new(scope, error);
    if (!advice->context || !find_all(advice, query, error))
        return NULL;
    advice->waste = advice->context->waste;
    g_ptr_array_sort(advice->findings, compare_findings);
    if (!query->only_listed)
        advice_make_index(advice);
    return g_steal_pointer(&advice);
}

void advice_free(Advice *advice) {
    if (!advice)
        return;
    g_ptr_array_unref(advice->findings);
    g_clear_pointer(&advice->index, g_hash_table_unref);
    g_clear_pointer(&advice->by_owner, g_hash_table_unref);
    arena_free(advice->arena);
    advice_context_free(advice->context);
    g_free(advice);
}
