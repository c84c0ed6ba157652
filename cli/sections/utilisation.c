/* The review's section on how full the machines were. */
#include "analyze/usage/utilisation.h"
#include "cli/section.h"
#include "report/review/fullness.h"
#include "report/text/human.h"

enum { ROWS_SHOWN = 12, DIRECTOR_CHARTS = 3 };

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
    g_autoptr(Utilisation) now = capacities ? utilisation_new(scope, capacities, true, error) : NULL;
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
    g_autoptr(Utilisation) then = utilisation_new(&before, capacities, false, error);
    tables->before = then ? table_by(then, NULL, NULL, error) : NULL;
    return tables->before != NULL;
}

/* Outages and reservations are told in CPUs or GPUs. */
static bool is_processor(const char *resource) {
    return g_str_equal(resource, "cpu") || g_str_equal(resource, "gpu");
}

static int by_stake(const void *a, const void *b) {
    return COMPARE(((const Fullness *)b)->stake, ((const Fullness *)a)->stake);
}

/* A GArray of Fullness, with the most at stake first. `table` may be NULL, and so may `cluster`, for all. */
static GArray *ranked_rows(const Review *review, const Table *table, const char *cluster) {
    GArray *rows = g_array_new(false, false, sizeof(Fullness));
    for (size_t row = 0; table && row < table_row_count(table); row++) {
        const double hours = table_real(table, row, "hours");
        const Fullness fullness = {table_text(table, row, "cluster"),
                                   table_text(table, row, "resource"),
                                   hours * table_real(table, row, "capacity"),
                                   hours * table_real(table, row, "allocated"),
                                   hours * table_real(table, row, "reserved"),
                                   hours * table_real(table, row, "down"),
                                   review_stake_of_resource(review, table_text(table, row, "resource"))};
        if (!isnan(table_real(table, row, "utilisation")) && (!cluster || g_str_equal(fullness.cluster, cluster)))
            g_array_append_val(rows, fullness);
    }
    g_array_sort(rows, by_stake);
    return rows;
}

/* Shares of one resource's capacity in all clusters; NAN if unknown. */
typedef struct {
    double allocated, available;
} CapacityShares;

static CapacityShares shares_of(const GArray *rows, const char *resource) {
    double capacity = 0, allocated = 0, watched = 0, down = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Fullness *row = &g_array_index(rows, Fullness, i);
        if (!g_str_equal(row->resource, resource))
            continue;
        capacity += row->capacity;
        allocated += row->allocated;
        watched += isnan(row->down) ? 0 : row->capacity;
        down += fmax(row->down, 0);
    }
    return (CapacityShares){capacity > 0 ? allocated / capacity : NAN, watched > 0 ? 1 - down / watched : NAN};
}

/* Of the types of GPU, and of the licences, only the first gets a tile. A type gets none if it says what "GPU" does. */
static void offer_tiles(Review *review, const UtilisationTables *tables) {
    const Language *language = review_language(review);
    g_autoptr(GArray) rows = ranked_rows(review, tables->whole, NULL);
    g_autoptr(GArray) earlier = ranked_rows(review, tables->before, NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_availability = false;
    for (guint i = 0; i < rows->len; i++) {
        const Fullness *row = &g_array_index(rows, Fullness, i);
        const CapacityShares now = shares_of(rows, row->resource), before = shares_of(earlier, row->resource);
        if (g_str_has_prefix(row->resource, "gpu:") && fabs(now.allocated - shares_of(rows, "gpu").allocated) < 0.1)
            continue;
        if (!g_hash_table_add(kinds, g_strndup(row->resource, strcspn(row->resource, ":") + 1)))
            continue;
        g_autofree char *title = fullness_title(language, row->resource);
        g_autofree char *label = g_strdup_printf(tr(language, "%s utilisation"), title);
        review_tile(review, (Tile){TILE_FULLNESS, label, now.allocated, before.allocated, row->stake});
        if (has_availability || !is_processor(row->resource) || isnan(now.available))
            continue;
        has_availability = true;
        g_autofree char *up = g_strdup_printf(tr(language, "%s availability"), title);
        review_tile(review, (Tile){TILE_AVAILABILITY, up, now.available, before.available, row->stake});
    }
}

static double stake_allocated(const Review *review, const Fullness *row) {
    return review_stake(review, row->resource, row->allocated);
}

/* The fullest of a cluster's resources that matter, which have at least a quarter of the stake of the first. */
static const Fullness *fullest(const Review *review, const GArray *rows) {
    double most = 0;
    for (guint i = 0; i < rows->len; i++)
        most = MAX(most, stake_allocated(review, &g_array_index(rows, Fullness, i)));
    const Fullness *best = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const Fullness *row = &g_array_index(rows, Fullness, i);
        if (stake_allocated(review, row) >= most / 4 &&
            (!best || row->allocated / row->capacity > best->allocated / best->capacity))
            best = row;
    }
    return best;
}

