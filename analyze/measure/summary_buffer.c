#include "analyze/measure/summary_buffer.h"
#include "analyze/measure/summaries.h"
#include "core/base/numbering.h"

enum {
    BYTES_MAX = 22 << 20,
    HOURS_REMEMBERED = 256,
    PAGE_OWNERS = 64,
    OWNERS_MAX = 1 << 28, /* a higher number in a piece is damage */
};

/* Sums by Owner.index are a GPtrArray of these, so that a resource which few owners hold takes little room. */
typedef struct {
    Sums *of[PAGE_OWNERS];
} OwnerPage;

/* What becomes one piece for each resource. */
typedef struct {
    PieceKind kind;
    Period period;
    GPtrArray *whole;      /* of OwnerPage in `arena`, or NULL */
    GHashTable *resources; /* an interned name to another such array */
    Arena *arena;
} Stretch;

/* A day, with what was carried into it, or a month. */
typedef struct {
    Stretch own, carried;
    uint64_t last_use;
} Buffered;

struct SummaryBuffer {
    Ledger *ledger;
    ResourceSet *extras, *all;
    GHashTable *days, *months;          /* the start of each to its Buffered */
    Buffered *recent[HOURS_REMEMBERED]; /* days, by the hour of a time in them: the calendar is slow to ask */
    uint64_t uses;
    Numbering places; /* a cluster's id and an interned queue */
    GArray *place_of; /* of uint32_t, by Owner.index: its number there, from 1 */
};

static Stretch stretch_make(PieceKind kind, Period period, Arena *arena) {
    return (Stretch){kind, period, g_ptr_array_new(),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref), arena};
}

static void stretch_clear(Stretch *stretch) {
    g_ptr_array_unref(stretch->whole);
    g_hash_table_unref(stretch->resources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stretch, stretch_clear)

static void *new_zeros(Arena *arena, size_t size) {
    return memset(arena_alloc(arena, size), 0, size);
}

static Sums *stretch_sums(Stretch *stretch, const char *resource, size_t owner) {
    GPtrArray *pages = resource ? g_hash_table_lookup(stretch->resources, resource) : stretch->whole;
    if (!pages) {
        pages = g_ptr_array_new();
        g_hash_table_insert(stretch->resources, (void *)resource, pages);
    }
    const size_t number = owner / PAGE_OWNERS;
    if (number >= pages->len)
        g_ptr_array_set_size(pages, (int)number + 1);
    if (!pages->pdata[number])
        pages->pdata[number] = new_zeros(stretch->arena, sizeof(OwnerPage));
    Sums **sums = &((OwnerPage *)pages->pdata[number])->of[owner % PAGE_OWNERS];
    if (!*sums)
        *sums = new_zeros(stretch->arena, sizeof **sums);
    return *sums;
}

/* The sums lie scattered, and are fetched from memory much faster together than one at a time. */
static void fetch_sums(const Sums *sums) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < sizeof *sums; at += CACHE_LINE)
        __builtin_prefetch((const char *)sums + at);
}

static void fetch_page(const OwnerPage *page) {
    for (size_t i = 0; i < PAGE_OWNERS; i++)
        if (page->of[i])
            fetch_sums(page->of[i]);
}

/* What a day's sums are added to as they are written. */
typedef struct {
    const SummaryBuffer *buffer;
    Stretch *month; /* may be NULL */
    Stretch by_place;
} Rollup;

/* `leaders` has, by place, the first owner of the piece, from 1. No other is sure to last as long as the piece. */
static void roll_up(Rollup *rollup, size_t *leaders, const char *resource, size_t owner, const Sums *sums) {
    size_t *leader = &leaders[g_array_index(rollup->buffer->place_of, uint32_t, owner) - 1];
    if (*leader == 0)
        *leader = owner + 1;
    sums_add(stretch_sums(&rollup->by_place, resource, *leader - 1), sums);
    if (rollup->month)
        sums_add(stretch_sums(rollup->month, resource, owner), sums);
}

