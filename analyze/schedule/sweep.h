/* Takes a ModelState through a stretch as the record has it, and keeps track of who waits. */
#pragma once

#include "analyze/schedule/record.h"
#include "analyze/schedule/state.h"

/* Sees a job just after it has started (`sign` is 1) or just before it ends (-1). */
typedef void SweepWatcher(const ModelState *state, const RunningJob *running, int sign, void *data);

typedef struct {
    uint32_t jobs;  /* that wait now */
    uint32_t place; /* in ModelSweep.waiting */
    uint32_t since; /* when the first of them began to, with none waiting before */
} WaitingKind;

typedef struct {
    const JobRecord *record;
    ModelState *state;
    WaitingKind *kinds;
    GArray *waiting; /* of uint32_t: the kinds of which jobs wait */
    GArray *arrived; /* of uint32_t: those that the last advance added */
    size_t readied, started, ended;
    uint32_t *running_of; /* by job */
    SweepWatcher *watcher;
    void *data;
} ModelSweep;

/* `watcher` may be NULL. */
ModelSweep *sweep_new(const Model *model, const JobRecord *record, SweepWatcher *watcher, void *data);
void sweep_free(ModelSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelSweep, sweep_free)

/* When something next happens; TIME_MAX if nothing does. */
Time sweep_next(const ModelSweep *sweep);
/* Makes everything happen up to and at `time`. */
void sweep_advance(ModelSweep *sweep, Time time);
/* Ends the jobs that still run at the end of the stretch, for the watcher's sake. */
void sweep_finish(ModelSweep *sweep);
