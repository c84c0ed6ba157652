#include "report/advice/script.h"

#include "core/run/holding.h"

#define NUMBER "%" G_GINT64_FORMAT
#define SAFE_NAME G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ":._-"

/* "8G" or "1536M", rounded up. */
static void append_size(GString *line, int64_t bytes) {
    const bool whole = divide_up(bytes, MIB) % 1024 == 0;
    g_string_append_printf(line, NUMBER "%c", divide_up(bytes, whole ? GIB : MIB), whole ? 'G' : 'M');
}

static int64_t gpus_to_write(const Finding *finding) {
    return script_line_goes(finding) ? divide_up(finding->requested, MAX(finding->example->shape->nodes, 1))
                                     : finding->change.gpus_per_node;
}

/* A later --gres replaces an earlier one, so the line repeats the job's other GRES. It names no type of GPU, since the
 * record has one even where the script had none. */
static void append_gres(GString *line, const Finding *finding) {
    const Shape *shape = finding->example->shape;
    g_string_append_printf(line, " --gres=gpu:" NUMBER, gpus_to_write(finding));
    for (uint32_t i = 0; i < shape->holding_count && !script_line_goes(finding); i++) {
        const Holding *holding = &shape->holdings[i];
        Span name = span_of(holding->name);
        if (span_take(&name, "gres:") && holding->peak > 0 && !name.at[strspn(name.at, SAFE_NAME)])
            g_string_append_printf(line, ",%s:" NUMBER, name.at, divide_up(holding->peak, 1000 * MAX(shape->nodes, 1)));
    }
}

static void append_slurm(GString *line, const Finding *finding) {
    const Change *change = &finding->change;
    /* --mem is for each node, so several tasks must not be left to scatter. */
    if (change->tasks > 1 || (change->tasks == 1 && finding->example->shape->nodes > 1))
        g_string_append_printf(line, " --nodes=" NUMBER, change->nodes);
    if (change->tasks != UNKNOWN)
        g_string_append_printf(line, " --ntasks=" NUMBER " --cpus-per-task=" NUMBER, change->tasks,
                               change->cpus_per_task);
    if (change->tasks > 1)
        g_string_append_printf(line, " --ntasks-per-node=" NUMBER, divide_up(change->tasks, change->nodes));
    if (change->mem_per_node != UNKNOWN)
        append_size(g_string_append(line, " --mem="), change->mem_per_node);
    if (change->gpus_per_node != UNKNOWN)
        append_gres(line, finding);
    if (change->array_task != UNKNOWN)
        g_string_append_printf(line, " --array=" NUMBER, change->array_task);
    if (change->tell_of_failure)
        g_string_append(line, " --mail-type=FAIL");
}

/* A bare number where the settings say how the cluster reads one, which every release of LSF takes. Otherwise the unit
 * and the scope are spelt out. */
static void append_reserved_memory(GString *line, const Finding *finding, HoldingRules rules) {
    const Change *change = &finding->change;
    const Shape *shape = finding->example->shape;
    g_string_append(line, "mem=");
    if (rules.mem_unit_assumed || rules.mem_scope_assumed) {
        append_size(line, change->mem_per_node);
        g_string_append(line, "B/host");
        return;
    }
    Shape changed = *shape;
    changed.nodes = MAX(change->nodes != UNKNOWN ? change->nodes : shape->nodes, 1);
    if (change->tasks != UNKNOWN)
        changed.requested_cpus = change_cpus(change);
    const int64_t each =
        divide_up(change->mem_per_node * changed.nodes, MAX(holding_multiple(&changed, rules.mem_scope), 1));
    const int64_t thousandths = divide_up(each * 1000, rules.mem_unit);
    if (rules.mem_unit <= MIB || thousandths % 1000 == 0)
        g_string_append_printf(line, NUMBER, divide_up(each, rules.mem_unit));
    else
        g_string_append_printf(line, NUMBER ".%03d", thousandths / 1000, (int)(thousandths % 1000));
}

/* The job's licences and other named resources, which a new rusage[] would otherwise drop. Where the record cannot
 * give them back, dots make bsub refuse the line until they are filled in. */
