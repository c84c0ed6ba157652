#include "report/document/blocks.h"
#include "report/document/plot.h"

static void block_free(void *data) {
    Block *block = data;
    g_free(block->figures);
    table_free(block->table);
    table_free(block->excerpt);
    g_string_chunk_free(block->texts);
    g_free(block);
}

Document *document_new(const char *title, const Settings *settings, const Zone *zone, const Language *language) {
    Document *document = g_new(Document, 1);
    *document = (Document){g_strdup(title), settings, zone, language, g_ptr_array_new_with_free_func(block_free)};
    return document;
}

void document_free(Document *document) {
    if (!document)
        return;
    g_ptr_array_unref(document->blocks);
    g_free(document->title);
    g_free(document);
}

void document_limit_pages(Document *document, size_t most) {
    document->most_pages = most;
}

static const char *keep(const Block *block, const char *text) {
    return text ? g_string_chunk_insert(block->texts, text) : NULL;
}

static Block *add_block(Document *document, BlockKind kind, const char *text) {
    Block *block = g_new(Block, 1);
    *block = (Block){kind, .texts = g_string_chunk_new(256)};
    block->text = keep(block, text);
    g_ptr_array_add(document->blocks, block);
    return block;
}

void document_title(Document *document, const char *title, const char *subtitle) {
    Block *block = add_block(document, BLOCK_TITLE, title);
    block->subtitle = keep(block, subtitle);
}

void document_heading(Document *document, int level, const char *text) {
    add_block(document, BLOCK_HEADING, text)->level = level;
}

void document_prose(Document *document, Prose prose, const char *format, ...) {
    static const BlockKind KINDS[] = {BLOCK_PARAGRAPH, BLOCK_BULLET, BLOCK_WARNING, BLOCK_NOTE};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_block(document, KINDS[prose], text);
}

void document_page_break(Document *document) {
    add_block(document, BLOCK_PAGE_BREAK, NULL);
}

void document_contents(Document *document) {
    add_block(document, BLOCK_CONTENTS, NULL);
}

void document_append(Document *document, Document *rest) {
    g_ptr_array_extend_and_steal(document->blocks, rest->blocks);
    rest->blocks = g_ptr_array_new_with_free_func(block_free);
}

void document_drop_bare_headings(Document *document) {
    int next_level = 1; /* of the heading that follows, as which the end counts; INT_MAX if something else follows */
    for (guint i = document->blocks->len; i-- > 0;) {
        const Block *block = document->blocks->pdata[i];
        if (block->kind == BLOCK_HEADING && block->level >= next_level)
            g_ptr_array_remove_index(document->blocks, i);
        else if (block->kind == BLOCK_HEADING)
            next_level = block->level;
        else if (block->kind != BLOCK_PAGE_BREAK)
            next_level = INT_MAX;
    }
}

static Block *add_figures(Document *document, BlockKind kind, const Figure *figures, size_t count) {
    Block *block = add_block(document, kind, NULL);
    block->figures = g_new(Figure, count);
    block->count = count;
    for (size_t i = 0; i < count; i++)
        block->figures[i] =
            (Figure){keep(block, figures[i].label), keep(block, figures[i].value), keep(block, figures[i].remark)};
    return block;
}

void document_figures(Document *document, const Figure *figures, size_t count) {
    if (count > 0)
        add_figures(document, BLOCK_FIGURES, figures, count);
}

void document_facts(Document *document, const Figure *facts, size_t count, FactsStyle style) {
    if (count > 0)
        add_figures(document, BLOCK_FACTS, facts, count)->style = style;
}

static Block *add_table(Document *document, BlockKind kind, const Table *table, const char *columns) {
    Block *block = add_block(document, kind, columns);
    block->table = table_copy(table);
    return block;
}

void document_table(Document *document, const Table *table, const char *columns, size_t max_rows) {
    add_table(document, BLOCK_TABLE, table, columns)->count = max_rows;
}

void document_excerpt(Document *document, const Table *whole, const Table *excerpt, const char *columns) {
    Block *block = add_table(document, BLOCK_TABLE, whole, columns);
    block->excerpt = table_copy(excerpt);
    block->count = table_row_count(excerpt);
}

void document_drill(Document *document, const char *title, const Table *tree, const char *columns) {
    Block *block = add_table(document, BLOCK_DRILL, tree, columns);
    block->subtitle = keep(block, title);
}

void document_chart(Document *document, const Table *table, Chart chart) {
    if (!plot_says_something(table, &chart))
        return;
    Block *block = add_table(document, BLOCK_CHART, table, NULL);
    block->chart = chart;
    block->chart.title = keep(block, chart.title);
    block->chart.label_column = keep(block, chart.label_column);
    block->chart.series_columns = keep(block, chart.series_columns);
}
