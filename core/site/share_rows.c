#include "core/site/share_rows.h"

const Column share_columns[SHARE_COLUMN_COUNT] = {
    {"account", NULL, COLUMN_TEXT},
    {"parent", NULL, COLUMN_TEXT},
    {"user", NULL, COLUMN_TEXT},
    {"partition", NULL, COLUMN_TEXT},
    {"shares", NULL, COLUMN_COUNT},
    {"raw_usage", NULL, COLUMN_NUMBER},
    {"effective_usage", NULL, COLUMN_NUMBER},
    {"fairshare", NULL, COLUMN_NUMBER},
    {"fairshare_used", NULL, COLUMN_NUMBER},
};

Table *share_rows_new(void) {
    return table_new(share_columns, SHARE_COLUMN_COUNT);
}

void share_rows_add(Table *rows, ShareRow row) {
    const PrintedShare printed = row.printed;
    table_add(rows, (Cell[]){{row.account},
                             {row.parent},
                             {row.user},
                             {row.partition},
                             {.integer = row.shares},
                             {.real = printed.raw_usage},
                             {.real = printed.effective_usage},
                             {.real = printed.fairshare},
                             {.real = printed.fairshare_used}});
}

ShareRow share_rows_get(const Table *rows, size_t row) {
    const Cell *cells = table_row(rows, row);
    return (ShareRow){cells[0].text, cells[1].text,    cells[2].text,
                      cells[3].text, cells[4].integer, {cells[5].real, cells[6].real, cells[7].real, cells[8].real}};
}

/* A row's place among the others. The root has the link after the last row's. */
typedef struct Link Link;
struct Link {
    Link *parent, *first_child, *next_sibling;
    bool placed;
};

typedef struct {
    const Table *rows;
    Link *links;
    size_t count;
    size_t row; /* the one being worked on */
} Linking;

static bool is_root(ShareRow row) {
    return !row.user && g_ascii_strcasecmp(row.account, "root") == 0;
}

static bool link_rows(Linking *work, GError **error) {
    g_autoptr(GHashTable) accounts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(accounts, g_strdup("root"), &work->links[work->count]);
    for (work->row = 0; work->row < work->count; work->row++) {
        const ShareRow row = share_rows_get(work->rows, work->row);
        if (is_root(row) && row.parent)
            return fail(error, "root is the top of the tree and cannot be under '%s'", row.parent);
        if (!row.user && !is_root(row) &&
            !g_hash_table_insert(accounts, g_ascii_strdown(row.account, -1), &work->links[work->row]))
            return fail(error, "account '%s' is listed twice", row.account);
    }
    for (work->row = work->count; work->row-- > 0;) {
        const ShareRow row = share_rows_get(work->rows, work->row);
        Link *link = &work->links[work->row];
        link->placed = is_root(row);
        if (link->placed)
            continue;
        const char *parent = row.parent ? row.parent : "root";
        const char *above = row.user ? row.account : parent;
        g_autofree char *key = g_ascii_strdown(above, -1);
        link->parent = g_hash_table_lookup(accounts, key);
        if (!link->parent)
            return fail(error, "'%s' is under account '%s', which is not listed; the whole tree is needed",
                        row.user ? row.user : row.account, above);
        link->next_sibling = link->parent->first_child;
        link->parent->first_child = link;
    }
    return true;
}

static bool place_children(Linking *work, const Link *above, ShareTree *tree, int32_t parent, GError **error) {
    for (Link *link = above->first_child; link; link = link->next_sibling) {
        work->row = (size_t)(link - work->links);
        if (tree->nodes[parent].depth == SHARE_DEPTH_MAX)
            return fail(error, "the tree is more than %d levels deep", SHARE_DEPTH_MAX);
        const ShareRow row = share_rows_get(work->rows, work->row);
        const int64_t shares = row.shares == UNKNOWN ? 1 : row.shares;
        const ShareNode node = {row.account, row.user, row.user ? row.partition : NULL,
                                shares,      parent,   .printed = row.printed};
        link->placed = true;
        if (!place_children(work, link, tree, share_tree_add(tree, node), error))
            return false;
    }
    return true;
}

/* A row that the root does not reach is in a cycle or under one. */
static bool check_all_placed(Linking *work, GError **error) {
    for (size_t i = 0; i < work->count; i++) {
        Link *link = &work->links[i];
        if (link->placed)
            continue;
        for (; !link->placed; link = link->parent)
            link->placed = true;
        work->row = (size_t)(link - work->links);
        return fail(error, "account '%s' is its own ancestor: the parents form a cycle",
                    share_rows_get(work->rows, work->row).account);
    }
    return true;
}

ShareTree *share_rows_tree(const Table *rows, Time taken, size_t *bad_row, GError **error) {
    const size_t count = table_row_count(rows);
    g_autofree Link *links = g_new0(Link, count + 1);
    Linking work = {rows, links, count, 0};
    g_autoptr(ShareTree) tree = share_tree_new(NULL, taken);
    const bool ok = link_rows(&work, error) && place_children(&work, &links[count], tree, 0, error) &&
                    check_all_placed(&work, error);
    *bad_row = work.row;
    return ok ? g_steal_pointer(&tree) : NULL;
}
