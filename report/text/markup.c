#include "report/text/markup.h"

#include "core/base/number.h"
#include "core/base/text.h"

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '<' && byte != '>' && byte != '&' && byte != '"' && byte != '\'';
}

void markup_append(GString *out, const char *text) {
    size_t plain = 0;
    while (is_plain(text[plain]))
        plain++;
    g_string_append_len(out, text, (gssize)plain);
    if (!text[plain])
        return;
    g_autofree char *printable = text_printable(text + plain), *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

void markup_append_number(GString *out, double number, int decimals) {
    const NumberText digits = number_format_real(number, decimals, NUMBER_PLAIN);
    size_t size = strlen(digits.text);
    while (decimals > 0 && digits.text[size - 1] == '0' && !strchr(digits.text, 'e'))
        size--;
    if (digits.text[size - 1] == '.')
        size--;
    g_string_append_len(out, digits.text, (gssize)size);
}
