#include "analyze/waiting/story.h"

#include "analyze/measure/sums.h"
#include "analyze/schedule/jobs.h"
#include "analyze/waiting/parts.h"

/* Runs with one id are of different jobs if so long lies between them. */
#define ID_USED_AGAIN DAY

/* The model sees this much on each side of the wait, since a steady peak takes time to show. */
#define SEEN_AROUND (12 * HOUR)

static void keep_runs(const Run *batch, size_t count, void *data) {
    const JobStory *story = data;
    for (const Run *run = batch; run < batch + count; run++) {
        Run copy = *run;
        copy.name = arena_text(story->text, run->name);
        copy.hosts = arena_text(story->text, run->hosts);
        copy.extra = extra_copy(run->extra, story->text);
        g_array_append_val(story->runs, copy);
    }
}

static const Run *run_at(const JobStory *story, size_t index) {
    return &g_array_index(story->runs, Run, index);
}

static int by_time_queued(const void *first, const void *second) {
    const Run *a = first, *b = second;
    return COMPARE(a->queued, b->queued);
}

/* Returns whether there was an earlier one. */
static bool keep_latest_job(JobStory *story) {
    g_array_sort(story->runs, by_time_queued);
    guint first = 0;
    Time end = run_at(story, 0)->end;
    for (guint i = 1; i < story->runs->len; i++) {
        const Run *run = run_at(story, i);
        if (run->queued > end + ID_USED_AGAIN || g_strcmp0(run->owner->user, run_at(story, first)->owner->user) != 0)
            first = i;
        end = MAX(end, run->end);
    }
    g_array_remove_range(story->runs, 0, first);
    if (end != UNKNOWN)
        story->scope.period = (Period){run_at(story, 0)->queued, end + 1};
    return first > 0;
}

typedef struct {
    WaitPart part; /* its period runs from the first second that it held to the last */
    double seconds;
} StoryCause;

typedef struct {
    Time from; /* waits that began earlier are another job's */
    GArray *causes;
    GStringChunk *reasons;
} CauseList;

static void add_parts(const Run *run, const WaitPart *parts, size_t count, void *data) {
    const CauseList *list = data;
    for (const WaitPart *part = parts; run->queued >= list->from && part < parts + count; part++) {
        WaitPart own = *part;
        own.reason = part->reason ? g_string_chunk_insert_const(list->reasons, part->reason) : NULL;
        guint i = 0;
        while (i < list->causes->len && !parts_are_alike(&g_array_index(list->causes, StoryCause, i).part, &own))
            i++;
        if (i == list->causes->len)
            g_array_append_val(list->causes, ((StoryCause){own}));
        StoryCause *cause = &g_array_index(list->causes, StoryCause, i);
        cause->part.period =
            (Period){MIN(cause->part.period.from, own.period.from), MAX(cause->part.period.to, own.period.to)};
        cause->seconds += (double)(run_job_count(run) * (own.period.to - own.period.from));
    }
}

#define WAIT_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TIME, "from", N_("From"), cause->part.period.from)                                                          \
    COLUMN(TIME, "to", N_("To"), cause->part.period.to, COLUMN_DETAIL)                                                 \
    COLUMN(SECONDS, "wait_seconds", N_("Waited"), (int64_t)cause->seconds / tasks)                                     \
    COLUMN(TEXT, "category", N_("Why"), wait_titles[cause->part.category].word, 0, wait_titles)                        \
    COLUMN(TEXT, "evidence", N_("Evidence"), evidence_titles[cause->part.evidence].word, 0, evidence_titles)           \
    COLUMN(TEXT, "resource", N_("Resource"), cause->part.resource, COLUMN_DETAIL)                                      \
    COLUMN(TEXT, "reason", N_("Reason"), cause->part.reason)

