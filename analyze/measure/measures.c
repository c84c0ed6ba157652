#include "analyze/measure/measures.h"

#include "core/money/decimal.h"
#include "core/site/gpu_cards.h"

/* What a measure is worked out from. */
typedef struct {
    const Sums *sums, *whole; /* of the group, and of all groups */
    const ResourceSums *of;   /* the group's resource, or else its CPUs */
    Period period;            /* its slice of time */
    int64_t users;
    const Settings *settings;
    const char *resource; /* with that key; else NULL */
    NumberText *amount;   /* room for the text of one cell */
} MeasuredGroup;

static double measured_hours(const MeasuredGroup *group, double seconds) {
    return sums_hours(seconds, group->of->measured_runs);
}

static double unmeasured_hours(const ResourceSums *of) {
    return sums_hours(fmax(of->allocated - of->measured, 0), of->counted_runs);
}

static double mean(const MeasuredGroup *group, double seconds) {
    return sums_share(seconds, (double)(group->period.to - group->period.from));
}

static double mean_measured(const MeasuredGroup *group, double seconds) {
    return sums_mean_measured(group->sums, seconds, group->period);
}

static Time if_dated(const MeasuredGroup *group, Time time) {
    return group->period.to > group->period.from ? time : UNKNOWN;
}

/* A sum that holds one peak is a peak. */
static const char *basis(const ResourceSums *of) {
    if (of->peak_runs > 0)
        return resource_bases[BASIS_PEAK].word;
    if (of->mean_runs > 0)
        return resource_bases[BASIS_MEAN].word;
    return of->measured_runs > 0 ? resource_bases[BASIS_TOTAL].word : NULL;
}

static const char *money(const MeasuredGroup *group, double amount, double runs) {
    if (group->of->priced_parts == 0 || runs == 0)
        return NULL;
    *group->amount = decimal_format_estimate(amount, group->settings);
    return group->amount->text;
}

static int64_t whole_bytes(double bytes) {
    return isnan(bytes) ? UNKNOWN : llround(bytes);
}

static double card_used(const MeasuredGroup *group) {
    return sums_share(group->sums->cards.used, group->sums->cards.seconds);
}

/* As recorded, or else as the site's settings or the type's name have it. */
static double card_size(const MeasuredGroup *group) {
    const CardSums *cards = &group->sums->cards;
    Span type = span_of(group->resource ? group->resource : "");
    if (!span_take(&type, "gpu:"))
        return cards->sized_seconds < cards->seconds * (1 - 1e-9) ? NAN : sums_share(cards->size, cards->sized_seconds);
    if (cards->sized_seconds > 0)
        return cards->size / cards->sized_seconds;
    const int64_t stated = gpu_card_bytes(group->settings, type.at);
    return stated == UNKNOWN ? NAN : (double)stated;
}

/* Type, name, title, the value for the MeasuredGroup `g`, and any flags and labels. */
#define MEASURES(MEASURE)                                                                                              \
    MEASURE(TIME, from, N_("From"), if_dated(g, g->period.from))                                                       \
    MEASURE(TIME, to, N_("To"), if_dated(g, g->period.to))                                                             \
    MEASURE(COUNT, users, N_("Users"), g->users)                                                                       \
    MEASURE(COUNT, jobs, N_("Jobs"), (int64_t)g->sums->jobs)                                                           \
    MEASURE(RATIO, job_share, N_("Share of jobs"), sums_share(g->sums->jobs, g->whole->jobs))                          \
    MEASURE(COUNT, failed_jobs, N_("Failed jobs"), (int64_t)g->sums->failed_jobs)                                      \
    MEASURE(RATIO, failed_share, N_("Share of CPU time"), sums_share(g->sums->failed_cpu, g->of->allocated))           \
    MEASURE(RATIO, time_limit_use, N_("Time limit used"), sums_share(g->sums->limited, g->sums->limit))                \
    MEASURE(HOURS, wait_hours, N_("Hours waited"), g->sums->waited / HOUR)                                             \
    MEASURE(HOURS, alloc_hours, N_("Allocated hours"), sums_allocated_hours(g->of))                                    \
    MEASURE(HOURS, used_hours, N_("Used hours"), measured_hours(g, g->of->used))                                       \
    MEASURE(HOURS, idle_hours, N_("Idle hours"), measured_hours(g, g->of->idle))                                       \
    MEASURE(HOURS, excess_hours, N_("Excess hours"), measured_hours(g, g->of->excess))                                 \
    MEASURE(HOURS, unmeasured_hours, N_("Not measured"), unmeasured_hours(g->of))                                      \
    MEASURE(RATIO, efficiency, N_("Efficiency"), sums_efficiency(g->of))                                               \
    MEASURE(RATIO, measured_share, N_("Measured share"), sums_measured_share(g->of))                                   \
    MEASURE(TEXT, basis, N_("Basis"), basis(g->of), 0, resource_bases)                                                 \
    MEASURE(DECIMAL, amount, N_("At list price"), money(g, g->of->amount, g->of->counted_runs))                        \
    MEASURE(DECIMAL, idle_amount, N_("Idle at list price"), money(g, g->of->idle_amount, g->of->measured_runs))        \
    MEASURE(BYTES, gpu_mem_peak_bytes, N_("Peak GPU memory"), whole_bytes(card_used(g)), COLUMN_DETAIL)                \
    MEASURE(BYTES, gpu_mem_size_bytes, N_("Memory of one GPU"), whole_bytes(card_size(g)), COLUMN_DETAIL)              \
    MEASURE(RATIO, gpu_mem_share, N_("Of the GPU's memory"), card_used(g) / card_size(g), COLUMN_DETAIL)               \
    MEASURE(HOURS, alloc_cpu_hours, N_("Allocated CPU-hours"), sums_allocated_hours(g->of))                            \
    MEASURE(HOURS, used_cpu_hours, N_("Used CPU-hours"), measured_hours(g, g->of->used))                               \
    MEASURE(HOURS, idle_cpu_hours, N_("Idle CPU-hours"), measured_hours(g, g->of->idle))                               \
    MEASURE(HOURS, attributable_idle_cpu_hours, N_("Avoidable idle CPU-hours"), measured_hours(g, g->of->avoidable))   \
    MEASURE(RATIO, cpu_efficiency, N_("CPU efficiency"), sums_efficiency(g->of))                                       \
    MEASURE(RATIO, alloc_share, N_("Share of CPU time"), sums_share(g->of->allocated, g->whole->cpu.allocated))        \
    MEASURE(NUMBER, mean_idle_cpus, N_("Idle CPUs"), mean(g, measured_hours(g, g->of->idle) * HOUR))                   \
    MEASURE(NUMBER, alloc_cpus, N_("Allocated CPUs"), mean(g, g->of->allocated))                                       \
    MEASURE(NUMBER, used_cpus, N_("Used CPUs"), mean_measured(g, g->of->used))                                         \
    MEASURE(NUMBER, busy_cpus, N_("Allocated and used"), mean_measured(g, g->of->measured - g->of->idle))              \
    MEASURE(NUMBER, idle_cpus, N_("Allocated but idle"), mean_measured(g, g->of->idle))                                \
    MEASURE(NUMBER, unmeasured_cpus, N_("Allocated, not measured"), mean(g, g->of->allocated - g->of->measured))       \
    MEASURE(RATIO, mem_efficiency, N_("Memory efficiency"), sums_efficiency(&g->sums->memory))                         \
    MEASURE(HOURS, gpu_hours, N_("GPU hours"), sums_allocated_hours(&g->sums->gpu))

