#include "analyze/measure/summarizer.h"

#include "analyze/measure/summaries.h"
#include "analyze/measure/summary_buffer.h"
#include "sql/runs/catalog.h"
#include "sql/runs/reading.h"

/* A run that lasts longer has a wrong date, and is not worth a piece for each day. */
#define LONGEST_SUMMED (1000 * DAY)

struct Summarizer {
    Ledger *ledger;
    RunWatcher watcher;
    SummaryBuffer *buffer;
    GHashTable *rules;    /* a cluster's id to the rules under which its runs have been summed */
    GHashTable *readings; /* a cluster's id to its ClusterReading */
    bool outdated;        /* all must be summed again, so nothing is added meanwhile */
    Period touched;       /* by what was added */
};

static bool add_run(Summarizer *summarizer, const Run *run, Period days, GError **error) {
    const Period extent = run_extent(run), reach = {extent.from, MAX(extent.to, run->start) + 1};
    if (run_is_undated(run))
        return pieces_add(summarizer->ledger, &(Piece){PIECE_UNSUMMED, ALL_TIME}, error);
    if (reach.to - reach.from > LONGEST_SUMMED)
        return pieces_add(summarizer->ledger, &(Piece){PIECE_UNSUMMED, reach}, error);
    summary_buffer_add_run(summarizer->buffer, run, days);
    summarizer->touched = (Period){MIN(summarizer->touched.from, reach.from), MAX(summarizer->touched.to, reach.to)};
    return true;
}

/* Today's rules for the cluster, which the summarizer keeps. Its summaries are outdated if they followed others. */
static const char *adopt_rules(Summarizer *summarizer, const Cluster *cluster, GError **error) {
    char *rules = summaries_rules(summarizer->ledger, cluster, error);
    if (!rules)
        return NULL;
    void *id = GSIZE_TO_POINTER((size_t)cluster->id);
    const char *before = g_hash_table_lookup(summarizer->rules, id);
    summarizer->outdated |= before && !g_str_equal(before, rules);
    g_hash_table_insert(summarizer->rules, id, rules);
    return rules;
}

static ClusterReading *reading_for(Summarizer *summarizer, const Cluster *cluster, GError **error) {
    void *id = GSIZE_TO_POINTER((size_t)cluster->id);
    ClusterReading *reading = g_hash_table_lookup(summarizer->readings, id);
    if (reading)
        return reading;
    if (!adopt_rules(summarizer, cluster, error))
        return NULL;
    reading = reading_new(summarizer->ledger, cluster, error);
    if (reading)
        g_hash_table_insert(summarizer->readings, id, reading);
    return reading;
}

static bool add_stored(const Run *runs, size_t count, void *data, GError **error) {
    Summarizer *summarizer = data;
    ClusterReading *reading = reading_for(summarizer, runs->owner->cluster, error);
    if (!reading)
        return false;
    for (const Run *stored = runs; stored < runs + count && !summarizer->outdated; stored++) {
        enum { AHEAD = 4 };
        if (runs + count - stored > AHEAD)
            summary_buffer_expect(summarizer->buffer, stored + AHEAD);
        if (run_is_open(stored) || stored->queued == UNKNOWN)
            continue;
        const Run run = reading_of_stored(reading, stored);
        if (!add_run(summarizer, &run, ALL_TIME, error))
            return false;
    }
    return summary_buffer_trim(summarizer->buffer, error);
}

typedef struct {
    Summarizer *summarizer;
    Period days;
    GError *error;
} Resumming;

static void add_read(const Run *batch, size_t count, void *data) {
    Resumming *again = data;
    for (const Run *run = batch; run < batch + count && !again->error; run++)
        if (!run_is_open(run))
            add_run(again->summarizer, run, again->days, &again->error);
    if (!again->error)
        summary_buffer_trim(again->summarizer->buffer, &again->error);
}

static bool sum_days(Summarizer *summarizer, Runs *runs, Period days, GError **error) {
    Resumming again = {summarizer, days};
    const bool read = runs_each(runs, days, WITHOUT_TEXT, add_read, &again, error);
    if (read && again.error) {
        g_propagate_error(error, again.error);
        return false;
    }
    g_clear_error(&again.error);
    return read && summary_buffer_flush(summarizer->buffer, error);
}

/* Whole days or months that hold `periods`, which are in the order of their starts. Those that meet are joined. */
static GArray *round_out(const GArray *periods, const Zone *zone, CalendarUnit unit) {
    GArray *rounded = g_array_new(false, false, sizeof(Period));
    for (guint i = 0; i < periods->len; i++) {
        const Period given = period_within(g_array_index(periods, Period, i), ALL_TIME);
        if (given.from >= given.to)
            continue;
        const Period period = {calendar_period(zone, unit, given.from).from,
                               calendar_period(zone, unit, given.to - 1).to};
        Period *last = rounded->len ? &g_array_index(rounded, Period, rounded->len - 1) : NULL;
        if (last && period.from <= last->to)
            last->to = MAX(last->to, period.to);
        else
            g_array_append_val(rounded, period);
    }
    return rounded;
}

