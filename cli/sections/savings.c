/* The review's pages on what users could change, and their part in a leader's or user's own document. */
#include "analyze/advice/advice.h"
#include "cli/section.h"
#include "core/base/multimap.h"
#include "report/advice/words.h"

enum { COMMITTEE_FINDINGS = 12, LEADER_FINDINGS = 5, USER_FINDINGS = 8, USER_EXPLAINED = 3 };

static const char *const RESOURCES[FINDING_CUT_COUNT] = {
    [FINDING_IDLE_CPUS] = "cpu", [FINDING_SPARE_MEMORY] = "mem_gib", [FINDING_IDLE_GPUS] = "gpu"};

static double total_of(const Table *totals, FindingKind kind, const char *column) {
    const size_t row = table_find(totals, "finding", finding_titles[kind].word);
    return row < table_row_count(totals) ? table_real(totals, row, column) : 0;
}

/* What this period's suggestions should free, going by what earlier ones would have; NAN if there were none. */
static double expected_hours(const Table *totals, const Backtest *backtest, FindingKind kind) {
    const Hindsight *past = &backtest->kinds[kind];
    if (!(past->promised_hours > 0))
        return NAN;
    return total_of(totals, kind, "freed_hours") * MIN(past->freed_hours / past->promised_hours, 1);
}

#define HINDSIGHT_COLUMNS(COLUMN)                                                                                      \
    COLUMN(TEXT, "finding", N_("Finding"), finding_titles[kind].word, 0, finding_titles)                               \
    COLUMN(COUNT, "later_jobs", N_("Later jobs"), past->jobs)                                                          \
    COLUMN(COUNT, "hurt_jobs", N_("Would have been hurt"), past->hurt)                                                 \
    COLUMN(HOURS, "promised_hours", N_("Promised"), past->promised_hours)                                              \
    COLUMN(HOURS, "freed_hours", N_("Would have been freed"), past->freed_hours)                                       \
    COLUMN(HOURS, "expected_hours", N_("To expect now"), expected_hours(totals, backtest, kind))                       \
    COLUMN(TEXT, "unit", N_("Unit"), finding_units[kind].word, 0, finding_units)

static Table *hindsight_table(const Table *totals, const Backtest *backtest) {
    Table *table = TABLE_NEW(HINDSIGHT_COLUMNS);
    for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++) {
        const Hindsight *past = &backtest->kinds[kind];
        if (past->promised_hours > 0 || past->jobs > 0)
            TABLE_ADD(table, HINDSIGHT_COLUMNS);
    }
    return table;
}

static void draw_hindsight(Review *review, const Table *hindsight, const Backtest *backtest) {
    const Language *language = review_language(review);
    Document *document = review_body(review);
    if (table_row_count(hindsight) == 0) {
        document_note(document, "%s",
                      tr(language, "The months before hold no suggestion that could be tried on later jobs, so these "
                                   "savings have not been checked on this site."));
        return;
    }
    document_heading(document, 2, tr(language, "How earlier suggestions would have fared"));
    document_paragraph(document,
                       tr(language, "Each month's jobs (%s) were set against what the same rules would have suggested "
                                    "a month earlier. A job is hurt if it needed more. The last column of hours scales "
                                    "today's suggestions by what those would have freed, if every user followed them."),
                       human_period(backtest->period, review_zone(review), language).text);
    document_table(document, hindsight, "finding,later_jobs,hurt_jobs,promised_hours,freed_hours,expected_hours,unit",
                   0);
}

/* Page one promises only what the site's own history bears out. */
static void tell_page_one(Review *review, const Advice *advice, const Table *totals) {
    const Language *language = review_language(review);
    for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++) {
        const Hindsight *past = &advice->backtest.kinds[kind];
        const double hours = expected_hours(totals, &advice->backtest, kind);
        if (hours >= 1)
            review_finding(review, review_stake(review, RESOURCES[kind], hours),
                           tr(language, "Smaller requests should free about %s %s in a like period. Earlier "
                                        "suggestions would have hurt %s of %s later jobs."),
                           human_number(hours).text, tr(language, finding_units[kind].title),
                           human_count(past->hurt).text, human_count(past->jobs).text);
    }
    const double timeouts = total_of(totals, FINDING_TIMEOUTS, "wasted_hours");
    if (timeouts > 0)
        review_finding(review, review_stake(review, "cpu", timeouts) / 2,
                       tr(language, "Families of jobs that keep running into their time limit held %s CPU-hours. What "
                                    "they had not saved was lost."),
                       human_number(timeouts).text);
}