#define DEFINE_MEASURE(type, name, title, ...)                                                                         \
    static Cell measure_##name(const MeasuredGroup *g) {                                                               \
        return (Cell){CELL_##type = (TABLE_FIRST_(__VA_ARGS__, ))};                                                    \
    }
MEASURES(DEFINE_MEASURE)

typedef struct {
    Column column;
    Cell (*value)(const MeasuredGroup *group);
} Measure;

#define LIST_MEASURE(type, name, title, ...) {TABLE_COLUMN_(type, #name, title, __VA_ARGS__) measure_##name},
static const Measure TABLE[] = {MEASURES(LIST_MEASURE)};

enum { MEASURE_COUNT = G_N_ELEMENTS(TABLE) };

/* Returns how many. */
static size_t find_measures(const char *names, const Measure *found[static MEASURE_COUNT]) {
    size_t count = 0;
    for (Span rest = span_of(names); rest.size; count++) {
        const Span name = span_cut(&rest, ',');
        size_t at = 0;
        while (at < MEASURE_COUNT && !span_is(name, TABLE[at].column.name))
            at++;
        g_assert(at < MEASURE_COUNT && count < MEASURE_COUNT);
        found[count] = &TABLE[at];
    }
    return count;
}

void measures_add_rows(Table *table, const Totals *totals, const char *measures) {
    const Measure *found[MEASURE_COUNT];
    const size_t count = find_measures(measures, found);
    const Grouping *grouping = totals_grouping(totals);
    const Sums whole = totals_whole(totals);
    for (size_t group = 0; group < totals_count(totals); group++) {
        const Sums *sums = totals_sums(totals, (int64_t)group);
        MeasuredGroup measured = {sums,
                                  &whole,
                                  &sums->resource,
                                  grouping_period(grouping, grouping_group(grouping, group)->slice),
                                  totals_users(totals, group),
                                  totals_scope(totals)->settings,
                                  grouping_group(grouping, group)->resource};
        Cell cells[MEASURE_COUNT];
        NumberText amounts[MEASURE_COUNT];
        for (size_t i = 0; i < count; i++) {
            measured.amount = &amounts[i];
            cells[i] = found[i]->value(&measured);
        }
        grouping_add_row(grouping, table, group, cells);
    }
}

Table *measures_table(const Totals *totals, const char *measures) {
    const Measure *found[MEASURE_COUNT];
    const size_t count = find_measures(measures, found);
    Column columns[MEASURE_COUNT];
    for (size_t i = 0; i < count; i++)
        columns[i] = found[i]->column;
    Table *table = grouping_table(totals_grouping(totals), columns, count);
    measures_add_rows(table, totals, measures);
    return table;
}

Table *measures_ranked(const Totals *totals, const char *measures, const char *largest) {
    Table *table = measures_table(totals, measures);
    grouping_sort(totals_grouping(totals), table, largest);
    return table;
}
