#include "report/document/pdf/wrap.h"

#define ELLIPSIS "…"
#define SLACK 1e-6 /* text that was measured to fit must still fit after rounding */

/* The rules of Unicode's line breaking (UAX #14) that matter for English and Chinese. */
static bool may_break_between(gunichar before, gunichar after) {
    switch (g_unichar_break_type(after)) {
    case G_UNICODE_BREAK_SPACE:
    case G_UNICODE_BREAK_CLOSE_PUNCTUATION:
    case G_UNICODE_BREAK_CLOSE_PARANTHESIS:
    case G_UNICODE_BREAK_EXCLAMATION:
    case G_UNICODE_BREAK_INFIX_SEPARATOR:
    case G_UNICODE_BREAK_NON_STARTER:
    case G_UNICODE_BREAK_POSTFIX:
        return before == ' ' && after != ' ';
    default:
        break;
    }
    if (g_unichar_break_type(before) == G_UNICODE_BREAK_OPEN_PUNCTUATION || before == 0x201C || after == 0x201D)
        return false;
    return before == ' ' || g_unichar_iswide(before) || g_unichar_iswide(after);
}

/* The end of the first line: the last break that fits, else the last character that does, and at least one. */
static const char *line_end(const Font *font, const char *text, double ems, bool *cut_word) {
    const char *last_break = NULL, *at = text;
    double width = 0;
    for (gunichar before = 0; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (at > text && may_break_between(before, character))
            last_break = at;
        width += font_width(font, span_between(at, g_utf8_next_char(at)));
        if (at > text && character != ' ' && width > ems + SLACK)
            break;
        before = character;
    }
    *cut_word = *at && !last_break;
    return *at && last_break ? last_break : at;
}

static char *with_ellipsis(const Font *font, const char *text, double ems) {
    const char *end = text;
    for (double room = ems - font_width(font, span_of(ELLIPSIS)); *end; end = g_utf8_next_char(end))
        if ((room -= font_width(font, span_between(end, g_utf8_next_char(end)))) < 0)
            break;
    return g_strdup_printf("%.*s" ELLIPSIS, (int)(end - text), text);
}

GPtrArray *wrap_lines(const Font *font, const char *text, double ems, size_t max_lines) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    Span rest = span_of(text);
    do {
        g_autofree char *raw = span_dup(span_cut(&rest, '\n')), *drawable = font_drawable(font, raw);
        const char *at = drawable;
        do {
            bool cut_word;
            const char *end = line_end(font, at, ems, &cut_word);
            if (lines->len + 1 == max_lines && (*end || rest.size)) {
                g_ptr_array_add(lines, with_ellipsis(font, at, ems));
                return lines;
            }
            g_ptr_array_add(lines, g_strchomp(span_dup(span_between(at, end))));
            at = end;
        } while (*at);
    } while (rest.size);
    return lines;
}

static bool fits(const Font *font, const char *text, double ems, size_t max_lines) {
    bool cut_word = false;
    for (size_t line = 0; *text && !cut_word && line < max_lines; line++)
        text = line_end(font, text, ems, &cut_word);
    return !*text && !cut_word;
}

double wrap_narrowest(const Font *font, const char *text, size_t max_lines) {
    g_autofree char *drawable = font_drawable(font, text);
    double wide = font_width(font, span_of(drawable)), narrow = wide / (double)max_lines / 2;
    while (max_lines > 1 && wide - narrow > 0.1) {
        const double middle = (narrow + wide) / 2;
        if (fits(font, drawable, middle, max_lines))
            wide = middle;
        else
            narrow = middle;
    }
    return wide;
}
