#include "analyze/billing/books.h"

#include "analyze/billing/lines.h"

typedef struct {
    const char *fund, *resource;
    LineTotals amounts;
} BooksRow;

#define MONEY(value) DECIMAL_TEXT(value, invoice->decimals)

#define BOOKS_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "number", N_("Number"), invoice->number)                                                              \
    COLUMN(TEXT, "date", N_("Date"), calendar_label(zone, BY_DAY, invoice->date, date), COLUMN_DETAIL)                 \
    COLUMN(TEXT, "period", N_("Period"), period_label(invoice->period, zone))                                          \
    COLUMN(TEXT, "project", N_("Project"), invoice->payer.id)                                                          \
    COLUMN(TEXT, "name", N_("Name"), invoice->payer.name, COLUMN_DETAIL)                                               \
    COLUMN(TEXT, "leader", N_("Leader"), invoice->payer.leader, COLUMN_DETAIL)                                         \
    COLUMN(TEXT, "email", N_("E-mail"), invoice->payer.email, COLUMN_DETAIL)                                           \
    COLUMN(TEXT, "fund_code", N_("Fund code"), codes ? codes : row->fund)                                              \
    COLUMN(DECIMAL, "usage", N_("Usage"), MONEY(sums[ITEM_USAGE]), COLUMN_DETAIL)                                      \
    COLUMN(DECIMAL, "discount", N_("Discount"), MONEY(sums[ITEM_DISCOUNT]), COLUMN_DETAIL)                             \
    COLUMN(DECIMAL, "adjustments", N_("Adjustments"), MONEY(row->amounts.adjustments), COLUMN_DETAIL)                  \
    COLUMN(DECIMAL, "one_offs", N_("One-offs"), MONEY(sums[ITEM_ONE_OFF]), COLUMN_DETAIL)                              \
    COLUMN(DECIMAL, "net", N_("Subtotal"), MONEY(row->amounts.total - sums[ITEM_TAX]))                                 \
    COLUMN(DECIMAL, "tax", N_("Tax"), MONEY(sums[ITEM_TAX]))                                                           \
    COLUMN(DECIMAL, "total", N_("Total"), MONEY(row->amounts.total))                                                   \
    COLUMN(TEXT, "currency", N_("Currency"), invoice->currency)                                                        \
    COLUMN(TEXT, "cancels", N_("Cancels"), invoice->cancels)                                                           \
    COLUMN(DECIMAL, "prepaid", N_("Prepaid"), MONEY(sums[ITEM_PREPAID_HOURS] + sums[ITEM_PREPAID_MONEY]),              \
           COLUMN_DETAIL)                                                                                              \
    COLUMN(TEXT, "resource", N_("Resource"), row->resource)                                                            \
    COLUMN(TEXT, "revenue_account", N_("Revenue account"), revenue_account(settings, row->resource))

enum { COLUMNS_OF_RESOURCE = 2 };

BooksDetail books_detail(const Settings *settings) {
    const bool is_named =
        settings_text(settings, "billing.funds") || settings_entries(settings, "revenue_accounts")->len;
    return is_named ? BOOKS_BY_FUND_AND_RESOURCE : BOOKS_BY_INVOICE;
}

static const char *revenue_account(const Settings *settings, const char *resource) {
    const GArray *entries = settings_entries(settings, "revenue_accounts");
    for (guint i = 0; i < entries->len; i++) {
        const SettingEntry *entry = &g_array_index(entries, SettingEntry, i);
        g_autofree char *lower = g_ascii_strdown(entry->value, -1);
        g_auto(GStrv) patterns = text_split(lower, ",");
        for (char **pattern = patterns; *pattern; pattern++)
            if (g_pattern_match_simple(*pattern, resource ? resource : ""))
                return entry->name;
    }
    return NULL;
}

static int compare_rows(gconstpointer left, gconstpointer right, G_GNUC_UNUSED void *data) {
    const BooksRow *a = left, *b = right;
    const int order = g_strcmp0(a->fund, b->fund);
    return order ? order : g_strcmp0(a->resource, b->resource);
}

/* Of BooksRow *, by fund and resource. */
static GTree *invoice_rows(const Invoice *invoice, BooksDetail detail) {
    GTree *rows = g_tree_new_full(compare_rows, NULL, g_free, NULL);
    for (guint i = 0; i < invoice->lines->len; i++) {
        const Line *line = &g_array_index(invoice->lines, Line, i);
        BooksRow wanted = {invoice->payer.fund_code};
        if (line->amount == NO_DECIMAL)
            continue;
        if (detail == BOOKS_BY_FUND_AND_RESOURCE)
            wanted = (BooksRow){line->fund ? line->fund : wanted.fund, line->resource};
        BooksRow *row = g_tree_lookup(rows, &wanted);
        if (!row) {
            row = g_memdup2(&wanted, sizeof wanted);
            g_tree_insert(rows, row, row);
        }
        line_totals_add(&row->amounts, line);
    }
    return rows;
}

/* The codes of the funds that an invoice is charged to, as one cell. The caller frees it. */
static char *fund_codes(const Invoice *invoice) {
    g_autoptr(GTree) rows = invoice_rows(invoice, BOOKS_BY_FUND_AND_RESOURCE);
    GString *codes = g_string_new(NULL);
    const char *last = NULL;
    for (GTreeNode *node = g_tree_node_first(rows); node; node = g_tree_node_next(node)) {
        const char *code = ((const BooksRow *)g_tree_node_value(node))->fund;
        if (code && g_strcmp0(code, last) != 0)
            g_string_append_printf(codes, "%s%s", codes->len ? "; " : "", code);
        last = code;
    }
    return g_string_free(codes, codes->len == 0);
}

Table *books_table(const GPtrArray *invoices, BooksDetail detail, const Settings *settings, const Zone *zone) {
    Table *table = table_new(TABLE_COLUMNS(BOOKS_COLUMNS),
                             TABLE_WIDTH(BOOKS_COLUMNS) - (detail == BOOKS_BY_INVOICE ? COLUMNS_OF_RESOURCE : 0));
    for (size_t i = 0; i < invoices->len; i++) {
        const Invoice *invoice = invoices->pdata[i];
        g_autofree char *codes = detail == BOOKS_BY_INVOICE ? fund_codes(invoice) : NULL;
        g_autoptr(GTree) rows = invoice_rows(invoice, detail);
        for (GTreeNode *node = g_tree_node_first(rows); node; node = g_tree_node_next(node)) {
            const BooksRow *row = g_tree_node_value(node);
            const Decimal *sums = row->amounts.by_kind;
            char date[TIME_TEXT_SIZE];
            TABLE_ADD(table, BOOKS_COLUMNS);
        }
    }
    return table;
}
