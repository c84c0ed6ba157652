#include "core/base/embedded.h"
#include "sql/ledger/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    LEDGER_FORMAT = 2,
    APPLICATION_ID = 0x4a4c4447, /* "JLDG" */
};

/* Opens for writing even to read, because only that can roll back what a killed import left behind. SQLite opens a
 * read-only file all the same. */
static Ledger *connect_to(const char *path, const Settings *settings, GError **error) {
    g_autoptr(Ledger) ledger = g_new0(Ledger, 1);
    g_rec_mutex_init(&ledger->lock);
    ledger->path = g_strdup(path);
    ledger->settings = settings;
    ledger->queries = g_ptr_array_new_with_free_func(query_free);
    /* An absolute path cannot be taken for a URI or ":memory:". */
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *file =
        !path || g_path_is_absolute(path) ? g_strdup(path ? path : "") : g_build_filename(folder, path, NULL);
    if (sqlite3_open_v2(file, &ledger->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        connection_fail(ledger, error);
        return NULL;
    }
    sqlite3_busy_handler(ledger->db, connection_wait, ledger);
    return query_run(ledger, SQL_LEDGER_CONFIGURE, NULL, error) ? g_steal_pointer(&ledger) : NULL;
}

typedef struct {
    int64_t application, format, objects;
} Identity;

static void take_identity(Row *row, void *identity) {
    *(Identity *)identity = (Identity){row_int(row, 0), row_int(row, 1), row_int(row, 2)};
}

static bool fail_missing(const char *path, GError **error) {
    return fail(error, "there is no ledger at %s. Make one with `jobledger import FILE`, or name one with --db", path);
}

/* *format is 0 for an empty file. */
static bool read_format(Ledger *ledger, int64_t *format, GError **error) {
    Identity identity = {0};
    if (!query_each(ledger, SQL_LEDGER_IDENTITY, NULL, take_identity, &identity, error))
        return false;
    *format = identity.objects ? identity.format : 0;
    if (identity.objects && identity.application != APPLICATION_ID)
        return fail(error, "%s is a database but not a jobledger ledger; name another file with --db", ledger->path);
    if (*format > LEDGER_FORMAT)
        return fail(error,
                    "%s has format %" G_GINT64_FORMAT ", from a newer jobledger; this version reads up to "
                    "format %d. Upgrade jobledger",
                    ledger->path, *format, LEDGER_FORMAT);
    return true;
}

static bool add_columns(Ledger *ledger, const char *table, RecordKind kind, int64_t format, GError **error) {
    RECORD_FOR_EACH (field, kind) {
        if (field->format != format)
            continue;
        g_autofree char *sql = g_strdup_printf("ALTER TABLE %s ADD COLUMN %s %s", table, field->column,
                                               field->is_text ? "TEXT" : "INTEGER");
        if (!connection_execute(ledger, sql, error))
            return false;
    }
    return true;
}

/* From the format before: first the new fields of core/run/fields.h, then that format's files in order of name. */
static bool step_to(Ledger *ledger, int64_t format, GError **error) {
    static const struct {
        const char *name;
        RecordKind kind;
    } TABLES[] = {{"owner", OWNERS}, {"shape", SHAPES}, {"outcome", OUTCOMES}, {"run", EXTRAS}, {"run_before", EXTRAS}};
    for (size_t i = 0; format > 1 && i < G_N_ELEMENTS(TABLES); i++)
        if (!add_columns(ledger, TABLES[i].name, TABLES[i].kind, format, error))
            return false;
    g_autofree char *prefix = g_strdup_printf("sql/migrations/%03d-", (int)format);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, prefix) && !connection_execute(ledger, file->data, error))
            return false;
    return true;
}

/* One transaction, so that a ledger whose migration was killed is still whole in its old format. */
static bool migrate(Ledger *ledger, const Zone *zone, GError **error) {
    int64_t format = 0;
    /* Another command may have done it while this one waited for the lock. */
    if (!ledger_begin(ledger, error) || !read_format(ledger, &format, error))
        return false;
    for (int64_t next = format + 1; next <= LEDGER_FORMAT; next++)
        if (!step_to(ledger, next, error))
            return false;
    if (format == 0 && !query_run(ledger, SQL_LEDGER_CREATE, ARGS(ARG_TEXT(zone_name(zone))), error))
        return false;
    g_autofree char *stamp =
        g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, LEDGER_FORMAT);
    return connection_execute(ledger, stamp, error) && ledger_commit(ledger, error);
}

/* `path` is an empty file, or NULL for a temporary copy. */
static Ledger *copy_to(Ledger *ledger, const char *path, GError **error) {
    if (!ledger_begin_read(ledger, error))
        return NULL;
    g_autoptr(Ledger) copy = connect_to(path, ledger->settings, error);
    if (!copy)
        return NULL;
    sqlite3_backup *backup = sqlite3_backup_init(copy->db, "main", ledger->db, "main");
    const bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    if (sqlite3_backup_finish(backup) == SQLITE_OK && copied)
        return g_steal_pointer(&copy);
    connection_fail(copy, error);
    return NULL;
}

