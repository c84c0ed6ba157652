#include "report/story/story.h"

#include "report/advice/words.h"
#include "report/text/render.h"
#include "report/text/terminal.h"

enum { WIDTH = 100, CAUSES_SHOWN = 6, ENDINGS_SHOWN = 5, FINDINGS_SHOWN = 3 };

typedef struct {
    const StoryParts *story;
    const Settings *settings;
    const Zone *zone;
    const Language *language;
    FILE *out;
} StoryScreen;

static void write_wrapped(const StoryScreen *screen, const char *prefix, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) lines = g_string_new("");
    text_append_wrapped(lines, printable, prefix, WIDTH);
    fputs(lines->str, screen->out);
}

/* Those of `columns`, which ends with NULL, that are known of the job, each after its title. */
static void write_facts(const StoryScreen *screen, const char *const *columns) {
    const Table *job = screen->story->job;
    size_t used = 0;
    for (; *columns; columns++) {
        const Column *column = &table_columns(job)[table_column(job, *columns)];
        if (!cell_is_known(table_cell(job, 0, *columns), column))
            continue;
        g_autofree char *value = human_cell(table_cell(job, 0, *columns), column, screen->zone, screen->language);
        g_autofree char *printable = text_printable(value);
        g_autofree char *fact =
            g_strdup_printf(tr(screen->language, "%s: %s"), tr(screen->language, column->title), printable);
        const size_t width = terminal_width(fact) + strlen(", ");
        if (used > 0 && used + width > WIDTH) {
            fputs(",\n", screen->out);
            used = 0;
        }
        fprintf(screen->out, "%s%s", used > 0 ? ", " : "", fact);
        used += width;
    }
    if (used > 0)
        fputc('\n', screen->out);
}

static void write_table(const StoryScreen *screen, const Table *table) {
    fputc('\n', screen->out);
    render_page(table, 0, true, FORMAT_TABLE, screen->zone, screen->language, screen->out);
}

static void append_endings(GString *text, const Table *endings, const Language *language) {
    const size_t count = table_row_count(endings);
    const bool several = count > 1 || table_integer(endings, 0, "runs") > 1;
    for (size_t row = 0; row < MIN(count, ENDINGS_SHOWN); row++) {
        const char *state = table_text(endings, row, "state");
        const int64_t code = table_integer(endings, row, "exit_code");
        g_string_append(text, row == 0 ? "" : ", ");
        if (several)
            g_string_append_printf(text, "%s ", human_count(table_integer(endings, row, "runs")).text);
        g_string_append(text, state ? state : "-");
        if (code > 0)
            g_string_append_printf(text, tr(language, " (exit code %s)"), human_count(code).text);
    }
    g_string_append(text, count > ENDINGS_SHOWN ? ", ..." : "");
}

static void write_head(const StoryScreen *screen) {
    const Table *job = screen->story->job;
    write_facts(screen, (const char *const[]){"job_id", "name", "user", "project", "queue", "cluster", NULL});
    write_facts(screen, (const char *const[]){"submit", "start", "end", "hosts", NULL});
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, tr(screen->language, "%s: %s"), tr(screen->language, "State"), "");
    append_endings(text, screen->story->endings, screen->language);
    write_wrapped(screen, "", text->str);
    if (table_integer(job, 0, "tasks") > 1)
        fprintf(screen->out, tr(screen->language, "It has %s tasks, and the figures are their means.\n"),
                human_count(table_integer(job, 0, "tasks")).text);
    for (guint i = 0; i < table_notes(job)->len; i++)
        write_wrapped(screen, "", tr(screen->language, table_notes(job)->pdata[i]));
}

