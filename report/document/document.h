/* A document, as a list of blocks that knows nothing of pages. The back ends in pdf/ and html/ draw them.
 * Every call copies what it is given. Text is already translated, but for a table's titles and labels. */
#pragma once

#include "core/settings/settings.h"
#include "core/table/table.h"
#include "core/time/clock.h"
#include "report/text/language.h"

typedef struct Document Document;

/* The site's name and logo come from `settings`. The arguments must outlive the document. */
Document *document_new(const char *title, const Settings *settings, const Zone *zone, const Language *language);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* Makes it a short document, with smaller headings. To fit, its tables are shortened and then its charts left out. */
void document_limit_pages(Document *document, size_t most);

/* The head of the first page, with the site's name and logo. */
void document_title(Document *document, const char *title, const char *subtitle);
/* Level 1 begins a section. Both levels get bookmarks and stay with the block that follows. */
void document_heading(Document *document, int level, const char *text);
typedef enum { PROSE_PARAGRAPH, PROSE_BULLET, PROSE_WARNING, PROSE_NOTE } Prose;
void document_prose(Document *document, Prose prose, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define document_paragraph(document, ...) document_prose(document, PROSE_PARAGRAPH, __VA_ARGS__)
#define document_bullet(document, ...) document_prose(document, PROSE_BULLET, __VA_ARGS__)
/* A paragraph that must not be overlooked. */
#define document_warning(document, ...) document_prose(document, PROSE_WARNING, __VA_ARGS__)
/* Small print. */
#define document_note(document, ...) document_prose(document, PROSE_NOTE, __VA_ARGS__)
void document_page_break(Document *document);

/* Lists the sections that follow. */
void document_contents(Document *document);
/* Moves the blocks of `rest`, which was made with the same settings, to the end of `document`. */
void document_append(Document *document, Document *rest);

/* Removes each heading that has nothing under it. */
void document_drop_bare_headings(Document *document);

typedef struct {
    const char *label, *value;
    const char *remark; /* such as the change since the last period; may be NULL */
} Figure;

/* Headline figures, as a grid of tiles. */
void document_figures(Document *document, const Figure *figures, size_t count);

typedef enum { FACTS_LEFT, FACTS_TOTALS, FACTS_GLOSSARY } FactsStyle;
/* Labels beside values, one pair a line; a value may have several lines. FACTS_TOTALS stands at the right, with the
 * values aligned as numbers and the last pair stressed. FACTS_GLOSSARY is for paragraphs; one with no label goes on
 * under the label before. */
void document_facts(Document *document, const Figure *facts, size_t count, FactsStyle style);

/* `columns` names the columns to draw, separated by commas; one with only dashes is left out. Headings repeat on each
 * page and long text wraps. Well past `max_rows` (0 for no limit) paper has a note in place of the other rows, and a
 * screen a button that shows them. */
void document_table(Document *document, const Table *table, const char *columns, size_t max_rows);
/* The same where paper is to show chosen rows, which are not the first. */
void document_excerpt(Document *document, const Table *whole, const Table *excerpt, const char *columns);
/* A tree whose branches open one by one. Paper leaves it out. */
void document_drill(Document *document, const char *title, const Table *tree, const char *columns);

typedef enum {
    CHART_BARS,            /* horizontal, one group of bars for each row */
    CHART_STACKED_BARS,    /* horizontal, one bar for each row */
    CHART_COLUMNS,         /* vertical, one group for each row */
    CHART_STACKED_COLUMNS, /* vertical, one column for each row */
    CHART_LINES,           /* rows from left to right; unknown values leave a gap */
} ChartKind;

/* Amber means idle, in every chart. */
typedef enum {
    COLOURS_DISTINCT, /* for series that are different things; a title keeps its colour through the document */
    COLOURS_SHADES,   /* blue, light blue and grey: one thing counted in two ways, and a reference */
    COLOURS_USE,      /* used, idle and not measured */
    COLOURS_WASTE,    /* idle alone */
} ChartColours;

/* The name of a series that sums the small ones. It is pale grey among COLOURS_DISTINCT. */
#define CHART_REST "rest"

typedef struct {
    ChartKind kind;
    const char *title;
    const char *label_column; /* names each row */
    /* Numeric columns of one type, separated by commas; NULL for all but the first. Their titles make the legend. */
    const char *series_columns;
    size_t max_rows; /* 0 for all */
    ChartColours colours;
} Chart;

/* A series with nothing to draw is left out, and so is a chart with only zeros. */
void document_chart(Document *document, const Table *table, Chart chart);
