#include "tools/jobgen/workload.h"

#include <math.h>
#include <time.h>

typedef struct {
    int64_t submit;
    const Habit *habit;
} Submission;

void job_free(Job *job) {
    while (job) {
        Job *earlier = job->earlier;
        g_free(job);
        job = earlier;
    }
}

static Outcome draw_outcome(const Habit *habit, GRand *random) {
    if (g_rand_double(random) < habit->trouble_share)
        return habit->trouble;
    const double fate = g_rand_double(random);
    return fate < 0.02                               ? FAILED
           : fate < 0.04                             ? CANCELLED
           : fate < 0.044 && habit->limit_hours < 24 ? TIMEOUT
                                                     : COMPLETED;
}

static void draw_run(Job *job, GRand *random) {
    const Habit *habit = job->habit;
    job->outcome = draw_outcome(habit, random);
    double hours = habit->hours * g_rand_double_range(random, 0.6, 1.4);
    if (job->outcome == TIMEOUT)
        hours = habit->limit_hours;
    else if (job->outcome != COMPLETED)
        hours *= g_rand_double_range(random, 0.1, 0.9);
    job->elapsed = MAX(1, (int64_t)(hours * HOUR));
    job->suspended = hours > 1 && g_rand_double(random) < 0.005 ? g_rand_int_range(random, MINUTE, HOUR) : 0;
    job->busy_cpus = fmin(habit->cpus, habit->busy_cpus * g_rand_double_range(random, 0.95, 1.05));
    job->used_gib =
        job->outcome == OUT_OF_MEMORY ? habit->gib : habit->used_gib * g_rand_double_range(random, 0.85, 1.15);
}

Job *job_requeue(Job *earlier, GRand *random) {
    Job *job = g_memdup2(earlier, sizeof *earlier);
    job->earlier = earlier;
    job->submit = job->eligible = earlier->end;
    job->reason = WAIT_NONE;
    draw_run(job, random);
    return job;
}

static int batch_size(const Habit *habit) {
    return MAX(habit->array, 1);
}

void workload_init(Workload *workload, const Site *site, int64_t first_id, GRand *random) {
    *workload = (Workload){site, random, first_id, g_new(double, (gsize)site->habit_count)};
    for (int i = 0; i < site->habit_count; i++)
        workload->owed[i] = g_rand_double(random) * batch_size(&site->habits[i]);
}

void workload_clear(Workload *workload) {
    g_free(workload->owed);
}

static int by_submit(const void *a, const void *b) {
    const Submission *first = a, *second = b;
    return (first->submit > second->submit) - (first->submit < second->submit);
}

/* Weekends are quiet, and most submissions fall in working hours. */
static GArray *draw_submissions(Workload *workload, int64_t midnight) {
    const time_t noon = midnight + DAY / 2;
    struct tm date;
    localtime_r(&noon, &date);
    const int month = date.tm_mon + 1;
    const double pace = date.tm_wday == 0 || date.tm_wday == 6 ? 0.5 : 1.2;
    GArray *submissions = g_array_new(false, false, sizeof(Submission));
    for (int i = 0; i < workload->site->habit_count; i++) {
        const Habit *habit = &workload->site->habits[i];
        if (month < habit->first_month || (habit->last_month && month > habit->last_month))
            continue;
        workload->owed[i] += habit->per_day * pace * g_rand_double_range(workload->random, 0.7, 1.3);
        while (workload->owed[i] >= batch_size(habit)) {
            workload->owed[i] -= batch_size(habit);
            const int second = g_rand_boolean(workload->random)
                                   ? g_rand_int_range(workload->random, 9 * HOUR, 17 * HOUR)
                                   : g_rand_int_range(workload->random, 0, DAY);
            const Submission submission = {midnight + second, habit};
            g_array_append_val(submissions, submission);
        }
    }
    g_array_sort(submissions, by_submit);
    return submissions;
}

void workload_day(Workload *workload, int64_t midnight, GQueue *jobs) {
    g_autoptr(GArray) submissions = draw_submissions(workload, midnight);
    for (guint i = 0; i < submissions->len; i++) {
        const Submission *submission = &g_array_index(submissions, Submission, i);
        const Habit *habit = submission->habit;
        const int64_t array_id = habit->array ? workload->next_id : 0;
        for (int task = 1; task <= batch_size(habit); task++) {
            Job *job = g_new(Job, 1);
            *job = (Job){habit,
                         workload->next_id++,
                         array_id,
                         task,
                         g_rand_int_range(workload->random, 1, 5000),
                         .submit = submission->submit,
                         .reason = habit->delayed_by,
                         .eligible = submission->submit + (int64_t)habit->delay_hours * HOUR};
            draw_run(job, workload->random);
            g_queue_push_tail(jobs, job);
        }
    }
}
