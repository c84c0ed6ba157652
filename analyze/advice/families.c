#include "analyze/advice/families.h"

#include "analyze/advice/names.h"
#include "analyze/advice/rules.h"
#include "core/base/numbering.h"

/* Names come and go in a group that has more than FEW_NAMES, or one with fewer than LASTING_RUNS beside others. A name
 * with the DOMINANT part of the waste still speaks for the group. */
enum { FEW_NAMES = 3, LASTING_RUNS = 3 };
static const double DOMINANT = 0.8;

/* Of scattered waste, a family is named if PIECES like it would make a finding. */
enum { PIECES = 5, MOST_PIECES = 5 };

/* Memory is bounded thus. A group tells apart its first MOST_NAMES names, or FEW_NAMES once the lot has MOST_SCRIPTS.
 * If a lot has over MOST_GROUPS, it is read again to fill a sieve, which sums the waste of the groups with each hash,
 * and then once more through that. A group is then made only if it may be large enough for a finding, and is among the
 * SIEVED_GROUPS largest of those whose runs could count as scattered instead. */
enum { MOST_NAMES = 32, MOST_SCRIPTS = 40000, MOST_GROUPS = 30000, SIEVED_GROUPS = 10000, SIEVE_SIZE = 1 << 21 };

/* Of a script's first name, so much is kept. That is more than its glob has. */
enum { NAME_KEPT = 1024 };

/* Not 1, for what a float loses in a long sum. */
static const float FINEST_MESH = 0.5F;

typedef struct {
    const void *part;
    const char *queue, *app; /* interned */
    int64_t request;
    guint person;
    FindingKind kind;
} GroupKey;

/* The runs of a group whose names have one stem. */
typedef struct Script Script;
struct Script {
    uint64_t stem;
    Script *next;
    const char *name; /* the first run's */
    bool names_differ;
    Family sums;
};

typedef struct {
    GroupKey key;
    Script *scripts;
    int names;
    Family *unnamed; /* runs with a generic name, or with one too many; may be NULL */
    GArray *pieces;  /* of scattered waste, the FaultyFamily that are large enough to name; may be NULL */
} RunGroup;

enum { KEY_WORDS = sizeof(GroupKey) / sizeof(uint64_t) };

typedef struct {
    Numbering keys;
    GPtrArray *all; /* of RunGroup *, by those numbers */
} RunGroups;

struct FamilyScan {
    const AdviceContext *context;
    Appraiser *appraiser;
    const void *const *parts;
    bool any_measured;
    /* Of one lot: */
    Arena *arena; /* holds the groups and their scripts */
    RunGroups groups;
    RunGroups scattered; /* one for each person, part and kind */
    size_t scripts;
    enum { GROUPING, OVERFLOWED, FILLING_SIEVE, SIEVING } stage;
    float *sieve; /* in multiples of the least hours for a finding, so that kinds compare */
    float mesh;   /* what a group that can scatter must reach there */
    GArray *found;
};

typedef struct {
    uint64_t at[KEY_WORDS];
} KeyWords;

static inline KeyWords words_of(const GroupKey *key) {
    return (KeyWords){{(uintptr_t)key->part, (uintptr_t)key->queue, (uintptr_t)key->app,
                       (uint64_t)key->person << 8 | key->kind, (uint64_t)key->request}};
}

/* No address goes into it, so that every run of the program sieves alike. Kinds that can scatter have the
 * first half. */
static float *sieve_place(const FamilyScan *scan, const GroupKey *key) {
    const uint64_t words[] = {(uint64_t)key->person << 8 | key->kind, (uint64_t)key->request};
    const size_t half = rules_can_scatter(key->kind) ? 0 : SIEVE_SIZE / 2;
    return &scan->sieve[half + numbering_hash(words, G_N_ELEMENTS(words)) % (SIEVE_SIZE / 2)];
}

static void groups_empty(RunGroups *groups) {
    numbering_empty(&groups->keys);
    g_ptr_array_set_size(groups->all, 0);
}

static inline RunGroup *groups_look_up(const RunGroups *groups, const GroupKey *key) {
    const KeyWords words = words_of(key);
    const int64_t number = numbering_look_up(&groups->keys, words.at, KEY_WORDS);
    return number == UNKNOWN ? NULL : groups->all->pdata[number];
}