/* A piece is a list of an Owner.index and its Sums. `rollup` may be NULL. */
static bool write_piece(Ledger *ledger, Piece piece, const GPtrArray *pages, Rollup *rollup, GError **error) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autofree size_t *leaders = rollup ? g_new0(size_t, rollup->buffer->places.count) : NULL;
    for (size_t number = 0; number < pages->len; number++) {
        const OwnerPage *page = pages->pdata[number];
        if (!page)
            continue;
        fetch_page(page);
        uint8_t packed[PAGE_OWNERS * (PACKED_NUMBER_MAX + SUMS_PACKED_MAX)], *at = packed;
        for (size_t i = 0; i < PAGE_OWNERS; i++) {
            if (!page->of[i])
                continue;
            const size_t owner = number * PAGE_OWNERS + i;
            at = sums_pack(page->of[i], packing_put(at, owner));
            if (rollup)
                roll_up(rollup, leaders, piece.resource, owner, page->of[i]);
        }
        g_byte_array_append(bytes, packed, (guint)(at - packed));
    }
    piece.sums = (Span){(const char *)bytes->data, bytes->len};
    return bytes->len == 0 || pieces_add(ledger, &piece, error);
}

static bool write_stretch(Ledger *ledger, const Stretch *stretch, Rollup *rollup, GError **error) {
    bool written = write_piece(ledger, (Piece){stretch->kind, stretch->period}, stretch->whole, rollup, error);
    GHashTableIter iter;
    void *resource, *pages;
    for (g_hash_table_iter_init(&iter, stretch->resources);
         written && g_hash_table_iter_next(&iter, &resource, &pages);)
        written = write_piece(ledger, (Piece){stretch->kind, stretch->period, resource}, pages, rollup, error);
    return written;
}

/* Writes it by owner, and then as `by_place`. */
static bool write_day(const SummaryBuffer *buffer, const Stretch *day, PieceKind by_place, Stretch *month,
                      GError **error) {
    Rollup rollup = {buffer, month, stretch_make(by_place, day->period, day->arena)};
    const bool written = write_stretch(buffer->ledger, day, &rollup, error) &&
                         write_stretch(buffer->ledger, &rollup.by_place, NULL, error);
    stretch_clear(&rollup.by_place);
    return written;
}

static void buffered_free(void *data) {
    Buffered *buffered = data;
    stretch_clear(&buffered->own);
    stretch_clear(&buffered->carried);
    arena_free(buffered->own.arena);
    g_free(buffered);
}

SummaryBuffer *summary_buffer_new(Ledger *ledger) {
    SummaryBuffer *buffer = g_new(SummaryBuffer, 1);
    *buffer = (SummaryBuffer){ledger,
                              resource_set_of_extras(),
                              resource_set_new("*", NULL),
                              g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, buffered_free),
                              g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, buffered_free),
                              .place_of = g_array_new(false, true, sizeof(uint32_t))};
    return buffer;
}

void summary_buffer_free(SummaryBuffer *buffer) {
    if (!buffer)
        return;
    resource_set_free(buffer->extras);
    resource_set_free(buffer->all);
    g_hash_table_unref(buffer->days);
    g_hash_table_unref(buffer->months);
    numbering_clear(&buffer->places);
    g_array_unref(buffer->place_of);
    g_free(buffer);
}

static Buffered *find_buffered(SummaryBuffer *buffer, CalendarUnit unit, Time time) {
    GHashTable *table = unit == BY_DAY ? buffer->days : buffer->months;
    const Period period = calendar_period(ledger_zone(buffer->ledger), unit, time);
    Buffered *found = g_hash_table_lookup(table, &period.from);
    if (!found) {
        Arena *arena = arena_new();
        found = g_new(Buffered, 1);
        found->own = stretch_make(unit == BY_DAY ? PIECE_DAY : PIECE_MONTH, period, arena);
        found->carried = stretch_make(PIECE_CARRIED, period, arena);
        g_hash_table_insert(table, &found->own.period.from, found);
    }
    found->last_use = ++buffer->uses;
    return found;
}

