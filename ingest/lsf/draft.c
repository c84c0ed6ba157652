#include "ingest/lsf/draft.h"

#include "ingest/lsf/memory_check.h"
#include "ingest/lsf/stretches.h"
#include "ingest/lsf/words.h"

static const char *const DRAFT_WARNING_TEXTS[DRAFT_WARNING_COUNT] = {
    [DRAFT_WARNING_BAD_RUSAGE] =
        "rusage[] cannot be read, or passes the limit of 64 resources or 32 phases, so what it reserved is unknown",
    [DRAFT_WARNING_BAD_TAIL] = "the end of the record is missing or damaged, so only the fields before it are used",
    [DRAFT_WARNING_SIZE_UNKNOWN] = "the job was resized, and its size before that is unknown; import bhist -l for it",
    [DRAFT_WARNING_CLOCK_CHANGE] = "the clocks changed during the job, but not in this time zone; check --tz",
    [DRAFT_WARNING_TIMES_DISAGREE] =
        "the times of the job's events disagree with its table of seconds, and the events are used",
};

enum { JOB_COUNTERS = 4096 };

struct Drafter {
    Sink *sink;
    HoldingRules rules;
    HostList *hosts;
    GArray *earlier_sizes;
    Rusage *rusage;
    GString *texts; /* of the run being made, each with its NUL */
    MemoryCheck memory_check;
    uint32_t runs_of_job[JOB_COUNTERS]; /* jobs share these, so each is an upper bound */
    struct {
        int64_t count, first_line;
    } warnings[DRAFT_WARNING_COUNT];
};

Draft draft_new(uint8_t grade) {
    Draft draft = {
        .run = NO_RUN, .outcome = NO_OUTCOME, .extra = NO_EXTRA, .time_limit = UNKNOWN, .mem_efficiency = UNKNOWN};
    draft.outcome.grades = (Grades){grade, grade, grade, grade, grade, grade};
    draft.outcome.flags = 0;
    draft.run.elapsed = 0;
    return draft;
}

static bool is_text(Span text) {
    for (size_t i = 0; i < text.size; i++)
        if ((signed char)text.at[i] <= 0)
            return g_utf8_validate(text.at, (gssize)text.size, NULL);
    return true;
}

/* Two names that are not valid text would be stored as one, and share one invoice. */
const char *draft_owner_fault(const DraftOwner *owner) {
    if (is_text(owner->user) && is_text(owner->project) && is_text(owner->queue))
        return NULL;
    return "the job's user, project or queue is not valid text; name the file's encoding with --encoding, such as "
           "GB18030";
}

Drafter *drafter_new(const ReadOptions *options, Sink *sink) {
    Drafter *drafter = g_new(Drafter, 1);
    *drafter =
        (Drafter){.sink = sink,
                  .rules = holding_rules(options->settings, options->cluster ? options->cluster : scheduler_name(LSF)),
                  .hosts = host_list_new(),
                  .earlier_sizes = earlier_sizes_new(),
                  .rusage = rusage_new(),
                  .texts = g_string_new(NULL)};
    return drafter;
}

void drafter_close(Drafter *drafter) {
    for (DraftWarning warning = 0; warning < DRAFT_WARNING_COUNT; warning++) {
        const int64_t count = drafter->warnings[warning].count, line = drafter->warnings[warning].first_line;
        if (count == 1)
            sink_note(drafter->sink, line, "%s", DRAFT_WARNING_TEXTS[warning]);
        else if (count > 1)
            sink_note(drafter->sink, line, "%s (the first of %" G_GINT64_FORMAT " such jobs)",
                      DRAFT_WARNING_TEXTS[warning], count);
    }
    memory_check_report(&drafter->memory_check, &drafter->rules, drafter->sink);
    host_list_free(drafter->hosts);
    g_array_unref(drafter->earlier_sizes);
    rusage_free(drafter->rusage);
    g_string_free(drafter->texts, true);
    g_free(drafter);
}

HostList *drafter_hosts(Drafter *drafter) {
    return drafter->hosts;
}

GArray *drafter_earlier_sizes(Drafter *drafter) {
    return drafter->earlier_sizes;
}

void drafter_remark(Drafter *drafter, DraftWarning warning, int64_t line) {
    if (drafter->warnings[warning].count++ == 0)
        drafter->warnings[warning].first_line = line;
}

/* As in Slurm, a job without a name is called after its program. The arguments are left out: they can hold secrets. */
static Span program_name(Span command) {
    Span name = {command.at, 0};
    for (const char *at = command.at; at < span_end(command) && (unsigned char)*at > ' ' && *at != ';' && *at != '>';
         at++) {
        if (*at == '#' || *at == '=')
            return span_of("");
        name = *at == '/' ? (Span){at + 1, 0} : span_between(name.at, at + 1);
    }
    return name;
}

/* The elements of an array share its name, which lsb.acct gives as "name[1-90]" and the text as "name[3]". */
static Span job_name(const Draft *draft) {
    Span name = draft->name;
    if (name.size == 0)
        return program_name(draft->command);
    return draft->run.task == TASK_NONE ? name : span_cut(&name, '[');
}

