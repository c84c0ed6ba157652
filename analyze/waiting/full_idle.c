#include "analyze/waiting/full_idle.h"

#include "analyze/measure/totals.h"
#include "analyze/usage/waste.h"

#define FULL 0.9 /* of the capacity is allocated */
#define IDLE 0.5 /* of what is allocated was measured to be idle */

/* CPU-seconds of one queue in one slice. A year has so many that they are not kept as Sums. */
typedef struct {
    double allocated, idle;
} QueueLoad;

struct FullIdle {
    const Scope *scope;
    const Capacities *capacities;
    Filter *clusters; /* the filter of `loads` */
    GArray *slices;
    Grouping *queues;
    size_t *queue_of; /* by Owner.index */
    /* By queue and slice: */
    QueueLoad *loads;
    double *waited; /* the job-seconds that more CPUs could have saved */
    bool *blocking; /* its idle CPUs kept jobs waiting; NULL if none did */
};

FullIdle *full_idle_new(const Scope *scope, const Capacities *capacities, CalendarUnit unit) {
    const GPtrArray *owners = runs_owners(scope->runs);
    FullIdle *finding = g_new(FullIdle, 1);
    *finding = (FullIdle){scope,
                          capacities,
                          filter_only(scope->filter, scope->runs, "cluster"),
                          slices_by_calendar(scope->period, scope->zone, unit),
                          grouping_new(scope, (GroupingSpec){"cluster,queue"}, NULL),
                          g_new(size_t, owners->len)};
    for (guint i = 0; i < owners->len; i++)
        finding->queue_of[i] = grouping_find_owner(finding->queues, owners->pdata[i], 0);
    finding->loads = g_new0(QueueLoad, grouping_count(finding->queues) * finding->slices->len);
    finding->waited = g_new0(double, grouping_count(finding->queues) * finding->slices->len);
    return finding;
}

void full_idle_free(FullIdle *finding) {
    if (!finding)
        return;
    filter_free(finding->clusters);
    g_array_unref(finding->slices);
    grouping_free(finding->queues);
    g_free(finding->queue_of);
    g_free(finding->loads);
    g_free(finding->waited);
    g_free(finding->blocking);
    g_free(finding);
}

/* Where the slices of the owner's queue begin. */
static size_t first_cell(const FullIdle *finding, const Owner *owner) {
    return finding->queue_of[owner->index] * finding->slices->len;
}

static bool read_slices(FullIdle *finding, guint first, guint count, GError **error) {
    g_autoptr(GArray) slices = g_array_append_vals(g_array_new(false, false, sizeof(Period)),
                                                   &g_array_index(finding->slices, Period, first), count);
    Scope everyone = scope_with_filter(finding->scope, finding->clusters);
    everyone.period = (Period){slices_at(slices, 0).from, slices_at(slices, count - 1).to};
    g_autoptr(Totals) totals =
        totals_scan(&everyone, &(TotalsQuery){{.keys = "cluster,queue", .slices = slices}, .only_cpu = true}, error);
    for (size_t number = 0; totals && number < totals_count(totals); number++) {
        const Group *group = grouping_group(totals_grouping(totals), number);
        const ResourceSums *cpu = &totals_sums(totals, (int64_t)number)->cpu;
        if (group->slice < count)
            finding->loads[first_cell(finding, group->owner) + first + group->slice] =
                (QueueLoad){cpu->allocated, cpu->idle};
    }
    return totals != NULL;
}

bool full_idle_read_load(FullIdle *finding, GError **error) {
    enum { SLICES_AT_ONCE = 750 };
    for (guint first = 0; first < finding->slices->len; first += SLICES_AT_ONCE)
        if (!read_slices(finding, first, MIN(SLICES_AT_ONCE, finding->slices->len - first), error))
            return false;
    return true;
}

void full_idle_add(FullIdle *finding, const Run *run, const WaitPart *parts, size_t count) {
    for (const WaitPart *part = parts; part < parts + count; part++) {
        if (!wait_is_for_room(part->category) || part->category == WAIT_MEMORY)
            continue;
        SLICES_FOR_EACH (slice, finding->slices, part->period) {
            finding->waited[first_cell(finding, run->owner) + slice] +=
                (double)(run_job_count(run) * period_overlap(part->period, slices_at(finding->slices, slice)));
        }
    }
}

