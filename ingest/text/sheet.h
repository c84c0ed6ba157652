/* CSV as spreadsheets save it and people type it: rate cards, lists of projects, users and shares.
 *
 * The header may stand under titles and empty rows, and shows the separator: a comma, semicolon, tab or bar. Headings
 * match whatever their letter case, spacing and punctuation. Empty rows, repeated headers and rows that begin with "# "
 * are skipped, as is a "Total" row whose numbers add up. A short row is padded with empty cells; a cell under no
 * heading is an error. Every message begins "FILE:LINE: ". */
#pragma once

#include "core/money/decimal.h"
#include "core/time/clock.h"
#include "ingest/text/input.h"

#define SHEET_BYTES_MAX ((size_t)16 << 20)
enum { SHEET_COLUMNS_MAX = 1024, SHEET_TITLE_LINES_MAX = 200 };

typedef enum {
    SHEET_REQUIRED = 1 << 0, /* the header has it, and no row leaves it empty */
    SHEET_HEADING = 1 << 1,  /* the header has it, but its cells may be empty */
    SHEET_NUMBER = 1 << 2,   /* its cells show whether the file writes a decimal point or a decimal comma */
} SheetFlag;

typedef struct {
    const char *names; /* its heading, then others that mean the same: "user|login|user name" */
    unsigned flags;    /* SheetFlag bits */
} SheetColumn;

typedef struct {
    const SheetColumn *columns;
    size_t count;
    /* Whether other columns are ignored. If not they are an error, so that a slip in a heading cannot change a result.
     * Columns headed "note" or "comment" are always allowed. */
    bool others_allowed;
} SheetLayout;

/* `layout` with a further column for each of `names`, which must outlive it. The caller frees it with g_free(). */
SheetLayout *sheet_layout_extend(const SheetLayout *layout, char *const *names);

/* Whether `head`, the start of a file, has a header with all the columns that the layout asks for. */
bool sheet_detect(Span head, const SheetLayout *layout);

typedef struct Sheet Sheet;

/* Reads all of `input`. `layout` must outlive the sheet. */
Sheet *sheet_read(Input *input, const SheetLayout *layout, GError **error);
/* The same from a file; a NULL `path` gives no rows. `encoding` is NULL for UTF-8. */
Sheet *sheet_open(const char *path, const char *encoding, const SheetLayout *layout, GError **error);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Rows count from 0. A `column` is a position in the layout. */
size_t sheet_row_count(const Sheet *sheet);
bool sheet_has(const Sheet *sheet, size_t column);
int64_t sheet_line(const Sheet *sheet, size_t row);
/* "FILE:LINE", interned. */
const char *sheet_place(const Sheet *sheet, size_t row);

/* Valid UTF-8 without white space at its ends; NULL if the cell is empty or the column absent. The sheet owns it. */
const char *sheet_text(const Sheet *sheet, size_t row, size_t column);
/* The same, interned. */
const char *sheet_name(const Sheet *sheet, size_t row, size_t column);

/* Sets *error to "FILE:LINE: ..." and returns false. */
bool sheet_fail(const Sheet *sheet, size_t row, GError **error, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* The same, as: FILE:LINE: heading "value" `problem`. */
bool sheet_fail_cell(const Sheet *sheet, size_t row, size_t column, const char *problem, GError **error);

/* Typed cells. An empty one gives NO_DECIMAL or UNKNOWN. */

/* "1234.5", "1234,5", "1,234.50", "1.234,50 €", "(12.00)". "1,234" is an error unless the file shows which is meant. */
bool sheet_decimal(const Sheet *sheet, size_t row, size_t column, Decimal *value, GError **error);
/* A whole number from 0, written in any of those ways. */
bool sheet_count(const Sheet *sheet, size_t row, size_t column, int64_t *count, GError **error);
/* From 0 to 100: "12.5%" or "12.5". Without the sign, a number up to 1 could be a fraction and is an error. */
bool sheet_percent(const Sheet *sheet, size_t row, size_t column, Decimal *percent, GError **error);
/* Whatever time_parse() reads, but for a bare number, which may be a spreadsheet's count of days. Also "5.11.2026", and
 * "5/11/2026" where the file's dates show whether the day or the month is first. */
bool sheet_time(const Sheet *sheet, size_t row, size_t column, const Zone *zone, Time *time, GError **error);
/* Yes or no, true or false, 1 or 0. An empty cell leaves *on as it is. */
bool sheet_switch(const Sheet *sheet, size_t row, size_t column, bool *on, GError **error);
