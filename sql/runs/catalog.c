#include "sql/runs/catalog.h"

#include "sql/ledger/query.h"

enum { LEADING_COLUMNS = 3 }; /* id, import, cluster */

static const struct {
    QueryName load, add;
} queries[RECORD_KINDS] = {[OWNERS] = {SQL_CATALOG_OWNERS, SQL_CATALOG_ADD_OWNER},
                           [SHAPES] = {SQL_CATALOG_SOME_SHAPES, SQL_CATALOG_ADD_SHAPE},
                           [OUTCOMES] = {SQL_CATALOG_OUTCOMES, SQL_CATALOG_ADD_OUTCOME}};

enum { SHAPES_LOADED = 1 << 15 };

typedef struct {
    const Catalog *catalog;
    RecordKind kind;
    uint32_t next; /* the index that the next row must have */
    RecordVisitor *visit;
    void *data;
    bool damaged;
} RecordScan;

static void take_record(Row *row, void *data) {
    RecordScan *scan = data;
    const StoredCluster *stored = catalog_cluster(scan->catalog, row_int(row, 2));
    const uint32_t index = scan->next++;
    scan->damaged |= !stored || row_int(row, 0) != scan->next;
    if (scan->damaged)
        return;
    AnyRecord record;
    memset(&record, 0, sizeof record);
    row_record(row, LEADING_COLUMNS, scan->kind, &record);
    scan->damaged = !scan->visit(scan->kind, &stored->cluster, &record, index, scan->data);
}

static bool fail_damaged(GError **error) {
    return fail(error, "the ledger's tables have been changed by hand; restore it from a backup");
}

bool catalog_each_record(const Catalog *catalog, Ledger *ledger, RecordKind kind, uint32_t from, uint32_t to,
                         RecordVisitor *visit, void *data, GError **error) {
    RecordScan scan = {catalog, kind, from, visit, data};
    if (!query_each(ledger, queries[kind].load, ARGS(ARG_INT(from), ARG_INT(to)), take_record, &scan, error))
        return false;
    const bool lacks_some = kind == SHAPES && scan.next != to;
    return !(scan.damaged || lacks_some) || fail_damaged(error);
}

/* A RecordVisitor, whose data is a Catalog. Only a shape may equal an earlier one. */
static bool keep_record(RecordKind kind, const Cluster *cluster, const AnyRecord *record, uint32_t index, void *data) {
    const Catalog *catalog = data;
    const void *kept = records_keep_as(catalog->records, kind, cluster, record, index);
    if (index >= catalog->by_index[kind]->len)
        g_ptr_array_set_size(catalog->by_index[kind], (int)index + 1);
    catalog->by_index[kind]->pdata[index] = (void *)kept;
    return kind == SHAPES || record_index(kind, kept) == index;
}

const Shape *catalog_load_shape(const Catalog *catalog, Ledger *ledger, uint32_t index) {
    catalog_each_record(catalog, ledger, SHAPES, index, index + 1, keep_record, (void *)catalog, NULL);
    return catalog->by_index[SHAPES]->pdata[index];
}

static void load_cluster(Row *row, void *data) {
    Catalog *catalog = data;
    Arena *arena = records_arena(catalog->records);
    const StoredCluster stored = {{row_int(row, 0), arena_text(arena, row_text(row, 1)), row_int(row, 2) ? LSF : SLURM},
                                  (NamedBy)row_int(row, 3)};
    g_ptr_array_add(catalog->clusters, arena_copy(arena, &stored, sizeof stored));
}

Catalog *catalog_load_clusters(Ledger *ledger, GError **error) {
    g_autoptr(Catalog) catalog = g_new0(Catalog, 1);
    catalog->records = records_new();
    catalog->clusters = g_ptr_array_new();
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++)
        catalog->by_index[kind] = g_ptr_array_new();
    return query_each(ledger, SQL_CLUSTER_ALL, NULL, load_cluster, catalog, error) ? g_steal_pointer(&catalog) : NULL;
}

bool catalog_count_shapes(Ledger *ledger, uint32_t *count, GError **error) {
    int64_t last_id = 0;
    if (!query_int(ledger, SQL_CATALOG_SHAPE_COUNT, NULL, &last_id, error))
        return false;
    *count = (uint32_t)last_id;
    return (last_id >= 0 && last_id <= INT32_MAX) || fail_damaged(error);
}

Catalog *catalog_load(Ledger *ledger, GError **error) {
    g_autoptr(Catalog) catalog = catalog_load_clusters(ledger, error);
    uint32_t shapes = 0;
    if (!catalog || !catalog_count_shapes(ledger, &shapes, error))
        return NULL;
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++) {
        const uint32_t first = kind == SHAPES && shapes > SHAPES_LOADED ? shapes - SHAPES_LOADED : 0;
        if (!catalog_each_record(catalog, ledger, kind, first, shapes, keep_record, catalog, error))
            return NULL;
        records_number_from(catalog->records, kind, catalog->by_index[kind]->len);
        catalog->saved[kind] = records_all(catalog->records, kind)->len;
    }
    return g_steal_pointer(&catalog);
}

void catalog_free(Catalog *catalog) {
    if (!catalog)
        return;
    g_ptr_array_unref(catalog->clusters);
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++)
        g_ptr_array_unref(catalog->by_index[kind]);
    records_unref(catalog->records);
    g_free(catalog);
}

StoredCluster *catalog_cluster(const Catalog *catalog, int64_t id) {
    for (guint i = 0; i < catalog->clusters->len; i++)
        if (((const Cluster *)catalog->clusters->pdata[i])->id == id)
            return catalog->clusters->pdata[i];
    return NULL;
}

static const void *adopt(Catalog *catalog, RecordKind kind, const Cluster *cluster, const void *record) {
    const void **own = record_counterpart(record);
    if (!*own)
        *own = records_keep(catalog->records, kind, cluster, record);
    return *own;
}

void catalog_adopt(Catalog *catalog, const Cluster *cluster, Run *run) {
    run->owner = adopt(catalog, OWNERS, cluster, run->owner);
    run->shape = adopt(catalog, SHAPES, cluster, run->shape);
    run->outcome = adopt(catalog, OUTCOMES, cluster, run->outcome);
}

bool catalog_save(Catalog *catalog, Ledger *ledger, int64_t import, GError **error) {
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++)
        for (const GPtrArray *all = records_all(catalog->records, kind); catalog->saved[kind] < all->len;) {
            const void *record = all->pdata[catalog->saved[kind]++];
            if (record_index(kind, record) < catalog->by_index[kind]->len)
                continue; /* it has been loaded since */
            g_ptr_array_add(catalog->by_index[kind], (void *)record);
            Arg args[LEADING_COLUMNS + RECORD_FIELDS_MAX + 1] = {ARG_INT(catalog->by_index[kind]->len), ARG_INT(import),
                                                                 ARG_INT(record_cluster(record)->id)};
            Arg *arg = &args[LEADING_COLUMNS];
            RECORD_FOR_EACH (field, kind) {
                *arg++ = (Arg){field->is_text ? ARG_IS_TEXT : ARG_IS_INTEGER, record_field(field, record), 0};
            }
            if (!query_run(ledger, queries[kind].add, args, error))
                return false;
        }
    return true;
}
