/* Records of LSF 10.1's lsb.acct, for tests. */
#pragma once

#include <stdint.h>

/* What is left out is as for a job of one slot that ann ran to its end. Lists are written with their count. */
typedef struct {
    int job, index;
    int64_t submit, start, end, run_time;
    double cpu;
    unsigned options;
    int64_t resized;
    const char *user, *command, *reservation, *license_project, *application, *job_group;
    int exit_info; /* any but 0 makes it an EXIT */
    const char *name, *project, *hosts, *slots, *effective, *ranges, *dependency;
} AcctRecord;

void append_acct_record(const char *file, AcctRecord record);
