#include "report/mail/template.h"

#include "core/base/text.h"

typedef enum { DO_LINE, DO_IF, DO_EACH, DO_ELSE, DO_END } Action;

typedef struct {
    Action action;
    LineKind kind;
    GPtrArray *cells; /* of a line: what template_split() gives for each */
    char *name;       /* of an if or each */
    guint skip;       /* of an if, each or else: the position of the else or end that follows it */
    int64_t line;
} TemplateStep;

struct Template {
    GArray *steps;
};

enum { DEPTH_MAX = 16 };

typedef struct {
    const Vocabulary *vocabulary;
    GArray *steps;
    guint open[DEPTH_MAX]; /* positions in `steps` */
    size_t depth;
    GString *names; /* the placeholders that may be used here */
    size_t names_size[DEPTH_MAX];
} Parser;

static bool check_name(const char *name, const char *names, GError **error) {
    g_auto(GStrv) known = g_strsplit(names, " ", -1);
    if (g_strv_contains((const char *const *)known, name))
        return true;
    g_autofree char *suggestion = text_suggestion(name, (const char *const *)known);
    return fail(error, "there is no placeholder {{%s}} here%s", name, suggestion);
}

GStrv template_split(const char *text, const char *names, GError **error) {
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    for (const char *open; (open = strstr(text, "{{"));) {
        const char *close = strstr(open, "}}");
        if (!close) {
            fail(error, "{{ is not closed");
            return NULL;
        }
        char *name = span_dup(span_trim(span_between(open + 2, close)));
        g_ptr_array_add(pieces, span_dup(span_between(text, open)));
        g_ptr_array_add(pieces, name);
        if (!check_name(name, names, error))
            return NULL;
        text = close + 2;
    }
    g_ptr_array_add(pieces, g_strdup(text));
    g_ptr_array_add(pieces, NULL);
    return (GStrv)g_ptr_array_steal(pieces, NULL);
}

static LineKind take_kind(Span *line) {
    static const char *const MARKS[] = {
        [LINE_SUBJECT] = "Subject:", [LINE_HEADING] = "# ", [LINE_SUBHEADING] = "## ", [LINE_BULLET] = "- ",
        [LINE_CODE] = "    ",        [LINE_SMALL] = "> ",   [LINE_ROW] = "|"};
    if (span_trim(*line).size == 0)
        return LINE_BLANK;
    for (LineKind kind = 0; kind < G_N_ELEMENTS(MARKS); kind++)
        if (MARKS[kind] && span_take(line, MARKS[kind]))
            return kind;
    return LINE_TEXT;
}

static bool parse_line(const Parser *parser, TemplateStep *step, Span line, GError **error) {
    step->kind = take_kind(&line);
    step->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (Span rest = span_trim(line); rest.size > 0 || step->cells->len == 0;) {
        g_autofree char *cell = span_dup(span_trim(span_cut(&rest, step->kind == LINE_ROW ? '|' : '\n')));
        GStrv pieces = template_split(cell, parser->names->str, error);
        if (!pieces)
            return false;
        g_ptr_array_add(step->cells, pieces);
    }
    return true;
}

static bool open_block(Parser *parser, TemplateStep *step, Span name, GError **error) {
    step->name = span_dup(span_trim(name));
    if (parser->depth == DEPTH_MAX)
        return fail(error, "more than %d blocks are open", DEPTH_MAX);
    const Vocabulary *list = parser->vocabulary + 1;
    while (list->names && strcmp(list->list, step->name) != 0)
        list++;
    if (step->action == DO_EACH && !list->names)
        return fail(error, "there is no list '%s'", step->name);
    if (!list->names && !check_name(step->name, parser->names->str, error))
        return false;
    parser->names_size[parser->depth] = parser->names->len;
    parser->open[parser->depth++] = parser->steps->len - 1;
    if (step->action == DO_EACH)
        g_string_append_printf(parser->names, " %s", list->names);
    return true;
}

static bool close_block(Parser *parser, const TemplateStep *step, GError **error) {
    TemplateStep *opening =
        parser->depth ? &g_array_index(parser->steps, TemplateStep, parser->open[parser->depth - 1]) : NULL;
    if (!opening || (step->action == DO_ELSE && opening->action != DO_IF))
        return fail(error, step->action == DO_ELSE ? "{{else}} has no {{if}}" : "{{end}} has no {{if}} or {{each}}");
    opening->skip = parser->steps->len - 1;
    if (step->action == DO_ELSE)
        parser->open[parser->depth - 1] = opening->skip;
    else
        g_string_truncate(parser->names, parser->names_size[--parser->depth]);
    return true;
}

