#include "cli/headline.h"

#include "report/text/human.h"

enum { NOW, BEFORE }; /* rows of the summary */

#define WELL_MEASURED 0.9
#define EFFICIENT 0.75
#define TRIFLE 0.005 /* of all allocated CPU time */

/* One user stands out with this much of a cluster's use, and this many times an even share. */
#define DOMINANT_SHARE 0.2
#define DOMINANT_FACTOR 3

/* How much of the hours that a finding is about counts as at stake. */
#define UNCHOSEN_IDLE_WEIGHT 0.25
#define FAILURE_WEIGHT 0.5 /* a job that ran out of time has often saved its work */
#define DOMINANCE_WEIGHT 0.5
#define TIME_LIMIT_WEIGHT 0.02

static double figure(const Overview *overview, const char *name) {
    return table_number(overview->summary, NOW, name);
}

static void offer_tiles(Review *review, const Overview *overview) {
    static const struct {
        TileKind kind;
        const char *column, *label, *resource;
        double weight;
    } TILES[] = {
        {TILE_EFFICIENCY, "cpu_efficiency", N_("CPU efficiency"), "cpu", 1},
        {TILE_EFFICIENCY, "mem_efficiency", N_("Memory efficiency"), "mem_gib", 1},
        {TILE_HOURS, "gpu_hours", N_("GPU-hours"), "gpu", 1},
        {TILE_HOURS, "alloc_cpu_hours", N_("Allocated CPU-hours"), "cpu", 1},
        {TILE_COUNT, "users", N_("Active users"), "cpu", 0.1},
        {TILE_COUNT, "jobs", N_("Jobs"), "cpu", 0.02},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TILES); i++)
        if (TILES[i].kind != TILE_HOURS || figure(overview, TILES[i].column) > 0)
            review_tile(review, (Tile){TILES[i].kind, tr(review_language(review), TILES[i].label),
                                       figure(overview, TILES[i].column),
                                       table_number(overview->summary, BEFORE, TILES[i].column),
                                       review_stake_of_resource(review, TILES[i].resource) * TILES[i].weight});
}

static void warn_of_the_unmeasured(Review *review, const Overview *overview) {
    const double measured = figure(overview, "measured_share");
    if (measured > 0 && measured < WELL_MEASURED)
        document_warning(review_front(review),
                         tr(review_language(review),
                            "Only %s of the allocated CPU time was measured. Efficiency and idle time say nothing "
                            "about the rest."),
                         human_ratio(measured).text);
}

/* Nobody is named on page one for a trifle, or only because they run a lot. */
static void name_the_most_wasteful(Review *review, const Overview *overview) {
    const Table *users = overview->wasteful_users;
    for (size_t row = 0; row < table_row_count(users) && table_row_count(overview->users) > 1; row++) {
        const double hours = table_real(users, row, "attributable_idle_cpu_hours");
        if (hours < figure(overview, "alloc_cpu_hours") * TRIFLE ||
            table_real(users, row, "cpu_efficiency") >= EFFICIENT)
            continue;
        g_autofree char *name = text_printable(table_text(users, row, "user"));
        review_idle_remark(review, tr(review_language(review), "One user, %s, could have avoided %s of them."), name,
                           human_number(hours).text);
        return;
    }
}

static void find_idle_cpus(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    const double efficiency = figure(overview, "cpu_efficiency"), idle = figure(overview, "idle_cpu_hours");
    if (isnan(efficiency)) {
        review_finding(
            review, TRIFLE, "%s",
            tr(language, "The data do not say how much CPU time the jobs used, so their efficiency is unknown."));
        return;
    }
    const double avoidable = figure(overview, "attributable_idle_cpu_hours");
    review_idle_finding(
        review, review_stake(review, "cpu", avoidable + (idle - avoidable) * UNCHOSEN_IDLE_WEIGHT),
        tr(language, "Measured jobs used %s of the CPU time that they held, and left %s CPU-hours idle."),
        human_ratio(efficiency).text, human_number(idle).text);
    if (review_reader(review) != READER_DIRECTOR)
        name_the_most_wasteful(review, overview);
}

