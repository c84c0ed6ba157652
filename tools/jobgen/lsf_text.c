/* `bacct -l` and `bhist -l`, as printed with LSB_DISPLAY_YEAR=Y. */
#include "tools/jobgen/lsf.h"

#include <inttypes.h>
#include <stdio.h>

#define LSF_TIME "%a %b %e %H:%M:%S %Y"
#define RULE "------------------------------------------------------------------------------"
enum { WIDTH = 79, INDENT = 26 };

/* LSF cuts by bytes, even inside a character. */
static void print_wrapped(const char *line) {
    size_t left = strlen(line), width = WIDTH;
    while (left > width) {
        printf("%.*s\n%*s", (int)width, line, INDENT, "");
        line += width;
        left -= width;
        width = WIDTH - INDENT;
    }
    puts(line);
}

G_GNUC_PRINTF(2, 3) static void print_event(int64_t time, const char *format, ...) {
    g_autoptr(GString) line = g_string_new(local_time(LSF_TIME ": ", time).text);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);
    print_wrapped(line->str);
}

/* `before` and `after` are the items on either side of the command. */
static void print_heading(const Job *job, const char *before, const char *after) {
    const Habit *habit = job->habit;
    const Text index = job->array_id ? text("[%d]", job->task) : (Text){""};
    g_autofree char *line = g_strdup_printf(
        "Job <%" PRId64 "%s>, Job Name <%s%s>, User <%s>, Project <%s>, %s%sCommand <./run.sh>%s", lsf_id(job),
        index.text, job_name(job).text, index.text, habit->user, habit->project,
        habit->service_class ? text("Service Class <%s>, ", habit->service_class).text : "", before, after);
    putchar('\n');
    print_wrapped(line);
}

static void print_dispatch(const Export *export, const Job *job) {
    const int slots = habit_cpus(job->habit);
    g_autoptr(GString) hosts = g_string_new(NULL);
    lsf_append_hosts(hosts, export, job, '<', '>');
    print_event(job->start,
                "Dispatched %d Task(s) on Host(s)%s, Allocated %d Slot(s) on Host(s)%s, Effective RES_REQ <%s>;", slots,
                hosts->str, slots, hosts->str, lsf_effective_request(job->habit).text);
}

static void print_exit(const Job *job, char stop) {
    const char *reason = lsf_ending(job)->reason;
    print_event(job->end, "Completed <exit>%s%s%c", reason ? "; " : "", reason ? reason : "", stop);
}

static int used_mib(const Job *job) {
    return (int)(job->used_gib * habit_nodes(job->habit) * 1024);
}

static void print_bacct_header(G_GNUC_UNUSED Export *export) {
    puts("\nAccounting information about jobs that are: \n  - submitted by all users.\n  - accounted on all projects.\n"
         "  - completed normally or exited\n  - executed on all hosts.\n  - submitted to all queues.\n"
         "  - accounted on all service classes.\n" RULE);
}

static void print_bacct_job(Export *export, const Job *job) {
    const bool done = job->outcome == COMPLETED;
    const int64_t submit = lsf_submit(job);
    const Text share = lsf_share_path(job->habit);
    print_heading(job,
                  text("Status <%s>, Queue <%s>, ", done ? "DONE" : "EXIT", habit_queue(job->habit, export->site)).text,
                  text(", Share group charged <%s>", share.text).text);
    print_event(submit, "Submitted from host <login1>, CWD <$HOME/work>;");
    print_dispatch(export, job);
    if (done)
        print_event(job->end, "Completed <done>.");
    else
        print_exit(job, '.');
    printf("\nAccounting information about this job:\n     Share group charged <%s>\n"
           "     CPU_T     WAIT     TURNAROUND   STATUS     HOG_FACTOR    MEM    SWAP\n"
           "%10.2f %8" PRId64 " %14" PRId64 " %8s %14.4f %5dM      0M\n" RULE "\n",
           share.text, job_cpu_seconds(job), job->start - submit, job->end - submit, done ? "done" : "exit",
           job_cpu_seconds(job) / (double)(job->end - submit), used_mib(job));
    ++*(done ? &export->done : &export->exited);
}

static void print_bacct_summary(Export *export) {
    printf("\nSUMMARY:      ( time unit: second ) \n"
           " Total number of done jobs: %7" PRId64 "      Total number of exited jobs: %5" PRId64 "\n",
           export->done, export->exited);
}

const Writer bacct_writer = {"bacct", print_bacct_header, print_bacct_job, .end = print_bacct_summary};

typedef struct {
    int64_t pending, running, suspended;
} StateSeconds;

/* Prints the job's runs from the first, and adds up their time. */
static void print_runs(const Export *export, const Job *job, StateSeconds *seconds) {
    if (job->earlier) {
        print_runs(export, job->earlier, seconds);
        print_event(job->submit, "Pending: Job has been requeued;");
    }
    print_dispatch(export, job);
    print_event(job->start, "Starting (Pid %d);", 10000 + job->name_number);
    if (job->suspended) {
        print_event(job->start + job->elapsed / 2, "Suspended by the user or administrator;");
        print_event(job->start + job->elapsed / 2 + job->suspended, "Running;");
    }
    if (job->outcome == COMPLETED) {
        print_event(job->end, "Done successfully. The CPU time used is %.1f seconds;", job_cpu_seconds(job));
    } else {
        print_event(job->end, "Exited with exit code %d. The CPU time used is %.1f seconds;",
                    lsf_ending(job)->exit_code, job_cpu_seconds(job));
        print_exit(job, ';');
    }
    seconds->pending += job->start - job->submit;
    seconds->running += job->elapsed;
    seconds->suspended += job->suspended;
}

static void print_bhist_job(Export *export, const Job *job) {
    const Habit *habit = job->habit;
    if (job->outcome == REQUEUED || job->outcome == NODE_FAIL)
        return; /* the job's last run prints them all */
    if (export->done++)
        puts(RULE);
    print_heading(job, "", "");
    print_event(lsf_submit(job),
                "Submitted from host <login1>, to Queue <%s>, CWD <$HOME/work>, %d Task(s), Requested Resources <%s>;",
                habit_queue(habit, export->site), habit_cpus(habit), lsf_request(habit).text);
    printf("\n RUNLIMIT\n %d.0 min of login1\n", habit->limit_hours * 60);
    StateSeconds seconds = {0};
    print_runs(export, job, &seconds);
    printf("\nMEMORY USAGE:\nMAX MEM: %d Mbytes;  AVG MEM: %d Mbytes\n\n"
           "Summary of time in seconds spent in various states by  %s\n"
           "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n"
           "  %-8" PRId64 " 0        %-8" PRId64 " %-8" PRId64 " 0        0        %-12" PRId64 "\n",
           used_mib(job), used_mib(job) / 2, local_time(LSF_TIME, job->end).text, seconds.pending, seconds.running,
           seconds.suspended, seconds.pending + seconds.running + seconds.suspended);
}

const Writer bhist_writer = {"bhist", .finished = print_bhist_job};
