#include "analyze/advice/past.h"

#include "analyze/advice/names.h"
#include "analyze/advice/rules.h"

/* A month tells apart this many of a person's requests. The others still count towards the high ends. */
enum { MOST_REQUESTS = 48 };
/* Requests are put in classes by their number of bits. Two classes up is four times as much. */
enum { SIZE_CLASSES = 52, ALIKE_CLASSES = 2 };

typedef struct {
    int64_t request;
    int64_t suggested;   /* at the month's end, before the person's own past is held against it; or UNKNOWN */
    uint32_t runs, days; /* that prove something; a bit for each day */
    float most, wasted;
    bool not_one_node, killed;
} RequestPast;

typedef struct {
    float most[SIZE_CLASSES];
    uint32_t count;
    RequestPast *requests;
} MonthPast;

typedef struct {
    MonthPast *months[FINDING_CUT_COUNT][PAST_MONTHS]; /* each may be NULL */
    uint8_t hurt[FINDING_CUT_COUNT]; /* a bit for each month in which the month before's suggestion would have hurt */
    bool wanted, has_suggestions;
    GHashTable *scripts; /* a stem to its ScriptPast; may be NULL */
} PersonPast;

struct AdvicePast {
    const AdviceContext *context;
    Period months[PAST_MONTHS];
    GArray *wanted; /* of guint: the people of whom anything is kept */
    bool wants_all;
    PersonPast *people;
};

AdvicePast *past_new(const AdviceContext *context, bool of_everyone) {
    AdvicePast *history = g_new0(AdvicePast, 1);
    history->context = context;
    history->wanted = g_array_new(false, false, sizeof(guint));
    history->wants_all = of_everyone;
    history->people = g_new0(PersonPast, context->person_count + 1);
    Time end = context->scope.period.to;
    for (int month = 0; month < PAST_MONTHS; month++) {
        const Time start = end > 0 ? calendar_period(context->scope.zone, BY_MONTH, end - 1).from : 0;
        history->months[month] = (Period){MAX(start, 0), end};
        end = history->months[month].from;
    }
    return history;
}

void past_forget(AdvicePast *history) {
    for (guint i = 0; i < history->wanted->len; i++) {
        PersonPast *person = &history->people[g_array_index(history->wanted, guint, i)];
        for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++) {
            for (int month = 0; month < PAST_MONTHS; month++) {
                g_autofree MonthPast *past = person->months[kind][month];
                if (past)
                    g_free(past->requests);
            }
        }
        g_clear_pointer(&person->scripts, g_hash_table_unref);
        *person = (PersonPast){0};
    }
    g_array_set_size(history->wanted, 0);
}

void past_free(AdvicePast *history) {
    if (!history)
        return;
    past_forget(history);
    g_free(history->people);
    g_array_unref(history->wanted);
    g_free(history);
}

const ScriptPast *past_want(AdvicePast *history, guint person, uint64_t stem) {
    if (!history->people[person].wanted)
        g_array_append_val(history->wanted, person);
    history->people[person].wanted = true;
    if (stem == STEM_GENERIC)
        return NULL;
    GHashTable **scripts = &history->people[person].scripts;
    if (!*scripts)
        *scripts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    if (!g_hash_table_contains(*scripts, &stem))
        g_hash_table_insert(*scripts, g_memdup2(&stem, sizeof stem), g_new0(ScriptPast, 1));
    return g_hash_table_lookup(*scripts, &stem);
}

Period past_month(const AdvicePast *history, int month) {
    return history->months[month];
}

int past_month_of(const AdvicePast *history, Time time) {
    int month = 0;
    while (time != UNKNOWN && month < PAST_MONTHS - 1 && time < history->months[month].from)
        month++;
    return month;
}

static guint size_class(int64_t request) {
    return MIN(g_bit_storage((gulong)MAX(request, 0)), SIZE_CLASSES - 1);
}

static RequestPast *find_request(const MonthPast *month, int64_t request) {
    for (uint32_t i = 0; month && i < month->count; i++)
        if (month->requests[i].request == request)
            return &month->requests[i];
    return NULL;
}

static void add_symptom(MonthPast *month, const Run *run, const Symptom *symptom) {
    float *most = &month->most[size_class(symptom->request)];
    *most = fmaxf(*most, (float)symptom->use);
    RequestPast *past = find_request(month, symptom->request);
    if (!past && (month->count == MOST_REQUESTS || !symptom->applies))
        return;
    if (!past) {
        month->requests = g_renew(RequestPast, month->requests, month->count + 1);
        past = &month->requests[month->count++];
        *past = (RequestPast){symptom->request, UNKNOWN};
    }
    past->most = fmaxf(past->most, (float)symptom->use);
    past->wasted += (float)symptom->wasted;
    past->not_one_node |= run->shape->nodes != 1;
    past->killed |= symptoms_may_have_run_out(run);
    if (symptom->proves) {
        past->runs++;
        past->days |= 1U << (MAX(run->start, 0) / DAY % 32);
    }
}

