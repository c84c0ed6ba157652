/* The review's section on how full the machines were. */
#include "analyze/usage/utilisation.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { ROWS_SHOWN = 12, LINES_SHOWN = 3, CHARTS_SHOWN = 3 };

typedef struct {
    Table *whole, *before; /* by cluster and resource; the second is NULL if there is no period before */
    Table *over_time, *queues, *reservations;
    const char *unit; /* of time */
} UtilisationTables;

static void utilisation_tables_clear(UtilisationTables *tables) {
    table_free(tables->whole);
    table_free(tables->before);
    table_free(tables->over_time);
    table_free(tables->queues);
    table_free(tables->reservations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UtilisationTables, utilisation_tables_clear)

static const char *unit_of_time(Period period) {
    if (period.to - period.from <= 2 * DAY)
        return "hour";
    return period.to - period.from <= 62 * DAY ? "day" : "month";
}

static Table *table_by(const Utilisation *utilisation, const char *by, const char *resources, GError **error) {
    return utilisation_table(utilisation, (UtilisationQuery){by, resources, .within_runs = true}, error);
}

static bool load_tables(const Scope *scope, const Review *review, UtilisationTables *tables, GError **error) {
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    g_autoptr(Utilisation) now = capacities ? utilisation_new(scope, capacities, error) : NULL;
    if (!now)
        return false;
    tables->unit = unit_of_time(scope->period);
    tables->reservations = utilisation_of_reservations(now);
    tables->whole = table_by(now, NULL, NULL, error);
    tables->over_time = tables->whole ? table_by(now, tables->unit, NULL, error) : NULL;
    tables->queues = tables->over_time ? table_by(now, "queue", "cpu,mem_gib,gpu", error) : NULL;
    Scope before;
    if (!tables->queues || !section_before(scope, review, &before))
        return tables->queues != NULL;
    g_autoptr(Utilisation) then = utilisation_new(&before, capacities, error);
    tables->before = then ? table_by(then, NULL, NULL, error) : NULL;
    return tables->before != NULL;
}

static bool is_of(const Table *table, size_t row, const char *key, const char *value) {
    return g_strcmp0(table_text(table, row, key), value) == 0;
}

static bool is_known(const Table *table, size_t row) {
    return !isnan(table_real(table, row, "utilisation"));
}

static double hours_of(const Table *table, size_t row, const char *column) {
    return table_real(table, row, column) * table_real(table, row, "hours");
}

/* The caller frees it. */
static char *title_of(const Language *language, const char *resource) {
    Span name = span_of(resource);
    if (span_take(&name, "license:"))
        return g_strdup_printf(tr(language, "%s licence"), name.at);
    if (span_take(&name, "gpu:"))
        return g_strdup_printf("%s GPU", name.at);
    if (span_is(name, "mem_gib"))
        return g_strdup(tr(language, "Memory"));
    return span_is(name, "cpu") || span_is(name, "gpu") ? g_ascii_strup(resource, -1) : g_strdup(resource);
}

/* The same, within a sentence. */
static char *words_for(const Language *language, const char *resource) {
    return g_str_equal(resource, "mem_gib") ? g_strdup(tr(language, "memory")) : title_of(language, resource);
}

/* Outages and reservations are told in CPUs or GPUs. */
static bool is_processor(const char *resource) {
    return g_str_equal(resource, "cpu") || g_str_equal(resource, "gpu");
}

/* One resource over all clusters whose capacity is known. Shares are of that capacity. */
typedef struct {
    const char *resource;
    double allocated, available;
    double stake;
} Fullness;

static Fullness fullness_of(const Table *table, const char *resource) {
    double capacity = 0, allocated = 0, watched = 0, down = 0;
    for (size_t row = 0; table && row < table_row_count(table); row++) {
        if (!is_of(table, row, "resource", resource) || !is_known(table, row))
            continue;
        capacity += hours_of(table, row, "capacity");
        allocated += hours_of(table, row, "allocated");
        if (isnan(table_real(table, row, "down")))
            continue;
        watched += hours_of(table, row, "capacity");
        down += hours_of(table, row, "down");
    }
    return (Fullness){resource, capacity > 0 ? allocated / capacity : NAN, watched > 0 ? 1 - down / watched : NAN};
}

static int by_stake(const void *a, const void *b) {
    const double first = ((const Fullness *)a)->stake, second = ((const Fullness *)b)->stake;
    return (first < second) - (first > second);
}

/* A GArray of Fullness, with the most at stake first. Their names are those in `whole`. */
static GArray *rank_resources(const Review *review, const Table *whole) {
    GArray *ranked = g_array_new(false, false, sizeof(Fullness));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < table_row_count(whole); row++) {
        const char *resource = table_text(whole, row, "resource");
        if (!is_known(whole, row) || !g_hash_table_add(seen, (char *)resource))
            continue;
        Fullness fullness = fullness_of(whole, resource);
        fullness.stake = review_stake_of_resource(review, resource);
        g_array_append_val(ranked, fullness);
    }
    g_array_sort(ranked, by_stake);
    return ranked;
}

