/* Listings with a row for each subject. */
#pragma once

#include "ingest/site/stanza.h"
#include "ingest/text/listing.h"

typedef struct {
    const Stanza *cells; /* by the first name of each column */
    const Listing *listing;
    Table *facts;     /* of the row's cluster */
    GHashTable *seen; /* maps text to a GString, and lasts for the file */
} ListedRow;

typedef struct {
    Scheduler scheduler;
    const char *required; /* columns, as for listing_open() */
    const char *columns;  /* those that are read, in the same notation */
    void (*describe)(const ListedRow *row);
    void (*finish)(Survey *survey, GHashTable *seen); /* may be NULL; with one, the listing may have no rows */
    const char *unless;                               /* columns that show it to be another listing; may be NULL */
} RowFormat;

bool rows_detect(const RowFormat *format, Span head);
bool rows_read(const RowFormat *format, Input *input, const ReadOptions *options, Sink *sink, GError **error);

/* Defines NAME_reader from its Reader.name and the members of a RowFormat. */
#define ROW_READER(name, title, ...)                                                                                   \
    static const RowFormat name##_format = {__VA_ARGS__};                                                              \
    static bool name##_detect(Span head, const ReadOptions *options G_GNUC_UNUSED) {                                   \
        return rows_detect(&name##_format, head);                                                                      \
    }                                                                                                                  \
    static bool name##_read(Input *input, const ReadOptions *options, Sink *sink, GError **error) {                    \
        return rows_read(&name##_format, input, options, sink, error);                                                 \
    }                                                                                                                  \
    const Reader name##_reader = {title, name##_detect, name##_read}

/* The cell, or after a fault "". */
const char *row_required(const ListedRow *row, const char *key);
/* What ListedRow.seen has for `key`; at first empty. */
GString *row_seen(const ListedRow *row, const char *key);
