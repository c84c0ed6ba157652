/* What the writers of LSF's formats share. Memory is reserved in MB on each host. */
#pragma once

#include "tools/jobgen/writer.h"

typedef struct {
    int exit_code, exit_info;
    const char *reason; /* "TERM_X: explanation", or NULL */
} LsfEnding;

const LsfEnding *lsf_ending(const Job *job);

/* LSF gives all of an array's tasks one id, and keeps the first submit time when it requeues. */
int64_t lsf_id(const Job *job);
int64_t lsf_submit(const Job *job);

Text lsf_request(const Habit *habit);
Text lsf_effective_request(const Habit *habit);
/* The share account that is charged. */
Text lsf_share_path(const Habit *habit);

/* Appends " <16*host>" for each of the job's hosts, between the given quotes. */
void lsf_append_hosts(GString *line, const Export *export, const Job *job, char open, char close);