static const Owner *owner_in(const FullIdle *finding, size_t queue) {
    return grouping_group(finding->queues, queue)->owner;
}

static const Capacity *capacity_of(const FullIdle *finding, size_t queue, Time time) {
    const Owner *owner = owner_in(finding, queue);
    return capacity_at(finding->capacities, owner->cluster, owner->queue ? owner->queue : "", time);
}

/* The slices in which one queue was full but idle. */
typedef struct {
    size_t queue;
    const Capacity *capacity;
    bool *rivals; /* by queue: those whose jobs fill it, while `capacity` holds */
    double seconds, waited;
    QueueLoad load;
    bool capacity_unknown;
} BlockedQueue;

/* A queue's rivals are those that have only its nodes or, if it has no capacity of its own, all the cluster's. */
static void find_rivals(const FullIdle *finding, Time time, BlockedQueue *blocked) {
    const Capacity *capacity = capacity_of(finding, blocked->queue, time);
    if (blocked->capacity && capacity == blocked->capacity)
        return;
    blocked->capacity = capacity;
    const bool has_all = capacity->shared && capacity->total.cpus != UNKNOWN;
    for (size_t other = 0; other < grouping_count(finding->queues); other++) {
        const bool same_cluster = owner_in(finding, other)->cluster == owner_in(finding, blocked->queue)->cluster;
        blocked->rivals[other] =
            same_cluster && (has_all || capacity_contains(capacity, capacity_of(finding, other, time)));
    }
    blocked->rivals[blocked->queue] = true;
}

static void add_load(QueueLoad *sum, QueueLoad part) {
    *sum = (QueueLoad){sum->allocated + part.allocated, sum->idle + part.idle};
}

static void judge_slice(FullIdle *finding, size_t slice, double waited, BlockedQueue *blocked) {
    const size_t queues = grouping_count(finding->queues), slices = finding->slices->len;
    const Period period = slices_at(finding->slices, slice);
    find_rivals(finding, period.from, blocked);
    QueueLoad load = {0};
    for (size_t other = 0; other < queues; other++)
        if (blocked->rivals[other])
            add_load(&load, finding->loads[other * slices + slice]);
    const double seconds = (double)(period.to - period.from);
    const int64_t cpus = blocked->capacity->total.cpus;
    if (load.allocated == 0 || load.idle < IDLE * load.allocated)
        return;
    if (cpus != UNKNOWN && load.allocated < FULL * (double)cpus * seconds)
        return;
    blocked->seconds += seconds;
    blocked->waited += waited;
    blocked->capacity_unknown |= cpus == UNKNOWN;
    add_load(&blocked->load, load);
    if (!finding->blocking)
        finding->blocking = g_malloc0_n(queues, slices * sizeof(bool));
    bool *const blocking = finding->blocking;
    for (size_t other = 0; other < queues; other++)
        if (blocked->rivals[other])
            blocking[other * slices + slice] = true;
}

static const Label ANSWERS[] = {{"yes", N_("Yes")}, {"unknown", N_("Capacity not known")}, {NULL}};

#define QUEUE_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "full", N_("Queue was full"), ANSWERS[blocked.capacity_unknown].word, 0, ANSWERS)                     \
    COLUMN(HOURS, "hours", N_("For how many hours"), blocked.seconds / HOUR)                                           \
    COLUMN(HOURS, "wait_hours", N_("Hours waited"), blocked.waited / HOUR)                                             \
    COLUMN(NUMBER, "alloc_cpus", N_("Allocated CPUs"), blocked.load.allocated / blocked.seconds)                       \
    COLUMN(NUMBER, "idle_cpus", N_("Of which idle"), blocked.load.idle / blocked.seconds)

