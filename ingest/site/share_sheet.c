/* A share tree that someone typed: a row for each account, with its parent, and for each user, with its account. */
#include "ingest/site/forest.h"
#include "ingest/text/sheet.h"

enum { ACCOUNT, PARENT, USER, SHARES, PARTITION, CLUSTER, COLUMN_TOTAL };

static const SheetColumn COLUMNS[COLUMN_TOTAL] = {
    [ACCOUNT] = {"account|project|group", SHEET_REQUIRED},
    [PARENT] = {"parent|parent name|parent account"},
    [USER] = {"user|login|user name"},
    [SHARES] = {"shares|share|raw shares|fairshare", SHEET_HEADING | SHEET_NUMBER},
    [PARTITION] = {"partition|queue"},
    [CLUSTER] = {"cluster"},
};

/* The rows of one tree. A proposal has one for each queue that it names. */
typedef struct {
    const char *cluster, *queue;
    GArray *rows; /* of size_t */
} Part;

static void part_free(void *data) {
    g_array_unref(((Part *)data)->rows);
    g_free(data);
}

static GPtrArray *parts_of(const Sheet *sheet, bool by_queue) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < sheet_row_count(sheet); i++) {
        const char *cluster = sheet_text(sheet, i, CLUSTER), *queue = by_queue ? sheet_text(sheet, i, PARTITION) : NULL;
        g_autofree char *key = g_strjoin("\n", cluster ? cluster : "", queue, NULL);
        Part *part = g_hash_table_lookup(by_key, key);
        if (!part) {
            part = g_new(Part, 1);
            *part = (Part){cluster, queue, g_array_new(FALSE, FALSE, sizeof(size_t))};
            g_ptr_array_add(parts, part);
            g_hash_table_insert(by_key, g_steal_pointer(&key), part);
        }
        g_array_append_val(part->rows, i);
    }
    return parts;
}

static bool is_root(const char *account) {
    return g_ascii_strcasecmp(account, "root") == 0;
}

static void read_row(Survey *survey, Forest *forest, const Sheet *sheet, size_t i) {
    ShareRow row = {sheet_text(sheet, i, ACCOUNT),   NULL,          sheet_text(sheet, i, USER),
                    sheet_text(sheet, i, PARTITION), SHARES_PARENT, NOT_PRINTED};
    row.parent = row.user ? NULL : sheet_text(sheet, i, PARENT);
    const char *shares = sheet_text(sheet, i, SHARES);
    if (!shares && (row.user || !is_root(row.account)))
        sheet_fail(sheet, i, &survey->fault, "the shares are missing; write a whole number or 'parent'");
    else if (shares && !span_is_like(span_of(shares), "parent"))
        sheet_count(sheet, i, SHARES, &row.shares, &survey->fault);
    if (row.shares > G_MAXUINT32)
        survey_fail(survey, sheet_line(sheet, i), "shares cannot exceed %u", G_MAXUINT32);
    forest_add_once(forest, sheet_text(sheet, i, CLUSTER), row, sheet_line(sheet, i));
}

static void read_part(Survey *survey, const Sheet *sheet, const Part *part, bool stored) {
    Forest *forest = forest_new(survey, SHARES_OF_ANY);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint n = 0; n < part->rows->len && !survey->fault; n++) {
        const size_t i = g_array_index(part->rows, size_t, n);
        read_row(survey, forest, sheet, i);
        if (!sheet_text(sheet, i, USER))
            g_hash_table_add(listed, g_ascii_strdown(sheet_text(sheet, i, ACCOUNT), -1));
    }
    /* An account may appear only in its users' rows. */
    for (guint n = 0; n < part->rows->len && !survey->fault; n++) {
        const size_t i = g_array_index(part->rows, size_t, n);
        const char *account = sheet_text(sheet, i, ACCOUNT), *parent = sheet_text(sheet, i, PARENT);
        if (is_root(account) || !g_hash_table_add(listed, g_ascii_strdown(account, -1)))
            continue;
        const ShareRow row = {account, g_strcmp0(parent, account) ? parent : NULL, NULL, NULL, UNKNOWN, NOT_PRINTED};
        forest_add(forest, part->cluster, row, sheet_line(sheet, i));
        if (stored)
            sink_note(survey->sink, sheet_line(sheet, i), "account '%s' has no row of its own, so it gets 1 share",
                      account);
    }
    forest_finish(forest);
}

static bool detect(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return sheet_detect(head, &(SheetLayout){COLUMNS, COLUMN_TOTAL, true});
}

static bool has_account_in_queue(const Sheet *sheet) {
    for (size_t i = 0; i < sheet_row_count(sheet); i++)
        if (sheet_text(sheet, i, PARTITION) && !sheet_text(sheet, i, USER))
            return true;
    return false;
}

static bool read_sheet(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    /* What `fairshare --suggest` prints has more columns. In any other file, one may be a slip for "parent". */
    const bool suggested = span_find(input_peek(input, 4096), "current_shares") != NULL;
    const SheetLayout layout = {COLUMNS, COLUMN_TOTAL, suggested};
    g_autoptr(Sheet) sheet = sheet_read(input, &layout, error);
    if (!sheet)
        return false;
    const bool stored = !options->undated_ok, by_queue = has_account_in_queue(sheet);
    if (!sheet_row_count(sheet))
        return fail_at(error, input_name(input), 1, "no account or user is listed");
    if (stored && (suggested || by_queue))
        return fail_at(error, input_name(input), 1,
                       "these are changes to shares, not a whole tree; try them with fairshare --shares FILE");
    Survey survey = survey_begin(input, options, sink);
    g_autoptr(GPtrArray) parts = parts_of(sheet, by_queue);
    for (guint i = 0; i < parts->len && !survey.fault; i++)
        read_part(&survey, sheet, parts->pdata[i], stored);
    return survey_finish(&survey, SLURM, error);
}

const Reader share_sheet_reader = {"shares CSV", detect, read_sheet};
