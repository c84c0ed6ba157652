#include "tests/fuzz/targets.h"

#include "analyze/measure/resources.h"
#include "core/base/gzip.h"
#include "core/base/new_file.h"
#include "core/run/hosts.h"
#include "core/site/gpu_cards.h"
#include "ingest/collect/acct_logs.h"
#include "ingest/lists/billing_lists.h"
#include "ingest/lists/user_list.h"
#include "ingest/lsf/rusage.h"
#include "ingest/slurm/jobstats.h"
#include "report/mail/content.h"
#include "report/mail/template.h"

#include <sys/mman.h>
#include <unistd.h>

Bench *bench_new(void) {
    Bench *bench = g_new0(Bench, 1);
    bench->settings = settings_load(NULL, NULL);
    bench->zone = zone_new("America/New_York", NULL);
    bench->options = (ReadOptions){bench->settings, bench->zone, .now = INT64_C(1800000000), .at = UNKNOWN};
    bench->ledger = ledger_open(NULL, LEDGER_TEMPORARY, bench->zone, bench->settings, NULL);
    bench->file = memfd_create("input", 0);
    g_assert(bench->ledger && bench->file >= 0);
    g_snprintf(bench->path, sizeof bench->path, "/proc/self/fd/%d", bench->file);
    return bench;
}

void bench_free(Bench *bench) {
    spool_close(bench->spool);
    close(bench->file);
    ledger_close(bench->ledger);
    zone_free(bench->zone);
    settings_free(bench->settings);
    g_free(bench);
}

static const char *as_file(const Bench *bench, Span bytes) {
    if (ftruncate(bench->file, 0) != 0 || pwrite(bench->file, bytes.at, bytes.size, 0) != (ssize_t)bytes.size)
        g_error("cannot write %s", bench->path);
    return bench->path;
}

#define LIST_FILE (&(ListFile){as_file(bench, bytes), NULL, bench->zone, "EUR"})

static char *const LEVELS[] = {(char *)"faculty", (char *)"department", NULL};

static bool feed_rates(Bench *bench, Span bytes) {
    g_autoptr(RateCard) rates = rate_card_read(LIST_FILE, NULL);
    return rates != NULL;
}

static bool feed_projects(Bench *bench, Span bytes) {
    g_autoptr(ProjectList) projects = project_list_read(LIST_FILE, LEVELS, NULL);
    return projects != NULL;
}

static bool feed_credits(Bench *bench, Span bytes) {
    g_autoptr(GArray) credits = credits_read(LIST_FILE, NULL);
    return credits != NULL;
}

static bool feed_allocations(Bench *bench, Span bytes) {
    g_autoptr(GArray) allocations = allocations_read(LIST_FILE, NULL);
    return allocations != NULL;
}

static bool feed_funds(Bench *bench, Span bytes) {
    g_autoptr(GArray) funds = funds_read(LIST_FILE, NULL);
    return funds != NULL;
}

static bool feed_users(Bench *bench, Span bytes) {
    const char *path = as_file(bench, bytes);
    g_autoptr(People) people = people_new("example.org");
    user_list_read(people, path, NULL, (const char *const[]){"en", "zh_CN", NULL}, LEVELS, NULL);
    g_autoptr(GHashTable) departments = user_list_level(path, NULL, LEVELS, 0, NULL);
    return departments != NULL;
}

static bool feed_compressed(Bench *bench, Span bytes) {
    g_autoptr(Input) input = input_open(as_file(bench, bytes), NULL, NULL);
    return !span_equal(input_peek(input, 1), bytes) && input_finish(input, NULL);
}

/* As collect searches a log for the records since some time. */
static bool feed_log_search(Bench *bench, Span bytes) {
    const Time since = bench->options.now - 30 * DAY;
    if (!bench->spool)
        bench->spool = spool_open_temporary(bench->settings, NULL);
    g_autofree char *folder = spool_path(bench->spool, ""), *path = spool_path(bench->spool, "lsb.acct");
    if (symlink(as_file(bench, bytes), path) != 0)
        g_error("cannot write %s", path);
    g_autoptr(AcctLogs) logs = acct_logs_open(folder, since, NULL);
    unlink(path);
    g_assert(acct_logs_begin(logs) == UNKNOWN || acct_logs_begin(logs) >= since);
    g_autoptr(Fetched) copy = NULL;
    acct_logs_next(logs, bench->spool, &copy, NULL);
    return acct_logs_begin(logs) != UNKNOWN;
}

static void count_host(G_GNUC_UNUSED const char *host, G_GNUC_UNUSED int64_t cpus, void *count) {
    ++*(int64_t *)count;
}

