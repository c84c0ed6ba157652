#include "ingest/site/stanza.h"

typedef struct {
    int64_t line;
    char value[];
} Item;

Stanza *stanza_new(Survey *survey, int64_t line) {
    Stanza *record = g_new(Stanza, 1);
    *record = (Stanza){survey, line, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return record;
}

void stanza_free(Stanza *record) {
    if (record)
        g_hash_table_unref(record->items);
    g_free(record);
}

void stanza_set(Stanza *record, Span key, Span value, int64_t line) {
    key = span_trim(key);
    value = span_trim(value);
    Item *item = g_malloc0(sizeof(Item) + value.size + 1);
    item->line = line;
    memcpy(item->value, value.at, value.size);
    g_hash_table_insert(record->items, g_strdelimit(g_ascii_strup(key.at, (gssize)key.size), " ", '_'), item);
}

const char *stanza_text(const Stanza *record, const char *key) {
    const Item *item = g_hash_table_lookup(record->items, key);
    return item ? item->value : NULL;
}

void stanza_fail(const Stanza *record, const char *key, const char *expected) {
    const Item *item = g_hash_table_lookup(record->items, key);
    if (item)
        survey_fail(record->survey, item->line, "%s '%.100s' is not %s", key, item->value, expected);
    else
        survey_fail(record->survey, record->line, "%s is missing", key);
}

const char *stanza_value(const Stanza *record, const char *key) {
    static const char *const nothing[] = {"", "-", "()", "(null)", "N/A", "UNLIMITED", "infinite", "n/a", NULL};
    const char *text = stanza_text(record, key);
    return text && !g_strv_contains(nothing, text) ? text : NULL;
}

Span stanza_span(const Stanza *record, const char *key) {
    const char *text = stanza_value(record, key);
    return span_of(text ? text : "");
}

int64_t stanza_count(const Stanza *record, const char *key) {
    const char *text = stanza_value(record, key);
    int64_t count;
    if (text && parse_count(span_of(text), &count) && count <= G_MAXUINT32)
        return count;
    if (text)
        stanza_fail(record, key, "a whole number");
    return UNKNOWN;
}

double stanza_number(const Stanza *record, const char *key) {
    const char *text = stanza_value(record, key);
    double number = NAN;
    if (text && !survey_parse_number(span_of(text), &number))
        stanza_fail(record, key, "a number");
    return number;
}

int64_t stanza_switch(const Stanza *record, const char *key) {
    const char *text = stanza_value(record, key);
    if (text && !strchr("YyTt1NnFf0", *text))
        stanza_fail(record, key, "Y or N");
    return text ? strchr("YyTt1", *text) != NULL : UNKNOWN;
}