static bool join_months(Ledger *ledger, Period months, GError **error) {
    for (Time time = months.from; time < months.to;) {
        const Period month = calendar_period(ledger_zone(ledger), BY_MONTH, time);
        if (!summary_buffer_join(ledger, PIECE_MONTH, month, PIECE_DAY, error))
            return false;
        time = month.to;
    }
    return true;
}

static bool sum_stale(Summarizer *summarizer, GError **error) {
    Ledger *ledger = summarizer->ledger;
    g_autoptr(GArray) stale = pieces_take_stale(ledger, error);
    if (!stale || stale->len == 0)
        return stale != NULL;
    g_autoptr(Runs) runs = runs_open(ledger, error);
    g_autoptr(GArray) days = round_out(stale, ledger_zone(ledger), BY_DAY);
    g_autoptr(GArray) months = round_out(stale, ledger_zone(ledger), BY_MONTH);
    bool summed = runs != NULL;
    for (guint i = 0; summed && i < days->len; i++) {
        const Period period = g_array_index(days, Period, i);
        for (PieceKind kind = PIECE_DAY; summed && kind < PIECE_MONTH; kind++)
            summed = pieces_remove(ledger, kind, period, error);
        summed = summed && sum_days(summarizer, runs, period, error);
    }
    for (guint i = 0; summed && i < months->len; i++)
        summed = join_months(ledger, g_array_index(months, Period, i), error);
    return summed;
}

static bool sum_all(Summarizer *summarizer, GError **error) {
    g_autoptr(Runs) runs = runs_open(summarizer->ledger, error);
    return runs && pieces_clear(summarizer->ledger, error) && sum_days(summarizer, runs, ALL_TIME, error);
}

/* Each import adds a piece to the days and months that it reaches into. */
static bool join_fragments(Summarizer *summarizer, GError **error) {
    for (PieceKind kind = PIECE_DAY; kind <= PIECE_MONTH; kind++) {
        g_autoptr(GArray) stretches = pieces_fragmented(summarizer->ledger, kind, summarizer->touched, error);
        if (!stretches)
            return false;
        for (guint i = 0; i < stretches->len; i++)
            if (!summary_buffer_join(summarizer->ledger, kind, g_array_index(stretches, Period, i), kind, error))
                return false;
    }
    return true;
}

/* Stores today's rules, and notes whether any cluster's runs were summed under others. */
static bool settle_rules(Summarizer *summarizer, GError **error) {
    g_autoptr(Catalog) catalog = catalog_load_clusters(summarizer->ledger, error);
    for (guint i = 0; catalog && i < catalog->clusters->len; i++) {
        const Cluster *cluster = catalog->clusters->pdata[i];
        const char *rules = adopt_rules(summarizer, cluster, error);
        if (!rules || !pieces_set_rules(summarizer->ledger, cluster, rules, error))
            return false;
    }
    return catalog != NULL;
}

static bool finish(void *data, GError **error) {
    Summarizer *summarizer = data;
    if (!settle_rules(summarizer, error) || !summary_buffer_flush(summarizer->buffer, error))
        return false;
    const bool summed = summarizer->outdated ? sum_all(summarizer, error) : sum_stale(summarizer, error);
    return summed && join_fragments(summarizer, error);
}

static bool load_rules(Summarizer *summarizer, GError **error) {
    g_autoptr(Catalog) catalog = catalog_load_clusters(summarizer->ledger, error);
    for (guint i = 0; catalog && i < catalog->clusters->len; i++) {
        const Cluster *cluster = catalog->clusters->pdata[i];
        char *rules = NULL;
        if (!pieces_rules(summarizer->ledger, cluster, &rules, error))
            return false;
        g_hash_table_insert(summarizer->rules, GSIZE_TO_POINTER((size_t)cluster->id), rules ? rules : g_strdup("none"));
    }
    return catalog != NULL;
}

Summarizer *summarizer_new(Ledger *ledger, GError **error) {
    g_autoptr(Summarizer) summarizer = g_new(Summarizer, 1);
    *summarizer = (Summarizer){ledger,
                               {add_stored, finish, summarizer},
                               summary_buffer_new(ledger),
                               g_hash_table_new_full(NULL, NULL, NULL, g_free),
                               g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)reading_free),
                               .touched = {TIME_MAX, 0}};
    if (!load_rules(summarizer, error))
        return NULL;
    /* One view reads such a ledger, and is quicker to scan it. */
    if (!ledger_is_temporary(ledger))
        runs_watch(ledger, &summarizer->watcher);
    return g_steal_pointer(&summarizer);
}

void summarizer_free(Summarizer *summarizer) {
    if (!summarizer)
        return;
    runs_watch(summarizer->ledger, NULL);
    summary_buffer_free(summarizer->buffer);
    g_hash_table_unref(summarizer->rules);
    g_hash_table_unref(summarizer->readings);
    g_free(summarizer);
}

bool summarizer_catch_up(Ledger *ledger, GError **error) {
    g_autoptr(Summarizer) summarizer = summarizer_new(ledger, error);
    return summarizer && finish(summarizer, error);
}
