/* Finding LSF's phrases in an unwrapped line. */
#pragma once

#include "core/base/span.h"

/* What words_take() does with text that is not exactly `words`. */
bool words_take_loosely(Span *text, const char *words);

/* Moves *text past `words` if it begins with them. A blank in `words` stands for any number of blanks, even none,
 * because the forks and some editors drop one that falls on a cut. */
static inline bool words_take(Span *text, const char *words) {
    /* Most tries fail at the first letter. */
    if (*words && *words != ' ' && (text->size == 0 || *text->at != *words))
        return false;
    const size_t size = strlen(words);
    if (size > 0 && text->size > size && text->at[size] != ' ' && memcmp(text->at, words, size) == 0) {
        *text = span_skip(*text, size);
        return true;
    }
    return words_take_loosely(text, words);
}

/* Moves *text past the first occurrence of `words`, matched in the same way. They must not begin with a blank. */
bool words_seek(Span *text, const char *words);

static inline bool words_occur(Span text, const char *words) {
    return words_seek(&text, words);
}

/* The value in the first "LABEL <value>" of an event, given "LABEL <". It ends at the first ">" that is followed by a
 * comma, a semicolon or the end. `at` is NULL if there is none. */
Span words_labelled_value(Span text, const char *label);

/* Takes the digits and points at the start of *text; perhaps none. */
Span words_take_number(Span *text);

/* The number that follows the first occurrence of `words`, times `scale`; UNKNOWN if there is none. */
int64_t words_number_after(Span text, const char *words, int64_t scale);

/* The seconds in a row such as "5.0 min of hostA 90.0 min of hostA", under `names` such as "CPULIMIT RUNLIMIT". UNKNOWN
 * if there is no limit. */
int64_t words_run_limit(Span names, Span values);
