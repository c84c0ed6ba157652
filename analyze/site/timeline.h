/* The facts of one topic over time. Each value holds until the next for that subject and property, and the earliest
 * also covers the time before it. A listing of some subjects leaves the others as they were. */
#pragma once

#include "core/site/facts.h"
#include "sql/site/snapshots.h"

typedef struct Timeline Timeline;
typedef struct SiteSubject SiteSubject;

Timeline *timeline_load(Ledger *ledger, const Cluster *cluster, Topic topic, GError **error);
void timeline_free(Timeline *timeline);

/* Makes what `facts` say on the timeline's topic hold for all time. If they name every subject, the others never
 * existed. */
void timeline_override(Timeline *timeline, const Table *facts);

/* At any time. */
bool timeline_has_subjects(const Timeline *timeline);
/* Whether any file spoke of the topic, if only to say that it has no subjects. */
bool timeline_is_listed(const Timeline *timeline);

/* When the last did, if only to repeat another; UNKNOWN if none did. */
Time timeline_last_listed(const Timeline *timeline);

/* Of Time: when something changed, in order. */
const GArray *timeline_changes(const Timeline *timeline);

/* A subject as it stood at one moment. One that did not exist then has a NULL name and no properties. */
typedef struct {
    const char *name;
    const SiteSubject *subject;
    Time time;
} SiteEntry;

/* `name` may be NULL. */
SiteEntry timeline_find(const Timeline *timeline, const char *name, Time time);
/* Whether a subject of that name existed at any time. */
bool timeline_knows(const Timeline *timeline, const char *name);
/* A GArray of SiteEntry: all that existed at `time`, in the order in which they were first listed. */
GArray *timeline_entries(const Timeline *timeline, Time time);

/* Whether any file spoke of the property, if only to say that it is not set. */
bool entry_has(SiteEntry entry, const char *property);
const char *entry_text(SiteEntry entry, const char *property);
double entry_number(SiteEntry entry, const char *property);
int64_t entry_count(SiteEntry entry, const char *property);
/* When the value was first seen; UNKNOWN if there is none, and TIME_MAX if it overrides the ledger's. */
Time entry_taken(SiteEntry entry, const char *property);
/* The words of a list, which the caller frees. Empty if it is not set. */
char **entry_list(SiteEntry entry, const char *property);

typedef struct {
    Time from; /* TIME_MAX if it overrides the ledger's */
    const char *text;
    double number;
} DatedValue;

/* Each value that a property has had, in order. They last as long as the timeline. */
typedef struct {
    const DatedValue *at;
    size_t count;
    size_t current; /* the one that holds at the entry's time */
} ValueHistory;

ValueHistory entry_history(SiteEntry entry, const char *property);
