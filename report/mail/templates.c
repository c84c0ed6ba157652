#include "report/mail/templates.h"

#include "core/base/embedded.h"
#include "report/text/markup.h"

#define BUILT_IN "report/templates/mail/"
#define FRAME "frame.html"

static const char *const KIND_NAMES[TEMPLATE_KINDS] = {"user", "digest", "alert"};

/* What one language needs. */
typedef struct {
    Language *language;
    Template *templates[TEMPLATE_KINDS];
} Kit;

struct MailTemplates {
    GPtrArray *codes; /* ends with NULL */
    GHashTable *kits; /* by code */
    const Kit *usual;
    GStrv frame; /* from template_split() */
};

static void kit_free(void *data) {
    Kit *kit = data;
    language_free(kit->language);
    for (TemplateKind kind = 0; kind < TEMPLATE_KINDS; kind++)
        template_free(kit->templates[kind]);
    g_free(kit);
}

/* The site's copy, or else the built-in file. *path is what to call it in messages. */
static char *read_source(const char *folder, const char *name, char **path, GError **error) {
    *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    if (!*path || !g_file_test(*path, G_FILE_TEST_EXISTS)) {
        g_free(*path);
        *path = g_strconcat(BUILT_IN, name, NULL);
        return g_strdup(embedded_find(*path)->data);
    }
    g_autofree char *source = NULL;
    gsize size = 0;
    if (!g_file_get_contents(*path, &source, &size, error))
        return NULL;
    if (!g_utf8_validate_len(source, size, NULL)) {
        fail(error, "%s: not UTF-8 text; save it as UTF-8", *path);
        return NULL;
    }
    return g_steal_pointer(&source);
}

static Template *read_template(const char *folder, const char *kind, const char *code, GError **error) {
    g_autofree char *name = g_strconcat(kind, ".", code, ".txt", NULL);
    g_autofree char *path = NULL;
    g_autofree char *source = read_source(folder, name, &path, error);
    return source ? template_parse(path, source, MAIL_VOCABULARY, error) : NULL;
}

static bool read_frame(MailTemplates *templates, const char *folder, GError **error) {
    g_autofree char *path = NULL;
    g_autofree char *source = read_source(folder, FRAME, &path, error);
    if (!source)
        return false;
    templates->frame = template_split(source, "body subject language", error);
    if (!templates->frame) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return g_strv_contains((const char *const *)templates->frame, "body") ||
           fail(error, "%s: there is no {{body}}", path);
}

/* A template under a wrong name would be passed over, and the built-in one sent in its place. */
static bool check_folder(const char *folder, GError **error) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, error);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_strconcat(BUILT_IN, name, NULL);
        if (*name != '.' && (g_str_has_suffix(name, ".txt") || g_str_has_suffix(name, ".html")) && !embedded_find(path))
            return fail(error,
                        "%s/%s: no template has that name; they are user.LANGUAGE.txt, digest.LANGUAGE.txt, "
                        "alert.LANGUAGE.txt and " FRAME,
                        folder, name);
    }
    return files != NULL;
}

static bool add_language(MailTemplates *templates, const char *folder, char *code, GError **error) {
    Kit *kit = g_new0(Kit, 1);
    g_ptr_array_add(templates->codes, code);
    g_hash_table_insert(templates->kits, code, kit);
    kit->language = language_new(code, error);
    if (!kit->language)
        return false;
    for (TemplateKind kind = 0; kind < TEMPLATE_KINDS; kind++) {
        kit->templates[kind] = read_template(folder, KIND_NAMES[kind], code, error);
        if (!kit->templates[kind])
            return false;
    }
    return true;
}

MailTemplates *templates_new(const Settings *settings, GError **error) {
    g_autoptr(MailTemplates) templates = g_new0(MailTemplates, 1);
    templates->codes = g_ptr_array_new_with_free_func(g_free);
    templates->kits = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, kit_free);
    const char *folder = settings_text(settings, "mail.templates");
    g_autoptr(Language) usual = language_new(settings_text(settings, "report.language"), error);
    if (!usual || (folder && !check_folder(folder, error)) || !read_frame(templates, folder, error))
        return NULL;
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        Span name = span_of(file->path);
        if (span_take(&name, BUILT_IN "user.") &&
            !add_language(templates, folder, span_dup(span_cut(&name, '.')), error))
            return NULL;
    }
    g_ptr_array_add(templates->codes, NULL);
    templates->usual = g_hash_table_lookup(templates->kits, language_code(usual));
    if (!templates->usual)
        templates->usual = g_hash_table_lookup(templates->kits, "en");
    return g_steal_pointer(&templates);
}

void templates_free(MailTemplates *templates) {
    if (!templates)
        return;
    g_hash_table_unref(templates->kits);
    g_ptr_array_unref(templates->codes);
    g_strfreev(templates->frame);
    g_free(templates);
}

const char *const *templates_languages(const MailTemplates *templates) {
    return (const char *const *)templates->codes->pdata;
}

static const Kit *kit_of(const MailTemplates *templates, const char *code) {
    return code ? g_hash_table_lookup(templates->kits, code) : templates->usual;
}

const Language *templates_language(const MailTemplates *templates, const char *code) {
    return kit_of(templates, code)->language;
}

Body *templates_fill(const MailTemplates *templates, TemplateKind kind, const Language *language,
                     const Fields *fields) {
    return template_fill(kit_of(templates, language_code(language))->templates[kind], fields);
}

char *templates_frame(const MailTemplates *templates, const Body *body, const char *language_tag) {
    GStrv frame = templates->frame;
    GString *page = g_string_new(NULL);
    for (size_t n = 0; frame[n]; n++) {
        if (n % 2 == 0)
            g_string_append(page, frame[n]);
        else if (g_str_equal(frame[n], "body"))
            g_string_append(page, body->html->str);
        else
            markup_append(page, g_str_equal(frame[n], "subject") ? body->subject->str : language_tag);
    }
    return g_string_free(page, false);
}