/* Of the types of GPU, and of the licences, only the first gets a tile. A type gets none if it says what "GPU" does. */
static void offer_tiles(Review *review, const UtilisationTables *tables, const GArray *ranked) {
    const Language *language = review_language(review);
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const double all_gpus = fullness_of(tables->whole, "gpu").allocated;
    bool has_availability = false;
    for (guint i = 0; i < ranked->len; i++) {
        const Fullness *now = &g_array_index(ranked, Fullness, i);
        const Fullness before = fullness_of(tables->before, now->resource);

        if (g_str_has_prefix(now->resource, "gpu:") && fabs(now->allocated - all_gpus) < 0.1)
            continue;
        if (!g_hash_table_add(kinds, g_strndup(now->resource, strcspn(now->resource, ":") + 1)))
            continue;
        g_autofree char *title = title_of(language, now->resource);
        g_autofree char *label = g_strdup_printf(tr(language, "%s utilisation"), title);
        review_tile(review, (Tile){TILE_FULLNESS, label, now->allocated, before.allocated, now->stake});
        if (has_availability || !is_processor(now->resource) || isnan(now->available))
            continue;
        has_availability = true;
        g_autofree char *up = g_strdup_printf(tr(language, "%s availability"), title);
        review_tile(review, (Tile){TILE_AVAILABILITY, up, now->available, before.available, now->stake});
    }
}

/* The rows of one cluster whose utilisation is known, in the order of `ranked`. */
static GArray *ranked_rows(const Table *whole, const GArray *ranked, const char *cluster) {
    GArray *rows = g_array_new(false, false, sizeof(size_t));
    for (guint i = 0; i < ranked->len; i++)
        for (size_t row = 0; row < table_row_count(whole); row++)
            if (is_of(whole, row, "cluster", cluster) && is_known(whole, row) &&
                is_of(whole, row, "resource", g_array_index(ranked, Fullness, i).resource))
                g_array_append_val(rows, row);
    return rows;
}

static double stake_of(const Review *review, const Table *whole, size_t row, const char *column) {
    return review_stake(review, table_text(whole, row, "resource"), hours_of(whole, row, column));
}

/* The fullest of the cluster's resources that matter, which have at least a quarter of the stake of the first. */
static size_t fullest(const Review *review, const Table *whole, const GArray *rows) {
    double most = 0;
    for (guint i = 0; i < rows->len; i++)
        most = MAX(most, stake_of(review, whole, g_array_index(rows, size_t, i), "allocated"));
    size_t best = g_array_index(rows, size_t, 0);
    double best_share = -1;
    for (guint i = 0; i < rows->len; i++) {
        const size_t row = g_array_index(rows, size_t, i);
        if (stake_of(review, whole, row, "allocated") >= most / 4 &&
            table_real(whole, row, "utilisation") > best_share) {
            best = row;
            best_share = table_real(whole, row, "utilisation");
        }
    }
    return best;
}

