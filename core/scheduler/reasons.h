/* Why a job waits: the categories, what to do about each, and the category of whatever a scheduler says. */
#pragma once

#include "core/run/run.h"
#include "core/table/table.h"
#include "core/time/clock.h"

typedef enum {
    WAIT_RESOURCES,
    WAIT_PRIORITY,
    WAIT_RESOURCES_OR_PRIORITY,
    WAIT_MEMORY,
    WAIT_LIMIT,
    WAIT_DEPENDENCY,
    WAIT_HOLD,
    WAIT_BEGIN_TIME,
    WAIT_LICENSE,
    WAIT_RESERVATION,
    WAIT_GUARANTEE,
    WAIT_NODE_UNAVAILABLE,
    WAIT_OTHER,
    WAIT_UNEXPLAINED, /* there was room, and nothing shows why the job waited */
    WAIT_NOT_RECORDED,
    WAIT_CATEGORY_COUNT
} WaitCategory;

/* Best first. */
typedef enum { EVIDENCE_SAMPLED, EVIDENCE_RECORDED, EVIDENCE_INFERRED, EVIDENCE_NONE, EVIDENCE_COUNT } Evidence;

/* Indexed by WaitCategory, and ending with a NULL word. */
extern const Label wait_titles[];
/* Indexed by Evidence, and ending with a NULL word. */
extern const Label evidence_titles[];

typedef struct {
    const char *actor; /* N_(): who can do something about it */
    const char *cure;  /* N_(): one sentence on what */
} WaitRemedy;

extern const WaitRemedy wait_remedies[WAIT_CATEGORY_COUNT];

/* In any letter case; WAIT_CATEGORY_COUNT if there is none. */
WaitCategory wait_category_named(const char *word);

/* N_(): what the job's own user can do about it, with no command and nothing that takes an administrator. */
const char *wait_user_cure(WaitCategory category);

/* Whether the job could have started had the cluster had room for it, so that the wait is the cluster's doing. */
bool wait_is_for_room(WaitCategory category);

/* The category of a scheduler's own text; WAIT_OTHER if it is not known. */
WaitCategory reason_category(Scheduler scheduler, const char *text);

/* Whether the table has a row for it. */
bool reason_is_known(Scheduler scheduler, const char *text);

/* Whether Slurm does not count a job as eligible while it waits for this reason. */
bool reason_precedes_eligible(const char *text);

/* Whether Slurm says it of nodes that are merely wanted by another partition too, as well as of closed ones. */
bool reason_may_be_of_busy_nodes(const char *text);

/* Whether it names a limit on use over time, such as GrpTRESMins, and not on what runs at once. */
bool reason_is_budget(const char *text);

/* Whether an LSF reason only rules some hosts out, so that a reason given for the other hosts says more. */
bool reason_excludes_hosts(const char *text);

/* A stretch of one run's wait, and what held it. */
typedef struct {
    Period period; /* never empty */
    WaitCategory category;
    Evidence evidence;
    /* The scheduler's own text or, for an inference, what was found; NULL if there is neither. Equal texts of one
     * evidence are the same pointer, which lasts until the last wait has been visited. */
    const char *reason;
    /* What was short, by its name on the rate card, such as "license:vcs" or "gpu"; interned. NULL if that is not known
     * or the wait was for something else. */
    const char *resource;
} WaitPart;

/* The licence for which `run` waited when the scheduler said `text` (may be NULL): the one that the text names, else
 * the run's only one, else NULL. It is interned. */
const char *reason_licence(const Run *run, const char *text);