/* Leaves in *line the name after {{if or {{each. */
static Action take_action(Span *line) {
    Span inside = span_trim(*line);
    if (!span_ends(inside, "}}") || !span_take(&inside, "{{"))
        return DO_LINE;
    *line = span_trim((Span){inside.at, inside.size - 2});
    if (span_take(line, "if "))
        return DO_IF;
    if (span_take(line, "each "))
        return DO_EACH;
    if (span_is(*line, "else"))
        return DO_ELSE;
    return span_is(*line, "end") ? DO_END : DO_LINE;
}

static bool parse_step(Parser *parser, TemplateStep *step, Span line, GError **error) {
    Span name = line;
    step->action = take_action(&name);
    if (step->action == DO_LINE)
        return parse_line(parser, step, line, error);
    if (step->action == DO_IF || step->action == DO_EACH)
        return open_block(parser, step, name, error);
    return close_block(parser, step, error);
}

static void step_clear(void *data) {
    TemplateStep *step = data;
    g_free(step->name);
    if (step->cells)
        g_ptr_array_unref(step->cells);
}

static bool parse_steps(Parser *parser, const char *file, Span rest, GError **error) {
    bool has_subject = false;
    span_take(&rest, "\xEF\xBB\xBF");
    for (int64_t number = 1; rest.size > 0; number++) {
        const Span line = span_cut(&rest, '\n');
        if (span_starts(line, "//"))
            continue;
        g_array_set_size(parser->steps, parser->steps->len + 1);
        TemplateStep *step = &g_array_index(parser->steps, TemplateStep, parser->steps->len - 1);
        step->line = number;
        if (!parse_step(parser, step, line, error)) {
            g_prefix_error(error, "%s:%" G_GINT64_FORMAT ": ", file, number);
            return false;
        }
        has_subject |= step->kind == LINE_SUBJECT;
    }
    if (parser->depth > 0)
        return fail_at(error, file, g_array_index(parser->steps, TemplateStep, parser->open[parser->depth - 1]).line,
                       "this block has no {{end}}");
    return has_subject || fail_at(error, file, 1, "there is no line that begins \"Subject:\"");
}

Template *template_parse(const char *file, const char *source, const Vocabulary *vocabulary, GError **error) {
    g_autoptr(Template) template = g_new(Template, 1);
    template->steps = g_array_new(false, true, sizeof(TemplateStep));
    g_array_set_clear_func(template->steps, step_clear);
    g_autoptr(GString) names = g_string_new(vocabulary->names);
    Parser parser = {.vocabulary = vocabulary, .steps = template->steps, .names = names};
    return parse_steps(&parser, file, span_of(source), error) ? g_steal_pointer(&template) : NULL;
}

void template_free(Template *template) {
    if (!template)
        return;
    g_array_unref(template->steps);
    g_free(template);
}

static void fill_line(const TemplateStep *step, const Fields *fields, Body *body) {
    GStrv cells = g_new0(char *, step->cells->len + 1);
    for (guint i = 0; i < step->cells->len; i++) {
        char **pieces = step->cells->pdata[i];
        GString *cell = g_string_new(NULL);
        for (size_t n = 0; pieces[n]; n++)
            g_string_append(cell, n % 2 ? fields_text(fields, pieces[n]) : pieces[n]);
        cells[i] = g_string_free(cell, false);
    }
    body_add(body, step->kind, cells);
}

static void fill(const GArray *steps, guint from, guint to, const Fields *fields, Body *body) {
    for (guint at = from; at < to; at++) {
        const TemplateStep *step = &g_array_index(steps, TemplateStep, at);
        const GPtrArray *items = step->name ? fields_list(fields, step->name) : NULL;
        switch (step->action) {
        case DO_LINE:
            fill_line(step, fields, body);
            break;
        case DO_IF:
            if (!items && !*fields_text(fields, step->name))
                at = step->skip;
            break;
        case DO_EACH:
            for (guint i = 0; items && i < items->len; i++)
                fill(steps, at + 1, step->skip, items->pdata[i], body);
            at = step->skip;
            break;
        case DO_ELSE: /* reached only from the lines of its {{if}} */
            at = step->skip;
            break;
        case DO_END:
            break;
        }
    }
}

Body *template_fill(const Template *template, const Fields *fields) {
    Body *body = body_new();
    fill(template->steps, 0, template->steps->len, fields, body);
    body_break(body);
    return body;
}