static void add_to_script(const AdvicePast *history, ScriptPast *script, const Run *run, const Symptom *symptoms) {
    for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++)
        script->most[kind] = fmax(script->most[kind], symptoms[kind].use);
    const double bytes = fmax(symptoms[FINDING_SPARE_MEMORY].use, 0);
    script->too_little = MAX(script->too_little, (int64_t)MIN(bytes, 1e18) / MAX(run->shape->nodes, 1));
    if (!symptoms_may_have_run_out(run))
        return;
    script->kills++;
    script->recent_kills += run->end == UNKNOWN || run->end >= history->context->scope.period.from - 31 * DAY;
}

static void add_runs(const Run *batch, size_t count, void *data) {
    AdvicePast *history = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const guint number = advice_person(history->context, run);
        PersonPast *person = &history->people[number];
        if (history->wants_all && !person->wanted)
            past_want(history, number, STEM_GENERIC);
        if (!person->wanted || !run_ran_in(run, (Period){0, history->months[0].to}))
            continue;
        Symptom symptoms[FINDING_COUNT];
        symptoms_of(history->context, run, symptoms);
        const int month = past_month_of(history, run->end);
        for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++) {
            if (!symptoms[kind].applies && isnan(symptoms[kind].use))
                continue;
            if (!person->months[kind][month])
                person->months[kind][month] = g_new0(MonthPast, 1);
            add_symptom(person->months[kind][month], run, &symptoms[kind]);
        }
        const uint64_t stem = person->scripts ? job_name_stem(run->name) : STEM_GENERIC;
        ScriptPast *script = stem != STEM_GENERIC ? g_hash_table_lookup(person->scripts, &stem) : NULL;
        if (script)
            add_to_script(history, script, run, symptoms);
    }
}

RequestEvidence past_evidence(const AdvicePast *history, guint person, FindingKind kind, int64_t request, int month) {
    RequestEvidence evidence = {.one_node = true};
    for (; month < PAST_MONTHS; month++) {
        const MonthPast *all = history->people[person].months[kind][month];
        if (!all)
            continue;
        for (guint size = 0; size <= size_class(request) + ALIKE_CLASSES && size < SIZE_CLASSES; size++)
            evidence.most_alike = MAX(evidence.most_alike, all->most[size]);
        const RequestPast *past = find_request(all, request);
        if (!past && all->count == MOST_REQUESTS)
            evidence.most = MAX(evidence.most, all->most[size_class(request)]);
        if (!past)
            continue;
        evidence.runs += past->runs;
        evidence.days += __builtin_popcount(past->days);
        evidence.most = MAX(evidence.most, past->most);
        evidence.one_node &= !past->not_one_node;
        evidence.killed |= past->killed;
    }
    return evidence;
}

static bool would_be_told(const Thresholds *limits, FindingKind kind, const RequestPast *past) {
    if (kind == FINDING_SPARE_MEMORY)
        return rules_reach(past->wasted, limits->spare_gib_hours);
    return rules_reach(past->wasted, rules_least_hours(limits, kind));
}

static void suggest_in_hindsight(AdvicePast *history, guint number, FindingKind kind, int month) {
    const Thresholds *limits = &history->context->limits;
    PersonPast *person = &history->people[number];
    const MonthPast *all = person->months[kind][month];
    for (uint32_t i = 0; all && i < all->count; i++) {
        RequestPast *past = &all->requests[i];
        if (!would_be_told(limits, kind, past))
            continue;
        const RequestEvidence evidence = past_evidence(history, number, kind, past->request, month);
        past->suggested = sizing_cut(limits, kind, past->request, &evidence).size;
        if (past->suggested == UNKNOWN)
            continue;
        person->has_suggestions = true;
        const RequestPast *later = find_request(person->months[kind][month - 1], past->request);
        if (later && sizing_hurts(kind, past->suggested, later->most))
            person->hurt[kind] |= (uint8_t)(1U << (month - 1));
    }
}

Period past_period(const AdvicePast *history) {
    const Period period = history->context->scope.period;
    return (Period){MIN(period.from, history->months[PAST_MONTHS - 1].from), period.to};
}

bool past_read(AdvicePast *history, AdviceLot lot, GError **error) {
    if (!history->wants_all && history->wanted->len == 0)
        return true;
    if (!advice_each_run(lot, past_period(history), add_runs, history, error))
        return false;
    for (guint i = 0; i < history->wanted->len; i++)
        for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++)
            for (int month = 1; month < PAST_MONTHS; month++)
                suggest_in_hindsight(history, g_array_index(history->wanted, guint, i), kind, month);
    return true;
}

bool past_would_have_hurt(const AdvicePast *history, guint person, FindingKind kind, int month) {
    return (history->people[person].hurt[kind] >> month) != 0;
}

int64_t past_suggestion(const AdvicePast *history, guint person, FindingKind kind, int64_t request, int month) {
    const RequestPast *past = find_request(history->people[person].months[kind][month], request);
    return past && !past_would_have_hurt(history, person, kind, month) ? past->suggested : UNKNOWN;
}

bool past_has_suggestions(const AdvicePast *history, guint person) {
    return history->people[person].has_suggestions;
}
