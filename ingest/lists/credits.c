#include "ingest/lists/list_cells.h"

enum { ID, DATE, PROJECT, CREDIT, CHARGE, REASON, RESOURCE, QUANTITY, EVERY, TO, JOB, CLUSTER, MOVE_TO };

/* Two columns rather than one signed amount: people disagree on which sign a credit has. */
static const SheetColumn columns[] = {
    [ID] = {"id|编号|編號", SHEET_REQUIRED},
    [DATE] = {"date|日期", SHEET_REQUIRED},
    [PROJECT] = {HEADING_PROJECT "|" HEADING_PAYER, SHEET_REQUIRED},
    [CREDIT] = {"credit|抵扣|折抵", SHEET_NUMBER},
    [CHARGE] = {"charge|收费|收費", SHEET_NUMBER},
    [REASON] = {"reason|description|事由|内容|內容", SHEET_REQUIRED},
    [RESOURCE] = {HEADING_RESOURCE},
    [QUANTITY] = {"quantity|数量|數量", SHEET_NUMBER},
    [EVERY] = {HEADING_EVERY},
    [TO] = {HEADING_TO},
    [JOB] = {"job|job_id|作业|作業|工作"},
    [CLUSTER] = {HEADING_CLUSTER},
    [MOVE_TO] = {"move_to|转至|轉至"},
};
static const SheetLayout layout = {columns, G_N_ELEMENTS(columns), false};

#define QUANTITY_LIMIT (1000000000 * DECIMAL_ONE)

static bool read_amount(const Sheet *sheet, size_t row, Decimal *amount, GError **error) {
    *amount = NO_DECIMAL;
    for (size_t column = CREDIT; column <= CHARGE; column++) {
        Decimal given;
        if (!sheet_decimal(sheet, row, column, &given, error))
            return false;
        if (given == NO_DECIMAL || (given == 0 && *amount != NO_DECIMAL))
            continue;
        if (given < 0)
            return sheet_fail_cell(sheet, row, column,
                                   "is negative; write it without a sign, under credit or under charge", error);
        if (*amount != NO_DECIMAL && *amount != 0)
            return sheet_fail(sheet, row, error, "a row has either a credit or a charge, not both");
        *amount = column == CREDIT ? -given : given;
    }
    return true;
}

static bool read_quantity(const Sheet *sheet, size_t row, Credit *credit, GError **error) {
    if (!list_priced_resource(sheet, row, RESOURCE, &credit->resource, error) ||
        !sheet_decimal(sheet, row, QUANTITY, &credit->quantity, error))
        return false;
    if (!credit->resource != (credit->quantity == NO_DECIMAL))
        return sheet_fail(sheet, row, error, "a resource and a quantity go together");
    if (!credit->resource)
        return true;
    if (credit->quantity <= -QUANTITY_LIMIT || credit->quantity >= QUANTITY_LIMIT)
        return sheet_fail_cell(sheet, row, QUANTITY, "is too large", error);
    if (credit->amount != NO_DECIMAL && credit->amount != 0)
        return sheet_fail(sheet, row, error, "a row has either an amount or a quantity for the rate card to price");
    credit->amount = NO_DECIMAL;
    return true;
}

static bool check_row(const Sheet *sheet, size_t row, const Credit *credit, GError **error) {
    if (credit->amount == NO_DECIMAL && !credit->resource && !credit->job)
        return sheet_fail(sheet, row, error, "a row needs a credit, a charge, a resource and quantity, or a job");
    if (credit->job && !run_parse_id(span_of(credit->job), &(uint32_t){0}, &(int32_t){0}, &(Span){0}))
        return sheet_fail_cell(sheet, row, JOB, "is not a job id such as 1234, 1234_5 or 1234[5]", error);
    if (credit->move_to && !credit_is_of_job(credit))
        return sheet_fail_cell(sheet, row, MOVE_TO, "needs a job, and no amount", error);
    if (credit->every && credit->job)
        return sheet_fail_cell(sheet, row, EVERY, "cannot go with a job", error);
    return credit->every || credit->until == TIME_MAX || sheet_fail_cell(sheet, row, TO, "goes with every", error);
}

static bool read_row(const Sheet *sheet, size_t row, const ListFile *file, void *record, GError **error) {
    Credit *credit = record;
    Period days;
    if (!list_days(sheet, row, DATE, row, TO, file->zone, &days, error))
        return false;
    *credit = (Credit){.id = sheet_name(sheet, row, ID),
                       .project = sheet_name(sheet, row, PROJECT),
                       .reason = sheet_name(sheet, row, REASON),
                       .date = days.from,
                       .until = days.to,
                       .job = sheet_name(sheet, row, JOB),
                       .cluster = sheet_name(sheet, row, CLUSTER),
                       .move_to = sheet_name(sheet, row, MOVE_TO),
                       .place = sheet_place(sheet, row)};
    return read_amount(sheet, row, &credit->amount, error) && read_quantity(sheet, row, credit, error) &&
           list_every(sheet, row, EVERY, &credit->every, error) && check_row(sheet, row, credit, error);
}

GArray *credits_read(const ListFile *file, GError **error) {
    g_autoptr(GArray) credits = list_read(file, &layout, sizeof(Credit), read_row, error);
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    for (guint i = 0; credits && i < credits->len; i++) {
        const Credit *credit = &g_array_index(credits, Credit, i);
        if (!g_hash_table_add(ids, (void *)credit->id)) {
            g_set_error(error, JOBLEDGER_ERROR, ERROR_INPUT, "%s: id \"%s\" is used twice", credit->place, credit->id);
            return NULL;
        }
    }
    return g_steal_pointer(&credits);
}
