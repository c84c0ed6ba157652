#include "ingest/collect/lsf.h"

#include "core/base/new_file.h"

char *lsf_cluster_name(const Spool *spool, GError **error) {
    return fetch_value(spool, ARGUMENTS("lsid"), "My cluster name is", error);
}

/* NULL if it cannot be read. */
static char *read_lsf_conf(void) {
    const char *folder = g_getenv("LSF_ENVDIR");
    g_autofree char *path = g_build_filename(folder ? folder : "/etc", "lsf.conf", NULL);
    char *config = NULL;
    return g_file_get_contents(path, &config, NULL, NULL) ? config : NULL;
}

static char *share_folder(void) {
    if (g_getenv("LSB_SHAREDIR"))
        return g_strdup(g_getenv("LSB_SHAREDIR"));
    g_autofree char *config = read_lsf_conf();
    return config ? fetch_printed_value(config, "LSB_SHAREDIR") : NULL;
}

bool lsf_fetch_memory_unit(const Spool *spool, Fetched **output, GError **error) {
    *output = NULL;
    g_autofree char *config = read_lsf_conf();
    if (!config)
        return true;
    g_autofree char *unit = fetch_printed_value(config, "LSF_UNIT_FOR_LIMITS");
    /* Where it is not set, rusage[] counts in MB; but a file that lsf.conf includes could set it. */
    if (!unit && strstr(config, "#INCLUDE"))
        return true;
    g_autofree char *line = g_strdup_printf("LSF_UNIT_FOR_LIMITS=%s\n", unit ? unit : "MB");
    *output = spool_path(spool, "lsf.conf");
    return new_file_save(*output, span_of(line), error);
}

char *lsf_log_folder(const Spool *spool, const char *cluster, GError **error) {
    const char *named = settings_text(spool_settings(spool), "collect.lsf_log_dir");
    if (named)
        return g_strdup(named);
    g_autofree char *share = share_folder();
    if (!share) {
        fail(error, "cannot tell where lsb.acct is; name its folder in the setting collect.lsf_log_dir");
        return NULL;
    }
    /* The forks leave the cluster's name out of the path. */
    g_autofree char *folder = g_build_filename(share, cluster, "logdir", NULL);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : g_build_filename(share, "logdir", NULL);
}

/* LSF takes whole minutes, so the end is rounded up. */
static char *interval(Period period) {
    g_autofree char *from = fetch_utc_text(period.from, "%Y/%m/%d/%H:%M"),
                    *to = fetch_utc_text(period.to + MINUTE, "%Y/%m/%d/%H:%M");
    return g_strconcat(from, ",", to, NULL);
}

Fetched *lsf_fetch_finished(const Spool *spool, Period window, GError **error) {
    /* Reading every event log takes minutes at a large site; the last hour is in the newest two. */
    const char *logs = window.to - window.from > HOUR ? "0" : "2";
    g_autofree char *times = interval(window);
    return fetch_output(spool, "bhist-finished", ARGUMENTS("bhist", "-u", "all", "-l", "-n", logs, "-C", times), error);
}

Fetched *lsf_fetch_unfinished(const Spool *spool, Time now, GError **error) {
    /* Without -S, bhist looks only one week back. */
    g_autofree char *times = interval((Period){MAX(now - 3650 * DAY, 0), now});
    return fetch_output(spool, "bhist-unfinished", ARGUMENTS("bhist", "-u", "all", "-l", "-S", times), error);
}

Fetched *lsf_fetch_job(const Spool *spool, const char *id, GError **error) {
    return fetch_output(spool, "bhist-job", ARGUMENTS("bhist", "-l", "-n", "0", id), error);
}

Fetched *lsf_fetch_queue(const Spool *spool, GError **error) {
    /* -w would print whole job names, whose line ends could forge rows. */
    return fetch_output(spool, "bjobs", ARGUMENTS("bjobs", "-u", "all", "-p"), error);
}
