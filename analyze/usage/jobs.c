#include "analyze/usage/jobs.h"

#include "analyze/measure/sums.h"
#include "core/money/decimal.h"
#include "core/run/holding.h"
#include "sql/runs/run_piles.h"

enum { PAGE_ROWS = 2000 };

#define JOB_COLUMNS(COLUMN)                                                                                            \
    COLUMN(TEXT, "cluster", N_("Cluster"), owner->cluster->name)                                                       \
    COLUMN(TEXT, "job_id", N_("Job"), listing->id->str)                                                                \
    COLUMN(TEXT, "name", N_("Name"), run->name)                                                                        \
    COLUMN(TEXT, "user", N_("User"), owner->user)                                                                      \
    COLUMN(TEXT, "project", N_("Project"), owner->project)                                                             \
    COLUMN(TEXT, "queue", N_("Queue"), owner->queue)                                                                   \
    COLUMN(TEXT, "state", N_("State"), run->outcome->state_name)                                                       \
    COLUMN(TIME, "submit", N_("Submitted"), run->submit, COLUMN_DETAIL)                                                \
    COLUMN(TIME, "start", N_("Started"), run->start)                                                                   \
    COLUMN(TIME, "end", N_("Ended"), run_is_open(run) ? UNKNOWN : run->end, COLUMN_DETAIL)                             \
    COLUMN(SECONDS, "wait_seconds", N_("Waited"), wait.from == UNKNOWN ? UNKNOWN : wait.to - wait.from)                \
    COLUMN(COUNT, "cpus", N_("CPUs"), shape->cpus)                                                                     \
    COLUMN(COUNT, "gpus", N_("GPUs"), shape->gpus)                                                                     \
    COLUMN(SECONDS, "elapsed_seconds", N_("Elapsed"), run->elapsed)                                                    \
    COLUMN(NUMBER, "cpu_seconds", N_("CPU seconds"), cpu.used, COLUMN_DETAIL)                                          \
    COLUMN(RATIO, "cpu_efficiency", N_("CPU efficiency"), sums_share(cpu.used, cpu.allocated))                         \
    COLUMN(BYTES, "mem_allocated_bytes", N_("Memory allocated"), shape->mem_bytes)                                     \
    COLUMN(BYTES, "mem_used_bytes", N_("Memory used"), run->mem_used, COLUMN_DETAIL)                                   \
    COLUMN(RATIO, "mem_efficiency", N_("Memory efficiency"),                                                           \
           mem_known ? (double)run->mem_used / (double)shape->mem_bytes : NAN)                                         \
    COLUMN(HOURS, "mem_gib_hours", N_("GiB-hours"),                                                                    \
           shape->mem_bytes == UNKNOWN ? NAN : resource_memory_use(run, whole).allocated / HOUR, COLUMN_DETAIL)        \
    COLUMN(TEXT, "qos", N_("QOS"), owner->qos, COLUMN_DETAIL)                                                          \
    COLUMN(SECONDS, "time_limit_seconds", N_("Time limit"), shape->time_limit, COLUMN_DETAIL)                          \
    COLUMN(RATIO, "share_in_period", N_("Share in the period"),                                                        \
           run_started(run) ? run_part(run, listing->scope->period).fraction : NAN, COLUMN_DETAIL)                     \
    COLUMN(HOURS, "gpu_hours", N_("GPU hours"), gpu.allocated / HOUR, COLUMN_DETAIL)                                   \
    COLUMN(RATIO, "gpu_efficiency", N_("GPU efficiency"), sums_share(gpu.used, gpu.allocated), COLUMN_DETAIL)          \
    COLUMN(TEXT, "gpu_basis", N_("Basis"), isnan(gpu.used) ? NULL : resource_bases[gpu.basis].word, COLUMN_DETAIL)     \
    COLUMN(BYTES, "gpu_mem_peak_bytes", N_("Peak GPU memory"), gpu.card_used > 0 ? llround(gpu.card_used) : UNKNOWN,   \
           COLUMN_DETAIL)                                                                                              \
    COLUMN(TEXT, "resources", N_("Other resources"), describe_holdings(listing->held, shape), COLUMN_DETAIL)

typedef struct {
    const Scope *scope;
    Table *page;
    GString *id, *held; /* scratch */
    size_t rows_before;
    bool mem_assumed;
    JobsPageVisitor *visit;
    void *data;
} JobList;

/* "gpu:a100=2,license:matlab=1", each at its peak; NULL if there is nothing. */
static const char *describe_holdings(GString *text, const Shape *shape) {
    g_string_truncate(text, 0);
    for (uint32_t i = 0; i < shape->holding_count; i++) {
        const Holding *holding = &shape->holdings[i];
        if (!holding->resource)
            continue;
        g_string_append(g_string_append(text, text->len ? "," : ""), holding->resource);
        g_string_append_c(text, '=');
        if (holding->peak == UNKNOWN)
            g_string_append_c(text, '?');
        else
            g_string_append(text, decimal_format(holding->peak * (DECIMAL_ONE / 1000), 0).text);
    }
    return text->len ? text->str : NULL;
}

