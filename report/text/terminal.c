/* libsmartcols is not used: it takes seconds for a million rows, and measures text by the locale, which under cron
 * knows no Chinese. */
#include "report/text/terminal.h"

#include "report/text/human.h"

#include <unistd.h>

#define BOLD "\033[1m"
#define PLAIN "\033[0m"

/* Titles stand on two lines, the upper of which may be empty, so that they do not make narrow columns wide. */
enum { TITLE_LINES = 2 };
enum { COLUMN_GAP = 2, NEVER_FOLDED = 28 }; /* in character cells, like every width here */

/* A column as it is shown. */
typedef struct {
    GPtrArray *texts; /* the title's lines, then a text for each row */
    size_t width;
    bool right;
    const char *rest; /* of the text that is being printed */
} Track;

static bool wants_colour(FILE *out) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static size_t character_width(const char *at) {
    if (!(*at & 0x80))
        return 1;
    const gunichar character = g_utf8_get_char(at);
    return g_unichar_iszerowidth(character) ? 0 : 1 + (size_t)g_unichar_iswide(character);
}

/* Moves *text past as much as fits in `limit`, and returns the width of that. */
static size_t take_width(const char **text, size_t limit) {
    size_t width = 0;
    const char *at = *text;
    for (size_t next; *at && (next = width + character_width(at)) <= limit;
         at = *at & 0x80 ? g_utf8_next_char(at) : at + 1)
        width = next;
    *text = at;
    return width;
}

size_t terminal_width(const char *text) {
    return take_width(&text, SIZE_MAX);
}

/* Walks upwards, so that it is known at each row which levels have a further branch below it. */
static void draw_branches(GPtrArray *texts, const Table *table) {
    g_autoptr(GArray) continues = g_array_new(false, true, sizeof(bool));
    for (size_t row = texts->len; row-- > 0;) {
        const size_t depth = (size_t)human_depth(table, row);
        bool *below = (bool *)g_array_set_size(continues, (unsigned)depth + 1)->data;
        GString *text = g_string_new("");
        for (size_t level = 1; level < depth; level++)
            g_string_append(text, below[level] ? "│ " : "  ");
        if (depth > 0)
            g_string_append(text, below[depth] ? "├─" : "└─");
        g_string_append(text, texts->pdata[row]);
        g_free(texts->pdata[row]);
        texts->pdata[row] = g_string_free(text, false);
        below[depth] = true;
    }
}

/* One very long name must not widen every row, so text far longer than is usual in its column is folded. */
static size_t cells_width(const GPtrArray *texts, bool may_fold) {
    size_t widest = 0, total = 0;
    for (size_t row = 0; row < texts->len; row++) {
        const size_t width = terminal_width(texts->pdata[row]);
        widest = MAX(widest, width);
        total += width;
    }
    const size_t fold = MAX(NEVER_FOLDED, 2 * total / MAX(texts->len, 1));
    return may_fold ? MIN(widest, fold) : widest;
}

/* The blank that leaves the shortest lines, or NULL if the title fits `width` or has none. */
static const char *title_break(const char *title, size_t width) {
    const char *best = NULL;
    size_t best_width = terminal_width(title);
    if (best_width <= width)
        return NULL;
    for (const char *blank = title; (blank = strchr(blank, ' ')); blank++) {
        const size_t longer = MAX(terminal_width(title) - terminal_width(blank), terminal_width(blank + 1));
        if (longer < best_width) {
            best = blank;
            best_width = longer;
        }
    }
    return best;
}

static Track track_new(const Table *table, size_t index, const Zone *zone, const Language *language) {
    const Column *column = &table_columns(table)[index];
    const bool tree = column->flags & COLUMN_BRANCH;
    Track track = {human_column(table, index, table_row_count(table), zone, language),
                   .right = human_aligns_right(column)};
    if (tree)
        draw_branches(track.texts, table);
    track.width = cells_width(track.texts, column->type == COLUMN_TEXT && !tree);
    g_autofree char *title = human_title(column, language);
    const char *blank = title_break(title, track.width);
    g_ptr_array_insert(track.texts, 0, g_strndup(title, blank ? (size_t)(blank - title) : 0));
    g_ptr_array_insert(track.texts, 1, g_strdup(blank ? blank + 1 : title));
    for (size_t line = 0; line < TITLE_LINES; line++)
        track.width = MAX(track.width, terminal_width(track.texts->pdata[line]));
    return track;
}

static void clear_track(void *track) {
    g_ptr_array_unref(((Track *)track)->texts);
}

/* As take_width(), but text that goes on ends after a blank if it has one, so that no word is cut. */
static size_t take_line(const char **text, size_t limit) {
    const char *start = *text;
    const size_t width = take_width(text, limit);
    const char *blank = **text ? memrchr(start, ' ', (size_t)(*text - start) + 1) : NULL;
    if (!blank || blank == start)
        return width;
    *text = blank;
    return terminal_width(start) - terminal_width(blank);
}

/* Takes a line's worth from the rest of each track. Returns whether any has more. */
static bool append_line(GString *out, Track *tracks, size_t count) {
    bool more = false;
    size_t blanks = 0; /* owed to the next text, so that no line ends in any */
    for (Track *track = tracks; track < tracks + count; track++) {
        const char *text = track->rest;
        const size_t spare = track->width - take_line(&track->rest, track->width), size = (size_t)(track->rest - text);
        blanks += track->right ? spare : 0;
        if (size) {
            const size_t end = out->len;
            g_string_set_size(out, end + blanks + size);
            memset(out->str + end, ' ', blanks);
            memcpy(out->str + end + blanks, text, size);
            blanks = 0;
        }
        blanks += (track->right ? 0 : spare) + COLUMN_GAP;
        track->rest += strspn(track->rest, " ");
        more |= *track->rest != '\0';
    }
    g_string_append_c(out, '\n');
    return more;
}

static void append_row(GString *out, GArray *tracks, size_t row) {
    Track *first = &g_array_index(tracks, Track, 0);
    for (Track *track = first; track < first + tracks->len; track++)
        track->rest = track->texts->pdata[row];
    while (append_line(out, first, tracks->len))
        continue;
}

void terminal_write(const Table *table, const Zone *zone, const Language *language, FILE *out) {
    g_autoptr(GArray) tracks = g_array_new(false, false, sizeof(Track));
    g_array_set_clear_func(tracks, clear_track);
    for (size_t i = 0; i < table_column_count(table); i++) {
        if (table_columns(table)[i].flags & COLUMN_DETAIL)
            continue;
        const Track track = track_new(table, i, zone, language);
        g_array_append_val(tracks, track);
    }
    g_autoptr(GString) text = g_string_new("");
    for (size_t line = 0; line < TITLE_LINES; line++)
        append_row(text, tracks, line);
    const char *titles = text->str + (text->str[0] == '\n');
    fprintf(out, wants_colour(out) ? BOLD "%s" PLAIN : "%s", titles);
    g_string_truncate(text, 0);
    for (size_t row = 0; row < table_row_count(table); row++)
        append_row(text, tracks, TITLE_LINES + row);
    fwrite(text->str, 1, text->len, out);
}
