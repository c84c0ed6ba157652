#include "analyze/billing/breakdown.h"

#include "analyze/billing/lines.h"

/* The keys that lines have. */
static const struct {
    Column column;
    size_t offset;
} LINE_KEYS[] = {
    {{"payer", N_("Payer"), COLUMN_TEXT}, offsetof(Line, payer)},
    {{"fund", N_("Fund code"), COLUMN_TEXT}, offsetof(Line, fund)},
    {{"project", N_("Project"), COLUMN_TEXT}, offsetof(Line, project)},
    {{"cluster", N_("Cluster"), COLUMN_TEXT}, offsetof(Line, cluster)},
    {{"queue", N_("Queue"), COLUMN_TEXT}, offsetof(Line, queue)},
    {{"resource", N_("Resource"), COLUMN_TEXT}, offsetof(Line, resource)},
};

/* Its place among those, or UNKNOWN. */
static int64_t line_key(Span name) {
    for (size_t i = 0; i < G_N_ELEMENTS(LINE_KEYS); i++)
        if (span_is_like(name, LINE_KEYS[i].column.name))
            return (int64_t)i;
    return UNKNOWN;
}

Grouping *breakdown_grouping(const Scope *scope, const char *keys, GError **error) {
    g_autoptr(GString) others = g_string_new(NULL);
    for (Span rest = span_of(keys); rest.size;) {
        const Span name = span_trim(span_cut(&rest, ','));
        if (line_key(name) == UNKNOWN)
            g_string_append_c(g_string_append_len(others, name.at, (gssize)name.size), ',');
    }
    g_autoptr(GError) problem = NULL;
    Grouping *grouping = grouping_new(scope, (GroupingSpec){.by = others->str}, &problem);
    if (g_error_matches(problem, JOBLEDGER_ERROR, ERROR_USAGE))
        fail_usage(error, "%s. A bill also has payer, fund and resource", problem->message);
    else if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    return grouping;
}

const char *breakdown_fund(const Line *line, const Terms *terms) {
    const Payer *payer = line->fund ? NULL : project_list_payer(terms->projects, line->payer);
    return payer ? payer->fund_code : line->fund;
}

/* Where one of the table's keys comes from. */
typedef struct {
    int64_t line_key; /* or UNKNOWN */
    size_t column;    /* else: of the table of groups */
} KeyOrigin;

typedef struct {
    Cell *keys; /* their text lasts as long as the lines and the table of groups */
    LineTotals amounts;
    Decimal hours, cpu_hours, gpu_hours; /* NO_DECIMAL until there are some */
    bool priced, unpriced;
} BreakdownRow;

typedef struct {
    GArray *columns, *origins;
    Table *groups; /* a row for each */
    GHashTable *by_keys;
    GPtrArray *rows;
} Breakdown;

static void row_free(void *row) {
    g_free(((BreakdownRow *)row)->keys);
    g_free(row);
}

static void add_key(Breakdown *breakdown, Span name) {
    KeyOrigin origin = {line_key(name), 0};
    const Column *groups = table_columns(breakdown->groups);
    while (origin.line_key == UNKNOWN && !span_is_like(name, groups[origin.column].name))
        origin.column++;
    const Column *column = origin.line_key == UNKNOWN ? &groups[origin.column] : &LINE_KEYS[origin.line_key].column;
    for (guint i = 0; i < breakdown->columns->len; i++)
        if (g_array_index(breakdown->columns, Column, i).name == column->name)
            return;
    g_array_append_vals(breakdown->columns, column, 1);
    g_array_append_val(breakdown->origins, origin);
}

