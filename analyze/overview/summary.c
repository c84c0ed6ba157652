#include "analyze/overview/summary.h"

#include "sql/imports.h"

/* How much of a period may be without data before its totals are not compared. */
#define GAPS_TOLERATED 0.01
#define QUIET_EDGE_TOLERATED 0.1

static const Column LEADING[] = {
    {"from", N_("From"), COLUMN_TIME},
    {"to", N_("To"), COLUMN_TIME},
    {"users", N_("Active users"), COLUMN_COUNT},
};

static const Column TRAILING[] = {
    {"attributable_idle_cpu_hours", N_("Attributable idle CPU-hours"), COLUMN_HOURS},
    {"mean_idle_cpus", N_("Idle CPUs"), COLUMN_NUMBER},
    {"failed_jobs", N_("Failed jobs"), COLUMN_COUNT},
    {"failed_share", N_("Share of CPU time"), COLUMN_RATIO},
};

enum { LEAD = G_N_ELEMENTS(LEADING), TRAIL = LEAD + USAGE_COLUMN_COUNT, COLUMNS = TRAIL + G_N_ELEMENTS(TRAILING) };

static const Owner *owner_at(const Tally *tally, size_t index) {
    return runs_owners(tally->scope->runs)->pdata[index];
}

static int64_t count_users(const Tally *tally) {
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < runs_owners(tally->scope->runs)->len; i++)
        if (tally->accounts[i].usage.jobs && owner_at(tally, i)->user)
            g_hash_table_add(users, (char *)owner_at(tally, i)->user);
    const int64_t count = g_hash_table_size(users);
    return count || !tally->total.usage.jobs ? count : UNKNOWN;
}

static Bin failures(const Tally *tally) {
    static const State FAILED[] = {STATE_FAILED, STATE_TIMEOUT, STATE_OUT_OF_MEMORY, STATE_NODE_FAIL, STATE_BOOT_FAIL};
    Bin sum = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(FAILED); i++) {
        sum.jobs += tally->states[FAILED[i]].jobs;
        sum.allocated += tally->states[FAILED[i]].allocated;
    }
    return sum;
}

static void add_row(Table *summary, const Tally *tally) {
    const Usage *usage = &tally->total.usage;
    const Period period = tally->period;
    const bool dated = period.to > period.from, full = tally->slices != NULL, measured = usage->measured_jobs > 0;
    const Bin failed = failures(tally);
    Cell cells[COLUMNS] = {
        {.integer = dated ? period.from : UNKNOWN},
        {.integer = dated ? period.to : UNKNOWN},
        {.integer = count_users(tally)},
        [TRAIL] = {.real = full && measured ? tally->total.attributable / HOUR : NAN},
        {.real = measured ? share_of(usage->idle, (double)(period.to - period.from)) : NAN},
        {.integer = full ? failed.jobs : UNKNOWN},
        {.real = full ? share_of(failed.allocated, usage->allocated) : NAN},
    };
    usage_cells(usage, cells + LEAD);
    table_add(summary, cells);
}

/* When the cluster's first and last runs ended in the period; `from` is UNKNOWN if none did. */
static Period cluster_ends(const Tally *tally, const Cluster *cluster) {
    Period ends = {UNKNOWN, UNKNOWN};
    for (size_t i = 0; i < runs_owners(tally->scope->runs)->len; i++) {
        const Period own = tally->ends[i];
        if (owner_at(tally, i)->cluster == cluster && own.from != UNKNOWN)
            ends = (Period){ends.from == UNKNOWN ? own.from : MIN(ends.from, own.from), MAX(ends.to, own.to)};
    }
    return ends;
}

typedef enum { HOLDS_NOTHING, HOLDS_PART, HOLDS_ALL } Holds;

/* An export of one month also has the runs that reach into it from the month before, so only runs that ended in a
 * period show that it was exported. Without recorded coverage this cannot prove a period whole; it only keeps the
 * totals of half a month from being set against those of a full one. */
