#include "ingest/lists/list_cells.h"

enum { PROJECT, PAYER, KIND, AMOUNT, OWNS, UNIT, FROM, TO, EVERY, CLUSTER, QUEUE };

static const SheetColumn columns[] = {
    [PROJECT] = {HEADING_PROJECT},
    [PAYER] = {HEADING_PAYER},
    [KIND] = {"kind|type|类别|类型|類別|類型", SHEET_REQUIRED},
    [AMOUNT] = {"amount|awarded|额度|金额|数量|額度|金額|數量", SHEET_NUMBER},
    [OWNS] = {"owns|自有数量|自有數量", SHEET_NUMBER},
    [UNIT] = {"unit|单位|單位|" HEADING_RESOURCE, SHEET_REQUIRED},
    [FROM] = {HEADING_FROM},
    [TO] = {HEADING_TO},
    [EVERY] = {HEADING_EVERY},
    [CLUSTER] = {HEADING_CLUSTER},
    [QUEUE] = {HEADING_QUEUE},
};
static const SheetLayout layout = {columns, G_N_ELEMENTS(columns), false};

/* These keep a term's size, and the sums beside it, exact. */
#define AMOUNT_LIMIT (1000000000000 * DECIMAL_ONE)
#define OWNS_LIMIT (1000000000 * DECIMAL_ONE)

static bool read_kind(const Sheet *sheet, size_t row, Allocation *allocation, GError **error) {
    const char *text = sheet_text(sheet, row, KIND);
    if (text_choice(text, "prepaid|pre-paid|预付|預付") != UNKNOWN)
        allocation->kind = ALLOCATION_PREPAID;
    else if (text_choice(text, "budget|预算|預算") == UNKNOWN)
        return sheet_fail_cell(sheet, row, KIND, "is neither budget nor prepaid", error);
    return true;
}

static bool read_unit(const Sheet *sheet, size_t row, const char *currency, Allocation *allocation, GError **error) {
    const char *text = sheet_text(sheet, row, UNIT);
    allocation->unit = list_resource(text);
    if (text_choice(text, "核时|核心小時") != UNKNOWN)
        allocation->unit = g_intern_string("cpu");
    if (allocation->unit)
        return true;
    const bool is_currency = currency && g_ascii_strcasecmp(text, currency) == 0;
    if (!is_currency && text_choice(text, UNIT_MONEY "|金额|金額") == UNKNOWN)
        return sheet_fail_cell(sheet, row, UNIT, "is not money, or one of " LIST_RESOURCES, error);
    allocation->unit = g_intern_string(UNIT_MONEY);
    allocation->currency = g_intern_string(currency);
    return true;
}

static bool read_amount(const Sheet *sheet, size_t row, Allocation *allocation, GError **error) {
    allocation->owned = sheet_text(sheet, row, OWNS) != NULL;
    const size_t column = allocation->owned ? OWNS : AMOUNT;
    if (allocation->owned == (sheet_text(sheet, row, AMOUNT) != NULL))
        return sheet_fail(sheet, row, error, "a row needs either an amount, or under owns a count");
    if (!sheet_decimal(sheet, row, column, &allocation->amount, error))
        return false;
    if (allocation->amount < 0)
        return sheet_fail_cell(sheet, row, column, "is negative", error);
    if (allocation->amount >= (allocation->owned ? OWNS_LIMIT : AMOUNT_LIMIT))
        return sheet_fail_cell(sheet, row, column, "is too large", error);
    if (!allocation->owned)
        return true;
    if (allocation_is_money(allocation))
        return sheet_fail_cell(sheet, row, OWNS, "needs a resource as its unit, such as cpu or node", error);
    const bool has_dates = allocation->period.from > 0 && allocation->period.to < TIME_MAX;
    return allocation->every || has_dates || sheet_fail_cell(sheet, row, OWNS, "needs every, or both dates", error);
}

static bool read_row(const Sheet *sheet, size_t row, const ListFile *file, void *record, GError **error) {
    Allocation *allocation = record;
    *allocation = (Allocation){.cluster = sheet_name(sheet, row, CLUSTER),
                               .queue = sheet_name(sheet, row, QUEUE),
                               .place = sheet_place(sheet, row)};
    return list_project_or_payer(sheet, row, PROJECT, PAYER, &allocation->name, &allocation->of_payer, error) &&
           read_kind(sheet, row, allocation, error) && read_unit(sheet, row, file->currency, allocation, error) &&
           list_days(sheet, row, FROM, row, TO, file->zone, &allocation->period, error) &&
           list_every(sheet, row, EVERY, &allocation->every, error) && read_amount(sheet, row, allocation, error);
}

GArray *allocations_read(const ListFile *file, GError **error) {
    return list_read(file, &layout, sizeof(Allocation), read_row, error);
}
