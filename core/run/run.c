#include "core/run/run.h"

#include "core/base/text.h"
#include "core/run/records.h"

const Shape NO_SHAPE = {SHAPE_FIELDS(FIELD_UNKNOWN)};
const Outcome NO_OUTCOME = {OUTCOME_FIELDS(FIELD_UNKNOWN)};
const Extra NO_EXTRA = {EXTRA_FIELDS(FIELD_UNKNOWN)};
const Run NO_RUN = {.shape = &NO_SHAPE,
                    .outcome = &NO_OUTCOME,
                    .extra = &NO_EXTRA,
                    .task = TASK_NONE,
                    .submit = UNKNOWN,
                    .queued = UNKNOWN,
                    .eligible = UNKNOWN,
                    .start = UNKNOWN,
                    .end = UNKNOWN,
                    .cpu_micros = UNKNOWN,
                    .mem_used = UNKNOWN};

const Extra *extra_copy(const Extra *extra, Arena *arena) {
    if (extra == &NO_EXTRA || memcmp(extra, &NO_EXTRA, sizeof *extra) == 0)
        return &NO_EXTRA;
    Extra *copy = arena_copy(arena, extra, sizeof *extra);
    RECORD_FOR_EACH (field, EXTRAS) {
        if (field->is_text)
            record_set_field(field, copy, (Cell){.text = arena_text(arena, record_field(field, extra).text)});
    }
    return copy;
}

static const char *const state_names[STATE_COUNT] = {
    [STATE_PENDING] = "PENDING",     [STATE_RUNNING] = "RUNNING",   [STATE_SUSPENDED] = "SUSPENDED",
    [STATE_COMPLETED] = "COMPLETED", [STATE_FAILED] = "FAILED",     [STATE_CANCELLED] = "CANCELLED",
    [STATE_TIMEOUT] = "TIMEOUT",     [STATE_DEADLINE] = "DEADLINE", [STATE_OUT_OF_MEMORY] = "OUT_OF_MEMORY",
    [STATE_NODE_FAIL] = "NODE_FAIL", [STATE_REQUEUED] = "REQUEUED", [STATE_BOOT_FAIL] = "BOOT_FAIL",
    [STATE_PREEMPTED] = "PREEMPTED", [STATE_RESIZING] = "RESIZING", [STATE_REVOKED] = "REVOKED",
};

const char *state_name(State state) {
    return state_names[state];
}

State state_from_name(Span name) {
    if (span_is(name, "COMPLETED")) /* most are */
        return STATE_COMPLETED;
    for (State state = STATE_PENDING; name.size && state < STATE_COUNT; state++)
        if ((name.at[0] & ~0x20) == state_names[state][0] && span_is_like(name, state_names[state]))
            return state;
    return STATE_OTHER;
}

bool run_gpu_use_is_known(const Run *run) {
    if (run->shape->gpus <= 0 || run->extra->gpu_busy_milli == UNKNOWN)
        return false;
    /* A slice of a GPU (MIG), such as 1g.10gb, always reports no use. */
    const char *slice = run->extra->gpu_busy_milli == 0 && run->shape->resources ? run->shape->resources : "";
    return !g_pattern_match_simple("*gpu:*g.*gb*", slice);
}

bool run_failed(const Run *run) {
    const State state = run->outcome->state;
    return state == STATE_FAILED || state == STATE_TIMEOUT || state == STATE_OUT_OF_MEMORY ||
           state == STATE_NODE_FAIL || state == STATE_BOOT_FAIL;
}

bool run_was_killed(const Run *run) {
    const State state = run->outcome->state;
    return state != STATE_COMPLETED && state != STATE_FAILED && !run_is_open(run);
}

void run_append_id(const Run *run, GString *text) {
    const SchedulerTraits *traits = run_traits(run);
    text_append_count(text, run->job);
    if (run->task == TASK_RANGE) {
        g_string_append_printf(text, "%s%s]", traits->range_opens, run->extra->range);
    } else if (run->task <= TASK_COMPONENT_0) {
        text_append_count(g_string_append_c(text, '+'), TASK_COMPONENT_0 - run->task);
    } else if (run->task != TASK_NONE) {
        text_append_count(g_string_append(text, traits->task_opens), run->task);
        g_string_append(text, traits->task_closes);
    }
}

bool run_parse_id(Span text, uint32_t *job, int32_t *task, Span *range) {
    int64_t number = 0;
    if (!parse_leading_count(&text, &number) || number > UINT32_MAX)
        return false;
    *job = (uint32_t)number;
    *task = TASK_NONE;
    *range = (Span){NULL, 0};
    if (text.size == 0)
        return true;
    const bool component = span_take(&text, "+"), slurm_task = !component && span_take(&text, "_");
    const bool bracketed = !component && span_ends(text, "]") && span_take(&text, "[");
    text.size -= bracketed;
    if (!(bracketed && slurm_task) && parse_count(text, &number)) {
        *task = (int32_t)(component ? TASK_COMPONENT_0 - number : number);
        return (component || slurm_task || bracketed) && number <= INT32_MAX + TASK_COMPONENT_0;
    }
    *task = TASK_RANGE;
    *range = text;
    return bracketed && tasks_count(text) != UNKNOWN;
}