/* An import that was refused must not fix the zone of the ledger that it made. */
static bool settle_zone(Ledger *ledger, const Zone *zone, GError **error) {
    int64_t used = 0;
    return query_int(ledger, SQL_LEDGER_USED, NULL, &used, error) &&
           (used || query_run(ledger, SQL_LEDGER_SET_ZONE, ARGS(ARG_TEXT(zone_name(zone))), error));
}

/* SQLite would make it readable by everyone. */
static bool create_private_file(const char *path, GError **error) {
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0)
        close(fd);
    return fd >= 0 || errno == EEXIST || fail(error, "cannot create %s: %s", path, g_strerror(errno));
}

static bool find_file(const char *path, LedgerMode mode, GError **error) {
    if (mode == LEDGER_TEMPORARY)
        return true;
    if (mode == LEDGER_CREATE)
        return create_private_file(path, error);
    return access(path, F_OK) == 0 || errno != ENOENT || fail_missing(path, error);
}

/* SQLite needs the folder too, for its journal. */
static bool is_read_only(const Ledger *ledger) {
    g_autofree char *folder = g_path_get_dirname(ledger->path);
    return sqlite3_db_readonly(ledger->db, "main") == 1 || access(folder, W_OK) != 0;
}

/* Whoever may only read an older ledger, such as an archived one, gets a temporary copy in today's format. */
static bool bring_up_to_date(Ledger **ledger, LedgerMode mode, const Zone *zone, GError **error) {
    int64_t format = 0;
    if (!read_format(*ledger, &format, error))
        return false;
    if (format == 0 && (mode == LEDGER_READ || mode == LEDGER_WRITE))
        return fail_missing((*ledger)->path, error);
    if (format < LEDGER_FORMAT && mode == LEDGER_READ && is_read_only(*ledger)) {
        g_autoptr(Ledger) original = *ledger;
        *ledger = copy_to(original, NULL, error);
        if (!*ledger)
            return false;
    }
    if (format < LEDGER_FORMAT && !migrate(*ledger, zone, error))
        return false;
    return mode != LEDGER_CREATE || format == 0 || settle_zone(*ledger, zone, error);
}

Ledger *ledger_open(const char *path, LedgerMode mode, const Zone *zone, const Settings *settings, GError **error) {
    if (!find_file(path, mode, error))
        return NULL;
    g_autoptr(Ledger) ledger = connect_to(mode == LEDGER_TEMPORARY ? NULL : path, settings, error);
    g_autofree char *own_zone = NULL;
    if (!ledger || !bring_up_to_date(&ledger, mode, zone, error) ||
        !query_string(ledger, SQL_LEDGER_ZONE, NULL, &own_zone, error))
        return NULL;
    ledger->zone = zone_new(own_zone, error);
    if (!ledger->zone)
        return NULL;
    zone_set_year_start(ledger->zone, (int)settings_count(settings, "organisation.fiscal_year_start"));
    return g_steal_pointer(&ledger);
}

Ledger *ledger_share(const Ledger *ledger, GError **error) {
    return connect_to(ledger->path, ledger->settings, error);
}

void ledger_close(Ledger *ledger) {
    if (!ledger)
        return;
    g_ptr_array_unref(ledger->queries);
    sqlite3_close(ledger->db);
    g_rec_mutex_clear(&ledger->lock);
    g_clear_pointer(&ledger->unindexed, g_array_unref);
    zone_free(ledger->zone);
    g_free(ledger->path);
    g_free(ledger);
}

bool ledger_is_temporary(const Ledger *ledger) {
    return !ledger->path;
}

const Zone *ledger_zone(const Ledger *ledger) {
    return ledger->zone;
}

bool ledger_begin_read(Ledger *ledger, GError **error) {
    return !sqlite3_get_autocommit(ledger->db) || query_run(ledger, SQL_LEDGER_BEGIN_READ, NULL, error);
}

bool ledger_begin(Ledger *ledger, GError **error) {
    g_assert(!ledger->writing);
    /* Two readers that each waited to write would wait for each other. */
    ledger_rollback(ledger);
    ledger->writing = (!ledger->path || query_run(ledger, SQL_LEDGER_SHARE_WHILE_WRITING, NULL, error)) &&
                      connection_execute(ledger, "BEGIN IMMEDIATE", error);
    return ledger->writing;
}

bool ledger_commit(Ledger *ledger, GError **error) {
    g_assert(!ledger->unindexed); /* runs that the index by owner lacks would not be found */
    const bool committed = connection_execute(ledger, "COMMIT", error);
    ledger_rollback(ledger);

    return committed;
}

void ledger_rollback(Ledger *ledger) {
    if (!sqlite3_get_autocommit(ledger->db))
        connection_execute(ledger, "ROLLBACK", NULL);
    ledger->writing = false;
    g_clear_pointer(&ledger->unindexed, g_array_unref);
}

bool ledger_backup(Ledger *ledger, const char *path, GError **error) {
    g_autoptr(Ledger) copy = copy_to(ledger, path, error);
    return copy != NULL;
}
