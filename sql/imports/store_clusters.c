#include "sql/imports/store_clusters.h"

#include "sql/ledger/query.h"

static StoredCluster *add_cluster(Store *store, const char *name, Scheduler scheduler, NamedBy named_by,
                                  GError **error) {
    if (!query_run(store->ledger, SQL_CLUSTER_ADD,
                   ARGS(ARG_TEXT(name), ARG_TEXT(scheduler_name(scheduler)), ARG_INT(named_by), ARG_INT(store->import)),
                   error))
        return NULL;
    Arena *arena = records_arena(store->catalog->records);
    const StoredCluster stored = {{query_last_id(store->ledger), arena_text(arena, name), scheduler}, named_by};
    StoredCluster *copy = arena_copy(arena, &stored, sizeof stored);
    g_ptr_array_add(store->catalog->clusters, copy);
    return copy;
}

static StoredCluster *only_cluster(Store *store, Scheduler scheduler, GError **error) {
    const GPtrArray *clusters = store->catalog->clusters;
    StoredCluster *found = NULL;
    for (guint i = 0; i < clusters->len; i++) {
        StoredCluster *stored = clusters->pdata[i];
        if (stored->cluster.scheduler != scheduler)
            continue;
        if (found) {
            fail_at(error, store->source->file, 1,
                    "the file does not name its cluster, and the ledger has several "
                    "(%s, %s); say which with --cluster",
                    found->cluster.name, stored->cluster.name);
            return NULL;
        }
        found = stored;
    }
    return found ? found : add_cluster(store, scheduler_name(scheduler), scheduler, NAMED_BY_NOBODY, error);
}

static bool holds_twin(Store *store, const Cluster *cluster, const Run *run, bool *holds, GError **error) {
    int64_t found = UNKNOWN;
    const bool asked = query_int(store->ledger, SQL_CLUSTER_TWIN,
                                 ARGS(ARG_INT(cluster->id), ARG_INT(run->job), ARG_SIGNED(run->task),
                                      ARG_SIGNED(run->submit), ARG_TEXT(run->owner->user)),
                                 &found, error);
    *holds = found != UNKNOWN;
    return asked;
}

/* A cluster without a name takes that of its own configuration, or of an export that holds some of its jobs. */
static bool is_that_cluster(Store *store, const StoredCluster *unnamed, Cluster given, const GArray *runs, bool *is,
                            GError **error) {
    int64_t last_job = UNKNOWN;
    if (!query_int(store->ledger, SQL_CLUSTER_LAST_RUN, ARGS(ARG_INT(unnamed->cluster.id)), &last_job, error))
        return false;
    *is = !runs || last_job == UNKNOWN;
    for (guint i = 0; !*is && i < runs->len; i++) {
        const Run *run = &g_array_index(runs, ReadRun, i).run;
        if (g_strcmp0(run->owner->cluster->name, given.name) == 0 &&
            !holds_twin(store, &unnamed->cluster, run, is, error))
            return false;
    }
    return true;
}

static StoredCluster *name_new_cluster(Store *store, StoredCluster *unnamed, Cluster given, const GArray *runs,
                                       GError **error) {
    const char *name = given.name ? given.name : store->source->cluster;
    const NamedBy named_by = given.name ? NAMED_BY_EXPORT : NAMED_BY_ADMIN;
    bool same = false;
    if (unnamed && !is_that_cluster(store, unnamed, given, runs, &same, error))
        return NULL;
    if (unnamed && same)
        store_note(store, 0, "the ledger's cluster had no name, and is now called %s", name);
    else if (unnamed)
        store_note(store, 0,
                   "%s is taken to be another cluster than the ledger's unnamed one. If they are the same, run "
                   "`jobledger undo` and `jobledger rename-cluster %s %s`, then import again",
                   name, unnamed->cluster.name, name);
    if (!unnamed || !same)
        return add_cluster(store, name, given.scheduler, named_by, error);
    unnamed->cluster.name = arena_text(records_arena(store->catalog->records), name);
    unnamed->named_by = named_by;
    const bool named =
        query_run(store->ledger, SQL_CLUSTER_ADOPT,
                  ARGS(ARG_INT(unnamed->cluster.id), ARG_TEXT(name), ARG_INT(named_by), ARG_INT(store->import)), error);
    return named ? unnamed : NULL;
}

StoredCluster *store_find_cluster(Store *store, Cluster given, const GArray *runs, GError **error) {
    const char *name = given.name ? given.name : store->source->cluster;
    if (!name)
        return only_cluster(store, given.scheduler, error);
    int64_t id = UNKNOWN;
    if (!query_int(store->ledger, SQL_CLUSTER_KNOWN_AS, ARGS(ARG_TEXT(name)), &id, error))
        return NULL;
    StoredCluster *found = catalog_cluster(store->catalog, id), *unnamed = NULL;
    for (guint i = 0; i < store->catalog->clusters->len; i++) {
        StoredCluster *stored = store->catalog->clusters->pdata[i];
        if (stored->named_by == NAMED_BY_NOBODY && stored->cluster.scheduler == given.scheduler)
            unnamed = stored;
    }
    if (found && found->cluster.scheduler != given.scheduler) {
        fail_at(error, store->source->file, 1,
                "the file is from %s, but the ledger's cluster %s runs %s; give it another name with --cluster",
                scheduler_name(given.scheduler), name, scheduler_name(found->cluster.scheduler));
        return NULL;
    }
    return found ? found : name_new_cluster(store, unnamed, given, runs, error);
}

static void take_last_key(Row *row, void *key) {
    *(JobKey *)key = job_key((uint32_t)row_int(row, 0), (int32_t)row_int(row, 1));
}

Target *store_target(Store *store, StoredCluster *cluster, GError **error) {
    for (guint i = 0; i < store->targets->len; i++)
        if (((Target *)store->targets->pdata[i])->stored == cluster)
            return store->targets->pdata[i];
    Target *target = g_new(Target, 1);
    *target = (Target){.stored = cluster, .lowest = UINT64_MAX, .doubles = g_ptr_array_new()};
    g_ptr_array_add(store->targets, target);
    /* Two names that both come from exports are two clusters. */
    for (guint i = 0; i < store->catalog->clusters->len; i++) {
        StoredCluster *other = store->catalog->clusters->pdata[i];
        if (other->cluster.scheduler == cluster->cluster.scheduler && other != cluster &&
            (other->named_by != NAMED_BY_EXPORT || cluster->named_by != NAMED_BY_EXPORT))
            g_ptr_array_add(target->doubles, other);
    }
    const bool asked = query_each(store->ledger, SQL_CLUSTER_LAST_RUN, ARGS(ARG_INT(cluster->cluster.id)),
                                  take_last_key, &target->last_before, error);
    return asked ? target : NULL;
}

bool store_check_doubles(Store *store, Target *target, const ReadRun *read, GError **error) {
    for (guint i = 0; i < target->doubles->len; i++) {
        const Cluster *other = target->doubles->pdata[i];
        const char *name = target->stored->cluster.name;
        bool holds = false;
        if (!holds_twin(store, other, &read->run, &holds, error))
            return false;
        if (holds)
            return fail_at(
                error, store->source->file, read->line,
                "the ledger already has job %u under the cluster %s, and it would count again under %s. If these are "
                "one cluster, `jobledger undo` any import into %s, then run `jobledger rename-cluster %s %s`",
                read->run.job, other->name, name, name, other->name, name);
    }
    return true;
}