static Buffered *find_day(SummaryBuffer *buffer, Time time) {
    Buffered **recent = &buffer->recent[time / HOUR % HOURS_REMEMBERED];
    if (!*recent || !period_holds((*recent)->own.period, time))
        *recent = find_buffered(buffer, BY_DAY, time);
    (*recent)->last_use = ++buffer->uses;
    return *recent;
}

/* A run in one day. */
typedef struct {
    Buffered *day;
    const Run *run;
} RunDay;

/* Adding up days must count a run once, so it is counted in the day on which it began to wait or run. On later days its
 * counts go to `carried`, which is read only for the first day of a slice. */
static void add_carried(const RunDay *of, const char *resource, Sums *part) {
    const size_t owner = of->run->owner->index;
    sums_move_counts(part, stretch_sums(&of->day->carried, resource, owner));
    sums_add(stretch_sums(&of->day->own, resource, owner), part);
}

/* A ResourceVisitor, whose data is a RunDay. */
static void add_resource(const char *resource, ResourceUse use, void *data) {
    const RunDay *of = data;
    if (of->run->start >= of->day->own.period.from) {
        sums_add_resource(stretch_sums(&of->day->own, resource, of->run->owner->index), use);
        return;
    }
    Sums part = {0};
    sums_add_resource(&part, use);
    add_carried(of, resource, &part);
}

/* The same, under a name such as "=NODE_FAIL cpu". */
static void add_resource_of_state(const char *resource, ResourceUse use, void *data) {
    const RunDay *of = data;
    g_autofree char *name = g_strconcat("=", state_name(of->run->outcome->state), " ", resource, NULL);
    if (use.allocated > 0)
        stretch_sums(&of->day->own, g_intern_string(name), of->run->owner->index)->resource.allocated += use.allocated;
}

static void add_in_day(SummaryBuffer *buffer, RunDay of) {
    const Run *run = of.run;
    const Period day = of.day->own.period;
    const bool ran = run_ran_in(run, day);
    const RunPart part = run_part(run, day);
    Sums *own = stretch_sums(&of.day->own, NULL, run->owner->index);
    if (run->queued >= day.from) {
        sums_add_presence(own, run, day);
    } else {
        Sums carried = {0};
        sums_add_presence(&carried, run, day);
        if (ran && run->start < day.from)
            sums_add_running(&carried, run, part, false);
        add_carried(&of, NULL, &carried);
    }
    if (ran && run->start >= day.from)
        sums_add_running(own, run, part, false);
    if (ran && (run->shape->gpus > 0 || run->shape->holding_count > 0))
        resource_set_each(buffer->extras, run, part, add_resource, &of);
    if (ran && summaries_keep_apart(run->outcome->state))
        resource_set_each(buffer->all, run, part, add_resource_of_state, &of);
}

static void note_place(SummaryBuffer *buffer, const Owner *owner) {
    if (owner->index >= buffer->place_of->len)
        g_array_set_size(buffer->place_of, owner->index + 1);
    uint32_t *place = &g_array_index(buffer->place_of, uint32_t, owner->index);
    if (*place > 0)
        return;
    const uint64_t key[] = {(uint64_t)owner->cluster->id, (uintptr_t)g_intern_string(owner->queue)};
    *place = numbering_find(&buffer->places, key, G_N_ELEMENTS(key)) + 1;
}

void summary_buffer_expect(SummaryBuffer *buffer, const Run *run) {
    if (run->queued == UNKNOWN)
        return;
    const Buffered *day = buffer->recent[run->queued / HOUR % HOURS_REMEMBERED];
    const size_t owner = run->owner->index, number = owner / PAGE_OWNERS;
    const OwnerPage *page = day && number < day->own.whole->len ? day->own.whole->pdata[number] : NULL;
    if (page && page->of[owner % PAGE_OWNERS])
        fetch_sums(page->of[owner % PAGE_OWNERS]);
}

