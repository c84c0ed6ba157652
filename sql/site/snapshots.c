#include "sql/site/snapshots.h"

#include "core/site/share_rows.h"
#include "sql/ledger/query.h"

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
    int64_t content = UNKNOWN;
    if (!query_int(ledger, SQL_SNAPSHOT_FIND_CONTENT, ARGS(ARG_TEXT(digest)), &content, error))
        return false;
    if (content == UNKNOWN) {
        if (!query_run(ledger, SQL_SNAPSHOT_ADD_CONTENT, ARGS(ARG_TEXT(digest), ARG_INT(import)), error))
            return false;
        content = query_last_id(ledger);
        const QueryName insert = g_str_equal(snapshot->kind, SITE_FACTS) ? SQL_SITE_INSERT : SQL_SHARES_INSERT;
        if (!query_insert_rows(ledger, insert, content, snapshot->rows, error))
            return false;
    }
    return query_run(ledger, SQL_SNAPSHOT_ADD,
                     ARGS(ARG_INT(snapshot->cluster.id), ARG_TEXT(snapshot->kind), ARG_INT(snapshot->at),
                          ARG_INT(content), ARG_INT(import)),
                     error);
}

static void add_dated(Row *row, void *all) {
    g_array_append_vals(all, &(Dated){row_int(row, 0), row_int(row, 1), row_int(row, 2)}, 1);
}

static void add_if_changed(Row *row, void *data) {
    GArray *all = data;
    if (!all->len || g_array_index(all, Dated, all->len - 1).content != row_int(row, 1))
        add_dated(row, all);
}

/* When a cluster first and last had one content. */
typedef struct {
    int64_t content;
    Time first, last;
} ContentLife;

static void add_life(Row *row, void *lives) {
    g_array_append_vals(lives, &(ContentLife){row_int(row, 0), row_int(row, 1), row_int(row, 2)}, 1);
}

static int by_time(const void *a, const void *b) {
    const Dated *left = a, *right = b;
    return left->at != right->at ? COMPARE(left->at, right->at) : COMPARE(left->id, right->id);
}

GArray *snapshots_of_topic(Ledger *ledger, const Cluster *cluster, Topic topic, int64_t window, GError **error) {
    g_autoptr(GArray) lives = g_array_new(false, false, sizeof(ContentLife));
    if (!query_each(ledger, SQL_SITE_CONTENTS, ARGS(ARG_INT(cluster->id), ARG_TEXT(topic_name(topic))), add_life, lives,
                    error))
        return NULL;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Dated));
    Time reached = UNKNOWN;
    for (guint i = 0; i < lives->len; i++) {
        const ContentLife *life = &g_array_index(lives, ContentLife, i);
        const bool is_alone = reached < life->first && (i + 1 == lives->len || life->last < life[1].first);
        const Time until = is_alone ? life->first + window : life->last;
        if (!query_each(ledger, SQL_SITE_LISTINGS,
                        ARGS(ARG_INT(cluster->id), ARG_INT(life->content), ARG_INT(until), ARG_INT(life->last)),
                        add_dated, all, error))
            return NULL;
        reached = MAX(reached, life->last);
    }
    g_array_sort(all, by_time);
    return g_steal_pointer(&all);
}

Table *snapshots_facts(Ledger *ledger, const Dated *snapshot, Topic topic, GError **error) {
    return query_table(ledger, SQL_SITE_FACTS, ARGS(ARG_INT(snapshot->content), ARG_TEXT(topic_name(topic))),
                       fact_columns, FACT_COLUMN_COUNT, error);
}

GArray *snapshots_of_shares(Ledger *ledger, const Cluster *cluster, bool as_printed, GError **error) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Dated));
    const Arg *args = ARGS(ARG_INT(cluster->id), ARG_INT(as_printed));
    return query_each(ledger, SQL_SHARES_LISTINGS, args, add_if_changed, all, error) ? g_steal_pointer(&all) : NULL;
}

Table *snapshots_share_rows(Ledger *ledger, const Dated *snapshot, GError **error) {
    return query_table(ledger, SQL_SHARES_ROWS, ARGS(ARG_INT(snapshot->content)), share_columns, SHARE_COLUMN_COUNT,
                       error);
}
