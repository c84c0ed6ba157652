#include "sql/runs/owner_index.h"

#include "core/base/packing.h"
#include "core/base/sort.h"
#include "sql/ledger/connection.h"

/* An entry is a job and an Owner.index in one number. Stored, it is the step from the job before, and the owner. */
enum { JOB_SHIFT = 32, ENTRIES_HELD = 1 << 16 };

/* Finding one job takes as long as reading past this many. */
enum { JOBS_A_SEARCH = 8 };

static int64_t block_of(uint64_t entry) {
    return (int64_t)(entry >> JOB_SHIFT >> BLOCK_BITS);
}

typedef struct {
    int64_t block;
    GArray *entries; /* of uint64_t; is appended to */
    bool unknown;
} StoredEntries;

static void unpack_entries(Row *row, void *data) {
    StoredEntries *stored = data;
    Packed packed = packing_open(row_blob(row, 0));
    guint count = stored->entries->len;
    g_array_set_size(stored->entries, count + (guint)(packed.end - packed.at));
    stored->unknown = packed.at == packed.end;
    for (uint64_t job = (uint64_t)stored->block << BLOCK_BITS; packed.at < packed.end && !packed.damaged;) {
        job += packing_take(&packed);
        g_array_index(stored->entries, uint64_t, count++) = job << JOB_SHIFT | (uint32_t)packing_take(&packed);
        packed.damaged |= (int64_t)(job >> BLOCK_BITS) != stored->block;
    }
    g_array_set_size(stored->entries, count);
    stored->unknown |= packed.damaged;
}

static bool read_entries(Ledger *ledger, int64_t cluster, StoredEntries *stored, GError **error) {
    return query_each(ledger, SQL_OWNER_INDEX_READ, ARGS(ARG_INT(cluster), ARG_INT(stored->block)), unpack_entries,
                      stored, error);
}

static bool add_to_block(Ledger *ledger, const uint64_t *added, size_t count, GError **error) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(uint64_t));
    StoredEntries stored = {block_of(*added), all};
    if (!read_entries(ledger, ledger->unindexed_cluster, &stored, error))
        return false;
    if (stored.unknown)
        return true;
    uint64_t *entries = &g_array_index(g_array_append_vals(all, added, (guint)count), uint64_t, 0);
    sort_keys_above(entries, all->len, 0);
    g_autofree uint8_t *bytes = g_malloc_n(all->len, (size_t)2 * PACKED_NUMBER_MAX);
    uint8_t *end = bytes;
    uint64_t job = (uint64_t)stored.block << BLOCK_BITS;
    for (guint i = 0; i < all->len; i++) {
        if (i > 0 && entries[i] == entries[i - 1])
            continue;
        end = packing_put(packing_put(end, (entries[i] >> JOB_SHIFT) - job), (uint32_t)entries[i]);
        job = entries[i] >> JOB_SHIFT;
    }
    const Span packed = {(const char *)bytes, (size_t)(end - bytes)};
    return query_run(ledger, SQL_OWNER_INDEX_WRITE,
                     ARGS(ARG_INT(ledger->unindexed_cluster), ARG_INT(stored.block), ARG_BLOB(packed)), error);
}

bool owner_index_flush(Ledger *ledger, GError **error) {
    g_autoptr(GArray) held = g_steal_pointer(&ledger->unindexed);
    if (!held)
        return true;
    uint64_t *entries = &g_array_index(held, uint64_t, 0);
    sort_keys_above(entries, held->len, JOB_SHIFT + BLOCK_BITS);
    for (guint first = 0, end = 0; first < held->len; first = end) {
        while (end < held->len && block_of(entries[end]) == block_of(entries[first]))
            end++;
        if (!add_to_block(ledger, entries + first, end - first, error))
            return false;
    }
    return true;
}

bool owner_index_add(Ledger *ledger, const Run *runs, size_t count, GError **error) {
    const int64_t cluster = runs->owner->cluster->id;
    const bool is_due =
        ledger->unindexed && (cluster != ledger->unindexed_cluster || ledger->unindexed->len >= ENTRIES_HELD);
    if (is_due && !owner_index_flush(ledger, error))
        return false;
    if (!ledger->unindexed)
        ledger->unindexed = g_array_new(false, false, sizeof(uint64_t));
    ledger->unindexed_cluster = cluster;
    const guint first = ledger->unindexed->len;
    g_array_set_size(ledger->unindexed, first + (guint)count);
    for (size_t i = 0; i < count; i++)
        g_array_index(ledger->unindexed, uint64_t, first + i) =
            (uint64_t)runs[i].job << JOB_SHIFT | runs[i].owner->index;
    return true;
}

bool owner_index_jobs(Ledger *ledger, const RunQuery *query, size_t owner_count, GArray **jobs, GError **error) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(uint64_t));
    StoredEntries stored = {job_key_job(query->first) >> BLOCK_BITS, entries, .unknown = true};
    *jobs = NULL;
    if (!read_entries(ledger, query->cluster, &stored, error))
        return false;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < entries->len; i++) {
        const uint64_t entry = g_array_index(entries, uint64_t, i);
        const uint32_t job = (uint32_t)(entry >> JOB_SHIFT), owner = (uint32_t)entry;
        if (owner < owner_count && query->owners[owner] &&
            (found->len == 0 || g_array_index(found, uint32_t, found->len - 1) != job))
            g_array_append_val(found, job);
    }
    if (!stored.unknown && found->len <= entries->len / JOBS_A_SEARCH)
        *jobs = g_steal_pointer(&found);
    return true;
}
