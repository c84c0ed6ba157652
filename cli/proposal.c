#include "cli/proposal.h"

#include "cli/import/importer.h"

Proposal *proposal_new(void) {
    Proposal *proposal = g_new(Proposal, 1);
    *proposal = (Proposal){g_array_new(false, false, sizeof(Snapshot)),
                           g_ptr_array_new_with_free_func((GDestroyNotify)batch_free)};
    return proposal;
}

void proposal_free(Proposal *proposal) {
    if (!proposal)
        return;
    g_array_unref(proposal->snapshots);
    g_ptr_array_unref(proposal->batches);
    g_free(proposal);
}

static bool keep_batch(Batch *batch, void *batches) {
    g_ptr_array_add(batches, batch);
    return true;
}

bool proposal_read(Proposal *proposal, const Session *session, const char *path, GError **error) {
    GPtrArray *batches = proposal->batches;
    GArray *snapshots = proposal->snapshots;
    const guint first = batches->len, before = snapshots->len;
    ImportOptions options;
    if (!importer_options_init(&options, session, error))
        return false;
    options.read.undated_ok = true;
    if (!reader_read_file(path, options.encoding, &options.read, keep_batch, batches, error))
        return false;
    for (guint i = first; i < batches->len; i++) {
        const Batch *batch = batches->pdata[i];
        if (batch->rejects->len > 0) {
            const Remark *reject = &g_array_index(batch->rejects, Remark, 0);
            return fail_at(error, path, reject->line, "%s", reject->text);
        }
        g_array_append_vals(snapshots, batch->snapshots->data, batch->snapshots->len);
    }
    return snapshots->len > before || fail(error, "%s holds no configuration or shares to try", path);
}
