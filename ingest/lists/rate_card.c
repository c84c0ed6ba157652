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
    if (!card || !card->tie[0])
        return g_steal_pointer(&card);
    fail_at(error, card->file, card->tie[1]->line,
            "this price of %s ties with line %" G_GINT64_FORMAT "; remove one or give it a later from",
            card->tie[1]->resource, card->tie[0]->line);
    return NULL;
}
