#include "ingest/site/forest.h"

typedef struct {
    char *cluster;
    Table *rows, *printed;
    bool has_usage;
    GArray *lines; /* of int64_t, one for each row */
    GHashTable *associations;
} Tree;

struct Forest {
    Survey *survey;
    const char *kind;
    GPtrArray *trees;
};

static void tree_free(void *data) {
    Tree *tree = data;
    g_free(tree->cluster);
    table_free(tree->rows);
    table_free(tree->printed);
    g_array_unref(tree->lines);
    g_hash_table_unref(tree->associations);
    g_free(tree);
}

Forest *forest_new(Survey *survey, const char *kind) {
    Forest *forest = g_new(Forest, 1);
    *forest = (Forest){survey, kind, g_ptr_array_new_with_free_func(tree_free)};
    return forest;
}

static Tree *tree_of(Forest *forest, const char *cluster) {
    for (guint i = forest->trees->len; i-- > 0;)
        if (g_strcmp0(((Tree *)forest->trees->pdata[i])->cluster, cluster) == 0)
            return forest->trees->pdata[i];
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){g_strdup(cluster),
                   share_rows_new(),
                   share_rows_new(),
                   false,
                   g_array_new(FALSE, FALSE, sizeof(int64_t)),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_ptr_array_add(forest->trees, tree);
    return tree;
}

bool forest_add(Forest *forest, const char *cluster, ShareRow row, int64_t line) {
    Tree *tree = tree_of(forest, cluster);
    if (tree->lines->len == SHARE_NODES_MAX)
        survey_fail(forest->survey, line, "a share tree may have at most %d rows", SHARE_NODES_MAX);
    if (forest->trees->len > SURVEY_CLUSTERS_MAX)
        survey_fail(forest->survey, line, "a file may describe at most %d clusters", SURVEY_CLUSTERS_MAX);
    g_array_append_val(tree->lines, line);
    tree->has_usage = tree->has_usage || !isnan(row.printed.raw_usage) || !isnan(row.printed.fairshare);
    share_rows_add(tree->printed, row);
    row.printed = NOT_PRINTED;
    share_rows_add(tree->rows, row);
    return !row.user || g_hash_table_add(tree->associations, fact_association(row.account, row.user, row.partition));
}

void forest_add_once(Forest *forest, const char *cluster, ShareRow row, int64_t line) {
    if (!forest_add(forest, cluster, row, line))
        survey_fail(forest->survey, line, "user '%s' is listed twice in account '%s'", row.user, row.account);
}

static void check_tree(Survey *survey, const Tree *tree) {
    g_autoptr(GError) error = NULL;
    size_t bad_row;
    g_autoptr(ShareTree) built = share_rows_tree(tree->rows, UNKNOWN, &bad_row, &error);
    if (!built)
        survey_fail(survey, g_array_index(tree->lines, int64_t, bad_row), "%s", error->message);
}

void forest_finish(Forest *forest) {
    Survey *survey = forest->survey;
    if (!forest->trees->len)
        survey_fail(survey, input_line_number(survey->input), "no account or user is listed");
    for (guint i = 0; i < forest->trees->len && !survey->fault; i++)
        check_tree(survey, forest->trees->pdata[i]);
    for (guint i = 0; i < forest->trees->len && !survey->fault; i++) {
        Tree *tree = forest->trees->pdata[i];
        const Cluster cluster = {0, tree->cluster, SLURM};
        sink_snapshot(survey->sink, (Snapshot){cluster, forest->kind, UNKNOWN, g_steal_pointer(&tree->rows)});
        if (tree->has_usage)
            sink_snapshot(survey->sink,
                          (Snapshot){cluster, SHARES_AS_PRINTED, UNKNOWN, g_steal_pointer(&tree->printed)});
    }
    forest_free(forest);
}

void forest_free(Forest *forest) {
    g_ptr_array_unref(forest->trees);
    g_free(forest);
}

int64_t forest_read_shares(Survey *survey, Span text, int64_t line) {
    int64_t shares;
    if (span_is_like(text, "parent"))
        return SHARES_PARENT;
    if (parse_count(text, &shares) && shares <= G_MAXUINT32)
        return shares == G_MAXINT32 ? SHARES_PARENT : shares; /* how `sacctmgr dump` writes it */
    survey_fail(survey, line, "shares '" SPAN_FORMAT "' is neither a whole number nor 'parent'", SPAN_ARGS(text));
    return UNKNOWN;
}
