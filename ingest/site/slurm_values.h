/* Values that both scontrol and sinfo print. Each is UNKNOWN if the record has none, and a fault if it is malformed. */
#pragma once

#include "ingest/site/stanza.h"

int64_t stanza_seconds(const Stanza *record, const char *key);
/* Bytes, from a count of MiB. */
int64_t stanza_mebibytes(const Stanza *record, const char *key);
/* A start and an end, in the survey's zone. The end is UNKNOWN if it has not come. */
Period stanza_period(const Stanza *record, const char *start, const char *end);

/* Whether a list separated by commas, which may be NULL, has `flag` in any letter case. */
bool slurm_has_flag(const char *list, const char *flag);
/* What follows "NAME=" in such a list; empty if it is not there. */
Span slurm_parameter(const char *list, const char *name);
/* Gives such a list as a fact. */
void slurm_describe_list(About about, const char *property, const Stanza *record, const char *key);

/* Appends a list such as "cpu=36,mem=100G,gres/gpu:a100=2" as amounts, each times `scale` and with `prefix` before the
 * resource's name. */
void slurm_append_tres(GString *amounts, const char *prefix, double scale, const Stanza *record, const char *key);
/* The rate card's name for a TRES such as "gres/gpu:a100". The caller frees it. */
char *slurm_resource_name(Span tres);

/* A node's `gpus` and `gres`, from a list such as "gpu:a100:4(S:0-1),shard:8" under GRES, if the record has one. */
void slurm_describe_gres(About about, const Stanza *record);

/* Cuts the next off a list such as "matlab:2,ansys", and returns its "license:NAME", which the caller frees. */
char *slurm_next_license(Span *list, int64_t *count);

/* A list of hosts; NULL if there is none. */
const char *stanza_hosts(const Stanza *record, const char *key);
