/* Finds the findings on a run or of some owners again. */
#include "analyze/advice/advice.h"
#include "analyze/advice/rules.h"
#include "core/base/multimap.h"

static FindingKind symptom_kind(const Finding *finding) {
    return finding->kind == FINDING_STRANDED_CPUS ? FINDING_SPARE_MEMORY : finding->kind;
}

/* Findings that may have the same runs have the same key. */
static void *index_key(const Advice *advice, const Run *run, FindingKind kind, int64_t request) {
    const uint64_t person = advice_person(advice->context, run);
    return GSIZE_TO_POINTER((person * FINDING_COUNT + kind) * UINT64_C(0x9E3779B97F4A7C15) ^
                            (uint64_t)(request + request / MIB));
}

/* As in a Symptom. */
static int64_t family_request(const Finding *finding) {
    if (finding->is_scattered)
        return UNKNOWN;
    const bool by_cpus = finding->kind == FINDING_IDLE_SESSION || finding->kind >= FINDING_TIMEOUTS;
    return by_cpus ? waste_asked_cpus(finding->example->shape) : finding->requested;
}

void advice_make_index(Advice *advice) {
    advice->index = multimap_new(NULL, NULL);
    advice->by_owner = multimap_new(NULL, NULL);
    for (guint i = 0; i < advice->findings->len; i++) {
        Finding *finding = advice->findings->pdata[i];
        finding->rank = i;
        multimap_add(advice->index, index_key(advice, finding->example, symptom_kind(finding), family_request(finding)),
                     finding);
        multimap_add(advice->by_owner, finding->example->owner, finding);
    }
}

static bool covers(const Advice *advice, const Finding *finding, const Run *run, FindingKind kind,
                   const Symptom *symptom) {
    if (symptom_kind(finding) != kind ||
        advice_person(advice->context, finding->example) != advice_person(advice->context, run))
        return false;
    if (!finding->is_scattered &&
        (family_request(finding) != symptom->request || g_strcmp0(finding->queue, run->owner->queue) != 0 ||
         finding->app != advice_app(advice->context, run) || !finding_name_matches(finding->name, run->name)))
        return false;
    if (!finding_is_pooled(finding) || finding->suggested != UNKNOWN)
        return true;
    /* A pool leaves out the names that are cleared. */
    Family alone = family_of_run(run, ALL_TIME);
    family_show(&alone, run, symptom, run_part(run, ALL_TIME).fraction);
    return rules_is_faulty(advice->context, kind, symptom->request, &alone);
}

/* A finding on the run's name goes before one on a pool. */
static Finding *find_cover(const Advice *advice, const Run *run, FindingKind kind, const Symptom *symptom,
                           int64_t request) {
    const GPtrArray *alike = g_hash_table_lookup(advice->index, index_key(advice, run, kind, request));
    Finding *found = NULL;
    for (guint i = 0; alike && i < alike->len && (!found || finding_is_pooled(found)); i++)
        if (covers(advice, alike->pdata[i], run, kind, symptom))
            found = alike->pdata[i];
    return found;
}

static int by_rank(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left;
    const Finding *b = *(const Finding *const *)right;
    return COMPARE(a->rank, b->rank);
}

GPtrArray *advice_findings_on(const Advice *advice, const Run *run) {
    GPtrArray *found = g_ptr_array_new();
    Symptom symptoms[FINDING_COUNT];
    symptoms_of(advice->context, run, symptoms);
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        if (!symptoms[kind].applies)
            continue;
        Finding *finding = find_cover(advice, run, kind, &symptoms[kind], symptoms[kind].request);
        if (!finding)
            finding = find_cover(advice, run, kind, &symptoms[kind], UNKNOWN);
        if (finding)
            g_ptr_array_add(found, finding);
    }
    g_ptr_array_sort(found, by_rank);
    return found;
}

GPtrArray *advice_findings_of(const Advice *advice, const GPtrArray *owners) {
    GPtrArray *found = multimap_collect(advice->by_owner, owners);
    g_ptr_array_sort(found, by_rank);
    return found;
}

Request advice_request_for(const Advice *advice, const Run *run) {
    Request request = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    g_autoptr(GPtrArray) findings = advice_findings_on(advice, run);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const Change *change = &finding->change;
        if (change->tasks != UNKNOWN) {
            request.cpus = change_cpus(change);
            request.nodes = change->nodes;
        }
        const int64_t nodes = request.nodes != UNKNOWN ? request.nodes : MAX(run->shape->nodes, 1);
        if (change->mem_per_node != UNKNOWN)
            request.mem_bytes = change->mem_per_node * nodes;
        if (change->gpus_per_node != UNKNOWN)
            request.gpus = change->gpus_per_node * nodes;
    }
    return request;
}