static bool add_waits(JobStory *story, int64_t tasks, bool infer, GError **error) {
    story->waits = TABLE_NEW(WAIT_COLUMNS);
    const Time from = run_at(story, 0)->queued;
    Time to = from;
    for (guint i = 0; i < story->runs->len; i++)
        to = MAX(to, run_wait(run_at(story, i)).to);
    if (to <= from)
        return true;
    g_autoptr(GArray) causes = g_array_new(false, false, sizeof(StoryCause));
    g_autoptr(GStringChunk) reasons = g_string_chunk_new(256);
    const Scope around = scope_with_period(&story->scope, (Period){MAX(from - SEEN_AROUND, 0), to + SEEN_AROUND});
    if (!waits_each(&around, infer, WITHOUT_TEXT, add_parts, &(CauseList){from, causes, reasons}, error))
        return false;
    for (guint i = 0; i < causes->len; i++) {
        const StoryCause *cause = &g_array_index(causes, StoryCause, i);
        TABLE_ADD(story->waits, WAIT_COLUMNS);
    }
    table_sort(story->waits, "from", SMALLEST_FIRST);
    return true;
}

/* The jobs of its queue that were ready and waiting when it became ready, and started before it. */
typedef struct {
    const Run *own;
    Time ready;
    int64_t jobs;
    double cpu_hours;
} JobsAhead;

static void count_ahead(const Run *batch, size_t count, void *data) {
    JobsAhead *ahead = data;
    const Owner *own = ahead->own->owner;
    for (const Run *run = batch; run < batch + count; run++) {
        if (run->start <= ahead->ready || run->start >= run_left_queue(ahead->own) ||
            run->owner->cluster != own->cluster || g_strcmp0(run->owner->queue, own->queue) != 0 ||
            model_ready_time(run) > ahead->ready)
            continue;
        ahead->jobs++;
        ahead->cpu_hours += (double)MAX(run->shape->cpus, 0) * (double)run->elapsed / HOUR;
    }
}

typedef struct {
    const char *resource;
    ResourceSums sums;
    double seconds, measured_seconds; /* for which it was held, and for which its use was measured */
    Basis basis;
} StoryResource;

typedef struct {
    GArray *resources;
    double seconds; /* of the run in hand */
} ResourceList;

static void add_use(const char *resource, ResourceUse use, void *data) {
    const ResourceList *list = data;
    guint i = 0;
    while (i < list->resources->len && g_array_index(list->resources, StoryResource, i).resource != resource)
        i++;
    if (i == list->resources->len)
        g_array_append_val(list->resources, ((StoryResource){resource}));
    StoryResource *known = &g_array_index(list->resources, StoryResource, i);
    /* Only CPU time holds what was used beyond the allocation already. */
    if (use.basis != BASIS_TOTAL && use.excess > 0)
        use.used += use.excess;
    sums_add_use(&known->sums, use);
    known->seconds += isnan(use.allocated) ? 0 : list->seconds;
    known->measured_seconds += isnan(use.allocated + use.used) ? 0 : list->seconds;
    known->basis = MAX(known->basis, use.basis);
}

static const Label RESOURCES[] = {
    {"cpu", N_("CPUs")}, {"mem_gib", N_("Memory (GiB)")}, {"gpu", N_("GPUs")}, {"time", N_("Time (h)")}, {NULL}};
static const Label BASES[] = {[BASIS_TOTAL] = {"total", N_("on average")},
                              [BASIS_MEAN] = {"mean", N_("on average")},
                              [BASIS_PEAK] = {"peak", N_("at the peak")},
                              {NULL}};

#define RESOURCE_COLUMNS(COLUMN)                                                                                       \
    COLUMN(TEXT, "resource", N_("Resource"), resource, 0, RESOURCES)                                                   \
    COLUMN(NUMBER, "allocated", N_("Requested"), allocated)                                                            \
    COLUMN(NUMBER, "used", N_("Used"), used)                                                                           \
    COLUMN(RATIO, "efficiency", N_("Efficiency"), efficiency)                                                          \
    COLUMN(TEXT, "basis", N_("Measured"), basis, 0, BASES)

static void add_resource_row(Table *table, const char *resource, double allocated, double used, double efficiency,
                             const char *basis) {
    TABLE_ADD(table, RESOURCE_COLUMNS);
}