static Breakdown breakdown_begin(const Grouping *grouping, const char *keys) {
    static const Column SPARE = {"", "", COLUMN_COUNT};
    Breakdown breakdown = {g_array_new(false, false, sizeof(Column)), g_array_new(false, false, sizeof(KeyOrigin)),
                           grouping_table(grouping, &SPARE, 1),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_ptr_array_new_with_free_func(row_free)};
    for (size_t group = 0; group < grouping_count(grouping); group++)
        grouping_add_row(grouping, breakdown.groups, group, &(Cell){0});
    for (Span rest = span_of(keys); rest.size;)
        add_key(&breakdown, span_trim(span_cut(&rest, ',')));
    return breakdown;
}

static void breakdown_clear(Breakdown *breakdown) {
    g_array_unref(breakdown->columns);
    g_array_unref(breakdown->origins);
    table_free(breakdown->groups);
    g_hash_table_unref(breakdown->by_keys);
    g_ptr_array_unref(breakdown->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Breakdown, breakdown_clear)

static BreakdownRow *row_of(const Breakdown *breakdown, const Line *line) {
    g_autofree Cell *keys = g_new0(Cell, breakdown->origins->len);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < breakdown->origins->len; i++) {
        const KeyOrigin origin = g_array_index(breakdown->origins, KeyOrigin, i);
        if (origin.line_key != UNKNOWN)
            keys[i].text = G_STRUCT_MEMBER(const char *, line, LINE_KEYS[origin.line_key].offset);
        else if (line->group)
            keys[i] = table_row(breakdown->groups, line->group - 1)[origin.column];
        /* That byte is never part of UTF-8. */
        g_string_append_c(g_string_append(joined, keys[i].text ? keys[i].text : ""), '\xFF');
    }
    BreakdownRow *row = g_hash_table_lookup(breakdown->by_keys, joined->str);
    if (!row) {
        row = g_new(BreakdownRow, 1);
        *row = (BreakdownRow){g_steal_pointer(&keys), .hours = NO_DECIMAL, NO_DECIMAL, NO_DECIMAL};
        g_hash_table_insert(breakdown->by_keys, g_strdup(joined->str), row);
        g_ptr_array_add(breakdown->rows, row);
    }
    return row;
}

static void add_hours(Decimal *sum, const Line *line) {
    *sum = decimal_add(*sum, quantity_cost(line->resource, line->quantity, DECIMAL_ONE, DECIMAL_PLACES));
}

static void add_line(BreakdownRow *row, const Line *line) {
    line_totals_add(&row->amounts, line);
    row->priced |= line->amount != NO_DECIMAL;
    row->unpriced |= line->amount == NO_DECIMAL;
    const bool has_own_quantity = line->kind == ITEM_USAGE || line->kind == ITEM_ONE_OFF;
    if (!has_own_quantity || line->adjustment || line_hours(line) == NO_DECIMAL)
        return;
    add_hours(&row->hours, line);
    if (line->kind == ITEM_USAGE && g_str_equal(line->resource, "cpu"))
        add_hours(&row->cpu_hours, line);
    if (line->kind == ITEM_USAGE && g_str_has_prefix(line->resource, "gpu"))
        add_hours(&row->gpu_hours, line);
}

/* What the lines have. People are not shown the columns that have nothing to say. */
typedef struct {
    bool by_resource, adjusted, unpriced;
    unsigned kinds; /* a bit for each ItemKind, but for adjustments */
} BreakdownContent;

#define MONEY(value) (row->priced ? DECIMAL_TEXT(value, terms->decimals) : NULL)
#define IF(condition) ((condition) ? 0U : COLUMN_DETAIL)
#define HAS(kind) (has.kinds & 1U << (kind))
#define HAS_MORE_THAN_USAGE (has.adjusted || has.kinds & ~(1U << ITEM_USAGE | 1U << ITEM_TAX))