Table *full_idle_queues(FullIdle *finding) {
    Table *table = grouping_table(finding->queues, TABLE_COLUMNS(QUEUE_COLUMNS), TABLE_WIDTH(QUEUE_COLUMNS));
    g_autofree bool *rivals = g_new0(bool, grouping_count(finding->queues));
    for (size_t queue = 0; queue < grouping_count(finding->queues); queue++) {
        BlockedQueue blocked = {queue, NULL, rivals};
        for (size_t slice = 0; slice < finding->slices->len; slice++) {
            const double waited = finding->waited[queue * finding->slices->len + slice];
            if (waited > 0)
                judge_slice(finding, slice, waited, &blocked);
        }
        if (blocked.seconds > 0)
            grouping_add_row(finding->queues, table, queue, TABLE_CELLS(QUEUE_COLUMNS));
    }
    grouping_sort(finding->queues, table, "wait_hours");
    return table;
}

typedef struct {
    const FullIdle *finding;
    const Waste *waste;
} Blame;

/* A job that kept most of its CPUs busy is not the cause. */
static bool was_busy(const Run *run) {
    return (double)run->cpu_micros > (1 - IDLE) * MICROS * (double)run->shape->cpus * (double)run->elapsed;
}

/* What the runs of one group held in the blocking slices. */
typedef struct {
    int64_t jobs;
    double idle_seconds;
} IdleBlame;

static void blame_run(const Contribution *adding, const void *data) {
    const Blame *blame = data;
    const Run *run = adding->run;
    const GArray *slices = blame->finding->slices;
    if (run->start == UNKNOWN || was_busy(run))
        return;
    const bool *blocking = blame->finding->blocking + first_cell(blame->finding, run->owner);
    double fraction = 0;
    SLICES_FOR_EACH (slice, slices, ((Period){run->start, run->end})) {
        if (blocking[slice])
            fraction += run_part(run, slices_at(slices, slice)).fraction;
    }
    const double idle = fraction * waste_idle_seconds(blame->waste, run);
    IdleBlame *own = adding->own;
    own->jobs += idle > 0;
    own->idle_seconds += idle;
}

#define HOLDER_COLUMNS(COLUMN)                                                                                         \
    COLUMN(COUNT, "jobs", N_("Jobs"), own->jobs)                                                                       \
    COLUMN(HOURS, "idle_cpu_hours", N_("Idle CPU-hours"), own->idle_seconds / HOUR)                                    \
    COLUMN(RATIO, "share", N_("Share of these idle CPUs"), own->idle_seconds / all_idle)

static Totals *find_holders(const Scope *scope, const Blame *blame, GError **error) {
    const TotalsQuery query = {{"user,project,cluster,queue"},
                               .only_cpu = true,
                               .hook = blame_run,
                               .hook_data = blame,
                               .own_size = sizeof(IdleBlame)};
    return blame->finding->blocking ? totals_scan(scope, &query, error) : totals_new(scope, &query, error);
}

Table *full_idle_holders(const FullIdle *finding, GError **error) {
    g_autoptr(Waste) waste = waste_new(finding->scope, error);
    const Blame blame = {finding, waste};
    const bool narrowed = filter_goes_beyond(finding->scope->filter, "cluster");
    g_autoptr(Totals) shown = waste ? find_holders(finding->scope, &blame, error) : NULL;
    const Scope whole = scope_with_filter(finding->scope, finding->clusters);
    g_autoptr(Totals) others_too = shown && narrowed ? find_holders(&whole, &blame, error) : NULL;
    const Totals *everyone = narrowed ? others_too : shown;
    if (!everyone)
        return NULL;
    double all_idle = 0;
    for (size_t group = 0; group < totals_count(everyone); group++)
        all_idle += ((const IdleBlame *)totals_own(everyone, (int64_t)group))->idle_seconds;
    const Grouping *grouping = totals_grouping(shown);
    Table *table = grouping_table(grouping, TABLE_COLUMNS(HOLDER_COLUMNS), TABLE_WIDTH(HOLDER_COLUMNS));
    for (size_t group = 0; group < totals_count(shown); group++) {
        const IdleBlame *own = totals_own(shown, (int64_t)group);
        if (own->jobs > 0)
            grouping_add_row(grouping, table, group, TABLE_CELLS(HOLDER_COLUMNS));
    }
    grouping_sort(grouping, table, "idle_cpu_hours");
    return table;
}
