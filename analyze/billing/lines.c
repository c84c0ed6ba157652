#include "analyze/billing/lines.h"

GArray *lines_new(void) {
    return g_array_new(false, false, sizeof(Line));
}

static Line *line_at(const GArray *lines, size_t index) {
    return &g_array_index(lines, Line, index);
}

/* The parts of an invoice. Prepaid money comes off the period's one-offs too, so it follows them. */
static int place_of(const Line *line) {
    enum { OWN_USAGE, ADJUSTMENTS, ONE_OFFS, PREPAID_MONEY, TAX };
    if (line->kind == ITEM_ONE_OFF)
        return ONE_OFFS;
    if (line->kind == ITEM_TAX)
        return TAX;
    if (line->adjustment)
        return ADJUSTMENTS;
    return line->kind == ITEM_PREPAID_MONEY ? PREPAID_MONEY : OWN_USAGE;
}

static int compare_lines(gconstpointer left, gconstpointer right) {
    const Line *a = left, *b = right;
    if (a->payer != b->payer)
        return g_strcmp0(a->payer, b->payer);
    if (place_of(a) != place_of(b))
        return COMPARE(place_of(a), place_of(b));
    if (a->period.from != b->period.from)
        return COMPARE(a->period.from, b->period.from);
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    const char *const names[][2] = {{a->id, b->id},       {a->project, b->project}, {a->cluster, b->cluster},
                                    {a->queue, b->queue}, {a->reason, b->reason},   {a->resource, b->resource}};
    const int by_name = lines_compare_names(names, G_N_ELEMENTS(names));
    if (by_name)
        return by_name;
    if (a->doubt != b->doubt)
        return COMPARE(a->doubt, b->doubt);
    if (a->price != b->price)
        return COMPARE(a->price, b->price);
    return a->fund != b->fund ? g_strcmp0(a->fund, b->fund) : COMPARE(a->group, b->group);
}

void lines_sort(GArray *lines) {
    g_array_sort(lines, compare_lines);
}

static guint line_hash(gconstpointer data) {
    const Line *line = data;
    const void *const names[] = {line->payer, line->project, line->queue, line->resource, line->fund, line->id};
    uint64_t hash = line->group * ITEM_KIND_COUNT + line->kind + (uint64_t)line->price + (uint64_t)line->period.from;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        hash = (hash + (uintptr_t)names[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (guint)(hash >> 32);
}

static gboolean line_equal(gconstpointer a, gconstpointer b) {
    return compare_lines(a, b) == 0;
}

LineSums *line_sums_new(void) {
    return g_hash_table_new_full(line_hash, line_equal, g_free, NULL);
}

void line_sums_add(LineSums *sums, Line line) {
    Line *sum = g_hash_table_lookup(sums, &line);
    if (!sum) {
        g_hash_table_add(sums, g_memdup2(&line, sizeof line));
        return;
    }
    sum->quantity += line.quantity;
    sum->amount = decimal_add(sum->amount, line.amount);
    if (sum->qos != line.qos)
        sum->qos = NULL;
    sum->price_from = MIN(sum->price_from, line.price_from);
    if (line.unfunded && (!sum->unfunded || line.unfunded < sum->unfunded))
        sum->unfunded = line.unfunded;
}

GArray *line_sums_finish(LineSums *sums) {
    GArray *lines = lines_new();
    GHashTableIter each;
    void *key;
    for (g_hash_table_iter_init(&each, sums); g_hash_table_iter_next(&each, &key, NULL);) {
        const Line *line = key;
        if (line->quantity != 0 || line_amount(line) != 0 || line->kind == ITEM_ONE_OFF)
            g_array_append_vals(lines, line, 1);
    }
    g_hash_table_unref(sums);
    lines_sort(lines);
    return lines;
}

void line_totals_add(LineTotals *totals, const Line *line) {
    Decimal *part = line->adjustment ? &totals->adjustments : &totals->by_kind[line->kind];
    *part += line_amount(line);
    totals->total += line_amount(line);
}

GArray *lines_folded(const GArray *lines) {
    LineSums *sums = line_sums_new();
    for (guint i = 0; i < lines->len; i++) {
        Line line = *line_at(lines, i);
        line.fund = NULL;
        line.group = 0;
        const bool is_for_whole_payer =
            line.kind == ITEM_DISCOUNT || line.kind == ITEM_TAX || line.kind == ITEM_WRITTEN_OFF;
        if (is_for_whole_payer)
            line.project = NULL;
        if (is_for_whole_payer || line.kind == ITEM_PREPAID_MONEY)
            line.cluster = line.queue = line.resource = NULL;
        line_sums_add(sums, line);
    }
    return line_sums_finish(sums);
}

size_t lines_payer_end(const GArray *lines, size_t first) {
    size_t end = first;
    while (end < lines->len && line_at(lines, end)->payer == line_at(lines, first)->payer)
        end++;
    return end;
}

Decimal lines_sum(const GArray *lines, size_t first, size_t end) {
    Decimal sum = 0;
    for (size_t i = first; i < end; i++)
        sum += line_amount(line_at(lines, i));
    return sum;
}

/* Amounts are joined first, so that a row which comes to nothing gets no cent from rounding. */
void lines_spread(const GArray *lines, size_t first, size_t end, RunningProduct share, Line model, LineSums *sums) {
    LineSums *joined = line_sums_new();
    for (size_t i = first; i < end; i++) {
        const Line *line = line_at(lines, i);
        model.project = line->project;
        model.cluster = line->cluster;
        model.queue = line->queue;
        model.resource = line->resource;
        model.fund = line->fund;
        model.group = line->group;
        model.amount = line_amount(line);
        line_sums_add(joined, model);
    }
    g_autoptr(GArray) rows = line_sums_finish(joined);
    for (guint i = 0; i < rows->len; i++) {
        Line row = *line_at(rows, i);
        row.amount = running_product_add(&share, row.amount);
        line_sums_add(sums, row);
    }
}
