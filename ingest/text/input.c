#include "ingest/text/input.h"

#include "ingest/text/unpacker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough to stay in the processor's cache while it is parsed. */
enum { READ_SIZE = 256 << 10, UTF8_PER_BYTE = 3 };

struct Input {
    char *name, *encoding;
    Unpacker *file; /* NULL when there is no more to read */
    GIConv decoder; /* NULL for UTF-8 */
    GByteArray *undecoded;
    char *buffer;
    size_t capacity, from, to; /* buffer[from..to) has been read and not consumed */
    int64_t line;
    bool begun, cut;
    GError *failure;
    int64_t file_size; /* 0 for a pipe */
    atomic_llong file_read;
    atomic_bool abandoned;
};

static void reserve(Input *input, size_t more) {
    if (input->from)
        memmove(input->buffer, input->buffer + input->from, input->to - input->from);
    input->to -= input->from;
    input->from = 0;
    if (input->to + more + INPUT_SLACK > input->capacity) {
        input->capacity = 2 * input->to + more + INPUT_SLACK;
        input->buffer = g_realloc(input->buffer, input->capacity);
    }
}

static void stop_reading(Input *input) {
    g_clear_pointer(&input->file, unpacker_free);
}

static size_t read_bytes(Input *input, void *into) {
    g_autoptr(GError) cause = NULL;
    const size_t count = atomic_load(&input->abandoned) ? 0 : unpacker_read(input->file, into, READ_SIZE, &cause);
    atomic_store(&input->file_read, unpacker_offset(input->file));
    if (cause && !input->failure)
        fail_at(&input->failure, input->name, input->line + 1, "cannot read it: %s", cause->message);
    if (count == 0 || cause)
        stop_reading(input);
    return count;
}

static void read_undecoded(Input *input) {
    const guint kept = input->undecoded->len;
    g_byte_array_set_size(input->undecoded, kept + READ_SIZE);
    g_byte_array_set_size(input->undecoded, kept + (guint)read_bytes(input, input->undecoded->data + kept));
}

static void decode(Input *input) {
    const size_t total = input->undecoded->len;
    reserve(input, total * UTF8_PER_BYTE);
    char *raw = (char *)input->undecoded->data, *out = input->buffer + input->to;
    size_t left = total, room = input->capacity - INPUT_SLACK - input->to;
    const bool stuck = g_iconv(input->decoder, &raw, &left, &out, &room) == (size_t)-1;
    input->to = (size_t)(out - input->buffer);
    if (stuck && (errno == EILSEQ || !input->file) && !input->failure) {
        int64_t line = input->line + 1;
        for (size_t i = input->from; i < input->to; i++)
            line += input->buffer[i] == '\n';
        fail_at(&input->failure, input->name, line, "this is not text in the encoding that --encoding names");
        stop_reading(input);
    }
    g_byte_array_remove_range(input->undecoded, 0, (guint)(input->file ? total - left : total));
}

static void drop_byte_order_mark(Input *input) {
    if (!input->begun && span_starts((Span){input->buffer, input->to}, "\xef\xbb\xbf"))
        input->from = 3;
    input->begun = true;
}

Span input_peek(Input *input, size_t size) {
    while ((input->file || (input->undecoded && input->undecoded->len)) && input->to - input->from < size) {
        if (input->decoder) {
            if (input->begun && input->file)
                read_undecoded(input);
            decode(input);
        } else {
            reserve(input, READ_SIZE);
            input->to += read_bytes(input, input->buffer + input->to);
        }
        memset(input->buffer + input->to, 0, INPUT_SLACK);
        drop_byte_order_mark(input);
    }
    return (Span){input->buffer + input->from, input->to - input->from};
}

Span input_peek_raw(Input *input) {
    return input->decoder ? (Span){(const char *)input->undecoded->data, input->undecoded->len} : input_peek(input, 1);
}