/* With the CPUs beside it. It is news if it was nearly full, over half free, or far fuller than the CPUs. */
static void tell_fullness(Review *review, const Table *whole, const GArray *rows) {
    const Language *language = review_language(review);
    const size_t row = fullest(review, whole, rows);
    const double share = table_real(whole, row, "utilisation");
    double cpus = NAN;
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, size_t, i) != row && is_of(whole, g_array_index(rows, size_t, i), "resource", "cpu"))
            cpus = table_real(whole, g_array_index(rows, size_t, i), "utilisation");
    g_autofree char *resource = words_for(language, table_text(whole, row, "resource"));
    const char *cluster = table_text(whole, row, "cluster");
    g_autofree char *words =
        isnan(cpus)
            ? g_strdup_printf(tr(language, "On %s, %s utilisation was %s."), cluster, resource, human_ratio(share).text)
            : g_strdup_printf(tr(language, "On %s, %s utilisation was %s, against %s for CPUs."), cluster, resource,
                              human_ratio(share).text, human_ratio(cpus).text);
    document_bullet(review_body(review), "%s", words);
    /* Alone, the figure would only repeat its tile. */
    if (!isnan(cpus) && (share >= 0.85 || share < 0.5 || share - cpus >= 0.25))
        review_finding(review, stake_of(review, whole, row, "allocated") / 4, "%s", words);
}

/* Of the cluster's CPUs and GPUs, the row with more at stake in `column`. UNKNOWN if neither lost anything. */
static int64_t greater_loss(const Review *review, const Table *whole, const GArray *rows, const char *column) {
    int64_t best = UNKNOWN;
    for (guint i = 0; i < rows->len; i++) {
        const size_t row = g_array_index(rows, size_t, i);
        if (!is_processor(table_text(whole, row, "resource")) || !(table_real(whole, row, column) > 0))
            continue;
        if (best == UNKNOWN || stake_of(review, whole, row, column) > stake_of(review, whole, (size_t)best, column))
            best = (int64_t)row;
    }
    return best;
}

/* What was down, or reserved and unused, is told from a thousandth of the capacity, and is news from a fiftieth. */
static void tell_loss(Review *review, const Table *whole, const GArray *rows, bool down) {
    const Language *language = review_language(review);
    const char *column = down ? "down" : "reserved";
    const int64_t found = greater_loss(review, whole, rows, column);
    if (found == UNKNOWN)
        return;
    const size_t row = (size_t)found;
    const double share = table_real(whole, row, column) / table_real(whole, row, "capacity");
    if (!(share >= 0.001))
        return;
    g_autofree char *title = title_of(language, table_text(whole, row, "resource"));
    g_autofree char *words = g_strdup_printf(down ? tr(language, "On %s, %s of %s capacity was down or in maintenance.")
                                                  : tr(language, "On %s, reservations left %s of %s capacity unused."),
                                             table_text(whole, row, "cluster"), human_ratio(share).text, title);
    document_bullet(review_body(review), "%s", words);
    if (share >= 0.02)
        review_finding(review, stake_of(review, whole, row, column), "%s", words);
}

static double share_of(const Table *table, size_t row, const char *column) {
    return table_real(table, row, column) / table_real(table, row, "capacity");
}

static double or_zero(double share) {
    return isnan(share) ? 0 : share;
}

#define PART_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "label", N_("Resource"), label)                                                                       \
    COLUMN(RATIO, "allocated", N_("Allocated"), allocated)                                                             \
    COLUMN(RATIO, "reserved", N_("Reserved, unused"), reserved)                                                        \
    COLUMN(RATIO, "down", N_("Down"), down)                                                                            \
    COLUMN(RATIO, "free", N_("Free"), MAX(1 - allocated - or_zero(reserved) - or_zero(down), 0))

static void draw_parts(Review *review, const Table *whole, const GArray *rows, bool several_clusters) {
    g_autoptr(Table) parts = TABLE_NEW(PART_COLUMNS);
    for (guint i = 0; i < rows->len; i++) {
        const size_t row = g_array_index(rows, size_t, i);
        g_autofree char *title = title_of(review_language(review), table_text(whole, row, "resource"));
        g_autofree char *label =
            several_clusters ? g_strjoin(" / ", table_text(whole, row, "cluster"), title, NULL) : g_strdup(title);
        const double allocated = share_of(whole, row, "allocated"), reserved = share_of(whole, row, "reserved"),
                     down = share_of(whole, row, "down");
        TABLE_ADD(parts, PART_COLUMNS);
    }
    document_chart(review_body(review), parts,
                   (Chart){CHART_STACKED_BARS, tr(review_language(review), "Where the capacity went"), "label",
                           "allocated,reserved,down,free"});
}

