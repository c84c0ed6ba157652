#include "cli/collect/collector.h"
#include "cli/command.h"
#include "sql/imports/imports.h"

/* Takes over `error`, which may be NULL. The other steps still run, and one cause that stops several is given once. */
static void report_failure(Collector *collector, GError *error) {
    if (!error)
        return;
    if (g_hash_table_add(collector->failures, g_strdup(error->message)))
        console_say("%s", error->message);
    collector->session->incomplete = true;
    g_error_free(error);
}

static bool collect_queue(Collector *collector, GError **error) {
    const Time at = collector_now(collector);
    g_autoptr(Fetched) queue = collector->routine->fetch_queue(collector, error);
    return queue && collector_import(collector, queue, at, NO_COVERAGE, error);
}

static int64_t minutes_between(const Collector *collector, Cadence cadence) {
    const int64_t turn = settings_count(collector->session->settings, "collect.snapshot_minutes");
    const int64_t minutes[] = {[EVERY_RUN] = 0, [EVERY_TURN] = turn, [EVERY_DAY] = MAX(turn, DAY / MINUTE)};
    return minutes[cadence];
}

static bool take_snapshot(Collector *collector, const SnapshotCommand *command, GError **error) {
    if (command->private_data &&
        !slurm_access_check(collector->access, command->arguments[0], command->private_data, error))
        return false;
    /* A history is read again from a day before the last time, for records that came late. */
    const Time since =
        CLAMP(collector_marked(collector, command->name) - DAY, collector->since, collector->session->now);
    g_autoptr(Fetched) output = NULL;
    return fetch_snapshot(collector->spool, command, collector->own_name, since, &output, error) &&
           (!output || collector_import(collector, output, collector_now(collector), NO_COVERAGE, error)) &&
           collector_mark(collector, command->name, collector->session->now, error);
}

/* A site may withhold an optional listing for good, so cron hears of that only once a day. */
static bool collect_snapshot(Collector *collector, const SnapshotCommand *command, GError **error) {
    if (!collector_is_due(collector, command->name, minutes_between(collector, command->cadence)))
        return true;
    if (!command->is_optional)
        return take_snapshot(collector, command, error);
    g_autoptr(GError) failure = NULL;
    g_autofree char *told = g_strconcat(command->name, "-told", NULL);
    if (take_snapshot(collector, command, &failure) ||
        (collector->options.quiet && !collector_is_due(collector, told, DAY / MINUTE)))
        return true;
    console_say("Going on without %s: %s", command->name, failure->message);
    return collector_mark(collector, told, collector->session->now, error);
}

static bool collect_jobs(Collector *collector, GError **error) {
    collector->is_slow_turn = collector_is_due(collector, "open-runs", minutes_between(collector, EVERY_TURN));
    return collector->routine->collect_jobs(collector, error) &&
           (!collector->is_slow_turn || collector_mark(collector, "open-runs", collector->session->now, error));
}

/* When collecting reaches further back than before, so must the histories. */
static bool prepare(Collector *collector, GError **error) {
    bool has_grown = false;
    if (!imports_find_cluster(collector->session->scope.ledger, &collector->cluster, error))
        return false;
    collector->is_new_cluster = collector->cluster.id == UNKNOWN;
    if (!collector_settle_since(collector, &has_grown, error))
        return false;
    for (const SnapshotCommand *command = collector->routine->snapshots; has_grown && command->name; command++)
        if (command->is_history && !collector_mark(collector, command->name, 0, error))
            return false;
    return true;
}

/* The queue comes first: of all these, only it cannot be asked for later. */
static bool collect_all(Collector *collector, GError **error) {
    GError *failure = NULL;
    collect_queue(collector, &failure);
    report_failure(collector, g_steal_pointer(&failure));
    for (const SnapshotCommand *command = collector->routine->snapshots; command->name; command++) {
        collect_snapshot(collector, command, &failure);
        report_failure(collector, g_steal_pointer(&failure));
    }
    collect_jobs(collector, &failure);
    report_failure(collector, g_steal_pointer(&failure));
    return collector->has_imported || fail(error, "nothing could be collected; the next run will try again");
}

static bool run(Session *session, GError **error) {
    const char *ledger = session_named_ledger(session);
    if (!ledger)
        return fail_usage(error, "collect needs its ledger named, with --db or the setting ledger.file");
    g_auto(Collector) collector = {0};
    if (!collector_begin(&collector, session, spool_open(ledger, session->settings, error), error))
        return false;
    const char *own_name = collector.own_name;
    const char *given = session_option(session, "cluster");
    if (given && scheduler_traits[collector.routine->scheduler].names_its_cluster && strcmp(given, own_name) != 0)
        return fail_usage(error, "this machine belongs to the cluster %s, not %s; set SLURM_CONF to collect another",
                          own_name, given);
    return collector_open(&collector, LEDGER_CREATE, given ? given : own_name, error) &&
           session_time(session, "from", &collector.from, error) && prepare(&collector, error) &&
           collect_all(&collector, error);
}

const Command collect_command = {
    .name = "collect",
    .place = 20,
    .summary = "Run the scheduler's own commands and import what is new",
    .example = "jobledger collect --db /var/lib/jobledger/jobledger.db",
    .options =
        (const Option[]){
            {"from", "TIME", "Also fetch whatever the ledger lacks since this time"},
            {"scheduler", "slurm|lsf", "Whose commands to run, if both are installed", "collect.scheduler"},
            {"cluster", "NAME", "The ledger's name for an LSF cluster, in place of the one that lsid gives"},
            {"encoding", "NAME", "The encoding of the scheduler's text, if it is not UTF-8"},
            {"tz", "ZONE", "Where days and months begin, if this creates the ledger"},
            {"verbose", NULL, "Say what each command brought, not only what went wrong"},
            {NULL},
        },
    .run = run,
};
