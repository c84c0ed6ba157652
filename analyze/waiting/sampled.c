#include "analyze/waiting/sampled.h"

#include "core/base/sort.h"
#include "sql/samples/samples.h"

/* One of the reasons that a job had at once. */
typedef struct {
    WaitPart cause;
    int64_t until; /* its share and those of the reasons before it; SAMPLE_SHARES for the last */
} Share;

struct Sampled {
    int64_t reach;
    GArray *moments;     /* of Time */
    size_t *unbroken_to; /* for each moment, the last one before the next outage */
    GArray *intervals;   /* of SampleInterval */
    GPtrArray *reasons;  /* as stored */
    GArray *shares;      /* of Share */
    size_t *first_share; /* of each of `reasons` */
    GArray *claims;      /* of SampleClaim; scratch */
};

/* Consecutive samples that give the run one reason. */
typedef struct {
    size_t first, end; /* in Sampled.moments */
    uint32_t reason;
    bool own; /* from the run's own row, not its array's */
} SampleClaim;

void sampled_free(Sampled *sampled) {
    if (!sampled)
        return;
    g_clear_pointer(&sampled->moments, g_array_unref);
    g_clear_pointer(&sampled->intervals, g_array_unref);
    g_clear_pointer(&sampled->reasons, g_ptr_array_unref);
    g_array_unref(sampled->claims);
    g_free(sampled->unbroken_to);
    g_array_unref(sampled->shares);
    g_free(sampled->first_share);
    g_free(sampled);
}

static Time moment(const Sampled *sampled, size_t index) {
    return g_array_index(sampled->moments, Time, index);
}

/* Reads a stored reason, in the notation of core/site/queue_sample.h. */
static void add_shares(Sampled *sampled, Scheduler scheduler, Span stored, GStringChunk *texts) {
    const bool several = span_find(stored, "\n") != NULL;
    for (int64_t until = 0; until < SAMPLE_SHARES;) {
        Span line = span_cut(&stored, '\n');
        int64_t share = 0;
        if (several)
            parse_count(span_cut(&line, ' '), &share);
        until = stored.size ? until + CLAMP(share, 0, SAMPLE_SHARES - until) : SAMPLE_SHARES;
        g_autofree char *text = span_dup(line);
        const Share one = {
            {{0}, reason_category(scheduler, text), EVIDENCE_SAMPLED, g_string_chunk_insert_const(texts, text)}, until};
        g_array_append_val(sampled->shares, one);
    }
}

/* The index of the first sample at or after `time`. */
static size_t moment_from(const Sampled *sampled, Time time) {
    return sort_first_from((void *)sampled->moments->data, sampled->moments->len, (uint64_t)MAX(time, 0));
}

/* LSF's allowances are dealt out over a whole wait. Months add up only if each sees all the samples of such a wait. */
static void widen_to_allowances(const Run *batch, size_t count, void *data) {
    Period *period = data;
    for (const Run *run = batch; run < batch + count; run++)
        if (run->queued != UNKNOWN && (run->extra->held_seconds > 0 || run->extra->ineligible_seconds > 0))
            *period = (Period){MIN(period->from, run->queued), MAX(period->to, run_wait(run).to)};
}

static bool read_intervals(Sampled *sampled, const Scope *scope, const Cluster *cluster, GError **error) {
    Period period = scope->period;
    const bool has_allowances = !cluster_traits(cluster)->records_reason;
    if (has_allowances && scope->period_given &&
        !runs_each(scope->runs, scope->period, WITHOUT_TEXT, widen_to_allowances, &period, error))
        return false;
    sampled->intervals =
        samples_intervals(scope->ledger, cluster->id, period.from - sampled->reach, period.to + sampled->reach, error);
    sampled->reasons = sampled->intervals ? samples_reasons(scope->ledger, error) : NULL;
    return sampled->reasons != NULL;
}

Sampled *sampled_new(const Scope *scope, const Cluster *cluster, GStringChunk *texts, GError **error) {
    g_autoptr(Sampled) sampled = g_new(Sampled, 1);
    const int64_t reach = MIN(settings_count(scope->settings, "waiting.sample_reach_seconds"), TIME_MAX);
    *sampled = (Sampled){reach, samples_moments(scope->ledger, cluster, error),
                         .shares = g_array_new(false, false, sizeof(Share)),
                         .claims = g_array_new(false, false, sizeof(SampleClaim))};
    if (!sampled->moments)
        return NULL;
    if (moment_from(sampled, scope->period.from - reach) >= moment_from(sampled, scope->period.to + reach))
        return g_steal_pointer(&sampled);
    if (!read_intervals(sampled, scope, cluster, error))
        return NULL;
    const size_t count = sampled->moments->len;
    sampled->unbroken_to = g_new(size_t, count);
    for (size_t i = count; i-- > 0;) {
        const bool joined = i + 1 < count && moment(sampled, i + 1) - moment(sampled, i) <= 2 * reach;
        sampled->unbroken_to[i] = joined ? sampled->unbroken_to[i + 1] : i;
    }
    sampled->first_share = g_new(size_t, sampled->reasons->len);
    for (size_t i = 0; i < sampled->reasons->len; i++) {
        sampled->first_share[i] = sampled->shares->len;
        if (sampled->reasons->pdata[i])
            add_shares(sampled, cluster->scheduler, span_of(sampled->reasons->pdata[i]), texts);
    }
    return g_steal_pointer(&sampled);
}

