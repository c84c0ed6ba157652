/* Text in HTML and XML. */
#pragma once

#include <glib.h>

/* Appends any text so that it stays text, in an element or in a quoted attribute. It is made printable. */
void markup_append(GString *out, const char *text);

/* Appends a finite number with at most so many decimals. */
void markup_append_number(GString *out, double number, int decimals);