static RunGroup *groups_add(RunGroups *groups, const GroupKey *key, Arena *arena) {
    const KeyWords words = words_of(key);
    numbering_add(&groups->keys, words.at, KEY_WORDS);
    RunGroup *group = arena_copy(arena, &(RunGroup){*key}, sizeof *group);
    g_ptr_array_add(groups->all, group);
    return group;
}

static void clear_pieces(void *group) {
    g_array_unref(((RunGroup *)group)->pieces);
}

static void add_unnamed(const FamilyScan *scan, RunGroup *group, const Family *sums) {
    if (group->unnamed)
        family_add(group->unnamed, sums);
    else
        group->unnamed = arena_copy(scan->arena, sums, sizeof *sums);
}

static char *glob_of(const Script *script) {
    return job_name_glob(script->name, script->names_differ);
}

static void clear_family(void *family) {
    g_free(((FaultyFamily *)family)->name);
    g_free(((FaultyFamily *)family)->script);
}

/* `script` is NULL for a pool. */
static FaultyFamily family_of(const GroupKey *key, const Script *script, const Family *sums) {
    return (FaultyFamily){key->kind,
                          key->request,
                          key->app,
                          script ? script->stem : STEM_GENERIC,
                          script ? glob_of(script) : g_strdup("*"),
                          .sums = *sums};
}

static bool is_a_piece(const FamilyScan *scan, const GroupKey *key, const Family *sums) {
    Family several = *sums;
    several.wasted *= PIECES;
    return rules_is_large(scan->context, key->kind, key->request, &several);
}

/* `may_name` is false for a single run of a group that was sieved out. */
static void scatter(FamilyScan *scan, const GroupKey *of, const Script *script, const Family *sums, bool may_name) {
    if (!rules_can_scatter(of->kind) || !rules_is_faulty(scan->context, of->kind, of->request, sums))
        return;
    const GroupKey key = {of->part, .request = UNKNOWN, .person = of->person, .kind = of->kind};
    RunGroup *group = groups_look_up(&scan->scattered, &key);
    if (!group) {
        group = groups_add(&scan->scattered, &key, scan->arena);
        add_unnamed(scan, group, &(Family){0});
        group->pieces = g_array_new(false, false, sizeof(FaultyFamily));
        g_array_set_clear_func(group->pieces, clear_family);
    }
    if (!may_name || group->pieces->len == MOST_PIECES || !is_a_piece(scan, of, sums)) {
        family_add(group->unnamed, sums);
        return;
    }
    const FaultyFamily piece = family_of(of, script, sums);
    g_array_append_val(group->pieces, piece);
}

/* The name of the run in hand. */
typedef struct {
    const char *text;
    uint64_t stem;
    const char *kept; /* a copy, once a script needs one */
} RunName;

static void add_script(FamilyScan *scan, Script **place, RunName *name, const Family *sums) {
    if (!name->kept)
        name->kept = arena_span(scan->arena, (Span){name->text, strnlen(name->text, NAME_KEPT)});
    *place = arena_alloc(scan->arena, sizeof **place);
    **place = (Script){name->stem, NULL, name->kept, .sums = *sums};
    scan->scripts++;
}

static void add_by_name(FamilyScan *scan, RunGroup *group, RunName *name, const Family *sums) {
    Script **place = &group->scripts;
    while (*place && (*place)->stem != name->stem)
        place = &(*place)->next;
    Script *script = *place;
    const int most_names = scan->scripts < MOST_SCRIPTS ? MOST_NAMES : FEW_NAMES;
    if (script) {
        script->names_differ = script->names_differ || strcmp(script->name, name->text) != 0;
        family_add(&script->sums, sums);
    } else if (name->stem != STEM_GENERIC && group->names < most_names) {
        add_script(scan, place, name, sums);
        group->names++;
    } else {
        add_unnamed(scan, group, sums);
    }
}

static bool is_sieved_out(const FamilyScan *scan, const GroupKey *key) {
    return *sieve_place(scan, key) <= (rules_can_scatter(key->kind) ? scan->mesh : FINEST_MESH);
}

static void add_to_group(FamilyScan *scan, const GroupKey *key, RunName *name, const Family *sums) {
    RunGroup *group = groups_look_up(&scan->groups, key);
    if (!group && scan->stage == SIEVING && is_sieved_out(scan, key)) {
        scatter(scan, key, NULL, sums, false);
        return;
    }
    if (!group)
        group = groups_add(&scan->groups, key, scan->arena);
    if (scan->stage == GROUPING && scan->groups.all->len > MOST_GROUPS)
        scan->stage = OVERFLOWED;
    add_by_name(scan, group, name, sums);
}

