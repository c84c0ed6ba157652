#include "core/base/text.h"
#include "ingest/text/listing.h"
#include "ingest/text/pasted.h"
#include "ingest/text/sheet_private.h"

#include <csv.h>

#define NOTE_HEADINGS "note|notes|comment|comments|remark|remarks|备注|備註"

/* Where a column of the file goes: a position in the layout, or one of these. */
enum { TO_NOWHERE = -1, TO_UNNAMED = -2, TO_UNKNOWN = -3 };

/* The next line, ended by LF, CRLF or the lone CR of Excel for Mac. */
static Span take_line(Span *rest) {
    size_t size = 0;
    while (size < rest->size && rest->at[size] != '\n' && rest->at[size] != '\r')
        size++;
    const Span line = {rest->at, size};
    *rest = span_skip(*rest, size);
    span_take(rest, "\r");
    span_take(rest, "\n");
    return line;
}

/* Also the fence around a list that was copied from a chat or a wiki. */
static bool is_comment(Span text) {
    if (span_starts(text, "```"))
        return true;
    return span_take(&text, "#") && (text.size == 0 || strchr(" \t#,;|", *text.at));
}

static bool is_blank(const char *at) {
    return g_unichar_isspace(g_utf8_get_char(at));
}

/* Also drops the full-width spaces that pasted text brings, and composes the accents of a Mac. */
static char *trimmed(Span bytes) {
    g_autofree char *text = text_from_bytes(bytes);
    const char *from = text, *to = text + strlen(text);
    while (from < to && is_blank(from))
        from = g_utf8_next_char(from);
    while (from < to && is_blank(g_utf8_prev_char(to)))
        to = g_utf8_prev_char(to);
    return g_utf8_normalize(from, to - from, G_NORMALIZE_NFC);
}

typedef struct {
    GPtrArray *cells;
    bool ended;
} SheetRecord;

static void on_cell(void *bytes, size_t size, void *data) {
    const SheetRecord *record = data;
    if (record->cells->len <= SHEET_COLUMNS_MAX)
        g_ptr_array_add(record->cells, trimmed((Span){bytes, size}));
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data) {
    ((SheetRecord *)data)->ended = true;
}

/* The cells of the row that begins *rest, counting its lines in *line. NULL if its quotes do not pair up. */
static GPtrArray *take_row(Span *rest, char separator, int64_t *line) {
    SheetRecord record = {g_ptr_array_new_with_free_func(g_free), false};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 4096);
    bool ok = true;
    for (bool first = true; ok && !record.ended && (first || rest->size); first = false) {
        const Span text = take_line(rest);
        ++*line;
        if (!first || !is_comment(text))
            ok = csv_parse(&parser, text.at, text.size, on_cell, on_row_end, &record) == text.size;
        ok = ok && csv_parse(&parser, "\n", 1, on_cell, on_row_end, &record) == 1;
    }
    csv_free(&parser);
    if (!ok || !record.ended)
        g_clear_pointer(&record.cells, g_ptr_array_unref);
    return record.cells;
}