/* A job that has not started has a known number of hosts only if its request fixes it. */
static int64_t requested_hosts(int64_t tasks, Span request) {
    if (tasks == 1 || words_occur(request, "span[hosts=1]"))
        return 1;
    const int64_t each = words_number_after(request, "span[ptile=", 1);
    return each > 0 && tasks > 0 ? (tasks + each - 1) / each : UNKNOWN;
}

/* `shape` comes with the slots and hosts that the run was given, if any. */
static void fill_shape(Drafter *drafter, const Draft *draft, int64_t line, Shape *shape, Grades *grades) {
    const Span request = draft_request(draft);
    shape->requested_cpus = draft->outcome.tasks;
    shape->time_limit = draft->time_limit;
    if (shape->cpus == 0) {
        shape->cpus = draft->outcome.tasks;
        shape->nodes = requested_hosts(shape->cpus, request);
    }
    if (request.at && !rusage_apply(drafter->rusage, request, shape)) {
        drafter_remark(drafter, DRAFT_WARNING_BAD_RUSAGE, line);
        if (words_occur(request, "mem ="))
            shape->resources = "mem=?"; /* or a bill would take it for none */
    } else if (request.at && rusage_add_gpus(drafter->rusage, &draft->gpus, drafter->rules.gpu_scope, shape)) {
        grades->shape = draft->gpus.model.at ? GRADE_GPU_MODEL : GRADE_EVENTS;
    }
    if (draft->effective.size > 0 && shape->cpus != UNKNOWN)
        grades->shape += GRADE_EFFECTIVE;
    shape->mem_bytes = holdings_peak_memory(shape, &drafter->rules);
}

static void fill_texts(Drafter *drafter, const Draft *draft, Owner *owner, Run *run) {
    const struct {
        Span from;
        const char **to;
    } texts[] = {
#define OWNER_TEXT(member) {draft->owner.member, &owner->member},
        {job_name(draft), &run->name}, DRAFT_OWNER_TEXTS(OWNER_TEXT)};
    size_t size = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        size += texts[i].from.size + 1;
    char *free = g_string_set_size(drafter->texts, size)->str;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i].from.at) {
            *texts[i].to = free;
            free = mempcpy(free, texts[i].from.at, texts[i].from.size);
            *free++ = '\0';
        }
}

static bool emit_run(Drafter *drafter, const Draft *draft, const EarlierSize *size, int64_t line) {
    static const Cluster UNNAMED = {.scheduler = LSF};
    Owner owner = {.cluster = &UNNAMED};
    Shape shape = NO_SHAPE;
    Outcome outcome = draft->outcome;
    Run run = draft->run;
    run.owner = &owner;
    run.shape = &shape;
    run.outcome = &outcome;
    Extra extra = draft->extra;
    run.extra = &extra;
    fill_texts(drafter, draft, &owner, &run);
    run.hosts = size->hosts;
    shape.cpus = size->slots;
    shape.nodes = size->nodes;
    fill_shape(drafter, draft, line, &shape, &outcome.grades);
    if (draft->gpus.seen > 0 && draft->gpus.seen < shape.gpus) /* the others were not measured */
        extra.gpu_mean_milli = extra.gpu_busy_milli = extra.gpu_mem_used = extra.gpu_mem_size = UNKNOWN;
    outcome.state_name = state_name(outcome.state);
    /* LSF gives no memory for a job that ended before it was first sampled. */
    if (run.start == UNKNOWN || run.mem_used == 0)
        run.mem_used = UNKNOWN;
    if (run.start == UNKNOWN)
        run.cpu_micros = UNKNOWN;
    memory_check_add(&drafter->memory_check, &drafter->rules, &run, draft->mem_efficiency, line);
    /* A job that fails and is requeued without end has one submit time for all its runs. */
    sink_expect_runs_of_job(drafter->sink, ++drafter->runs_of_job[(run.job + (uint32_t)run.task) % JOB_COUNTERS]);
    return sink_run(drafter->sink, &run, line);
}

static bool emit_resized(Drafter *drafter, const Draft *draft, const EarlierSize *last, int64_t line) {
    Stretches stretches = stretches_of(draft, drafter->earlier_sizes, last);
    Draft part;
    for (const EarlierSize *size; (size = stretches_take(&stretches, &part)) != NULL;) {
        if (size->slots == UNKNOWN)
            drafter_remark(drafter, DRAFT_WARNING_SIZE_UNKNOWN, line);
        if (!emit_run(drafter, &part, size, line))
            return false;
    }
    return emit_run(drafter, &stretches.rest, last, line);
}

bool drafter_emit(Drafter *drafter, const Draft *draft, int64_t line) {
    EarlierSize last = {draft->run.end, host_list_slots(drafter->hosts), UNKNOWN};
    if (last.slots > 0)
        last.hosts = (char *)host_list_text(drafter->hosts, &last.nodes);
    if (drafter->earlier_sizes->len == 0)
        return emit_run(drafter, draft, &last, line);
    const bool ran = last.slots > 0 && draft->run.start != UNKNOWN;
    const bool wanted = ran ? emit_resized(drafter, draft, &last, line) : emit_run(drafter, draft, &last, line);
    g_array_set_size(drafter->earlier_sizes, 0);
    return wanted;
}
