#include "analyze/billing/usage.h"

#include "analyze/billing/usage_scan.h"

#define RUNAWAY_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "cluster", N_("Cluster"), run->owner->cluster->name)                                                  \
    COLUMN(TEXT, "job_id", N_("Job"), id->str)                                                                         \
    COLUMN(TEXT, "user", N_("User"), run->owner->user)                                                                 \
    COLUMN(TEXT, "project", N_("Project"), run->owner->project)                                                        \
    COLUMN(TIME, "start", N_("Start"), run->start)                                                                     \
    COLUMN(SECONDS, "elapsed_seconds", N_("Elapsed"), run->elapsed)                                                    \
    COLUMN(SECONDS, "time_limit_seconds", N_("Time limit"), run->shape->time_limit)                                    \
    COLUMN(HOURS, "cpu_hours", N_("CPU-hours"), decimal_to_double(quantity_hours("cpu", cpu_time)))

void cpu_time_add(CpuTime *sum, const CpuTime *more) {
    sum->imported += more->imported;
    sum->prepaid += more->prepaid;
    for (size_t i = 0; i < TREAT_COUNT; i++)
        sum->by_treatment[i] += more->by_treatment[i];
}

/* Running totals are rounded rather than each part, so that the printed parts add up to the last digit. */
Reconciliation cpu_time_reconcile(const CpuTime *time, int places) {
    const Wide *by = time->by_treatment;
    RunningProduct hours = {DECIMAL_ONE, quantity_per_hour("cpu"), places};
    Reconciliation parts = {.imported = decimal_scale(DECIMAL_ONE, time->imported, hours.per, places)};
    parts.billed = running_product_add(&hours, by[TREAT_BILLED] - time->prepaid);
    parts.prepaid = running_product_add(&hours, time->prepaid);
    parts.waived = running_product_add(&hours, by[TREAT_WAIVED] + by[TREAT_REFUNDED] + by[TREAT_NOT_BILLABLE]);
    parts.unpriced = running_product_add(&hours, by[TREAT_UNPRICED]);
    parts.held = running_product_add(&hours, by[TREAT_RUNAWAY] + by[TREAT_UNLISTED]);
    return parts;
}

bool bill_filter_passes_derived(const Filter *filter, const Owner *owner, const Run *run) {
    Run derived = run ? *run : NO_RUN;
    derived.owner = owner;
    for (size_t i = 0; i < filter_count(filter); i++) {
        const Key *key = filter_condition(filter, i)->key;
        if ((run || key->source == KEY_OF_OWNER) && !filter_allows(filter, key->column.name, key_of_run(key, &derived)))
            return false;
    }
    return true;
}

bool bill_filter_passes(const Filter *filter, const BillingAccount *account, const Run *run) {
    if (!account->is_derived || filter_has_job(filter))
        return filter_passes(filter, run);
    return bill_filter_passes_derived(filter, &account->owner, run);
}

static void report_clash(const UsageScan *scan, const BillingAccount *account, const Run *run) {
    const Rate *const *clash = scan->priced.clash;
    g_autoptr(GString) id = g_string_new(NULL);
    run_append_id(run, id);
    fail_at(&scan->usage->clash, account->edition->terms->rates->file, clash[0]->line,
            "job %s would be charged twice: for billing units here and for %s on line %" G_GINT64_FORMAT
            "; keep one row, or give them different clusters or queues",
            id->str, clash[1]->resource, clash[1]->line);
}

static void list_runaway(Table *table, const Run *run, Period period) {
    const Wide cpu_time = quantity_of_count(run->shape->cpus, run_part(run, period).micros);
    g_autoptr(GString) id = g_string_new(NULL);
    run_append_id(run, id);
    TABLE_ADD(table, RUNAWAY_COLUMNS);
}

static void add_to_cell(UsageScan *scan, UsageCell *cell, const Run *run, Period piece) {
    BillingAccount *account = cell->slice->account;
    PricedSlice *priced = &scan->priced;
    for (Period rest = piece; charges_next_slice(scan->usage->charger, account, run, &rest, priced);) {
        usage_cell_add(cell, priced);
        if (priced->clash[0] && cell->selected && !scan->usage->clash)
            report_clash(scan, account, run);
    }
    cell->cpu_time.imported += quantity_of_count(run->shape->cpus, run_part(run, piece).micros);
}

static void add_run(UsageScan *scan, const Run *run) {
    BillUsage *usage = scan->usage;
    if (run->elapsed <= 0 || !run_ran_in(run, usage->period))
        return;
    BillingAccount *account = charger_account(usage->charger, run);
    const bool selected = !scan->query->selects_nothing && bill_filter_passes(scan->query->filter, account, run);
    if (!selected && !account->allocations)
        return;
    Period rest = {run->start == UNKNOWN ? UNKNOWN : MAX(run->start, usage->period.from), usage->period.to};
    UsageCell *cell = NULL;
    do {
        Period piece = usage->period;
        cell = usage_scan_cell(scan, account, run, rest.from, selected, &piece);
        add_to_cell(scan, cell, run, piece);
        rest.from = piece.to;
    } while (run->start != UNKNOWN && rest.from < MIN(rest.to, run->end));
    if (!selected)
        return;
    const Treatment treatment = scan->priced.treatment;
    usage->undated |= run->start == UNKNOWN;
    cell->runs_with_suspension += treatment == TREAT_BILLED && run_suspension_is_unknown(run);
    usage->open_unlimited += treatment == TREAT_BILLED && run_is_open(run) && run->shape->time_limit == UNKNOWN;
    if (treatment == TREAT_RUNAWAY)
        list_runaway(usage->runaways, run, usage->period);
}

