#include "sql/blind_spots/blind_spots.h"

#include "sql/ledger/query.h"

/* When something held. Each snapshot holds until the next, and the first also covers the time before it. */
typedef struct {
    GArray *periods; /* of Period, in order */
    bool begun, holds;
} BlindTimes;

struct BlindSpots {
    BlindTimes gpus_unaccounted, last_gpu_only;
    bool gpu_use_seen;
    GTree *queue_has_gpus; /* a queue's name to a truth, for those whose nodes are known */
};

static void add_sighting(BlindTimes *times, Time at, bool holds) {
    const Period from_now = {times->begun ? at : INT64_MIN, INT64_MAX};
    if (holds && !times->holds)
        g_array_append_val(times->periods, from_now);
    if (!holds && times->holds)
        g_array_index(times->periods, Period, times->periods->len - 1).to = at;
    times->begun = true;
    times->holds = holds;
}

static bool held_at(const BlindTimes *times, Time at) {
    for (guint i = 0; i < times->periods->len; i++)
        if (period_holds(g_array_index(times->periods, Period, i), at))
            return true;
    return false;
}

static void add_accounting(Row *row, void *times) {
    add_sighting(times, row_int(row, 0), row_int(row, 2) == 0);
}

static void add_version(Row *row, void *times) {
    const char *version = row_text(row, 1);
    add_sighting(times, row_int(row, 0), version && strverscmp(version, "24.05.1") < 0);
}

static void add_queues(Row *row, void *tree) {
    for (Span rest = span_of(row_text(row, 0)), word; (word = span_word(&rest)).size;) {
        char *queue = span_dup(word);
        g_tree_replace(tree, queue, GINT_TO_POINTER(row_int(row, 1) || g_tree_lookup(tree, queue)));
    }
}

static void set_seen(G_GNUC_UNUSED Row *row, void *seen) {
    *(bool *)seen = true;
}

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

BlindSpots *blind_spots_load(Ledger *ledger, const Cluster *cluster, GError **error) {
    g_autoptr(BlindSpots) spots = g_new0(BlindSpots, 1);
    spots->gpus_unaccounted.periods = g_array_new(FALSE, FALSE, sizeof(Period));
    spots->last_gpu_only.periods = g_array_new(FALSE, FALSE, sizeof(Period));
    spots->queue_has_gpus = g_tree_new_full(compare_names, NULL, g_free, NULL);
    /* Only steps give the figures that are in doubt. */
    spots->gpu_use_seen = !cluster_traits(cluster)->has_steps;
    if (spots->gpu_use_seen)
        return g_steal_pointer(&spots);
    if (!query_each(ledger, SQL_BLIND_SETTING, ARGS(ARG_INT(cluster->id), ARG_TEXT("gpus_accounted")), add_accounting,
                    &spots->gpus_unaccounted, error) ||
        !query_each(ledger, SQL_BLIND_SETTING, ARGS(ARG_INT(cluster->id), ARG_TEXT("version")), add_version,
                    &spots->last_gpu_only, error) ||
        !query_each(ledger, SQL_BLIND_GPU_USE_SEEN, ARGS(ARG_INT(cluster->id), ARG_INT(RUN_GPU_USE_SEEN)), set_seen,
                    &spots->gpu_use_seen, error))
        return NULL;
    if (spots->gpus_unaccounted.periods->len && !query_each(ledger, SQL_BLIND_NODE_QUEUES, ARGS(ARG_INT(cluster->id)),
                                                            add_queues, spots->queue_has_gpus, error))
        return NULL;
    return g_steal_pointer(&spots);
}

void blind_spots_free(BlindSpots *spots) {
    if (!spots)
        return;
    g_array_unref(spots->gpus_unaccounted.periods);
    g_array_unref(spots->last_gpu_only.periods);
    g_tree_unref(spots->queue_has_gpus);
    g_free(spots);
}

static bool may_have_gpus(const BlindSpots *spots, const char *queue) {
    void *has_gpus = NULL;
    return !queue || !g_tree_lookup_extended(spots->queue_has_gpus, queue, NULL, &has_gpus) || has_gpus;
}

static bool gpu_use_is_in_doubt(const BlindSpots *spots, const Run *run) {
    if (run->extra->gpu_busy_milli == 0 && run->extra->gpu_mem_used <= 0 && !spots->gpu_use_seen)
        return true;
    return run->shape->gpus > MAX(run->shape->nodes, 1) && held_at(&spots->last_gpu_only, run_left_queue(run));
}

bool blind_spots_hide_gpus(const BlindSpots *spots, const Run *run) {
    return held_at(&spots->gpus_unaccounted, run_left_queue(run)) && run->shape->gpus == 0 &&
           may_have_gpus(spots, run->owner->queue);
}

void blind_spots_hide_gpu_use(const BlindSpots *spots, Run *run, Arena *arena) {
    if (run->extra == &NO_EXTRA || run->shape->gpus <= 0 || !gpu_use_is_in_doubt(spots, run))
        return;
    Extra *extra = arena_copy(arena, run->extra, sizeof *extra);
    extra->gpu_busy_milli = UNKNOWN;
    /* Memory that comes with the cards' size is from Jobstats. */
    if (extra->gpu_mem_size == UNKNOWN)
        extra->gpu_mem_used = UNKNOWN;
    run->extra = extra;
}

static void describe_times(const BlindTimes *times, GString *text) {
    for (guint i = 0; i < times->periods->len; i++) {
        const Period period = g_array_index(times->periods, Period, i);
        g_string_append_printf(text, "%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT " ", period.from, period.to);
    }
    g_string_append_c(text, ';');
}

static gboolean describe_queue(void *queue, void *has_gpus, void *text) {
    if (!has_gpus)
        g_string_append_printf(text, "%s ", (const char *)queue);
    return FALSE;
}

void blind_spots_describe(const BlindSpots *spots, GString *text) {
    describe_times(&spots->gpus_unaccounted, text);
    describe_times(&spots->last_gpu_only, text);
    g_tree_foreach(spots->queue_has_gpus, describe_queue, text);
    g_string_append_printf(text, ";%d", spots->gpu_use_seen);
}
