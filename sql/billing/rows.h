/* What the readers of sql/billing/ share. */
#pragma once

#include "sql/ledger/decimals.h"

static inline const char *row_name(Row *row, int column) {
    return g_intern_string(row_text(row, column));
}

/* The position of the row's word in `words`, or 0. */
static inline int row_choice(Row *row, int column, const char *const *words, int count) {
    while (--count > 0 && g_strcmp0(words[count], row_text(row, column)) != 0)
        continue;
    return count;
}

/* A RowVisitor that adds the first column, interned, to a GPtrArray. */
static inline void row_add_name(Row *row, void *names) {
    g_ptr_array_add(names, (void *)row_name(row, 0));
}

/* A GArray of the records of `size` bytes that `read` appends to it. NULL on failure. */
static inline GArray *rows_read(Ledger *ledger, QueryName name, const Arg *args, RowVisitor *read, size_t size,
                                GError **error) {
    g_autoptr(GArray) records = g_array_new(false, false, (guint)size);
    return query_each(ledger, name, args, read, records, error) ? g_steal_pointer(&records) : NULL;
}
