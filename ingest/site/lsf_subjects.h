/* The kinds of section in LSF's configuration files, and what each says of its subject. */
#pragma once

#include "ingest/site/stanza.h"

typedef struct {
    const char *name;
    Topic topic;          /* of which a file with this section names every subject */
    const char *name_key; /* NULL if the section has no name */
    void (*describe)(const Stanza *record, const char *name);
} SectionKind;

/* The kind that "Begin NAME" opens. One that is not read has all its members NULL. */
const SectionKind *lsf_section_kind(Span name);