/* A line for each of the cluster's weightiest resources. `over_time` has each one's rows in order of time. */
static void draw_lines(Review *review, const UtilisationTables *tables, const GArray *rows, const char *cluster) {
    static const char *const names[LINES_SHOWN] = {"first", "second", "third"};
    const Language *language = review_language(review);
    const Table *over_time = tables->over_time;
    const size_t count = MIN(rows->len, LINES_SHOWN);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GString) drawn = g_string_new(NULL);
    Column columns[1 + LINES_SHOWN] = {table_columns(over_time)[table_column(over_time, tables->unit)]};
    for (size_t i = 0; i < count; i++) {
        const char *resource = table_text(tables->whole, g_array_index(rows, size_t, i), "resource");
        g_ptr_array_add(titles, title_of(language, resource));
        g_ptr_array_add(series, g_array_new(false, false, sizeof(size_t)));
        for (size_t row = 0; row < table_row_count(over_time); row++)
            if (is_of(over_time, row, "cluster", cluster) && is_of(over_time, row, "resource", resource))
                g_array_append_val(series->pdata[i], row);
        columns[1 + i] = (Column){names[i], titles->pdata[i], COLUMN_RATIO};
        g_string_append_printf(drawn, "%s%s", i ? "," : "", names[i]);
    }
    g_autoptr(Table) lines = table_new(columns, 1 + count);
    const GArray *times = series->pdata[0];
    for (guint time = 0; time < times->len; time++) {
        Cell cells[1 + LINES_SHOWN] = {table_cell(over_time, g_array_index(times, size_t, time), tables->unit)};
        for (size_t i = 0; i < count; i++)
            cells[1 + i] =
                table_cell(over_time, g_array_index((GArray *)series->pdata[i], size_t, time), "utilisation");
        table_add(lines, cells);
    }
    g_autofree char *title = g_strdup_printf(tr(language, "Utilisation of %s"), cluster);
    if (times->len > 1)
        document_chart(review_body(review), lines, (Chart){CHART_LINES, title, tables->unit, drawn->str});
}

/* The rows that have a capacity, with each resource by its title. `keep`, unless it is NULL, picks among them. */
static Table *for_people(const Language *language, const Table *table, bool (*keep)(const Table *, size_t)) {
    Table *shown = table_new_like(table);
    for (size_t row = 0; row < table_row_count(table); row++) {
        if (!(table_real(table, row, "capacity") > 0) || (keep && !keep(table, row)))
            continue;
        const bool is_memory = is_of(table, row, "resource", "mem_gib");
        g_autofree char *title =
            is_memory ? g_strdup(tr(language, "Memory, GiB")) : title_of(language, table_text(table, row, "resource"));
        table_add(shown, table_row(table, row));
        table_set_text(shown, table_row_count(shown) - 1, "resource", title);
    }
    return shown;
}

static bool is_cpu(const Table *table, size_t row) {
    return is_of(table, row, "resource", "cpu");
}

static bool is_in_use(const Table *table, size_t row) {
    return table_real(table, row, "allocated") > 0 && !is_of(table, row, "resource", "mem_gib");
}

static void draw_table(Review *review, const Table *table, bool several_clusters, const char *columns,
                       size_t max_rows) {
    g_autofree char *all = g_strconcat(several_clusters ? "cluster," : "", columns, NULL);
    document_table(review_body(review), table, all, max_rows);
}

