#include "sql/snapshots.h"

#include "sql/query.h"

static void add_span(Row *row, void *data) {
    GArray *history = data;
    const Time at = row_int(row, 0);
    const SnapshotSpan span = {{history->len ? at : 0, TIME_MAX}, at, row_int(row, 1)};
    if (history->len) {
        SnapshotSpan *last = &g_array_index(history, SnapshotSpan, history->len - 1);
        if (last->taken == at)
            last->content = span.content;
        if (last->content == span.content)
            return;
        last->period.to = at;
    }
    g_array_append_val(history, span);
}

GArray *snapshots_history(Ledger *ledger, const Cluster *cluster, const char *kind, GError **error) {
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(SnapshotSpan));
    if (!query_each(ledger, "snapshot/history", ARGS(ARG_INT(cluster->id), ARG_TEXT(kind)), add_span, history, error))
        return NULL;
    return g_steal_pointer(&history);
}

bool snapshots_at(Ledger *ledger, const Cluster *cluster, const char *kind, Time time, int64_t *content,
                  GError **error) {
    g_autoptr(GArray) history = snapshots_history(ledger, cluster, kind, error);
    *content = UNKNOWN;
    for (guint i = 0; history && i < history->len && g_array_index(history, SnapshotSpan, i).period.from <= time; i++)
        *content = g_array_index(history, SnapshotSpan, i).content;
    return history != NULL;
}

static char *digest_of(const Snapshot *snapshot) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)snapshot->kind, -1);
    const Column *columns = table_columns(snapshot->rows);
    for (size_t row = 0; row < table_row_count(snapshot->rows); row++)
        for (size_t i = 0; i < table_column_count(snapshot->rows); i++) {
            const Cell cell = table_row(snapshot->rows, row)[i];
            const bool text = column_holds_text(&columns[i]) && cell.text;
            const Cell fixed = text ? (Cell){.integer = (int64_t)strlen(cell.text) + 1} : cell;
            g_checksum_update(sum, (const guchar *)&fixed, sizeof fixed);
            g_checksum_update(sum, (const guchar *)(text ? cell.text : ""), -1);
        }
    return g_strdup(g_checksum_get_string(sum));
}

bool snapshots_store(Ledger *ledger, int64_t import, const Snapshot *snapshot, GError **error) {
    g_autofree char *digest = digest_of(snapshot);
    g_autofree char *insert = g_strconcat(snapshot->kind, "/insert", NULL);
    int64_t content = UNKNOWN;
    if (!query_int(ledger, "snapshot/find_content", ARGS(ARG_TEXT(digest)), &content, error))
        return false;
    if (content == UNKNOWN) {
        if (!query_run(ledger, "snapshot/add_content", ARGS(ARG_TEXT(digest), ARG_INT(import)), error))
            return false;
        content = query_last_id(ledger);
        if (!query_insert_rows(ledger, insert, content, snapshot->rows, error))
            return false;
    }
    return query_run(ledger, "snapshot/add",
                     ARGS(ARG_INT(snapshot->cluster.id), ARG_TEXT(snapshot->kind), ARG_INT(snapshot->at),
                          ARG_INT(content), ARG_INT(import)),
                     error);
}
