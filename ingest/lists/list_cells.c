#include "ingest/lists/list_cells.h"

GArray *list_read(const ListFile *file, const SheetLayout *layout, size_t size, ListRowReader *read, GError **error) {
    g_autoptr(Sheet) sheet = sheet_open(file->path, file->encoding, layout, error);
    if (!sheet)
        return NULL;
    g_autoptr(GArray) records = g_array_set_size(g_array_new(false, true, (guint)size), (guint)sheet_row_count(sheet));
    for (size_t row = 0; row < records->len; row++)
        if (!read(sheet, row, file, records->data + row * size, error))
            return NULL;
    return g_steal_pointer(&records);
}

bool list_project_or_payer(const Sheet *sheet, size_t row, size_t project, size_t payer, const char **name,
                           bool *of_payer, GError **error) {
    *of_payer = sheet_text(sheet, row, payer) != NULL;
    *name = sheet_name(sheet, row, *of_payer ? payer : project);
    if (*of_payer && sheet_text(sheet, row, project))
        return sheet_fail(sheet, row, error, "a row names either a project or a payer, not both");
    return *name || sheet_fail(sheet, row, error, "a row needs a project");
}

bool list_days(const Sheet *sheet, size_t first_row, size_t first, size_t last_row, size_t last, const Zone *zone,
               Period *period, GError **error) {
    Time from, to;
    if (!sheet_time(sheet, first_row, first, zone, &from, error) ||
        !sheet_time(sheet, last_row, last, zone, &to, error))
        return false;
    period->from = MAX(from, 0);
    period->to = to == UNKNOWN ? TIME_MAX : calendar_period(zone, BY_DAY, to).to;
    return period->from < period->to || sheet_fail_cell(sheet, last_row, last, "is before the first day", error);
}

bool list_every(const Sheet *sheet, size_t row, size_t column, int *months, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    if (!text)
        *months = 0;
    else if (text_choice(text, "month|monthly|月|每月") != UNKNOWN)
        *months = 1;
    else if (text_choice(text, "quarter|quarterly|季|季度|每季|每季度") != UNKNOWN)
        *months = 3;
    else if (text_choice(text, "year|yearly|annual|annually|年|每年") != UNKNOWN)
        *months = 12;
    else
        return sheet_fail_cell(sheet, row, column, "is not month, quarter or year", error);
    return true;
}

/* `text` in lower case if it is one of `plain`, or one of `families` with a colon and a name. */
static const char *spelt_as(const char *text, const char *plain, const char *families) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (text_choice(lower, plain) != UNKNOWN)
        return g_intern_string(lower);
    Span rest = span_of(lower);
    g_autofree char *written = span_dup(span_trim(span_cut(&rest, ':')));
    const char *family = g_str_equal(written, "licence") ? "license" : written;
    g_autofree char *name = span_dup(span_trim(rest));
    if (!*name || text_choice(family, families) == UNKNOWN)
        return NULL;
    g_autofree char *resource = g_strconcat(family, ":", name, NULL);
    return g_intern_string(resource);
}

const char *list_resource(const char *text) {
    const char *resource = spelt_as(text, "cpu|gpu|shard|mps|mem_gib|node|billing", "gpu|license|gres");
    if (g_strcmp0(resource, "gres:shard") == 0 || g_strcmp0(resource, "gres:mps") == 0)
        return g_intern_string(resource + strlen("gres:"));
    return resource;
}

bool list_priced_resource(const Sheet *sheet, size_t row, size_t column, const char **resource, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    *resource = text ? list_resource(text) : NULL;
    if (text && !*resource)
        *resource = spelt_as(text, "storage", "storage|service");
    return !text || *resource ||
           sheet_fail_cell(sheet, row, column, "is not " LIST_RESOURCES ", storage, storage:NAME or service:NAME",
                           error);
}
