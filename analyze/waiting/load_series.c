#include "analyze/waiting/load_series.h"

#include "analyze/usage.h"

/* Buckets times lanes: ten years of hours for 50 queues. */
enum { SUMS_MAX = 5000000 };

void load_sum_add(LoadSum *sum, const LoadSum *part) {
    *sum =
        (LoadSum){sum->allocated + part->allocated, sum->measured + part->measured, sum->used + part->used,
                  sum->idle + part->idle,           sum->waiting + part->waiting,   sum->uncounted || part->uncounted};
}

void load_series_free(LoadSeries *series) {
    if (!series)
        return;
    for (size_t i = 0; i < series->lanes->len; i++)
        g_free(load_lane(series, i)->sums);
    g_array_unref(series->lanes);
    g_array_unref(series->buckets);
    g_free(series->lane_of);
    g_free(series);
}

static int by_name(const void *a, const void *b) {
    const Lane *left = a, *right = b;
    const int order = g_strcmp0(left->cluster->name, right->cluster->name);
    if (order || left->cluster != right->cluster)
        return order ? order : (int)left->cluster->scheduler - (int)right->cluster->scheduler;
    return g_strcmp0(left->queue, right->queue);
}

static void find_lanes(LoadSeries *series, const GPtrArray *owners, bool by_queue, Filter lanes, Filter counted) {
    for (size_t i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        const Lane lane = {owner->cluster, by_queue ? owner->queue : NULL};
        if (filter_passes(&lanes, owner) && !g_array_binary_search(series->lanes, &lane, by_name, NULL))
            g_array_sort(g_array_append_val(series->lanes, lane), by_name);
    }
    series->lane_of = g_new(int64_t, owners->len);
    for (size_t i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        const Lane lane = {owner->cluster, by_queue ? owner->queue : NULL};
        guint found = 0;
        const bool counts =
            filter_passes(&counted, owner) && g_array_binary_search(series->lanes, &lane, by_name, &found);
        series->lane_of[i] = counts ? (int64_t)found : UNKNOWN;
    }
}

static void add_running(const LoadSeries *series, LoadSum *sums, const Run *run) {
    const Period ran = {run->start, run->end};
    const Usage usage = usage_of(run, ran);
    const double per_second = 1 / (double)(ran.to - ran.from);
    FOR_BUCKETS(bucket, series, ran) {
        const double part = (double)period_overlap(ran, load_bucket(series, bucket)) * per_second;
        load_sum_add(&sums[bucket], &(LoadSum){usage.allocated * part, usage.measured * part, usage.used * part,
                                               usage.idle * part, 0, !usage.jobs_with_cpus});
    }
}

static void visit(const Run *batch, size_t count, void *data) {
    const LoadSeries *series = data;
    for (const Run *run = batch; run < batch + count; run++) {
        if (series->lane_of[run->owner->index] == UNKNOWN)
            continue;
        LoadSum *sums = load_lane(series, (size_t)series->lane_of[run->owner->index])->sums;
        if (run->start != UNKNOWN && period_overlap((Period){run->start, run->end}, series->period) > 0)
            add_running(series, sums, run);
        const Period wait = run_wait(run);
        if (run->queued == UNKNOWN || period_overlap(wait, series->period) == 0)
            continue;
        const int64_t jobs = run_job_count(run);
        FOR_BUCKETS(bucket, series, wait) {
            sums[bucket].waiting += (double)(jobs * period_overlap(wait, load_bucket(series, bucket)));
        }
    }
}

LoadSeries *load_series_new(const Scope *scope, CalendarUnit unit, bool by_queue, Filter lanes, Filter counted,
                            GError **error) {
    g_autoptr(LoadSeries) series = g_new(LoadSeries, 1);
    *series = (LoadSeries){scope->period, slices_by_calendar(scope->period, scope->zone, unit),
                           g_array_new(false, false, sizeof(Lane))};
    find_lanes(series, runs_owners(scope->runs), by_queue, lanes, counted);
    if ((size_t)series->buckets->len * series->lanes->len > SUMS_MAX) {
        fail(error, "the load would have more than %d rows; name a shorter period", SUMS_MAX);
        return NULL;
    }
    for (size_t i = 0; i < series->lanes->len; i++)
        g_array_index(series->lanes, Lane, i).sums = g_new0(LoadSum, series->buckets->len);
    return runs_each(scope->runs, scope->period, WITHOUT_TEXT, visit, series, error) ? g_steal_pointer(&series) : NULL;
}

double mean_capacity(const Capacities *capacities, const Cluster *cluster, const char *queue, Period period) {
    double cpu_seconds = 0;
    for (Time time = period.from; time < period.to;) {
        const Capacity *capacity = capacity_at(capacities, cluster, queue, time);
        if (capacity->total.cpus == UNKNOWN)
            return NAN;
        cpu_seconds += (double)capacity->total.cpus * (double)period_overlap(capacity->period, period);
        time = capacity->period.to;
    }
    return cpu_seconds / (double)(period.to - period.from);
}
