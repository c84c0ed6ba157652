/* The formats that `import` reads. Each has one Reader, listed in ingest/reader.c. */
#pragma once

#include "core/run/batch.h"
#include "core/settings/settings.h"
#include "ingest/text/input.h"

typedef struct {
    const Settings *settings;
    const Zone *zone; /* that the export was printed in */
    Time now;
    Time at;               /* --at, or UNKNOWN */
    const char *cluster;   /* the name that a file which gives none will get, for settings per cluster; may be NULL */
    const char *fields;    /* --fields, or NULL */
    const char *delimiter; /* --delimiter, or NULL */
    bool undated_ok;       /* runs without dates can be used, because they are not being stored */
    bool has_all_nodes;    /* a listing of nodes is known to be of the whole cluster */
} ReadOptions;

typedef struct {
    const char *name; /* such as "bacct -l" */
    /* Whether a file that begins with `head` (up to 64 KiB) is of this format. It must allow for a shell prompt, a
     * title or empty lines first, and claim nothing else. */
    bool (*detect)(Span head, const ReadOptions *options);
    /* Reads the whole input. Returning false refuses the file, and nothing of it is stored. */
    bool (*read)(Input *input, const ReadOptions *options, Sink *sink, GError **error);
    bool decodes;        /* it is given the bytes as they are, and decodes them from input_encoding() itself */
    const char *refusal; /* in place of `read`, for a format that holds nothing usable: what to import instead */
} Reader;

/* The reader for what `input` holds, consuming nothing. NULL, with the cause, if there is none. */
const Reader *reader_detect(Input *input, const ReadOptions *options, GError **error);

/* Hands what a file holds to `consume`, and stores nothing. `encoding` is NULL for UTF-8. */
bool reader_read_file(const char *path, const char *encoding, const ReadOptions *options, BatchConsumer *consume,
                      void *data, GError **error);

/* The readers, by what they read. Each list ends with NULL. */
extern const Reader *const certain_sacct_readers[], *const sacct_readers[], *const headerless_sacct_readers[];
extern const Reader *const lsf_job_readers[];
extern const Reader *const queue_readers[];
extern const Reader *const site_readers[];
