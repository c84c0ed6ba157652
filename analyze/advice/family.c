#include "analyze/advice/family.h"

static FamilySpread spread_of(int64_t value) {
    return (FamilySpread){value, value};
}

static void widen(FamilySpread *spread, FamilySpread other) {
    *spread = (FamilySpread){MIN(spread->least, other.least), MAX(spread->most, other.most)};
}

Family family_of_run(const Run *run, Period period) {
    const Shape *shape = run->shape;
    return (Family){
        .runs = 1,
        .kills = symptoms_may_have_run_out(run),
        .hours = run_part(run, period).fraction * (double)MAX(run->elapsed, 0) / HOUR,
        .longest = run->elapsed,
        .mem_used = run->mem_used,
        .gpu_mem_used = run->extra->gpu_mem_used,
        .nodes = spread_of(shape->nodes),
        .tasks = spread_of(run->outcome->tasks),
        .mem_bytes = spread_of(shape->mem_assumed ? UNKNOWN : shape->mem_bytes),
        .time_limit = spread_of(shape->time_limit),
        .stake = NO_STAKE,
    };
}

void family_show(Family *family, const Run *run, const Symptom *symptom, double fraction) {
    family->proofs = symptom->proves;
    family->held = fraction * symptom->held;
    family->wasted = fraction * symptom->wasted;
    family->most_used = symptom->use;
    /* What a killed run lost of its CPU time shows as next to none. */
    if (symptom->shows || symptom->use >= LEAST_BUSY)
        family->measured_hours = family->hours;
    if (!symptom->shows)
        return;
    family->jobs = 1;
    family->job_hours = family->hours;
    family->used_hours = family->hours * symptom->use;
    family->use_may_be_lost = run_traits(run)->has_steps && run_was_killed(run);
    family->example.owner = run->owner;
    family->example.shape = run->shape;
    family->example.job = run->job;
    family->example.task = run->task;
    family->example.wasted = family->wasted;
}

static bool differ(const char *a, const char *b) {
    return a != b && g_strcmp0(a, b) != 0;
}

static void add_example(Family *sum, const Family *part) {
    const Owner *own = sum->example.owner, *other = part->example.owner;
    if (own && other && own != other) {
        sum->several_projects |= differ(own->project, other->project);
        sum->several_queues |= differ(own->queue, other->queue);
    }
    sum->several_projects |= part->several_projects;
    sum->several_queues |= part->several_queues;
    if (other && (!own || part->example.wasted > sum->example.wasted))
        sum->example = part->example;
}

void family_add(Family *sum, const Family *part) {
    if (part->runs == 0)
        return;
    if (sum->runs == 0) {
        *sum = *part;
        return;
    }
    sum->runs += part->runs;
    sum->jobs += part->jobs;
    sum->proofs += part->proofs;
    sum->kills += part->kills;
    sum->picked |= part->picked;
    sum->use_may_be_lost |= part->use_may_be_lost;
    sum->hours += part->hours;
    sum->measured_hours += part->measured_hours;
    sum->job_hours += part->job_hours;
    sum->held += part->held;
    sum->wasted += part->wasted;
    sum->used_hours += part->used_hours;
    sum->most_used = fmax(sum->most_used, part->most_used);
    sum->longest = MAX(sum->longest, part->longest);
    sum->mem_used = MAX(sum->mem_used, part->mem_used);
    sum->gpu_mem_used = MAX(sum->gpu_mem_used, part->gpu_mem_used);
    widen(&sum->nodes, part->nodes);
    widen(&sum->tasks, part->tasks);
    widen(&sum->mem_bytes, part->mem_bytes);
    widen(&sum->time_limit, part->time_limit);
    finding_stake_add(&sum->stake, part->stake);
    add_example(sum, part);
}
