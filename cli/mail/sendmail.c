#include "cli/mail/sendmail.h"

#include "core/base/child.h"
#include "core/base/new_file.h"

#include <errno.h>
#include <unistd.h>

GStrv sendmail_command(const Settings *settings, GError **error) {
    const char *line = settings_text(settings, "mail.sendmail");
    g_auto(GStrv) words = NULL;
    g_autofree char *program = g_shell_parse_argv(line, NULL, &words, NULL) ? g_find_program_in_path(words[0]) : NULL;
    if (!program) {
        fail(error, "cannot run '%s'; set sendmail under [mail] to a program such as /usr/sbin/sendmail or msmtp",
             line);
        return NULL;
    }
    return g_steal_pointer(&words);
}

/* A file rather than a pipe: were we killed while writing to a pipe, sendmail would deliver half a message. */
static int file_holding(GBytes *content) {
    gsize size = 0;
    const void *data = g_bytes_get_data(content, &size);
    const int file = new_file_unnamed();
    if (file >= 0 && pwrite(file, data, size, 0) != (ssize_t)size) {
        close(file);
        return -1;
    }
    return file;
}

Handover sendmail_run(GStrv command, const char *from, const char *to, GBytes *message, int64_t seconds,
                      GError **problem) {
    const int input = file_holding(message);
    if (input < 0) {
        fail(problem, "cannot hold the message: %s", g_strerror(errno));
        return HANDOVER_REFUSED;
    }
    const char *const own[] = {"-i", "-f", from, "--", to};
    g_autoptr(GArray) words = g_array_new(true, false, sizeof(char *));
    g_array_append_vals(words, command, g_strv_length(command));
    g_array_append_vals(words, own, G_N_ELEMENTS(own));
    /* What sendmail says on standard error reaches the admin as it is. */
    const ChildEnd end = child_run(&(Child){(const void *)words->data, seconds, .input = input}, problem);
    if (end == CHILD_KILLED || end == CHILD_TIMED_OUT)
        return HANDOVER_UNCERTAIN;
    return end == CHILD_SUCCEEDED ? HANDOVER_TAKEN : HANDOVER_REFUSED;
}
