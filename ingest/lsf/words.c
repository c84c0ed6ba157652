#include "ingest/lsf/words.h"

#include "core/base/parse.h"
#include "core/base/units.h"

bool words_take_loosely(Span *text, const char *words) {
    const char *at = text->at, *end = span_end(*text);
    for (; *words; words++) {
        if (*words == ' ') {
            while (at < end && *at == ' ')
                at++;
        } else if (at == end || *at++ != *words) {
            return false;
        }
    }
    *text = span_between(at, end);
    return true;
}

bool words_seek(Span *text, const char *words) {
    for (Span rest = *text; rest.size > 0; rest = span_skip(rest, 1)) {
        const char *first = memchr(rest.at, words[0], rest.size);
        if (!first)
            break;
        rest = span_between(first, span_end(rest));
        if (words[1] > ' ' && (rest.size < 2 || rest.at[1] != words[1]))
            continue;
        if (words_take_loosely(&rest, words)) {
            *text = rest;
            return true;
        }
    }
    return false;
}

Span words_labelled_value(Span text, const char *label) {
    if (!words_seek(&text, label))
        return (Span){0};
    const char *end = span_end(text);
    for (const char *at = text.at; (at = memchr(at, '>', (size_t)(end - at))) != NULL; at++)
        if (at + 1 == end || at[1] == ',' || at[1] == ';')
            return span_between(text.at, at);
    return (Span){0};
}

Span words_take_number(Span *text) {
    size_t size = 0;
    while (size < text->size && (g_ascii_isdigit(text->at[size]) || text->at[size] == '.'))
        size++;
    const Span number = {text->at, size};
    *text = span_skip(*text, size);
    return number;
}

int64_t words_number_after(Span text, const char *words, int64_t scale) {
    if (!words_seek(&text, words))
        return UNKNOWN;
    Span number = words_take_number(&text);
    number.size -= span_ends(number, "."); /* a sentence's full stop */
    int64_t value = 0;
    return parse_scaled(number, scale, &value) ? value : UNKNOWN;
}

/* Only the limits of time are in minutes. */
int64_t words_run_limit(Span names, Span values) {
    int earlier = 0;
    for (Span name; (name = span_word(&names)).size > 0 && !span_is(name, "RUNLIMIT");)
        earlier += span_is(name, "CPULIMIT");
    int64_t seconds = UNKNOWN;
    for (Span number = span_word(&values), unit; (unit = span_word(&values)).size > 0; number = unit)
        if (span_is(unit, "min") && earlier-- == 0)
            return parse_scaled(number, MINUTE, &seconds) && seconds > 0 ? seconds : UNKNOWN;
    return UNKNOWN;
}
