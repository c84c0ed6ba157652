/* Small Slurm clusters for the fairshare suites. */
#pragma once

#include "tests/support/program.h"

#include <stdint.h>

#define JUNE INT64_C(1748736000) /* 2025-06-01, a Sunday */

/* A job in the partition "main" of the cluster "c". */
typedef struct {
    const char *user, *account;
    int64_t start, seconds; /* `start` counts from JUNE */
    int cpus;
    int64_t waited;
    double busy;       /* the part of its CPU time that it used; 0 for not measured */
    const char *state; /* NULL for COMPLETED */
    const char *tres;  /* more of AllocTRES, such as ",mem=8G"; may be NULL */
    const char *qos;   /* may be NULL */
} TestJob;

/* Imports them. */
void import_jobs(const TestJob *jobs, size_t count);
#define IMPORT_JOBS(...) import_jobs((TestJob[]){__VA_ARGS__}, sizeof((TestJob[]){__VA_ARGS__}) / sizeof(TestJob))

/* Imports a file with that text as a snapshot of the cluster "c" on the date `at`. */
void import_snapshot(const char *at, const char *text);

/* Accounts a (ann), b (bob) and c (cat), with 50, 25 and 25 shares. */
extern const char THREE_ACCOUNTS[];
