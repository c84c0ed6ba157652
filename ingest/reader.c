#include "ingest/reader.h"
#include "ingest/site/survey.h"
#include "ingest/text/pasted.h"

enum { HEAD_SIZE = 64 << 10, PASTED_MAX = 16 << 20 };

/* What people hand over by mistake, known by its first bytes. */
static const struct {
    const char *magic, *cure;
} unreadable[] = {
    {"\xff\xfe", "this is UTF-16 text; save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`"},
    {"\xfe\xff", "this is UTF-16 text; save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`"},
    {"PK\x03\x04", "this is a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "this is a workbook; save the sheet as CSV"},
    {"SQLite format 3", "this is a database; name a ledger with --db"},
};

static const Reader *first_match(Span head, bool decodes, const ReadOptions *options) {
    head.size = MIN(head.size, HEAD_SIZE);
    /* With --fields, the last takes whatever no other reader knows. */
    const Reader *const *const lists[] = {certain_sacct_readers, lsf_job_readers, queue_readers,
                                          sacct_readers,         site_readers,    headerless_sacct_readers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const Reader *const *reader = lists[i]; *reader; reader++)
            if ((!decodes || (*reader)->decodes) && (*reader)->detect(head, options))
                return *reader;
    return NULL;
}

static bool is_among(const Reader *reader, const Reader *const *list) {
    while (*list && *list != reader)
        list++;
    return *list != NULL;
}

/* The reader of a listing that was pasted, which is then cleaned; else NULL. In an export of jobs, or in text that is
 * wrapped by bytes, the same marks are data. */
static const Reader *match_pasted(Input *input, Span head, const ReadOptions *options) {
    head.size = MIN(head.size, HEAD_SIZE);
    if (!pasted_has_marks(head))
        return NULL;
    g_autofree char *clean = g_memdup2(head.at, head.size);
    const Reader *reader = first_match((Span){clean, pasted_clean(clean, head.size)}, false, options);
    if ((!is_among(reader, queue_readers) && !is_among(reader, site_readers)) || reader->decodes)
        return NULL;
    input_peek(input, PASTED_MAX);
    input_rewrite(input, pasted_clean);
    return reader;
}

/* What to do about a file that no reader can take, or NULL. */
static const char *cure_for(Span head, const ReadOptions *options) {
    for (size_t i = 0; i < G_N_ELEMENTS(unreadable); i++)
        if (span_starts(head, unreadable[i].magic))
            return unreadable[i].cure;
    if (span_trim(head).size == 0)
        return "the file is empty";
    /* A sheet may end its lines so, as Excel for Mac saves it. */
    if (span_find(span_trim(head), "\r") && !span_find(head, "\n") &&
        first_match(head, false, options) != &share_sheet_reader)
        return "its lines end in a carriage return alone; use `tr '\\r' '\\n' < FILE | jobledger import -`";
    return NULL;
}

const Reader *reader_detect(Input *input, const ReadOptions *options, GError **error) {
    const Reader *reader = input_encoding(input) ? first_match(input_peek_raw(input), true, options) : NULL;
    if (reader) {
        input_keep_raw(input);
        return reader;
    }
    const Span head = input_peek(input, HEAD_SIZE);
    if (!input_finish(input, error))
        return NULL;
    const char *cure = cure_for(head, options);
    if (!cure) {
        reader = match_pasted(input, head, options);
        if (!reader)
            reader = first_match(head, false, options);
        if (reader && reader->read)
            return reader;
        cure = reader ? reader->refusal
                      : "not a format that jobledger knows. If it is a sacct export without a header, name its columns "
                        "with --fields; `jobledger help import` lists the formats";
    }
    fail_at(error, input_name(input), 1, "%s", cure);
    return NULL;
}

bool reader_read_file(const char *path, const char *encoding, const ReadOptions *options, BatchConsumer *consume,
                      void *data, GError **error) {
    g_autoptr(Input) input = input_open(path, encoding, error);
    const Reader *reader = input ? reader_detect(input, options, error) : NULL;
    if (!reader)
        return false;
    Sink *sink = sink_new(consume, data);
    const bool read = reader->read(input, options, sink, error);
    sink_close(sink);
    return read && input_finish(input, error);
}
