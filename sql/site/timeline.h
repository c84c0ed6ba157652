/* The facts of one topic over time. Each value holds until the next for that subject and property, and the earliest
 * also covers the time before it. A listing of some subjects leaves the others as they were. */
#pragma once

#include "core/facts.h"
#include "sql/query.h"

typedef struct Timeline Timeline;
typedef struct Subject Subject;

Timeline *timeline_load(Ledger *ledger, const Cluster *cluster, Topic topic, GError **error);
void timeline_free(Timeline *timeline);

/* Makes what `facts` say on the timeline's topic hold for all time. */
void timeline_override(Timeline *timeline, const Table *facts);

/* Of Time: when something changed, in order. */
const GArray *timeline_changes(const Timeline *timeline);

/* A subject as it stood at one moment. One that did not exist then has a NULL name and no properties. */
typedef struct {
    const char *name;
    const Subject *subject;
    Time time;
} Entry;

/* `name` may be NULL. */
Entry timeline_find(const Timeline *timeline, const char *name, Time time);
/* Whether a subject of that name existed at any time. */
bool timeline_knows(const Timeline *timeline, const char *name);
/* A GArray of Entry: all that existed at `time`, in the order in which they were first listed. */
GArray *timeline_entries(const Timeline *timeline, Time time);

/* Whether any file spoke of the property, if only to say that it is not set. */
bool entry_has(Entry entry, const char *property);
const char *entry_text(Entry entry, const char *property);
double entry_number(Entry entry, const char *property);
int64_t entry_count(Entry entry, const char *property);
/* When the value was first seen; UNKNOWN if there is none, and TIME_MAX if it overrides the ledger's. */
Time entry_taken(Entry entry, const char *property);
/* The words of a list, which the caller frees. Empty if it is not set. */
char **entry_list(Entry entry, const char *property);

/* A snapshot's place in time. */
typedef struct {
    Time at;
    int64_t content;
} Dated;

/* A GArray of Dated from a query that gives those two columns, without repeats of the content before. */
GArray *dated_load(Ledger *ledger, const char *query, const Arg *args, GError **error);
