#include "analyze/advice/advice.h"

#include "analyze/advice/names.h"
#include "analyze/advice/rules.h"
#include "analyze/advice/suggestions.h"
#include "core/base/multimap.h"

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
    /* How many threads a program has belongs to its script. Any other number holds for all the jobs with the request.
     */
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

static FindingKind symptom_kind(const Finding *finding) {
    return finding->kind == FINDING_STRANDED_CPUS ? FINDING_SPARE_MEMORY : finding->kind;
}

/* Findings that may have the same runs have the same key. */
static void *index_key(const Advice *advice, const Run *run, FindingKind kind, int64_t request) {
    const uint64_t person = advice_person(advice->context, run);
    return GSIZE_TO_POINTER((person * FINDING_COUNT + kind) * UINT64_C(0x9E3779B97F4A7C15) ^
                            (uint64_t)(request + request / MIB));
}

/* As in a Symptom. */
static int64_t family_request(const Finding *finding) {
    if (finding->is_scattered)
        return UNKNOWN;
    const bool by_cpus = finding->kind == FINDING_IDLE_SESSION || finding->kind >= FINDING_TIMEOUTS;
    return by_cpus ? waste_asked_cpus(finding->example->shape) : finding->requested;
}

static void make_index(Advice *advice) {
    advice->index = multimap_new(NULL, NULL);
    advice->by_owner = multimap_new(NULL, NULL);
    for (guint i = 0; i < advice->findings->len; i++) {
        Finding *finding = advice->findings->pdata[i];
        finding->rank = i;
        multimap_add(advice->index, index_key(advice, finding->example, symptom_kind(finding), family_request(finding)),
                     finding);
        multimap_add(advice->by_owner, finding->example->owner, finding);
    }
}

Advice *advice_ask(const Scope *scope, const AdviceQuery *query, GError **error) {
    g_autoptr(Advice) advice = g_new0(Advice, 1);
    advice->findings = g_ptr_array_new();
    advice->arena = arena_new();
    advice->app = keys_find(scope->keys, span_of("app"), false, NULL);
    advice->context = advice_context_new(scope, error);
    if (!advice->context || !find_all(advice, query, error))
        return NULL;
    advice->waste = advice->context->waste;
    g_ptr_array_sort(advice->findings, compare_findings);
    if (!query->only_listed)
        make_index(advice);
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

static bool covers(const Advice *advice, const Finding *finding, const Run *run, FindingKind kind,
                   const Symptom *symptom) {
    if (symptom_kind(finding) != kind ||
        advice_person(advice->context, finding->example) != advice_person(advice->context, run))
        return false;
    if (!finding->is_scattered &&
        (family_request(finding) != symptom->request || g_strcmp0(finding->queue, run->owner->queue) != 0 ||
         finding->app != families_app(advice->app, run) || !finding_name_matches(finding->name, run->name)))
        return false;
    if (!finding_is_pooled(finding) || finding->suggested != UNKNOWN)
        return true;
    /* A pool leaves out the names that are cleared. */
    Family alone = family_of_run(run, ALL_TIME);
    family_show(&alone, run, symptom, run_part(run, ALL_TIME).fraction);
    return rules_is_faulty(advice->context, kind, symptom->request, &alone);
}

/* A finding on the run's name goes before one on a pool. */
static Finding *find_cover(const Advice *advice, const Run *run, FindingKind kind, const Symptom *symptom,
                           int64_t request) {
    const GPtrArray *alike = g_hash_table_lookup(advice->index, index_key(advice, run, kind, request));
    Finding *found = NULL;
    for (guint i = 0; alike && i < alike->len && (!found || finding_is_pooled(found)); i++)
        if (covers(advice, alike->pdata[i], run, kind, symptom))
            found = alike->pdata[i];
    return found;
}

static int by_rank(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left;
    const Finding *b = *(const Finding *const *)right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

GPtrArray *advice_findings_on(const Advice *advice, const Run *run) {
    GPtrArray *found = g_ptr_array_new();
    Symptom symptoms[FINDING_COUNT];
    symptoms_of(advice->context, run, symptoms);
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        if (!symptoms[kind].applies)
            continue;
        Finding *finding = find_cover(advice, run, kind, &symptoms[kind], symptoms[kind].request);
        if (!finding)
            finding = find_cover(advice, run, kind, &symptoms[kind], UNKNOWN);
        if (finding)
            g_ptr_array_add(found, finding);
    }
    g_ptr_array_sort(found, by_rank);
    return found;
}

GPtrArray *advice_findings_of(const Advice *advice, const GPtrArray *owners) {
    GPtrArray *found = multimap_collect(advice->by_owner, owners);
    g_ptr_array_sort(found, by_rank);
    return found;
}

Request advice_request_for(const Advice *advice, const Run *run) {
    Request request = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    g_autoptr(GPtrArray) findings = advice_findings_on(advice, run);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const Change *change = &finding->change;
        if (change->tasks != UNKNOWN) {
            request.cpus = change_cpus(change);
            request.nodes = change->nodes;
        }
        const int64_t nodes = request.nodes != UNKNOWN ? request.nodes : MAX(run->shape->nodes, 1);
        if (change->mem_per_node != UNKNOWN)
            request.mem_bytes = change->mem_per_node * nodes;
        if (change->gpus_per_node != UNKNOWN)
            request.gpus = change->gpus_per_node * nodes;
    }
    return request;
}

