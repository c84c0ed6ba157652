#include "core/base/text.h"

#include "core/base/number.h"

char *text_from_bytes(Span bytes) {
    return g_utf8_make_valid(bytes.size ? bytes.at : "", (gssize)bytes.size);
}

static bool is_unprintable(gunichar c) {
    const bool breaks_or_reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || breaks_or_reorders || c == 0xfffe || c == 0xffff; /* XML has no room for those two */
}

char *text_printable(const char *text) {
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (text[plain] == '\0')
        return g_strndup(text, plain);
    g_autofree char *valid = text_from_bytes(span_of(text));
    GString *shown = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (c == '\n' || c == '\t')
            g_string_append(shown, c == '\n' ? "\\n" : "\\t");
        else if (is_unprintable(c))
            g_string_append_printf(shown, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
        else
            g_string_append_unichar(shown, c);
    }
    return g_string_free(shown, FALSE);
}

/* Leaves room for a prefix and a suffix within the 255 bytes of a file name. */
enum { FILE_NAME_MAX = 120 };

char *text_file_name(const char *name) {
    g_autofree char *valid = text_from_bytes(span_of(name));
    GString *safe = g_string_new(*name ? "" : "%");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (safe->len > FILE_NAME_MAX) {
            g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
            g_string_append_printf(safe, "~%.16s", digest);
            break;
        }
        const gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalnum(c) || c == '_' || (at != valid && (c == '-' || c == '.')))
            g_string_append_unichar(safe, c);
        else
            for (const char *byte = at; byte < g_utf8_next_char(at); byte++)
                g_string_append_printf(safe, "%%%02X", (unsigned char)*byte);
    }
    return g_string_free(safe, FALSE);
}

const char *text_place(const char *file, int64_t line) {
    g_autofree char *place = g_strdup_printf("%s:%" G_GINT64_FORMAT, file, line);
    return g_intern_string(place);
}

GStrv text_split(const char *text, const char *separators) {
    GStrv pieces = g_strsplit_set(text ? text : "", separators, -1);
    size_t kept = 0;
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            pieces[kept++] = *piece;
        else
            g_free(*piece);
    pieces[kept] = NULL;
    return pieces;
}

int text_compare_at(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int text_choice(const char *word, const char *choices) {
    Span rest = span_of(choices);
    for (int place = 0; rest.size; place++)
        if (span_is_like(span_cut(&rest, '|'), word))
            return place;
    return UNKNOWN;
}

/* The letters to add, drop, replace or swap with a neighbour to make one word the other, ignoring ASCII letter case. */
static size_t edit_distance(const char *first, const char *second) {
    g_autofree char *a = g_ascii_strdown(first, -1), *b = g_ascii_strdown(second, -1);
    const size_t height = strlen(a), width = strlen(b);
    g_autofree size_t *rows = g_new0(size_t, 3 * (width + 1));
    size_t *row = rows, *above = row + width + 1, *two_above = above + width + 1;
    for (size_t i = 0; i <= height; i++) {
        size_t *const free_row = two_above;
        two_above = above;
        above = row;
        row = free_row;
        for (size_t j = 0; j <= width; j++) {
            row[j] = i + j;
            if (i > 0 && j > 0)
                row[j] = MIN(above[j - 1] + (a[i - 1] != b[j - 1]), MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return row[width];
}

/* An option's dashes make it no easier to know. */
static size_t telling_length(const char *word) {
    return strlen(word) - strspn(word, "-");
}

const char *text_nearest(const char *word, const char *const *choices) {
    const char *nearest = NULL;
    size_t best = SIZE_MAX;
    for (; *choices; choices++) {
        /* One slip in four letters: none in a word of two, and three at most. */
        const size_t allowed = MIN((MIN(telling_length(word), telling_length(*choices)) + 1) / 4, 3);
        const bool abbreviates = telling_length(word) >= 3 && g_str_has_prefix(*choices, word);
        const size_t distance = abbreviates ? 1 : edit_distance(word, *choices);
        if (distance <= allowed && distance < best) {
            best = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

char *text_suggestion(const char *word, const char *const *choices) {
    const char *nearest = text_nearest(word, choices);
    return nearest ? g_strdup_printf("; did you mean %s?", nearest) : g_strdup("");
}

void text_append_wrapped(GString *text, const char *paragraph, const char *prefix, size_t width) {
    size_t used = 0;
    Span rest = span_of(paragraph);
    for (Span word = span_word(&rest); word.size; word = span_word(&rest)) {
        if (used && used + 1 + word.size > width) {
            g_string_append_c(text, '\n');
            used = 0;
        }
        const char *lead = used ? " " : prefix;
        g_string_append_printf(text, "%s" SPAN_FORMAT, lead, SPAN_ARGS(word));
        used += strlen(lead) + word.size;
    }
    g_string_append_c(text, '\n');
}

void text_append_count(GString *text, int64_t count) {
    g_string_append(text, number_format(count, 0, NUMBER_PLAIN).text);
}
