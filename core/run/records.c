#include "core/run/records.h"
#include "core/base/numbering.h"

/* A kept record. Its key holds its cluster and members as bytes, so that finding it is one hash and one comparison. */
typedef struct {
    AnyRecord record;
    const Cluster *cluster;
    const void *counterpart;
    size_t key_words;
    uint64_t key[];
} KeptRecord;

/* An import looks up three records for each run, and this open table takes a third of the time of a GHashTable. */
typedef struct {
    uint64_t hash;
    KeptRecord *entry;
} RecordSlot;

struct Records {
    struct {
        GPtrArray *all;
        RecordSlot *slots; /* at most half full */
        size_t mask;
        uint32_t next_index;
    } kinds[RECORD_KINDS];
    uint64_t *key; /* scratch */
    size_t key_room;
    Arena *arena;
};

static const struct {
    size_t size, index;
} layouts[RECORD_KINDS] = {[OWNERS] = {sizeof(Owner), offsetof(Owner, index)},
                           [SHAPES] = {sizeof(Shape), offsetof(Shape, index)},
                           [OUTCOMES] = {sizeof(Outcome), offsetof(Outcome, index)}};
G_STATIC_ASSERT(sizeof(Grades) == sizeof(Cell) && sizeof(char *) == sizeof(Cell) && G_BYTE_ORDER == G_LITTLE_ENDIAN);

bool record_fields_equal(const StoredField *field, const void *a, const void *b) {
    const Cell first = record_field(field, a), second = record_field(field, b);
    return field->is_text ? g_strcmp0(first.text, second.text) == 0 : first.integer == second.integer;
}

Records *records_new(void) {
    enum { FIRST_SLOTS = 256, FIRST_KEY_WORDS = 64 };
    Records *records = g_atomic_rc_box_new0(Records);
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++) {
        records->kinds[kind].all = g_ptr_array_new();
        records->kinds[kind].slots = g_new0(RecordSlot, FIRST_SLOTS);
        records->kinds[kind].mask = FIRST_SLOTS - 1;
    }
    records->key_room = FIRST_KEY_WORDS;
    records->key = g_new(uint64_t, FIRST_KEY_WORDS);
    records->arena = arena_new();
    return records;
}

Records *records_ref(Records *records) {
    return g_atomic_rc_box_acquire(records);
}

static void clear_records(void *data) {
    Records *records = data;
    for (RecordKind kind = OWNERS; kind < RECORD_KINDS; kind++) {
        g_ptr_array_unref(records->kinds[kind].all);
        g_free(records->kinds[kind].slots);
    }
    g_free(records->key);
    arena_free(records->arena);
}

void records_unref(Records *records) {
    if (records)
        g_atomic_rc_box_release_full(records, clear_records);
}

/* Packs the text into words, the last of which holds its NUL. Returns the key's new length. */
static size_t add_text(Records *records, size_t words, const char *text) {
    for (unsigned char byte = 1; byte;) {
        uint64_t word = 0;
        for (unsigned shift = 0; shift < 64 && (byte = (unsigned char)*text++) != 0; shift += 8)
            word |= (uint64_t)byte << shift;
        if (words + RECORD_FIELDS_MAX >= records->key_room)
            records->key = g_renew(uint64_t, records->key, records->key_room *= 2);
        records->key[words++] = word;
    }
    return words;
}

static inline size_t make_key(Records *records, RecordKind kind, const Cluster *cluster, const void *record) {
    const uint64_t no_text = UINT64_C(1) << 63; /* no text packs to a NUL followed by more */
    size_t words = 0;
    records->key[words++] = (uintptr_t)cluster;
    RECORD_FOR_EACH (field, kind) {
        const Cell cell = record_field(field, record);
        if (!field->is_text)
            records->key[words++] = (uint64_t)cell.integer;
        else if (cell.text)
            words = add_text(records, words, cell.text);
        else
            records->key[words++] = no_text;
    }
    return words;
}

