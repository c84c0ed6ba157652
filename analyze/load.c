#include "analyze/load.h"

#include "analyze/usage.h"
#include "analyze/waiting/load_series.h"

static const Column UNIT_COLUMNS[] = {
    [BY_HOUR] = {"hour", N_("Hour"), COLUMN_TEXT},
    [BY_DAY] = {"day", N_("Day"), COLUMN_TEXT},
    [BY_MONTH] = {"month", N_("Month"), COLUMN_TEXT},
};

static const Column FIGURES[] = {
    {"capacity_cpus", N_("Capacity"), COLUMN_NUMBER},       {"alloc_cpus", N_("Allocated CPUs"), COLUMN_NUMBER},
    {"used_cpus", N_("Used CPUs"), COLUMN_NUMBER},          {"waiting_jobs", N_("Waiting jobs"), COLUMN_NUMBER},
    {"measured_share", N_("Measured share"), COLUMN_RATIO}, {"own_alloc_cpus", N_("Own allocated CPUs"), COLUMN_NUMBER},
    {"own_used_cpus", N_("Own used CPUs"), COLUMN_NUMBER},  {"own_waiting_jobs", N_("Own waiting jobs"), COLUMN_NUMBER},
};
enum { OWN_FIGURES = 3, KEYS_MAX = 3 };

typedef struct {
    CalendarUnit unit;
    bool by_queue;
    const Zone *zone;
    const Capacities *capacities;
    const LoadSeries *all, *own; /* `own` is NULL without a personal filter */
} View;

static bool parse_keys(const char *keys, View *view, GError **error) {
    int units = 0;
    for (Span rest = span_of(keys); rest.size;) {
        const Span key = span_trim(span_cut(&rest, ','));
        CalendarUnit unit = BY_HOUR;
        while (unit <= BY_MONTH && !span_is_like(key, UNIT_COLUMNS[unit].name))
            unit++;
        if (unit <= BY_MONTH && units++ == 0)
            view->unit = unit;
        else if (span_is_like(key, "queue"))
            view->by_queue = true;
        else if (!span_is_like(key, "cluster"))
            return fail_usage(error,
                              "load cannot go by '" SPAN_FORMAT "'; give one of hour, day and month, and queue "
                              "if you like",
                              SPAN_ARGS(key));
    }
    return true;
}

static Table *empty_table(const View *view) {
    Column columns[KEYS_MAX + G_N_ELEMENTS(FIGURES)] = {
        UNIT_COLUMNS[view->unit], {"cluster", N_("Cluster"), COLUMN_TEXT}, {"queue", N_("Queue"), COLUMN_TEXT}};
    const size_t keys = KEYS_MAX - (size_t)!view->by_queue;
    memcpy(columns + keys, FIGURES, sizeof FIGURES);
    return table_new(columns, keys + G_N_ELEMENTS(FIGURES) - (view->own ? 0 : OWN_FIGURES));
}

static Cell *put_means(Cell *cell, const LoadSum *sum, Period period) {
    const double seconds = (double)(period.to - period.from);
    const bool ran = sum->allocated > 0 || sum->uncounted;
    cell++->real = sum->uncounted ? NAN : sum->allocated / seconds;
    cell++->real = ran && sum->measured == 0 ? NAN : sum->used / seconds;
    cell++->real = sum->waiting / seconds;
    return cell;
}

static void add_row(const View *view, Table *table, size_t lane_index, size_t bucket) {
    const Lane *lane = load_lane(view->all, lane_index);
    const Period period = load_bucket(view->all, bucket);
    char label[TIME_TEXT_SIZE];
    Cell cells[KEYS_MAX + G_N_ELEMENTS(FIGURES)], *cell = cells;
    cell++->text = calendar_label(view->zone, view->unit, period.from, label);
    cell++->text = lane->cluster->name;
    if (view->by_queue)
        cell++->text = lane->queue;
    cell++->real =
        view->by_queue && !lane->queue ? NAN : mean_capacity(view->capacities, lane->cluster, lane->queue, period);
    cell = put_means(cell, &lane->sums[bucket], period);
    cell++->real = share_of(lane->sums[bucket].measured, lane->sums[bucket].allocated);
    if (view->own)
        put_means(cell, &load_lane(view->own, lane_index)->sums[bucket], period);
    table_add(table, cells);
}

static void add_notes(Table *table) {
    bool any_capacity = false, all_measured = true;
    for (size_t row = 0; row < table_row_count(table); row++) {
        any_capacity |= !isnan(table_cell(table, row, "capacity_cpus").real);
        all_measured &= !(table_cell(table, row, "measured_share").real < 0.95);
    }
    if (table_row_count(table) && !any_capacity)
        table_note(table, "The capacity is not known. Import `scontrol show node` or `bhosts`, or set cluster.cpus.");
    if (!all_measured)
        table_note(table, "Used CPUs count only measured runs. A job is measured once it has ended.");
}

Table *load_table(const Scope *scope, const char *keys, GError **error) {
    View view = {BY_DAY, scope->filter.queue != NULL, scope->zone};
    if (!parse_keys(keys, &view, error))
        return NULL;
    const Filter everyone = {.cluster = scope->filter.cluster, .queue = scope->filter.queue};
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    g_autoptr(LoadSeries) all =
        capacities ? load_series_new(scope, view.unit, view.by_queue, scope->filter, everyone, error) : NULL;
    g_autoptr(LoadSeries) own = NULL;
    if (!all)
        return NULL;
    if (filter_is_personal(&scope->filter)) {
        own = load_series_new(scope, view.unit, view.by_queue, scope->filter, scope->filter, error);
        if (!own)
            return NULL;
    }
    view.capacities = capacities;
    view.all = all;
    view.own = own;
    Table *table = empty_table(&view);
    for (size_t lane = 0; lane < all->lanes->len; lane++)
        for (size_t bucket = 0; bucket < all->buckets->len; bucket++)
            add_row(&view, table, lane, bucket);
    add_notes(table);
    return table;
}
