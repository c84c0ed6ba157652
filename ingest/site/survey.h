/* What the readers of a site's configuration share. A file with a fault is refused whole, because a tree or a list of
 * nodes with a gap gives wrong figures for all the rest. */
#pragma once

#include "core/site/facts.h"
#include "ingest/reader.h"

/* A file being read. It keeps its first fault, so that a reader can go on without testing each step. */
typedef struct {
    Input *input;
    Sink *sink;
    Table *facts;
    char *cluster; /* its name, if the file says; owned */
    Time at;
    GError *fault;
    const ReadOptions *options;
    GPtrArray *others;   /* of Snapshot *: the facts of further clusters; NULL if there are none */
    GString *nodes_down; /* NULL unless the file gives states */
    int64_t nodes_with_state;
} Survey;

/* The most clusters that one file may describe. */
enum { SURVEY_CLUSTERS_MAX = 1000 };

Survey survey_begin(Input *input, const ReadOptions *options, Sink *sink);
/* Hands over the facts, or gives the fault. Frees what the survey holds. */
bool survey_finish(Survey *survey, Scheduler scheduler, GError **error);

/* Where facts go in a file that may name several clusters. `cluster` may be NULL. */
Table *survey_facts_of(Survey *survey, const char *cluster);

/* States change far more often than what nodes have, so they make a small snapshot of their own. */
void survey_node_state(Survey *survey, const char *node, bool down);

void survey_fail(Survey *survey, int64_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The next line, trimmed. False at the end or after a fault. */
bool survey_line(Survey *survey, Span *line);

/* Whether a line of `head` begins with `prefix`, in any letter case and after any blanks. */
bool survey_head_has_line(Span head, const char *prefix);

/* A decimal from 0. */
bool survey_parse_number(Span text, double *number);

/* Appends to a list of facts. */
void survey_list_append(GString *list, Span word);

extern const Reader sshare_reader, associations_reader, dump_reader, share_sheet_reader, qos_reader, scontrol_reader,
    slurm_conf_reader, sinfo_reader, reservations_reader, events_reader, lsf_sections_reader, lsf_conf_reader,
    bparams_reader, bqueues_reader, bugroup_reader, bresources_reader, bsla_reader, bhosts_reader, bmgroup_reader,
    busers_reader, lshosts_reader, lshosts_gpu_reader, shared_resources_reader, lsf_short_form_reader;
