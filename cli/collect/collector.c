#include "cli/collect/collector.h"

#include "sql/imports/imports.h"

Time collector_now(const Collector *collector) {
    return collector->session->now + (g_get_monotonic_time() - collector->began) / MICROS;
}

Time collector_marked(const Collector *collector, const char *name) {
    g_autofree char *mark = g_strconcat(collector->cluster.name, "-", name, NULL);
    return collector->is_new_cluster ? UNKNOWN : spool_marked(collector->spool, mark);
}

bool collector_mark(const Collector *collector, const char *name, Time time, GError **error) {
    g_autofree char *mark = g_strconcat(collector->cluster.name, "-", name, NULL);
    return spool_mark(collector->spool, mark, time, error);
}

bool collector_is_due(const Collector *collector, const char *name, int64_t minutes) {
    const Time last = collector_marked(collector, name), now = collector->session->now;
    /* Half a minute's grace keeps cron's jitter from putting it off a whole turn. */
    return last == UNKNOWN || last > now || (now - last + 30) / MINUTE >= minutes;
}

bool collector_settle_since(Collector *collector, bool *has_grown, GError **error) {
    const Session *session = collector->session;
    Period covered;
    if (!imports_covered(session->scope.ledger, &collector->cluster, &covered, error))
        return false;
    const Time marked = collector_marked(collector, "since");
    const int64_t days = MIN(settings_count(session->settings, "collect.history_days"), session->now / DAY);
    Time since = session->now - days * DAY;
    if (covered.from == UNKNOWN && collector->from != UNKNOWN)
        since = session->now;
    else if (marked != UNKNOWN)
        since = marked;
    else if (covered.from != UNKNOWN)
        since = CLAMP(since, covered.from, covered.to);
    if (collector->from != UNKNOWN)
        since = MIN(since, collector->from);
    collector->since = MIN(since, session->now);
    *has_grown = marked == UNKNOWN || collector->since < marked;
    return collector->since == marked || collector_mark(collector, "since", collector->since, error);
}

bool collector_give_up_before(Collector *collector, Time time, const char *cause, GError **error) {
    if (time <= collector->since)
        return true;
    const Period lost = {collector->since, time};
    g_autoptr(GArray) gaps = imports_gaps(collector->session->scope.ledger, &collector->cluster, lost, error);
    if (!gaps)
        return false;
    if (gaps->len == 0)
        return true;
    const Period last = g_array_index(gaps, Period, gaps->len - 1);
    char text[TIME_TEXT_SIZE];
    if (collector->from != UNKNOWN || last.from > lost.from)
        console_say("%s, so the gap before %s stays. An older export can fill it, with --covers", cause,
                    time_format(last.to, session_zone(collector->session), text));
    collector->since = time;
    return collector_mark(collector, "since", time, error);
}

GArray *collector_wanted(const Collector *collector, GError **error) {
    const Session *session = collector->session;
    Time covered = UNKNOWN;
    if (!imports_covered_until(session->scope.ledger, &collector->cluster, &covered, error))
        return NULL;
    const Time now = session->now;
    const int64_t overlap = MIN(settings_count(session->settings, "collect.overlap_minutes"), now / MINUTE) * MINUTE;
    Period latest = {collector->since, now};
    if (covered >= collector->since)
        latest.from = MAX(MIN(covered, now) - overlap, 0);
    const Period earlier = {MIN(collector->since, latest.from), latest.from};
    GArray *wanted = imports_gaps(session->scope.ledger, &collector->cluster, earlier, error);
    return wanted ? g_array_append_val(wanted, latest) : NULL;
}

static bool import_and_cover(Collector *collector, Input *input, const ImportOptions *options, GError **error) {
    Ledger *ledger = collector->session->scope.ledger;
    bool may_lack_jobs = false;
    /* The import may add the cluster, or give its name to one that had none. */
    if (!importer_input(collector->session, input, options, &may_lack_jobs, error) ||
        !imports_find_cluster(ledger, &collector->cluster, error))
        return false;
    if (may_lack_jobs) {
        console_say("%s may lack jobs, so its time will be read again", input_name(input));
        collector->session->incomplete = true;
        collector->may_lack_jobs = true;
    }
    if (options->covers.from == UNKNOWN || collector->cluster.id == UNKNOWN || collector->may_lack_jobs)
        return true;
    return imports_cover(ledger, &collector->cluster, options->covers, error);
}

bool collector_import(Collector *collector, const Fetched *path, Time at, Period covers, GError **error) {
    Ledger *ledger = collector->session->scope.ledger;
    ImportOptions options = collector->options;
    options.read.at = at;
    options.covers = covers.from < covers.to ? covers : NO_COVERAGE;
    g_autoptr(Input) input = input_open(path, options.encoding, error);
    const bool imported = input && ledger_begin(ledger, error) && import_and_cover(collector, input, &options, error) &&
                          ledger_commit(ledger, error);
    ledger_rollback(ledger);
    collector->has_imported |= imported;
    return imported;
}

/* That of the setting collect.scheduler, or else of the one scheduler that is installed. */
static const Routine *choose_routine(const Spool *spool, GError **error) {
    const char *named = settings_text(spool_settings(spool), "collect.scheduler");
    if (named)
        return strcmp(named, scheduler_name(SLURM)) == 0 ? &SLURM_ROUTINE : &LSF_ROUTINE;
    g_autofree char *slurm = spool_find(spool, SLURM_ROUTINE.program);
    g_autofree char *lsf = spool_find(spool, LSF_ROUTINE.program);
    if (slurm && lsf)
        fail_usage(error, "both Slurm and LSF are installed; choose one with --scheduler");
    else if (!slurm && !lsf)
        fail(error, "neither sacct nor bhist is on the PATH; name their folder in the setting collect.bin_dir");
    else
        return slurm ? &SLURM_ROUTINE : &LSF_ROUTINE;
    return NULL;
}

bool collector_begin(Collector *collector, Session *session, Spool *spool, GError **error) {
    *collector = (Collector){.session = session,
                             .routine = spool ? choose_routine(spool, error) : NULL,
                             .spool = spool,
                             .access = slurm_access_new(spool, session->now),
                             .failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .began = g_get_monotonic_time()};
    collector->own_name = collector->routine ? collector->routine->cluster_name(spool, error) : NULL;
    return collector->own_name != NULL;
}

bool collector_open(Collector *collector, LedgerMode mode, const char *name, GError **error) {
    Session *session = collector->session;
    collector->utc = zone_new("UTC", error);
    if (!collector->utc || !session_open(session, mode, error) ||
        !importer_options_init(&collector->options, session, error))
        return false;
    collector->cluster = (Cluster){.name = name, .scheduler = collector->routine->scheduler};
    collector->options.read.cluster = name;
    collector->options.read.zone = collector->utc;
    collector->options.read.has_all_nodes = true;
    collector->options.quiet = !session_flag(session, "verbose");
    return true;
}

void collector_clear(Collector *collector) {
    slurm_access_free(collector->access);
    g_clear_pointer(&collector->failures, g_hash_table_unref);
    zone_free(collector->utc);
    g_free(collector->own_name);
    spool_close(collector->spool);
}
