#include "analyze/billing/run_tables.h"

enum { PAGE_ROWS = 10000 };

#define RUN_COLUMNS(COLUMN)                                                                                            \
    COLUMN(TEXT, "job_id", N_("Job"), id->str)                                                                         \
    COLUMN(TEXT, "name", N_("Name"), run->name, COLUMN_DETAIL)                                                         \
    COLUMN(TEXT, "user", N_("User"), run->owner->user, COLUMN_DETAIL)                                                  \
    COLUMN(TEXT, "project", N_("Project"), account->project)                                                           \
    COLUMN(TEXT, "cluster", N_("Cluster"), account->cluster, COLUMN_DETAIL)                                            \
    COLUMN(TEXT, "queue", N_("Queue"), account->queue, COLUMN_DETAIL)                                                  \
    COLUMN(TEXT, "state", N_("State"), run->outcome->state_name)                                                       \
    COLUMN(TIME, "from", N_("From"), run->start == UNKNOWN ? UNKNOWN : MAX(period.from, run->start))                   \
    COLUMN(TIME, "to", N_("To"), run->start == UNKNOWN ? UNKNOWN : MIN(period.to, run->end), COLUMN_DETAIL)            \
    COLUMN(TEXT, "status", N_("Status"), treatment_labels[treatment].word, 0, treatment_labels)                        \
    COLUMN(TEXT, "resource", N_("Resource"), resource)                                                                 \
    COLUMN(HOURS, "hours", N_("Hours"), hours)                                                                         \
    COLUMN(DECIMAL, "price", N_("Price"), DECIMAL_TEXT(price, 2))                                                      \
    COLUMN(DECIMAL, "amount", N_("Amount"), DECIMAL_TEXT(amount, 6))                                                   \
    COLUMN(TEXT, "working", N_("Working"), how)

#define RUN_TOTAL_COLUMNS(COLUMN)                                                                                      \
    RUN_COLUMNS(COLUMN)                                                                                                \
    COLUMN(HOURS, "cpu_hours", N_("CPU-hours"), count_hours(run->shape->cpus, micros))                                 \
    COLUMN(HOURS, "gpu_hours", N_("GPU-hours"), count_hours(run->shape->gpus, micros))

static double count_hours(int64_t count, int64_t micros) {
    return count == UNKNOWN ? NAN : (double)count * (double)micros / (HOUR * MICROS);
}

static double charge_hours(const Charge *charge) {
    if (charge->doubt == DOUBT_NO_QUANTITY)
        return NAN;
    return (double)charge->quantity / (double)quantity_per_hour(charge->resource);
}

static Decimal charge_amount(const Charger *charger, const Charge *charge) {
    if (!charge->rate || !charger_prices_doubt(charger, charge->doubt))
        return NO_DECIMAL;
    return quantity_cost(charge->resource, charge->quantity, charge->rate->price, 6);
}

/* What a run that is waived or held is shown with. */
static Charge cpus_alone(const Run *run, int64_t micros) {
    return (Charge){.resource = "cpu", .quantity = quantity_of_count(run->shape->cpus, micros)};
}

Table *run_totals_table_new(void) {
    return TABLE_NEW(RUN_TOTAL_COLUMNS);
}

/* "cpu 40 h x 0.05". */
static void append_charge(GString *text, const Charge *charge, bool priced) {
    g_string_append(g_string_append(text, text->len ? " + " : ""), charge->resource);
    const NumberText hours = decimal_format(quantity_hours(charge->resource, charge->quantity), 0);
    g_string_append(g_string_append_c(text, ' '), charge->doubt == DOUBT_NO_QUANTITY ? "?" : hours.text);
    g_string_append(g_string_append(text, " h x "), priced ? decimal_format(charge->rate->price, 2).text : "?");
}

