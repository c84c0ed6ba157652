#include "sql/billing/invoices.h"

#include "sql/billing/rows.h"

static Line row_line(Row *row) {
    return (Line){.kind = (ItemKind)row_choice(row, 0, item_kind_names, ITEM_KIND_COUNT),
                  .payer = row_name(row, 1),
                  .period = {row_int(row, 2), row_int(row, 3)},
                  .adjustment = row_int(row, 4) != 0,
                  .project = row_name(row, 5),
                  .cluster = row_name(row, 6),
                  .queue = row_name(row, 7),
                  .resource = row_name(row, 8),
                  .doubt = (Doubt)row_choice(row, 9, doubt_names, DOUBT_COUNT),
                  .reserved = row_int(row, 10) != 0,
                  .id = row_name(row, 11),
                  .reason = row_name(row, 12),
                  .quantity = row_decimal(row, 13),
                  .price = row_decimal(row, 14),
                  .amount = row_decimal(row, 15),
                  .qos = row_name(row, 16),
                  .price_from = row_int(row, 17),
                  .date = row_int(row, 18),
                  .fund = row_name(row, 19)};
}

static bool store_line(Ledger *ledger, int64_t invoice, const Line *line, int decimals, GError **error) {
    return query_run(
        ledger, SQL_INVOICE_INSERT_LINE,
        ARGS(ARG_INT(invoice), ARG_TEXT(item_kind_names[line->kind]), ARG_TEXT(line->payer), ARG_INT(line->period.from),
             ARG_INT(line->period.to), ARG_INT(line->adjustment), ARG_TEXT(line->project), ARG_TEXT(line->cluster),
             ARG_TEXT(line->queue), ARG_TEXT(line->resource), ARG_TEXT(doubt_names[line->doubt]),
             ARG_INT(line->reserved), ARG_TEXT(line->id), ARG_TEXT(line->reason), ARG_DECIMAL(line->quantity, 0),
             ARG_DECIMAL(line->price, 0), ARG_DECIMAL(line->amount, decimals), ARG_TEXT(line->qos),
             ARG_INT(line->price_from), ARG_DECIMAL(line_hours(line), 6), ARG_INT(line->date), ARG_TEXT(line->fund)),
        error);
}

bool invoices_store_loose_line(Ledger *ledger, const Line *line, GError **error) {
    return store_line(ledger, UNKNOWN, line, 0, error);
}

bool invoices_store(Ledger *ledger, const Settings *settings, int64_t period, Invoice *invoice, GError **error) {
    int64_t last = 0;
    if (!query_int(ledger, SQL_INVOICE_LAST_ID, NULL, &last, error))
        return false;
    invoice->id = MAX(last + 1, settings_count(settings, "billing.first_number"));
    const char *prefix = settings_text(settings, "billing.number_prefix");
    g_autofree char *number = g_strdup_printf("%s%06" G_GINT64_FORMAT, prefix, invoice->id);
    invoice->number = g_intern_string(number);
    const Payer *payer = &invoice->payer;
    bool stored =
        query_run(ledger, SQL_INVOICE_INSERT,
                  ARGS(ARG_INT(invoice->id), ARG_TEXT(number), ARG_INT(period), ARG_INT(invoice->date),
                       ARG_TEXT(payer->id), ARG_TEXT(payer->name), ARG_TEXT(payer->leader), ARG_TEXT(payer->email),
                       ARG_TEXT(payer->address), ARG_TEXT(payer->fund_code), ARG_TEXT(invoice->currency),
                       ARG_INT(invoice->decimals), ARG_DECIMAL(invoice->total, invoice->decimals),
                       ARG_TEXT(invoice->cancels), ARG_INT(invoice->rebill), ARG_INT(invoice->due)),
                  error);
    for (size_t i = 0; stored && i < invoice->lines->len; i++)
        stored = store_line(ledger, invoice->id, &g_array_index(invoice->lines, Line, i), invoice->decimals, error);
    return stored &&
           (!invoice->cancels || query_run(ledger, SQL_INVOICE_REOPEN, ARGS(ARG_TEXT(invoice->cancels)), error));
}

bool invoices_rebill(Ledger *ledger, const char *number, GError **error) {
    return query_run(ledger, SQL_INVOICE_REBILL, ARGS(ARG_TEXT(number)), error) &&
           query_run(ledger, SQL_INVOICE_REOPEN, ARGS(ARG_TEXT(number)), error);
}