static Table *resources_table(const JobStory *story) {
    g_autoptr(ResourceSet) set = resource_set_new(NULL, NULL);
    g_autoptr(GArray) resources = g_array_new(false, false, sizeof(StoryResource));
    bool ran = false;
    for (guint i = 0; i < story->runs->len; i++)
        ran |= run_at(story, i)->elapsed > 0;
    double limits = 0, limited = 0, elapsed = 0, runs = 0;
    for (guint i = 0; i < story->runs->len; i++) {
        Run run = *run_at(story, i);
        if (ran && run.elapsed == 0)
            continue;
        /* What a job that has not run asks for is what it would hold in its first second. */
        const RunPart part = ran ? run_part(&run, ALL_TIME) : (RunPart){0, MICROS, 1};
        if (!ran)
            run.cpu_micros = run.mem_used = UNKNOWN;
        resource_set_each(set, &run, part, add_use, &(ResourceList){resources, (double)part.micros / MICROS});
        runs++;
        elapsed += (double)run.elapsed;
        limited += run.shape->time_limit > 0;
        limits += (double)MAX(run.shape->time_limit, 0);
    }
    Table *table = TABLE_NEW(RESOURCE_COLUMNS);
    for (guint i = 0; i < resources->len; i++) {
        const StoryResource *held = &g_array_index(resources, StoryResource, i);
        add_resource_row(table, held->resource, sums_share(held->sums.allocated, held->seconds),
                         sums_share(held->sums.used, held->measured_seconds), sums_efficiency(&held->sums),
                         held->measured_seconds > 0 ? BASES[held->basis].word : NULL);
    }
    const double limit = sums_share(limits, limited) / HOUR, used = ran ? elapsed / runs / HOUR : NAN;
    add_resource_row(table, "time", limit, used, used / limit, NULL);
    return table;
}

#define ENDING_COLUMNS(COLUMN)                                                                                         \
    COLUMN(TEXT, "state", N_("State"), outcome->state_name)                                                            \
    COLUMN(COUNT, "exit_code", N_("Exit code"), run_is_open(example) ? UNKNOWN : outcome->exit_code)                   \
    COLUMN(COUNT, "runs", N_("Runs"), runs)

static Table *endings_table(const JobStory *story) {
    Table *table = TABLE_NEW(ENDING_COLUMNS);
    g_autofree bool *counted = g_new0(bool, story->runs->len);
    for (guint first = 0; first < story->runs->len; first++) {
        const Run *example = run_at(story, first);
        const Outcome *outcome = example->outcome;
        int64_t runs = 0;
        if (counted[first])
            continue;
        for (guint i = first; i < story->runs->len; i++) {
            const Outcome *other = run_at(story, i)->outcome;
            if (g_strcmp0(other->state_name, outcome->state_name) != 0 || other->exit_code != outcome->exit_code)
                continue;
            counted[i] = true;
            runs += run_job_count(run_at(story, i));
        }
        TABLE_ADD(table, ENDING_COLUMNS);
    }
    table_sort(table, "runs", LARGEST_FIRST);
    return table;
}

/* Over all its runs. */
typedef struct {
    int64_t tasks, waited, elapsed;
    Time start, end;
    bool open;
} StorySums;

static StorySums sum_runs(const JobStory *story) {
    StorySums sums = {.start = UNKNOWN, .end = UNKNOWN};
    g_autoptr(GHashTable) tasks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < story->runs->len; i++) {
        const Run *run = run_at(story, i);
        if (run->task == TASK_RANGE || g_hash_table_add(tasks, GINT_TO_POINTER(run->task)))
            sums.tasks += run_job_count(run);
        sums.waited += run_job_count(run) * (run_wait(run).to - run_wait(run).from);
        sums.elapsed += run->elapsed;
        if (run->start != UNKNOWN && (sums.start == UNKNOWN || run->start < sums.start))
            sums.start = run->start;
        sums.end = MAX(sums.end, run->end);
        sums.open |= run_is_open(run);
    }
    sums.tasks = MAX(sums.tasks, 1);
    return sums;
}