void summary_buffer_add_run(SummaryBuffer *buffer, const Run *run, Period days) {
    note_place(buffer, run->owner);
    const Time last = MIN(MAX(run->end, run->start), days.to - 1);
    for (Time time = MAX(run->queued, days.from); time <= last;) {
        Buffered *day = find_day(buffer, time);
        if (run_in_period(run, day->own.period))
            add_in_day(buffer, (RunDay){day, run});
        time = day->own.period.to;
    }
}

static bool write_buffered(SummaryBuffer *buffer, Buffered *buffered, GError **error) {
    const bool is_day = buffered->own.kind == PIECE_DAY;
    Stretch *month = is_day ? &find_buffered(buffer, BY_MONTH, buffered->own.period.from)->own : NULL;
    const bool written = is_day ? write_day(buffer, &buffered->own, PIECE_DAY_BY_PLACE, month, error) &&
                                      write_day(buffer, &buffered->carried, PIECE_CARRIED_BY_PLACE, NULL, error)
                                : write_stretch(buffer->ledger, &buffered->own, NULL, error);
    memset(buffer->recent, 0, sizeof buffer->recent);
    g_hash_table_remove(is_day ? buffer->days : buffer->months, &buffered->own.period.from);
    return written;
}

/* Adds the table's bytes to *bytes, and makes *oldest the one that was used longest ago. */
static void survey(GHashTable *table, size_t *bytes, Buffered **oldest) {
    GHashTableIter iter;
    void *value;
    for (g_hash_table_iter_init(&iter, table); g_hash_table_iter_next(&iter, NULL, &value);) {
        Buffered *buffered = value;
        *bytes += arena_size(buffered->own.arena);
        if (!*oldest || buffered->last_use < (*oldest)->last_use)
            *oldest = buffered;
    }
}

static bool write_down_to(SummaryBuffer *buffer, size_t most, GError **error) {
    for (;;) {
        size_t bytes = 0;
        Buffered *oldest = NULL;
        survey(buffer->days, &bytes, &oldest);
        /* Writing a day adds to its month, so at the end the months wait for the days. */
        if (most > 0 || !oldest)
            survey(buffer->months, &bytes, &oldest);
        if (bytes <= most || !oldest)
            return true;
        if (!write_buffered(buffer, oldest, error))
            return false;
    }
}

bool summary_buffer_trim(SummaryBuffer *buffer, GError **error) {
    return write_down_to(buffer, BYTES_MAX, error);
}

bool summary_buffer_flush(SummaryBuffer *buffer, GError **error) {
    return write_down_to(buffer, 0, error);
}

typedef struct {
    Stretch *into;
    bool damaged;
} Joining;

static void join_piece(const Piece *piece, void *data) {
    Joining *joining = data;
    Packed packed = packing_open(piece->sums);
    while (packed.at < packed.end && !packed.damaged) {
        const uint64_t owner = packing_take(&packed);
        Sums sums;
        sums_unpack(&packed, &sums);
        packed.damaged |= owner >= OWNERS_MAX;
        if (!packed.damaged)
            sums_add(stretch_sums(joining->into, piece->resource, owner), &sums);
    }
    /* A piece from before a midnight moved would be counted in two stretches. */
    joining->damaged |= packed.damaged || !period_contains(joining->into->period, piece->period);
}

bool summary_buffer_join(Ledger *ledger, PieceKind kind, Period stretch, PieceKind source, GError **error) {
    g_autoptr(Arena) arena = arena_new();
    g_auto(Stretch) sum = stretch_make(kind, stretch, arena);
    Joining joining = {&sum};
    if (!pieces_each(ledger, source, stretch, true, join_piece, &joining, error))
        return false;
    if (joining.damaged)
        return pieces_add(ledger, &(Piece){PIECE_UNSUMMED, stretch}, error);
    return pieces_remove(ledger, kind, stretch, error) && write_stretch(ledger, &sum, NULL, error);
}