static void add_run(FamilyScan *scan, const Run *run) {
    const AdviceContext *context = scan->context;
    const uint32_t owner = run->owner->index;
    Symptom symptoms[FINDING_COUNT];
    symptoms_of(context, run, symptoms);
    scan->any_measured |= run_is_measured(run) || run->mem_used > 0;
    Family plain = family_of_run(run, context->scope.period);
    plain.picked = filter_passes(context->scope.filter, run);
    const double fraction = run_part(run, context->scope.period).fraction;
    RunName name = {run->name, job_name_stem(run->name)};
    GroupKey key = {scan->parts ? scan->parts[owner] : NULL, context->queues[owner], advice_app(context, run),
                    .person = context->people[owner]};
    for (key.kind = 0; key.kind < FINDING_COUNT; key.kind++) {
        if (!symptoms[key.kind].applies)
            continue;
        key.request = symptoms[key.kind].request;
        Family sums = plain;
        family_show(&sums, run, &symptoms[key.kind], fraction);
        if (scan->stage == FILLING_SIEVE) {
            const double least = MAX(rules_least_hours(&context->limits, key.kind), 1e-3);
            *sieve_place(scan, &key) += (float)(fmax(sums.wasted, 0) / least);
            continue;
        }
        sums.stake = appraiser_stake(scan->appraiser, key.kind, run, sums.wasted);
        add_to_group(scan, &key, &name, &sums);
    }
}

static void add_runs(const Run *batch, size_t count, void *data) {
    FamilyScan *scan = data;
    const Scope *scope = &scan->context->scope;
    for (const Run *run = batch; run < batch + count && scan->stage != OVERFLOWED; run++)
        if (run_ran_in(run, scope->period) && filter_passes_owner(scope->filter, run->owner))
            add_run(scan, run);
}

static float choose_mesh(const float *sieve) {
    float mesh = FINEST_MESH;
    while (true) {
        size_t passing = 0;
        for (size_t i = 0; i < SIEVE_SIZE / 2; i++)
            passing += sieve[i] > mesh;
        if (passing <= SIEVED_GROUPS)
            return mesh;
        mesh *= 1.5F;
    }
}

static void forget_groups(FamilyScan *scan) {
    groups_empty(&scan->groups);
    groups_empty(&scan->scattered);
    arena_reset(scan->arena);
    scan->scripts = 0;
}

static bool read_lot(FamilyScan *scan, AdviceLot lot, GError **error) {
    const Period period = scan->context->scope.period;
    forget_groups(scan);
    scan->stage = GROUPING;
    if (!advice_each_run(lot, period, add_runs, scan, error))
        return false;
    if (scan->stage != OVERFLOWED)
        return true;
    g_autofree float *sieve = scan->sieve = g_new0(float, SIEVE_SIZE);
    scan->stage = FILLING_SIEVE;
    if (!advice_each_run(lot, period, add_runs, scan, error))
        return false;
    forget_groups(scan);
    scan->mesh = choose_mesh(sieve);
    scan->stage = SIEVING;
    return advice_each_run(lot, period, add_runs, scan, error);
}

static bool is_worth_a_finding(const FamilyScan *scan, const GroupKey *key, const Family *sums) {
    return rules_is_faulty(scan->context, key->kind, key->request, sums) &&
           rules_is_large(scan->context, key->kind, key->request, sums);
}

/* Keeps the family if it is worth a finding, and says whether it is. */
static bool offer(FamilyScan *scan, const GroupKey *key, const Script *script, const Family *sums, bool is_scattered) {
    if (!is_worth_a_finding(scan, key, sums))
        return false;
    if (sums->picked) {
        FaultyFamily family = family_of(key, script, sums);
        family.is_scattered = is_scattered;
        g_array_append_val(scan->found, family);
    }
    return true;
}

/* What is left over is scattered if `last_chance`. */
static void judge_by_name(FamilyScan *scan, const RunGroup *group, bool last_chance) {
    const GroupKey *key = &group->key;
    Family rest = group->unnamed ? *group->unnamed : (Family){0};
    int in_rest = group->unnamed != NULL;
    const Script *last = NULL;
    for (const Script *script = group->scripts; script; script = script->next) {
        if (offer(scan, key, script, &script->sums, false))
            continue;
        /* A name that ran once says too little to be cleared. */
        if (script->sums.runs > 1 && !rules_is_faulty(scan->context, key->kind, key->request, &script->sums))
            continue;
        family_add(&rest, &script->sums);
        in_rest++;
        last = script;
    }
    if (rest.runs > 0 && !offer(scan, key, NULL, &rest, false) && last_chance)
        scatter(scan, key, in_rest == 1 ? last : NULL, &rest, true);
}

