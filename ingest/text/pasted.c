#include "ingest/text/pasted.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define CODE_BEGINS "\x1b["

bool pasted_has_marks(Span text) {
    return span_find(text, NO_BREAK_SPACE) || span_find(text, CODE_BEGINS);
}

/* Such as ESC [01;31m, or the ESC [K that grep adds. */
static bool take_colour_code(Span *text) {
    Span rest = *text;
    if (!span_take(&rest, CODE_BEGINS))
        return false;
    while (rest.size && (g_ascii_isdigit(*rest.at) || *rest.at == ';'))
        rest = span_skip(rest, 1);
    if (!span_take(&rest, "m") && !span_take(&rest, "K"))
        return false;
    *text = rest;
    return true;
}

size_t pasted_clean(char *text, size_t size) {
    size_t kept = 0;
    for (Span rest = {text, size}; rest.size;) {
        if (span_take(&rest, NO_BREAK_SPACE)) {
            text[kept++] = ' ';
        } else if (!take_colour_code(&rest)) {
            text[kept++] = *rest.at;
            rest = span_skip(rest, 1);
        }
    }
    return kept;
}
