#include "analyze/waiting/stranded.h"

#include "analyze/measure/grouping.h"

/* A node with this much of its memory allocated can start next to nothing. */
#define MEMORY_TAKEN 0.95

enum { CHOSE_ITS_SIZE = MODEL_JOB_OWN, HAD_SPARE_MEMORY = MODEL_JOB_OWN << 1 };

static bool memory_was_spare(const Waste *waste, const Run *run) {
    const bool measured = run->mem_used != UNKNOWN && run->outcome->state == STATE_COMPLETED &&
                          !run->shape->mem_assumed && !(run->outcome->flags & RUN_NODES_UNMEASURED);
    return measured && MAX(run->mem_used, run->extra->mem_side_by_side) < run->shape->mem_bytes / 2 &&
           !waste_has_default_memory(waste, run);
}

void stranding_mark(const Run *run, ModelJob *job, void *data) {
    const Stranding *stranding = data;
    if (job->place == 0 || waste_whole_nodes(stranding->waste, run))
        return;
    job->flags |= CHOSE_ITS_SIZE;
    if (memory_was_spare(stranding->waste, run))
        job->flags |= HAD_SPARE_MEMORY;
}

/* More memory allocated than there is shows that the scheduler does not count it, and then it strands nothing. */
static int64_t stranded_cpus(Room size, Room free) {
    const bool taken = free.mem_bytes >= 0 && (double)free.mem_bytes <= (1 - MEMORY_TAKEN) * (double)size.mem_bytes;
    return taken ? MAX(free.cpus, 0) : 0;
}

/* A run that has more of a node's memory than of its CPUs answers for its memory's share of what is stranded while it
 * runs: the node's running total at its end, less that at its start. */
void stranding_watch(const ModelState *state, const RunningJob *running, int sign, void *data) {
    const Stranding *stranding = data;
    const NodePortion *portions = running_portions(running);
    for (const NodePortion *held = portions; held < portions + running->count; held++) {
        const ModelNode *described = model_node(state->model, held->node);
        if (!described->name || described->size.mem_bytes == 0)
            continue;
        StrandedNode *node = &stranding->nodes[held->node];
        node->seconds += (double)(node->cpus * (state->now - node->changed));
        node->changed = state->now;
        const Room free = state->free[held->node];
        node->cpus = stranded_cpus(described->size, sign > 0 ? free : room_add(free, held->room, 1));
        const double share = (double)held->room.mem_bytes / (double)described->size.mem_bytes;
        if (!(running->job->flags & CHOSE_ITS_SIZE) || share * (double)described->size.cpus <= (double)held->room.cpus)
            continue;
        Stranded *owner = &stranding->owners[running->job->owner];
        owner->seconds -= sign * share * node->seconds;
        if (running->job->flags & HAD_SPARE_MEMORY)
            owner->avoidable_seconds -= sign * share * node->seconds;
    }
}

#define STRANDED_COLUMNS(COLUMN)                                                                                       \
    COLUMN(HOURS, "stranded_cpu_hours", N_("Stranded CPU-hours"), sums[group].seconds / HOUR)                          \
    COLUMN(HOURS, "avoidable_cpu_hours", N_("Of which avoidable"), sums[group].avoidable_seconds / HOUR)

Table *stranded_table(const Scope *scope, const Stranded *by_owner, double *total_hours) {
    g_autoptr(Grouping) grouping = grouping_new(scope, (GroupingSpec){"user,project,cluster,queue"}, NULL);
    const GPtrArray *owners = runs_owners(scope->runs);
    g_autofree Stranded *sums = g_new0(Stranded, owners->len);
    for (size_t i = 0; i < owners->len; i++) {
        const Stranded stranded = by_owner[i];
        /* Less than a second is what rounding left of nothing. */
        if (stranded.seconds < 1 || !filter_passes_owner(scope->filter, owners->pdata[i]))
            continue;
        const size_t group = grouping_find_owner(grouping, owners->pdata[i], 0);
        sums[group].seconds += stranded.seconds;
        sums[group].avoidable_seconds += MAX(stranded.avoidable_seconds, 0);
        *total_hours += stranded.seconds / HOUR;
    }
    Table *table = grouping_table(grouping, TABLE_COLUMNS(STRANDED_COLUMNS), TABLE_WIDTH(STRANDED_COLUMNS));
    for (size_t group = 0; group < grouping_count(grouping); group++)
        grouping_add_row(grouping, table, group, TABLE_CELLS(STRANDED_COLUMNS));
    grouping_sort(grouping, table, "stranded_cpu_hours");
    table_sort(table, "avoidable_cpu_hours", LARGEST_FIRST);
    return table;
}
