/* A file or standard input, plain or compressed, read in bounded memory. A byte-order mark is dropped, and text in
 * another encoding is turned into UTF-8 when one is named. */
#pragma once

#include "core/base/fail.h"
#include "core/base/span.h"

/* The longest line, or record of several lines, that any reader takes. */
#define INPUT_RECORD_MAX ((size_t)4 << 20)
/* This many bytes after any span that an Input returns can be read, though they mean nothing. */
enum { INPUT_SLACK = 64 };

typedef struct Input Input;

/* "-" is standard input. `encoding` is NULL for UTF-8. */
Input *input_open(const char *path, const char *encoding, GError **error);
/* Reads a copy of `bytes`. `name` is for messages. */
Input *input_from_bytes(const char *name, Span bytes);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

const char *input_name(const Input *input);

/* The encoding that was named, or NULL. */
const char *input_encoding(const Input *input);
/* For text that must be unwrapped before it is decoded. Before anything else is read, the first shows how the input
 * begins without decoding it, and the second leaves all decoding to the reader. */
Span input_peek_raw(Input *input);
void input_keep_raw(Input *input);

/* The bytes not yet read: at least `size` of them unless the input ends sooner. Nothing is consumed. Valid until the
 * next input_peek() or input_line(). */
Span input_peek(Input *input, size_t size);
/* Consumes `size` bytes that input_peek() showed, which hold `lines` line ends. */
void input_skip(Input *input, size_t size, int64_t lines);

/* Lets `shorten` change the bytes that input_peek() last showed. It returns how many are left. */
void input_rewrite(Input *input, size_t (*shorten)(char *bytes, size_t size));

/* The next line, without its LF or CRLF. Valid until the next input_peek() or input_line(). Returns false at the end
 * of the input or when reading fails; input_finish() tells which. */
bool input_line(Input *input, Span *line);
/* The number of lines consumed, and so the number of the line that input_line() last gave. */
int64_t input_line_number(const Input *input);
/* Whether that line had no line end, as the last line of a file that was cut off has not. */
bool input_line_is_cut(const Input *input);

/* False, with the cause, if reading failed or a line was too long. The import calls this after every reader. */
bool input_finish(const Input *input, GError **error);

/* Makes the input end early, so that its reader returns. Any thread may call it. */
void input_abandon(Input *input);

/* How much of a file has been read, from 0 to 1; NAN for a pipe. Any thread may ask. */
double input_progress(const Input *input);
