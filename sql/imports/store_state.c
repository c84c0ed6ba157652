#include "sql/imports/store_state.h"

void store_note(Store *store, int64_t line, const char *format, ...) {
    GString *note = g_string_new(store->source->file);
    if (line)
        g_string_append_printf(note, ":%" G_GINT64_FORMAT, line);
    g_string_append(note, ": ");
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(note, format, args);
    va_end(args);
    g_ptr_array_add(store->tally.notes, g_string_free(note, FALSE));
}

void store_count_as_known(Store *store) {
    if (store->tally.added == 0)
        return;
    store->tally.added--;
    store->tally.unchanged++;
}

const GArray *store_read_keys(Store *store, int64_t cluster, JobKey first, JobKey last, GError **error) {
    const RunQuery query = {cluster, first, last, {INT64_MIN, INT64_MAX}, WITH_TEXT};
    g_array_set_size(store->stored, 0);
    arena_reset(store->arena);
    return run_rows_read(store->ledger, store->catalog, &query, store->stored, store->arena, error) ? store->stored
                                                                                                    : NULL;
}
