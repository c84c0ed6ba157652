#include "analyze/measure/summaries.h"

#include "core/time/slices.h"
#include "sql/runs/reading.h"
#include "sql/summaries/pieces.h"

/* Raise it with any change to what a run adds to Sums, or to how they are packed. Each ledger's next import then works
 * its summaries out again, and until then views read the runs. */
enum { SUMMARIES_VERSION = 4 };

char *summaries_rules(Ledger *ledger, const Cluster *cluster, GError **error) {
    g_autoptr(GString) rules = g_string_new("");
    g_string_printf(rules, "%d %zu %s", SUMMARIES_VERSION, sizeof(Sums), zone_name(ledger_zone(ledger)));
    return reading_describe(ledger, cluster, rules, error) ? g_strdup(rules->str) : NULL;
}

/* Whether the stored rules are today's. */
static bool follows_rules(Ledger *ledger, const Cluster *cluster, bool *follow, GError **error) {
    g_autofree char *stored = NULL, *rules = summaries_rules(ledger, cluster, error);
    if (!rules || !pieces_rules(ledger, cluster, &stored, error))
        return false;
    *follow = g_strcmp0(rules, stored) == 0;
    return true;
}

typedef struct {
    const Scope *scope;
    const SummaryQuery *query;
    size_t slice;
    Period stretch; /* whose pieces are being read */
    bool fit;       /* all pieces so far were whole, and lay inside their stretch */
} SummaryScan;

static bool is_in_one_term(const SummaryScan *scan, Period period) {
    const GArray *terms = scan->query->terms;
    return !terms || slices_at(terms, slices_find(terms, period.from)).to >= period.to;
}

static void visit_piece(const Piece *piece, void *data) {
    SummaryScan *scan = data;
    const GPtrArray *owners = runs_owners(scan->scope->runs);
    /* A new edition of the time zone's rules can have moved a midnight. */
    scan->fit &= period_contains(scan->stretch, piece->period);
    scan->fit &= is_in_one_term(scan, piece->period);
    const char *resource = piece->resource;
    Span name = span_of(resource ? resource : "");
    const State state = span_take(&name, "=") ? state_from_name(span_cut(&name, ' ')) : STATE_OTHER;
    if (state != STATE_OTHER && !scan->query->with_states)
        return;
    if (state != STATE_OTHER)
        resource = g_intern_string(name.at);
    for (Packed packed = packing_open(piece->sums); scan->fit && packed.at < packed.end;) {
        const uint64_t owner = packing_take(&packed);
        Summary summary;
        sums_unpack(&packed, &summary.sums);
        scan->fit = !packed.damaged && owner < owners->len;
        if (!scan->fit)
            return;
        summary.owner = owners->pdata[owner];
        summary.resource = resource;
        summary.state = state;
        summary.slice = scan->slice;
        summary.time = piece->period.from;
        scan->query->visit(&summary, scan->query->data);
    }
}

static bool read_stretch(SummaryScan *scan, PieceKind kind, Period stretch, GError **error) {
    scan->stretch = stretch;
    return pieces_each(scan->scope->ledger, kind, stretch, scan->query->with_resources, visit_piece, scan, error);
}

/* What was carried into its first day, then each month: whole where that will do, else day by day. */
static bool read_days(SummaryScan *scan, Period days, GError **error) {
    const Zone *zone = ledger_zone(scan->scope->ledger);
    const Period first = calendar_period(zone, BY_DAY, days.from);
    if (scan->query->by_place)
        return read_stretch(scan, PIECE_CARRIED_BY_PLACE, first, error) &&
               read_stretch(scan, PIECE_DAY_BY_PLACE, days, error);
    bool read = read_stretch(scan, PIECE_CARRIED, first, error);
    for (Time time = days.from; read && scan->fit && time < days.to;) {
        const Period month = calendar_period(zone, BY_MONTH, time), wanted = period_within(month, days);
        const bool is_whole = wanted.from == month.from && wanted.to == month.to && is_in_one_term(scan, month);
        read = read_stretch(scan, is_whole ? PIECE_MONTH : PIECE_DAY, wanted, error);
        time = month.to;
    }
    return read;
}

/* An end of `slice` that lies beyond all runs can as well be the end of a month. */
static Period widen(const Scope *scope, Period slice) {
    const Zone *zone = ledger_zone(scope->ledger);
    const Period extent = runs_extent(scope->runs, NULL);
    if (slice.from <= extent.from)
        slice.from = calendar_period(zone, BY_MONTH, extent.from).from;
    if (slice.to >= extent.to)
        slice.to = calendar_period(zone, BY_MONTH, extent.to - 1).to;
    return slice;
}

static bool has_runs(const Scope *scope, Period slice) {
    return period_overlap(slice, runs_extent(scope->runs, NULL)) > 0;
}

static bool is_midnight(const Scope *scope, Time time) {
    return calendar_period(ledger_zone(scope->ledger), BY_DAY, time).from == time;
}

static bool are_whole_days(const Scope *scope, const GArray *slices) {
    for (guint i = 0; i < slices->len; i++) {
        const Period slice = slices_at(slices, i), days = widen(scope, slice);
        const bool inside = period_contains(scope->period, slice) && slice.from < slice.to;
        if (!inside || (has_runs(scope, slice) && !(is_midnight(scope, days.from) && is_midnight(scope, days.to))))
            return false;
    }
    return slices->len > 0;
}

static bool can_answer(const Scope *scope, const GArray *slices, bool *can, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    *can = are_whole_days(scope, slices);
    for (guint i = 0; *can && i < clusters->len; i++)
        if (!follows_rules(scope->ledger, clusters->pdata[i], can, error))
            return false;
    /* A stale hour spoils its month. */
    const Period wide = {scope->period.from - 32 * DAY, scope->period.to + 32 * DAY};
    return !*can || pieces_are_whole(scope->ledger, wide, can, error);
}

bool summaries_each(const Scope *scope, const SummaryQuery *query, bool *answered, GError **error) {
    SummaryScan scan = {scope, query};
    if (!can_answer(scope, query->slices, &scan.fit, error))
        return false;
    for (; scan.fit && scan.slice < query->slices->len; scan.slice++) {
        const Period slice = slices_at(query->slices, scan.slice);
        if (has_runs(scope, slice) && !read_days(&scan, widen(scope, slice), error))
            return false;
    }
    *answered = scan.fit;
    return true;
}
