#include "analyze/schedule/record.h"

static bool waited_in(const ModelJob *job, Period period) {
    return period_overlap((Period){job->ready, job->start}, period) > 0;
}

/* A shape has a twin with unknown GPUs; see record_shelf_without_gpus(). */
static uint64_t kind_key(uint32_t owner, const Shape *shape) {
    return (uint64_t)owner << 33 | (uint64_t)shape->index << 1 | (shape->gpus == UNKNOWN);
}

int64_t job_record_kind(const JobRecord *record, uint32_t owner, const Shape *shape) {
    return numbering_look_up(&record->kinds, &(uint64_t){kind_key(owner, shape)}, 1);
}

JobRecord *job_record_new(const ModelJobs *jobs) {
    JobRecord *record = g_new(JobRecord, 1);
    *record = (JobRecord){jobs, {g_new(uint64_t, jobs->count)}, {g_new(uint64_t, jobs->count)}};
    const Period period = jobs->period;
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        if (waited_in(job, period) || model_job_ran_in(job, period))
            record->starts.at[record->starts.count++] = heap_entry(MAX(job->start, period.from), i);
        if (model_job_ran_in(job, period))
            record->ends.at[record->ends.count++] = heap_entry(job->end, i);
    }
    events_sort(record->starts);
    events_sort(record->ends);
    return record;
}

void job_record_find_kinds(JobRecord *record, const Model *model) {
    const ModelJobs *jobs = record->jobs;
    record->readies = (JobEvents){g_renew(uint64_t, record->readies.at, jobs->count + 1)};
    record->kind_of = g_renew(uint32_t, record->kind_of, jobs->count + 1);
    record->examples = g_renew(uint32_t, record->examples, jobs->count + 1);
    numbering_clear(&record->kinds);
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        record->kind_of[i] = NO_KIND;
        if (!waited_in(job, jobs->period) || !model_may_hold(model, job->owner, job->shape))
            continue;
        const uint32_t next = record->kinds.count;
        record->kind_of[i] = numbering_find(&record->kinds, &(uint64_t){kind_key(job->owner, job->shape)}, 1);
        if (record->kind_of[i] == next)
            record->examples[next] = i;
        record->readies.at[record->readies.count++] = heap_entry(MAX(job->ready, jobs->period.from), i);
    }
    events_sort(record->readies);
}

static void keep_events(JobEvents *events, const bool *of_job) {
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++)
        if (of_job[heap_job(events->at[i])])
            events->at[kept++] = events->at[i];
    events->count = kept;
}

void job_record_narrow(JobRecord *record, const Model *model) {
    const ModelJobs *jobs = record->jobs;
    g_autofree bool *matters = g_new(bool, jobs->count + 1);
    bool all = true;
    for (uint32_t i = 0; i < jobs->count; i++) {
        matters[i] = model_may_hold(model, jobs->at[i].owner, jobs->at[i].shape);
        all &= matters[i];
    }
    keep_events(&record->starts, matters);
    keep_events(&record->ends, matters);
    if (!all || !record->kind_of)
        job_record_find_kinds(record, model);
}

void job_record_keep_only_kinds(JobRecord *record) {
    g_free(record->readies.at);
    g_free(record->starts.at);
    g_free(record->ends.at);
    g_free(record->kind_of);
    g_free(record->examples);
    *record = (JobRecord){.kinds = record->kinds};
}

void job_record_free(JobRecord *record) {
    if (!record)
        return;
    job_record_keep_only_kinds(record);
    numbering_clear(&record->kinds);
    g_free(record);
}
