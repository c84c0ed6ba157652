/* Where `collect` runs the scheduler's commands: a private folder beside the ledger, which holds their output until it
 * is imported. One process at a time has it. */
#pragma once

#include "core/clock.h"
#include "core/settings.h"

typedef struct Workshop Workshop;

/* Waits for another collector as long as ledger.lock_wait_seconds. `settings` must outlive the result. */
Workshop *workshop_open(const char *ledger_path, const Settings *settings, GError **error);
/* Deletes the output, and lets the next collector in. */
void workshop_close(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_close)

/* A path for output, which is deleted at the latest by workshop_close(). The caller frees it. */
char *workshop_path(const Workshop *workshop, const char *name);

/* When workshop_mark() was last called with that name, by this collector or an earlier one; else UNKNOWN. */
Time workshop_marked(const Workshop *workshop, const char *name);
bool workshop_mark(const Workshop *workshop, const char *name, Time time, GError **error);

/* The path of one of the scheduler's programs, or NULL. The caller frees it. */
char *workshop_find(const Workshop *workshop, const char *program);

const Settings *workshop_settings(const Workshop *workshop);