/* Only letters and digits, in lower case, and the bars between names. */
static char *heading_key(const char *heading) {
    GString *key = g_string_new(NULL);
    for (const char *at = heading; *at; at = g_utf8_next_char(at))
        if (*at == '|' || g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(key, g_unichar_tolower(g_utf8_get_char(at)));
    return g_string_free(key, false);
}

static bool is_among(const char *key, const char *names) {
    g_autofree char *keys = heading_key(names);
    return text_choice(key, keys) != UNKNOWN;
}

static int place_of(const char *heading, const SheetLayout *layout) {
    if (!*heading)
        return TO_UNNAMED;
    g_autofree char *key = heading_key(heading);
    for (size_t i = 0; i < layout->count; i++)
        if (is_among(key, layout->columns[i].names))
            return (int)i;
    return is_among(key, NOTE_HEADINGS) ? TO_NOWHERE : TO_UNKNOWN;
}

static Span column_name(const SheetLayout *layout, size_t column) {
    Span names = span_of(layout->columns[column].names);
    return span_cut(&names, '|');
}

typedef struct {
    Span text;
    int64_t line;
    char separator;
    int known, cells;
    int missing; /* a column that it should have and has not, or UNKNOWN */
} SheetHeader;

static SheetHeader try_header(Span text, int64_t line, char separator, const SheetLayout *layout) {
    SheetHeader header = {text, line, separator, 0, 0, UNKNOWN};
    g_autoptr(GPtrArray) cells = take_row(&text, separator, &line);
    g_autofree bool *present = g_new0(bool, layout->count);
    for (; cells && header.cells < (int)cells->len; header.cells++) {
        const int place = place_of(cells->pdata[header.cells], layout);
        if (place >= 0) {
            present[place] = true;
            header.known++;
        }
    }
    for (size_t i = layout->count; i-- > 0;)
        if (!present[i] && layout->columns[i].flags & (SHEET_REQUIRED | SHEET_HEADING))
            header.missing = (int)i;
    return header;
}

static bool is_whole(SheetHeader header) {
    return header.known > 0 && header.missing == UNKNOWN;
}

/* The first line that is a whole header, else the one that comes nearest. Moves *rest past it. */
static SheetHeader find_header(Span *rest, const SheetLayout *layout) {
    SheetHeader best = try_header(span_of(""), 1, ',', layout);
    for (int64_t line = 1; rest->size && line <= SHEET_TITLE_LINES_MAX && !is_whole(best); line++) {
        const Span text = take_line(rest);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            const SheetHeader header = try_header(text, line, *separator, layout);
            const bool more = header.known > best.known ||
                              (header.known == best.known && best.line == line && header.cells > best.cells);
            if (is_whole(header) != is_whole(best) ? is_whole(header) : more)
                best = header;
        }
    }
    return best;
}

bool sheet_detect(Span head, const SheetLayout *layout) {
    return is_whole(find_header(&head, layout));
}

static bool fail_heading(const Sheet *sheet, int64_t line, const char *problem, Span heading, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < sheet->layout->count; i++)
        g_string_append_printf(names, "%s" SPAN_FORMAT, i ? ", " : "", SPAN_ARGS(column_name(sheet->layout, i)));
    return fail_at(error, sheet->file, line, "%s \"" SPAN_FORMAT "\"; the columns are %s and note", problem,
                   SPAN_ARGS(heading), names->str);
}

static bool place_headings(Sheet *sheet, int64_t line, const GPtrArray *headings, int *places, GError **error) {
    if (headings->len > SHEET_COLUMNS_MAX)
        return fail_at(error, sheet->file, line, "a list may have at most %d columns", SHEET_COLUMNS_MAX);
    for (size_t i = 0; i < headings->len; i++) {
        const Span heading = span_of(headings->pdata[i]);
        places[i] = place_of(heading.at, sheet->layout);
        if (places[i] == TO_UNKNOWN && !sheet->layout->others_allowed)
            return fail_heading(sheet, line, "unknown column", heading, error);
        if (places[i] >= 0 && sheet->present[places[i]])
            return fail_heading(sheet, line, "two columns mean the same as", heading, error);
        if (places[i] >= 0)
            sheet->present[places[i]] = true;
    }
    return true;
}

static bool holds_data(const GPtrArray *cells, const GPtrArray *headings) {
    bool empty = true, repeats = true;
    for (size_t i = 0; i < cells->len; i++) {
        empty = empty && !*(const char *)cells->pdata[i];
        repeats = repeats && g_ascii_strcasecmp(cells->pdata[i], i < headings->len ? headings->pdata[i] : "") == 0;
    }
    return !empty && !(repeats && cells->len >= headings->len) && !is_comment(span_of(cells->pdata[0]));
}