/* With the CPUs beside it. It is news if it was nearly full, over half free, or far fuller than the CPUs. */
static void tell_fullness(Review *review, const GArray *rows) {
    const Language *language = review_language(review);
    const Fullness *row = fullest(review, rows);
    if (!row)
        return;
    const double share = row->allocated / row->capacity;
    const double cpus = g_str_equal(row->resource, "cpu") ? NAN : shares_of(rows, "cpu").allocated;
    g_autofree char *title = fullness_title(language, row->resource);
    const char *resource = g_str_equal(row->resource, "mem_gib") ? tr(language, "memory") : title;
    g_autofree char *words =
        g_strdup_printf(isnan(cpus) ? tr(language, "On %s, %s utilisation was %s.")
                                    : tr(language, "On %s, %s utilisation was %s, against %s for CPUs."),
                        row->cluster, resource, human_ratio(share).text, human_ratio(cpus).text);
    document_bullet(review_body(review), "%s", words);
    /* Alone, the figure would only repeat its tile. */
    if (!isnan(cpus) && (share >= 0.85 || share < 0.5 || share - cpus >= 0.25))
        review_finding(review, stake_allocated(review, row) / 4, "%s", words);
}

/* What was down, or reserved and unused, of a cluster's CPUs or GPUs, whichever has more at stake. It is told from a
 * thousandth of the capacity, and is news from a fiftieth. */
static void tell_loss(Review *review, const GArray *rows, bool down) {
    const Language *language = review_language(review);
    const Fullness *worst = NULL;
    double stake = 0, share = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Fullness *row = &g_array_index(rows, Fullness, i);
        const double hours = down ? row->down : row->reserved;
        if (is_processor(row->resource) && hours > 0 &&
            (!worst || review_stake(review, row->resource, hours) > stake)) {
            worst = row;
            stake = review_stake(review, row->resource, hours);
            share = hours / row->capacity;
        }
    }
    if (!worst || share < 0.001)
        return;
    g_autofree char *title = fullness_title(language, worst->resource);
    g_autofree char *words = g_strdup_printf(down ? tr(language, "On %s, %s of %s capacity was down or in maintenance.")
                                                  : tr(language, "On %s, reservations left %s of %s capacity unused."),
                                             worst->cluster, human_ratio(share).text, title);
    document_bullet(review_body(review), "%s", words);
    if (share >= 0.02)
        review_finding(review, stake, "%s", words);
}

static bool is_cpu(const Table *table, size_t row) {
    return g_str_equal(table_text(table, row, "resource"), "cpu");
}

static bool is_in_use(const Table *table, size_t row) {
    return table_real(table, row, "allocated") > 0 && !g_str_equal(table_text(table, row, "resource"), "mem_gib");
}

