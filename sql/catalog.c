#include "sql/catalog.h"

#include "sql/query.h"

/* A stored record, with what its hash table needs to know about it. */
typedef struct {
    union {
        Owner owner;
        Shape shape;
        Outcome outcome;
    } record;
    const struct Layout *layout;
    const Cluster *cluster;
} Entry;

enum { FIELDS_MAX = 8, LEADING_COLUMNS = 3 /* id, import, cluster */ };

/* A record's stored members, in the order of its table's columns. */
typedef struct Layout {
    const char *load, *add;
    size_t size, index;
    int count;
    struct {
        size_t offset;
        bool is_text;
    } fields[FIELDS_MAX];
} Layout;

/* clang-format off */
#define TEXT(type, member) {offsetof(type, member), true}
#define NUMBER(type, member) {offsetof(type, member), false}
static const Layout layouts[RECORD_KINDS] = {
    [OWNERS] = {"catalog/owners", "catalog/add_owner", sizeof(Owner), offsetof(Owner, index), 6,
                {TEXT(Owner, user), TEXT(Owner, project), TEXT(Owner, queue), TEXT(Owner, qos),
                 TEXT(Owner, share_path), TEXT(Owner, service_class)}},
    [SHAPES] = {"catalog/shapes", "catalog/add_shape", sizeof(Shape), offsetof(Shape, index), 8,
                {NUMBER(Shape, cpus), NUMBER(Shape, requested_cpus), NUMBER(Shape, nodes), NUMBER(Shape, gpus),
                 NUMBER(Shape, billing), NUMBER(Shape, mem_bytes), NUMBER(Shape, time_limit), TEXT(Shape, resources)}},
    [OUTCOMES] = {"catalog/outcomes", "catalog/add_outcome", sizeof(Outcome), offsetof(Outcome, index), 6,
                  {TEXT(Outcome, state_name), TEXT(Outcome, reason), NUMBER(Outcome, exit_code), NUMBER(Outcome, tasks),
                   NUMBER(Outcome, flags), NUMBER(Outcome, grades)}},
};
/* clang-format on */
G_STATIC_ASSERT(sizeof(Grades) == sizeof(int64_t) && G_BYTE_ORDER == G_LITTLE_ENDIAN);

static Cell field_of(const Entry *entry, int field) {
    Cell cell;
    memcpy(&cell, (const char *)&entry->record + entry->layout->fields[field].offset, sizeof cell);
    return cell;
}

static void set_field(Entry *entry, int field, Cell cell) {
    memcpy((char *)&entry->record + entry->layout->fields[field].offset, &cell, sizeof cell);
}

static guint hash_entry(const void *key) {
    const Entry *entry = key;
    uint64_t hash = (uint64_t)entry->cluster->id;
    for (int i = 0; i < entry->layout->count; i++) {
        const Cell cell = field_of(entry, i);
        const uint64_t part =
            entry->layout->fields[i].is_text && cell.text ? g_str_hash(cell.text) : (uint64_t)cell.integer;
        hash = (hash ^ hash >> 29 ^ part) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (guint)(hash >> 32);
}

static gboolean equal_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    for (int i = 0; i < a->layout->count; i++) {
        const Cell x = field_of(a, i), y = field_of(b, i);
        if (x.integer != y.integer &&
            !(a->layout->fields[i].is_text && x.text && y.text && strcmp(x.text, y.text) == 0))
            return FALSE;
    }
    return a->cluster == b->cluster;
}

/* Adds a copy, filling in the members that are not stored. */
static Entry *keep(Catalog *catalog, RecordKind kind, const Entry *entry) {
    Entry *copy = arena_copy(catalog->arena, entry, sizeof *entry);
    for (int i = 0; i < copy->layout->count; i++)
        if (copy->layout->fields[i].is_text)
            set_field(copy, i, (Cell){.text = arena_text(catalog->arena, field_of(copy, i).text)});
    const uint32_t index = catalog->records[kind]->len;
    memcpy((char *)&copy->record + copy->layout->index, &index, sizeof index);
    if (kind == OWNERS)
        copy->record.owner.cluster = copy->cluster;
    if (kind == OUTCOMES && copy->record.outcome.state_name)
        copy->record.outcome.state = state_from_name(span_of(copy->record.outcome.state_name));
    g_ptr_array_add(catalog->records[kind], copy);
    return copy;
}

typedef struct {
    Catalog *catalog;
    RecordKind kind;
    bool damaged;
} Loading;