static void add_row(JobList *listing, const Run *run) {
    const Owner *owner = run->owner;
    const Shape *shape = run->shape;
    const RunPart whole = run_part(run, ALL_TIME);
    const ResourceUse cpu = resource_cpu_use(run, whole), gpu = resource_gpu_use(run, whole);
    const Period wait = run_wait(run);
    const bool mem_known = shape->mem_bytes > 0 && run->mem_used != UNKNOWN && !run_is_open(run);
    run_append_id(run, g_string_truncate(listing->id, 0));
    TABLE_ADD(listing->page, JOB_COLUMNS);
    listing->mem_assumed |= shape->mem_assumed;
}

static void list_runs(const Run *batch, size_t count, void *data) {
    JobList *listing = data;
    for (size_t i = 0; i < count; i++) {
        if (table_row_count(listing->page) == PAGE_ROWS) {
            listing->visit(listing->page, listing->rows_before, false, listing->data);
            listing->rows_before += PAGE_ROWS;
            table_clear(listing->page);
        }
        add_row(listing, &batch[i]);
    }
}

/* The largest runs are found in passes, so that memory does not grow with the period. */
enum { PASS_RUNS = 1 << 17 };

typedef struct {
    double size;     /* allocated CPU-seconds */
    uint64_t serial; /* its place in the scan, which orders runs of one size */
} RunRank;

typedef struct {
    RunRank rank;
    Run run;
} RankedRun;

typedef struct {
    GArray *runs; /* of RankedRun */
    Arena *text;
    RunRank after, before; /* this pass keeps what lies between them */
    uint64_t serial;
} LargestRuns;

static int by_rank(const void *first, const void *second) {
    const RunRank *a = first, *b = second;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->serial, b->serial);
}

static void own_text(Run *run, Arena *text) {
    run->name = arena_text(text, run->name);
    run->extra = extra_copy(run->extra, text);
    run->hosts = NULL;
}

/* Sorts what is kept, and leaves all beyond PASS_RUNS to a later pass. */
static void keep_largest(LargestRuns *largest) {
    g_array_sort(largest->runs, by_rank);
    if (largest->runs->len <= PASS_RUNS)
        return;
    largest->before = g_array_index(largest->runs, RankedRun, PASS_RUNS).rank;
    g_array_set_size(largest->runs, PASS_RUNS);
    Arena *old = largest->text;
    largest->text = arena_new();
    for (guint i = 0; i < PASS_RUNS; i++)
        own_text(&g_array_index(largest->runs, RankedRun, i).run, largest->text);
    arena_free(old);
}

static void keep_runs(const Run *batch, size_t count, void *data) {
    LargestRuns *largest = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const double size = fmax(resource_cpu_use(run, run_part(run, ALL_TIME)).allocated, 0);
        RankedRun ranked = {{size, largest->serial++}, *run};
        if (by_rank(&ranked.rank, &largest->after) <= 0 || by_rank(&ranked.rank, &largest->before) >= 0)
            continue;
        own_text(&ranked.run, largest->text);
        g_array_append_val(largest->runs, ranked);
        if (largest->runs->len == 2 * PASS_RUNS - 1)
            keep_largest(largest);
    }
}

static bool list_largest_first(JobList *listing, int64_t most, GError **error) {
    const Scope *scope = listing->scope;
    const bool in_one_pass = most <= PASS_RUNS;
    g_autoptr(RunPiles) pile = in_one_pass ? NULL : run_piles_new(NULL, 1);
    if (pile && !(scope_each_run(scope, WITH_TEXT, run_piles_add, pile, error) && run_piles_close(pile, error)))
        return false;
    const RunRank below_all = {-1};
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(RankedRun));
    for (RunRank after = {INFINITY};; after = g_array_index(runs, RankedRun, runs->len - 1).rank) {
        LargestRuns largest = {g_array_set_size(runs, 0), arena_new(), after, below_all};
        const bool read = pile ? run_piles_each(pile, 0, scope->period, WITH_TEXT, NULL, keep_runs, &largest, error)
                               : scope_each_run(scope, WITH_TEXT, keep_runs, &largest, error);
        keep_largest(&largest);
        for (guint i = 0; read && i < runs->len; i++)
            list_runs(&g_array_index(runs, RankedRun, i).run, 1, listing);
        arena_free(largest.text);
        if (!read || in_one_pass || by_rank(&largest.before, &below_all) == 0)
            return read;
    }
}

bool jobs_each_page(const Scope *scope, JobsOrder order, int64_t most, JobsPageVisitor *visit, void *data,
                    GError **error) {
    g_autoptr(Table) page = TABLE_NEW(JOB_COLUMNS);
    g_autoptr(GString) id = g_string_new(""), held = g_string_new("");
    JobList listing = {scope, page, id, held, .visit = visit, .data = data};
    const bool listed = order == JOBS_BY_ID ? scope_each_run(scope, WITH_TEXT, list_runs, &listing, error)
                                            : list_largest_first(&listing, most, error);
    if (!listed)
        return false;
    if (listing.mem_assumed)
        table_note(page, "Allocated memory rests on an assumed LSF unit or scope; the settings can state them.");
    visit(page, listing.rows_before, true, data);
    return true;
}