static void draw_details(Review *review, const UtilisationTables *tables, bool several_clusters) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    if (g_str_equal(tables->unit, "month")) {
        g_autoptr(Table) months = fullness_for_people(language, tables->over_time, is_cpu);
        document_heading(body, 2, tr(language, "CPUs by month"));
        section_table(review, months, several_clusters, "month,capacity,allocated,utilisation,availability",
                      2 * (size_t)ROWS_SHOWN);
    }
    if (review_reader(review) != READER_COMMITTEE)
        return;
    g_autoptr(Table) queues = fullness_for_people(language, tables->queues, is_in_use);
    table_sort(queues, "utilisation", LARGEST_FIRST);
    if (table_row_count(queues) > 1) {
        document_heading(body, 2, tr(language, "The fullest queues"));
        section_table(review, queues, several_clusters, "queue,resource,capacity,down,reserved,allocated,utilisation",
                      ROWS_SHOWN / 2);
        document_note(body, "%s",
                      tr(language, "Queues may share nodes. Each row sets a queue's own jobs against all its nodes."));
    }
    if (table_row_count(tables->reservations) > 0) {
        document_heading(body, 2, tr(language, "Reservations"));
        section_table(review, tables->reservations, several_clusters,
                      "reservation,accounts,from,to,cpus,unused_cpu_hours", ROWS_SHOWN / 2);
    }
}

/* Of const char *. A table of utilisation has each cluster's rows together. */
static GPtrArray *clusters_in(const Table *whole) {
    GPtrArray *clusters = g_ptr_array_new();
    for (size_t row = 0; row < table_row_count(whole); row++)
        if (row == 0 || !g_str_equal(table_text(whole, row, "cluster"), table_text(whole, row - 1, "cluster")))
            g_ptr_array_add(clusters, (char *)table_text(whole, row, "cluster"));
    return clusters;
}

/* False if no capacity is known, when it draws nothing. */
static bool draw_period(Review *review, const Table *whole, const GPtrArray *clusters) {
    const Language *language = review_language(review);
    g_autoptr(GArray) in_chart = g_array_new(false, false, sizeof(Fullness));
    for (guint i = 0; i < clusters->len; i++) {
        g_autoptr(GArray) rows = ranked_rows(review, whole, clusters->pdata[i]);
        g_array_append_vals(in_chart, rows->data, MIN(rows->len, MAX(ROWS_SHOWN / clusters->len, 2)));
        tell_fullness(review, rows);
        tell_loss(review, rows, true);
        tell_loss(review, rows, false);
    }
    if (in_chart->len == 0)
        return false;
    fullness_draw_parts(review, in_chart, clusters->len > 1);
    g_autoptr(Table) shown = fullness_for_people(language, whole, NULL);
    section_table(review, shown, clusters->len > 1, "resource,capacity,down,reserved,allocated,used,utilisation",
                  ROWS_SHOWN);
    document_note(review_body(review), "%s",
                  tr(language, "Amounts are means over the period. A dash means that the imported files cannot tell; "
                               "what is not known to be down or reserved is drawn as free."));
    return true;
}

static void draw(Review *review, const UtilisationTables *tables) {
    const Language *language = review_language(review);
    g_autoptr(GPtrArray) clusters = clusters_in(tables->whole);
    document_heading(review_body(review), 1, tr(language, "How full the machines were"));
    const bool is_known = draw_period(review, tables->whole, clusters);
    for (guint i = 0; i < clusters->len && (i < DIRECTOR_CHARTS || review_reader(review) == READER_COMMITTEE); i++) {
        g_autoptr(GArray) rows = ranked_rows(review, tables->whole, clusters->pdata[i]);
        fullness_draw_lines(review, tables->over_time, tables->unit, clusters->pdata[i], rows);
    }
    if (!is_known) {
        review_method(
            review, "%s",
            tr(language, "How full the machines were is not known, because no list of nodes has been imported."));
        return;
    }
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
    offer_tiles(review, &tables);
    draw(review, &tables);
    return true;
}

const Section utilisation_section = {N_("Utilisation"), .place = 150, .readers = READER_COMMITTEE | READER_DIRECTOR,
                                     .add = add};
