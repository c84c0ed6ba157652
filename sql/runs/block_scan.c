#include "sql/runs/block_scan.h"

#include "sql/blind_spots/blind_spots.h"
#include "sql/ledger/connection.h"

enum { READERS = 2, READ_AHEAD = 6 };

/* One block of runs on its way from a reading thread to the caller. */
typedef struct {
    RunQuery query;
    GArray *runs;
    Arena *text;
    GError *error;
    GAsyncQueue *done; /* receives the slot itself */
} BlockSlot;

typedef struct {
    const BlockSource *source;
    GAsyncQueue *connections; /* of Ledger, those not in use */
    BlockSlot slots[READ_AHEAD];
} BlockScan;

static void apply_blind_spots(const BlockSource *source, const BlockSlot *slot) {
    const BlindSpots *spots = g_hash_table_lookup(source->blind_spots, &slot->query.cluster);
    for (guint i = 0; i < slot->runs->len; i++) {
        Run *run = &g_array_index(slot->runs, Run, i);
        if (blind_spots_hide_gpus(spots, run))
            run->shape = record_shelf_without_gpus(source->shelf, run->shape);
        blind_spots_hide_gpu_use(spots, run, slot->text);
    }
}

static void read_slot(void *item, void *data) {
    BlockSlot *slot = item;
    const BlockScan *scan = data;
    RecordShelf *shelf = scan->source->shelf;
    Ledger *ledger = g_async_queue_pop(scan->connections);
    g_array_set_size(slot->runs, 0);
    arena_reset(slot->text);
    if (run_rows_read(ledger, record_shelf_catalog(shelf), &slot->query, slot->runs, slot->text, &slot->error) &&
        record_shelf_fill(shelf, ledger, (const Run *)(void *)slot->runs->data, slot->runs->len, &slot->error))
        apply_blind_spots(scan->source, slot);
    g_async_queue_push(scan->connections, ledger);
    g_async_queue_push(slot->done, slot);
}

/* With no `pool`, reads on this thread. */
static bool visit_blocks(BlockScan *scan, GThreadPool *pool, const GArray *reads, RunVisitor *visit, void *data,
                         GError **error) {
    for (guint asked = 0, visited = 0; visited < reads->len; visited++) {
        for (; asked < reads->len && asked < visited + (pool ? READ_AHEAD : 1); asked++) {
            BlockSlot *slot = &scan->slots[asked % READ_AHEAD];
            slot->query = g_array_index(reads, RunQuery, asked);
            if (pool)
                g_thread_pool_push(pool, slot, NULL);
            else
                read_slot(slot, scan);
        }
        BlockSlot *slot = g_async_queue_pop(scan->slots[visited % READ_AHEAD].done);
        if (slot->error) {
            g_propagate_error(error, g_steal_pointer(&slot->error));
            return false;
        }
        if (slot->runs->len)
            visit((const Run *)(void *)slot->runs->data, slot->runs->len, data);
    }
    return true;
}

bool block_scan(const BlockSource *source, const GArray *reads, RunVisitor *visit, void *data, GError **error) {
    /* Other connections cannot reach a temporary ledger, nor one that this connection may lock by writing. */
    const bool threaded = reads->len > READERS && source->ledger->path && !source->ledger->writing;
    g_autoptr(GPtrArray) shared = g_ptr_array_new_with_free_func((GDestroyNotify)ledger_close);
    g_autoptr(GAsyncQueue) connections = g_async_queue_new();
    for (int i = 0; threaded && i < READERS; i++) {
        Ledger *ledger = ledger_share(source->ledger, error);
        if (!ledger)
            return false;
        g_ptr_array_add(shared, ledger);
        g_async_queue_push(connections, ledger);
    }
    if (!threaded)
        g_async_queue_push(connections, source->ledger);
    BlockScan scan = {source, connections};
    for (BlockSlot *slot = scan.slots; slot < scan.slots + READ_AHEAD; slot++)
        *slot = (BlockSlot){
            .runs = g_array_new(FALSE, FALSE, sizeof(Run)), .text = arena_new(), .done = g_async_queue_new()};
    GThreadPool *pool = threaded ? g_thread_pool_new(read_slot, &scan, READERS, TRUE, NULL) : NULL;
    const bool visited = visit_blocks(&scan, pool, reads, visit, data, error);
    if (pool)
        g_thread_pool_free(pool, TRUE, TRUE);
    for (BlockSlot *slot = scan.slots; slot < scan.slots + READ_AHEAD; slot++) {
        g_array_unref(slot->runs);
        arena_free(slot->text);
        g_clear_error(&slot->error);
        g_async_queue_unref(slot->done);
    }
    return visited;
}