/* A run with one charge shows it in `resource`, `hours` and `price`. One with several has them in its working. */
void run_totals_table_add(Table *table, const Charger *charger, BillingAccount *account, const Run *run, Period period,
                          PricedSlice *slice) {
    g_autoptr(GString) id = g_string_new(NULL), working = g_string_new(NULL);
    run_append_id(run, id);
    const int64_t micros = run_part(run, period).micros;
    Charge only = cpus_alone(run, micros);
    size_t count = 0;
    Decimal amount = NO_DECIMAL;
    for (Period rest = period; charges_next_slice(charger, account, run, &rest, slice);) {
        for (size_t i = 0; i < slice->count; i++, count++) {
            only = slice->charges[i];
            const Decimal part = charge_amount(charger, &only);
            append_charge(working, &only, part != NO_DECIMAL);
            amount = decimal_add(amount, part);
        }
    }
    const Treatment treatment = amount == NO_DECIMAL ? slice->treatment : TREAT_BILLED;
    const char *resource = count > 1 ? NULL : only.resource, *how = working->len ? working->str : NULL;
    const double hours = count > 1 ? NAN : charge_hours(&only);
    const Decimal price = count > 1 ? NO_DECIMAL : charge_price(&only);
    TABLE_ADD(table, RUN_TOTAL_COLUMNS);
}

/* "4 x 2.5 h, rate card line 3". A reservation that changes during the run shows as its mean. */
static char *working(const PricedSlice *slice, const Charge *charge) {
    const Wide one = quantity_per_hour(charge->resource) * MAX(slice->micros, 1) / ((Wide)HOUR * MICROS);
    const NumberText count = decimal_format(decimal_scale(DECIMAL_ONE, charge->quantity, one, 6), 0);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s x %s h", charge->doubt == DOUBT_NO_QUANTITY ? "?" : count.text,
                    decimal_format(quantity_hours("cpu", quantity_of_count(1, slice->micros)), 0).text);
    if (charge->rate)
        g_string_append_printf(text, ", rate card line %" G_GINT64_FORMAT, charge->rate->line);
    if (slice->clash[0])
        g_string_append_printf(text, ", rate card lines %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT " both apply",
                               slice->clash[0]->line, slice->clash[1]->line);
    if (charge->doubt == DOUBT_ASSUMED)
        g_string_append(text, ", unit or scope assumed");
    return g_string_free(text, false);
}

typedef struct {
    const Scope *scope;
    Charger *charger;
    Period period;
    Table *table;
    PricedSlice slice;
    PageVisitor *visit; /* NULL to keep every row, with its working */
    void *data;
    size_t rows_before;
    size_t found;
    int64_t suspended; /* seconds */
} RunsListing;

static void add_charge_row(const RunsListing *listing, const BillingAccount *account, const Run *run,
                           const Charge *charge) {
    const PricedSlice *slice = &listing->slice;
    g_autoptr(GString) id = g_string_new(NULL);
    run_append_id(run, id);
    const Period period = slice->period;
    const char *resource = charge->resource;
    const double hours = charge_hours(charge);
    const Decimal price = charge_price(charge), amount = charge_amount(listing->charger, charge);
    const Treatment treatment =
        slice->treatment == TREAT_BILLED && amount == NO_DECIMAL ? TREAT_UNPRICED : slice->treatment;
    g_autofree char *how = listing->visit ? NULL : working(slice, charge);
    TABLE_ADD(listing->table, RUN_COLUMNS);
}

static void list_run(RunsListing *listing, BillingAccount *account, const Run *run) {
    PricedSlice *slice = &listing->slice;
    for (Period rest = listing->period; charges_next_slice(listing->charger, account, run, &rest, slice);) {
        const Charge cpus = cpus_alone(run, slice->micros);
        if (slice->count == 0)
            add_charge_row(listing, account, run, &cpus);
        for (size_t i = 0; i < slice->count; i++)
            add_charge_row(listing, account, run, &slice->charges[i]);
    }
}

static void list_batch(const Run *batch, size_t count, void *data) {
    RunsListing *listing = data;
    for (const Run *run = batch; run < batch + count; run++) {
        BillingAccount *account = charger_account(listing->charger, run);
        if (!bill_filter_passes(listing->scope->filter, account, run))
            continue;
        if (listing->visit && table_row_count(listing->table) >= PAGE_ROWS) {
            listing->visit(listing->table, listing->rows_before, false, listing->data);
            listing->rows_before += table_row_count(listing->table);
            table_clear(listing->table);
        }
        listing->found++;
        list_run(listing, account, run);
        if (run->start != UNKNOWN && !run_is_open(run))
            listing->suspended = MAX(listing->suspended, run->end - run->start - run->elapsed);
    }
}

