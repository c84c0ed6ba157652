#include "sql/snapshots.h"

#include "sql/query.h"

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
