#include "analyze/usage/licences.h"

#include "analyze/measure/measures.h"
#include "analyze/usage/load.h"
#include "analyze/waiting/waits.h"

#define LICENCES "license:*"
#define PREFIX "license:"

/* The tables that say something of licences.  */
enum { HELD, LOAD, WAITS, SOURCES };

typedef struct {
    const char *cluster, *resource;
    size_t rows[SOURCES]; /* SIZE_MAX where it has none */
} LicenceRows;

static Table *held_table(const Scope *scope, const char *by, const char *key, const Pricer *pricer, GError **error) {
    g_autoptr(Totals) totals =
        totals_scan(scope, &(TotalsQuery){{by, key}, LICENCES, pricer, .with_users = true}, error);
    if (!totals)
        return NULL;
    Table *table = measures_ranked(totals, "jobs,users,alloc_hours,amount", "alloc_hours");
    table_sort(table, "amount", LARGEST_FIRST);
    return table;
}

static Table *waits_table(const Scope *scope, GError **error) {
    g_autoptr(Totals) totals = totals_new(scope, &(TotalsQuery){{.keys = "cluster,wanted"}}, error);
    if (!totals || !waits_each(scope, true, WITHOUT_TEXT, totals_add_waits, totals, error))
        return NULL;
    return measures_table(totals, "wait_hours");
}

/* `by_name` leads from "cluster licence", in lower case, to LicenceRows. `column` names the licence. */
static void index_rows(GHashTable *by_name, const Table *table, const char *column, size_t source) {
    for (size_t row = 0; row < table_row_count(table); row++) {
        const char *cluster = table_text(table, row, "cluster");
        const char *resource = table_text(table, row, column);
        if (!resource || !g_str_has_prefix(resource, PREFIX))
            continue;
        g_autofree char *name = g_strconcat(cluster, " ", resource, NULL), *lower = g_ascii_strdown(name, -1);
        LicenceRows *rows = g_hash_table_lookup(by_name, lower);
        if (!rows) {
            rows = g_memdup2(&(LicenceRows){cluster, resource, {SIZE_MAX, SIZE_MAX, SIZE_MAX}}, sizeof *rows);
            g_hash_table_insert(by_name, g_strdup(lower), rows);
        }
        rows->rows[source] = row;
    }
}

/* Only whole tokens are bought. */
static int64_t tokens(double amount) {
    return isnan(amount) ? UNKNOWN : (int64_t)ceil(amount - 1e-6);
}

#define LICENCE_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "cluster", N_("Cluster"), licence->cluster)                                                           \
    COLUMN(TEXT, "feature", N_("Licence"), licence->resource + strlen(PREFIX))                                         \
    COLUMN(COUNT, "jobs", N_("Jobs"), was_held ? table_integer(held, rows[HELD], "jobs") : 0)                          \
    COLUMN(COUNT, "users", N_("Users"), was_held ? table_integer(held, rows[HELD], "users") : 0)                       \
    COLUMN(HOURS, "alloc_hours", N_("Hours held"), was_held ? table_real(held, rows[HELD], "alloc_hours") : 0)         \
    COLUMN(DECIMAL, "amount", N_("At list price"), was_held ? table_text(held, rows[HELD], "amount") : NULL)           \
    COLUMN(COUNT, "tokens", N_("Tokens owned"), tokens(table_number(load, rows[LOAD], "capacity")))                    \
    COLUMN(COUNT, "peak", N_("Peak"), tokens(table_number(load, rows[LOAD], "peak")))                                  \
    COLUMN(HOURS, "hours_full", N_("Hours at the limit"), table_number(load, rows[LOAD], "hours_full"))                \
    COLUMN(HOURS, "wait_hours", N_("Hours waited"), fmax(table_number(waits, rows[WAITS], "wait_hours"), 0))           \
    COLUMN(COUNT, "served_95", N_("Enough 95% of the time"), tokens(table_number(load, rows[LOAD], "served_95")))      \
    COLUMN(COUNT, "served_99", N_("Enough 99% of the time"), tokens(table_number(load, rows[LOAD], "served_99")))

static Table *join_sources(const Table *held, const Table *load, const Table *waits) {
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    index_rows(by_name, held, "resource", HELD);
    index_rows(by_name, load, "resource", LOAD);
    index_rows(by_name, waits, "wanted", WAITS);
    Table *table = TABLE_NEW(LICENCE_COLUMNS);
    GHashTableIter each;
    const LicenceRows *licence;
    for (g_hash_table_iter_init(&each, by_name); g_hash_table_iter_next(&each, NULL, (void **)&licence);) {
        const size_t *rows = licence->rows;
        const bool was_held = rows[HELD] != SIZE_MAX;
        TABLE_ADD(table, LICENCE_COLUMNS);
    }
    table_sort(table, "cluster", SMALLEST_FIRST);
    table_sort(table, "feature", SMALLEST_FIRST);
    table_sort(table, "alloc_hours", LARGEST_FIRST);
    table_sort(table, "amount", LARGEST_FIRST);
    return table;
}

Table *licences_table(const Scope *scope, const Pricer *pricer, GError **error) {
    g_autoptr(Table) held = held_table(scope, "cluster", "resource", pricer, error);
    if (!held)
        return NULL;
    /* The rest reads every run, which a site without licences is spared. */
    if (table_row_count(held) == 0)
        return TABLE_NEW(LICENCE_COLUMNS);
    g_autoptr(Table) load = load_of_resources(scope, NULL, LICENCES, error);
    g_autoptr(Table) waits = load ? waits_table(scope, error) : NULL;
    return waits ? join_sources(held, load, waits) : NULL;
}

Table *licences_holders(const Scope *scope, const char *by, const Pricer *pricer, GError **error) {
    return held_table(scope, by, "feature", pricer, error);
}