static void note_currency(Review *review, const Table *table, const Settings *settings) {
    const char *currency = settings_text(settings, "billing.currency");
    if (currency && table_knows(table, "amount"))
        document_note(review_body(review), tr(review_language(review), "Amounts are in %s."), currency);
}

/* Those of the first `rows` findings, and under them the translated `note`. A line needs the width of the page. */
static void draw_lines(Review *review, const Table *table, size_t rows, const char *note) {
    g_autoptr(Table) lines = table_new_like(table);
    for (size_t row = 0; row < MIN(table_row_count(table), rows); row++)
        if (table_text(table, row, "change"))
            table_add(lines, table_row(table, row));
    if (table_row_count(lines) == 0)
        return;
    document_heading(review_body(review), 2, tr(review_language(review), "The lines to change"));
    document_table(review_body(review), lines, "user,script,change", 0);
    document_note(review_body(review), "%s", note);
}

static void state_method(Review *review, const Advice *advice, const Settings *settings) {
    const Language *language = review_language(review);
    review_method(
        review,
        tr(language,
           "A smaller request is suggested only after %s runs on %s days, and covers the most that any like job of the "
           "user needed in six months. Nobody is blamed for jobs that were killed or not measured, for whole-node "
           "queues or hyper-threads, or for the CPUs of a job whose GPUs may have been busy."),
        human_count(settings_count(settings, "advice.least_runs")).text,
        human_count(settings_count(settings, "advice.least_days")).text);
    g_autofree char *queues = advice_unknown_queues(advice);
    if (queues)
        review_method(review,
                      tr(language, "The settings of these queues are not known: %s. If one gives only whole nodes, its "
                                   "idle CPUs were not avoidable."),
                      queues);
}

static void draw(Review *review, const Advice *advice, const Settings *settings) {
    const Language *language = review_language(review);
    Document *document = review_body(review);
    g_autoptr(Table) table = findings_table(advice->findings, false, settings, language);
    g_autoptr(Table) totals = advice_totals(advice, settings);
    g_autoptr(Table) hindsight = hindsight_table(totals, &advice->backtest);
    review_table(review, "advice", tr(language, "Advice"), table);
    review_table(review, "advice-backtest", tr(language, "Earlier suggestions"), hindsight);
    const bool for_committee = review_reader(review) == READER_COMMITTEE;
    if (advice->findings->len == 0 && !for_committee)
        return;
    document_heading(document, 1, tr(language, "Largest savings"));
    if (advice->findings->len == 0) {
        document_paragraph(document, "%s",
                           advice->any_measured
                               ? tr(language, "No family of measured jobs left enough idle to mention.")
                               : tr(language, "No job's use was measured, so there is nothing to judge."));
        return;
    }
    document_paragraph(document, "%s",
                       tr(language, "What users could change. A family is one user's jobs with like names and the same "
                                    "request. It can have several findings, so the rows do not add up. \"Safe to "
                                    "free\" counts only the families whose past is steady enough for a number."));
    document_table(document, totals, "finding,users,jobs,wasted_hours,freed_hours,unit,amount", 0);
    note_currency(review, table, settings);
    draw_hindsight(review, hindsight, &advice->backtest);
    if (for_committee) {
        document_heading(document, 2, tr(language, "Where to begin"));
        document_table(document, table, "user,script,finding,use,wasted_hours,unit,amount", COMMITTEE_FINDINGS);
        draw_lines(review, table, COMMITTEE_FINDINGS,
                   tr(language, "Before a line is used, read its hints in the user's mail or in the advice command."));
    }
    tell_page_one(review, advice, totals);
    state_method(review, advice, settings);
}

