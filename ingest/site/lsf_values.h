/* What LSF's configuration files and its commands say in the same notation. */
#pragma once

#include "ingest/site/survey.h"

/* Users or hosts, such as "(hostA+1 racks/ ~hostB)" or "all users". */
void fact_members(About about, const char *property, Span text);
/* Those under `key`; not set if it is absent. */
void describe_members(About about, const char *property, const Record *record, const char *key);
/* Pairs such as "[verif, 60] [default,1]" or "[sla, 25%]" under `key`, likewise. */
void describe_pairs(About about, const char *property, const Record *record, const char *key);

/* The weights of dynamic priority. With `whole`, one that is absent is not set; without, nothing is said of it. */
void describe_factors(About about, const Record *record, bool whole);

void describe_pool(const Record *record, const char *name);
void describe_class(const Record *record, const char *name);

/* Fails the survey if its user groups or host groups contain themselves or nest too deeply. `lines` maps a group's name
 * to its line. */
void check_groups(Survey *survey, Topic topic, GHashTable *lines);
