#include "analyze/usage/own_usage.h"

#include "analyze/measure/measures.h"
#include "analyze/usage/overview.h"
#include "core/base/multimap.h"

enum { JOBS_KEPT = 10 };

#define OWN_MEASURES MEASURES_OF_EFFICIENCY ",alloc_share"

/* Everyone's rows, and where each subject's are. */
typedef struct {
    Table *table;
    GHashTable *rows; /* a multimap from the key's value, or "" without a key, to the numbers of its rows */
} SharedTable;

struct OwnUsage {
    const char *key;
    SharedTable shared[OWN_TABLE_COUNT];
};

/* Takes `table`, which may be NULL after a failure. */
static bool share(OwnUsage *usage, OwnTable kind, Table *table) {
    if (!table)
        return false;
    GHashTable *rows = multimap_new(g_str_hash, g_str_equal);
    usage->shared[kind] = (SharedTable){table, rows};
    for (size_t row = 0; row < table_row_count(table); row++) {
        const char *value = usage->key ? table_text(table, row, usage->key) : "";
        if (value)
            multimap_add(rows, value, GSIZE_TO_POINTER(row));
    }
    return true;
}

static char *keys_with(const OwnUsage *usage, const char *other) {
    if (!usage->key || g_str_equal(usage->key, other))
        return g_strdup(other);
    return g_strconcat(usage->key, *other ? "," : "", other, NULL);
}

static Table *usage_by(const OwnUsage *usage, const Totals *by_owner, const char *other) {
    g_autofree char *keys = keys_with(usage, other);
    g_autoptr(Totals) totals = totals_regroup(by_owner, keys, NULL);
    return measures_ranked(totals, *other ? OWN_MEASURES : "users," MEASURES_OF_EFFICIENCY, "alloc_cpu_hours");
}

static Table *outcome_table(const OwnUsage *usage, const Scope *scope, GError **error) {
    g_autofree char *keys = keys_with(usage, "state");
    g_autoptr(Totals) totals = totals_scan(scope, &(TotalsQuery){{.keys = keys}, .only_cpu = true}, error);
    return totals ? measures_ranked(totals, "jobs,alloc_cpu_hours,alloc_share", "alloc_cpu_hours") : NULL;
}

static Table *timeline_table(const OwnUsage *usage, const Scope *scope, GError **error) {
    g_autoptr(GArray) slices = overview_slices(scope->period, scope->zone);
    g_autoptr(Totals) totals =
        totals_scan(scope, &(TotalsQuery){{.keys = usage->key, .slices = slices}, .only_cpu = true}, error);
    return totals ? overview_timeline(totals, "from,to,alloc_cpus,busy_cpus,idle_cpus,unmeasured_cpus", error) : NULL;
}

typedef struct {
    Run run; /* its text and Extra are gone */
    double hours, cpu_efficiency, mem_efficiency;
    char *id, *name;
} KeptJob;

typedef struct {
    Period period;
    Grouping *subjects;
    GPtrArray *kept; /* for each subject, a GArray of KeptJob, the largest first */
} LargestJobs;

static void clear_job(void *data) {
    KeptJob *job = data;
    g_free(job->id);
    g_free(job->name);
}

static void keep_job(GArray *kept, const Run *run, double hours) {
    guint place = kept->len;
    while (place > 0 && g_array_index(kept, KeptJob, place - 1).hours < hours)
        place--;
    if (place == JOBS_KEPT)
        return;
    GString *id = g_string_new("");
    run_append_id(run, id);
    const RunPart whole = run_part(run, ALL_TIME);
    const ResourceUse cpu = resource_cpu_use(run, whole), memory = resource_memory_use(run, whole);
    const KeptJob job = {*run,
                         hours,
                         sums_share(cpu.used, cpu.allocated),
                         sums_share(memory.used + memory.excess, memory.allocated),
                         g_string_free(id, false),
                         g_strdup(run->name)};
    g_array_insert_val(kept, place, job);
    if (kept->len > JOBS_KEPT)
        g_array_remove_index(kept, JOBS_KEPT);
}

static void keep_largest(const Run *batch, size_t count, void *data) {
    const LargestJobs *largest = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const double hours = resource_cpu_use(run, run_part(run, largest->period)).allocated / HOUR;
        if (!(hours > 0))
            continue;
        const size_t subject = grouping_find_owner(largest->subjects, run->owner, 0);
        if (subject == largest->kept->len) {
            g_ptr_array_add(largest->kept, g_array_new(false, false, sizeof(KeptJob)));
            g_array_set_clear_func(largest->kept->pdata[subject], clear_job);
        }
        keep_job(largest->kept->pdata[subject], run, hours);
    }
}

