/* Users' text, made safe to store and show. */
#pragma once

#include "core/base/span.h"

/* Marks English text for the translation catalogues; report/ translates it when it draws it. */
#define N_(text) text

/* `bytes` as valid UTF-8, with U+FFFD for what is not. The caller frees it. */
char *text_from_bytes(Span bytes);

/* Valid UTF-8 on one line: control and direction-override characters become visible escapes. The caller frees it. */
char *text_printable(const char *text);

/* One path component that stands for `name` and for no other name, whatever `name` holds. The caller frees it. */
char *text_file_name(const char *name);

/* "FILE:LINE", interned. */
const char *text_place(const char *file, int64_t line);

/* The pieces between any of the bytes `separators`, trimmed, but for empty ones. NULL has none. The caller frees them.
 */
GStrv text_split(const char *text, const char *separators);

/* For sorting an array of char *. */
int text_compare_at(const void *a, const void *b);

/* The place of `word`, in any letter case, among `choices` such as "a|b|c"; else UNKNOWN. */
int text_choice(const char *word, const char *choices);

/* The one of the NULL-terminated `choices` that `word` is probably a slip for, or NULL. */
const char *text_nearest(const char *word, const char *const *choices);
/* "; did you mean CHOICE?" or "", to end a message with. The caller frees it. */
char *text_suggestion(const char *word, const char *const *choices);

/* Appends the words of `paragraph` in lines that begin with `prefix` and hold up to `width` bytes. */
void text_append_wrapped(GString *text, const char *paragraph, const char *prefix, size_t width);

/* Appends a count that is not negative, many times faster than printf does. */
void text_append_count(GString *text, int64_t count);
