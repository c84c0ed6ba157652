#include "ingest/lsf/bhist_lines.h"

/* The first match counts. An event that is not listed changes nothing. */
static const struct {
    const char *words;
    EventKind kind;
} EVENTS[] = {
    {"Submitted", EVENT_SUBMITTED},           {"Starting", EVENT_OTHER},    {"Running with", EVENT_OTHER},
    {"Done successfully", EVENT_DONE},        {"Post job", EVENT_OTHER},    {"Exited", EVENT_EXITED},
    {"Completed", EVENT_COMPLETED},           {"Running", EVENT_RUNNING},   {"Suspended", EVENT_SUSPENDED},
    {"Unknown", EVENT_UNREACHABLE},           {"Pending", EVENT_PENDING},   {"Signal <KILL>", EVENT_KILL_ASKED},
    {"Signal <REQUEUE", EVENT_REQUEUE_ASKED}, {"Switched", EVENT_SWITCHED}, {"Parameters of", EVENT_CHANGED},

};

static EventKind event_kind(Span words) {
    if (event_is_dispatch(words))
        return EVENT_DISPATCHED;
    if (words.size == 0)
        return EVENT_OTHER;
    /* After an element's index the first letter is in lower case. */
    const char initial = g_ascii_toupper(*words.at);
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++) {
        Span rest = span_skip(words, 1);
        if (initial == EVENTS[i].words[0] && words_take(&rest, EVENTS[i].words + 1))
            return EVENTS[i].kind;
    }
    return event_is_resize(words) ? EVENT_RESIZED : EVENT_OTHER;
}

static bool read_spent(Span row, int64_t spent[static SPENT_COUNT]) {
    for (int i = 0; i < SPENT_COUNT; i++) {
        if (!parse_leading_count(&row, &spent[i]) || spent[i] >= TIME_MAX)
            return false;
        while (row.size > 0 && (*row.at == ' ' || *row.at == '\t'))
            row = span_skip(row, 1);
    }
    return row.size > 0; /* TOTAL, so the column before it is whole */
}

/* This line is never wrapped, so it has all its blanks. */
static bool take_summary_title(Span *text) {
    return *text->at == 'S' && span_take(text, "Summary of time in seconds spent in various states by") &&
           words_take(text, " ");
}

static void add_event(JobHistory *history, EventKind kind, Span words, Stamp stamp) {
    history->events[history->count++] = (Event){kind, words, stamp};
}

/* Reads a line without a timestamp. `after` lines follow it. */
static void read_figures(LongJob *job, const LongLine *line, size_t after, JobHistory *history) {
    Span text = line->text;
    Stamp stamp;
    const Event *last = history->count > 0 ? &history->events[history->count - 1] : NULL;
    if (take_summary_title(&text)) {
        if (stamp_take(&text, &stamp) && after >= 2 && read_spent(line[2].text, history->spent))
            add_event(history, EVENT_LAST_SEEN, text, stamp);
    } else if (words_take(&text, "MAX MEM: ")) {
        history->mem_efficiency = words_number_after(text, "Efficiency: ", 100);
        if (!parse_size(span_trim(span_cut(&text, ';')), KIB, &history->mem_used))
            history->mem_used = UNKNOWN;
    } else if (span_starts(text, "CPU PEAK:")) {
        const int64_t peak = words_number_after(text, ": ", 1000);
        history->cpu_peak_milli = peak > 0 ? peak : UNKNOWN;
    } else if (span_ends(text, "LIMIT")) {
        if (after >= 1 && span_find(text, "RUNLIMIT"))
            job->draft.time_limit = words_run_limit(text, line[1].text);
    } else if (last && last->kind == EVENT_CHANGED && words_occur(text, "changes to")) {
        add_event(history, EVENT_CHANGED, text, last->stamp);
    }
}

static void read_event(const LongLine *line, JobHistory *history) {
    const Span words = event_words(line->text);
    const EventKind kind = event_kind(words);
    if (kind != EVENT_OTHER)
        add_event(history, kind, words, line->stamp);
}

static bool has_ended(const JobHistory *history) {
    return history->count > 0 && history->events[history->count - 1].kind == EVENT_LAST_SEEN;
}

const char *history_read(LongJob *job, JobHistory *history) {
    const JobBlock *block = job->block;
    const size_t room = (block->count + 1) * (sizeof(Event) + sizeof(Reading) + sizeof(Time));
    if (job->scratch->len < room)
        g_array_set_size(job->scratch, (guint)room);
    *history = (JobHistory){.events = (Event *)(void *)job->scratch->data,
                            .mem_used = UNKNOWN,
                            .mem_efficiency = UNKNOWN,
                            .cpu_peak_milli = UNKNOWN};
    history->readings = (Reading *)(void *)(history->events + block->count);
    history->times = (Time *)(void *)(history->readings + block->count);

    for (size_t i = 0; i < block->count; i++) {
        const LongLine *line = &block->lines[i];
        if (line->stamped && has_ended(history))
            return "two jobs' events stand under one header";
        if (line->stamped)
            read_event(line, history);
        else
            read_figures(job, line, block->count - i - 1, history);
    }
    if (!has_ended(history))
        return "the job lacks its closing table of seconds; the file may be cut off";
    if (history->events[0].kind != EVENT_SUBMITTED)
        return "the job lacks its 'Submitted' line; run bhist with -n 0, so that it reads the older event logs";
    for (size_t i = history->count; i-- > 0;) {
        history->readings[i] = long_job_place(job, history->events[i].stamp);
        if (history->readings[i].first == UNKNOWN)
            return "a date of the job does not exist";
    }
    return NULL;
}
