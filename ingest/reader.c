#include "ingest/reader.h"

enum { HEAD_SIZE = 64 << 10 };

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

const Reader *reader_detect(Input *input, const ReadOptions *options, GError **error) {
    const Reader *reader = input_encoding(input) ? first_match(input_peek_raw(input), true, options) : NULL;
    if (reader) {
        input_keep_raw(input);
        return reader;
    }
    const Span head = input_peek(input, HEAD_SIZE);
    if (!input_finish(input, error))
        return NULL;
    const char *cure = span_trim(head).size == 0 ? "the file is empty" : NULL;
    if (!cure && span_find(span_trim(head), "\r") && !span_find(head, "\n"))
        cure = "its lines end in a carriage return alone; use `tr '\\r' '\\n' < FILE | jobledger import -`";
    for (size_t i = 0; i < G_N_ELEMENTS(unreadable); i++)
        cure = span_starts(head, unreadable[i].magic) ? unreadable[i].cure : cure;
    reader = cure ? NULL : first_match(head, false, options);
    if (reader && reader->read)
        return reader;
    if (reader)
        cure = reader->refusal;
    fail_at(error, input_name(input), 1, "%s",
            cure ? cure
                 : "not a format that jobledger knows. If it is a sacct export without a header, name its columns "
                   "with --fields; `jobledger help import` lists the formats");
    return NULL;
}