bool sampled_has_any(const Sampled *sampled) {
    return sampled->intervals != NULL;
}

/* The index of the first interval of that job and task, or else of a later one. */
static size_t interval_from(const Sampled *sampled, uint32_t job, int32_t task) {
    size_t low = 0, high = sampled->intervals->len;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const SampleInterval *interval = &g_array_index(sampled->intervals, SampleInterval, middle);
        if (interval->job < job || (interval->job == job && interval->task < task))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool sampled_lists_tasks(const Sampled *sampled, uint32_t job) {
    const size_t first = interval_from(sampled, job, 0);
    return first < sampled->intervals->len && g_array_index(sampled->intervals, SampleInterval, first).job == job;
}

static void add_claims(Sampled *sampled, uint32_t job, int32_t task, bool own, Period seen) {
    const SampleInterval *intervals = (const SampleInterval *)sampled->intervals->data;
    size_t low = interval_from(sampled, job, task);
    for (; low < sampled->intervals->len && intervals[low].job == job && intervals[low].task == task; low++) {
        const Period time = period_within((Period){intervals[low].since, intervals[low].until}, seen);
        if (time.from >= time.to)
            continue;
        const SampleClaim claim = {moment_from(sampled, time.from), moment_from(sampled, time.to),
                                   intervals[low].reason, own};
        if (claim.first < claim.end)
            g_array_append_val(sampled->claims, claim);
    }
}

static int by_time(const void *a, const void *b) {
    const SampleClaim *left = a, *right = b;
    return COMPARE(left->first, right->first);
}

/* Where two listings of one moment disagree, the text decides, so that the order of imports does not. */
static bool outranks(const Sampled *sampled, const SampleClaim *a, const SampleClaim *b) {
    if (a->own != b->own)
        return a->own;
    return strcmp(sampled->reasons->pdata[a->reason], sampled->reasons->pdata[b->reason]) > 0;
}

/* The claim that holds at sample `at`, cut to end where another begins or ends. The claims are in time order, and
 * `from` is the first that may not have ended. */
static SampleClaim claim_at(const Sampled *sampled, size_t from, size_t at) {
    const SampleClaim *claims = (const SampleClaim *)sampled->claims->data, *best = &claims[from];
    size_t end = SIZE_MAX, i = from;
    for (; i < sampled->claims->len && claims[i].first <= at; i++)
        if (claims[i].end > at && outranks(sampled, &claims[i], best))
            best = &claims[i];
    if (i < sampled->claims->len)
        end = claims[i].first;
    return (SampleClaim){at, MIN(end, best->end), best->reason, best->own};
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

/* Reasons that held at once take turns, each for its share of `period`. */
static void deal_out(Parts *parts, Period period, const Share *share) {
    for (Time from = period.from; from < period.to; share++) {
        const Time to = period.from + (period.to - period.from) * share->until / SAMPLE_SHARES;
        /* squeue's "None" means that the scheduler has not looked at the job yet. */
        if (share->cause.category != WAIT_RESOURCES_OR_PRIORITY && share->cause.category != WAIT_NOT_RECORDED)
            parts_add(parts, (Period){from, to}, share->cause);
        from = to;
    }
}

void sampled_explain(Sampled *sampled, const Run *run, Period stretch, Period seen, Parts *parts) {
    sampled->claims->len = 0;
    add_claims(sampled, run->job, run->task, true, seen);
    if (run->task >= 0)
        add_claims(sampled, run->job, TASK_RANGE, false, seen);
    if (sampled->claims->len > 1)
        g_array_sort(sampled->claims, by_time);

    for (size_t from = 0, at = 0; from < sampled->claims->len;) {
        const SampleClaim *earliest = &g_array_index(sampled->claims, SampleClaim, from);
        if (earliest->end <= at) {
            from++;
            continue;
        }
        const SampleClaim claim = claim_at(sampled, from, MAX(at, earliest->first));
        const Share *shares = &g_array_index(sampled->shares, Share, sampled->first_share[claim.reason]);
        /* Turns are taken within each sample, so that every day gets the same mix. */
        at = shares->until < SAMPLE_SHARES ? claim.first + 1 : MIN(claim.end, sampled->unbroken_to[claim.first] + 1);
        deal_out(parts, period_within(spoken_for(sampled, claim.first, at - 1, seen), stretch), shares);
    }
}