static void load_record(Row *row, void *data) {
    Loading *loading = data;
    Entry entry = {.layout = &layouts[loading->kind],
                   .cluster = (const Cluster *)catalog_cluster(loading->catalog, row_int(row, 2))};
    memset(&entry.record, 0, sizeof entry.record);
    for (int i = 0; i < entry.layout->count; i++)
        set_field(&entry, i,
                  entry.layout->fields[i].is_text ? (Cell){.text = row_text(row, LEADING_COLUMNS + i)}
                                                  : (Cell){.integer = row_int(row, LEADING_COLUMNS + i)});
    keep(loading->catalog, loading->kind, &entry);
    loading->damaged |= !entry.cluster || row_int(row, 0) != loading->catalog->records[loading->kind]->len;
}

static void load_cluster(Row *row, void *data) {
    Catalog *catalog = data;
    const StoredCluster stored = {
        {row_int(row, 0), arena_text(catalog->arena, row_text(row, 1)), row_int(row, 2) ? LSF : SLURM},
        (NamedBy)row_int(row, 3),
        arena_text(catalog->arena, row_text(row, 4)),
        row_int(row, 5)};
    g_ptr_array_add(catalog->clusters, arena_copy(catalog->arena, &stored, sizeof stored));
}

Catalog *catalog_load(Ledger *ledger, GError **error) {
    g_autoptr(Catalog) catalog = g_new0(Catalog, 1);
    catalog->arena = arena_new();
    catalog->clusters = g_ptr_array_new();
    if (!query_each(ledger, "cluster/all", NULL, load_cluster, catalog, error))
        return NULL;
    for (Loading loading = {catalog, OWNERS, false}; loading.kind < RECORD_KINDS; loading.kind++) {
        catalog->records[loading.kind] = g_ptr_array_new();
        if (!query_each(ledger, layouts[loading.kind].load, NULL, load_record, &loading, error))
            return NULL;
        if (loading.damaged) {
            fail(error, "rows have been deleted from the ledger's tables by hand; restore it from a backup");
            return NULL;
        }
    }
    return g_steal_pointer(&catalog);
}

void catalog_free(Catalog *catalog) {
    if (!catalog)
        return;
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++) {
        g_clear_pointer(&catalog->records[kind], g_ptr_array_unref);
        g_clear_pointer(&catalog->known[kind], g_hash_table_unref);
    }
    g_ptr_array_unref(catalog->clusters);
    arena_free(catalog->arena);
    g_free(catalog);
}

StoredCluster *catalog_cluster(const Catalog *catalog, int64_t id) {
    for (guint i = 0; i < catalog->clusters->len; i++)
        if (((const Cluster *)catalog->clusters->pdata[i])->id == id)
            return catalog->clusters->pdata[i];
    return NULL;
}

const Cluster *catalog_record_cluster(const void *record) {
    return ((const Entry *)record)->cluster;
}

static GHashTable *known_records(Catalog *catalog, RecordKind kind) {
    if (!catalog->known[kind]) {
        catalog->known[kind] = g_hash_table_new(hash_entry, equal_entries);
        for (guint i = 0; i < catalog->records[kind]->len; i++)
            g_hash_table_add(catalog->known[kind], catalog->records[kind]->pdata[i]);
    }
    return catalog->known[kind];
}

static const void *intern(Catalog *catalog, Ledger *ledger, int64_t import, RecordKind kind, const Cluster *cluster,
                          const void *record, GError **error) {
    Entry wanted;
    wanted.layout = &layouts[kind];
    wanted.cluster = cluster;
    memcpy(&wanted.record, record, layouts[kind].size);
    Entry *entry = g_hash_table_lookup(known_records(catalog, kind), &wanted);
    if (entry)
        return entry;
    entry = keep(catalog, kind, &wanted);
    g_hash_table_add(catalog->known[kind], entry);
    Arg args[LEADING_COLUMNS + FIELDS_MAX + 1] = {ARG_INT(catalog->records[kind]->len), ARG_INT(import),
                                                  ARG_INT(cluster->id)};
    for (int i = 0; i < entry->layout->count; i++)
        args[LEADING_COLUMNS + i] =
            (Arg){entry->layout->fields[i].is_text ? ARG_IS_TEXT : ARG_IS_INTEGER, field_of(entry, i), 0};
    return query_run(ledger, entry->layout->add, args, error) ? entry : NULL;
}

bool catalog_intern(Catalog *catalog, Ledger *ledger, int64_t import, const Cluster *cluster, Run *run,
                    GError **error) {
    Outcome outcome = *run->outcome;
    outcome.flags = (outcome.flags & ~RUN_HAS_EXTRA) | (run->extra == &NO_EXTRA ? 0 : RUN_HAS_EXTRA);
    return (run->owner = intern(catalog, ledger, import, OWNERS, cluster, run->owner, error)) &&
           (run->shape = intern(catalog, ledger, import, SHAPES, cluster, run->shape, error)) &&
           (run->outcome = intern(catalog, ledger, import, OUTCOMES, cluster, &outcome, error));
}
