#include "cli/invoice_files.h"

#include "analyze/billing/invoices.h"
#include "analyze/billing/tables.h"
#include "cli/output.h"
#include "core/gzip.h"
#include "report/invoice.h"

/* Runs are rendered this many at a time, so that one large project needs no large table. */
enum { RUNS_PER_PIECE = 2048 };
enum { WORKERS = 2 };

/* Files are made on several threads, which take turns to hand them over. */
typedef struct {
    const Session *session;
    const Bill *bill;
    const Language *language;
    const GPtrArray *invoices, *runs;
    Destination destination;
    GMutex lock; /* of the ledger and `error` */
    GError *error;
} Workshop;

static bool deliver(Workshop *shop, const char *stem, const char *suffix, GBytes *content, GError **error) {
    g_autofree char *safe = text_file_name(stem);
    g_autofree char *name = g_strconcat(safe, suffix, NULL);
    if (shop->destination.folder)
        return output_write(shop->destination.folder, name, content, error);
    g_autoptr(GBytes) packed = gzip_pack(content, error);
    if (!packed)
        return false;
    /* The first failure is recorded under the lock: SQLite may have rolled back, and must be given no further file. */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shop->lock);
    if (!shop->error)
        invoices_store_file(shop->session->scope.ledger, shop->destination.set, name,
                            (Span){g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)}, &shop->error);
    return true;
}

static GBytes *runs_csv(const Bill *bill, const GPtrArray *runs) {
    GByteArray *csv = g_byte_array_new();
    g_autoptr(Table) table = charges_table_new(RUNS_BRIEF);
    for (size_t first = 0; first == 0 || first < runs->len; first += RUNS_PER_PIECE) {
        table_clear(table);
        if (runs->len)
            charges_table_add(table, bill->usage->charger, (const Run *const *)&runs->pdata[first],
                              MIN(runs->len - first, RUNS_PER_PIECE), bill->usage->period);
        g_autoptr(GBytes) bytes = render_table_bytes(table, FORMAT_SPREADSHEET, bill->scope->zone);
        Span piece = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
        if (first > 0)
            span_cut(&piece, '\n'); /* the header */
        g_byte_array_append(csv, (const guint8 *)piece.at, (guint)piece.size);
    }
    return g_byte_array_free_to_bytes(csv);
}

static bool make_invoice(Workshop *shop, size_t index, GError **error) {
    const Invoice *invoice = shop->invoices->pdata[index];
    g_autofree char *stem = g_strconcat(invoice->number ? invoice->number : "draft", "-", invoice->payer.id, NULL);
    g_autoptr(GBytes) pdf = invoice_render(invoice, shop->session->settings, ledger_zone(shop->session->scope.ledger),
                                           shop->language, error);
    if (!pdf || !deliver(shop, stem, ".pdf", pdf, error))
        return false;
    g_autoptr(GBytes) csv = shop->runs ? runs_csv(shop->bill, shop->runs->pdata[index]) : NULL;
    return !csv || deliver(shop, stem, ".csv", csv, error);
}

/* `task` is the invoice's index plus one, since a pool takes no NULL. */
static void work(void *task, void *data) {
    Workshop *shop = data;
    g_autoptr(GError) error = NULL;
    if (g_atomic_pointer_get(&shop->error) || make_invoice(shop, GPOINTER_TO_SIZE(task) - 1, &error))
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shop->lock);
    if (!shop->error)
        shop->error = g_steal_pointer(&error);
}

static bool make_books(Workshop *shop, GError **error) {
    const Zone *zone = ledger_zone(shop->session->scope.ledger);
    g_autoptr(Table) table = books_table(shop->invoices, zone);
    g_autoptr(GBytes) csv = render_table_bytes(table, FORMAT_SPREADSHEET, zone);
    const char *subject = shop->bill ? period_label(shop->bill->usage->period, zone)
                                     : ((const Invoice *)shop->invoices->pdata[0])->number;
    g_autofree char *stem = g_strconcat(shop->destination.folder ? "books-draft-" : "books-", subject, NULL);
    return deliver(shop, stem, ".csv", csv, error);
}

bool invoice_files_make(const Session *session, const Bill *bill, const GPtrArray *invoices, Destination destination,
                        GError **error) {
    g_autoptr(Language) language = language_new(settings_text(session->settings, "report.language"), error);
    g_autoptr(GPtrArray) runs = language && bill ? bill_invoice_runs(bill, invoices, error) : NULL;
    if (!language || (bill && !runs))
        return false;
    Workshop shop = {session, bill, language, invoices, runs, destination};
    g_mutex_init(&shop.lock);
    GThreadPool *pool = make_books(&shop, error) ? g_thread_pool_new(work, &shop, WORKERS, true, error) : NULL;
    for (size_t i = 0; pool && i < invoices->len; i++)
        g_thread_pool_push(pool, GSIZE_TO_POINTER(i + 1), NULL);
    if (pool)
        g_thread_pool_free(pool, false, true);
    g_mutex_clear(&shop.lock);
    if (shop.error)
        g_propagate_error(pool ? error : NULL, shop.error);
    return pool && !shop.error;
}

typedef struct {
    const char *folder;
    GThreadPool *pool;
    GAsyncQueue *errors; /* of GError */
} Writing;

typedef struct {
    char *name;
    GBytes *gzip;
} StoredFile;

static void write_file(void *task, void *data) {
    g_autofree StoredFile *file = task;
    const Writing *writing = data;
    GError *error = NULL;
    g_autoptr(GBytes) content = gzip_unpack(file->gzip, &error);
    if (!content || !output_write(writing->folder, file->name, content, &error))
        g_async_queue_push(writing->errors, error);
    g_bytes_unref(file->gzip);
    g_free(file->name);
}

static void queue_file(const char *name, Span gzip, void *writing) {
    StoredFile *file = g_new(StoredFile, 1);
    *file = (StoredFile){g_strdup(name), g_bytes_new(gzip.at, gzip.size)};
    g_thread_pool_push(((Writing *)writing)->pool, file, NULL);
}

bool invoice_files_write(Ledger *ledger, FileSet set, const char *folder, GError **error) {
    g_autoptr(GAsyncQueue) errors = g_async_queue_new_full((GDestroyNotify)g_error_free);
    Writing writing = {folder, NULL, errors};
    writing.pool = g_thread_pool_new(write_file, &writing, WORKERS, true, error);
    if (!writing.pool)
        return false;
    const bool read = invoices_each_file(ledger, set, queue_file, &writing, error);
    g_thread_pool_free(writing.pool, false, true);
    GError *failure = read ? g_async_queue_try_pop(errors) : NULL;
    if (failure)
        g_propagate_error(error, failure);
    return read && !failure;
}
