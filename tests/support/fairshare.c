#include "tests/support/fairshare.h"

const char THREE_ACCOUNTS[] = "account,parent,user,shares\n"
                              "a,root,,50\nb,root,,25\nc,root,,25\na,,ann,1\nb,,bob,1\nc,,cat,1\n";

void import_jobs(const TestJob *jobs, size_t count) {
    g_autoptr(GString) text = g_string_new(
        "JobID|Cluster|User|Account|Partition|QOS|State|Submit|Start|End|ElapsedRaw|AllocCPUS|AllocTRES|TotalCPU\n");
    for (size_t i = 0; i < count; i++) {
        const TestJob *job = &jobs[i];
        const long start = JUNE + job->start, cpu = (long)(job->busy * job->cpus * (double)job->seconds);
        g_string_append_printf(
            text, "%zu|c|%s|%s|main|%s|%s|%ld|%ld|%ld|%ld|%d|cpu=%d,node=1%s|%ld-%02ld:%02ld:%02ld\n", i + 1, job->user,
            job->account, job->qos ? job->qos : "", job->state ? job->state : "COMPLETED", start - job->waited, start,
            start + job->seconds, job->seconds, job->cpus, job->cpus, job->tres ? job->tres : "", cpu / 86400,
            cpu / 3600 % 24, cpu / 60 % 60, cpu % 60);
    }
    write_file("jobs.txt", "%s", text->str);
    shell(0, "jobledger import jobs.txt");
}

void import_snapshot(const char *at, const char *text) {
    write_file("snapshot.txt", "%s", text);
    shell(0, "jobledger import --cluster c --at %s snapshot.txt && rm snapshot.txt", at);
}