static void draw_details(Review *review, const UtilisationTables *tables, bool several_clusters) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    if (g_str_equal(tables->unit, "month")) {
        g_autoptr(Table) months = for_people(language, tables->over_time, is_cpu);
        document_heading(body, 2, tr(language, "CPUs by month"));
        draw_table(review, months, several_clusters, "month,capacity,allocated,utilisation,availability",
                   2 * (size_t)ROWS_SHOWN);
    }
    if (review_reader(review) != READER_COMMITTEE)
        return;
    g_autoptr(Table) queues = for_people(language, tables->queues, is_in_use);
    table_sort(queues, "utilisation", LARGEST_FIRST);
    if (table_row_count(queues) > 1) {
        document_heading(body, 2, tr(language, "The fullest queues"));
        draw_table(review, queues, several_clusters, "queue,resource,capacity,down,reserved,allocated,utilisation",
                   ROWS_SHOWN / 2);
        document_note(body, "%s",
                      tr(language, "Queues may share nodes. Each row sets a queue's own jobs against all its nodes."));
    }
    if (table_row_count(tables->reservations) > 0) {
        document_heading(body, 2, tr(language, "Reservations"));
        draw_table(review, tables->reservations, several_clusters, "reservation,accounts,from,to,cpus,unused_cpu_hours",
                   ROWS_SHOWN / 2);
    }
}

/* Of const char *: those with a row whose utilisation is known. */
static GPtrArray *clusters_in(const Table *whole) {
    GPtrArray *clusters = g_ptr_array_new();
    for (size_t row = 0; row < table_row_count(whole); row++) {
        const char *cluster = table_text(whole, row, "cluster");
        if (is_known(whole, row) && !g_ptr_array_find_with_equal_func(clusters, cluster, g_str_equal, NULL))
            g_ptr_array_add(clusters, (char *)cluster);
    }
    return clusters;
}

static void draw(Review *review, const UtilisationTables *tables, const GArray *ranked) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    g_autoptr(GPtrArray) clusters = clusters_in(tables->whole);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) in_chart = g_array_new(false, false, sizeof(size_t));
    document_heading(body, 1, tr(language, "How full the machines were"));
    for (guint i = 0; i < clusters->len; i++) {
        g_ptr_array_add(rows, ranked_rows(tables->whole, ranked, clusters->pdata[i]));
        const GArray *own = rows->pdata[i];
        g_array_append_vals(in_chart, own->data, MIN(own->len, MAX(ROWS_SHOWN / clusters->len, 2)));
        tell_fullness(review, tables->whole, rows->pdata[i]);
        tell_loss(review, tables->whole, rows->pdata[i], true);
        tell_loss(review, tables->whole, rows->pdata[i], false);
    }
    draw_parts(review, tables->whole, in_chart, clusters->len > 1);
    g_autoptr(Table) shown = for_people(language, tables->whole, NULL);
    draw_table(review, shown, clusters->len > 1, "resource,capacity,down,reserved,allocated,used,utilisation",
               ROWS_SHOWN);
    document_note(body, "%s",
                  tr(language, "Amounts are means over the period. A dash means that the imported files cannot tell; "
                               "what is not known to be down or reserved is drawn as free."));
    for (guint i = 0; i < MIN(clusters->len, CHARTS_SHOWN); i++)
        draw_lines(review, tables, rows->pdata[i], clusters->pdata[i]);
    draw_details(review, tables, clusters->len > 1);
    review_method(review, "%s",
                  tr(language,
                     "Utilisation is what was allocated over all capacity, down or not. Down includes drained nodes "
                     "and maintenance. Used counts only the runs that were measured. Where a cluster's runs begin or "
                     "end more than a day inside the period, the time without them is left out."));
}

static bool add(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    g_auto(UtilisationTables) tables = {0};
    if (!load_tables(scope, review, &tables, error))
        return false;
    review_table(review, "utilisation", tr(language, "Utilisation"), tables.whole);
    review_table(review, "utilisation-over-time", tr(language, "Utilisation over time"), tables.over_time);
    review_table(review, "utilisation-queues", tr(language, "Utilisation by queue"), tables.queues);
    review_table(review, "reservations", tr(language, "Reservations"), tables.reservations);
    g_autoptr(GArray) ranked = rank_resources(review, tables.whole);
    if (ranked->len == 0) {
        review_method(
            review, "%s",
            tr(language, "How full the machines were is not known, because no list of nodes has been imported."));
        return true;
    }
    offer_tiles(review, &tables, ranked);
    draw(review, &tables, ranked);
    return true;
}

const Section utilisation_section = {N_("Utilisation"), .place = 150, .readers = READER_COMMITTEE | READER_DIRECTOR,
                                     .add = add};
