#include "sql/runs/run_piles.h"

#include "core/base/fail.h"
#include "sql/runs/run_chunk.h"

#include <errno.h>
#include <unistd.h>

enum {
    RUNS_HELD = 1 << 15, /* by the chunks of all piles while they fill */
    CHUNK_RUNS = 1024,   /* at most, so that a batch stays in the processor's cache */
    BYTES_HELD = 2 << 20,
};

typedef struct {
    RunChunk chunk;
    off_t offset;
} StoredChunk;

struct RunPiles {
    GPtrArray *piles; /* each a GArray of StoredChunk */
    int file;         /* -1 until there is one */
    off_t written;
    GByteArray *rest; /* what follows the file's bytes */
    size_t largest;   /* the bytes of one chunk */
    /* While runs are added: */
    const uint8_t *pile_of;
    GPtrArray *writers; /* of ChunkWriter, by pile */
    GError *error;
};

static bool fail_with_file(GError **error, int cause) {
    return fail(error, "cannot use a temporary file in %s: %s. TMPDIR names another folder", g_get_tmp_dir(),
                g_strerror(cause));
}

static bool write_rest(RunPiles *piles, GError **error) {
    if (piles->file < 0) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "jobledger-XXXXXX", NULL);
        piles->file = g_mkstemp(path);
        if (piles->file < 0 || unlink(path) != 0)
            return fail_with_file(error, errno);
    }
    const ssize_t written = write(piles->file, piles->rest->data, piles->rest->len);
    if (written != (ssize_t)piles->rest->len)
        return fail_with_file(error, written < 0 ? errno : ENOSPC);
    piles->written += written;
    g_byte_array_set_size(piles->rest, 0);
    return true;
}

static void store_chunk(RunPiles *piles, size_t pile) {
    StoredChunk stored = {.offset = piles->written + piles->rest->len};
    stored.chunk = chunk_writer_take(piles->writers->pdata[pile], piles->rest);
    piles->largest = MAX(piles->largest, stored.chunk.number_bytes + stored.chunk.text_bytes);
    if (stored.chunk.runs > 0)
        g_array_append_val(piles->piles->pdata[pile], stored);
}

RunPiles *run_piles_new(const uint8_t *pile_of, size_t count) {
    RunPiles *piles = g_new(RunPiles, 1);
    *piles = (RunPiles){g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), -1, .rest = g_byte_array_new(),
                        .pile_of = pile_of, g_ptr_array_new_with_free_func((GDestroyNotify)chunk_writer_free)};
    for (size_t pile = 0; pile < count; pile++) {
        g_ptr_array_add(piles->piles, g_array_new(false, false, sizeof(StoredChunk)));
        g_ptr_array_add(piles->writers, chunk_writer_new(MIN(RUNS_HELD / count, CHUNK_RUNS)));
    }
    return piles;
}

void run_piles_add(const Run *batch, size_t count, void *data) {
    RunPiles *piles = data;
    for (const Run *run = batch; run < batch + count && !piles->error; run++) {
        const size_t pile = piles->pile_of ? piles->pile_of[run->owner->index] : 0;
        if (!chunk_writer_add(piles->writers->pdata[pile], run))
            continue;
        store_chunk(piles, pile);
        if (piles->rest->len > BYTES_HELD)
            write_rest(piles, &piles->error);
    }
}

bool run_piles_close(RunPiles *piles, GError **error) {
    if (piles->error) {
        g_propagate_error(error, g_steal_pointer(&piles->error));
        return false;
    }
    for (size_t pile = 0; pile < piles->piles->len; pile++)
        store_chunk(piles, pile);
    g_ptr_array_set_size(piles->writers, 0);
    return true;
}

void run_piles_free(RunPiles *piles) {
    if (!piles)
        return;
    if (piles->file >= 0)
        close(piles->file);
    g_ptr_array_unref(piles->piles);
    g_byte_array_unref(piles->rest);
    g_ptr_array_unref(piles->writers);
    g_clear_error(&piles->error);
    g_free(piles);
}

/* `room` may be used for them. */
static const uint8_t *bytes_of(const RunPiles *piles, const StoredChunk *stored, RunDetail detail, uint8_t *room,
                               GError **error) {
    if (stored->offset >= piles->written)
        return piles->rest->data + (stored->offset - piles->written);
    const size_t size = stored->chunk.number_bytes + (detail == WITH_TEXT ? stored->chunk.text_bytes : 0);
    const ssize_t read = pread(piles->file, room, size, stored->offset);
    if (read == (ssize_t)size)
        return room;
    fail_with_file(error, read < 0 ? errno : EIO);
    return NULL;
}

bool run_piles_each(const RunPiles *piles, size_t pile, Period period, RunDetail detail, const bool *owners,
                    RunVisitor *visit, void *data, GError **error) {
    if (((const GArray *)piles->piles->pdata[pile])->len == 0)
        return true;
    const RunQuery query = {.period = period, .detail = detail, .owners = owners};
    const GArray *chunks = piles->piles->pdata[pile];
    g_autofree uint8_t *room = g_malloc(piles->largest);
    g_autofree Run *runs = g_new(Run, CHUNK_RUNS);
    g_autoptr(Arena) extras = arena_new();
    for (guint i = 0; i < chunks->len; i++) {
        const StoredChunk *stored = &g_array_index(chunks, StoredChunk, i);
        if (stored->chunk.reach.from >= period.to || stored->chunk.reach.to < period.from)
            continue;
        const uint8_t *bytes = bytes_of(piles, stored, detail, room, error);
        if (!bytes)
            return false;
        arena_reset(extras);
        const size_t count = run_chunk_read(stored->chunk, bytes, &query, runs, extras);
        if (count > 0)
            visit(runs, count, data);
    }
    return true;
}
