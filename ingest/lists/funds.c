#include "ingest/lists/list_cells.h"

enum { PROJECT, PAYER, CODE, PERCENT, FROM, TO };

static const SheetColumn columns[] = {
    [PROJECT] = {HEADING_PROJECT},
    [PAYER] = {HEADING_PAYER},
    [CODE] = {HEADING_FUND, SHEET_REQUIRED},
    [PERCENT] = {"percent|percentage|share|比例|百分比", SHEET_NUMBER},
    [FROM] = {HEADING_FROM},
    [TO] = {HEADING_TO},
};
static const SheetLayout layout = {columns, G_N_ELEMENTS(columns), false};

static bool read_row(const Sheet *sheet, size_t row, const ListFile *file, void *record, GError **error) {
    Fund *fund = record;
    *fund = (Fund){.code = sheet_name(sheet, row, CODE), .place = sheet_place(sheet, row)};
    if (!list_project_or_payer(sheet, row, PROJECT, PAYER, &fund->name, &fund->of_payer, error) ||
        !sheet_percent(sheet, row, PERCENT, &fund->percent, error))
        return false;
    if (fund->percent == NO_DECIMAL)
        fund->percent = ALL_PERCENT;
    return list_days(sheet, row, FROM, row, TO, file->zone, &fund->period, error);
}

GArray *funds_read(const ListFile *file, GError **error) {
    return list_read(file, &layout, sizeof(Fund), read_row, error);
}
