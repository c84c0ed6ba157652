#include "report/text/notes.h"

#include "core/base/parse.h"

/* A format with fewer letters of its own, such as "%s: %s", would fit almost any note. */
enum { TELLING_LETTERS = 12 };

/* Returns the text up to the next conversion, and moves *format past that. *place is the N of "%N$s", 0 for a
 * conversion without one, or UNKNOWN if the format ends first. */
static char *take_literal(Span *format, int64_t *place) {
    GString *literal = g_string_new("");
    *place = UNKNOWN;
    while (format->size > 0 && *place == UNKNOWN) {
        if (span_take(format, "%%")) {
            g_string_append_c(literal, '%');
        } else if (span_take(format, "%")) {
            if (!parse_leading_count(format, place) || !span_take(format, "$"))
                *place = 0;
            *format = span_skip(*format, MIN(strcspn(format->at, "sdufg") + 1, format->size));
        } else {
            g_string_append_c(literal, *format->at);
            *format = span_skip(*format, 1);
        }
    }
    return g_string_free(literal, false);
}

/* The arguments with which `format` gives `note`, or NULL. *letters is how much of the note is the format's own. */
static GPtrArray *find_arguments(const char *format, const char *note, size_t *letters) {
    if (strncmp(format, note, strcspn(format, "%")) != 0)
        return NULL;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    Span pattern = span_of(format), rest = span_of(note);
    int64_t place = UNKNOWN;
    g_autofree char *opening = take_literal(&pattern, &place);
    if (!span_take(&rest, opening))
        return NULL;
    *letters = strlen(opening);
    while (place != UNKNOWN) {
        g_autofree char *literal = take_literal(&pattern, &place);
        const char *found = NULL;
        if (place != UNKNOWN)
            found = strstr(rest.at, literal);
        else if (span_ends(rest, literal))
            found = span_end(rest) - strlen(literal);
        if (!found)
            return NULL;
        g_ptr_array_add(arguments, span_dup(span_between(rest.at, found)));
        rest = span_of(found + strlen(literal));
        *letters += strlen(literal);
    }
    return rest.size == 0 ? g_steal_pointer(&arguments) : NULL;
}

static bool are_all_messages(const GPtrArray *arguments, const Language *language) {
    for (guint i = 0; i < arguments->len; i++)
        if (tr(language, arguments->pdata[i]) == arguments->pdata[i])
            return false;
    return true;
}

/* Such as an amount and its currency. */
static bool is_one_figure(const GPtrArray *arguments) {
    return arguments->len == 1 && !strpbrk(arguments->pdata[0], "abcdefghijklmnopqrstuvwxyz");
}

static char *fill_in(const char *format, const GPtrArray *arguments, const Language *language) {
    /* Elsewhere an argument can be somebody's name, which stays as it is even if it is also a word of ours. */
    const bool translates = are_all_messages(arguments, language);
    GString *text = g_string_new("");
    int64_t next = 0;
    for (Span rest = span_of(format); rest.size > 0;) {
        int64_t place = UNKNOWN;
        g_autofree char *literal = take_literal(&rest, &place);
        g_string_append(text, literal);
        if (place == 0)
            place = ++next;
        if (place == UNKNOWN || place > arguments->len)
            continue;
        const char *argument = arguments->pdata[place - 1];
        const bool is_phrase = strchr(argument, ' ') != NULL;
        g_string_append(text, is_phrase || (translates && arguments->len > 1) ? tr(language, argument) : argument);
    }
    return g_string_free(text, false);
}

char *note_translate(const char *note, const Language *language) {
    g_autoptr(GList) formats = language_messages(language);
    g_autoptr(GPtrArray) best_arguments = NULL;
    const char *best = NULL;
    size_t most_letters = 0;
    for (const GList *format = formats; format; format = format->next) {
        size_t letters = 0;
        g_autoptr(GPtrArray) arguments = find_arguments(format->data, note, &letters);
        if (!arguments || letters <= most_letters)
            continue;
        if (letters < TELLING_LETTERS && !is_one_figure(arguments) && !are_all_messages(arguments, language))
            continue;
        g_clear_pointer(&best_arguments, g_ptr_array_unref);
        best_arguments = g_steal_pointer(&arguments);
        best = format->data;
        most_letters = letters;
    }
    return best ? fill_in(tr(language, best), best_arguments, language) : g_strdup(note);
}
