/* A chunk begins with the least value and the width in bytes of each of a run's numbers. A row for each run follows,
 * with each number less that value. Rows of one size are read three times as fast as numbers of varying length. */
#include "sql/runs/run_chunk.h"

#include "core/base/packing.h"

/* Each time is given from one that is usually near it. Text and an Extra are a position from 1, or 0. */
enum {
    OWNER,
    SHAPE,
    OUTCOME,
    JOB,
    TASK,
    SUBMIT,
    QUEUED,
    ELIGIBLE,
    START,
    END,
    ELAPSED,
    CPU,
    MEMORY,
    EXTRA,
    NAME,
    HOSTS
};
enum { NUMBERS = HOSTS + 1 };

/* Every number is moved as eight bytes, so the last needs some after it. */
enum { SLACK = sizeof(int64_t) };

typedef struct {
    int64_t least[NUMBERS];
    uint8_t widths[NUMBERS];
} ChunkHead;

struct ChunkWriter {
    int64_t (*rows)[NUMBERS];
    size_t count, room;
    GString *extras, *text;
    Period reach;
};

static const Period NO_REACH = {INT64_MAX, INT64_MIN};

ChunkWriter *chunk_writer_new(size_t most_runs) {
    ChunkWriter *writer = g_new(ChunkWriter, 1);
    *writer = (ChunkWriter){
        g_malloc_n(most_runs, sizeof *writer->rows), 0, most_runs, g_string_new(""), g_string_new(""), NO_REACH};
    return writer;
}

void chunk_writer_free(ChunkWriter *writer) {
    if (!writer)
        return;
    g_free(writer->rows);
    g_string_free(writer->extras, true);
    g_string_free(writer->text, true);
    g_free(writer);
}

static int64_t add_text(GString *all, const char *text) {
    if (!text)
        return 0;
    const size_t position = all->len + 1;
    g_string_append_len(all, text, (gssize)strlen(text) + 1);
    return (int64_t)position;
}

static int64_t add_extra(GString *all, const Extra *extra) {
    if (extra == &NO_EXTRA)
        return 0;
    const size_t position = all->len + 1;
    RECORD_FOR_EACH (field, EXTRAS) {
        const Cell cell = record_field(field, extra);
        uint8_t packed[PACKED_NUMBER_MAX];
        const uint8_t *end = packing_put_signed(packed, field->is_text ? cell.text != NULL : cell.integer);
        g_string_append_len(all, (const char *)packed, end - packed);
        if (field->is_text)
            add_text(all, cell.text);
    }
    return (int64_t)position;
}

static const Extra *read_extra(Packed packed, Arena *arena) {
    Extra *extra = arena_alloc(arena, sizeof *extra);
    RECORD_FOR_EACH (field, EXTRAS) {
        Cell cell = {.integer = packing_take_signed(&packed)};
        if (field->is_text)
            cell.text = cell.integer ? packing_take_bytes(&packed, strlen((const char *)packed.at) + 1) : NULL;
        record_set_field(field, extra, cell);
    }
    return extra;
}

bool chunk_writer_add(ChunkWriter *writer, const Run *run) {
    int64_t *row = writer->rows[writer->count++];
    row[OWNER] = (intptr_t)run->owner;
    row[SHAPE] = (intptr_t)run->shape;
    row[OUTCOME] = (intptr_t)run->outcome;
    row[JOB] = run->job;
    row[TASK] = run->task;
    row[SUBMIT] = run->submit;
    row[QUEUED] = run->queued - run->submit;
    row[ELIGIBLE] = run->eligible - run->submit;
    row[START] = run->start - run->submit;
    row[END] = run->end - run->submit;
    row[ELAPSED] = run->elapsed;
    row[CPU] = run->cpu_micros;
    row[MEMORY] = run->mem_used;
    row[EXTRA] = add_extra(writer->extras, run->extra);
    row[NAME] = add_text(writer->text, run->name);
    row[HOSTS] = add_text(writer->text, run->hosts);
    const Time last = run->end == UNKNOWN ? INT64_MAX : MAX(run->end, MAX(run->queued, run->start));
    writer->reach =
        (Period){MIN(writer->reach.from, run->end == UNKNOWN ? INT64_MIN : run->queued), MAX(writer->reach.to, last)};
    return writer->count == writer->room;
}

static ChunkHead head_of(const ChunkWriter *writer) {
    ChunkHead head;
    int64_t most[NUMBERS];
    for (size_t i = 0; i < NUMBERS; i++)
        head.least[i] = most[i] = writer->rows[0][i];
    for (size_t row = 1; row < writer->count; row++)
        for (size_t i = 0; i < NUMBERS; i++) {
            head.least[i] = MIN(head.least[i], writer->rows[row][i]);
            most[i] = MAX(most[i], writer->rows[row][i]);
        }
    for (size_t i = 0; i < NUMBERS; i++) {
        const uint64_t span = (uint64_t)most[i] - (uint64_t)head.least[i];
        head.widths[i] = span == 0 ? 0 : (uint8_t)((g_bit_storage(span) + 7) / 8);
    }
    return head;
}

