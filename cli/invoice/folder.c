#include "cli/invoice/folder.h"

#include "core/base/gzip.h"
#include "core/base/new_file.h"

bool folder_check_numbers(const char *folder, const Settings *settings, int64_t next_id, GError **error) {
    g_autofree char *prefix = text_file_name(settings_text(settings, "billing.number_prefix"));
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    g_autofree char *latest = NULL;
    int64_t highest = 0;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        Span rest = span_of(name);
        if (!span_take(&rest, prefix) || !span_ends(rest, ".pdf"))
            continue;
        const Span digits = span_cut(&rest, '-');
        int64_t id;
        if (digits.size >= 6 && parse_count(digits, &id) && id >= next_id && id > highest) {
            highest = id;
            g_free(latest);
            latest = g_build_filename(folder, name, NULL);
        }
    }
    return !latest ||
           fail(error,
                "%s exists, but this ledger has not issued that number, so it may be an older copy. Nothing was "
                "issued. Use the ledger that issued it, or go on after it with first_number = %" G_GINT64_FORMAT
                " under [billing] and another --out",
                latest, highest + 1);
}

/* A file grows under a temporary name, since a large project's list of runs need not fit in memory. */
typedef struct {
    const char *folder;
    FolderClash clash;
    char *path; /* NULL between files */
    NewFile *file;
    GMappedFile *existing; /* that has its name and must be kept; else NULL */
    Span expected;         /* the part of that which is still to come */
    bool differs;
    char *clashed; /* the first file that was kept in place of ours */
} FolderWriter;

static void drop_file(FolderWriter *writer) {
    g_clear_pointer(&writer->file, new_file_free);
    g_clear_pointer(&writer->existing, g_mapped_file_unref);
    g_clear_pointer(&writer->path, g_free);
}

static bool end_file(FolderWriter *writer, GError **error) {
    const bool clashes = writer->existing && (writer->differs || writer->expected.size > 0);
    if (clashes && !writer->clashed)
        writer->clashed = g_strdup(writer->path);
    const bool ended = !writer->file || clashes || new_file_commit(writer->file, error);
    drop_file(writer);
    return ended;
}

static bool begin_file(FolderWriter *writer, const char *path, GError **error) {
    writer->path = g_strdup(path);
    writer->file = new_file_open(path, error);
    if (!writer->file || writer->clash == REPLACE_OTHERS || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return writer->file != NULL;
    writer->existing = g_mapped_file_new(path, false, error);
    if (!writer->existing)
        return false;
    writer->expected = (Span){g_mapped_file_get_contents(writer->existing), g_mapped_file_get_length(writer->existing)};
    writer->differs = false;
    return true;
}

static bool write_part(const char *name, GBytes *gzip, void *data, GError **error) {
    FolderWriter *writer = data;
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);
    if (g_strcmp0(path, writer->path) != 0 && (!end_file(writer, error) || !begin_file(writer, path, error)))
        return false;
    g_autoptr(GBytes) content = gzip_unpack(gzip, error);
    if (!content)
        return false;
    const Span part = span_of_bytes(content);
    if (writer->existing && !writer->differs) {
        const Span known = {writer->expected.at, MIN(part.size, writer->expected.size)};
        writer->differs = !span_equal(part, known);
        if (!writer->differs)
            writer->expected = span_skip(writer->expected, part.size);
    }
    return new_file_write(writer->file, part, error);
}

bool folder_write(Ledger *ledger, FileSet set, const char *folder, FolderClash clash, GError **error) {
    FolderWriter writer = {.folder = folder, .clash = clash};
    const bool written = invoices_each_file(ledger, set, NULL, write_part, &writer, error) && end_file(&writer, error);
    drop_file(&writer);
    g_autofree char *clashed = writer.clashed;
    if (written && clashed)
        return fail(error, "%s exists and is not the file that was issued; move it away, or give another --out",
                    clashed);
    return written;
}