#define OWN_JOB_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "job_id", N_("Job"), job->id)                                                                         \
    COLUMN(TEXT, "name", N_("Name"), job->name)                                                                        \
    COLUMN(TIME, "start", N_("Started"), job->run.start)                                                               \
    COLUMN(SECONDS, "elapsed_seconds", N_("Elapsed"), job->run.elapsed)                                                \
    COLUMN(COUNT, "cpus", N_("CPUs"), job->run.shape->cpus)                                                            \
    COLUMN(COUNT, "gpus", N_("GPUs"), job->run.shape->gpus > 0 ? job->run.shape->gpus : UNKNOWN)                       \
    COLUMN(RATIO, "cpu_efficiency", N_("CPU efficiency"), job->cpu_efficiency)                                         \
    COLUMN(RATIO, "mem_efficiency", N_("Memory efficiency"), job->mem_efficiency)                                      \
    COLUMN(TEXT, "state", N_("Outcome"), job->run.outcome->state_name, 0, states)

static Table *job_table(const OwnUsage *usage, const Scope *scope, GError **error) {
    g_autoptr(Grouping) subjects = grouping_new(scope, (GroupingSpec){.keys = usage->key}, NULL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    if (!scope_each_run(scope, WITH_TEXT, keep_largest, &(LargestJobs){scope->period, subjects, kept}, error))
        return NULL;
    const Label *states = keys_find(scope->keys, span_of("state"), false, NULL)->column.labels;
    Table *table = grouping_table(subjects, TABLE_COLUMNS(OWN_JOB_COLUMNS), TABLE_WIDTH(OWN_JOB_COLUMNS));
    for (guint subject = 0; subject < kept->len; subject++) {
        const GArray *jobs = kept->pdata[subject];
        for (guint i = 0; i < jobs->len; i++) {
            const KeptJob *job = &g_array_index(jobs, KeptJob, i);
            grouping_add_row(subjects, table, subject, TABLE_CELLS(OWN_JOB_COLUMNS));
        }
    }
    return table;
}

OwnUsage *own_usage_new(const Scope *scope, const char *key, Period before, bool of_users, GError **error) {
    const TotalsQuery by_owner = {{.by_owner = true}};
    g_autoptr(OwnUsage) usage = g_new0(OwnUsage, 1);
    usage->key = key;
    g_autoptr(Totals) now = totals_scan(scope, &by_owner, error);
    if (!now)
        return NULL;
    share(usage, OWN_NOW, usage_by(usage, now, ""));
    share(usage, OWN_USERS, usage_by(usage, now, "user"));
    share(usage, OWN_PROJECTS, usage_by(usage, now, "project"));
    share(usage, OWN_QUEUES, usage_by(usage, now, "queue"));
    if (before.to > before.from) {
        const Scope earlier = scope_with_period(scope, before);
        g_autoptr(Totals) then = totals_scan(&earlier, &by_owner, error);
        if (!then)
            return NULL;
        share(usage, OWN_BEFORE, usage_by(usage, then, ""));
    }
    if (!share(usage, OWN_OUTCOMES, outcome_table(usage, scope, error)))
        return NULL;
    const bool gathered = of_users ? share(usage, OWN_JOBS, job_table(usage, scope, error))
                                   : share(usage, OWN_TIMELINE, timeline_table(usage, scope, error));
    return gathered ? g_steal_pointer(&usage) : NULL;
}

void own_usage_free(OwnUsage *usage) {
    if (!usage)
        return;
    for (SharedTable *shared = usage->shared; shared < usage->shared + OWN_TABLE_COUNT; shared++) {
        g_clear_pointer(&shared->rows, g_hash_table_unref);
        table_free(shared->table);
    }
    g_free(usage);
}

/* Makes the shares of all into shares of these rows. */
static void share_within(Table *own) {
    double whole = 0;
    for (size_t row = 0; row < table_row_count(own); row++)
        whole += fmax(table_real(own, row, "alloc_cpu_hours"), 0);
    for (size_t row = 0; row < table_row_count(own); row++)
        table_set_real(own, row, "alloc_share", sums_share(table_real(own, row, "alloc_cpu_hours"), whole));
}

Table *own_usage_table(const OwnUsage *usage, OwnTable kind, const char *value) {
    const Table *all = usage->shared[kind].table;
    if (!all)
        return NULL;
    const GPtrArray *rows = g_hash_table_lookup(usage->shared[kind].rows, usage->key ? value : "");
    Table *own = table_new_like(all);
    for (guint i = 0; rows && i < rows->len; i++)
        table_add(own, table_row(all, GPOINTER_TO_SIZE(rows->pdata[i])));
    if (table_has_column(own, "alloc_share"))
        share_within(own);
    return own;
}