/* The place of the word, if the row has nothing but a word such as "Total" and numbers after it; else UNKNOWN. */
static int sum_word_in(const GPtrArray *cells) {
    guint word = 0;
    while (!*(const char *)cells->pdata[word])
        word++;
    if (!listing_names_a_sum(span_of(cells->pdata[word])) && !g_str_equal(cells->pdata[word], "total"))
        return UNKNOWN;
    for (guint i = word + 1; i < cells->len; i++)
        if (*(const char *)cells->pdata[i] && !sheet_is_number(cells->pdata[i]))
            return UNKNOWN;
    return (int)word;
}

/* A project may be called Total, so such a row is passed over only if its numbers are the sums of those above. */
static bool check_sum_row(const Sheet *sheet, int64_t line, const GPtrArray *cells, const int *places, GError **error) {
    const int word = sum_word_in(cells);
    for (guint i = (guint)word + 1; i < cells->len; i++)
        if (*(const char *)cells->pdata[i] && places[i] >= 0 &&
            !sheet_adds_up_to(sheet, (size_t)places[i], cells->pdata[i]))
            return fail_at(error, sheet->file, line,
                           "\"%s\" seems to head a row of sums, but %s is not the sum of the rows above. Delete the "
                           "row; or if that is a name, write something under a heading \"note\"",
                           (const char *)cells->pdata[word], (const char *)cells->pdata[i]);
    return true;
}

