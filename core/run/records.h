/* Keeps one copy of each distinct Owner, Shape and Outcome, so that equal records are the same pointer. */
#pragma once

#include "core/run/run.h"
#include "core/table/table.h"

typedef union {
    Owner owner;
    Shape shape;
    Outcome outcome;
    Extra extra;
} AnyRecord;

static inline Cell record_field(const StoredField *field, const void *record) {
    Cell cell;
    memcpy(&cell, (const char *)record + field->offset, sizeof cell);
    return cell;
}

static inline void record_set_field(const StoredField *field, void *record, Cell value) {
    memcpy((char *)record + field->offset, &value, sizeof value);
}

static inline bool record_knows(const StoredField *field, const void *record) {
    const Cell cell = record_field(field, record);
    return field->is_text ? cell.text != NULL : cell.integer != UNKNOWN;
}

bool record_fields_equal(const StoredField *field, const void *a, const void *b);

/* Loops the StoredField pointer `field` over those of one RecordKind. */
#define RECORD_FOR_EACH(field, kind)                                                                                   \
    for (const StoredField *(field) = stored_fields[kind].at;                                                          \
         (field) < stored_fields[kind].at + stored_fields[kind].count; (field)++)

/* Counted by reference, atomically. */
typedef struct Records Records;

Records *records_new(void);
Records *records_ref(Records *records);
void records_unref(Records *records);

/* The kept copy of `record` for `cluster`, made if need be: with valid UTF-8, `index`, and an outcome's `state`. */
const void *records_keep(Records *records, RecordKind kind, const Cluster *cluster, const void *record);
/* Does that for each of the run's three, and notes in its outcome whether it has an Extra. */
void records_keep_run(Records *records, const Cluster *cluster, Run *run);
/* For records that the ledger has numbered already. The first sets the `index` of the next that is made, and the second
 * gives one its own, unless an equal record is kept. */
void records_number_from(Records *records, RecordKind kind, uint32_t index);
const void *records_keep_as(Records *records, RecordKind kind, const Cluster *cluster, const void *record,
                            uint32_t index);

/* Those of one kind, as they were made. */
const GPtrArray *records_all(const Records *records, RecordKind kind);
/* Memory that lasts as long as the records. */
Arena *records_arena(Records *records);

/* Copies a record, with its text in `arena`, and sets the members that follow from the others. */
void record_copy(AnyRecord *copy, RecordKind kind, const Cluster *cluster, const void *record, uint32_t index,
                 Arena *arena);

/* The following take a kept copy. */
uint32_t record_index(RecordKind kind, const void *kept);
const Cluster *record_cluster(const void *kept);
/* A place, at first NULL, where whoever stores the record notes the ledger's own copy. */
const void **record_counterpart(const void *kept);