/* The filter knows nothing of moved jobs, so with any of those it is applied run by run. */
static bool list_period(RunsListing *listing, ChargerSpec terms, Period period, GError **error) {
    const Scope *scope = listing->scope;
    g_autoptr(Charger) charger = charger_new(terms, scope->runs, error);
    listing->charger = charger;
    listing->period = period;
    const Filter *filter = terms.job_credits->len == 0 || filter_has_job(scope->filter) ? scope->filter : NULL;
    const bool read = charger && filter_each_run(filter, scope->runs, period, WITH_TEXT, list_batch, listing, error);
    priced_slice_clear(&listing->slice);
    return read;
}

bool bill_each_runs_page(const Bill *bill, PageVisitor *visit, void *data, GError **error) {
    const BillHistory *history = bill->history;
    g_autoptr(Table) table = table_new(TABLE_COLUMNS(RUN_COLUMNS), TABLE_WIDTH(RUN_COLUMNS) - 1);
    RunsListing listing = {.scope = bill->scope, .table = table, .visit = visit, .data = data};
    if (!list_period(&listing, bill_history_terms(history, history->today, FOR_PREVIEW), bill->scope->period, error))
        return false;
    bill_history_copy_notes(history, table);
    visit(table, listing.rows_before, true, data);
    return true;
}

/* What was invoiced is explained at the prices that were frozen with it. */
static bool list_job(RunsListing *listing, BillHistory *history, GError **error) {
    Period rest = listing->scope->period;
    do {
        IssuedPeriod *next = periods_overlapping(history->issued, rest);
        const bool frozen = next && next->period.from <= rest.from;
        Period part = rest;
        if (next)
            part.to = MIN(frozen ? next->period.to : next->period.from, rest.to);
        if (frozen && !bill_history_read_editions(history, next, error))
            return false;
        const size_t rows = table_row_count(listing->table);
        const ChargerSpec terms = frozen ? bill_history_terms(history, next->editions, FOR_INVOICE)
                                         : bill_history_terms(history, history->today, FOR_PREVIEW);
        if (!list_period(listing, terms, part, error))
            return false;
        if (frozen && table_row_count(listing->table) > rows)
            table_note(listing->table, "%s has been invoiced, so its part is shown on the terms frozen with it.",
                       period_label(next->period, listing->scope->zone));
        rest.from = part.to;
    } while (rest.from < rest.to);
    return true;
}

static void note_job(const RunsListing *listing) {
    Decimal sum = NO_DECIMAL, amount;
    for (size_t row = 0; row < table_row_count(listing->table); row++) {
        const char *text = table_text(listing->table, row, "amount");
        if (text && decimal_parse(span_of(text), &amount))
            sum = decimal_add(sum, amount);
    }
    if (table_row_count(listing->table) == 0)
        table_note(listing->table, "It did not run in this period, so nothing is charged.");
    else if (sum != NO_DECIMAL)
        table_note(
            listing->table,
            "Together %s, before any discount, prepaid allocation and tax. Only whole invoice lines are rounded.",
            decimal_format(sum, 2).text);
    if (listing->suspended > 1)
        table_note(listing->table, "Time for which it was suspended is not charged.");
}

Table *bill_job_table(const Scope *scope, const Tariff *tariff, const char *job, GError **error) {
    g_autoptr(Table) table = TABLE_NEW(RUN_COLUMNS);
    g_autoptr(BillHistory) history = bill_history_new(scope, tariff, 0, TIME_MAX, error);
    RunsListing listing = {.scope = scope, .table = table};
    if (!history || !list_job(&listing, history, error))
        return NULL;
    if (listing.found == 0) {
        fail(error, "there is no job %s%s", job, scope->period_given ? " in this period" : "");
        return NULL;
    }
    note_job(&listing);
    return g_steal_pointer(&table);
}
