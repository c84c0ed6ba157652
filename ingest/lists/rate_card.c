#include "ingest/lists/list_cells.h"

enum { RESOURCE, PRICE, FROM, CLUSTER, QUEUE, QOS, PROJECT };

static const SheetColumn columns[] = {
    [RESOURCE] = {HEADING_RESOURCE, SHEET_REQUIRED},
    [PRICE] = {"price|rate|price per hour|unit price|单价|單價", SHEET_REQUIRED | SHEET_NUMBER},
    [FROM] = {"from|valid from|effective from|生效日期|起始日期"},
    [CLUSTER] = {HEADING_CLUSTER},
    [QUEUE] = {HEADING_QUEUE},
    [QOS] = {"qos"},
    [PROJECT] = {HEADING_PROJECT},
};
static const SheetLayout layout = {columns, G_N_ELEMENTS(columns), false};

static guint rate_hash(gconstpointer data) {
    const Rate *rate = data;
    return g_direct_hash(rate->resource) + 31 * g_direct_hash(rate->project) + 7 * g_direct_hash(rate->queue) +
           13 * g_direct_hash(rate->qos) + 3 * g_direct_hash(rate->cluster) + (guint)rate->from;
}

/* Text is interned, so pointers can be compared. */
static gboolean rates_tie(gconstpointer left, gconstpointer right) {
    const Rate *a = left, *b = right;
    return a->resource == b->resource && a->cluster == b->cluster && a->queue == b->queue && a->qos == b->qos &&
           a->project == b->project && a->from == b->from;
}

static bool check_ties(const RateCard *card, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(rate_hash, rates_tie);
    for (size_t i = 0; i < card->rates->len; i++) {
        Rate *rate = &g_array_index(card->rates, Rate, i);
        const Rate *other = g_hash_table_lookup(seen, rate);
        if (other)
            return fail_at(error, card->file, rate->line,
                           "this price of %s ties with line %" G_GINT64_FORMAT "; remove one or give it a later from",
                           rate->resource, other->line);
        g_hash_table_add(seen, rate);
    }
    return true;
}

static bool read_row(const Sheet *sheet, size_t row, const ListFile *file, void *record, GError **error) {
    Rate *rate = record;
    *rate = (Rate){.cluster = sheet_name(sheet, row, CLUSTER),
                   .queue = sheet_name(sheet, row, QUEUE),
                   .qos = sheet_name(sheet, row, QOS),
                   .project = sheet_name(sheet, row, PROJECT),
                   .line = sheet_line(sheet, row)};
    if (!list_priced_resource(sheet, row, RESOURCE, &rate->resource, error) ||
        !sheet_decimal(sheet, row, PRICE, &rate->price, error) ||
        !sheet_time(sheet, row, FROM, file->zone, &rate->from, error))
        return false;
    if (rate->price < 0 || rate->price >= PRICE_LIMIT)
        return sheet_fail_cell(sheet, row, PRICE, "must be at least 0 and less than 1000000000", error);
    rate->from = MAX(rate->from, 0);
    return true;
}

RateCard *rate_card_read(const ListFile *file, GError **error) {
    GArray *rates = list_read(file, &layout, sizeof(Rate), read_row, error);
    g_autoptr(RateCard) card = rates ? rate_card_new(file->path, rates) : NULL;
    return card && check_ties(card, error) ? g_steal_pointer(&card) : NULL;
}