static bool has_passing_name(const RunGroup *group) {
    for (const Script *script = group->scripts; script; script = script->next)
        if (script->sums.runs < LASTING_RUNS)
            return true;
    return false;
}

static void judge_group(FamilyScan *scan, const RunGroup *group) {
    const GroupKey *key = &group->key;
    Family sums = group->unnamed ? *group->unnamed : (Family){0};
    const Script *largest = group->scripts;
    for (const Script *script = group->scripts; script; script = script->next) {
        family_add(&sums, &script->sums);
        if (script->sums.wasted > largest->sums.wasted)
            largest = script;
    }
    if (!sums.picked || !is_worth_a_finding(scan, key, &sums)) {
        judge_by_name(scan, group, true);
        return;
    }
    const bool one_dominates = largest && largest->sums.wasted >= DOMINANT * sums.wasted;
    const bool has_several = group->names > 1 || (group->names == 1 && group->unnamed);
    const bool names_come_and_go = group->names > FEW_NAMES || (has_several && has_passing_name(group));
    const guint first = scan->found->len;
    /* Only CPUs and memory can have a number that holds for some names, or for all. */
    const bool both_ways = key->kind == FINDING_IDLE_CPUS || key->kind == FINDING_SPARE_MEMORY;
    if (largest && (both_ways || one_dominates || !names_come_and_go))
        judge_by_name(scan, group, false);
    const guint by_name = scan->found->len - first;
    if (by_name > 0 && !both_ways)
        return;
    FaultyFamily whole = family_of(key, NULL, &sums);
    whole.script = one_dominates ? glob_of(largest) : NULL;
    whole.stands_for = by_name;
    whole.names_come_and_go = names_come_and_go;
    g_array_insert_val(scan->found, first, whole);
}

/* If it all comes to a finding, the pieces are named, as they say more than their sum. */
static void judge_scattered(FamilyScan *scan, const RunGroup *group) {
    Family sums = *group->unnamed;
    for (guint i = 0; i < group->pieces->len; i++)
        family_add(&sums, &g_array_index(group->pieces, FaultyFamily, i).sums);
    if (!is_worth_a_finding(scan, &group->key, &sums))
        return;
    for (guint i = 0; i < group->pieces->len; i++) {
        FaultyFamily piece = g_array_index(group->pieces, FaultyFamily, i);
        if (!piece.sums.picked)
            continue;
        piece.name = g_strdup(piece.name);
        g_array_append_val(scan->found, piece);
    }
    offer(scan, &group->key, NULL, group->unnamed, true);
}

FamilyScan *families_new(const AdviceContext *context, Appraiser *appraiser, const void *const *parts) {
    FamilyScan *scan = g_new(FamilyScan, 1);
    *scan = (FamilyScan){context,
                         appraiser,
                         parts,
                         .arena = arena_new(),
                         .groups.all = g_ptr_array_new(),
                         .scattered.all = g_ptr_array_new_with_free_func(clear_pieces),
                         .found = g_array_new(false, false, sizeof(FaultyFamily))};
    g_array_set_clear_func(scan->found, clear_family);
    return scan;
}

void families_free(FamilyScan *scan) {
    if (!scan)
        return;
    g_ptr_array_unref(scan->groups.all);
    g_ptr_array_unref(scan->scattered.all);
    numbering_clear(&scan->groups.keys);
    numbering_clear(&scan->scattered.keys);
    arena_free(scan->arena);
    g_array_unref(scan->found);
    g_free(scan);
}

const GArray *families_find(FamilyScan *scan, AdviceLot lot, GError **error) {
    g_array_set_size(scan->found, 0);
    if (!read_lot(scan, lot, error))
        return NULL;
    for (guint i = 0; i < scan->groups.all->len; i++)
        judge_group(scan, scan->groups.all->pdata[i]);
    for (guint i = 0; i < scan->scattered.all->len; i++)
        judge_scattered(scan, scan->scattered.all->pdata[i]);
    return scan->found;
}

bool families_any_measured(const FamilyScan *scan) {
    return scan->any_measured;
}
