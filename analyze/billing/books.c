#include "analyze/billing/books.h"

typedef struct {
    const char *fund, *resource;
    Decimal by_kind[ITEM_KIND_COUNT], adjustments, total;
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
    COLUMN(TEXT, "fund_code", N_("Fund code"), row->fund)                                                              \
    COLUMN(DECIMAL, "usage", N_("Usage"), MONEY(sums[ITEM_USAGE]), COLUMN_DETAIL)                                      \
    COLUMN(DECIMAL, "discount", N_("Discount"), MONEY(sums[ITEM_DISCOUNT]), COLUMN_DETAIL)                             \
    COLUMN(DECIMAL, "adjustments", N_("Adjustments"), MONEY(row->adjustments), COLUMN_DETAIL)                          \
    COLUMN(DECIMAL, "one_offs", N_("One-offs"), MONEY(sums[ITEM_ONE_OFF]), COLUMN_DETAIL)                              \
    COLUMN(DECIMAL, "net", N_("Subtotal"), MONEY(row->total - sums[ITEM_TAX]))                                         \
    COLUMN(DECIMAL, "tax", N_("Tax"), MONEY(sums[ITEM_TAX]))                                                           \
    COLUMN(DECIMAL, "total", N_("Total"), MONEY(row->total))                                                           \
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
        g_auto(GStrv) patterns = g_strsplit(lower, ",", -1);
        for (char **pattern = patterns; *pattern; pattern++)
            if (g_pattern_match_simple(g_strstrip(*pattern), resource ? resource : ""))
                return entry->name;
    }
    return NULL;
}

static int compare_rows(gconstpointer left, gconstpointer right) {
    const BooksRow *a = left, *b = right;
    const int order = g_strcmp0(a->fund, b->fund);
    return order ? order : g_strcmp0(a->resource, b->resource);
}

static void add_line(BooksRow *row, const Line *line) {
    *(line->adjustment ? &row->adjustments : &row->by_kind[line->kind]) += line_amount(line);
    row->total += line_amount(line);
}

/* Of BooksRow *. */
static GList *invoice_rows(const Invoice *invoice, BooksDetail detail) {
    g_autoptr(GTree) rows = g_tree_new(compare_rows);
    GList *list = NULL;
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
            list = g_list_prepend(list, row);
        }
        add_line(row, line);
    }
    return g_list_sort(list, compare_rows);
}

/* The codes of the funds that an invoice is charged to, as one cell. The caller frees it. */
static char *fund_codes(const Invoice *invoice) {
    GList *rows = invoice_rows(invoice, BOOKS_BY_FUND_AND_RESOURCE);
    GString *codes = g_string_new(NULL);
    const char *last = NULL;
    for (const GList *item = rows; item; item = item->next) {
        const char *code = ((const BooksRow *)item->data)->fund;
        if (code && g_strcmp0(code, last) != 0)
            g_string_append_printf(codes, "%s%s", codes->len ? "; " : "", code);
        last = code;
    }
    g_list_free_full(rows, g_free);
    return g_string_free(codes, codes->len == 0);
}

Table *books_table(const GPtrArray *invoices, BooksDetail detail, const Settings *settings, const Zone *zone) {
    Table *table = table_new(TABLE_COLUMNS(BOOKS_COLUMNS),
                             TABLE_WIDTH(BOOKS_COLUMNS) - (detail == BOOKS_BY_INVOICE ? COLUMNS_OF_RESOURCE : 0));
    for (size_t i = 0; i < invoices->len; i++) {
        const Invoice *invoice = invoices->pdata[i];
        g_autofree char *codes = detail == BOOKS_BY_INVOICE ? fund_codes(invoice) : NULL;
        GList *rows = invoice_rows(invoice, detail);
        for (const GList *item = rows; item; item = item->next) {
            BooksRow *row = item->data;
            const Decimal *sums = row->by_kind;
            char date[TIME_TEXT_SIZE];
            if (codes)
                row->fund = codes;
            TABLE_ADD(table, BOOKS_COLUMNS);
        }
        g_list_free_full(rows, g_free);
    }
    return table;
}
