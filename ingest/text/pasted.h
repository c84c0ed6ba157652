/* What a listing gains on its way through a terminal, a web page or a mail: colour codes and no-break spaces. */
#pragma once

#include "core/base/span.h"

bool pasted_has_marks(Span text);

/* Drops the colour codes and makes the spaces plain, in place. Returns the new size. */
size_t pasted_clean(char *text, size_t size);
