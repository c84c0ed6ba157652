#include "analyze/schedule/arrivals.h"

#include "core/base/numbering.h"

/* The most ends of other jobs that are passed over in looking for the one that a job followed. */
enum { ENDS_SEARCHED = 200 };

static bool may_follow(const ModelJobs *jobs, const ModelJob *job) {
    return model_job_started(job) && !(job->flags & MODEL_JOB_TIMED) && job->ready > job->queued + 1 &&
           job->ready > jobs->period.from;
}

int64_t arrivals_job_followed(const ModelJobs *jobs, JobEvents ends, const ModelJob *job, int64_t cycle) {
    const char *user = jobs->owners[job->owner]->user;
    const size_t after = events_from(ends, (Time)job->ready + 1);
    int64_t nearest = UNKNOWN;
    for (size_t i = after; i-- > 0 && after - i <= ENDS_SEARCHED;) {
        const uint32_t earlier = heap_job(ends.at[i]);
        const ModelJob *other = &jobs->at[earlier];
        if (other->end + cycle < job->ready || other->end <= job->queued)
            break;
        if (other->queued <= job->queued && other->ready < job->ready && earlier > nearest &&
            g_strcmp0(jobs->owners[other->owner]->user, user) == 0)
            nearest = earlier;
    }
    return nearest;
}

static JobEvents list_ends(const ModelJobs *jobs) {
    JobEvents ends = {g_new(uint64_t, jobs->count)};
    for (uint32_t i = 0; i < jobs->count; i++)
        if (model_job_started(&jobs->at[i]) && jobs->at[i].end >= jobs->period.from)
            ends.at[ends.count++] = heap_entry(jobs->at[i].end, i);
    events_sort(ends);
    return ends;
}

static uint32_t line_of(const ModelJob *job, Numbering *lines) {
    const Shape *shape = job->shape;
    const uint64_t size = 2 * g_bit_storage((gulong)MAX(shape->cpus, 0)) + (shape->gpus > 0);
    const uint64_t others = shape->resources ? g_str_hash(shape->resources) : 0;
    const uint64_t key[] = {(uint64_t)job->owner << 8 | size, others};
    return numbering_find(lines, key, G_N_ELEMENTS(key));
}

JobArrivals *arrivals_new(const ModelJobs *jobs, int64_t cycle) {
    JobArrivals *arrivals = g_new(JobArrivals, 1);
    *arrivals =
        (JobArrivals){{g_new(uint64_t, jobs->count)}, {g_new(uint64_t, jobs->count)}, g_new(uint32_t, jobs->count)};
    g_auto(Numbering) lines = {0};
    const JobEvents ends = list_ends(jobs);
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        if (!model_job_started(job))
            continue;
        arrivals->line_of[i] = line_of(job, &lines);
        const int64_t earlier = may_follow(jobs, job) ? arrivals_job_followed(jobs, ends, job, cycle) : UNKNOWN;
        if (earlier != UNKNOWN)
            arrivals->followers.at[arrivals->followers.count++] = heap_entry(earlier, i);
        else
            arrivals->timed.at[arrivals->timed.count++] = heap_entry(job->ready, i);
    }
    g_free(ends.at);
    arrivals->lines = lines.count;
    events_sort(arrivals->timed);
    events_sort(arrivals->followers);
    return arrivals;
}

void arrivals_free(JobArrivals *arrivals) {
    if (!arrivals)
        return;
    g_free(arrivals->timed.at);
    g_free(arrivals->followers.at);
    g_free(arrivals->line_of);
    g_free(arrivals);
}