static void append_other_reservations(GString *line, const Finding *finding) {
    const Shape *shape = finding->example->shape;
    if (script_line_has_gap(finding)) {
        g_string_append(line, ",...");
        return;
    }
    for (Span rest = span_of(shape->resources ? shape->resources : ""); rest.size > 0;) {
        Span scope = span_cut(&rest, ',');
        if (!span_take(&scope, "license:"))
            continue;
        Span duration = span_cut(&scope, '/');
        const Span amount = span_cut(&duration, '@');
        const bool decays = span_ends(duration, "~");
        g_string_append_printf(line, "," SPAN_FORMAT, SPAN_ARGS(amount));
        if (scope.size > 0 && !span_is(scope, "site"))
            g_string_append_printf(line, "/" SPAN_FORMAT, SPAN_ARGS(scope));
        if (duration.size > 0)
            g_string_append_printf(line, ":duration=%.*ss%s", (int)duration.size - decays, duration.at,
                                   decays ? ":decay=1" : "");
    }
}

static void append_lsf_memory(GString *line, const Finding *finding, HoldingRules rules) {
    const int64_t bytes = finding->change.mem_per_node;
    append_reserved_memory(g_string_append(line, " -R \"rusage["), finding, rules);
    append_other_reservations(line, finding);
    g_string_append(line, "]\"");
    /* It is the limit that ends a job, not the reservation. */
    if (finding->kind != FINDING_OUT_OF_MEMORY)
        return;
    if (rules.mem_unit_assumed) {
        append_size(g_string_append(line, " -M "), bytes);
        g_string_append_c(line, 'B');
    } else {
        g_string_append_printf(line, " -M " NUMBER, divide_up(bytes, rules.mem_unit));
    }
}

static void append_lsf(GString *line, const Finding *finding, const Settings *settings) {
    const Change *change = &finding->change;
    if (change->tasks != UNKNOWN)
        g_string_append_printf(line, " -n " NUMBER, change_cpus(change));
    if (change->tasks != UNKNOWN && change->nodes > 1)
        g_string_append_printf(line, " -R \"span[ptile=" NUMBER "]\"", change->cpus_per_task);
    else if (change->tasks != UNKNOWN && change_cpus(change) > 1)
        g_string_append(line, " -R \"span[hosts=1]\"");
    if (change->mem_per_node != UNKNOWN)
        append_lsf_memory(line, finding, holding_rules(settings, finding->example->owner->cluster->name));
    /* Not every release takes -R twice. */
    g_string_replace(line, "\" -R \"", " ", 1);
    if (change->gpus_per_node != UNKNOWN)
        g_string_append_printf(line, " -gpu \"num=" NUMBER "\"", gpus_to_write(finding));
    if (change->array_task != UNKNOWN)
        g_string_append_printf(line, " -J \"trial[" NUMBER "]\"", change->array_task);
    if (change->tell_of_failure)
        g_string_append(line, " -N");
}

char *script_line(const Finding *finding, const Settings *settings) {
    const bool on_slurm = run_traits(finding->example)->dialect == DIALECT_SBATCH;
    GString *line = g_string_new(on_slurm ? "#SBATCH" : "bsub");
    const size_t bare = line->len;
    if (on_slurm)
        append_slurm(line, finding);
    else
        append_lsf(line, finding, settings);
    return g_string_free(line, line->len == bare);
}

bool script_line_has_gap(const Finding *finding) {
    const char *resources = finding->example->shape->resources;
    if (!resources || finding->change.mem_per_node == UNKNOWN || run_traits(finding->example)->dialect != DIALECT_BSUB)
        return false;
    g_auto(GStrv) items = g_strsplit(resources, ",", -1);
    for (char **item = items; *item; item++)
        if (g_str_has_prefix(*item, "license:") && (*item)[strspn(*item, SAFE_NAME "=@~/")])
            return true;
    return false;
}

bool script_line_goes(const Finding *finding) {
    return finding->change.gpus_per_node == 0;
}