static void add_batch(const Run *batch, size_t count, void *scan) {
    for (size_t i = 0; i < count; i++)
        add_run(scan, &batch[i]);
}

static bool needs_text(const BillQuery *query) {
    for (size_t i = 0; i < filter_count(query->filter); i++)
        if (filter_condition(query->filter, i)->key->flags & KEY_NEEDS_TEXT)
            return true;
    return query->grouping && grouping_detail(query->grouping) == WITH_TEXT;
}

/* What one run draws from an allocation depends on all the others that share it, so a filter cannot leave those out. */
static bool scan_runs(UsageScan *scan, GError **error) {
    const BillQuery *query = scan->query;
    Runs *runs = scan->scope->runs;
    const RunDetail detail = needs_text(query) ? WITH_TEXT : WITHOUT_TEXT;
    if (!query->selects_nothing && !filter_goes_beyond(query->filter, ""))
        return runs_each(runs, query->period, detail, add_batch, scan, error);
    const GPtrArray *owners = runs_owners(runs);
    g_autofree bool *wanted = g_new0(bool, owners->len);
    bool any = false;
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (query->owners && !query->owners[i])
            continue;
        wanted[i] = (!query->selects_nothing && filter_passes_owner(query->filter, owner)) ||
                    charger_moves_from(scan->usage->charger, owner->project) ||
                    charger_owner_account(scan->usage->charger, owner)->allocations;
        any |= wanted[i];
    }
    return !any || runs_select(runs, query->period, detail, (RunSelection){wanted, UNKNOWN}, add_batch, scan, error);
}

static bool check_reconciles(const BillUsage *usage, GError **error) {
    CpuTime time = bill_usage_cpu_time(usage);
    for (size_t i = 0; i < TREAT_COUNT; i++)
        time.imported -= time.by_treatment[i];
    return time.imported == 0 || fail(error, "the bill does not reconcile with the imported runs; please report this");
}

static void slice_free(void *slice) {
    g_free(((AccountSlice *)slice)->units);
    g_free(slice);
}

static void cell_free(void *cell) {
    g_array_unref(((UsageCell *)cell)->charges);
    g_free(cell);
}

static BillUsage *usage_new(const Scope *scope, const BillQuery *query, bool from_summaries, GError **error) {
    g_autoptr(BillUsage) usage = g_new(BillUsage, 1);
    *usage = (BillUsage){.period = query->period,
                         .charger = charger_new(query->terms, scope->runs, error),
                         .slices = g_ptr_array_new_with_free_func(slice_free),
                         .cells = g_ptr_array_new_with_free_func(cell_free),
                         .runaways = TABLE_NEW(RUNAWAY_COLUMNS)};
    g_auto(UsageScan) scan = usage_scan_begin(scope, query, usage);
    bool answered = true;
    if (!usage->charger || (from_summaries && !usage_scan_summaries(&scan, &answered, error)))
        return NULL;
    if (!answered)
        return usage_new(scope, query, false, error);
    const RunSelection open = {.job = UNKNOWN, .only_open = true};
    const bool read = from_summaries
                          ? runs_select(scope->runs, query->period, WITHOUT_TEXT, open, add_batch, &scan, error)
                          : scan_runs(&scan, error);
    if (!read || !usage_scan_reservations(&scan, error) || !check_reconciles(usage, error))
        return NULL;
    table_sort(usage->runaways, "cpu_hours", LARGEST_FIRST);
    return g_steal_pointer(&usage);
}

BillUsage *bill_usage_new(const Scope *scope, const BillQuery *query, GError **error) {
    return usage_new(scope, query, query->amounts_only && !filter_is_by_run(query->filter), error);
}

void bill_usage_free(BillUsage *usage) {
    if (!usage)
        return;
    g_ptr_array_unref(usage->cells);
    g_ptr_array_unref(usage->slices);
    table_free(usage->runaways);
    charger_free(usage->charger);
    g_clear_error(&usage->clash);
    g_free(usage);
}

GPtrArray *bill_usage_cells(const BillUsage *usage, GCompareFunc compare) {
    GPtrArray *cells = g_ptr_array_new();
    for (guint i = 0; i < usage->cells->len; i++)
        if (((const UsageCell *)usage->cells->pdata[i])->selected)
            g_ptr_array_add(cells, usage->cells->pdata[i]);
    g_ptr_array_sort(cells, compare);
    return cells;
}

CpuTime bill_usage_cpu_time(const BillUsage *usage) {
    CpuTime sum = {0};
    for (guint i = 0; i < usage->cells->len; i++) {
        const UsageCell *cell = usage->cells->pdata[i];
        if (cell->selected)
            cpu_time_add(&sum, &cell->cpu_time);
    }
    return sum;
}

GPtrArray *bill_usage_unlisted(const BillUsage *usage) {
    GPtrArray *projects = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < usage->cells->len; i++) {
        const UsageCell *cell = usage->cells->pdata[i];
        const BillingAccount *account = cell->slice->account;
        if (cell->selected && account->treatment == TREAT_UNLISTED && account->project &&
            (cell->cpu_time.by_treatment[TREAT_UNLISTED] > 0 || cell->reservation) &&
            g_hash_table_add(seen, (void *)account->project))
            g_ptr_array_add(projects, (void *)account->project);
    }
    return projects;
}