char *advice_unknown_queues(const Advice *advice) {
    enum { NAMED = 5 };
    g_autoptr(GPtrArray) queues = g_ptr_array_new();
    for (guint i = 0; i < advice->findings->len && queues->len < NAMED; i++) {
        const Finding *finding = advice->findings->pdata[i];
        if ((finding->hints & HINT_QUEUE_UNKNOWN) && finding->queue &&
            !g_ptr_array_find_with_equal_func(queues, finding->queue, g_str_equal, NULL))
            g_ptr_array_add(queues, (void *)finding->queue);
    }
    g_ptr_array_add(queues, NULL);
    return queues->len > 1 ? g_strjoinv(", ", (char **)queues->pdata) : NULL;
}

#define ADVICE_TOTALS_COLUMNS(COLUMN)                                                                                  \
    COLUMN(TEXT, "finding", N_("Finding"), finding_titles[kind].word, 0, finding_titles)                               \
    COLUMN(COUNT, "users", N_("Users"), named > 0 ? named : UNKNOWN)                                                   \
    COLUMN(COUNT, "families", N_("Job families"), families)                                                            \
    COLUMN(COUNT, "jobs", N_("Jobs"), jobs)                                                                            \
    COLUMN(HOURS, "wasted_hours", N_("Hours"), hours)                                                                  \
    COLUMN(TEXT, "unit", N_("Unit"), finding_units[kind].word, 0, finding_units)                                       \
    COLUMN(DECIMAL, "amount", N_("At list price"), isnan(stake.amount) ? NULL : money.text)                            \
    COLUMN(RATIO, "share", N_("Of the cluster"), stake.share > 0 && !several_clusters ? stake.share : NAN)             \
    COLUMN(HOURS, "freed_hours", N_("Safe to free"), kind < FINDING_CUT_COUNT ? freed : NAN)

static void add_total(Table *table, const Advice *advice, FindingKind kind, const Settings *settings) {
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    int64_t families = 0, jobs = 0;
    double hours = 0, freed = 0;
    FindingStake stake = NO_STAKE;
    const Cluster *cluster = NULL;
    bool several_clusters = false;
    for (guint i = 0; i < advice->findings->len; i++) {
        const Finding *finding = advice->findings->pdata[i];
        const Owner *owner = finding->example->owner;
        several_clusters |= cluster && cluster != owner->cluster;
        cluster = owner->cluster;
        if (finding->kind != kind)
            continue;
        if (owner->user)
            g_hash_table_add(users, (void *)owner->user);
        families++;
        jobs += finding->jobs;
        hours += finding->wasted_hours;
        freed += fmax(finding->freed_hours, 0);
        finding_stake_add(&stake, finding->stake);
    }
    const int64_t named = g_hash_table_size(users);
    const NumberText money = decimal_format_estimate(stake.amount, settings);
    if (families > 0)
        TABLE_ADD(table, ADVICE_TOTALS_COLUMNS);
}

Table *advice_totals(const Advice *advice, const Settings *settings) {
    Table *table = TABLE_NEW(ADVICE_TOTALS_COLUMNS);
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++)
        add_total(table, advice, kind, settings);
    return table;
}
