#include "ingest/lsf/memory_check.h"

static HoldingRules candidate(int unit, int scope) {
    return (HoldingRules){.mem_unit = KIB << 10 * unit, .mem_scope = (HoldingScope)scope};
}

/* The printed peak is cut to as little as two digits or one megabyte, and the percentage to two decimals. */
static bool agrees(const HoldingRules *rules, const Run *run, int64_t printed) {
    const double reserved = (double)holdings_peak_memory(run->shape, rules), used = (double)run->mem_used;
    const double slack = MAX(used / 10, (double)MIB);
    return reserved * (double)(printed + 1) / 10000 >= used - slack &&
           reserved * (double)(printed - 1) / 10000 <= used + slack;
}

void memory_check_add(MemoryCheck *check, const HoldingRules *rules, const Run *run, int64_t printed, int64_t line) {
    if (printed <= 0 || run->mem_used == UNKNOWN || run->shape->mem_bytes == UNKNOWN)
        return;
    check->jobs++;
    if (!agrees(rules, run, printed) && check->contradicting++ == 0)
        check->line = line;
    /* The other readings are tried only once there is a doubt, and on enough jobs to settle it. */
    if (check->contradicting == 0 || check->compared == 10000)
        return;
    check->compared++;
    for (int unit = 0; unit < MEMORY_UNITS; unit++)
        for (int scope = 0; scope < MEMORY_SCOPES; scope++) {
            const HoldingRules other = candidate(unit, scope);
            check->agreeing[unit][scope] += agrees(&other, run, printed);
        }
}

void memory_check_report(const MemoryCheck *check, const HoldingRules *rules, Sink *sink) {
    if (check->contradicting == 0)
        return;
    int present = 0;
    while (candidate(present, PER_JOB).mem_unit != rules->mem_unit)
        present++;
    int best_unit = present, best_scope = (int)rules->mem_scope;
    for (int unit = 0; unit < MEMORY_UNITS; unit++)
        for (int step = 0; step < MEMORY_SCOPES; step++) {
            const int scope = ((int)rules->mem_scope + step) % MEMORY_SCOPES; /* the present scope wins a tie */
            if (check->agreeing[unit][scope] > check->agreeing[best_unit][best_scope]) {
                best_unit = unit;
                best_scope = scope;
            }
        }
    g_autofree char *cure = best_unit == present && best_scope == (int)rules->mem_scope
                                ? g_strdup("no other unit or scope agrees better")
                                : g_strdup_printf("the settings lsf_mem_unit = %s and lsf_mem_scope = %s would agree",
                                                  holding_unit_name(candidate(best_unit, best_scope).mem_unit),
                                                  holding_scope_name((HoldingScope)best_scope));
    sink_note(sink, check->line,
              "LSF's own MEM Efficiency contradicts rusage[mem=] being %s per %s in %" G_GINT64_FORMAT
              " of %" G_GINT64_FORMAT " jobs; %s",
              holding_unit_name(rules->mem_unit), holding_scope_name(rules->mem_scope), check->contradicting,
              check->jobs, cure);
}
