#include "sql/runs/record_shelf.h"

#include "core/run/holding.h"
#include "sql/ledger/connection.h"

#include <pthread.h>

enum {
    LEADING_COLUMNS = 3, /* id, import, cluster */
    PAGE_SHAPES =
        64, /* are read together: shapes are numbered as they first appear, so neighbours are wanted together */
};

struct RecordShelf {
    Catalog *catalog;
    const Settings *settings;

    /* Each as it is stored, and then each with unknown GPUs. What is never filled takes no memory. */
    Shape *shapes;
    pthread_mutex_t lock; /* over what follows, and the filling of shapes */
    bool *filled;         /* by page */
    Arena *arena;
    GPtrArray *holdings; /* owns what the shapes point to */
};

typedef struct {
    RecordShelf *shelf;
    size_t next; /* the index that the next row must have */
    bool damaged;
} Shelving;

/* NULL if the row is not the one that must come next. */
static const Cluster *take_row(Shelving *shelving, Row *row, RecordKind kind, void *record) {
    const StoredCluster *stored = catalog_cluster(shelving->shelf->catalog, row_int(row, 2));
    shelving->damaged |= !stored || row_int(row, 0) != (int64_t)++shelving->next;
    if (shelving->damaged)
        return NULL;
    row_record(row, LEADING_COLUMNS, kind, record);
    RECORD_FOR_EACH (field, kind) {
        if (field->is_text && record_field(field, record).text)
            record_set_field(field, record,
                             (Cell){.text = arena_text(shelving->shelf->arena, record_field(field, record).text)});
    }
    return &stored->cluster;
}

static void take_owner(Row *row, void *data) {
    Shelving *shelving = data;
    Owner owner = {.index = (uint32_t)shelving->next};
    owner.cluster = take_row(shelving, row, OWNERS, &owner);
    g_ptr_array_add(shelving->shelf->catalog->by_index[OWNERS],
                    arena_copy(shelving->shelf->arena, &owner, sizeof owner));
}

static void take_outcome(Row *row, void *data) {
    Shelving *shelving = data;
    Outcome outcome = {.index = (uint32_t)shelving->next};
    if (take_row(shelving, row, OUTCOMES, &outcome) && outcome.state_name)
        outcome.state = state_from_name(span_of(outcome.state_name));
    g_ptr_array_add(shelving->shelf->catalog->by_index[OUTCOMES],
                    arena_copy(shelving->shelf->arena, &outcome, sizeof outcome));
}

static void take_shape(Row *row, void *data) {
    Shelving *shelving = data;
    RecordShelf *shelf = shelving->shelf;
    Shape shape = {.index = (uint32_t)shelving->next};
    const Cluster *cluster = take_row(shelving, row, SHAPES, &shape);
    if (!cluster)
        return;
    holdings_resolve(&shape, cluster, shelf->settings, shelf->holdings);
    shelf->shapes[shape.index] = shape;
}

static bool take_all(RecordShelf *shelf, Ledger *ledger, QueryName query, RowVisitor *take, GError **error) {
    Shelving shelving = {shelf};
    return query_each(ledger, query, NULL, take, &shelving, error) &&
           (!shelving.damaged || catalog_fail_damaged(error));
}

static bool make_room_for_shapes(RecordShelf *shelf, Ledger *ledger, GError **error) {
    int64_t count = 0;
    if (!catalog_count_shapes(ledger, &count, error))
        return false;
    shelf->shapes = g_new0(Shape, 2 * (size_t)count + 1);
    shelf->filled = g_new0(bool, (size_t)count / PAGE_SHAPES + 1);
    g_ptr_array_set_size(shelf->catalog->by_index[SHAPES], (int)count);
    for (int64_t i = 0; i < count; i++)
        shelf->catalog->by_index[SHAPES]->pdata[i] = &shelf->shapes[i];
    return true;
}

RecordShelf *record_shelf_new(Ledger *ledger, GError **error) {
    Catalog *catalog = catalog_load_clusters(ledger, error);
    if (!catalog)
        return NULL;
    RecordShelf *shelf = g_new(RecordShelf, 1);
    *shelf = (RecordShelf){catalog, ledger->settings, .lock = PTHREAD_MUTEX_INITIALIZER, .arena = arena_new(),
                           .holdings = g_ptr_array_new_with_free_func(g_free)};

    if (take_all(shelf, ledger, SQL_CATALOG_OWNERS, take_owner, error) &&
        take_all(shelf, ledger, SQL_CATALOG_OUTCOMES, take_outcome, error) &&
        make_room_for_shapes(shelf, ledger, error))
        return shelf;
    record_shelf_free(shelf);
    return NULL;
}

void record_shelf_free(RecordShelf *shelf) {
    if (!shelf)
        return;

    catalog_free(shelf->catalog);
    g_free(shelf->shapes);
    g_free(shelf->filled);
    arena_free(shelf->arena);
    g_ptr_array_unref(shelf->holdings);
    g_free(shelf);
}

const Catalog *record_shelf_catalog(const RecordShelf *shelf) {
    return shelf->catalog;
}

static bool fill_page(RecordShelf *shelf, Ledger *ledger, size_t page, GError **error) {
    const size_t from = page * PAGE_SHAPES, to = MIN(from + PAGE_SHAPES, shelf->catalog->by_index[SHAPES]->len);
    Shelving shelving = {shelf, from};
    if (!query_each(ledger, SQL_CATALOG_SOME_SHAPES, ARGS(ARG_INT((int64_t)from), ARG_INT((int64_t)to)), take_shape,
                    &shelving, error))
        return false;
    shelf->filled[page] = !shelving.damaged && shelving.next == to;
    return shelf->filled[page] || catalog_fail_damaged(error);
}

bool record_shelf_fill(RecordShelf *shelf, Ledger *ledger, const Run *runs, size_t count, GError **error) {
    bool filled = true;
    pthread_mutex_lock(&shelf->lock);
    for (size_t i = 0; filled && i < count; i++) {
        const size_t page = (size_t)(runs[i].shape - shelf->shapes) / PAGE_SHAPES;
        filled = shelf->filled[page] || fill_page(shelf, ledger, page, error);
    }
    pthread_mutex_unlock(&shelf->lock);
    return filled;
}

bool record_shelf_fill_all(RecordShelf *shelf, Ledger *ledger, GError **error) {
    bool filled = true;
    for (size_t index = 0; filled && index < shelf->catalog->by_index[SHAPES]->len; index += PAGE_SHAPES)
        filled = record_shelf_fill(shelf, ledger, &(Run){.shape = &shelf->shapes[index]}, 1, error);
    return filled;
}

const Shape *record_shelf_without_gpus(RecordShelf *shelf, const Shape *shape) {
    Shape *twin = &shelf->shapes[shelf->catalog->by_index[SHAPES]->len + shape->index];
    pthread_mutex_lock(&shelf->lock);
    if (twin->gpus != UNKNOWN) {
        *twin = *shape;
        twin->gpus = UNKNOWN;
    }
    pthread_mutex_unlock(&shelf->lock);
    return twin;
}