static Payer row_payer(Row *row, int first) {
    return (Payer){row_name(row, first),      row_name(row, first + 1), row_name(row, first + 2),
                   row_name(row, first + 3),  row_name(row, first + 4), row_name(row, first + 5),
                   .tax_percent = NO_DECIMAL, .budget = NO_DECIMAL};
}

static void read_payer(Row *row, void *payer) {
    *(Payer *)payer = row_payer(row, 0);
}

bool invoices_last_payer(Ledger *ledger, Payer *payer, GError **error) {
    return query_each(ledger, SQL_INVOICE_LAST_PAYER, ARGS(ARG_TEXT(payer->id)), read_payer, payer, error);
}

static void read_invoice(Row *row, void *invoices) {
    Invoice *invoice = invoice_new();
    invoice->id = row_int(row, 0);
    invoice->number = row_name(row, 1);
    invoice->cancels = row_name(row, 2);
    invoice->date = row_int(row, 3);
    invoice->period = (Period){row_int(row, 4), row_int(row, 5)};
    invoice->payer = row_payer(row, 6);
    invoice->currency = row_name(row, 12);
    invoice->decimals = (int)row_int(row, 13);
    invoice->due = row_int(row, 14);
    invoice->cancelled_by = row_name(row, 15);
    invoice->rebill = row_int(row, 16) != 0;
    g_ptr_array_add(invoices, invoice);
}

static void read_invoice_line(Row *row, void *invoice) {
    invoice_add(invoice, row_line(row));
}

GPtrArray *invoices_list(Ledger *ledger, const char *number, int64_t period, GError **error) {
    g_autoptr(GPtrArray) invoices = g_ptr_array_new_with_free_func((GDestroyNotify)invoice_free);
    bool read =
        query_each(ledger, SQL_INVOICE_LIST, ARGS(ARG_TEXT(number), ARG_INT(period)), read_invoice, invoices, error);
    for (size_t i = 0; read && i < invoices->len; i++) {
        Invoice *invoice = invoices->pdata[i];
        read = query_each(ledger, SQL_INVOICE_LINES, ARGS(ARG_INT(invoice->id)), read_invoice_line, invoice, error);
    }
    return read ? g_steal_pointer(&invoices) : NULL;
}

static void read_issued_line(Row *row, void *lines) {
    const IssuedLine line = {row_line(row), row_name(row, 20), row_name(row, 21), row_int(row, 22) == 1,
                             row_int(row, 23) == 1};
    g_array_append_val(lines, line);
}

GArray *invoices_settled_lines(Ledger *ledger, Period period, GError **error) {
    return rows_read(ledger, SQL_INVOICE_SETTLED_LINES, ARGS(ARG_INT(period.from)), read_issued_line,
                     sizeof(IssuedLine), error);
}

GArray *invoices_one_offs(Ledger *ledger, GError **error) {
    return rows_read(ledger, SQL_INVOICE_ONE_OFFS, NULL, read_issued_line, sizeof(IssuedLine), error);
}

GPtrArray *invoices_forgiven(Ledger *ledger, int64_t period, GError **error) {
    g_autoptr(GPtrArray) payers = g_ptr_array_new();
    if (!query_each(ledger, SQL_INVOICE_FORGIVEN, ARGS(ARG_INT(period)), row_add_name, payers, error))
        return NULL;
    return g_steal_pointer(&payers);
}

bool invoices_store_file(Ledger *ledger, FileSet set, const char *name, int64_t part, Span gzip, GError **error) {
    return query_run(ledger, SQL_INVOICE_INSERT_FILE,
                     ARGS(ARG_INT(set.period), ARG_INT(set.first), ARG_TEXT(name), ARG_INT(part), ARG_BLOB(gzip)),
                     error);
}

typedef struct {
    FileVisitor *visit;
    void *data;
    GError *error;
} FileVisit;

static void read_file(Row *row, void *data) {
    FileVisit *files = data;
    const Span part = row_blob(row, 1);
    g_autoptr(GBytes) gzip = g_bytes_new_static(part.at, part.size);
    if (!files->error)
        files->visit(row_text(row, 0), gzip, files->data, &files->error);
}

bool invoices_each_file(Ledger *ledger, FileSet set, const char *stem, FileVisitor *visit, void *data, GError **error) {
    FileVisit files = {visit, data};
    const Arg *args = ARGS(ARG_INT(set.period), ARG_INT(set.first), ARG_TEXT(stem));
    const bool read = query_each(ledger, SQL_INVOICE_FILES, args, read_file, &files, error);
    if (files.error)
        g_propagate_error(read ? error : NULL, files.error);
    return read && !files.error;
}