#define BREAKDOWN_COLUMNS(COLUMN)                                                                                      \
    COLUMN(HOURS, "hours", N_("Hours"), has.by_resource ? decimal_to_double(row->hours) : NAN, IF(has.by_resource))    \
    COLUMN(HOURS, "cpu_hours", N_("CPU-hours"), decimal_to_double(row->cpu_hours), IF(!has.by_resource))               \
    COLUMN(HOURS, "gpu_hours", N_("GPU-hours"), decimal_to_double(row->gpu_hours), IF(!has.by_resource))               \
    COLUMN(DECIMAL, "usage", N_("Usage"), MONEY(sums[ITEM_USAGE]), IF(HAS_MORE_THAN_USAGE))                            \
    COLUMN(DECIMAL, "discount", N_("Discount"), MONEY(sums[ITEM_DISCOUNT]), IF(HAS(ITEM_DISCOUNT)))                    \
    COLUMN(DECIMAL, "prepaid", N_("Prepaid"), MONEY(prepaid), IF(HAS(ITEM_PREPAID_HOURS) || HAS(ITEM_PREPAID_MONEY)))  \
    COLUMN(DECIMAL, "adjustments", N_("Adjustments"), MONEY(row->amounts.adjustments), IF(has.adjusted))               \
    COLUMN(DECIMAL, "one_offs", N_("One-offs"), MONEY(sums[ITEM_ONE_OFF]), IF(HAS(ITEM_ONE_OFF)))                      \
    COLUMN(DECIMAL, "amount", N_("Amount"), MONEY(row->amounts.total - sums[ITEM_TAX]))                                \
    COLUMN(DECIMAL, "tax", N_("Tax"), MONEY(sums[ITEM_TAX]), IF(HAS(ITEM_TAX)))                                        \
    COLUMN(DECIMAL, "total", N_("Total"), MONEY(row->amounts.total), IF(HAS(ITEM_TAX)))                                \
    COLUMN(TEXT, "note", N_("Note"), row->unpriced ? "some usage has no amount" : NULL, IF(has.unpriced))

/* Adds a row of `count` keys and then `figures`, whose text lasts only to the end of the caller's statement. */
static void add_row(Table *table, const Cell *keys, size_t count, const Cell *figures) {
    g_autofree Cell *cells = g_new(Cell, table_column_count(table));
    memcpy(cells, keys, count * sizeof *cells);
    memcpy(cells + count, figures, (table_column_count(table) - count) * sizeof *cells);
    table_add(table, cells);
}

Table *breakdown_table(const GArray *lines, const Terms *terms, const Grouping *grouping, const char *keys) {
    g_auto(Breakdown) breakdown = breakdown_begin(grouping, keys);
    BreakdownContent has = {0};
    for (guint i = 0; i < breakdown.columns->len; i++)
        has.by_resource |= g_str_equal(g_array_index(breakdown.columns, Column, i).name, "resource");
    for (guint i = 0; i < lines->len; i++) {
        Line line = g_array_index(lines, Line, i);
        line.fund = breakdown_fund(&line, terms);
        add_line(row_of(&breakdown, &line), &line);
        has.adjusted |= line.adjustment;
        has.unpriced |= line.amount == NO_DECIMAL;
        if (!line.adjustment)
            has.kinds |= 1U << line.kind;
    }
    g_array_append_vals(breakdown.columns, TABLE_COLUMNS(BREAKDOWN_COLUMNS), TABLE_WIDTH(BREAKDOWN_COLUMNS));
    Table *table = table_new(&g_array_index(breakdown.columns, Column, 0), breakdown.columns->len);
    for (guint i = 0; i < breakdown.rows->len; i++) {
        const BreakdownRow *row = breakdown.rows->pdata[i];
        const Decimal *sums = row->amounts.by_kind, prepaid = sums[ITEM_PREPAID_HOURS] + sums[ITEM_PREPAID_MONEY];
        add_row(table, row->keys, breakdown.origins->len, TABLE_CELLS(BREAKDOWN_COLUMNS));
    }
    for (guint i = breakdown.origins->len; i-- > 0;)
        table_sort(table, g_array_index(breakdown.columns, Column, i).name, SMALLEST_FIRST);
    table_sort(table, "amount", LARGEST_FIRST);
    grouping_sort_by_time(grouping, table);
    return table;
}
