/* What LSF's configuration files and its commands say in the same notation. */
#pragma once

#include "ingest/site/stanza.h"

/* Users or hosts, such as "(hostA+1 racks/ ~hostB)" or "all users". */
void lsf_fact_members(About about, const char *property, Span text);
/* Those under `key`; not set if it is absent. */
void lsf_describe_members(About about, const char *property, const Stanza *record, const char *key);
/* Pairs such as "[verif, 60] [default,1]" or "[sla, 25%]" under `key`, likewise. */
void lsf_describe_pairs(About about, const char *property, const Stanza *record, const char *key);

/* The weights of dynamic priority. With `whole`, one that is absent is not set; without, nothing is said of it. */
void lsf_describe_factors(About about, const Stanza *record, bool whole);

/* The cluster's parameters, likewise. */
void lsf_describe_parameters(const Stanza *record, bool whole);

void lsf_describe_pool(const Stanza *record, const char *name);
void lsf_describe_class(const Stanza *record, const char *name);

/* Fails the survey if its user groups or host groups contain themselves or nest too deeply. `lines` maps a group's name
 * to its line. */
void lsf_check_groups(Survey *survey, Topic topic, GHashTable *lines);