/* The first line, as each kind of value. */
static bool feed_values(Bench *bench, Span bytes) {
    const Span text = span_cut(&bytes, '\n');
    g_autofree char *string = g_strndup(text.at, text.size);
    int64_t hosts = 0;
    if (hosts_count(string) < 1000 && hosts_each(string, count_host, &hosts))
        g_assert(hosts <= hosts_count(string));
    g_autoptr(GArray) tasks = tasks_count(text) < 1000 ? tasks_parse(text) : NULL;
    g_assert(!tasks || tasks_count(text) == tasks->len);
    time_parse(text, bench->zone, &(Reading){0});
    parse_duration(text, &(int64_t){0});
    parse_time_span(text, &(int64_t){0});
    parse_size(text, MIB, &(int64_t){0});
    decimal_parse(text, &(Decimal){0});
    run_parse_id(text, &(uint32_t){0}, &(int32_t){0}, &(Span){0});
    resource_set_free(resource_set_new(string, NULL));
    gpu_card_bytes(bench->settings, string);
    g_free(fetch_printed_value(string, "ClusterName"));
    return bytes.size == 0;
}

/* The first line, as a resource requirement and as a request for GPUs. */
static bool feed_rusage(Bench *bench, Span bytes) {
    const Span text = span_cut(&bytes, '\n');
    g_autoptr(Rusage) rusage = rusage_new();
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    Shape shape = NO_SHAPE;
    shape.cpus = 8;
    shape.nodes = 2;
    if (!rusage_apply(rusage, text, &shape))
        return false;
    rusage_add_gpus(rusage, &(GpuEvidence){.request = text}, PER_TASK, &shape);
    holdings_resolve(&shape, &(Cluster){.scheduler = LSF}, bench->settings, owned);
    return span_find(text, "rusage") != NULL;
}

static bool feed_settings(Bench *bench, Span bytes) {
    g_autoptr(Settings) settings = settings_load(as_file(bench, bytes), NULL);
    return settings != NULL;
}

static bool feed_template(G_GNUC_UNUSED Bench *bench, Span bytes) {
    g_autofree char *source = g_utf8_make_valid(bytes.at, (gssize)bytes.size);
    g_autoptr(Template) template = template_parse("input", source, MAIL_VOCABULARY, NULL);
    g_autoptr(Fields) fields = fields_new();
    fields_set(fields_add(fields, "findings"), "title", "a <title>");
    if (template)
        body_free(template_fill(template, fields));
    return template && strstr(source, "{{");
}

/* As a whole comment, and as the JSON inside one. */
static bool feed_jobstats(G_GNUC_UNUSED Bench *bench, Span bytes) {
    JobstatsSummary summary;
    jobstats_parse(bytes, &summary);
    g_autoptr(GBytes) plain = g_bytes_new(bytes.at, bytes.size);
    g_autoptr(GBytes) packed = bytes.size ? gzip_pack(plain, NULL) : g_bytes_ref(plain);
    g_autofree char *base64 = g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    g_autofree char *comment = g_strconcat(JOBSTATS_PREFIX, base64, NULL);
    const bool is_read = jobstats_parse(span_of(comment), &summary) == JOBSTATS_READ;
    g_assert(!is_read || (summary.nodes > 0 && summary.gpu_mean_milli <= 1000 * summary.gpus));
    return is_read;
}

static const Target OTHER_TARGETS[] = {
    {"rates", feed_rates},           {"projects", feed_projects},
    {"credits", feed_credits},       {"allocations", feed_allocations},
    {"funds", feed_funds},           {"users", feed_users},
    {"compressed", feed_compressed}, {"log-search", feed_log_search},
    {"values", feed_values},         {"rusage", feed_rusage},
    {"settings", feed_settings},     {"template", feed_template},
    {"jobstats", feed_jobstats},     {"import", feed_import},
};

/* "bresources -g -l" gives "bresources-g-l". */
static const char *name_of(const Reader *reader) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = reader->name; *at; at++)
        if (*at != '-')
            g_string_append_c(name, *at == ' ' ? '-' : g_ascii_tolower(*at));
    return g_intern_string(name->str);
}

GArray *targets_new(void) {
    GArray *targets = g_array_new(false, false, sizeof(Target));
    const Reader *const *const lists[] = {sacct_readers, lsf_job_readers, queue_readers, site_readers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const Reader *const *reader = lists[i]; *reader; reader++)
            if ((*reader)->read)
                g_array_append_vals(targets, &(Target){name_of(*reader), .reader = *reader}, 1);
    return g_array_append_vals(targets, OTHER_TARGETS, G_N_ELEMENTS(OTHER_TARGETS));
}

bool target_feed(const Target *target, Bench *bench, Span bytes) {
    return target->reader ? feed_reader(target->reader, bench, bytes) : target->feed(bench, bytes);
}
