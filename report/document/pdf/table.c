/* Tables. */
#include "report/document/grid.h"
#include "report/document/pdf/blocks.h"
#include "report/text/human.h"

#define PADDING 0.6     /* ems, at each side of a cell */
#define GUTTER 0.9      /* ems */
#define TITLE_GAP 1.0   /* ems between titles that could be wrapped instead */
#define TREE_INDENT 1.1 /* ems for each level */
#define TEXT_FLOOR 9.0  /* ems that a text column keeps before the type is made smaller */
#define WORD_FLOOR 13.0 /* the same, to keep one long word whole */
#define TYPE_SIZE 8.3
#define TITLE_SCALE 0.92

enum { CELL_LINES = 24, TITLE_LINES = 3, ROWS_NEVER_SPLIT = 12 };

/* Widths are in ems and include the padding. */
typedef struct {
    const Column *column;
    const char *title;
    GPtrArray *texts;
    double least, wanted, titled; /* what it must have, needs for unbroken cells, and needs for an unbroken title too */
    double width;
    double gutter; /* more padding at its left, where text follows numbers */
} ColumnTrack;

typedef struct {
    PdfLayout *layout;
    const Table *table;
    size_t rows;
    ColumnTrack *tracks;
    size_t count;
    double size; /* of the type */
} TablePlan;

static double indent_of(const TablePlan *plan, const ColumnTrack *track, size_t row) {
    const int64_t depth = track->column->flags & COLUMN_BRANCH ? human_depth(plan->table, row) : 0;
    return (double)MIN(depth, TREE_LEVELS_SHOWN) * TREE_INDENT;
}

static ColumnTrack measure(const TablePlan *plan, const GridColumn *column, const ColumnTrack *before) {
    const PdfLayout *layout = plan->layout;
    ColumnTrack track = {column->column, column->title, column->texts};
    track.gutter = before && human_aligns_right(before->column) && !human_aligns_right(track.column) ? GUTTER : 0;
    const double padding = 2 * PADDING + track.gutter;
    double cells = 0, unwrappable = 0;
    for (size_t row = 0; row < plan->rows; row++) {
        const char *text = track.texts->pdata[row];
        const double indent = indent_of(plan, &track, row), whole = pdf_text_width(layout, text, 1, 1);
        const bool wraps = track.column->type == COLUMN_TEXT && whole > TEXT_FLOOR;
        const double word = wraps ? pdf_text_width(layout, text, 1, CELL_LINES) : whole;
        cells = fmax(cells, indent + whole);
        unwrappable = fmax(unwrappable, indent + (wraps ? CLAMP(word, TEXT_FLOOR, WORD_FLOOR) : whole));
    }
    track.least = fmax(unwrappable, pdf_text_width(layout, track.title, TITLE_SCALE, TITLE_LINES)) + padding;
    track.wanted = fmax(track.least, fmax(cells, pdf_text_width(layout, track.title, TITLE_SCALE, 2)) + padding);
    track.titled = fmax(track.wanted, pdf_text_width(layout, track.title, TITLE_SCALE, 1) + padding);
    track.width = track.least;
    return track;
}

static double spare_width(const TablePlan *plan) {
    double spare = plan->layout->frame.width / plan->size;
    for (size_t i = 0; i < plan->count; i++)
        spare -= plan->tracks[i].width;
    return spare;
}

/* Equal shares for the columns that are still short, so that one very long cell cannot starve the others. */
static void widen_to_wanted(TablePlan *plan) {
    for (size_t round = 0; round < plan->count; round++) {
        size_t short_count = 0;
        for (size_t i = 0; i < plan->count; i++)
            short_count += plan->tracks[i].width < plan->tracks[i].wanted;
        const double share = fmax(spare_width(plan), 0) / (double)MAX(short_count, 1);
        for (size_t i = 0; i < plan->count; i++)
            plan->tracks[i].width = fmin(plan->tracks[i].width + share, plan->tracks[i].wanted);
    }
}

static void share_width(TablePlan *plan) {
    const double points = plan->layout->frame.width;
    plan->size = fmin(TYPE_SIZE, points / (points / plan->size - spare_width(plan)));
    widen_to_wanted(plan);
    double for_titles = 0;
    for (size_t i = 0; i < plan->count; i++)
        for_titles += plan->tracks[i].titled - plan->tracks[i].width;
    const bool titles_fit = for_titles + TITLE_GAP * (double)plan->count <= spare_width(plan);
    for (size_t i = 0; titles_fit && i < plan->count; i++)
        plan->tracks[i].width = plan->tracks[i].titled;
    const double share = fmax(spare_width(plan), 0) / (double)plan->count;
    for (size_t i = 0; i < plan->count; i++)
        plan->tracks[i].width += share;
}