#define STORY_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "job_id", N_("Job"), id)                                                                              \
    COLUMN(TEXT, "cluster", N_("Cluster"), last->owner->cluster->name)                                                 \
    COLUMN(TEXT, "name", N_("Name"), last->name)                                                                       \
    COLUMN(TEXT, "user", N_("User"), last->owner->user)                                                                \
    COLUMN(TEXT, "project", N_("Project"), last->owner->project)                                                       \
    COLUMN(TEXT, "queue", N_("Queue"), last->owner->queue)                                                             \
    COLUMN(TEXT, "hosts", N_("Nodes"), story->runs->len == 1 ? last->hosts : NULL)                                     \
    COLUMN(COUNT, "tasks", N_("Tasks"), sums.tasks)                                                                    \
    COLUMN(TEXT, "state", N_("State"), sums.tasks == 1 ? last->outcome->state_name : NULL)                             \
    COLUMN(TIME, "submit", N_("Submitted"), first->submit)                                                             \
    COLUMN(TIME, "start", N_("Started"), sums.start)                                                                   \
    COLUMN(TIME, "end", N_("Ended"), sums.open ? UNKNOWN : sums.end)                                                   \
    COLUMN(SECONDS, "wait_seconds", N_("Waited"), first->queued == UNKNOWN ? UNKNOWN : sums.waited / sums.tasks)       \
    COLUMN(SECONDS, "elapsed_seconds", N_("Elapsed"), sums.elapsed / sums.tasks)                                       \
    COLUMN(COUNT, "jobs_ahead", N_("Jobs ahead"), ahead.jobs)                                                          \
    COLUMN(HOURS, "cpu_hours_ahead", N_("CPU-hours ahead"), ahead.cpu_hours)

static bool check_runs(const JobStory *story, const char *id, GError **error) {
    if (story->runs->len == 0)
        return fail(error, "there is no job %s%s", id, story->scope.period_given ? " in this period" : "");
    for (guint i = 1; i < story->runs->len; i++)
        if (run_at(story, i)->owner->cluster != run_at(story, 0)->owner->cluster)
            return fail_usage(error, "%s and %s each have a job %s; choose one with --cluster",
                              run_at(story, 0)->owner->cluster->name, run_at(story, i)->owner->cluster->name, id);
    return true;
}

JobStory *story_new(const Scope *scope, const char *id, bool whole_cluster, GError **error) {
    g_autoptr(JobStory) story = g_new(JobStory, 1);
    *story = (JobStory){*scope, g_array_new(false, false, sizeof(Run)), arena_new()};
    const Scope any_time = scope_with_period(scope, scope->period_given ? scope->period : ALL_TIME);
    if (!scope_each_run(&any_time, WITH_TEXT, keep_runs, story, error) || !check_runs(story, id, error))
        return NULL;
    const bool used_again = keep_latest_job(story);
    const Run *first = run_at(story, 0), *last = run_at(story, story->runs->len - 1);
    const StorySums sums = sum_runs(story);
    JobsAhead ahead = {first, UNKNOWN, UNKNOWN, NAN};
    if (whole_cluster && first->queued != UNKNOWN) {
        ahead = (JobsAhead){first, model_ready_time(first)};
        if (!runs_each(scope->runs, (Period){ahead.ready, ahead.ready + 1}, WITHOUT_TEXT, count_ahead, &ahead, error))
            return NULL;
    }
    story->job = TABLE_NEW(STORY_COLUMNS);
    TABLE_ADD(story->job, STORY_COLUMNS);
    if (used_again)
        table_note(story->job, N_("An earlier job had this id too. Give its period, such as --month, to see it."));
    story->resources = resources_table(story);
    story->endings = endings_table(story);
    return add_waits(story, sums.tasks, whole_cluster, error) ? g_steal_pointer(&story) : NULL;
}

void story_free(JobStory *story) {
    if (!story)
        return;
    g_array_unref(story->runs);
    arena_free(story->text);
    table_free(story->job);
    table_free(story->waits);
    table_free(story->resources);
    table_free(story->endings);
    g_free(story);
}
