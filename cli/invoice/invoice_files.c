#include "cli/invoice/invoice_files.h"

#include "analyze/billing/books.h"
#include "analyze/billing/invoices.h"
#include "cli/invoice/folder.h"
#include "core/base/gzip.h"
#include "report/invoice/invoice.h"

/* Workers render and compress parts of files; only the calling thread uses the ledger. */
enum { WORKERS = 2, PARTS_UNDER_WAY = 16 };

typedef struct {
    char *name;
    int64_t number;
    Table *rows;            /* of a CSV file */
    const Invoice *invoice; /* of a PDF file */
    GBytes *gzip;
    GError *error;
} FilePart;

typedef struct {
    const Settings *settings;
    const Zone *zone;
    const Language *language;
    Ledger *ledger;
    FileSet set;
    GThreadPool *pool;
    GAsyncQueue *made; /* of FilePart */
    size_t under_way;
    GError *error; /* after which SQLite may have rolled back, and must be given nothing more */
} Renderers;

static void make_part(void *task, void *data) {
    FilePart *part = task;
    const Renderers *renderers = data;
    g_autoptr(GBytes) content = part->rows ? render_csv_bytes(part->rows, (size_t)part->number, renderers->zone)
                                           : invoice_render(part->invoice, renderers->settings, renderers->zone,
                                                            renderers->language, &part->error);
    part->gzip = content ? gzip_pack(content, &part->error) : NULL;
    g_async_queue_push(renderers->made, part);
}

static void store_next_part(Renderers *renderers) {
    g_autofree FilePart *part = g_async_queue_pop(renderers->made);
    renderers->under_way--;
    if (!renderers->error)
        renderers->error = g_steal_pointer(&part->error);
    if (!renderers->error)
        invoices_store_file(renderers->ledger, renderers->set, part->name, part->number, span_of_bytes(part->gzip),
                            &renderers->error);
    g_free(part->name);
    table_free(part->rows);
    g_clear_pointer(&part->gzip, g_bytes_unref);
    g_clear_error(&part->error);
}

static void order_part(Renderers *renderers, FilePart part) {
    g_thread_pool_push(renderers->pool, g_memdup2(&part, sizeof part), NULL);
    if (++renderers->under_way > PARTS_UNDER_WAY)
        store_next_part(renderers);
}

#define SAFE_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-_"

/* "FIRST-SECOND", made safe, and `suffix`. */
static char *file_name(const char *first, const char *second, const char *suffix) {
    g_autofree char *stem = g_strconcat(first, "-", second, NULL);
    g_autofree char *safe = text_file_name(stem);
    return g_strconcat(safe, suffix, NULL);
}

char *invoice_files_stem(const Invoice *invoice) {
    if (invoice->number)
        return file_name(invoice->number, invoice->payer.id, "");
    g_autofree char *of_credit_note = g_strconcat("+cancels-", invoice->cancels, NULL);
    return file_name("draft", invoice->payer.id, invoice->cancels ? g_strcanon(of_credit_note, SAFE_BYTES, '_') : "");
}

static char *invoice_file_name(const Invoice *invoice, const char *suffix) {
    g_autofree char *stem = invoice_files_stem(invoice);
    return g_strconcat(stem, suffix, NULL);
}

static void order_runs(RunsPart runs, void *data) {
    Renderers *renderers = data;
    g_autofree char *earlier = text_file_name(period_label(runs.period, renderers->zone));
    /* A safe name has no plus sign, so this cannot be another payer's file. */
    g_autoptr(GString) suffix = g_string_new(NULL);
    if (runs.period.from != runs.invoice->period.from)
        g_string_append_printf(suffix, "+%s", earlier);
    if (runs.file > 0)
        g_string_append_printf(suffix, "+part%" G_GINT64_FORMAT, runs.file + 1);
    g_string_append(suffix, ".csv");
    order_part(
        renderers,
        (FilePart){.name = invoice_file_name(runs.invoice, suffix->str), .number = runs.number, .rows = runs.rows});
}

/* A correction is named by its first document. */
static char *books_file_name(const Bill *bill, const GPtrArray *invoices, bool draft) {
    if (bill && (draft || bill->owns_period))
        return file_name(draft ? "books-draft" : "books", period_label(bill->usage->period, bill->scope->zone), ".csv");
    const Invoice *first = invoices->pdata[0];
    return draft ? file_name("books-draft", first->cancels, ".csv") : file_name("books", first->number, ".csv");
}

static bool make_files(const Session *session, const Bill *bill, const GPtrArray *invoices, Ledger *ledger, FileSet set,
                       GError **error) {
    g_autoptr(Language) language = language_new(settings_text(session->settings, "report.language"), error);
    g_autoptr(GAsyncQueue) made = g_async_queue_new();
    Renderers renderers = {session->settings, ledger_zone(ledger), language, ledger, set, .made = made};
    renderers.pool = language ? g_thread_pool_new(make_part, &renderers, WORKERS, true, error) : NULL;
    if (!renderers.pool)
        return false;
    order_part(&renderers, (FilePart){.name = books_file_name(bill, invoices, ledger != session->scope.ledger),
                                      .rows = books_table(invoices, books_detail(session->settings), session->settings,
                                                          renderers.zone)});
    for (size_t i = 0; i < invoices->len && !renderers.error; i++)
        order_part(&renderers,
                   (FilePart){.name = invoice_file_name(invoices->pdata[i], ".pdf"), .invoice = invoices->pdata[i]});
    const bool read = !bill || renderers.error || bill_each_runs_part(bill, invoices, order_runs, &renderers, error);
    while (renderers.under_way)
        store_next_part(&renderers);
    g_thread_pool_free(renderers.pool, false, true);
    if (renderers.error)
        g_propagate_error(read ? error : NULL, renderers.error);
    return read && !renderers.error;
}

bool invoice_files_store(const Session *session, const Bill *bill, const GPtrArray *invoices, FileSet set,
                         GError **error) {
    return make_files(session, bill, invoices, session->scope.ledger, set, error);
}

bool invoice_files_draft(const Session *session, const Bill *bill, const GPtrArray *invoices, const char *folder,
                         GError **error) {
    g_autoptr(Ledger) scratch =
        ledger_open(NULL, LEDGER_TEMPORARY, ledger_zone(session->scope.ledger), session->settings, error);
    g_auto(Terms) none = terms_empty();
    g_autoptr(GArray) editions = editions_of(&none);
    IssuedPeriod period = {UNKNOWN, ALL_TIME, editions};
    if (!scratch || !periods_store(scratch, &period, session->now, error))
        return false;
    const FileSet set = {period.id, UNKNOWN};
    return make_files(session, bill, invoices, scratch, set, error) &&
           folder_write(scratch, set, folder, REPLACE_OTHERS, error);
}