void input_keep_raw(Input *input) {
    if (!input->decoder)
        return;
    reserve(input, input->undecoded->len);
    memcpy(input->buffer, input->undecoded->data, input->undecoded->len);
    input->to = input->undecoded->len;
    memset(input->buffer + input->to, 0, INPUT_SLACK);
    g_clear_pointer(&input->decoder, g_iconv_close);
    g_clear_pointer(&input->undecoded, g_byte_array_unref);
}

const char *input_encoding(const Input *input) {
    return input->encoding;
}

void input_skip(Input *input, size_t size, int64_t lines) {
    input->from += size;
    input->line += lines;
}

void input_rewrite(Input *input, size_t (*shorten)(char *bytes, size_t size)) {
    input->to = input->from + shorten(input->buffer + input->from, input->to - input->from);
    memset(input->buffer + input->to, 0, INPUT_SLACK);
}

static Input *input_new(const char *name, size_t size) {
    Input *input = g_new0(Input, 1);
    input->name = g_strdup(name);
    input->capacity = size + INPUT_SLACK;
    input->buffer = g_malloc0(input->capacity);
    return input;
}

Input *input_open(const char *path, const char *encoding, GError **error) {
    const bool standard = strcmp(path, "-") == 0;
    g_autoptr(Input) input = input_new(standard ? "standard input" : path, 0);
    if (encoding) {
        GIConv decoder = g_iconv_open("UTF-8", encoding);
        if (decoder == (GIConv)-1) {
            fail_usage(error, "unknown encoding \"%s\"; try GB18030 or BIG5", encoding);
            return NULL;
        }
        input->decoder = decoder;
        input->encoding = g_strdup(encoding);
        input->undecoded = g_byte_array_new();
    }
    const int fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    input->file_size = S_ISREG(status.st_mode) ? status.st_size : 0;
    input->file = unpacker_new(fd);
    if (encoding)
        read_undecoded(input);
    return g_steal_pointer(&input);
}

Input *input_from_bytes(const char *name, Span bytes) {
    Input *input = input_new(name, bytes.size);
    if (bytes.size)
        memcpy(input->buffer, bytes.at, bytes.size);
    input->to = bytes.size;
    drop_byte_order_mark(input);
    return input;
}

void input_free(Input *input) {
    if (!input)
        return;
    stop_reading(input);
    g_clear_pointer(&input->decoder, g_iconv_close);
    g_clear_pointer(&input->undecoded, g_byte_array_unref);
    g_clear_error(&input->failure);
    g_free(input->buffer);
    g_free(input->name);
    g_free(input->encoding);
    g_free(input);
}

const char *input_name(const Input *input) {
    return input->name;
}

bool input_line(Input *input, Span *line) {
    Span rest = input_peek(input, 1);
    const char *end = NULL;
    while (!(end = memchr(rest.at, '\n', rest.size)) && input->file && rest.size <= INPUT_RECORD_MAX)
        rest = input_peek(input, rest.size + 1);
    *line = end ? span_between(rest.at, end) : rest;
    if (line->size > INPUT_RECORD_MAX && !input->failure)
        fail_at(&input->failure, input->name, input->line + 1, "the line is longer than the limit of %zu MiB",
                INPUT_RECORD_MAX >> 20);
    if (rest.size == 0 || input->failure)
        return false;
    input->cut = !end;
    input_skip(input, line->size + (end != NULL), 1);
    line->size -= span_ends(*line, "\r");
    return true;
}

int64_t input_line_number(const Input *input) {
    return input->line;
}

bool input_line_is_cut(const Input *input) {
    return input->cut;
}

bool input_finish(const Input *input, GError **error) {
    if (input->failure)
        g_propagate_error(error, g_error_copy(input->failure));
    return !input->failure;
}

void input_abandon(Input *input) {
    atomic_store(&input->abandoned, true);
}

double input_progress(const Input *input) {
    return input->file_size ? (double)atomic_load(&input->file_read) / (double)input->file_size : NAN;
}