static void find_failures(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    const int64_t failed = table_integer(overview->summary, NOW, "failed_jobs");
    const double share = figure(overview, "failed_share");
    if (failed > 0 && !isnan(share))
        review_finding(
            review, share * FAILURE_WEIGHT,
            tr_count(language, "%s job failed or ran out of time or memory. It held %s of the allocated CPU time.",
                     "%s jobs failed or ran out of time or memory. They held %s of the allocated CPU time.", failed),
            human_count(failed).text, human_ratio(share).text);
}

static void find_time_limits(Review *review, const Overview *overview) {
    const double used = figure(overview, "time_limit_use");
    if (used < 0.5)
        review_finding(review, (1 - used) * TIME_LIMIT_WEIGHT,
                       tr(review_language(review),
                          "Jobs ran for %s of their time limits. Closer limits let the scheduler fit jobs into gaps "
                          "and start them sooner."),
                       human_ratio(used).text);
}

typedef struct {
    const char *resource, *column;
    const char *named, *nameless; /* N_(): take the login if it is shown, the share, the cluster, and the users */
} HeldResource;

static const HeldResource HELD[] = {
    {"cpu", "alloc_cpu_hours", N_("One user, %s, held %s of the CPU time allocated on %s, which had %s users."),
     N_("One user held %s of the CPU time allocated on %s, which had %s users.")},
    {"gpu", "gpu_hours", N_("One user, %s, held %s of the GPU time allocated on %s, which had %s users."),
     N_("One user held %s of the GPU time allocated on %s, which had %s users.")},
};

static void find_dominant_user(Review *review, const Overview *overview, const char *cluster,
                               const HeldResource *held) {
    const Table *users = overview->cluster_users;
    double all = 0, most = 0;
    int64_t holders = 0, everyone = 0;
    const char *largest = NULL;
    for (size_t row = 0; row < table_row_count(users); row++) {
        const double hours = table_real(users, row, held->column);
        if (g_strcmp0(table_text(users, row, "cluster"), cluster) != 0)
            continue;
        everyone++;
        holders += hours > 0;
        all += fmax(hours, 0);
        if (hours > most) {
            most = hours;
            largest = table_text(users, row, "user");
        }
    }
    if (!largest || most < all * DOMINANT_SHARE || most * (double)holders < all * DOMINANT_FACTOR)
        return;
    const Language *language = review_language(review);
    /* Whoever holds much of the main resource holds much of the machine, however cheap its hours are. */
    const bool is_main = g_str_equal(held->resource, review_gpus_lead(review) ? "gpu" : "cpu");
    const double stake =
        (is_main ? most / figure(overview, held->column) : review_stake(review, held->resource, most)) *
        DOMINANCE_WEIGHT;
    const char *place = cluster ? cluster : "-";
    if (review_reader(review) == READER_DIRECTOR)
        review_finding(review, stake, tr(language, held->nameless), human_ratio(most / all).text, place,
                       human_count(everyone).text);
    else
        review_finding(review, stake, tr(language, held->named), largest, human_ratio(most / all).text, place,
                       human_count(everyone).text);
}

void headline_write(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    if (overview->empty)
        review_set_empty(review);
    if (table_integer(overview->summary, NOW, "jobs") == 0) {
        document_heading(review_front(review), 2, tr(language, "No jobs ran in this period"));
        document_paragraph(review_front(review), "%s",
                           tr(language,
                              "The data hold no job that ran in this period and fits this review. If jobs did run, "
                              "their records have not been imported."));
        return;
    }
    offer_tiles(review, overview);
    warn_of_the_unmeasured(review, overview);
    find_idle_cpus(review, overview);
    review_next_story(review);
    find_failures(review, overview);
    review_next_story(review);
    find_time_limits(review, overview);
    review_next_story(review);
    for (size_t row = 0; overview->whole_clusters && row < table_row_count(overview->clusters); row++)
        for (size_t i = 0; i < G_N_ELEMENTS(HELD); i++)
            find_dominant_user(review, overview, table_text(overview->clusters, row, "cluster"), &HELD[i]);
}