void record_copy(AnyRecord *copy, RecordKind kind, const Cluster *cluster, const void *record, uint32_t index,
                 Arena *arena) {
    memcpy(copy, record, layouts[kind].size);
    RECORD_FOR_EACH (field, kind) {
        if (field->is_text)
            record_set_field(field, copy, (Cell){.text = arena_text(arena, record_field(field, record).text)});
    }
    memcpy((char *)copy + layouts[kind].index, &index, sizeof index);
    if (kind == OWNERS)
        copy->owner.cluster = cluster;
    if (kind == OUTCOMES && copy->outcome.state_name)
        copy->outcome.state = state_from_name(span_of(copy->outcome.state_name));
}

static KeptRecord *new_entry(Records *records, RecordKind kind, const Cluster *cluster, const void *record,
                             size_t words) {
    KeptRecord *entry = arena_alloc(records->arena, sizeof *entry + words * sizeof *entry->key);
    *entry = (KeptRecord){.cluster = cluster, .key_words = words};
    memcpy(entry->key, records->key, words * sizeof *entry->key);
    record_copy(&entry->record, kind, cluster, record, records->kinds[kind].next_index++, records->arena);
    g_ptr_array_add(records->kinds[kind].all, entry);
    return entry;
}

static void grow_slots(Records *records, RecordKind kind) {
    const size_t old_mask = records->kinds[kind].mask, mask = 2 * old_mask + 1;
    g_autofree RecordSlot *old = records->kinds[kind].slots;
    RecordSlot *slots = g_new0(RecordSlot, mask + 1);
    for (const RecordSlot *slot = old; slot <= old + old_mask; slot++) {
        size_t at = slot->hash & mask;
        while (slot->entry && slots[at].entry)
            at = (at + 1) & mask;
        slots[at] = slot->entry ? *slot : slots[at];
    }
    records->kinds[kind].slots = slots;
    records->kinds[kind].mask = mask;
}

const void *records_keep(Records *records, RecordKind kind, const Cluster *cluster, const void *record) {
    const size_t words = make_key(records, kind, cluster, record), mask = records->kinds[kind].mask;
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        hash = (hash << 23 | hash >> 41) + records->key[i] * UINT64_C(0x9e3779b97f4a7c15);
    }
    hash = numbering_hash(&hash, 1);
    RecordSlot *slots = records->kinds[kind].slots;
    size_t at = hash & mask;
    for (; slots[at].entry; at = (at + 1) & mask)
        if (slots[at].hash == hash && slots[at].entry->key_words == words &&
            memcmp(slots[at].entry->key, records->key, words * sizeof *records->key) == 0)
            return slots[at].entry;
    KeptRecord *entry = new_entry(records, kind, cluster, record, words);
    slots[at] = (RecordSlot){hash, entry};
    if (records->kinds[kind].all->len > mask / 2)
        grow_slots(records, kind);
    return entry;
}

void records_number_from(Records *records, RecordKind kind, uint32_t index) {
    records->kinds[kind].next_index = index;
}

const void *records_keep_as(Records *records, RecordKind kind, const Cluster *cluster, const void *record,
                            uint32_t index) {
    const uint32_t next = records->kinds[kind].next_index;
    records_number_from(records, kind, index);
    const void *kept = records_keep(records, kind, cluster, record);
    records_number_from(records, kind, next);
    return kept;
}

void records_keep_run(Records *records, const Cluster *cluster, Run *run) {
    Outcome outcome = *run->outcome;
    outcome.flags = (outcome.flags & ~RUN_HAS_EXTRA) | (run->extra == &NO_EXTRA ? 0 : RUN_HAS_EXTRA);
    run->owner = records_keep(records, OWNERS, cluster, run->owner);
    run->shape = records_keep(records, SHAPES, cluster, run->shape);
    run->outcome = records_keep(records, OUTCOMES, cluster, &outcome);
}

const GPtrArray *records_all(const Records *records, RecordKind kind) {
    return records->kinds[kind].all;
}

Arena *records_arena(Records *records) {
    return records->arena;
}

uint32_t record_index(RecordKind kind, const void *kept) {
    uint32_t index;
    memcpy(&index, (const char *)kept + layouts[kind].index, sizeof index);
    return index;
}

const Cluster *record_cluster(const void *kept) {
    return ((const KeptRecord *)kept)->cluster;
}

const void **record_counterpart(const void *kept) {
    return &((KeptRecord *)kept)->counterpart;
}
