/* What a change would have done to the waits: the period is replayed with and without it, several times each. */
#pragma once

#include "analyze/advice/advice.h"
#include "analyze/measure/grouping.h"
#include "analyze/schedule/model.h"

/* Each member may be NULL. */
typedef struct {
    const GArray *proposal;  /* of Snapshot: configuration to lay over the ledger's */
    const GArray *additions; /* of ModelAddition */
    const Advice *advice;    /* that every user follows */
} Scenario;

typedef struct {
    const char *by; /* keys; may be NULL */
    const Scenario *scenarios;
    size_t count;
    int64_t most_jobs;      /* if the period has more, only its last part is replayed; 0 for no limit */
    const Cluster *cluster; /* the only one to replay, or NULL for all that pass the filter */
} PredictionQuery;

/* PredictionQuery.most_jobs where a prediction is a small part of a document. */
enum { PREDICTION_JOBS_IN_REVIEW = 40000 };

/* A stretch with many jobs is replayed fewer times, and each replay then stands for several. */
enum { PREDICTION_REPLAYS = 12 };

/* Of one group's jobs that pass the filter and really started in the period. */
typedef struct {
    double waited[PREDICTION_REPLAYS]; /* seconds from submission, summed over the jobs */
    double cpu_seconds, gpu_seconds;   /* allocated within the period, as the mean of the replays */
    double cpu_capacity, gpu_capacity; /* likewise, of the clusters in which it has jobs */
    /* In the first replay: */
    double error; /* seconds from their real starts, summed */
    int64_t peak; /* the most that ran at once */
    Period span;  /* from the first submission to the last end */
} PredictedGroup;

/* The record, the replay of what happened, or the replay of one Scenario. */
typedef struct {
    GArray *groups;                  /* of PredictedGroup */
    double cpu_seconds, gpu_seconds; /* the capacity of the cluster in hand */
    int64_t unfit;                   /* jobs that could never have run, and keep their real start */
    bool differs;                    /* some job started at another time than without the change */
    const char *not_added;           /* see Model */
} PredictedCase;

/* What the ledger does not say. */
typedef enum {
    LACKS_CAPACITY = 1 << 0,
    LACKS_NODES = 1 << 1,
    LACKS_SOME_NODES = 1 << 2, /* jobs ran on nodes that no listing has */
    LACKS_SHARES = 1 << 3,
    LACKS_WEIGHTS = 1 << 4,
    LACKS_LIMITS = 1 << 5,
    LACKS_LICENCES = 1 << 6,
    LACKS_OUTAGES = 1 << 7,
    LACKS_TIME_LIMITS = 1 << 8,
} PredictionLack;

typedef struct {
    Scope scope; /* with the period that was replayed */
    Grouping *grouping;
    GArray *jobs; /* of int64_t, by group */
    PredictedCase recorded, actual, *cases;
    size_t count;
    /* Over all jobs, whatever the filter: the mean seconds from being ready to starting, */
    double recorded_wait, replayed_wait;
    /* and the sum over the projects of how far the replay's waiting is from the record's, as a part of the record's. */
    double misplaced;
    bool trusted;         /* the replay is near enough to the record; if not, `cases` mean nothing */
    bool by_real_order;   /* jobs were taken in the order in which they really started, in some stretch */
    unsigned lacks;       /* PredictionLack bits */
    int replays;          /* the fewest of any stretch */
    int64_t new_accounts; /* that a proposal has and the ledger's share trees do not */
} Prediction;

Prediction *prediction_new(const Scope *scope, const PredictionQuery *query, GError **error);
void prediction_free(Prediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prediction, prediction_free)

static inline const PredictedGroup *predicted_group(const PredictedCase *of, size_t group) {
    return &g_array_index(of->groups, PredictedGroup, group);
}

/* Seconds of waiting, summed over a group's jobs: the mean of the replays, and their lowest and highest. */
typedef struct {
    double mean, low, high;
} PredictedRange;

/* `less` may be NULL. Otherwise each replay is taken less the same replay of that. */
PredictedRange predicted_wait(const PredictedGroup *group, const PredictedGroup *less);