static bool add_row(Sheet *sheet, int64_t line, GPtrArray *cells, const int *places, GError **error) {
    const size_t row = sheet->lines->len, count = sheet->layout->count;
    g_array_append_val(sheet->lines, line);
    g_ptr_array_set_size(sheet->cells, (int)((row + 1) * count));
    if (*(const char *)cells->pdata[0] == '#')
        return sheet_fail(sheet, row, error, "\"%s\" may be data or a comment; drop the #, or put a space after it",
                          (const char *)cells->pdata[0]);
    for (size_t i = 0; i < cells->len; i++) {
        const char *text = cells->pdata[i];
        if (*text && places[i] == TO_UNNAMED)
            return sheet_fail(sheet, row, error,
                              "\"%s\" stands under no heading; a cell that holds the separator needs quotes", text);
        if (*text && places[i] >= 0)
            sheet->cells->pdata[row * count + (size_t)places[i]] = g_steal_pointer(&cells->pdata[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (sheet->layout->columns[i].flags & SHEET_REQUIRED && !sheet_text(sheet, row, i))
            return sheet_fail(sheet, row, error, "this row has no " SPAN_FORMAT,
                              SPAN_ARGS(column_name(sheet->layout, i)));
    return true;
}

static bool read_rows(Sheet *sheet, Span rest, GError **error) {
    SheetHeader header = find_header(&rest, sheet->layout);
    if (!is_whole(header))
        return fail_heading(sheet, header.line, "found no header with the column",
                            column_name(sheet->layout, (size_t)MAX(header.missing, 0)), error);
    sheet->separator = header.separator;
    int64_t line = header.line - 1;
    g_autoptr(GPtrArray) headings = take_row(&header.text, header.separator, &line);
    int places[SHEET_COLUMNS_MAX + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        places[i] = TO_UNNAMED;
    if (!place_headings(sheet, line, headings, places, error))
        return false;
    while (rest.size) {
        const int64_t first = line + 1;
        g_autoptr(GPtrArray) cells = take_row(&rest, header.separator, &line);
        if (!cells)
            return fail_at(error, sheet->file, first,
                           "a quote in this row is not closed; put the whole cell in quotes and double those inside");
        if (!holds_data(cells, headings))
            continue;
        const bool is_sum = sum_word_in(cells) != UNKNOWN;
        if (is_sum ? !check_sum_row(sheet, first, cells, places, error) : !add_row(sheet, first, cells, places, error))
            return false;
    }
    sheet->mark = sheet_find_mark(sheet);
    sheet->date_order = sheet_find_date_order(sheet);
    return true;
}

static bool read_text(Input *input, GString *text, GError **error) {
    for (Span line; input_line(input, &line);) {
        if (text->len + line.size > SHEET_BYTES_MAX)
            return fail_at(error, input_name(input), input_line_number(input), "a list may hold at most %zu MiB",
                           SHEET_BYTES_MAX >> 20);
        if (line.size && !g_utf8_validate_len(line.at, line.size, NULL))
            return fail_at(error, input_name(input), input_line_number(input),
                           "this is not UTF-8 text; save it as \"CSV UTF-8\", or name its encoding with --encoding");
        g_string_append_c(g_string_append_len(text, line.at, (gssize)line.size), '\n');
    }
    g_string_truncate(text, pasted_clean(text->str, text->len));
    return input_finish(input, error);
}

static Sheet *sheet_new(const char *file, const SheetLayout *layout) {
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){.layout = layout,
                     .file = g_strdup(file),
                     .present = g_new0(bool, layout->count),
                     .cells = g_ptr_array_new_with_free_func(g_free),
                     .lines = g_array_new(false, false, sizeof(int64_t))};
    return sheet;
}

Sheet *sheet_read(Input *input, const SheetLayout *layout, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Sheet) sheet = sheet_new(input_name(input), layout);
    if (!read_text(input, text, error) || !read_rows(sheet, (Span){text->str, text->len}, error))
        return NULL;
    return g_steal_pointer(&sheet);
}

Sheet *sheet_open(const char *path, const char *encoding, const SheetLayout *layout, GError **error) {
    if (!path)
        return sheet_new(NULL, layout);
    g_autoptr(Input) input = input_open(path, encoding, error);
    return input ? sheet_read(input, layout, error) : NULL;
}

void sheet_free(Sheet *sheet) {
    if (!sheet)
        return;
    g_free(sheet->file);
    g_free(sheet->present);
    g_ptr_array_unref(sheet->cells);
    g_array_unref(sheet->lines);
    g_free(sheet);
}

size_t sheet_row_count(const Sheet *sheet) {
    return sheet->lines->len;
}

bool sheet_has(const Sheet *sheet, size_t column) {
    return sheet->present[column];
}

int64_t sheet_line(const Sheet *sheet, size_t row) {
    return g_array_index(sheet->lines, int64_t, row);
}

const char *sheet_place(const Sheet *sheet, size_t row) {
    return text_place(sheet->file, sheet_line(sheet, row));
}

const char *sheet_name(const Sheet *sheet, size_t row, size_t column) {
    return g_intern_string(sheet_text(sheet, row, column));
}

const char *sheet_text(const Sheet *sheet, size_t row, size_t column) {
    return sheet->cells->pdata[row * sheet->layout->count + column];
}

bool sheet_fail(const Sheet *sheet, size_t row, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(error, sheet->file, sheet_line(sheet, row), "%s", message);
}

bool sheet_fail_cell(const Sheet *sheet, size_t row, size_t column, const char *problem, GError **error) {
    return sheet_fail(sheet, row, error, SPAN_FORMAT " \"%s\" %s", SPAN_ARGS(column_name(sheet->layout, column)),
                      sheet_text(sheet, row, column), problem);
}

SheetLayout *sheet_layout_extend(const SheetLayout *layout, char *const *names) {
    const size_t count = layout->count + g_strv_length((char **)names);
    SheetLayout *extended = g_malloc(sizeof *extended + count * sizeof(SheetColumn));
    SheetColumn *columns = (SheetColumn *)(extended + 1);
    for (size_t i = 0; i < count; i++)
        columns[i] = i < layout->count ? layout->columns[i] : (SheetColumn){names[i - layout->count]};
    *extended = (SheetLayout){columns, count, layout->others_allowed};
    return extended;
}