static Area cell_area(const TablePlan *plan, size_t index, double indent) {
    indent += plan->tracks[index].gutter;
    double left = PADDING + indent;
    for (size_t i = 0; i < index; i++)
        left += plan->tracks[i].width;
    return (Area){left * plan->size, 2.2, (plan->tracks[index].width - 2 * PADDING - indent) * plan->size};
}

static Align alignment(const ColumnTrack *track) {
    return human_aligns_right(track->column) ? ALIGN_RIGHT : ALIGN_LEFT;
}

/* As narrow as the title's lines allow, so that they come out about equally long. */
static Area title_area(const TablePlan *plan, size_t index, Style style) {
    Area area = cell_area(plan, index, 0);
    const char *title = plan->tracks[index].title;
    double width = pdf_text_width(plan->layout, title, style.size, 1);
    if (width + (strchr(title, ' ') ? TITLE_GAP * style.size : 0) > area.width + 0.01)
        width = pdf_text_width(plan->layout, title, style.size, 2);
    if (width > area.width + 0.01)
        width = pdf_text_width(plan->layout, title, style.size, TITLE_LINES);
    area.x += style.align == ALIGN_RIGHT ? area.width - width : 0;
    area.width = width;
    return area;
}

static Box *add_titles(const TablePlan *plan) {
    pdf_keep_introduction(plan->layout);
    Box *box = pdf_add_box(plan->layout, 9);
    g_autofree size_t *ends = g_new(size_t, plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        const Style style = {plan->size * TITLE_SCALE, NAVY, true, alignment(&plan->tracks[i])};
        box_text(box, title_area(plan, i, style), style, plan->tracks[i].title);
        ends[i] = box->marks->len;
    }
    /* Each title sinks to the rule. */
    for (size_t i = 0, mark = 0; i < plan->count; i++) {
        const Area last = g_array_index(box->marks, Mark, ends[i] - 1).area;
        for (; mark < ends[i]; mark++)
            g_array_index(box->marks, Mark, mark).area.y += box->height - last.y - last.height;
    }
    box_rectangle(box, (Area){0, box->height + 2.5, plan->layout->frame.width, 0.7}, NAVY);
    box->keep = true;
    return box;
}

static Box *add_row(const TablePlan *plan, size_t row) {
    const bool parent = grid_is_parent(plan->table, row);
    Box *box = pdf_add_box(plan->layout, 0);
    if (row % 2)
        box_rectangle(box, (Area){0, 0, plan->layout->frame.width, 0}, TINT);
    for (size_t i = 0; i < plan->count; i++) {
        const ColumnTrack *track = &plan->tracks[i];
        const bool bold = parent && track->column->flags & COLUMN_BRANCH;
        box_text(box, cell_area(plan, i, indent_of(plan, track, row)),
                 (Style){plan->size, INK, bold, alignment(track), CELL_LINES}, track->texts->pdata[row]);
    }
    box->height += 2.2;
    if (row % 2)
        g_array_index(box->marks, Mark, 0).area.height = box->height;
    if (row + 1 == plan->rows)
        box_rectangle(box, (Area){0, box->height, plan->layout->frame.width, 0.5}, RULE);
    return box;
}

void pdf_table(PdfLayout *layout, const Table *table, const char *columns, size_t rows, size_t all) {
    g_autoptr(GArray) shown = grid_columns(layout->document, table, columns, rows);
    g_autofree ColumnTrack *tracks = g_new(ColumnTrack, shown->len);
    TablePlan plan = {layout, table, rows, tracks, shown->len, TYPE_SIZE};
    if (all == 0) {
        pdf_note(layout, tr(layout->document->language, "Nothing to show."));
        return;
    }
    for (size_t i = 0; i < plan.count; i++)
        tracks[i] = measure(&plan, &g_array_index(shown, GridColumn, i), i ? &tracks[i - 1] : NULL);
    share_width(&plan);
    const Box *titles = add_titles(&plan);
    for (size_t row = 0; row < plan.rows; row++) {
        Box *box = add_row(&plan, row);
        box->repeat = titles;
        /* Neither end of a table is left on a page with fewer than three rows. */
        box->keep = row + 1 < plan.rows && (plan.rows <= ROWS_NEVER_SPLIT || row < 2 || row + 3 >= plan.rows);
    }
    if (rows < all)
        pdf_note_rows(layout, rows < table_row_count(table) ? ROWS_FIRST_OF_FILE : ROWS_LARGEST_OF_FILE, rows, all);
}
