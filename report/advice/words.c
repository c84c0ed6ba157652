#include "report/advice/words.h"

#include "core/run/holding.h"

char *words_join(const char *const *words, size_t count) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        if (words[i])
            g_string_append(g_string_append(list, list->len ? ", " : ""), words[i]);
    return g_string_free(list, list->len == 0);
}

static bool is_counted(FindingKind kind) {
    return kind == FINDING_IDLE_CPUS || kind == FINDING_IDLE_GPUS;
}

Human finding_quantity(FindingKind kind, int64_t quantity, const Language *language) {
    if (kind == FINDING_LONG_TIME_LIMIT || kind == FINDING_TIMEOUTS)
        return human_duration(quantity, language);
    if (quantity == UNKNOWN || !is_counted(kind))
        return human_bytes(quantity);
    const char *format = kind == FINDING_IDLE_CPUS ? tr_count(language, "%s CPU", "%s CPUs", quantity)
                                                   : tr_count(language, "%s GPU", "%s GPUs", quantity);
    Human result;
    g_snprintf(result.text, sizeof result.text, format, human_count(quantity).text);
    return result;
}

Human finding_use(FindingKind kind, double use, const Language *language) {
    return isnan(use) || is_counted(kind) ? human_number(use) : finding_quantity(kind, (int64_t)use, language);
}

char *finding_money(double amount, const Settings *settings) {
    return g_strjoin(" ", human_decimal(decimal_format_estimate(amount, settings).text).text,
                     settings_text(settings, "billing.currency"), NULL);
}

char *finding_jobs_name(const char *name, const Language *language) {
    enum { CHARACTERS = 60 };
    if (!name || g_str_equal(name, "*"))
        return g_strdup(tr(language, "jobs of any name"));
    if (g_utf8_strlen(name, -1) <= CHARACTERS)
        return g_strdup(name);
    g_autofree char *start = g_utf8_substring(name, 0, CHARACTERS);
    return g_strconcat(start, "…", NULL);
}

/* What a session kept from others, such as "1 GPU, 64 GiB, the licence vcs". */
static char *session_holdings(const Shape *shape, const Language *language) {
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    if (shape->gpus > 0)
        g_ptr_array_add(items, g_strdup(finding_quantity(FINDING_IDLE_GPUS, shape->gpus, language).text));
    if (shape->cpus > 0)
        g_ptr_array_add(items, g_strdup(finding_quantity(FINDING_IDLE_CPUS, shape->cpus, language).text));
    if (shape->mem_bytes > 0 && !shape->mem_assumed)
        g_ptr_array_add(items, g_strdup_printf(tr(language, "%s of memory"), human_bytes(shape->mem_bytes).text));
    for (uint32_t i = 0; i < shape->holding_count; i++) {
        Span name = span_of(shape->holdings[i].name);
        if (span_take(&name, "license:"))
            g_ptr_array_add(items, g_strdup_printf(tr(language, "the licence %s"), name.at));
    }
    g_ptr_array_add(items, NULL);
    return g_strjoinv(tr(language, ", "), (char **)items->pdata);
}

/* A finding's figures, as its sentences take them. */
typedef struct {
    const Language *language;
    Human jobs, all_jobs, asked, mean, most, hours;
} Figures;

static char *scattered_evidence(const Finding *finding, const Figures *the) {
    const Language *language = the->language;
    if (finding->kind == FINDING_MEMORY_OVER_REQUEST)
        return g_strdup_printf(
            tr(language, "%s with various requests used %s GiB-hours more memory than they asked for."), the->jobs.text,
            the->hours.text);
    return g_strdup_printf(tr(language, "%s with various requests left %s %s idle."), the->jobs.text, the->hours.text,
                           tr(language, finding_units[finding->kind].title));
}

static char *memory_evidence(const Finding *finding, const Figures *the) {
    const Language *language = the->language;
    GString *text = g_string_new(NULL);
    g_string_printf(text, tr(language, "%s asked for %s of memory, and used %s on average and %s at most."),
                    the->jobs.text, the->asked.text, the->mean.text, the->most.text);
    if (finding->kind == FINDING_SPARE_MEMORY)
        g_string_append_printf(text, tr(language, " That left %s GiB-hours idle."), the->hours.text);
    if (finding->stranded_hours > 0)
        g_string_append_printf(
            text, tr(language, " With so much of a node's memory taken, up to %s of its CPU-hours could go to nobody."),
            human_number(finding->stranded_hours).text);
    return g_string_free(text, false);
}

static char *over_request_evidence(const Finding *finding, const Figures *the) {
    if (finding->requested == 0)
        return g_strdup_printf(tr(the->language, "%s reserved no memory and used up to %s."), the->jobs.text,
                               the->most.text);
    return g_strdup_printf(tr(the->language, "%s asked for %s of memory and used up to %s."), the->jobs.text,
                           the->asked.text, the->most.text);
}

static char *session_evidence(const Finding *finding, const Figures *the) {
    g_autofree char *held = session_holdings(finding->example->shape, the->language);
    return g_strdup_printf(
        tr(the->language, "%s stayed open for %s hours in all and did next to nothing. The longest held %s."),
        the->jobs.text, the->hours.text, held);
}

char *finding_evidence(const Finding *finding, const Language *language) {
    const FindingKind kind = finding->kind;
    Figures the = {language,
                   .all_jobs = human_count(finding->family_jobs),
                   .asked = finding_quantity(kind, finding->requested, language),
                   .mean = finding_use(kind, finding->mean_used, language),
                   .most = finding_use(kind, finding->most_used, language),
                   .hours = human_number(finding->wasted_hours)};
    g_snprintf(the.jobs.text, sizeof the.jobs.text, tr_count(language, "%s job", "%s jobs", finding->jobs),
               human_count(finding->jobs).text);
    if (finding->is_scattered && kind != FINDING_OUT_OF_MEMORY)
        return scattered_evidence(finding, &the);
    switch (kind) {
    case FINDING_IDLE_CPUS:
        return g_strdup_printf(
            tr(language, "%s asked for %s, and kept %s busy on average and %s at most. That left %s CPU-hours idle."),
            the.jobs.text, the.asked.text, the.mean.text, the.most.text, the.hours.text);
    case FINDING_IDLE_GPUS:
        return g_strdup_printf(
            tr(language, "%s asked for %s, and kept %s busy on average and %s at most. That left %s GPU-hours idle."),
            the.jobs.text, the.asked.text, the.mean.text, the.most.text, the.hours.text);
    case FINDING_SPARE_MEMORY:
    case FINDING_STRANDED_CPUS:
        return memory_evidence(finding, &the);
    case FINDING_MEMORY_OVER_REQUEST:
        return over_request_evidence(finding, &the);
    case FINDING_IDLE_SESSION:
        return session_evidence(finding, &the);
    case FINDING_OUT_OF_MEMORY:
        return g_strdup_printf(tr(language, "%s ran out of memory, after %s CPU-hours of work."), the.jobs.text,
                               the.hours.text);
    case FINDING_TIMEOUTS:
        return g_strdup_printf(tr(language, "%s of %s ran into the time limit, after %s CPU-hours of work."),
                               the.jobs.text, the.all_jobs.text, the.hours.text);
    case FINDING_LONG_TIME_LIMIT:
        return g_strdup_printf(tr(language, "%s had a time limit of %s or more, and the longest ran for %s."),
                               the.jobs.text, the.asked.text, the.most.text);
    default:
        return g_strdup_printf(tr(language, "%s of %s failed, after %s CPU-hours of work."), the.jobs.text,
                               the.all_jobs.text, the.hours.text);
    }
}