static bool add(const Scope *scope, Review *review, GError **error) {
    g_autoptr(RateCard) card = lists_rate_card(scope, error);
    g_autoptr(Advice) advice =
        card ? advice_ask(scope, &(AdviceQuery){card, .with_backtest = true, .only_listed = true}, error) : NULL;
    if (advice)
        draw(review, advice, scope->settings);
    return advice != NULL;
}

/* The advice for all leaders or users. */
typedef struct {
    Advice *advice;
    GHashTable *by_value; /* a multimap from the key's value, or "" without one, to its const Finding * */
} OwnAdvice;

static void own_advice_free(void *data) {
    OwnAdvice *own = data;
    advice_free(own->advice);
    g_hash_table_unref(own->by_value);
    g_free(own);
}

static void *gather(const Readership *who, GError **error) {
    const Scope *scope = who->scope;
    const Key *key = who->key ? keys_find(scope->keys, span_of(who->key), false, NULL) : NULL;
    const GPtrArray *owners = runs_owners(scope->runs);
    g_autofree const void **values = g_new0(const void *, owners->len + 1);
    for (guint i = 0; i < owners->len; i++) {
        const char *value = key ? key_of_owner(key, owners->pdata[i]) : NULL;
        values[i] = g_intern_string(value ? value : "");
    }
    g_autoptr(RateCard) card = lists_rate_card(scope, error);
    Advice *advice = card ? advice_ask(scope, &(AdviceQuery){card, values, .only_listed = true}, error) : NULL;
    if (!advice)
        return NULL;
    OwnAdvice *own = g_new(OwnAdvice, 1);
    *own = (OwnAdvice){advice, multimap_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < advice->findings->len; i++) {
        const Finding *finding = advice->findings->pdata[i];
        multimap_add(own->by_value, values[finding->example->owner->index], finding);
    }
    return own;
}

static void explain(Review *review, const Finding *finding, const Settings *settings, bool with_hints) {
    const Language *language = review_language(review);
    Document *document = review_body(review);
    g_autofree char *name = finding_jobs_name(finding->script, language);
    g_autofree char *title =
        g_strdup_printf(tr(language, "%s: %s"), tr(language, finding_titles[finding->kind].title), name);
    g_autofree char *evidence = finding_evidence(finding, language);
    g_autofree char *change = finding_change(finding, settings, language);
    document_heading(document, 2, title);
    document_paragraph(document, "%s", evidence);
    if (change)
        document_facts(document, &(Figure){tr(language, "Change"), change}, 1, FACTS_LEFT);
    g_auto(GStrv) hints = finding_hints(finding, language);
    for (char **hint = hints; with_hints && *hint; hint++)
        document_bullet(document, "%s", *hint);
}

static void add_own(const void *gathered, const Scope *scope, Review *review) {
    const OwnAdvice *own = gathered;
    const Subject *subject = review_subject(review);
    const GPtrArray *findings = g_hash_table_lookup(own->by_value, subject->key ? subject->value : "");
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const Language *language = review_language(review);
    g_autoptr(Table) table = findings_table(findings ? findings : none, true, scope->settings, language);
    review_table(review, "advice", tr(language, "Advice"), table);
    if (!findings)
        return;
    Document *document = review_body(review);
    if (review_reader(review) == READER_USER) {
        document_heading(document, 1, tr(language, "What you could change"));
        for (guint i = 0; i < MIN(findings->len, USER_FINDINGS); i++)
            explain(review, findings->pdata[i], scope->settings,
                    i < USER_EXPLAINED || ((const Finding *)findings->pdata[i])->suggested != UNKNOWN);
        return;
    }
    document_heading(document, 1, tr(language, "What your group could change"));
    document_table(document, table, "user,script,finding,use,wasted_hours,unit,amount", LEADER_FINDINGS);
    note_currency(review, table, scope->settings);
    draw_lines(review, table, LEADER_FINDINGS, tr(language, "Try a line on one job first."));
}

const Section savings_section = {N_("Savings"), .place = 500,
                                 .readers = READER_COMMITTEE | READER_DIRECTOR | READER_LEADER | READER_USER,
                                 .add = add, .own = {50, gather, add_own, own_advice_free}};
