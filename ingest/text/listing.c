#include "ingest/text/listing.h"

#include "core/base/units.h"
#include "ingest/text/ruler.h"

enum { COLUMNS_MAX = 256, BLANKS = ' ' };

typedef struct {
    Span at[COLUMNS_MAX];
    int count;
} ListingCells;

struct Listing {
    Input *input;
    GString *header;
    char separator;
    GArray *ruler; /* NULL unless the columns are fixed */
    ListingCells names, cells;
    Span line;
    bool unread; /* `line` was taken in looking for a ruler, and is the next row */
};

/* The size of the cell that begins `line` if a spreadsheet has put it in quotes, else 0. */
static size_t quoted_size(Span line, char separator) {
    for (size_t i = 1; span_starts(line, "\"") && i < line.size; i++) {
        if (line.at[i] != '"')
            continue;
        if (++i == line.size || line.at[i] == separator)
            return i;
        if (line.at[i] != '"')
            break;
    }
    return 0;
}

static Span unquoted(Span cell, char separator) {
    return cell.size && quoted_size(cell, separator) == cell.size ? (Span){cell.at + 1, cell.size - 2} : cell;
}

static Span cut_cell(Span *line, char separator) {
    const char *from = line->at;
    *line = span_skip(*line, quoted_size(*line, separator));
    return span_between(from, span_end(span_cut(line, separator)));
}

static void split(Span line, char separator, int most, ListingCells *cells) {
    cells->count = 0;
    bool more = true;
    while (more && cells->count < most - 1) {
        const Span cell = separator == BLANKS ? span_word(&line) : cut_cell(&line, separator);
        more = separator == BLANKS ? span_trim(line).size > 0 : span_end(cell) != span_end(line);
        cells->at[cells->count++] = unquoted(cell, separator);
    }
    if (more)
        cells->at[cells->count++] = unquoted(line, separator);
}