static size_t row_bytes(const ChunkHead *head) {
    size_t size = 0;
    for (size_t i = 0; i < NUMBERS; i++)
        size += head->widths[i];
    return size;
}

RunChunk chunk_writer_take(ChunkWriter *writer, GByteArray *bytes) {
    if (writer->count == 0)
        return (RunChunk){0};
    const ChunkHead head = head_of(writer);
    const size_t first = bytes->len, size = sizeof head + writer->count * row_bytes(&head) + SLACK;
    uint8_t *at = mempcpy(g_byte_array_set_size(bytes, (guint)(first + size))->data + first, &head, sizeof head);
    for (size_t row = 0; row < writer->count; row++)
        for (size_t i = 0; i < NUMBERS; at += head.widths[i++])
            memcpy(at, &(uint64_t){(uint64_t)writer->rows[row][i] - (uint64_t)head.least[i]}, SLACK);
    memset(at, 0, SLACK);
    g_byte_array_append(bytes, (const uint8_t *)writer->extras->str, (guint)writer->extras->len);
    g_byte_array_append(bytes, (const uint8_t *)writer->text->str, (guint)writer->text->len);
    const RunChunk chunk = {(uint32_t)writer->count, (uint32_t)(size + writer->extras->len),
                            (uint32_t)writer->text->len, writer->reach};
    writer->count = 0;
    writer->reach = NO_REACH;
    g_string_truncate(writer->extras, 0);
    g_string_truncate(writer->text, 0);
    return chunk;
}

/* Where one number stands in each row. */
typedef struct {
    size_t offset;
    uint64_t mask, least;
} ChunkColumn;

static inline int64_t number_in(const uint8_t *row, const ChunkColumn *column) {
    uint64_t bytes;
    memcpy(&bytes, row + column->offset, sizeof bytes);
    return (int64_t)((bytes & column->mask) + column->least);
}

static inline const char *text_at(const uint8_t *text, int64_t position) {
    return position > 0 ? (const char *)text + position - 1 : NULL;
}

size_t run_chunk_read(RunChunk chunk, const uint8_t *bytes, const RunQuery *query, Run *runs, Arena *arena) {
    ChunkHead head;
    memcpy(&head, bytes, sizeof head);
    ChunkColumn columns[NUMBERS];
    size_t size = 0;
    for (size_t i = 0; i < NUMBERS; size += head.widths[i++]) {
        const uint64_t mask = head.widths[i] == 0 ? 0 : UINT64_MAX >> (64 - 8 * head.widths[i]);
        columns[i] = (ChunkColumn){size, mask, (uint64_t)head.least[i]};
    }
    if (query->detail == WITHOUT_TEXT)
        columns[NAME] = columns[HOSTS] = (ChunkColumn){0};
    const uint8_t *row = bytes + sizeof head, *extras = row + chunk.runs * size + SLACK;
    const uint8_t *text = bytes + chunk.number_bytes;
    Run *run = runs;
    for (uint32_t i = 0; i < chunk.runs; i++, row += size) {
        const Time submit = number_in(row, &columns[SUBMIT]);
        *run = (Run){.owner = (const Owner *)number_in(row, &columns[OWNER]),
                     .shape = (const Shape *)number_in(row, &columns[SHAPE]),
                     .outcome = (const Outcome *)number_in(row, &columns[OUTCOME]),
                     .extra = &NO_EXTRA,
                     .name = text_at(text, number_in(row, &columns[NAME])),
                     .hosts = text_at(text, number_in(row, &columns[HOSTS])),
                     .job = (uint32_t)number_in(row, &columns[JOB]),
                     .task = (int32_t)number_in(row, &columns[TASK]),
                     .submit = submit,
                     .queued = submit + number_in(row, &columns[QUEUED]),
                     .eligible = submit + number_in(row, &columns[ELIGIBLE]),
                     .start = submit + number_in(row, &columns[START]),
                     .end = submit + number_in(row, &columns[END]),
                     .elapsed = number_in(row, &columns[ELAPSED]),
                     .cpu_micros = number_in(row, &columns[CPU]),
                     .mem_used = number_in(row, &columns[MEMORY])};
        if (!run_rows_wanted(query, run))
            continue;
        const int64_t extra = number_in(row, &columns[EXTRA]);
        if (extra > 0)
            run->extra = read_extra((Packed){extras + extra - 1, text}, arena);
        run++;
    }
    return (size_t)(run - runs);
}