static bool how_much_is_held(const Tally *tally, const Cluster *cluster, Holds *holds, GError **error) {
    const Period period = tally->period, ends = cluster_ends(tally, cluster);
    g_autoptr(GArray) gaps = imports_gaps(tally->scope->ledger, cluster, period, error);
    if (!gaps)
        return false;
    const double length = (double)(period.to - period.from);
    double missing = 0;
    for (size_t i = 0; i < gaps->len; i++)
        missing += (double)period_overlap(g_array_index(gaps, Period, i), period);
    const double quiet = (double)MAX(ends.from - period.from, period.to - ends.to);
    if (missing < length)
        *holds = missing <= length * GAPS_TOLERATED ? HOLDS_ALL : HOLDS_PART;
    else if (ends.from != UNKNOWN)
        *holds = quiet <= length * QUIET_EDGE_TOLERATED ? HOLDS_ALL : HOLDS_PART;
    else
        *holds = HOLDS_NOTHING;
    return true;
}

/* HOLDS_NOTHING if there is no earlier period to show, and HOLDS_ALL if its totals can be compared. */
static bool how_comparable(const Tally *now, const Tally *before, Holds *result, GError **error) {
    const GPtrArray *clusters = runs_clusters(now->scope->runs);
    bool any_before = false, whole = true;
    for (size_t i = 0; i < clusters->len; i++) {
        Holds of_now, of_before;
        if (!filter_passes_cluster(&now->scope->filter, clusters->pdata[i]))
            continue;
        if (!how_much_is_held(now, clusters->pdata[i], &of_now, error) ||
            !how_much_is_held(before, clusters->pdata[i], &of_before, error))
            return false;
        any_before |= of_before != HOLDS_NOTHING;
        whole &= of_now == of_before && of_now != HOLDS_PART;
    }
    *result = !any_before ? HOLDS_NOTHING : whole ? HOLDS_ALL : HOLDS_PART;
    return true;
}

static double real_of(Cell cell, const Column *column) {
    return !cell_is_known(cell, column) ? NAN : column_holds_real(column) ? cell.real : (double)cell.integer;
}

static Table *change_table(const Table *summary, Holds comparable) {
    Column columns[COLUMNS];
    Cell cells[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        const Column *column = &table_columns(summary)[i];
        const double now = real_of(table_row(summary, 0)[i], column);
        const double before = comparable == HOLDS_NOTHING ? NAN : real_of(table_row(summary, 1)[i], column);
        columns[i] = (Column){column->name, column->title, COLUMN_RATIO};
        cells[i].real = column->type == COLUMN_RATIO ? now - before
                        : comparable == HOLDS_ALL    ? share_of(now - before, before)
                                                     : NAN;
    }
    Table *change = table_new(columns, COLUMNS);
    table_add(change, cells);
    return change;
}

bool summary_make(const Tally *tally, Overview *overview, GError **error) {
    const Scope *scope = tally->scope;
    Column columns[COLUMNS];
    memcpy(columns, LEADING, sizeof LEADING);
    memcpy(columns + LEAD, USAGE_COLUMNS, sizeof USAGE_COLUMNS);
    memcpy(columns + TRAIL, TRAILING, sizeof TRAILING);
    overview->summary = table_new(columns, COLUMNS);
    add_row(overview->summary, tally);

    Holds comparable = HOLDS_NOTHING;
    g_auto(Tally) before = {0};
    if (scope->period_given && runs_extent(scope->runs, NULL).from < scope->period.from &&
        (!tally_period(&before, scope, period_previous(scope->period, scope->zone), NULL, error) ||
         !how_comparable(tally, &before, &comparable, error)))
        return false;
    if (comparable != HOLDS_NOTHING)
        add_row(overview->summary, &before);
    overview->change = change_table(overview->summary, comparable);
    overview->partial = comparable == HOLDS_PART;
    return true;
}