/* In any letter case, and whatever blanks either has. */
static bool is_heading(Span cell, Span name) {
    const char *a = cell.at, *b = name.at;
    for (;; a++, b++) {
        while (a < span_end(cell) && g_ascii_isspace(*a))
            a++;
        while (b < span_end(name) && *b == ' ')
            b++;
        if (a == span_end(cell) || b == span_end(name) || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return a == span_end(cell) && b == span_end(name);
    }
}

static int find_column(const ListingCells *names, Span wanted) {
    while (wanted.size) {
        const Span name = span_cut(&wanted, '/');
        for (int i = 0; i < names->count; i++)
            if (is_heading(names->at[i], name))
                return i;
    }
    return UNKNOWN;
}

/* What separates the columns of `line` if it is the header, else 0. */
static char header_separator(Span line, const char *required) {
    for (const char *separator = "|\x1f\t;, "; *separator; separator++) {
        ListingCells names;
        split(line, *separator, COLUMNS_MAX, &names);
        bool has_all = true;
        for (Span rest = span_of(required); has_all && rest.size;)
            has_all = find_column(&names, span_cut(&rest, ',')) != UNKNOWN;
        if (has_all)
            return *separator;
    }
    return 0;
}

bool listing_detect(Span head, const char *required) {
    enum { LINES_BEFORE_HEADER = 20 };
    for (int i = 0; head.size && i <= LINES_BEFORE_HEADER; i++)
        if (header_separator(span_trim(span_cut(&head, '\n')), required))
            return true;
    return false;
}

/* Slurm cuts a name that is too long for its column, but lets a number run on and push the later columns along. */
static size_t digits_beyond(RulerColumn column, Span line) {
    const size_t end = column.from + column.width;
    size_t extra = 0;
    while (end + extra < line.size && g_ascii_isdigit(line.at[end - 1]) &&
           (g_ascii_isdigit(line.at[end + extra]) || line.at[end + extra] == '.'))
        extra++;
    return extra;
}

static void split_line(const Listing *listing, Span line, int most, ListingCells *cells) {
    if (!listing->ruler) {
        split(line, listing->separator, most, cells);
        return;
    }
    cells->count = MIN((int)listing->ruler->len, most);
    size_t shift = 0;
    for (int i = 0; i < cells->count; i++) {
        RulerColumn column = g_array_index(listing->ruler, RulerColumn, i);
        column.from += shift;
        const size_t extra = digits_beyond(column, line);
        column.width += extra;
        shift += extra;
        cells->at[i] = ruler_cell(column, line);
    }
}

Listing *listing_open(Input *input, const char *required, GError **error) {
    g_autoptr(Listing) listing = g_new0(Listing, 1);
    listing->input = input;
    while (!listing->separator) {
        if (!input_line(input, &listing->line)) {
            fail_at(error, input_name(input), 1, "no header names the columns %s", required);
            return NULL;
        }
        listing->separator = header_separator(listing->line, required);
    }
    listing->header = g_string_new_len(listing->line.at, (gssize)listing->line.size);
    if (listing->separator == BLANKS && input_line(input, &listing->line)) {
        listing->ruler = ruler_parse(listing->line);
        listing->unread = !listing->ruler;
    }
    split_line(listing, listing_header(listing), COLUMNS_MAX, &listing->names);
    return g_steal_pointer(&listing);
}

void listing_free(Listing *listing) {
    if (!listing)
        return;
    if (listing->header)
        g_string_free(listing->header, TRUE);
    g_clear_pointer(&listing->ruler, g_array_unref);
    g_free(listing);
}

int listing_column(const Listing *listing, const char *names) {
    return find_column(&listing->names, span_of(names));
}

Span listing_header(const Listing *listing) {
    return (Span){listing->header->str, listing->header->len};
}

/* Such as "[root@login ~]#", which ends a listing that was copied from a terminal. */
static bool is_prompt(Span line) {
    line = span_trim(line);
    const bool ends_as_one = span_ends(line, "$") || span_ends(line, "#");
    span_word(&line);
    span_word(&line);
    return ends_as_one && !line.size;
}

static bool holds_data(const Listing *listing, Span line) {
    if (is_prompt(line) && (listing->separator == BLANKS || !memchr(line.at, listing->separator, line.size)))
        return false;
    if (span_is(span_trim(line), "```"))
        return false;
    const int filler = listing->ruler ? '-' : listing->separator;
    for (size_t i = 0; i < line.size; i++)
        if (line.at[i] != filler && line.at[i] != '"' && !g_ascii_isspace(line.at[i]))
            return !span_equal(span_trim(line), span_trim(listing_header(listing)));
    return false;
}

/* Slurm keeps the names of accounts and QOS in lower case, so one called "total" is not taken for a sum. */
bool listing_names_a_sum(Span cell) {
    static const char *const words[] = {"Total", "TOTAL", "Totals", "Grand Total", "Grand total", "Subtotal", "Sum",
                                        "SUM",   "合计",  "总计",   "小计",        "合計",        "總計",     "小計"};
    cell.size -= span_ends(cell, ":");
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (span_is(cell, words[i]))
            return true;
    return false;
}

bool listing_next(Listing *listing) {
    do {
        if (!listing->unread && !input_line(listing->input, &listing->line))
            return false;
        listing->unread = false;
        split_line(listing, listing->line, listing->names.count, &listing->cells);
    } while (!holds_data(listing, listing->line) || listing_names_a_sum(listing_cell(listing, 0)));
    return true;
}

Span listing_line(const Listing *listing) {
    return listing->line;
}

bool listing_row_is_whole(const Listing *listing) {
    return listing->cells.count == listing->names.count;
}

static Span padded_cell(const Listing *listing, int column) {
    return column >= 0 && column < listing->cells.count ? listing->cells.at[column] : span_of("");
}

Span listing_cell(const Listing *listing, int column) {
    return span_trim(padded_cell(listing, column));
}

size_t listing_indent(const Listing *listing, int column) {
    const Span cell = padded_cell(listing, column);
    size_t blanks = 0;
    while (blanks < cell.size && cell.at[blanks] == ' ')
        blanks++;
    return blanks;
}

bool listing_is_flush_right(const Listing *listing, int column) {
    const Span cell = padded_cell(listing, column);
    return listing->ruler && cell.size && !span_ends(cell, " ") &&
           cell.size >= g_array_index(listing->ruler, RulerColumn, column).width;
}

bool listing_cell_is_cut(const Listing *listing, int column) {
    return listing->ruler && column >= 0 && column < listing->cells.count &&
           ruler_cell_is_cut(g_array_index(listing->ruler, RulerColumn, column), listing->cells.at[column]);
}
