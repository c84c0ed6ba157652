#include "report/review/fullness.h"

enum { LINES_SHOWN = 3 };

char *fullness_title(const Language *language, const char *resource) {
    Span name = span_of(resource);
    if (span_take(&name, "license:"))
        return g_strdup_printf(tr(language, "%s licence"), name.at);
    if (span_take(&name, "gpu:"))
        return g_strdup_printf("%s GPU", name.at);
    if (span_is(name, "mem_gib"))
        return g_strdup(tr(language, "Memory"));
    return span_is(name, "cpu") || span_is(name, "gpu") ? g_ascii_strup(resource, -1) : g_strdup(resource);
}

#define PART_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "label", N_("Resource"), label)                                                                       \
    COLUMN(RATIO, "allocated", N_("Allocated"), row->allocated / row->capacity)                                        \
    COLUMN(RATIO, "reserved", N_("Reserved, unused"), row->reserved / row->capacity)                                   \
    COLUMN(RATIO, "down", N_("Down"), row->down / row->capacity)                                                       \
    COLUMN(RATIO, "free", N_("Free"), fmax(1 - taken / row->capacity, 0))

void fullness_draw_parts(Review *review, const GArray *rows, bool several_clusters) {
    g_autoptr(Table) parts = TABLE_NEW(PART_COLUMNS);
    for (guint i = 0; i < rows->len; i++) {
        const Fullness *row = &g_array_index(rows, Fullness, i);
        g_autofree char *title = fullness_title(review_language(review), row->resource);
        g_autofree char *label = several_clusters ? g_strjoin(" / ", row->cluster, title, NULL) : g_strdup(title);
        const double taken = row->allocated + fmax(row->reserved, 0) + fmax(row->down, 0);
        TABLE_ADD(parts, PART_COLUMNS);
    }
    document_chart(review_body(review), parts,
                   (Chart){CHART_STACKED_BARS, tr(review_language(review), "Where the capacity went"), "label",
                           "allocated,reserved,down,free"});
}

/* Every resource of a cluster has a row for each time, in order. */
static Table *rows_of(const Table *over_time, const char *cluster, const char *resource) {
    g_autoptr(Table) of_cluster = table_where(over_time, "cluster", cluster);
    return table_where(of_cluster, "resource", resource);
}

/* The first few, with the CPUs in the last place if they come later. Returns how many there are. */
static size_t choose_lines(const GArray *rows, const char *resources[static LINES_SHOWN]) {
    for (guint i = 0; i < rows->len; i++) {
        const char *resource = g_array_index(rows, Fullness, i).resource;
        if (i < LINES_SHOWN || g_str_equal(resource, "cpu"))
            resources[MIN(i, LINES_SHOWN - 1)] = resource;
    }
    return MIN(rows->len, LINES_SHOWN);
}

void fullness_draw_lines(Review *review, const Table *over_time, const char *unit, const char *cluster,
                         const GArray *rows) {
    const Language *language = review_language(review);
    g_autoptr(Table) cpus = rows_of(over_time, cluster, "cpu");
    if (table_row_count(cpus) < 2)
        return;
    if (rows->len == 0) {
        g_autofree char *title = g_strdup_printf(tr(language, "Load on %s, in CPUs"), cluster);
        document_chart(review_body(review), cpus,
                       (Chart){CHART_LINES, title, unit, "used,allocated", 0, COLOURS_SHADES});
        return;
    }
    const char *resources[LINES_SHOWN];
    const size_t count = choose_lines(rows, resources);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    Column columns[2 + LINES_SHOWN] = {table_columns(cpus)[table_column(cpus, unit)]};
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(titles, fullness_title(language, resources[i]));
        g_ptr_array_add(series, rows_of(over_time, cluster, resources[i]));
        columns[1 + i] = (Column){"", titles->pdata[i], COLUMN_RATIO};
    }
    columns[1 + count] = (Column){"used", N_("Used CPUs"), COLUMN_RATIO};
    g_autoptr(Table) lines = table_new(columns, 2 + count);
    for (size_t time = 0; time < table_row_count(cpus); time++) {
        Cell cells[2 + LINES_SHOWN] = {table_cell(cpus, time, unit)};
        for (size_t i = 0; i < count; i++)
            cells[1 + i] = table_cell(series->pdata[i], time, "utilisation");
        const double capacity = table_real(cpus, time, "capacity");
        cells[1 + count].real = capacity > 0 ? table_real(cpus, time, "used") / capacity : NAN;
        table_add(lines, cells);
    }
    g_autofree char *title = g_strdup_printf(tr(language, "Utilisation of %s"), cluster);
    document_chart(review_body(review), lines, (Chart){CHART_LINES, title, unit});
}

Table *fullness_for_people(const Language *language, const Table *table, bool (*keep)(const Table *, size_t)) {
    Table *shown = table_new_like(table);
    for (size_t row = 0; row < table_row_count(table); row++) {
        if (!(table_real(table, row, "capacity") > 0) || (keep && !keep(table, row)))
            continue;
        const bool is_memory = g_str_equal(table_text(table, row, "resource"), "mem_gib");
        g_autofree char *title = is_memory ? g_strdup(tr(language, "Memory, GiB"))
                                           : fullness_title(language, table_text(table, row, "resource"));
        table_add(shown, table_row(table, row));
        table_set_text(shown, table_row_count(shown) - 1, "resource", title);
    }
    return shown;
}
