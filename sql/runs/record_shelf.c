#include "sql/runs/record_shelf.h"

#include "core/run/holding.h"
#include "sql/ledger/connection.h"

#include <pthread.h>

/* So many are read together. Shapes are numbered as they first appear, so neighbours are wanted together. */
enum { PAGE_SHAPES = 64 };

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

/* A RecordVisitor, whose data is a RecordShelf. */
static bool shelve(RecordKind kind, const Cluster *cluster, const AnyRecord *record, uint32_t index, void *data) {
    RecordShelf *shelf = data;
    AnyRecord copy;
    record_copy(&copy, kind, cluster, record, index, shelf->arena);
    if (kind == SHAPES) {
        holdings_resolve(&copy.shape, cluster, shelf->settings, shelf->holdings);
        shelf->shapes[index] = copy.shape;
    } else {
        g_ptr_array_add(shelf->catalog->by_index[kind], arena_copy(shelf->arena, &copy, sizeof copy));
    }
    return true;
}

static bool make_room_for_shapes(RecordShelf *shelf, Ledger *ledger, GError **error) {
    uint32_t count = 0;
    if (!catalog_count_shapes(ledger, &count, error))
        return false;
    shelf->shapes = g_new0(Shape, 2 * (size_t)count + 1);
    shelf->filled = g_new0(bool, (size_t)count / PAGE_SHAPES + 1);
    g_ptr_array_set_size(shelf->catalog->by_index[SHAPES], (int)count);
    for (uint32_t i = 0; i < count; i++)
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
    if (catalog_each_record(catalog, ledger, OWNERS, 0, 0, shelve, shelf, error) &&
        catalog_each_record(catalog, ledger, OUTCOMES, 0, 0, shelve, shelf, error) &&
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
    const uint32_t from = (uint32_t)page * PAGE_SHAPES,
                   to = MIN(from + PAGE_SHAPES, shelf->catalog->by_index[SHAPES]->len);
    shelf->filled[page] = catalog_each_record(shelf->catalog, ledger, SHAPES, from, to, shelve, shelf, error);
    return shelf->filled[page];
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