static void write_waits(const StoryScreen *screen) {
    const Table *job = screen->story->job;
    const Language *language = screen->language;
    const int64_t waited = table_integer(job, 0, "wait_seconds"), ahead = table_integer(job, 0, "jobs_ahead");
    if (waited == UNKNOWN)
        return;
    fputc('\n', screen->out);
    if (waited == 0) {
        fputs(tr(language, "It did not wait.\n"), screen->out);
        return;
    }
    fprintf(screen->out, tr(language, "It waited %s.\n"), human_duration(waited, language).text);
    if (ahead != UNKNOWN)
        fprintf(screen->out,
                tr(language, "Jobs ahead of it in its queue when it became ready: %s, with %s CPU-hours of work.\n"),
                human_count(ahead).text, human_number(table_real(job, 0, "cpu_hours_ahead")).text);
    g_autoptr(Table) longest = table_copy(screen->story->waits);
    table_sort(longest, "wait_seconds", LARGEST_FIRST);
    table_truncate(longest, CAUSES_SHOWN);
    table_sort(longest, "from", SMALLEST_FIRST);
    write_table(screen, longest);
    if (table_row_count(screen->story->waits) > CAUSES_SHOWN)
        fputs(tr(language, "These are the longest causes; --format json has all.\n"), screen->out);
}

/* A job of which nothing is billed has no amount, which is not 0 where it is unpriced or held. */
static void write_charge(const StoryScreen *screen) {
    const Table *charges = screen->story->charges;
    const Language *language = screen->language;
    if (!charges)
        return;
    const Column *status = &table_columns(charges)[table_column(charges, "status")];
    Decimal sum = 0;
    bool any_billed = false;
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < table_row_count(charges); row++) {
        const char *text = table_text(charges, row, "amount");
        g_autofree char *title = human_cell(table_cell(charges, row, "status"), status, screen->zone, language);
        Decimal amount = 0;
        if (g_str_equal(table_text(charges, row, "status"), "billed") && text &&
            decimal_parse(span_of(text), &amount)) {
            sum += amount;
            any_billed = true;
        } else if (!g_ptr_array_find_with_equal_func(others, title, g_str_equal, NULL)) {
            g_ptr_array_add(others, g_steal_pointer(&title));
        }
    }
    g_autofree char *money = finding_money(decimal_to_double(sum), screen->settings);
    g_autofree char *why = words_join((const char *const *)others->pdata, others->len);
    g_autoptr(GString) text = g_string_new("");
    if (why && !any_billed)
        g_string_printf(text, tr(language, "It is not billed (%s); `bill --job` shows why."), why);
    else
        g_string_printf(text, tr(language, "Charge: %s, before any discount, prepaid allocation and tax."), money);
    if (why && any_billed)
        g_string_append_printf(text, tr(language, " Some of its use is not billed (%s); `bill --job` shows why."), why);
    fputc('\n', screen->out);
    write_wrapped(screen, "", text->str);
}

static void write_findings(const StoryScreen *screen) {
    const GPtrArray *findings = screen->story->findings;
    if (findings->len > 0)
        fprintf(screen->out, "\n%s\n", tr(screen->language, "What to change:"));
    for (guint i = 0; i < MIN(findings->len, FINDINGS_SHOWN); i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *evidence = finding_evidence(finding, screen->language);
        g_autofree char *line = finding_change(finding, screen->settings, screen->language);
        g_auto(GStrv) hints = finding_hints(finding, screen->language);
        g_autofree char *more = g_strjoinv(" ", hints), *text = g_strjoin(" ", evidence, more, NULL);
        write_wrapped(screen, "  ", text);
        g_autofree char *printable = line ? text_printable(line) : NULL;
        if (printable)
            fprintf(screen->out, "      %s\n", printable);
    }
}

void story_write_text(const StoryParts *story, const Settings *settings, const Zone *zone, const Language *language,
                      FILE *out) {
    const StoryScreen screen = {story, settings, zone, language, out};
    write_head(&screen);
    write_waits(&screen);
    write_table(&screen, story->resources);
    write_charge(&screen);
    write_findings(&screen);
}

void story_write_json(const StoryParts *story, const Settings *settings, const Zone *zone, FILE *out) {
    g_autoptr(Table) advice = findings_table(story->findings, true, settings, NULL);
    const struct {
        const char *name;
        const Table *table;
    } members[] = {{"job", story->job},         {"waits", story->waits},     {"resources", story->resources},
                   {"endings", story->endings}, {"charges", story->charges}, {"advice", advice}};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        fprintf(out, "%s\"%s\": ", i == 0 ? "{" : ",", members[i].name);
        if (members[i].table)
            render_table(members[i].table, FORMAT_JSON, zone, out);
        else
            fputs("null\n", out);
    }
    fputs("}\n", out);
}
