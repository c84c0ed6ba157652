#include "analyze/waiting/percentiles.h"

#include "analyze/measure/grouping.h"
#include "core/base/sort.h"

enum { CPU_SIZES = 6, SIZES = CPU_SIZES + 3 };

static const Label GPU_SIZES[] = {
    {"1 GPU", N_("1 GPU")},
    {"2-4 GPUs", N_("2-4 GPUs")},
    {"over 4 GPUs", N_("Over 4 GPUs")},
    {NULL},
};

typedef struct {
    Period period;
    Grouping *grouping;
    bool by_size;
    GPtrArray *waits; /* by group and size: a GArray of uint32_t, or NULL */
} Percentiles;

static uint64_t size_of(const Run *run) {
    const int64_t gpus = run->shape->gpus;
    if (gpus <= 0)
        return key_size_of(run);
    return (uint64_t)CPU_SIZES + (gpus > 1) + (gpus > 4);
}

static void add_runs(const Run *batch, size_t count, void *data) {
    const Percentiles *percentiles = data;
    for (const Run *run = batch; run < batch + count; run++) {
        if (run->queued == UNKNOWN || !period_holds(percentiles->period, run->start) ||
            (run->outcome->flags & RUN_AFTER_RESIZE))
            continue;
        const size_t slice = slices_find(grouping_slices(percentiles->grouping), run->start);
        const size_t group = grouping_find(percentiles->grouping, &(Observation){run}, slice);
        if (group * SIZES >= percentiles->waits->len)
            g_ptr_array_set_size(percentiles->waits, (int)(group + 1) * SIZES);
        void **waits = &percentiles->waits->pdata[group * SIZES + (percentiles->by_size ? size_of(run) : 0)];
        if (!*waits)
            *waits = g_array_new(false, false, sizeof(uint32_t));
        g_array_append_vals(*waits, &(uint32_t){(uint32_t)(run_wait(run).to - run->queued)}, 1);
    }
}

static void free_waits(void *waits) {
    if (waits)
        g_array_unref(waits);
}

/* Interpolated between the two nearest ranks, as a spreadsheet's PERCENTILE is. */
static int64_t percentile(const GArray *waits, double fraction) {
    const uint32_t *seconds = &g_array_index(waits, uint32_t, 0);
    const double rank = fraction * (waits->len - 1);
    const size_t below = (size_t)rank;
    const double low = sort_select(seconds, waits->len, below);
    const double high = sort_select(seconds, waits->len, MIN(below + 1, waits->len - 1));
    return llround(low + (high - low) * (rank - (double)below));
}

/* The words of the key `size`, then those for GPUs. */
static const Label *size_labels(void) {
    static Label labels[CPU_SIZES + G_N_ELEMENTS(GPU_SIZES)];
    static gsize filled;
    if (g_once_init_enter(&filled)) {
        memcpy(mempcpy(labels, key_sizes, CPU_SIZES * sizeof *labels), GPU_SIZES, sizeof GPU_SIZES);
        g_once_init_leave(&filled, 1);
    }
    return labels;
}

#define PERCENTILE_COLUMNS(COLUMN)                                                                                     \
    COLUMN(TEXT, "size", N_("Job size"), sizes[i % SIZES].word, 0, sizes)                                              \
    COLUMN(COUNT, "jobs", N_("Jobs"), waits->len)                                                                      \
    COLUMN(SECONDS, "median_wait_seconds", N_("Median wait"), percentile(waits, 0.5))                                  \
    COLUMN(SECONDS, "p95_wait_seconds", N_("95th percentile"), percentile(waits, 0.95))

static Table *percentiles_table(const Scope *scope, const char *by, bool by_size, GError **error) {
    g_autoptr(Grouping) grouping = grouping_new(scope, (GroupingSpec){by}, error);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(free_waits);
    if (!grouping || !scope_each_run(scope, grouping_detail(grouping), add_runs,
                                     &(Percentiles){scope->period, grouping, by_size, found}, error))
        return NULL;

    const Label *sizes = size_labels();
    const size_t skipped = !by_size;
    Table *table = grouping_table(grouping, TABLE_COLUMNS(PERCENTILE_COLUMNS) + skipped,
                                  TABLE_WIDTH(PERCENTILE_COLUMNS) - skipped);
    for (guint i = 0; i < found->len; i++) {
        const GArray *waits = found->pdata[i];
        if (waits)
            grouping_add_row(grouping, table, i / SIZES, TABLE_CELLS(PERCENTILE_COLUMNS) + skipped);
    }
    grouping_sort_by_name(grouping, table);
    grouping_sort_by_time(grouping, table);
    return table;
}

Table *percentiles_by(const Scope *scope, const char *keys, GError **error) {
    return percentiles_table(scope, keys, false, error);
}

Table *percentiles_view(const Scope *scope, GError **error) {
    return percentiles_table(scope, "cluster,queue", true, error);
}
