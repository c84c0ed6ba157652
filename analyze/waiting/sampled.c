#include "analyze/waiting/sampled.h"

#include "analyze/waiting/parts.h"
#include "core/tasks.h"
#include "sql/samples.h"

struct Sampled {
    int64_t reach;
    GArray *moments;     /* of Time */
    size_t *unbroken_to; /* for each moment, the last one before the next outage */
    GArray *intervals;   /* of SampleInterval */
    GPtrArray *reasons;
    WaitCategory *categories; /* of each reason */
    GArray *claims;           /* of Claim; scratch */
};

/* Consecutive samples that give the run one reason. */
typedef struct {
    size_t first, end; /* in Sampled.moments */
    uint32_t reason;
    bool own; /* from the run's own row, not its array's */
} Claim;

void sampled_free(Sampled *sampled) {
    if (!sampled)
        return;
    g_clear_pointer(&sampled->moments, g_array_unref);
    g_clear_pointer(&sampled->intervals, g_array_unref);
    g_clear_pointer(&sampled->reasons, g_ptr_array_unref);
    g_array_unref(sampled->claims);
    g_free(sampled->unbroken_to);
    g_free(sampled->categories);
    g_free(sampled);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampled, sampled_free)

static Time moment(const Sampled *sampled, size_t index) {
    return g_array_index(sampled->moments, Time, index);
}

Sampled *sampled_new(const Scope *scope, const Cluster *cluster, Period period, GError **error) {
    g_autoptr(Sampled) sampled = g_new0(Sampled, 1);
    const int64_t reach = sampled->reach =
        MIN(settings_count(scope->settings, "waiting.sample_reach_seconds"), TIME_MAX);
    sampled->claims = g_array_new(false, false, sizeof(Claim));
    sampled->moments = samples_moments(scope->ledger, cluster, error);
    if (sampled->moments)
        sampled->intervals =
            samples_intervals(scope->ledger, cluster->id, period.from - reach, period.to + reach, error);
    if (sampled->intervals)
        sampled->reasons = samples_reasons(scope->ledger, error);
    if (!sampled->reasons)
        return NULL;

    const size_t count = sampled->moments->len;
    sampled->unbroken_to = g_new(size_t, count);
    for (size_t i = count; i-- > 0;) {
        const bool joined = i + 1 < count && moment(sampled, i + 1) - moment(sampled, i) <= 2 * reach;
        sampled->unbroken_to[i] = joined ? sampled->unbroken_to[i + 1] : i;
    }
    sampled->categories = g_new(WaitCategory, sampled->reasons->len);
    for (size_t i = 0; i < sampled->reasons->len; i++) {
        const char *text = sampled->reasons->pdata[i];
        sampled->categories[i] = text ? reason_category(cluster->scheduler, text) : WAIT_NOT_RECORDED;
    }
    return g_steal_pointer(&sampled);
}

bool sampled_has_any(const Sampled *sampled) {
    return sampled->intervals->len > 0;
}

/* The index of the first sample at or after `time`. */
static size_t moment_from(const Sampled *sampled, Time time) {
    size_t low = 0, high = sampled->moments->len;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (moment(sampled, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_claims(Sampled *sampled, uint32_t job, int32_t task, bool own, Period seen) {
    const SampleInterval *intervals = (const SampleInterval *)sampled->intervals->data, key = {job, task};
    size_t low = 0, high = sampled->intervals->len;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (sample_interval_compare(&intervals[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < sampled->intervals->len && intervals[low].job == job && intervals[low].task == task; low++) {
        const Period time = period_within((Period){intervals[low].since, intervals[low].until}, seen);
        if (time.from >= time.to)
            continue;
        const Claim claim = {moment_from(sampled, time.from), moment_from(sampled, time.to), intervals[low].reason,
                             own};
        if (claim.first < claim.end)
            g_array_append_val(sampled->claims, claim);
    }
}

/* Samples list the tasks of a range one by one or not at all, and its first task speaks for it. */
static int32_t listed_task(const Run *run) {
    if (run->task != TASK_RANGE || !run->extra->range)
        return run->task;
    g_autoptr(GArray) tasks = tasks_parse(span_of(run->extra->range));
    return tasks && tasks->len ? g_array_index(tasks, int32_t, 0) : TASK_RANGE;
}

static int by_time(const void *a, const void *b) {
    const Claim *left = a, *right = b;
    return (left->first > right->first) - (left->first < right->first);
}

/* Where two listings of one moment disagree, the text decides, so that the order of imports does not. */
static bool outranks(const Sampled *sampled, const Claim *a, const Claim *b) {
    if (a->own != b->own)
        return a->own;
    return strcmp(sampled->reasons->pdata[a->reason], sampled->reasons->pdata[b->reason]) > 0;
}

/* The claim that holds at sample `at`, cut to end where another begins or ends. The claims are in time order, and
 * `from` is the first that may not have ended. */
static Claim claim_at(const Sampled *sampled, size_t from, size_t at) {
    const Claim *claims = (const Claim *)sampled->claims->data, *best = &claims[from];
    size_t end = SIZE_MAX, i = from;
    for (; i < sampled->claims->len && claims[i].first <= at; i++)
        if (claims[i].end > at && outranks(sampled, &claims[i], best))
            best = &claims[i];
    if (i < sampled->claims->len)
        end = claims[i].first;
    return (Claim){at, MIN(end, best->end), best->reason, best->own};
}

/* The time for which samples `first` to `last`, with no outage between, are the nearest of those in `seen`. */
static Period spoken_for(const Sampled *sampled, size_t first, size_t last, Period seen) {
    Period period = {moment(sampled, first) - sampled->reach, moment(sampled, last) + sampled->reach};
    if (first > 0 && period_holds(seen, moment(sampled, first - 1)))
        period.from = MAX(period.from, (moment(sampled, first - 1) + moment(sampled, first) + 1) / 2);
    if (last + 1 < sampled->moments->len && period_holds(seen, moment(sampled, last + 1)))
        period.to = MIN(period.to, (moment(sampled, last) + moment(sampled, last + 1) + 1) / 2);
    return period;
}

void sampled_explain(Sampled *sampled, const Run *run, Period stretch, Period seen, GArray *parts) {
    if (!sampled_has_any(sampled))
        return;
    const int32_t task = listed_task(run);
    g_array_set_size(sampled->claims, 0);
    add_claims(sampled, run->job, task, true, seen);
    if (task >= 0)
        add_claims(sampled, run->job, TASK_RANGE, false, seen);
    g_array_sort(sampled->claims, by_time);

    for (size_t from = 0, at = 0; from < sampled->claims->len;) {
        const Claim *earliest = &g_array_index(sampled->claims, Claim, from);
        if (earliest->end <= at) {
            from++;
            continue;
        }
        const Claim claim = claim_at(sampled, from, MAX(at, earliest->first));
        at = MIN(claim.end, sampled->unbroken_to[claim.first] + 1);
        /* squeue's "None" means that the scheduler has not looked at the job yet. */
        const WaitCategory category = sampled->categories[claim.reason];
        if (category != WAIT_RESOURCES_OR_PRIORITY && category != WAIT_NOT_RECORDED)
            parts_add(parts, (WaitPart){period_within(spoken_for(sampled, claim.first, at - 1, seen), stretch),
                                        category, EVIDENCE_SAMPLED, sampled->reasons->pdata[claim.reason]});
    }
}
